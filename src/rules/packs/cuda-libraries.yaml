# cuDNN, cuBLAS and their kin, whose statuses seldom name a cause.
rules:
  - id: cuda-libraries/cublas-failed
    keyword: &cublas-failed-words
      - CUBLAS_STATUS_EXECUTION_FAILED
      - CUBLAS_STATUS_INTERNAL_ERROR
      - CUBLAS_STATUS_NOT_INITIALIZED
      - CUBLAS_STATUS_MAPPING_ERROR
      - cublas runtime error
      - "[cublas status]: "
      - Blas GEMM launch failed
      - Blas SGEMM launch failed
      - Blas xGEMM launch failed
      - cublasLt ran into an error
    unless: Plan failed with
    when: { warning: false }
    role: symptom
    suggests:
      memory.gpu-oom: possible
      env.arch-unsupported: possible
      data.index-out-of-range: possible
      env.library-conflict: possible
      data.label-out-of-range: possible
    because: cuBLAS failed with a status that does not say why
    tests: &cublas-failed-tests
      memory.gpu-oom: halve the batch size and watch nvidia-smi; if the error goes away, GPU memory was short
      env.library-conflict: rerun with LD_LIBRARY_PATH unset, so that the framework loads the CUDA libraries that it was installed with
      env.arch-unsupported: "run `firstfault env`: a build for CUDA 10 cannot drive an Ampere or newer GPU"
      data.label-out-of-range: run the failing batch on the CPU, where a bad label or index raises an error that gives its value
      data.index-out-of-range: run the failing batch on the CPU, where a bad label or index raises an error that gives its value
      kernel.defect: rerun with torch.backends.cudnn.enabled = False, or on another version of the framework
    source: "pytorch: aten/src/ATen/cuda/Exceptions.h"
    matches:
      - "RuntimeError: CUDA error: CUBLAS_STATUS_EXECUTION_FAILED when calling `cublasSgemm( handle, opa, opb)`"

  - id: cuda-libraries/cublas-failed-in-token-code
    keyword: *cublas-failed-words
    when:
      frame:
        mentions: (?i)embed|sparse\.py|transformers/(?:models|modeling_|masking_|generation)|modeling_\w{1,40}\.py|rotary
      noFrame:
        mentions: (?i)loss(?:es)?/|loss\w{0,24}\.py|parse_losses|criterion|matcher|accuracy|one_?hot|cross_?entropy|nll_loss|assigner|/tal\.py|(?:focal|dice)_?(?:loss|coef)|confusion
    role: symptom
    suggests:
      data.index-out-of-range: possible
      memory.gpu-oom: possible
      env.library-conflict: possible
      env.arch-unsupported: possible
    because: cuBLAS failed in a model whose first matrix product follows an embedding lookup
    tests: *cublas-failed-tests
    source: "pytorch: aten/src/ATen/cuda/Exceptions.h"
    matches:
      - |-
        Traceback (most recent call last):
          File "transformers/models/bert/modeling_bert.py", line 9, in forward
            q = self.query(x)
        RuntimeError: CUDA error: CUBLAS_STATUS_NOT_INITIALIZED when calling `cublasCreate(handle)`

  - id: cuda-libraries/cublas-refused
    keyword: [CUBLAS_STATUS_INVALID_VALUE, CUBLAS_STATUS_NOT_SUPPORTED]
    unless: Plan failed with
    when: { warning: false }
    role: symptom
    suggests:
      env.library-conflict: possible
      env.arch-unsupported: possible
      model.shape-mismatch: possible
      kernel.size-limit: possible
    because: cuBLAS refused the arguments of a matrix product
    tests: *cublas-failed-tests
    source: "cuBLAS documentation: cublasStatus_t"
    matches:
      - "RuntimeError: CUDA error: CUBLAS_STATUS_INVALID_VALUE when calling `cublasSgemm( handle, opa, opb)`"

  - id: cuda-libraries/cudnn-failed
    keyword: &cudnn-failed-words
      - CUDNN_STATUS_EXECUTION_FAILED
      - CUDNN_STATUS_INTERNAL_ERROR
      - CUDNN_STATUS_MAPPING_ERROR
      - CUDNN_STATUS_NOT_INITIALIZED
      - CUDNN_STATUS_SUCCESS
      - miopenStatus
    pattern: "[Ee]rror|ERROR|[Ff]ailed|FAILED"
    unless: Plan failed with
    when: { warning: false }
    role: symptom
    suggests:
      memory.gpu-oom: possible
      env.arch-unsupported: possible
      env.library-conflict: possible
      data.label-out-of-range: possible
      kernel.defect: possible
    because: cuDNN failed with a status that does not say why
    tests: *cublas-failed-tests
    source: "pytorch: aten/src/ATen/cuda/Exceptions.h"
    matches:
      - "RuntimeError: cuDNN error: CUDNN_STATUS_EXECUTION_FAILED"
      - "OSError: (External) CUDNN error(8), CUDNN_STATUS_EXECUTION_FAILED."

  - id: cuda-libraries/cudnn-failed-mid-run
    keyword: *cudnn-failed-words
    when: { raised: true, trained: true }
    role: symptom
    suggests:
      memory.gpu-oom: possible
      kernel.defect: possible
      hardware.gpu: possible
      data.label-out-of-range: possible
    because: cuDNN failed after earlier steps had worked, so the installation is sound
    tests: *cublas-failed-tests
    source: "pytorch: aten/src/ATen/cuda/Exceptions.h"
    matches:
      - |-
        step 1/90 loss 2.3026
        step 2/90 loss 2.2914
        RuntimeError: cuDNN error: CUDNN_STATUS_INTERNAL_ERROR

  - id: cuda-libraries/cudnn-parts-disagree
    keyword:
      - SUBLIBRARY_LOADING_FAILED
      - SUBLIBRARY_VERSION_MISMATCH
      - CUDNN_STATUS_VERSION_MISMATCH
      - Loaded runtime CuDNN library
    when: { warning: false }
    role: fault
    suggests: { env.library-conflict: confirmed }
    because: the cuDNN that was loaded is incomplete, or not the version that the framework needs
    fix:
      - take other CUDA installations off LD_LIBRARY_PATH, and keep one cuDNN in the environment
    source: "cuDNN documentation: cudnnStatus_t"
    matches:
      - "RuntimeError: cuDNN error: CUDNN_STATUS_SUBLIBRARY_LOADING_FAILED"
      - "Loaded runtime CuDNN library: 8.0.5 but source was compiled with: 8.1.0."
    misses:
      - "UserWarning: Plan failed with a cudnnException: CUDNN_STATUS_SUBLIBRARY_LOADING_FAILED"

  - id: cuda-libraries/cudnn-refused
    keyword: [CUDNN_STATUS_NOT_SUPPORTED, CUDNN_STATUS_BAD_PARAM]
    unless: Plan failed with
    when: { warning: false }
    role: symptom
    suggests:
      kernel.size-limit: possible
      kernel.defect: possible
      memory.gpu-oom: possible
      model.dtype-mismatch: possible
    because: cuDNN refused a tensor's size, layout or dtype
    tests:
      memory.gpu-oom: halve the batch size and watch nvidia-smi; if the error goes away, GPU memory was short
      env.library-conflict: rerun with LD_LIBRARY_PATH unset, so that the framework loads the CUDA libraries that it was installed with
      env.arch-unsupported: "run `firstfault env`: a build for CUDA 10 cannot drive an Ampere or newer GPU"
      data.label-out-of-range: run the failing batch on the CPU, where a bad label or index raises an error that gives its value
      data.index-out-of-range: run the failing batch on the CPU, where a bad label or index raises an error that gives its value
      kernel.defect: rerun with torch.backends.cudnn.enabled = False, or on another version of the framework
      kernel.size-limit: print the input's shape; look for an empty dimension or more than 2^31 elements, and try a smaller batch
    source: "pytorch: aten/src/ATen/cuda/Exceptions.h"
    matches:
      - "RuntimeError: cuDNN error: CUDNN_STATUS_NOT_SUPPORTED. This error may appear if you passed in a non-contiguous input."
    misses:
      - "UserWarning: Plan failed with a cudnnException: CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR: cudnnFinalize Descriptor Failed cudnn_status: CUDNN_STATUS_NOT_SUPPORTED"

  - id: cuda-libraries/cufft-failed
    keyword: [CUFFT_INTERNAL_ERROR, CUFFT_EXEC_FAILED]
    role: symptom
    suggests: { env.arch-unsupported: possible, kernel.defect: possible, memory.gpu-oom: possible }
    because: cuFFT failed; builds for CUDA 11.7 do so on every Ada and Hopper GPU
    tests:
      env.arch-unsupported: rerun on a build for CUDA 11.8 or later
      memory.gpu-oom: halve the batch size and watch nvidia-smi; if the error goes away, GPU memory was short
    source: "cuFFT documentation: cufftResult"
    matches:
      - "RuntimeError: cuFFT error: CUFFT_INTERNAL_ERROR"

  - id: cuda-libraries/library-failed-on-unsupported-gpu
    keyword:
      - CUDNN_STATUS_EXECUTION_FAILED
      - CUDNN_STATUS_INTERNAL_ERROR
      - CUDNN_STATUS_MAPPING_ERROR
      - CUDNN_STATUS_NOT_INITIALIZED
      - CUDNN_STATUS_SUCCESS
      - miopenStatus
      - CUBLAS_STATUS_EXECUTION_FAILED
      - CUBLAS_STATUS_INTERNAL_ERROR
      - CUBLAS_STATUS_NOT_INITIALIZED
      - CUBLAS_STATUS_MAPPING_ERROR
      - cublas runtime error
      - "[cublas status]: "
      - Blas GEMM launch failed
      - Blas SGEMM launch failed
      - Blas xGEMM launch failed
      - cublasLt ran into an error
      - unable to find an engine
      - No execution plans support
      - Unable to find a valid cuDNN algorithm
    when: { raised: true, alongside: architectures/arch-warning }
    role: symptom
    suggests: { env.arch-unsupported: likely }
    because: a CUDA library failed on a GPU that the framework had warned it does not support
    source: "pytorch: torch/cuda/__init__.py"
    matches:
      - |-
        A100 with CUDA capability sm_80 is not compatible with the current PyTorch installation.
        RuntimeError: cuDNN error: CUDNN_STATUS_EXECUTION_FAILED

  - id: cuda-libraries/no-convolution-algorithm
    keyword: [Unable to find a valid cuDNN algorithm, no valid convolution algorithms, No algorithm worked]
    role: symptom
    suggests: { memory.gpu-oom: likely, env.arch-unsupported: possible, env.library-conflict: possible }
    because: every convolution algorithm failed, most often for lack of workspace memory
    tests: *cublas-failed-tests
    source: "pytorch: aten/src/ATen/native/cudnn/Conv_v7.cpp"
    matches:
      - "RuntimeError: Unable to find a valid cuDNN algorithm to run convolution"

  - id: cuda-libraries/no-cudnn-engine
    keyword: [unable to find an engine, No execution plans support]
    role: symptom
    suggests: { env.library-conflict: possible, memory.gpu-oom: possible, env.arch-unsupported: possible }
    because: cuDNN has no engine that works for this operation
    tests: *cublas-failed-tests
    source: "pytorch: aten/src/ATen/native/cudnn/Conv_v8.cpp"
    matches:
      - "RuntimeError: GET was unable to find an engine to execute this computation"

  - id: cuda-libraries/no-room-for-handle
    keyword: [ould not create cudnn handle, failed to create cublas handle]
    pattern: INTERNAL_ERROR|ALLOC_FAILED|CUBLAS_STATUS_NOT_INITIALIZED
    role: symptom
    suggests: { memory.gpu-oom: likely, env.library-conflict: possible, env.driver-mismatch: possible }
    because: a CUDA library could not start, as happens once TensorFlow or JAX has reserved the whole GPU
    fix:
      - text: "set TF_FORCE_GPU_ALLOW_GROWTH=true (memory growth)"
        when: { not: { framework: [jax, torch] } }
      - text: "set XLA_PYTHON_CLIENT_PREALLOCATE=false"
        when: { not: { framework: [tensorflow, torch] } }
      - "end other processes on that GPU, which nvidia-smi lists"
    tests: *cublas-failed-tests
    source: "xla: xla/stream_executor/cuda/cuda_dnn.cc"
    matches:
      - "Could not create cudnn handle: CUDNN_STATUS_INTERNAL_ERROR"

  - id: cuda-libraries/solver-failed
    keyword: [CUSOLVER_STATUS_, CUSPARSE_STATUS_, CURAND_STATUS_, cuSolver internal error]
    pattern: "[Ee]rror"
    unless: ALLOC_FAILED
    when: { warning: false }
    role: symptom
    suggests:
      memory.gpu-oom: possible
      env.arch-unsupported: possible
      numeric.non-finite: possible
      env.library-conflict: possible
    because: a CUDA maths library failed with a status that does not say why
    tests:
      memory.gpu-oom: halve the batch size and watch nvidia-smi; if the error goes away, GPU memory was short
      env.library-conflict: rerun with LD_LIBRARY_PATH unset, so that the framework loads the CUDA libraries that it was installed with
      env.arch-unsupported: "run `firstfault env`: a build for CUDA 10 cannot drive an Ampere or newer GPU"
      data.label-out-of-range: run the failing batch on the CPU, where a bad label or index raises an error that gives its value
      data.index-out-of-range: run the failing batch on the CPU, where a bad label or index raises an error that gives its value
      kernel.defect: rerun with torch.backends.cudnn.enabled = False, or on another version of the framework
      numeric.non-finite: check the input matrix with torch.isfinite
    source: "pytorch: aten/src/ATen/cuda/Exceptions.h"
    matches:
      - "RuntimeError: cusolver error: CUSOLVER_STATUS_INTERNAL_ERROR, when calling `cusolverDnCreate(handle)`"
