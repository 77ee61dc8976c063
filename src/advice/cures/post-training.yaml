cures:
  - id: post-training/generations-do-not-divide
    keyword: [divisible by the number of generations, divisible by num_generations]
    fix: make `per_device_train_batch_size` × processes × `gradient_accumulation_steps` a multiple of `num_generations`, and the evaluation batch too
    example: "ValueError: generation_batch_size (4) must be divisible by num_generations (8)."

  - id: post-training/response-marker
    suggests: config.invalid
    keyword: [All labels in your dataset are -100, masked every label to -100, Could not find response key]
    fix: make the response marker (`response_part`, `response_template`) exactly what this model's chat template writes, and raise {maxLength} so that the answer is not cut off
    example: "ZeroDivisionError: Unsloth: All labels in your dataset are -100. Training losses will be all 0."

  - id: post-training/assistant-mask
    suggests: config.invalid
    keyword: no assistant tokens
    fix: use a chat template with generation markers around the answer, or turn `assistant_only_loss` off
    example: "RuntimeError: You're using `assistant_only_loss=True`, but at least one example has no assistant tokens."

  - id: post-training/text-column
    suggests: config.invalid
    keyword: ["KeyError: 'text'", must specify a `formatting_func`, Column 'text' doesn't exist]
    when: { uses: [trl, unsloth] }
    fix: set `dataset_text_field` to your column, pass `formatting_func`, or give the dataset a `text` or `messages` column
    example:
      - "@/trl/trainer/sft_trainer.py tokenize text = example[field]"
      - "KeyError: 'text'"

  - id: post-training/reference-and-adapter
    suggests: config.invalid
    keyword: both a ref_model and a peft_config
    fix: "pass `ref_model=None`: with adapters, the base model is the reference"
    example: "ValueError: You passed both a ref_model and a peft_config."

  - id: post-training/unsloth-engine
    suggests: config.invalid
    keyword: has no attribute 'vllm_engine'
    fix: load the model with `fast_inference=True`, or set `use_vllm=False`
    example: "AttributeError: 'LoraModel' object has no attribute 'vllm_engine'"

  - id: post-training/unsloth-logits
    suggests: config.invalid
    keyword: "Unsloth: Logits are empty"
    fix: set `UNSLOTH_RETURN_LOGITS=1` before unsloth is imported
    example: "NotImplementedError: Unsloth: Logits are empty from 2024.11 onwards."

  - id: post-training/untrained-tokens
    suggests: config.invalid
    keyword: Untrained tokens
    fix: add `embed_tokens` and `lm_head` to `target_modules`, or start from the instruct model, whose chat tokens are trained
    example: "ValueError: Unsloth: Untrained tokens of [[7]] found, but embed_tokens & lm_head not trainable, causing NaNs."

  - id: post-training/unsloth-patches
    keyword: [AttributeError, TypeError, NameError, SyntaxError, Unsupported]
    broad: true
    when: { stack: "unsloth(?:_zoo|_compiled_cache)?/[^\\n]{0,300}$" }
    fix: "unsloth patches particular releases of transformers and trl: run `pip install -U --no-deps unsloth unsloth_zoo`, delete `unsloth_compiled_cache`, and import unsloth first"
    example:
      - "@/unsloth/models/llama.py fast_forward x = self.rotary(x)"
      - "TypeError: forward() takes 2 positional arguments but 3 were given"

  - id: post-training/dataset-not-listed
    suggests: config.invalid
    keyword: [Undefined dataset, dataset_info.json]
    when: { uses: llamafactory }
    fix: add the dataset to `dataset_info.json` under the name that `dataset` gives, and point `dataset_dir` at the folder of that file
    example:
      - "@/llamafactory/data/parser.py get_dataset_list raise ValueError("
      - "ValueError: Undefined dataset mine in dataset_info.json."

  - id: post-training/format-not-as-declared
    suggests: data.empty
    keyword: [Cannot find valid samples, Cannot find sufficient samples, KeyError]
    when: { stack: llamafactory/data/ }
    fix: "make the entry in `dataset_info.json` match the file: `formatting` (alpaca or sharegpt), `columns` and `tags`, and `ranking: true` only for preference stages"
    example:
      - "@/llamafactory/data/loader.py get_dataset raise RuntimeError("
      - "RuntimeError: Cannot find valid samples, check `data/README.md` for the data format."

  - id: post-training/media-placeholders
    suggests: data.corrupt-file
    keyword:
      - does not match the number of <image>
      - is less than the number of <image>
      - does not match the number of <video>
    fix: give each sample as many `<image>` (or `<video>`) tags in its text as it lists files
    example: "ValueError: The number of images does not match the number of <image> tokens in the sample."

  - id: post-training/template-unknown
    suggests: config.invalid
    keyword: does not exist
    when: { message: "Template \\S{1,60} does not exist" }
    fix: set `template` to a name that this release has, or upgrade LLaMA-Factory for a newer model
    example: "ValueError: Template qwen9 does not exist."

  - id: post-training/swift-model-type
    suggests: config.invalid
    keyword:
      - Please explicitly pass the model_type
      - Multiple possible types found
      - Failed to automatically match
    fix: pass `--model_type` and `--template`; for a new model, upgrade ms-swift
    example: "ValueError: Please explicitly pass the model_type. For reference, the available model_types: ['qwen2']"

  - id: post-training/swift-rows-fail
    suggests: config.invalid
    keyword: Failed to retrieve the dataset
    fix: "the warnings above say why each row was refused; most often it is too long: raise `--max_length`, or change `--truncation_strategy`"
    example: "ValueError: Failed to retrieve the dataset. You can avoid this issue by increasing `max_length`"

  - id: post-training/too-few-gpus-for-ray
    suggests: distributed.device-assignment
    keyword: is less than total desired GPUs
    fix: set `trainer.n_gpus_per_node` and `trainer.nnodes` to what `ray status` shows
    example: "ValueError: Total available GPUs 4 is less than total desired GPUs 8"

  - id: post-training/prompt-too-long
    suggests: config.invalid
    keyword: [is larger than max_length, is longer than the maximum model length, is larger than]
    when: { uses: [verl, vllm], message: (?i)length }
    fix:
      - text: raise `data.max_prompt_length`, or set `data.filter_overlong_prompts=True`
        when: { uses: verl }
      - text: raise vLLM's `max_model_len`, or shorten the prompts
        when: { not: { uses: verl } }
    example:
      - "@/verl/utils/torch_functional.py postprocess_data raise NotImplementedError("
      - "NotImplementedError: sequence_length=700 is larger than max_length=512"

  - id: post-training/expandable-segments
    suggests: config.invalid
    keyword: Expandable segments are not compatible
    fix: "remove `expandable_segments:True` from `PYTORCH_CUDA_ALLOC_CONF`: vLLM's sleep mode cannot work with it"
    example: "AssertionError: Expandable segments are not compatible with memory pool."

  - id: post-training/uneven-chunks
    suggests: config.invalid
    keyword: only support equal chunk
    fix: make the training and validation batch sizes, times `rollout.n`, a multiple of the number of GPUs
    example: "AssertionError: only support equal chunk. Got size of DataProto 6 and chunk 4."

  - id: post-training/ray-socket-path
    suggests: config.invalid
    keyword: [AF_UNIX path length cannot exceed, AF_UNIX path too long]
    fix: point `RAY_TMPDIR` and `TMPDIR` at a short path, such as /tmp/me
    example: "OSError: AF_UNIX path length cannot exceed 107 bytes"

  - id: post-training/preference-columns
    suggests: config.invalid
    keyword:
      - "KeyError: 'chosen'"
      - "KeyError: 'prompt'"
      - "KeyError: 'rejected'"
      - chosen should be an str
      - prompt should be an str
    when: { uses: trl }
    fix: "give the dataset the columns that this trainer reads: `prompt`, and for preferences `chosen` and `rejected`; rename or map yours"
    example:
      - '@/trl/trainer/dpo_trainer.py tokenize_row text = row["prompt"]'
      - "KeyError: 'prompt'"

  - id: post-training/reward-arguments
    suggests: code.exception
    keyword: [unexpected keyword argument, required positional argument]
    when: { stack: reward_func\( }
    fix: "define the reward function as `def reward(completions, **kwargs)`: it gets the prompts and every column of the dataset by keyword"
    example:
      - "@/trl/trainer/grpo_trainer.py _calculate_rewards out = reward_func(prompts=prompts)"
      - "TypeError: score() got an unexpected keyword argument 'prompts'"

  - id: post-training/reward-source
    suggests: config.invalid
    keyword: Reward function is not implemented for
    fix: set `custom_reward_function.path`, or give the data a `data_source` that verl knows
    example: "NotImplementedError: Reward function is not implemented for data_source='mine'"

  - id: post-training/engine-lacks-model
    suggests: config.invalid
    keyword: are not supported for now. Supported architectures
    fix: upgrade vLLM to a release that has this architecture, and merge any adapter into the model first
    example: "ValueError: Model architectures ['MineForCausalLM'] are not supported for now. Supported architectures: ['LlamaForCausalLM']"

  - id: post-training/tensor-parallel-heads
    keyword: must be divisible by tensor parallel size
    fix: choose a `tensor_parallel_size` that divides the number of attention heads
    example: "ValueError: Total number of attention heads (28) must be divisible by tensor parallel size (8)."

  - id: post-training/factory-launcher
    suggests: distributed.launch
    keyword: [Please launch distributed training with, Please use `FORCE_TORCHRUN=1`]
    fix: start it as `FORCE_TORCHRUN=1 llamafactory-cli train CONFIG`, or with `torchrun`; for one GPU, set `CUDA_VISIBLE_DEVICES=0`
    example: "ValueError: Please launch distributed training with `llamafactory-cli` or `torchrun`."

  - id: post-training/generation-in-training
    suggests: config.invalid
    keyword: ["`predict_with_generate` cannot be set as True", "`predict_with_generate` is incompatible"]
    fix: "set `predict_with_generate: false`, and predict in a run of its own without ZeRO-3"
    example: "ValueError: `predict_with_generate` is incompatible with DeepSpeed ZeRO-3."

  - id: post-training/too-little-to-pack
    suggests: data.empty
    keyword: at least yield one packed sequence
    fix: "set `packing=False`, or lower the sequence length; if there is enough text, check that the formatting function returns it"
    example: "ValueError: Error occurred while packing the dataset. Make sure that your dataset has enough samples to at least yield one packed sequence."

  - id: post-training/engine-loaded-twice
    suggests: code.exception
    keyword: Sleep mode can only be used for one instance
    fix: "a vLLM engine is loaded already: restart Python or the notebook's kernel, and load the model once"
    example: "AssertionError: Sleep mode can only be used for one instance per process."
