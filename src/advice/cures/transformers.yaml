cures:
  - id: transformers/sample-longer-than-positions
    keyword:
      - index out of range in self
      - "firstfault guard: index"
      - device-side assert
      - srcIndex < srcSelectDimSize
      - out of bounds
      - CUBLAS_STATUS
    when: { stack: "(?<table>\\b(?:wpe|position_embeddings?|embed_positions|pos_emb\\w{0,8}))\\(" }
    because: the look-up that failed is `{table}`, the table of positions
    fix: "a sample is longer than the model's positions: tokenize with `truncation=True` and a {maxLength} of at most its `max_position_embeddings` (`n_positions`)"
    example:
      - "@/transformers/models/gpt2/modeling_gpt2.py forward position_embeds = self.wpe(position_ids)"
      - "IndexError: index out of range in self"

  - id: transformers/token-beyond-embedding
    keyword:
      - index out of range in self
      - "firstfault guard: index"
      - device-side assert
      - srcIndex < srcSelectDimSize
    when:
      stack: (?<table>\b(?:wte|embed_tokens|word_embeddings?|tok_embeddings|embed_in|token_embedding))\(
    because: the look-up that failed is `{table}`, the table of tokens
    fix:
      - text: "a token id is beyond the vocabulary: after adding tokens (a pad token too), call `model.resize_token_embeddings(len(tokenizer))`"
        when: { uses: transformers }
      - text: "a token id is beyond the vocabulary: set the model's `vocab_size` to the tokenizer's size"
        when: { not: { uses: transformers } }
      - if none was added, use the model's own tokenizer, and keep -100 out of `input_ids`
    example:
      - "@/transformers/models/llama/modeling_llama.py forward x = self.embed_tokens(input_ids)"
      - "IndexError: index out of range in self"

  - id: transformers/token-types
    keyword: [index out of range in self, device-side assert]
    when: { stack: token_type_embeddings\( }
    fix: "this model has fewer token types than the tokenizer gives: drop `token_type_ids`, or use the model's own tokenizer"
    example:
      - "@/transformers/models/roberta/modeling_roberta.py forward t = self.token_type_embeddings(ids)"
      - "IndexError: index out of range in self"

  - id: transformers/longer-than-limit
    keyword: [must match the size of tensor b, must match the existing size]
    when:
      message: \((?<limit>77|512|514|1024|2048)\) at non-singleton dimension 1
      stack: position_embeddings|token_type_ids|position_embedding
    fix: "a sample is longer than the model's {limit} positions: tokenize with `truncation=True` and a `max_length` that fits"
    example:
      - "@/transformers/models/bert/modeling_bert.py forward embeddings += position_embeddings"
      - "RuntimeError: The size of tensor a (700) must match the size of tensor b (512) at non-singleton dimension 1"

  - id: transformers/chat-message-without-text
    suggests: data.corrupt-file
    keyword:
      - has no attribute 'content'
      - can only concatenate str
      - has no attribute 'role'
      - "'NoneType' is not iterable"
    when: { stack: jinja2/|<template> }
    fix:
      - row {rowNumber} of {rows} (`dataset[{row}]`) is where the chat template stopped
      - "give every message a `role` and a `content` that is a string: correct or filter out rows with null, a number or a list"
    example:
      - "@/jinja2/environment.py render self.environment.handle_exception()"
      - "jinja2.exceptions.UndefinedError: 'dict object' has no attribute 'content'"

  - id: transformers/roles-refused
    suggests: data.corrupt-file
    keyword: [roles must alternate, System role not supported]
    fix:
      - "make the messages of each row alternate user, assistant: merge repeated roles, and fold the system message into the first user turn if the chat template has no such role"
      - it stopped at row {rowNumber} (`dataset[{row}]`)
    example: "jinja2.exceptions.TemplateError: Conversation roles must alternate user/assistant/user/assistant/..."

  - id: transformers/no-chat-template
    suggests: config.invalid
    keyword: [chat_template is not set, No chat template is set, does not have a chat template]
    fix: "use the instruct variant's tokenizer, or set `tokenizer.chat_template` yourself: base models have none"
    example: "ValueError: Cannot use chat template functions because tokenizer.chat_template is not set and no template argument was passed!"

  - id: transformers/text-is-no-string
    keyword:
      - TextEncodeInput must be
      - text input must be of type
      - text input must of type
      - TextInputSequence must be str
    fix: "a text is None, NaN or a number, as from an empty cell: filter out such rows (`dropna()`), or convert the column with `str`, before tokenizing"
    example: "TypeError: TextEncodeInput must be Union[TextInputSequence, Tuple[InputSequence, InputSequence]]"

  - id: transformers/ragged-batch
    keyword: ["Unable to create tensor, you should probably activate", expected sequence of length]
    fix:
      - text: "the column `{column}` is ragged or no number: drop it with `remove_columns`, or pad it (labels need `DataCollatorForSeq2Seq` or `DataCollatorForTokenClassification`)"
        when: { message: "Perhaps your features \\(`(?<column>\\w{1,40})`" }
      - text: "pad each batch to one length: tokenize with `padding=True, truncation=True`, or use a padding collator"
        when: { message: Unable to create }
      - text: "the lists that become a tensor at {site} differ in length: pad or cut them to one; for text, tokenize with `padding=True, truncation=True`, or use a padding collator"
        when: { not: { message: Unable to create } }
    example: "ValueError: Unable to create tensor, you should probably activate truncation and/or padding. Perhaps your features (`labels` in this case) have excessive nesting"

  - id: transformers/all-rows-dropped
    keyword: num_samples=0
    when: { log: Dropping fully masked }
    because: the trainer dropped the rows whose labels were all masked, and none is left
    fix: "raise {maxLength}: truncation cut off every completion"
    example:
      - "Dropping fully masked examples from train dataset: 100%|##########| 64/64 [00:00<00:00, 152.41 examples/s]"
      - "ValueError: num_samples should be a positive integer value, but got num_samples=0"

  - id: transformers/columns-removed
    keyword: [is out of bounds for size 0, No columns in the dataset match, The batch received was empty]
    fix: "the Trainer dropped every column that `forward` does not take: tokenize the dataset first, or set `remove_unused_columns=False`"
    example:
      - "@/transformers/trainer.py train return inner()"
      - "IndexError: Invalid key: 12 is out of bounds for size 0"

  - id: transformers/column-missing-in-collator
    suggests: config.invalid
    keyword: KeyError
    when:
      message: "KeyError: '(?<key>\\w{1,40})'"
      stack: (?:collat|compute_loss)[^\n]{0,300}$
      uses: trainer
    fix: "set `remove_unused_columns=False`: the Trainer drops `{key}` unless `forward` takes it; else check that the dataset has that column"
    example:
      - "@/transformers/trainer.py train return inner()"
      - /project/data.py collate x = row['image']
      - "KeyError: 'image'"

  - id: transformers/no-input-ids
    suggests: config.invalid
    keyword:
      - that includes input_ids, but you provided
      - You have to specify either input_ids
      - You must specify exactly one of input_ids
    fix: give the trainer the tokenized dataset, with an `input_ids` column; a collator that tokenizes needs `remove_unused_columns=False`
    example: "ValueError: You should supply an encoding or a list of encodings to this method that includes input_ids, but you provided ['label']"

  - id: transformers/no-decoder-inputs
    suggests: config.invalid
    keyword: specify either decoder_input_ids
    fix: give the batch `labels`, from which an encoder-decoder makes its `decoder_input_ids`, and use `DataCollatorForSeq2Seq`
    example: "ValueError: You have to specify either decoder_input_ids or decoder_inputs_embeds"

  - id: transformers/no-loss
    keyword: The model did not return a loss
    fix: name the target column `labels`, and use a model class with a head; for a language model, `DataCollatorForLanguageModeling(mlm=False)` adds the labels
    example: "ValueError: The model did not return a loss from the inputs, only the following keys: logits."

  - id: transformers/best-metric-missing
    suggests: config.invalid
    keyword: [metric_for_best_model, "KeyError: 'eval_"]
    when: { uses: trainer }
    fix:
      - text: set `metric_for_best_model` to one that is computed, such as `eval_loss`, or return `{metric}` from `compute_metrics`
        when: { message: "'(?:eval_)(?!loss')(?<metric>[\\w/-]{1,40})'" }
      - text: 'evaluation gave no loss: give the evaluation set labels, and set `label_names=["labels"]`, which a PEFT model hides'
        when: { message: "(?:KeyError: |set to )'eval_loss'" }
    example:
      - "@/transformers/trainer.py _determine_best_metric raise KeyError("
      - 'KeyError: "The `metric_for_best_model` training argument is set to ''eval_accuracy'', which is not found"'

  - id: transformers/strategies-differ
    suggests: config.invalid
    keyword: load_best_model_at_end requires
    fix: give `eval_strategy` and `save_strategy` the same value, with `save_steps` a multiple of `eval_steps`, or turn `load_best_model_at_end` off
    example: "ValueError: --load_best_model_at_end requires the save and eval strategy to match"

  - id: transformers/no-evaluation-set
    suggests: config.invalid
    keyword: [requires an eval_dataset, didn't pass an `eval_dataset`]
    fix: pass `eval_dataset`, or set `eval_strategy="no"`
    example: "ValueError: Trainer: evaluation requires an eval_dataset."

  - id: transformers/no-length
    suggests: config.invalid
    keyword: [max_steps must be set, max_steps has to be specified]
    fix: "set `max_steps`: a streaming dataset has no length"
    example: "ValueError: The train_dataset does not implement __len__, max_steps has to be specified."

  - id: transformers/generation-config-at-save
    suggests: config.invalid
    keyword: [GenerationConfig is invalid, generation config instance is invalid]
    fix:
      text: set `model.generation_config.do_sample = True` before training, or remove `temperature`, `top_p` and `top_k` from generation_config.json
      when: { message: do_sample }
    example: "ValueError: GenerationConfig is invalid: `do_sample` is not set to `True`. However, `temperature` is set to `0.6`"

  - id: transformers/shared-tensors-at-save
    keyword: [Some tensors share memory, contained shared tensors]
    fix: "safetensors cannot hold tied weights: set `save_safetensors=False`, or pass `safe_serialization=False` to the save"
    example: "RuntimeError: Some tensors share memory, this will lead to duplicate memory on disk"

  - id: transformers/non-contiguous-at-save
    keyword: save a non contiguous tensor
    fix: "run `for p in model.parameters(): p.data = p.data.contiguous()` before training, or set `save_safetensors=False`"
    example: "ValueError: You are trying to save a non contiguous tensor: `w` which is not allowed."

  - id: transformers/ranks-race-to-rename
    keyword: tmp-checkpoint-
    fix:
      - "upgrade transformers (`pip install -U transformers`): in 4.36 to 4.38 the ranks race to rename a checkpoint's staging folder"
      - on a shared file system, keep `save_on_each_node=False`
    example: "FileNotFoundError: [Errno 2] No such file or directory: 'out/tmp-checkpoint-9' -> 'out/checkpoint-9'"

  - id: transformers/nothing-to-resume
    keyword: [No valid checkpoint found in output directory, Can't find a valid checkpoint at]
    fix:
      - drop `resume_from_checkpoint` for a first run, or point it at a whole `checkpoint-N` folder, saved without `save_only_model`
      - text: if the folder holds only an adapter, upgrade transformers, which resumes those, or load it with `PeftModel.from_pretrained`
        when: { message: Can't find a valid }
    example: "ValueError: No valid checkpoint found in output directory (out)"

  - id: transformers/random-state-at-resume
    keyword: Weights only load failed
    when: { stack: _load_rng_state }
    fix: upgrade transformers, or delete `rng_state*.pth` from the checkpoint; for a checkpoint of your own, `TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD=1` also lifts `weights_only`
    example:
      - "@/transformers/trainer.py _load_rng_state state = torch.load(rng_file)"
      - "_pickle.UnpicklingError: Weights only load failed."

  - id: transformers/arguments-of-another-command
    keyword: not used by the HfArgumentParser
    when: { message: "HfArgumentParser: \\[(?<keys>[^\\]]{1,300})" }
    fix:
      - text: "those are the notebook kernel's own arguments: give the parser a list, as `parse_args_into_dataclasses([])`, or use `parse_dict`"
        when: { message: kernel-|ipykernel }
      - text: "the launch script has Windows line ends (CRLF): convert it with `dos2unix`"
        when: { message: '\\r' }
      - text: "these are training arguments: give this file to `llamafactory-cli train`, not to chat, export or eval"
        when: { message: "'output_dir'|'do_train'|'do_predict'", uses: llamafactory }
      - text: "these are training arguments, which this script or sub-command does not take: start the one that trains, or remove them"
        when: { message: "'output_dir'|'do_train'", not: { uses: llamafactory } }
      - text: rename `evaluation_strategy` to `eval_strategy`
        when: { message: evaluation_strategy }
      - text: put the script's own arguments after it, and read `--local-rank` or start with `torchrun`
        when: { message: local-rank }
      - remove {keys}, or upgrade to the release that has them; a stray space after a backslash in a script also leaves arguments over
    example: "ValueError: Some keys are not used by the HfArgumentParser: ['use_foo']"

  - id: transformers/remote-code
    keyword: trust_remote_code=True
    fix: if you trust that repository, pass `trust_remote_code=True`
    example: "ValueError: Loading this model requires you to execute its configuration file. Set the option `trust_remote_code=True` to remove this error."

  - id: transformers/wrong-auto-class
    keyword: Unrecognized configuration class
    fix: load it with the Auto class for its kind (`AutoModelForSeq2SeqLM` for T5, `AutoModelForImageTextToText` for vision-language models), or with `trust_remote_code=True` if it brings its own code
    example: "ValueError: Unrecognized configuration class <class 'T5Config'> for this kind of AutoModel: AutoModelForCausalLM."

  - id: transformers/image-tokens-cut
    suggests: data.shape-mismatch
    keyword:
      - Image features and image tokens do not match
      - Video features and video tokens do not match
      - Mismatch in `image` token count
      - number of image tokens is
    fix:
      - "truncation cuts through an image's tokens: raise {maxLength}, or lower the image resolution (`max_pixels`)"
      - check that each sample has one image placeholder for each image
    example: "ValueError: Image features and image tokens do not match: tokens: 1200, features 1380"

  - id: transformers/left-padding
    suggests: config.invalid
    keyword: padding_side='right'
    fix: set `tokenizer.padding_side = "left"`, or `model.config.use_cache = False` while training and evaluating
    example: "ValueError: You are attempting to perform batched generation with padding_side='right' this may lead to unexpected behaviour"

  - id: transformers/decoding-ignored-labels
    suggests: code.exception
    keyword: [out of range integral type conversion, piece id is out of range]
    fix: "replace -100 in predictions and labels before decoding: `np.where(ids != -100, ids, tokenizer.pad_token_id)`"
    example: "OverflowError: out of range integral type conversion attempted"

  - id: transformers/dispatched-model
    keyword:
      - loaded with `device_map='auto'` in any distributed mode
      - precision on a different device than the one
      - precision on multiple devices
      - move a model that has some modules offloaded
    fix:
      - 'give each rank the whole model: `device_map={"": PartialState().local_process_index}` in place of `"auto"`'
      - to split one model over the GPUs instead, start a single process with plain `python`
    example: "ValueError: You can't train a model that has been loaded with `device_map='auto'` in any distributed mode."

  - id: transformers/split-over-gpus
    keyword: Expected all tensors to be on the same device
    when: { message: "cuda:\\d.{1,60}cuda:\\d", uses: transformers }
    fix:
      - '`device_map="auto"` spread the model over several GPUs: keep it on one for each process (`device_map={"": local_rank}`, or `CUDA_VISIBLE_DEVICES=0`)'
      - to keep it spread, move the labels to the logits' device at {place}
    example:
      - "@/transformers/loss/loss_utils.py fixed_cross_entropy loss = loss / n"
      - "RuntimeError: Expected all tensors to be on the same device, but found at least two devices, cuda:1 and cuda:0!"

  - id: transformers/labels-of-other-shape
    keyword: must be the same as input size
    when: { uses: transformers }
    fix: 'float labels made it a multi-label problem: use integer class ids with the right `num_labels`, or one-hot floats with `problem_type="multi_label_classification"`'
    example:
      - "@/transformers/models/bert/modeling_bert.py forward loss = loss_fct(logits, labels)"
      - "ValueError: Target size (torch.Size([8])) must be the same as input size (torch.Size([8, 2]))"

  - id: transformers/flash-attention-dtype
    suggests: model.dtype-mismatch
    keyword: [FlashAttention only support fp16 and bf16, only supports torch.float16 and torch.bfloat16]
    fix: load the model with `torch_dtype=torch.bfloat16` and {useBf16}, or use `attn_implementation="sdpa"`
    example: "RuntimeError: FlashAttention only support fp16 and bf16 data type"

  - id: transformers/flash-attention-gpu
    keyword: FlashAttention only supports Ampere
    fix: 'this GPU is too old for FlashAttention 2: turn it off, with `attn_implementation="sdpa"` or `"eager"`'
    example: "RuntimeError: FlashAttention only supports Ampere GPUs or newer."

  - id: transformers/attention-not-implemented
    suggests: config.invalid
    keyword: [does not support Flash Attention 2, does not support an attention implementation]
    fix: load this model with `attn_implementation="eager"`
    example: "ValueError: GPTJModel does not support Flash Attention 2.0 yet."

  - id: transformers/flash-attention-build
    suggests: env.extension-abi
    keyword: [flash_attn_2_cuda, flash_attn_cuda]
    when: { message: undefined symbol|DLL load failed|cannot open shared }
    fix:
      - "reinstall flash-attn for this PyTorch: the wheel of its releases page that names your torch, CUDA and ABI, or `FLASH_ATTENTION_FORCE_BUILD=TRUE pip install flash-attn --no-build-isolation --no-cache-dir --force-reinstall --no-deps`"
      - or uninstall it, and use `attn_implementation="sdpa"`
    example: "ImportError: /opt/venv/flash_attn_2_cuda.cpython-311-x86_64-linux-gnu.so: undefined symbol: _ZN3c104cuda9SetDeviceEi"

  - id: transformers/bf16-unsupported
    suggests: env.arch-unsupported
    keyword:
      - doesn't support bf16
      - does not support bfloat16
      - bf16 mixed precision requires
      - Bfloat16 is only supported
      - --tf32 requires
    fix:
      - if the job has a GPU from before Ampere, turn `bf16` and `tf32` off and use `fp16`
      - "if it should have a newer one, PyTorch does not see it: `firstfault env` tells why"
    example: "ValueError: Your setup doesn't support bf16/gpu."

  - id: transformers/fp16-without-gpu
    keyword: [can only be used on CUDA, fp16 mixed precision requires a GPU]
    fix:
      - "PyTorch sees no GPU: install its CUDA build, and check the driver with `nvidia-smi`"
      - to train without one, turn `fp16` off (`mixed_precision="no"`)
    example: "ValueError: fp16 mixed precision requires a GPU (not 'mps')."

  - id: transformers/accelerator-made-twice
    suggests: config.invalid
    keyword:
      - AcceleratorState has already been initialized
      - "`AcceleratorState` object has no attribute"
      - "'AcceleratorState' object has no attribute"
    fix: restart the notebook or process, and create the training arguments and the trainer (or one `Accelerator`) once, in that order
    example: "ValueError: AcceleratorState has already been initialized and cannot be changed, restart your runtime completely"

  - id: transformers/accelerate-absent
    keyword: ["'PartialState' is not defined", "'init_empty_weights' is not defined"]
    suggests: env.missing-package
    when: { not: { raisedIn: user } }
    fix: "transformers could not import accelerate: run `python -m pip install -U accelerate`, then restart Python or the notebook's kernel"
    example:
      - "@/transformers/training_args.py _setup_devices state = PartialState()"
      - "NameError: name 'PartialState' is not defined"

  - id: transformers/accelerate-config-newer
    keyword: [unexpected keyword argument, had unknown keys]
    when: { stack: accelerate/commands/config/ }
    fix: "accelerate's config file was written by another release: run `accelerate config` again, or upgrade accelerate"
    example:
      - "@/accelerate/commands/config/config_args.py from_yaml_file return cls(**config_dict)"
      - "TypeError: __init__() got an unexpected keyword argument 'debug'"

  - id: transformers/notebook-launcher
    keyword: [notebook_launcher, Cannot re-initialize CUDA in forked subprocess]
    when: { stack: accelerate/launchers\.py }
    fix: "restart the notebook, and create the model and the Accelerator inside the training function: nothing may touch CUDA before `notebook_launcher`"
    example:
      - "@/accelerate/launchers.py notebook_launcher raise RuntimeError("
      - "RuntimeError: Cannot re-initialize CUDA in forked subprocess."

  - id: transformers/consumer-gpus
    keyword: series doesn't support faster communication
    fix: set `NCCL_P2P_DISABLE=1 NCCL_IB_DISABLE=1`, or start with `accelerate launch`, which does so
    example: "NotImplementedError: Using RTX 4000 series doesn't support faster communication broadband via P2P or IB."

  - id: transformers/dispatched-batches
    suggests: config.invalid
    keyword: [You can't use batches of different size, Can only concatenate tensors but got]
    fix: set `dispatch_batches=False` (in `accelerator_config`), so that each rank reads its own batches
    example: "RuntimeError: You can't use batches of different size with `dispatch_batches=True` or when using an `IterableDataset`."

  - id: transformers/folder-lacks-config
    keyword:
      - does not appear to have a file named
      - Unrecognized model in
      - no file named pytorch_model.bin
      - Error no file named
    fix:
      - give the path of the folder that `save_pretrained` wrote, with config.json and the weights; original weights must first be converted to the Hugging Face format
      - if it holds only a LoRA adapter, load the base model and then `PeftModel.from_pretrained`, or merge it
    example: "OSError: ./out does not appear to have a file named config.json."

  - id: transformers/tokenizer-missing
    suggests: data.missing-file
    when: { not: { fact: a model on the Hub } }
    keyword:
      - Can't load tokenizer for
      - Processor was not found
      - Can't load image processor
      - Can't load feature extractor
    fix: download or copy the tokenizer's and processor's files from the base model into that folder, or correct its path; for a new model, upgrade transformers
    example: "OSError: Can't load tokenizer for 'out/checkpoint-5'."

  - id: transformers/tokenizer-file-newer
    keyword: did not match any variant of untagged enum
    fix: "run `pip install -U tokenizers transformers`: tokenizer.json was written by a newer release"
    example: "Exception: data did not match any variant of untagged enum ModelWrapper at line 9 column 3"

  - id: transformers/rope-scaling
    keyword: "`rope_scaling` must be a dictionary with"
    fix: upgrade with `pip install 'transformers>=4.43'`, which knows Llama 3.1's `rope_scaling`
    example: "ValueError: `rope_scaling` must be a dictionary with two fields, `type` and `factor`, got {'factor': 8.0}"

  - id: transformers/reentrant-argument
    keyword: unexpected keyword argument 'use_reentrant'
    when: { message: Arguments|Config }
    fix: 'pass it as `gradient_checkpointing_kwargs={"use_reentrant": False}`'
    example: "TypeError: TrainingArguments.__init__() got an unexpected keyword argument 'use_reentrant'"

  - id: transformers/no-checkpointing
    suggests: config.invalid
    keyword: does not support gradient checkpointing
    fix: set `gradient_checkpointing=False` for this model
    example: "ValueError: MPTForCausalLM does not support gradient checkpointing."

  - id: transformers/peft-backend
    suggests: env.missing-package
    keyword: PEFT backend is required
    fix: run `pip install -U peft transformers`
    example: "ValueError: PEFT backend is required for this method."

  - id: transformers/labels-too-long
    suggests: config.invalid
    keyword: [Labels' sequence length, Label values must be <= vocab_size]
    fix:
      - text: filter out or truncate transcripts that are longer than the decoder's `max_target_positions`
        when: { message: length }
      - text: pass `vocab_size=len(tokenizer)` to `from_pretrained`
        when: { message: vocab }
    example: "ValueError: Label values must be <= vocab_size: 32"

  - id: transformers/prompt-fills-length
    suggests: config.invalid
    keyword: but `max_length` is set to
    fix: set `max_new_tokens` in place of `max_length` (`generation_max_length`), or truncate the prompts
    example: "ValueError: Input length of input_ids is 300, but `max_length` is set to 20."

  - id: transformers/targets-of-other-length
    keyword: to match target batch_size
    fix:
      - text: labels must be as long as `input_ids`, with -100 for what is not learnt; for one label a sample, use a sequence classification model
        when: { uses: transformers }
      - text: "give the loss one target for each row of the output: `view` and `reshape` in the model must keep the batch axis (`x.size(0)`), and for sequences, pad inputs and labels to the same length"
        when: { not: { uses: transformers } }
    example: "ValueError: Expected input batch_size (128) to match target batch_size (32)."

  - id: transformers/end-tokens-differ
    suggests: data.invalid-values
    keyword: same number of <eos> tokens
    fix: "some texts hold the end token (`</s>`) themselves: remove it from them, and truncate with the tokenizer"
    example: "ValueError: All examples must have the same number of <eos> tokens."

  - id: transformers/boxes-not-scaled
    suggests: data.invalid-values
    keyword: should be within 0-1000 range
    fix: "scale each box to 0-1000 by the page's width and height, and clip it"
    example: "IndexError: The `bbox` coordinate values should be within 0-1000 range."

  - id: transformers/metric-input
    suggests: data.shape-mismatch
    keyword: [references don't match the expected format, Mismatch in the number of predictions]
    fix: "give the metric one prediction for each reference, in the form that it lists: take `argmax` of logits, flatten, and decode ids to text"
    example: "ValueError: Mismatch in the number of predictions (10) and references (12)"

  - id: transformers/start-token-unset
    suggests: config.invalid
    keyword:
      - set the decoder_start_token_id
      - config.pad_token_id has to be defined
      - "`bos_token_id` has to be defined"
      - set the pad_token_id attribute
    fix: "set `decoder_start_token_id` and `pad_token_id` in `model.config` and `model.generation_config`, from the tokenizer"
    example: "ValueError: self.model.config.pad_token_id has to be defined."

  - id: transformers/two-precisions
    suggests: config.invalid
    keyword: At most one of fp16 and bf16
    fix: "turn one off: keep `bf16` on Ampere or newer GPUs, and `fp16` on older ones"
    example: "ValueError: At most one of fp16 and bf16 can be True, but not both"
