# Defects and limits of kernels and their compilers.
rules:
  - id: kernels/framework-defect
    keyword:
      - still have inflight params
      - "'status': 'NOT_AVAILABLE'"
      - "'status': 'INFLIGHT'"
      - could not create a primitive
      - Internal Triton PTX codegen error
      - not currently implemented for the MPS
    unless: '\bprint\('
    when: { warning: false }
    role: symptom
    suggests: { kernel.defect: likely, env.package-version: possible }
    because: the framework failed on a path of its own
    source: "DeepSpeed: deepspeed/runtime/zero/partitioned_param_coordinator.py"
    matches:
      - "RuntimeError: still have inflight params [{'id': 4}]"

  - id: kernels/head-too-large
    keyword: [only supports head dimension, "head dim > ", exceeds triton maximum tensor numel]
    when: { raised: true }
    role: fault
    suggests: { kernel.size-limit: likely, env.arch-unsupported: possible }
    because: a dimension is larger than the fused kernel supports
    fix:
      - use PyTorch's own attention for this layer, or a smaller head dimension
    source: "flash-attention: csrc/flash_attn/flash_api.cpp"
    matches:
      - "RuntimeError: FlashAttention forward only supports head dimension at most 256"

  - id: kernels/host-assertion-failed
    keyword: "' failed."
    pattern: "^\\S{1,100}: \\S{1,300}:\\d{1,6}: [^\\n]{1,400}: Assertion `[^\\n]{1,400}' failed\\."
    role: cascade
    suggests: { kernel.defect: possible, env.library-conflict: possible, memory.gpu-oom: possible }
    because: native code aborted on one of its own assertions
    source: "glibc: assert/assert.c"
    matches:
      - "python: csrc/queue.cpp:159: void stop(): Assertion `0 == pending' failed."

  - id: kernels/index-too-narrow
    keyword:
      - output is too large
      - x is too large
      - tensor too large or too many
      - canUse32BitIndexMath
      - 32-bit index math
      - 32BitIndexMath
      - INT_MAX
      - numeric_limits<int
      - integer out of range
      - exceed int32
      - input tensor is too large
      - "numel: integer multiplication overflow"
    when: { raised: true }
    role: fault
    suggests: { kernel.size-limit: likely }
    because: a tensor has more elements than this kernel's integers can count
    fix:
      - split the batch for this operation so that each tensor stays below 2^31 elements
    source: "pytorch: aten/src/ATen/native/cuda/UpSampleNearest2d.cu"
    matches:
      - "RuntimeError: Expected canUse32BitIndexMath(input) && canUse32BitIndexMath(output) to be true, but got false."
      - "RuntimeError: upsample_nearest_nhwc only supports output tensors with less than INT_MAX elements"

  - id: kernels/invalid-launch-shape
    keyword:
      - invalid configuration argument
      - cudaErrorInvalidConfiguration
      - cuda execution failed with error 9
    unless: with error 9\d
    role: symptom
    suggests: { kernel.size-limit: likely, data.empty: possible, kernel.defect: possible }
    because: a kernel was launched with a grid that is empty or larger than CUDA allows
    fix:
      - "print the shapes at that call: if one is 0, find what left the tensor empty; attention and pooling kernels take at most 65,535 in the batch dimension, so split a larger one"
    tests:
      data.empty: "print the shapes at that call: a dimension of 0 gives the same error"
    source: "CUDA Runtime API: cudaErrorInvalidConfiguration"
    matches:
      - "RuntimeError: CUDA error: invalid configuration argument"

  - id: kernels/launch-out-of-resources
    keyword:
      - too many resources requested
      - LAUNCH_OUT_OF_RESOURCES
      - cudaErrorLaunchOutOfResources
      - too many blocks in cooperative launch
    role: fault
    suggests: { kernel.size-limit: likely, env.arch-unsupported: possible }
    because: a kernel needs more registers or threads per block than this GPU has
    fix:
      - lower the kernel's threads per block, or avoid float64 in that operation
    source: "CUDA Runtime API: cudaErrorLaunchOutOfResources"
    matches:
      - "RuntimeError: CUDA error: too many resources requested for launch"

  - id: kernels/llvm-failed
    keyword: ["LLVM ERROR: ", /triton/lib/, /lib/Dialect/Triton, "mlir::triton::"]
    pattern: 'LLVM ERROR: (?!pthread|Cannot select: intrinsic %llvm\.nvvm|out of memory|IO failure)|Assertion.{0,300}failed|UNREACHABLE executed'
    role: symptom
    suggests: { kernel.defect: possible, env.arch-unsupported: possible, env.package-version: possible }
    because: the kernel compiler itself crashed
    tests:
      kernel.defect: "rerun with TORCHDYNAMO_DISABLE=1; if it then trains, the compiler is at fault: upgrade PyTorch, or leave that module uncompiled"
    source: "llvm-project: llvm/lib/Support/ErrorHandling.cpp"
    matches:
      - UNREACHABLE executed at /project/lib/Dialect/TritonGPU/Transforms/Pipeline.cpp:40!
      - "LLVM ERROR: Failed to compute parent layout for slice layout"

  - id: kernels/native-check-failed
    keyword: "Check failed: "
    pattern: '^Check failed: |(?:\]|\.(?:cc|h):\d{1,6}:|You have likely discovered a bug in Ray.{0,200}) {1,3}Check failed: '
    unless: cudaSuccess|_STATUS_|CUDA_|[Mm]emory|thread|No such file|is not enabled|Label contains
    when: { warning: false }
    role: symptom
    suggests: { kernel.defect: possible, kernel.size-limit: possible, env.library-conflict: possible }
    because: a native library aborted on one of its own checks
    tests:
      kernel.defect: rerun with CUDA_LAUNCH_BLOCKING=1, or under `compute-sanitizer`, to name the kernel; then try another version of its library
    source: "tensorflow: tensorflow/core/util/gpu_launch_config.h"
    matches:
      - "F ./tensorflow/core/framework/tensor_shape.cc:45] Check failed: NDIMS == dims() (2 vs. 4)"
      - "[2025-01-02 10:00:00,000 C 812 812] core_worker.cc:512:  Check failed: it != submissible_tasks_.end() Tried to complete a task that was not pending"

  - id: kernels/launched-on-nothing
    keyword: "Check failed: work_element_count > 0"
    when: { warning: false }
    role: symptom
    suggests: { kernel.defect: possible, data.empty: possible }
    overrides: kernels/native-check-failed
    because: a GPU kernel was launched on an empty tensor
    fix:
      - filter out samples with nothing in them, such as images without a box or a lane, or upgrade TensorFlow, which later passes over empty tensors
    source: "tensorflow: tensorflow/core/util/gpu_launch_config.h"
    matches:
      - "F ./tensorflow/core/util/gpu_launch_config.h:129] Check failed: work_element_count > 0 (0 vs. 0)"

  - id: kernels/no-attention-kernel
    keyword: [No available kernel, No operator found for `memory_efficient, no kernel found to launch]
    unless: wasn't buil[dt] with CUDA|operator wasn't built|your GPU has capability
    when: { raised: true }
    role: symptom
    suggests: { env.arch-unsupported: possible, model.dtype-mismatch: possible, config.invalid: possible }
    because: no fused attention kernel takes these inputs on this GPU
    fix:
      - allow the math backend, or run attention in float16; the warnings above give each kernel's objection
    source: "pytorch: aten/src/ATen/native/transformers/cuda/sdp_utils.cpp"
    matches:
      - "RuntimeError: No available kernel. Aborting execution."

  - id: kernels/sparse-convolution-empty
    keyword: [N > 0 assert faild, Your points vanished here]
    role: fault
    suggests: { data.empty: likely, config.invalid: possible }
    because: a sparse convolution was left with no active voxels
    fix:
      - check that each sample has points inside point_cloud_range, and that the voxel size fits the spatial shape
    source: "spconv: spconv/pytorch/ops.py"
    matches:
      - "RuntimeError: N > 0 assert faild. CUDA kernel launch blocks must be positive, but got N= 0"

  - id: kernels/sparse-convolution-untuned
    keyword: can't find suitable algorithm
    role: symptom
    suggests:
      model.dtype-mismatch: possible
      env.arch-unsupported: possible
      env.extension-abi: possible
    because: spconv has no kernel for these dtypes on this GPU
    tests:
      model.dtype-mismatch: run that step without autocast
    source: "spconv: spconv/csrc/sparse/convops.py"
    matches:
      - "RuntimeError: !all_profile_res.empty() assert faild. can't find suitable algorithm for 0"

  - id: kernels/triton-out-of-resources
    keyword: "out of resource: "
    pattern: 'Required: (?<needed>\d{1,9}),? Hardware limit: ?(?<limit>\d{1,9})|$'
    unless: Ignoring this choice
    when: { raised: true }
    role: fault
    suggests: { kernel.size-limit: confirmed }
    because: a Triton kernel needs more on-chip memory than this GPU has; this is not /dev/shm
    fix:
      - lower the kernel's block sizes or num_stages until it needs {limit} bytes or fewer, not {needed}
    source: "triton: python/triton/runtime/errors.py"
    matches:
      - "triton.runtime.errors.OutOfResources: out of resource: shared memory, Required: 131072, Hardware limit: 101376."
    misses:
      - "Runtime error during autotuning: out of resource: shared memory, Required: 131072, Hardware limit: 101376. Ignoring this choice."

  - id: kernels/vendor-allocator
    keyword: [c10::Error, invalid device pointer, CUDA error]
    when:
      frame:
        mentions: THCCaching(?!Allocator|HostAllocator)\w{1,24}Allocator|CUDACaching(?!Allocator|HostAllocator)\w{1,24}Allocator
    role: clue
    suggests: { kernel.defect: possible }
    because: the stack passes through an allocator that stock PyTorch does not have, so this is a vendor's build
    source: "pytorch: c10/cuda/CUDACachingAllocator.cpp"
    matches:
      - |-
        terminate called after throwing an instance of 'c10::Error'
          what():  invalid device pointer
        frame #0: libtorch_cuda.so THCCachingPooledAllocator_free(void*)
    misses:
      - |-
        terminate called after throwing an instance of 'c10::Error'
          what():  invalid device pointer
        frame #0: libtorch_cuda.so THCCachingHostAllocator_free(void*)

  # Stock builds are made under pytorch/, conda-bld/ or a relative path. A vendor puts its own name on that folder.
  - id: kernels/vendor-build
    keyword: [c10::Error, invalid device pointer, CUDA error]
    when:
      frame:
        mentions: \bat \S{0,160}/[a-z]{2,16}[-_]?pytorch[\w.-]{0,24}/\S{0,160}(?:c10|aten|csrc)/
    role: clue
    suggests: { kernel.defect: possible }
    because: the source path in the stack is not that of a stock build of PyTorch
    source: "pytorch: c10/util/Exception.cpp"
    matches:
      - |-
        terminate called after throwing an instance of 'c10::Error'
          what():  invalid device pointer
        frame #0: free at /build/acme-pytorch2.1/src/c10/cuda/CUDACachingAllocator.cpp:90
    misses:
      - |-
        terminate called after throwing an instance of 'c10::Error'
          what():  invalid device pointer
        frame #0: free at /opt/conda/conda-bld/pytorch_1616554793803/work/c10/cuda/CUDACachingAllocator.cpp:90

  - id: kernels/block-too-large
    keyword:
      - too large launch parameter
      - Too much shared memory required
      - uses too much shared data
      - Shared memory size limit exceeded
      - TRITON_MAX_BLOCK
      - Cannot launch Triton kernel since
      - doesn't support feature dim >=
    when: { raised: true }
    role: fault
    suggests: { kernel.size-limit: likely, env.arch-unsupported: possible }
    because: the kernel needs a larger grid, block or on-chip memory than the GPU gives it
    fix:
      - reduce the dimension that the kernel works along, or use the framework's plain operator
    source: "pytorch: aten/src/ATen/native/cuda/UpSampleBilinear2d.cu"
    matches:
      - "RuntimeError: Too much shared memory required: 70000 vs 49152"
      - "MXNetError: too large launch parameter: Softmax[70000,1], [256,1,1]"

  - id: kernels/count-too-large
    keyword:
      - <= int32 max
      - larger than representable by 32-bit
      - content is larger than 2GB
      - must be non-negative and less than
      - number of categories cannot exceed
      - cannot produce valid seed and offset
    when: { raised: true }
    role: fault
    suggests: { kernel.size-limit: likely }
    because: a tensor has more elements than the operator can count
    fix:
      - split the batch or the tensor, and run the operator on each part
    source: "pytorch: aten/src/ATen/cuda/CUDABlas.cpp"
    matches:
      - "InvalidArgumentError: BiasGrad requires tensor size <= int32 max"
      - "RuntimeError: number of categories cannot exceed 2^24"

  - id: kernels/launch-argument-refused
    keyword: ["CUDA error: invalid argument", "[CUDA]: invalid argument"]
    when:
      raised: true
      nearFrame: { mentions: triton|attention|flash_attn|xformers }
    role: symptom
    suggests:
      kernel.size-limit: possible
      kernel.defect: possible
      env.arch-unsupported: possible
      kernel.wrong-device: possible
    because: CUDA refused a kernel's launch, as it does when the grid or the on-chip memory is too large
    source: "triton: third_party/nvidia/backend/driver.py"
    matches:
      - |-
        Traceback (most recent call last):
          File "/venv/site-packages/triton/runtime/jit.py", line 9, in run
            kernel.run(grid)
        RuntimeError: Triton Error [CUDA]: invalid argument

  - id: kernels/triton-launch-refused
    keyword: "Triton Error [CUDA]: invalid argument"
    when: { raised: true }
    role: symptom
    suggests: { kernel.size-limit: possible, kernel.defect: possible, env.arch-unsupported: possible }
    because: CUDA refused to launch a Triton kernel, as it does when the grid or the shared memory is too large
    source: https://github.com/triton-lang/triton/issues/3299
    matches:
      - "RuntimeError: Triton Error [CUDA]: invalid argument"

  - id: kernels/mps-assertion
    keyword: "failed assertion `"
    pattern: "MPS|Metal|MTL"
    unless: '2\*\*3[12]|INT_MAX'
    role: symptom
    suggests: { kernel.defect: likely, kernel.size-limit: possible, model.dtype-mismatch: possible }
    because: Apple's Metal library aborted on one of its own checks
    source: "Metal Performance Shaders: MPSNDArray.mm"
    matches:
      - "/AppleInternal/Library/MetalPerformanceShaders/MPSCore/Types/MPSNDArray.mm:124: failed assertion `[MPSNDArrayDescriptor sliceDimension:withSubrange:] error: subRange.start (9) is not less than length of dimension[0] (1)'"

  - id: kernels/mps-array-too-large
    keyword: "failed assertion `"
    pattern: 'NDArray.{0,40}> (?:2\*\*3[12]|INT_MAX)'
    role: fault
    suggests: { kernel.size-limit: likely }
    because: a tensor is larger than Apple's Metal library can address
    source: "Metal Performance Shaders: MPSNDArray.mm"
    matches:
      - "MPSNDArray.mm:788: failed assertion `[MPSNDArray initWithDevice:descriptor:] Error: total bytes of NDArray > 2**32'"

  - id: kernels/attention-on-the-cpu
    keyword: "No operator found for"
    pattern: 'device=(?:cpu|device\(type=''cpu)'
    when: { raised: true }
    role: fault
    suggests: { model.device-mismatch: likely, env.no-gpu: possible }
    because: xFormers was given tensors that lie on the CPU
    source: "xformers: xformers/ops/fmha/dispatch.py"
    matches:
      - |-
        NotImplementedError: No operator found for `memory_efficient_attention_forward` with inputs:
            device=cpu (supported: {'cuda'})
