# DeepSpeed.
rules:
  - id: deepspeed/minor-version
    keyword: accepting this combination
    unless: &minor-version-unless '^[\w.:]{0,80}(?:Error|Exception):'
    role: harmless
    because: DeepSpeed accepting a minor difference in CUDA versions
    source: "DeepSpeed: op_builder/builder.py"
    matches:
      - Installed CUDA version 12.2 does not match the version torch was compiled with 12.1 but since the APIs are compatible, accepting this combination

  - id: deepspeed/no-hostfile
    keyword: Unable to find hostfile
    unless: *minor-version-unless
    role: harmless
    because: DeepSpeed running on this node alone
    source: "DeepSpeed: deepspeed/launcher/runner.py"
    matches:
      - "[WARNING] Unable to find hostfile, will proceed with training with local resources only."

  - id: deepspeed/optional-ops
    keyword:
      - async_io requires the dev libaio
      - "async_io: please install"
      - If libaio is already installed
      - sparse_attn requires a torch
      - using untested triton version
      - specify the CUTLASS
    unless: *minor-version-unless
    role: harmless
    because: DeepSpeed listing optional operators that it cannot build
    source: "DeepSpeed: op_builder/async_io.py"
    matches:
      - "[WARNING]  async_io requires the dev libaio .so object and headers but these were not found."

  - id: deepspeed/without-launcher
    keyword: No module named 'mpi4py'
    when: { frame: { mentions: mpi_discovery } }
    role: clue
    suggests: { distributed.launch: likely }
    because: DeepSpeed turns to MPI only when no launcher has set RANK and WORLD_SIZE
    fix:
      - start the script with deepspeed or torchrun, even on one GPU; with accelerate, pass --use_deepspeed
    source: "DeepSpeed: deepspeed/comm/comm.py"
    matches:
      - |-
        Traceback (most recent call last):
          File "deepspeed/comm/comm.py", line 9, in mpi_discovery
            from mpi4py import MPI
        ModuleNotFoundError: No module named 'mpi4py'

  - id: deepspeed/optimizer-destructor
    keyword: has no attribute 'ds_opt_
    role: cascade
    suggests: { env.build-failure: possible, env.toolkit-mismatch: possible }
    because: DeepSpeed's CPU optimizer was destroyed before it had been built
    source: "DeepSpeed: deepspeed/ops/adam/cpu_adam.py"
    matches:
      - "AttributeError: 'DeepSpeedCPUAdam' object has no attribute 'ds_opt_adam'"

  - id: deepspeed/batch-sizes
    keyword: [Check batch related parameters, DeepSpeed config values that mismatch]
    role: fault
    suggests: { config.invalid: confirmed }
    because: DeepSpeed's config disagrees with the trainer's arguments or the number of GPUs
    fix:
      - train_batch_size must equal micro batch x accumulation steps x GPUs; under Transformers, set the disputed values to "auto"
    source: "DeepSpeed: deepspeed/runtime/config.py"
    matches:
      - "AssertionError: Check batch related parameters. train_batch_size is not equal to micro_batch_per_gpu * gradient_acc_step * world_size 32 != 4 * 1 * 4"
    misses:
      - |-
        Traceback (most recent call last):
          File "train.py", line 12, in main
            check(cfg.batch, "Check batch related parameters")
        NameError: name 'check' is not defined

  - id: deepspeed/engine-not-in-charge
    keyword:
      - "'weight' must be 2-D"
      - "'DummyOptim' object"
      - "'DummyScheduler' object"
    when: { raised: true }
    role: symptom
    suggests: { config.invalid: likely, distributed.launch: possible, model.shape-mismatch: possible }
    because: the model or its optimizer was made for DeepSpeed or FSDP, but runs outside of it
    source: "accelerate: src/accelerate/utils/deepspeed.py"
    matches:
      - "RuntimeError: 'weight' must be 2-D"
