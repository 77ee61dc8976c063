# GPU memory that ran out, in each library's words.
rules:
  - id: gpu-memory/absurd-allocation
    keyword: more than 1EB
    role: symptom
    suggests:
      distributed.desync: likely
      distributed.straggler: possible
      distributed.peer-lost: possible
    because: "no tensor needs an exabyte: the size came from a collective that was aborted or met a different one"
    fix:
      - make every rank reach this gather or broadcast, in the same order; look for code that only rank 0 runs
    source: "pytorch: c10/cuda/CUDACachingAllocator.cpp"
    matches:
      - "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate more than 1EB memory."

  - id: gpu-memory/allocator-nvml-assert
    keyword: NVML_SUCCESS ==
    role: symptom
    suggests: { memory.gpu-oom: likely, env.driver-mismatch: possible }
    because: the allocator failed while asking NVML who holds the memory, which it does to word an out-of-memory error
    tests: &allocator-nvml-assert-tests
      memory.gpu-oom: halve the batch size and watch nvidia-smi; if the error goes away, GPU memory was short
    source: "pytorch: c10/cuda/CUDACachingAllocator.cpp"
    matches:
      - 'RuntimeError: NVML_SUCCESS == r INTERNAL ASSERT FAILED at "../c10/cuda/CUDACachingAllocator.cpp":830, please report a bug to PyTorch.'

  - id: gpu-memory/garbage-allocation
    keyword: CUDA out of memory
    pattern: Tried to allocate (?<asked>\d{5,12}(?:\.\d{1,2})? GiB)
    when:
      nearFrame:
        mentions: spconv|cumm|/apex/|/ops/|flash_attn|xformers|triton|bitsandbytes|transformer_engine|mamba_ssm|causal_conv1d|MinkowskiEngine|torchsparse|rasteriz|tinycudann|pointnet2|deform|_cuda\.\w{1,40}\(|_ext\.\w{1,40}\(
    role: symptom
    suggests: { env.arch-unsupported: likely, env.toolkit-mismatch: possible, memory.gpu-oom: possible }
    because: "an extension asked for {asked}: a garbage size, left by a kernel that never ran"
    fix:
      - delete the extension's build folder and rebuild it with TORCH_CUDA_ARCH_LIST set to this GPU's compute capability
    source: https://github.com/ashawkey/diff-gaussian-rasterization/issues/27
    matches:
      - |-
        Traceback (most recent call last):
          File "site-packages/diff_gaussian_rasterization/__init__.py", line 9, in forward
        torch.cuda.OutOfMemoryError: CUDA out of memory. Tried to allocate 131071.50 GiB

  - id: gpu-memory/legacy-check-out-of-memory
    keyword: THCudaCheck FAIL
    pattern: "error=2 :"
    role: fault
    suggests: { memory.gpu-oom: likely }
    because: a CUDA call returned error 2, out of memory
    source: "pytorch: aten/src/THC/THCGeneral.cpp"
    matches:
      - "THCudaCheck FAIL file=THCStorage.cu line=58 error=2 : out of mem"
    misses:
      - "THCudaCheck FAIL file=THCGeneral.cpp line=405 error=11 : invalid argument"

  - id: gpu-memory/library-allocation-failed
    keyword:
      - CUBLAS_STATUS_ALLOC_FAILED
      - CUDNN_STATUS_ALLOC_FAILED
      - CUFFT_ALLOC_FAILED
      - CUSOLVER_STATUS_ALLOC_FAILED
      - CUSPARSE_STATUS_ALLOC_FAILED
      - DEVICE_ALLOCATION_FAILED
      - resource allocation failed
    when: { warning: false }
    role: symptom
    suggests:
      memory.gpu-oom: likely
      data.index-out-of-range: possible
      data.label-out-of-range: possible
    because: a CUDA library could not allocate its workspace
    tests: *allocator-nvml-assert-tests
    source: "cuBLAS documentation: cublasStatus_t"
    matches:
      - "RuntimeError: CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"

  - id: gpu-memory/other-out-of-memory
    keyword:
      - Failed to CUDA malloc
      - Out of memory allocating
      - cudaMalloc failed
      - No available memory for the cache blocks
      - Failed to CUDA calloc
      - Free memory on device
      - No executable batch size found
      - rmm::out_of_memory
      - cuda.OutOfMemoryError
      - torch.OutOfMemoryError
    pattern: "Error: |failed|Failed"
    unless: '(?:CUDA|HIP) out of memory|more than 1EB|CPUAllocator|^\s{0,40}except '
    when: { warning: false }
    role: fault
    suggests: { memory.gpu-oom: likely }
    because: a library could not get the GPU memory that it needs
    fix:
      - lower the batch size per GPU or the input size, and make up for it with gradient accumulation
    source: "cupy: cupy/cuda/memory.pyx"
    matches:
      - "cupy.cuda.memory.OutOfMemoryError: Out of memory allocating 1,073,741,824 bytes"
      - "RuntimeError: No executable batch size found, reached zero."

  - id: gpu-memory/pinning-out-of-memory
    keyword: ["CUDA error: out of memory", "cuda runtime error (2) :"]
    when: { frame: { mentions: pin_memory } }
    role: symptom
    suggests: { memory.gpu-oom: possible, memory.host-oom: possible, system.resource-limit: possible }
    because: pinning failed, and it needs both page-locked RAM and a context on the default GPU
    tests:
      memory.host-oom: rerun with pin_memory=False, in the loader and in any offload settings
    source: "pytorch: torch/utils/data/_utils/pin_memory.py"
    matches:
      - |-
        Traceback (most recent call last):
          File "torch/utils/data/_utils/pin_memory.py", line 9, in pin_memory
        RuntimeError: CUDA error: out of memory

  # TensorFlow logs each failed try while it searches for the largest block that it can get.
  - id: gpu-memory/runtime-out-of-memory
    keyword:
      - out of memory
      - cudaErrorMemoryAllocation
      - CUDA_ERROR_OUT_OF_MEMORY
      - hipErrorOutOfMemory
      - cuda execution failed with error 2
    pattern: '(?:CUDA|[Cc]uda|HIP|GPU)[ _]?(?:[Rr]untime |driver )?(?:[Ee]rror|failure|assert).{0,30}out of memory|\[CUDA\]: out of memory|cudaErrorMemoryAllocation|ERROR_OUT_OF_MEMORY|hipErrorOutOfMemory|failed with error 2\b'
    unless: ^(?![\w.]{0,80}Error)[^\n]{0,200}(?:[Ff]ailed to alloc|could not allocate pinned)|CUDA out of memory|more than 1EB
    when: { warning: false, noFrame: { mentions: pin_memory } }
    role: fault
    suggests: { memory.gpu-oom: confirmed }
    because: CUDA itself found no free memory, outside the framework's own pool
    fix:
      - "check nvidia-smi: another process may fill that GPU; call torch.cuda.set_device(local_rank) first, and load checkpoints with map_location='cpu'"
      - lower the batch size per GPU or the input size, and make up for it with gradient accumulation
    source: "CUDA Runtime API: cudaErrorMemoryAllocation"
    matches:
      - "RuntimeError: CUDA error: out of memory"
      - "RuntimeError: cuda runtime error (2) : out of memory at THCStorage.cu:58"
      - NCCL WARN Cuda failure 2 'out of memory'
    misses:
      - "failed to allocate 10.91G (11715084288 bytes) from device: CUDA_ERROR_OUT_OF_MEMORY"

  - id: gpu-memory/survived-out-of-memory
    keyword:
      - ran out of memory
      - "OOM: Ran out of memory"
      - CUDA_ERROR_OUT_OF_MEMORY
      - attempting to recover from OOM
      - CUDA out of memory
      - CUDA OutOfMemoryError
    pattern: Allocator \(|[Ff]ailed to alloc|WARNING|recover from OOM
    role: clue
    suggests: { memory.gpu-oom: likely }
    because: GPU memory ran short earlier in the run
    source: "tensorflow: third_party/xla/xla/tsl/framework/bfc_allocator.cc"
    matches:
      - Allocator (GPU_0_bfc) ran out of memory trying to allocate 1.2GiB
      - "| WARNING: ran out of memory, skipping batch"

  - id: gpu-memory/torch-out-of-memory
    keyword:
      - CUDA out of memory
      - HIP out of memory
      - XPU out of memory
      - NPU out of memory
      - MPS backend out of memory
      - would exceed allowed memory
      - "OutOfMemoryError: Allocation on device"
    pattern: 'out of memory(?:\.\s{1,3}Tried to allocate (?<asked>[\d.]{1,12} ?(?:[KMGT]i?B|bytes))(?:.{0,40}?total capac\w{2,3} of (?<total>[\d.]{1,9} \w{3}) of which (?<free>[\d.]{1,9} \w{3,5}) is free)?|\.| \(MPS)|Error: \w{3,4} out of memory(?!\.)|exceed allowed memory|Allocation on device'
    unless: more than 1EB|^[^\n]{0,80}(?:AutoBatch|[Ii]f you |to avoid)
    when: { warning: false }
    role: fault
    suggests: { memory.gpu-oom: confirmed }
    because: the GPU had no room for an allocation
    source: "pytorch: c10/cuda/CUDACachingAllocator.cpp"
    matches:
      - "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB. GPU 0 has a total capacity of 23.64 GiB of which 1.19 GiB is free."
      - "RuntimeError: CUDA out of memory. Tried to allocate 20.00 MiB (GPU 0; 4.00 GiB total capacity)"
    misses:
      - "WARNING: CUDA out of memory with batch=32. Reducing to batch=16 and retrying."
