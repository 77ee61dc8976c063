cures:
  - id: adapters/target-modules
    suggests: config.invalid
    keyword: [not found in the base model, Please specify `target_modules`, No modules were targeted]
    fix: 'set `target_modules="all-linear"`, or names that this model has: `model.named_modules()` lists them (`q_proj`, `v_proj` in Llama)'
    example: "ValueError: Target modules {'c_attn'} not found in the base model."

  - id: adapters/target-unsupported
    suggests: config.invalid
    keyword: is not supported. Currently, only
    when: { message: Target module }
    fix: name only Linear, Embedding or Conv layers in `target_modules`, not the blocks that hold them, and apply the adapter once
    example: "ValueError: Target module Dropout(p=0.1) is not supported. Currently, only the following modules are supported: `torch.nn.Linear`."

  - id: adapters/quantized-without-adapter
    keyword: fine-tuning on purely quantized models
    fix: attach a LoRA (`get_peft_model`, or `peft_config=`), or load the model without quantization; load a saved adapter with `is_trainable=True`
    example: "ValueError: You cannot perform fine-tuning on purely quantized models."

  - id: adapters/moving-quantized
    suggests: env.package-version
    keyword:
      - is not supported for `4-bit` or `8-bit`
      - is not supported for `8-bit`
      - is not supported for `4-bit`
      - cannot cast a bitsandbytes model
    fix:
      - remove the `.to()`, `.cuda()` or `.half()` on the quantized model, and place it with `device_map`
      - text: if accelerate made the call, upgrade transformers and bitsandbytes together
        when: { stack: dispatch_model }
    example: "ValueError: `.to` is not supported for `4-bit` or `8-bit` bitsandbytes models."

  - id: adapters/packed-weight
    keyword: shapes cannot be multiplied
    when: { message: "and (?:1x\\d{6,12}|\\d{6,12}x1)\\)" }
    because: a weight of one row or column is a packed 4-bit weight, used as if it were a plain one
    fix:
      - upgrade peft and bitsandbytes (`pip install -U peft bitsandbytes`), so that the layer is known as 4-bit
      - under FSDP, set `bnb_4bit_quant_storage` to the model's dtype; merge or load adapters on the unquantized model
    example: "RuntimeError: mat1 and mat2 shapes cannot be multiplied (44x4096 and 1x8388608)"

  - id: adapters/no-gradient
    keyword: does not require grad and does not have a grad_fn
    when: { uses: [peft, trainer, trl] }
    fix:
      - 'with gradient checkpointing and adapters, call `model.enable_input_require_grads()`, or pass `gradient_checkpointing_kwargs={"use_reentrant": False}`'
      - load a saved adapter with `is_trainable=True`, and check `model.print_trainable_parameters()`
    example:
      - "@/transformers/trainer.py training_step self.accelerator.backward(loss)"
      - "RuntimeError: element 0 of tensors does not require grad and does not have a grad_fn"

  - id: adapters/half-weights
    keyword: Attempting to unscale FP16 gradients
    fix:
      - "keep the trained weights in float32: load the model without `torch_dtype=torch.float16` or `.half()`, or cast each parameter with `requires_grad` by `p.data = p.data.float()`"
      - or {useBf16} in place of fp16, which needs no scaler
    example: "ValueError: Attempting to unscale FP16 gradients."

  - id: adapters/scaler-on-bfloat16
    keyword: _amp_foreach_non_finite_check_and_unscale
    when: { message: BFloat16 }
    fix: "the weights are bfloat16 but the run uses fp16's scaler: {useBf16} and turn fp16 off, or load the model in float32"
    example: 'RuntimeError: "_amp_foreach_non_finite_check_and_unscale_cuda" not implemented for ''BFloat16'''

  - id: adapters/no-inf-checks
    keyword: No inf checks were recorded
    fix: "no parameter of the optimizer got a gradient: build it after the model is final, from parameters with `requires_grad=True`, and call `scaler.scale(loss).backward()` before each step"
    example: "AssertionError: No inf checks were recorded for this optimizer."

  - id: adapters/adapter-config-newer
    keyword: unexpected keyword argument
    when: { stack: peft/(?:utils/)?config\.py, message: "argument '(?<key>\\w{1,40})'" }
    fix: "the adapter was saved by a newer peft: run `pip install -U peft`, or delete `{key}` from adapter_config.json"
    example:
      - "@/peft/config.py from_pretrained config = config_cls(**kwargs)"
      - "TypeError: LoraConfig.__init__() got an unexpected keyword argument 'layer_replication'"

  - id: adapters/adapter-folder
    keyword: Can't find 'adapter_config.json'
    fix: give the folder that holds adapter_config.json, often `checkpoint-N`; a fully fine-tuned model is loaded as the model, not as an adapter
    example: "ValueError: Can't find 'adapter_config.json' at 'out'"

  - id: adapters/vocabulary-grew
    keyword: size mismatch for
    when:
      message: size mismatch for \S{0,120}(?:embed_tokens|lm_head|wte|word_embeddings)\S{0,60} copying a param with shape torch\.Size\(\[(?<rows>[1-9]\d{3,6}),
    fix: "load the checkpoint's own tokenizer, which has {rows} entries, and call `model.resize_token_embeddings({rows})` before loading it"
    example: |-
      RuntimeError: Error(s) in loading state_dict for PeftModel:
      \tsize mismatch for model.embed_tokens.weight: copying a param with shape torch.Size([32001, 64]) from checkpoint, the shape in current model is torch.Size([32000, 64]).

  - id: adapters/eight-bit-unsupported
    keyword: cublasLt ran into an error
    fix: "8-bit matrix products fail on this GPU: use `load_in_4bit` or bf16 in place of `load_in_8bit`, or upgrade bitsandbytes"
    example: "Exception: cublasLt ran into an error!"

  - id: adapters/quantizing-without-gpu
    keyword: ["requires Accelerate: `pip install", requires the latest version of bitsandbytes]
    fix:
      - run `pip install -U accelerate bitsandbytes`, and restart the notebook or process
      - "older releases also say this when PyTorch sees no GPU: check `torch.cuda.is_available()` in the job"
    example: "ImportError: Using `load_in_8bit=True` requires Accelerate: `pip install accelerate`"

  - id: adapters/bitsandbytes-setup
    suggests: env.library-conflict
    keyword:
      - CUDA Setup failed despite GPU
      - "libbitsandbytes_cpu.so: undefined symbol"
      - cquantize_blockwise
      - cget_col_row_stats
    fix:
      - text: run `pip install -U bitsandbytes`; its wheels support Windows from 0.43
        when: { system: windows }
      - text: run `pip install -U bitsandbytes`, then `python -m bitsandbytes`; add the folder of the libcudart.so that it misses to `LD_LIBRARY_PATH`
        when: { not: { system: windows } }
    example: "RuntimeError: CUDA Setup failed despite GPU being available."

  - id: adapters/merging-quantized
    suggests: config.invalid
    keyword: [Cannot merge LORA layers when the model is, "`save_pretrained` on a 4-bit converted model"]
    fix: "load the base model again in 16 bits, add the adapter, and merge and save that"
    example: "ValueError: Cannot merge LORA layers when the model is loaded in 8-bit mode"
