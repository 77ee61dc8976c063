// What each trainer calls the settings that advice turns.
import { type FrameworkName, TOOLS, type Tool } from "../causes/advice-line.js";
import { PROFILES } from "../frameworks/profiles.js";
import { PLAIN, type Settings, TRAINER } from "../frameworks/setting-names.js";
import type { Platform } from "./platform.js";

export const SETTING_NAMES = Object.keys(PLAIN);

/** Those without a profile. */
const BY_TOOL: Partial<Record<Tool | FrameworkName, Partial<Settings>>> = {
  swift: {
    ...TRAINER,
    inputSize: "`--max_length`",
    maxLength: "`--max_length`",
    useBf16: "pass `--torch_dtype bfloat16`",
    otherPort: "set `MASTER_PORT=29501`",
  },
  verl: {
    batchSize: "`ppo_micro_batch_size_per_gpu`",
    evalBatchSize: "`log_prob_micro_batch_size_per_gpu`",
    inputSize: "`data.max_response_length`",
    maxLength: "`data.max_prompt_length`",
    workers: "`data.dataloader_num_workers`",
    learningRate: "`actor.optim.lr`",
    recompute: "set `model.enable_gradient_checkpointing=True`",
  },
  unsloth: { ...TRAINER, inputSize: "`max_seq_length`", recompute: 'set `use_gradient_checkpointing="unsloth"`' },
  kohya: {
    batchSize: "`--train_batch_size`",
    accumulation: "`--gradient_accumulation_steps`",
    inputSize: "`--resolution`",
    workers: "`--max_data_loader_n_workers`",
    noWorkers: "pass `--max_data_loader_n_workers=0`",
    recompute: "pass `--gradient_checkpointing`",
    useBf16: "pass `--mixed_precision=bf16`",
  },
  nnunet: {
    batchSize: "`batch_size` in the plans file",
    inputSize: "`patch_size`",
    workers: "`nnUNet_n_proc_DA`",
    noWorkers: "set `nnUNet_n_proc_DA=0`",
    classes: "`labels` in dataset.json",
  },
  yolov5: {
    batchSize: "`--batch-size`",
    inputSize: "`--img`",
    workers: "`--workers`",
    learningRate: "the learning rate (`lr0`)",
    classes: "`nc` in the data YAML",
    noWorkers: "pass `--workers 0`",
    weightsOnly: "give the file as `--weights` and drop `--resume`",
  },
  detectron2: {
    batchSize: "the batch size (`SOLVER.IMS_PER_BATCH`)",
    inputSize: "`INPUT.MIN_SIZE_TRAIN`",
    workers: "`DATALOADER.NUM_WORKERS`",
    learningRate: "the learning rate (`SOLVER.BASE_LR`)",
    classes: "the head's `NUM_CLASSES`",
    noWorkers: "set `DATALOADER.NUM_WORKERS 0`",
    clip: "set `SOLVER.CLIP_GRADIENTS.ENABLED True`",
    otherPort: "pass `--dist-url auto`",
  },
  megatron: {
    batchSize: "`--micro-batch-size`",
    inputSize: "`--seq-length`",
    maxLength: "`--seq-length`",
    workers: "`--num-workers`",
    learningRate: "`--lr`",
    recompute: "pass `--recompute-activations`",
    useBf16: "pass `--bf16`",
    clip: "pass `--clip-grad 1.0`",
    longerTimeout: "pass `--distributed-timeout-minutes 120`",
    weightsOnly: "pass `--finetune`, or `--no-load-optim --no-load-rng`",
  },
  fairseq: {
    batchSize: "`--max-tokens` or `--batch-size`",
    accumulation: "`--update-freq`",
    learningRate: "`--lr`",
    clip: "pass `--clip-norm 1.0`",
    findUnused: "pass `--find-unused-parameters` or `--ddp-backend=legacy_ddp`",
    weightsOnly: "pass `--reset-optimizer`",
  },
  trainer: TRAINER,
  lightning: {
    accumulation: "`accumulate_grad_batches`",
    useBf16: 'set `precision="bf16-mixed"`',
    useFp32: "set `precision=32`",
    clip: "set `gradient_clip_val=1.0`",
    longerTimeout: "pass `strategy=DDPStrategy(timeout=timedelta(hours=2))`",
    findUnused: 'pass `strategy="ddp_find_unused_parameters_true"`',
    keepFewer: "lower `save_top_k`",
    weightsOnly: "use `load_from_checkpoint` and drop `ckpt_path`",
  },
  diffusers: { inputSize: "the resolution" },
  keras: { batchSize: "`batch_size`", clip: "pass `clipnorm=1.0` to the optimizer" },
  deepspeed: { batchSize: "the micro batch size", accumulation: "`gradient_accumulation_steps`" },
  accelerate: {
    longerTimeout: "give Accelerator `InitProcessGroupKwargs(timeout=timedelta(hours=2))`",
    findUnused: "give Accelerator `DistributedDataParallelKwargs(find_unused_parameters=True)`",
    otherPort: "pass `--main_process_port 29501`",
  },
  jax: { recompute: "wrap blocks in `jax.checkpoint`", longerTimeout: "raise the timeout" },
  tensorflow: { recompute: "turn on mixed precision", longerTimeout: "raise the timeout" },
  paddle: { longerTimeout: "raise the timeout" },
};

export function settingsFor({ framework, tools }: Platform): Settings {
  const layers = [...TOOLS.filter((tool) => tools.includes(tool)), ...(framework ? [framework] : [])];
  return Object.assign({}, PLAIN, ...layers.toReversed().map((layer) => PROFILES[layer]?.settings ?? BY_TOOL[layer]));
}
