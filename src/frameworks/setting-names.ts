/** A name in plain words, or for the later ones a whole clause. */
export const PLAIN = {
  batchSize: "the batch size",
  evalBatchSize: "the evaluation batch size",
  accumulation: "gradient accumulation",
  inputSize: "the input size",
  maxLength: "`max_length`",
  workers: "`num_workers`",
  learningRate: "the learning rate",
  classes: "the number of classes",
  noWorkers: "set `num_workers=0`",
  recompute: "turn on gradient checkpointing",
  useBf16: "use bf16",
  useFp32: "use float32",
  clip: "clip the gradient norm",
  longerTimeout: "pass `timeout=timedelta(hours=2)` to `init_process_group`",
  findUnused: "pass `find_unused_parameters=True` to DistributedDataParallel",
  otherPort: "pass `--master_port=29501` to the launcher, or set `MASTER_PORT`",
  keepFewer: "keep fewer checkpoints",
  weightsOnly: "load the weights alone instead of resuming",
};
export type Settings = typeof PLAIN;

/** Those of Hugging Face's Trainer, on which many others build. */
export const TRAINER: Partial<Settings> = {
  batchSize: "`per_device_train_batch_size`",
  evalBatchSize: "`per_device_eval_batch_size`",
  accumulation: "`gradient_accumulation_steps`",
  inputSize: "`max_length`",
  workers: "`dataloader_num_workers`",
  learningRate: "`learning_rate`",
  classes: "`num_labels`",
  noWorkers: "set `dataloader_num_workers=0`",
  recompute: "set `gradient_checkpointing=True`",
  useBf16: "set `bf16=True`",
  useFp32: "set `fp16=False`",
  clip: "set `max_grad_norm=1.0`",
  longerTimeout: "set `ddp_timeout=7200`",
  findUnused: "set `ddp_find_unused_parameters=True`",
  keepFewer: "set `save_total_limit=2`",
  weightsOnly: "give the checkpoint as the model's path and drop `resume_from_checkpoint`",
};
