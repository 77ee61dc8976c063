# XLA and JAX.
rules:
  - id: xla/out-of-memory
    keyword: [RESOURCE_EXHAUSTED, Resource exhausted, Out of memory while trying]
    pattern: (?:Out of memory|Ran out of memory|Failed to allocate request|Error allocating device buffer|Attempting to (?:allocate|reserve))
    unless: autotun|[Ss]kipping|[Ff]alling back
    role: fault
    suggests: { memory.gpu-oom: confirmed }
    because: XLA found no room on the device for a buffer
    fix:
      - lower the batch size per GPU or the input size, and make up for it with gradient accumulation
      - if the GPU is shared, set XLA_PYTHON_CLIENT_PREALLOCATE=false; if not, raise XLA_PYTHON_CLIENT_MEM_FRACTION
    source: "xla: xla/stream_executor/integrations/tf_allocator_adapter.cc"
    matches:
      - "jaxlib.xla_extension.XlaRuntimeError: RESOURCE_EXHAUSTED: Out of memory while trying to allocate 8589934592 bytes."
    misses:
      - "RESOURCE_EXHAUSTED: Out of memory while trying to allocate 8589934592 bytes for autotuning, skipping this algorithm"

  - id: xla/jax-other-backends
    keyword: [Unable to initialize backend 'tpu, Unable to initialize backend 'rocm]
    unless: &jax-other-backends-unless '^[\w.:]{0,80}(?:Error|Exception):'
    role: harmless
    because: JAX probing backends that this machine lacks
    source: "jax: jax/_src/xla_bridge.py"
    matches:
      - "Unable to initialize backend 'tpu': INTERNAL: Failed to open libtpu.so"

  - id: xla/slow-step
    keyword: [may be stuck, Very slow compile?, Thread is unstuck]
    unless: *jax-other-backends-unless
    role: harmless
    because: XLA noting a slow compile or wait
    source: "xla: xla/service/rendezvous.cc"
    matches:
      - "This thread has been waiting for 10 seconds and may be stuck:"

  - id: xla/accelerator-memory-exceeded
    keyword: [Ran out of memory in memory space, Exceeded hbm capacity]
    unless: autotun|[Ss]kipping
    role: fault
    suggests: { memory.gpu-oom: confirmed }
    because: XLA's compiler could not fit the program into the accelerator's memory
    source: "xla: the TPU compiler's out-of-memory report"
    matches:
      - "RuntimeError: XLA:TPU compile permanent error. Ran out of memory in memory space hbm. Used 20.1G of 15.7G hbm."
    misses:
      - "Skipping a tiling in autotuning: Ran out of memory in memory space vmem"

  - id: xla/assembler-failed
    keyword: [ptxas returned an error, ptxas exited with non-zero, Failed to launch ptxas, "`ptxas` failed"]
    unless: Relying on driver|[Ff]all(?:ing)? ?back
    when: { raised: true }
    role: symptom
    suggests: { env.toolkit-mismatch: possible, kernel.defect: possible, env.build-failure: possible }
    overrides: kernels/native-check-failed
    because: ptxas, the toolkit's assembler, failed on code that the framework generated
    tests:
      env.toolkit-mismatch: compare `ptxas --version` with the CUDA version of the framework's build
    source: https://github.com/google/jax/issues/6799
    matches:
      - "XlaRuntimeError: INTERNAL: ptxas exited with non-zero error code 65280"
    misses:
      - ptxas returned an error during compilation of ptx to sass. Relying on driver to perform ptx compilation.

  - id: xla/assembler-too-old
    keyword: [You are using ptxas, Unsupported .version, ptxas too old, ptxas does not support CC]
    role: clue
    suggests: { env.toolkit-mismatch: likely }
    because: the ptxas that was found is older than the framework needs
    fix:
      - put the `bin` folder of the CUDA toolkit that the framework was built with first on PATH
    source: https://github.com/google/jax/issues/6799
    matches:
      - asm_compiler.cc:93] You are using ptxas 8.x, but TF requires ptxas 9.x
      - "ptxas fatal : Unsupported .version 7.8"

  - id: xla/tpu-halted
    keyword:
      - "halted unexpectedly"
      - "Accelerator device halted prematurely"
    pattern: "(?:[Cc]ore|[Pp]rogram|continuator has|continuator) halted|device halted"
    when: { warning: false }
    role: symptom
    suggests: { kernel.defect: possible, hardware.gpu: possible, distributed.desync: possible }
    because: a TPU core halted on a check of its own
    source: "libtpu"
    matches:
      - "F0102 10:00:00.000000 812 tpu_driver.cc:140] Core halted unexpectedly: INTERNAL: Accelerator device halted prematurely, perhaps due to an on-device check-failure."

  - id: xla/constant-does-not-fit
    keyword:
      - "bytes for new constant"
      - "Failed to allocate memory for new constant"
      - "failed to allocate"
    pattern: "for new constant|(?:Xla|Jax)RuntimeError.{0,200}failed to allocate"
    when: { raised: true }
    role: fault
    suggests: { memory.gpu-oom: likely }
    because: XLA could not get device memory
    source: "xla: xla/stream_executor/cuda/cuda_executor.cc"
    matches:
      - "jaxlib.xla_extension.XlaRuntimeError: INTERNAL: Failed to allocate 4096000 bytes for new constant"
