cures:
  - id: sharding/zero3-device-map
    suggests: config.invalid
    keyword: Zero-3 is not compatible with
    fix: remove `device_map` and `low_cpu_mem_usage` from `from_pretrained`, since ZeRO-3 places the weights itself; or use ZeRO-2
    example: "ValueError: DeepSpeed Zero-3 is not compatible with `low_cpu_mem_usage=True` or with passing a `device_map`."

  - id: sharding/config-given-twice
    suggests: config.invalid
    keyword: we were given deepspeed configs in the deepspeed arguments
    fix: "give DeepSpeed its config once: drop `--deepspeed_config`, or the `config` (`config_params`) argument of `deepspeed.initialize`"
    example: "AssertionError: Not sure how to proceed, we were given deepspeed configs in the deepspeed arguments and deepspeed.initialize() function call"

  - id: sharding/parameter-not-gathered
    suggests: kernel.defect
    keyword: [NOT_AVAILABLE, still have inflight params, INFLIGHT]
    fix:
      - "ZeRO-3 needs every rank to run the same modules in the same order: use ZeRO-2, or mark branching blocks (experts, a vision tower) with `set_z3_leaf_modules`"
      - read a weight outside its module's forward only under `deepspeed.zero.GatheredParameters`
    example: "AssertionError: {'id': 85, 'status': 'NOT_AVAILABLE', 'numel': 0}"

  - id: sharding/prefetch-queue-empty
    suggests: kernel.defect
    keyword: pop from an empty deque
    when: { stack: partitioned_param_coordinator\.py }
    fix: "ZeRO-3 expects the modules to run in the order that it recorded: upgrade DeepSpeed, set `stage3_prefetch_bucket_size` to 0, or use stage 2"
    example:
      - "@/deepspeed/runtime/zero/partitioned_param_coordinator.py record_parameters step_id = self.fetched.popleft()"
      - "IndexError: pop from an empty deque"

  - id: sharding/weight-is-a-shard
    keyword: "'weight' must be 2-D"
    fix: "the weights are still shards: call the wrapped model (the DeepSpeed engine or FSDP module), not the inner one, and prepare reference models too; or use ZeRO-2"
    example: "RuntimeError: 'weight' must be 2-D"

  - id: sharding/empty-shards-saved
    keyword: size mismatch for
    when: { message: "torch\\.Size\\(\\[0\\]\\)" }
    fix:
      - text: "ZeRO-3 left these weights as empty shards: save with `stage3_gather_16bit_weights_on_model_save`, or merge with zero_to_fp32.py"
        when: { message: "with shape torch\\.Size\\(\\[0\\]\\)" }
      - text: "under ZeRO-3 the model's weights are empty shards: load inside `deepspeed.zero.GatheredParameters` or before it is partitioned, or use ZeRO-2"
        when: { message: "model is torch\\.Size\\(\\[0\\]\\)" }
    example: |-
      RuntimeError: Error(s) in loading state_dict for Net:
      \tsize mismatch for w: copying a param with shape torch.Size([0]) from checkpoint, the shape in current model is torch.Size([4, 4]).

  - id: sharding/no-sync
    keyword: no_sync context manager is incompatible
    fix: upgrade transformers and accelerate, or run `pip install deepspeed==0.15.4`
    example: "AssertionError: no_sync context manager is incompatible with gradient partitioning logic of ZeRO stage 2"

  - id: sharding/own-optimizer-with-offload
    keyword: ZeRO-Offload with a client provided optimizer
    fix: 'use `DeepSpeedCPUAdam`, or set `"zero_force_ds_cpu_optimizer": false` in the DeepSpeed config'
    example: "deepspeed.runtime.zero.utils.ZeRORuntimeException: You are using ZeRO-Offload with a client provided optimizer"

  - id: sharding/world-size-changed
    keyword: [DP world size of, automatic adjustment of ZeRO's optimizer state]
    fix: resume on as many GPUs as saved it, or convert it with ds_to_universal.py, or {weightsOnly}
    example: "deepspeed.runtime.zero.utils.ZeRORuntimeException: The checkpoint being loaded used a DP world size of 8 but the current world size is 4."

  - id: sharding/cpu-adam-unbuilt
    suggests: env.build-failure
    keyword:
      - ds_opt_adam
      - building extension 'cpu_adam'
      - building extension 'fused_adam'
      - cpu_adam.so
      - fused_adam.so
      - CUDAMismatchException
    fix:
      - "DeepSpeed compiles its optimizer: install ninja, g++ and the CUDA toolkit of `torch.version.cuda`, set `CUDA_HOME`, and delete ~/.cache/torch_extensions"
      - text: for a difference in the minor version only, set `DS_SKIP_CUDA_CHECK=1`
        when: { message: CUDAMismatch }
      - 'or avoid the build: turn `offload_optimizer` off, and set `"torch_adam": true` in the optimizer''s params'
    example: "RuntimeError: Error building extension 'cpu_adam'"

  - id: sharding/uniform-requires-grad
    suggests: config.invalid
    keyword: [uniform `requires_grad`, uniform requires_grad]
    fix: "set `use_orig_params=True` (`fsdp_use_orig_params: true`), or wrap the trained layers apart from the frozen ones with PEFT's `fsdp_auto_wrap_policy`"
    example: "ValueError: `FlatParameter` requires uniform `requires_grad`"

  - id: sharding/uniform-dtype
    suggests: model.dtype-mismatch
    keyword: [flatten tensors with uniform dtype, uniform original parameter dtype, Cannot flatten integer dtype]
    fix: cast the whole model, adapters included, to one dtype before FSDP wraps it; for 4-bit weights, set `bnb_4bit_quant_storage` to that dtype
    example: "ValueError: Must flatten tensors with uniform dtype but got torch.bfloat16 and torch.float32"

  - id: sharding/layer-class
    keyword: Could not find the transformer layer class
    fix: set `fsdp_transformer_layer_cls_to_wrap` to this model's own block class, which `print(model)` shows
    example: "ValueError: Could not find the transformer layer class LlamaDecoderLayer in the model."

  - id: sharding/optimizer-before-wrapping
    suggests: config.invalid
    keyword: does not seem to reference any FSDP parameters
    fix: "create the optimizer after FSDP has wrapped the model: use `self.trainer.model.parameters()` in `configure_optimizers`, or pass `use_orig_params=True`"
    example: "ValueError: The optimizer does not seem to reference any FSDP parameters."

  - id: sharding/mixed-dtensor
    suggests: code.exception
    keyword: mixed torch.Tensor and DTensor
    fix:
      - "a plain tensor met a sharded one: call the module that `fully_shard` wrapped rather than its parts, and create all parameters before sharding"
      - convert the operand with `distribute_tensor` or `.full_tensor()`; in an optimizer or in clipping, pass `foreach=False`
    example: "RuntimeError: aten.mul.Tensor: got mixed torch.Tensor and DTensor, need to convert all torch.Tensor to DTensor before calling distributed operators!"

  - id: sharding/dtensor-lacks-operator
    suggests: kernel.defect
    keyword: [does not have a sharding strategy, found no DeviceMesh from dtensor args]
    fix:
      - text: "DTensor parameters cannot be broadcast: turn `sync_module_states` off, and use `fully_shard` rather than DDP or FSDP 1 around them"
        when: { message: broadcast }
      - "DTensor lacks this operator: run it on `.to_local()` or `.full_tensor()`, or upgrade PyTorch"
    example: "NotImplementedError: Operator aten.unfold.default does not have a sharding strategy registered."

  - id: sharding/saved-in-other-layout
    keyword: Size mismatch between saved
    fix: "load with the layout that saved it: the same model, wrapping and `state_dict_type`; take the state from `get_state_dict`, not from FSDP's flat shards"
    example: "ValueError: Size mismatch between saved torch.Size([64, 8]) and current: torch.Size([128]) for model.w"

  - id: sharding/recomputed-differently
    keyword:
      - Recomputed values for the following tensors
      - different number of tensors was saved during the original forward
    fix:
      - pass `use_reentrant=True` to gradient checkpointing (`gradient_checkpointing_kwargs`), as ZeRO-3 needs, or turn checkpointing off
      - "otherwise make the forward repeatable: set `use_cache=False`, and keep autocast the same in both passes"
    example: "torch.utils.checkpoint.CheckpointError: torch.utils.checkpoint: Recomputed values for the following tensors have different metadata"

  - id: sharding/megatron-connections
    suggests: config.invalid
    keyword: CUDA_DEVICE_MAX_CONNECTIONS
    when: { uses: megatron }
    fix:
      - text: set `CUDA_DEVICE_MAX_CONNECTIONS=1` in the job's environment
        when: { not: { message: FSDP } }
      - text: unset `CUDA_DEVICE_MAX_CONNECTIONS`, or set it above 1, for FSDP
        when: { message: FSDP }
    example:
      - "@/megatron/training/arguments.py validate_args raise RuntimeError("
      - "RuntimeError: Using sequence parallelism requires setting the environment variable CUDA_DEVICE_MAX_CONNECTIONS to 1"

  - id: sharding/megatron-fusion
    suggests: env.extension-abi
    keyword: [gradient_accumulation_fusion, fused_weight_gradient_mlp_cuda]
    fix: pass `--no-gradient-accumulation-fusion`, or build apex with `--cpp_ext --cuda_ext`
    example: "RuntimeError: ColumnParallelLinear was called with gradient_accumulation_fusion set to True but the custom CUDA extension is not found."

  - id: sharding/megatron-sizes
    keyword: is not divisible by
    when: { uses: megatron }
    fix: "choose parallel sizes that divide: the GPUs by tensor × pipeline × context, the heads by tensor, the layers by pipeline, and `--global-batch-size` by `--micro-batch-size` × data-parallel"
    example:
      - "@/megatron/core/utils.py ensure_divisibility assert a % b == 0"
      - "AssertionError: 12 is not divisible by 8"

  - id: sharding/megatron-schedule
    keyword: "OptimizerParamScheduler: class input value"
    fix: pass `--override-opt-param-scheduler` to use the new schedule, or `--use-checkpoint-opt-param-scheduler` to keep the saved one
    example: "AssertionError: OptimizerParamScheduler: class input value 100 and checkpointvalue 200 for total number of iterations do not match"

  - id: sharding/no-attention-backend
    keyword: No dot product attention
    fix: run with `NVTE_DEBUG=1 NVTE_DEBUG_LEVEL=2` to see each backend's objection; install a flash-attn that Transformer Engine supports, or pass `--attention-backend auto`
    example: "ValueError: No dot product attention backend is available for the provided inputs."

  - id: sharding/flat-weights
    keyword:
      - weight should have at least three dimensions
      - data is not allocated yet
      - out of bounds for storage of size 0
      - mat2 must be a matrix, got 1-D
    fix: "if the model is sharded (FSDP, ZeRO-3), its weights were used outside the wrapper's forward: call the wrapped model itself, or use `FSDP.summon_full_params` around `generate` and the like"
    example: "RuntimeError: The tensor has a non-zero number of elements, but its data is not allocated yet."

  - id: sharding/auto-left-unfilled
    suggests: config.invalid
    keyword: ["'str' and 'int'", "'int' and 'str'", "invalid literal for int() with base 10: 'auto'"]
    when: { stack: deepspeed/runtime/ }
    fix: 'only the Transformers Trainer and accelerate fill in `"auto"`: put numbers in the DeepSpeed config, or create the training arguments before the model'
    example:
      - "@/deepspeed/runtime/config.py _batch_assertion assert train_batch > 0"
      - "TypeError: '>' not supported between instances of 'str' and 'int'"

  - id: sharding/gradient-reduced-twice
    keyword: has already been reduced
    fix: "a parameter is used twice under reentrant checkpointing: pass `use_reentrant=False`, or use ZeRO stage 1 or 3"
    example: "AssertionError: The parameter 12 has already been reduced. Gradient computed twice for this partition."

  - id: sharding/nothing-for-zero
    keyword: [list index out of range, expected a non-empty list of Tensors]
    when: { stack: "deepspeed/runtime/(?:zero/stage|bf16_optimizer)\\w{0,12}\\.py:[^\\n]{0,300}$" }
    fix: "a parameter group has nothing to train: drop empty groups, and check that the parameters to be trained have `requires_grad=True`"
    example:
      - "@/deepspeed/runtime/zero/stage3.py __init__ self.dtype = groups[0]['params'][0].dtype"
      - "IndexError: list index out of range"

  - id: sharding/mixed-dtypes-in-zero
    keyword: [AssertionError, output tensor must have the same type as input tensor]
    when: { stack: len\(set\(t\.dtype|partition_parameters\.py:_allgather }
    fix: "ZeRO-3 needs the trained parameters in one dtype: cast adapters and new layers to the model's, and match `bf16` or `fp16` in the DeepSpeed config"
    example:
      - "@/deepspeed/runtime/zero/stage3.py defragment assert len(set(t.dtype for t in tensors)) == 1"
      - AssertionError

  - id: sharding/config-not-found
    keyword: Expected a string path to an existing deepspeed config
    fix: &correct-config-path "correct the path to the DeepSpeed config; a relative one starts at the working directory"
    example: "ValueError: Expected a string path to an existing deepspeed config, or a dictionary"

  # DeepSpeed reads a path that does not exist as base64.
  - id: sharding/config-path-as-base64
    keyword: binascii.Error
    when: { stack: 'deepspeed[\\/]runtime[\\/]config\.py' }
    fix: *correct-config-path
    example:
      - "@/deepspeed/runtime/config.py __init__ text = decode(config)"
      - "binascii.Error: Incorrect padding"

  - id: sharding/precision-unsupported
    suggests: env.arch-unsupported
    keyword: Type fp16 is not supported
    fix: "DeepSpeed sees no GPU with float16: check that it finds one (`ds_report`), or use bf16 or float32"
    example: "ValueError: Type fp16 is not supported."

  - id: sharding/own-optimizer-refused
    suggests: config.invalid
    keyword: "Passing `optimizers` is not allowed if"
    fix: "set the optimizer in the training arguments or the DeepSpeed config, or override `create_optimizer`"
    example: "RuntimeError: Passing `optimizers` is not allowed if Deepspeed or PyTorch FSDP is enabled."
