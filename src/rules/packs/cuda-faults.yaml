# Faults inside a kernel. CUDA reports them late, so they leave several causes open.
rules:
  - id: cuda-faults/foreign-handle
    keyword:
      - invalid resource handle
      - CUDA_ERROR_INVALID_HANDLE
      - invalid device context
      - CUDA_ERROR_INVALID_CONTEXT
      - context is destroyed
    role: symptom
    suggests: { kernel.wrong-device: possible, env.arch-unsupported: possible, kernel.defect: possible }
    because: a stream, event or module was used outside the CUDA context that made it
    fix: &foreign-handle-fix
      - call torch.cuda.set_device(N) before the first CUDA call, or select the GPU with CUDA_VISIBLE_DEVICES
    tests: &foreign-handle-tests
      kernel.defect: rerun with CUDA_LAUNCH_BLOCKING=1, or under `compute-sanitizer`, to name the kernel; then try another version of its library
      data.label-out-of-range: run the failing batch on the CPU, where a bad label or index raises an error that gives its value
      kernel.wrong-device: select the GPU with CUDA_VISIBLE_DEVICES and use cuda:0 in the code; if that cures it, a kernel ran on the wrong GPU
      kernel.size-limit: halve the batch or the input size; a fault that starts at a fixed size, with memory to spare, is 32-bit indexing
      hardware.gpu: run `dmesg -T | grep Xid` on that host, and rerun on another GPU; only a fault that stays with one GPU is hardware
    source: "CUDA Runtime API: cudaErrorInvalidResourceHandle"
    matches:
      - "RuntimeError: CUDA error: invalid resource handle"

  - id: cuda-faults/graph-capture-broken
    keyword: [when stream is capturing, previous error during capture, overwritten by a subsequent run]
    when: { warning: false }
    role: symptom
    suggests: { kernel.defect: possible, config.invalid: possible, code.exception: possible }
    because: the step does something that a CUDA graph cannot record or replay
    tests:
      kernel.defect: turn CUDA graphs off (no mode="reduce-overhead"; enforce_eager=True in vLLM) and rerun
    source: "CUDA Runtime API: cudaErrorStreamCaptureUnsupported"
    matches:
      - "RuntimeError: CUDA error: operation not permitted when stream is capturing"

  - id: cuda-faults/illegal-gpu-instruction
    keyword:
      - illegal instruction was encountered
      - CUDA_ERROR_ILLEGAL_INSTRUCTION
      - invalid program counter
      - hardware stack error
      - operation not supported on global/shared
    role: symptom
    suggests: { kernel.defect: possible, hardware.gpu: possible, env.arch-unsupported: possible }
    because: the GPU met an instruction that it cannot run
    tests: *foreign-handle-tests
    source: "CUDA Runtime API: cudaErrorIllegalInstruction"
    matches:
      - "RuntimeError: CUDA error: an illegal instruction was encountered"

  - id: cuda-faults/invalid-device-pointer
    keyword: [invalid device pointer, cudaErrorInvalidDevicePointer]
    unless: dereferencing an invalid
    role: symptom
    suggests: { kernel.defect: possible, memory.gpu-oom: possible, kernel.wrong-device: possible }
    because: the GPU allocator was asked to free a block that it never handed out
    tests:
      kernel.defect: "rerun with one change at a time: a stock build of PyTorch, then cudnn_benchmark=False, then a stock model; the change that cures it names the culprit"
      kernel.wrong-device: select the GPU with CUDA_VISIBLE_DEVICES and use cuda:0 in the code; if that cures it, a kernel ran on the wrong GPU
    source: "pytorch: c10/cuda/CUDACachingAllocator.cpp"
    matches:
      - "c10::Error: invalid device pointer: 0x7f0000200000"
    misses:
      - "[Hint: 'cudaErrorLaunchFailure'. Common causes include dereferencing an invalid device pointer"

  - id: cuda-faults/launch-failure
    keyword:
      - unspecified launch failure
      - cudaErrorLaunchFailure
      - CUDA_ERROR_LAUNCH_FAILED
      - hipErrorLaunchFailure
      - CUDA error(719)
    role: symptom
    suggests:
      hardware.gpu: possible
      kernel.defect: possible
      data.label-out-of-range: possible
      memory.gpu-oom: possible
    because: a kernel died without saying why
    tests: *foreign-handle-tests
    source: "CUDA Runtime API: cudaErrorLaunchFailure"
    matches:
      - "RuntimeError: CUDA error: unspecified launch failure"

  - id: cuda-faults/launch-timed-out
    keyword: [the launch timed out, CUDA_ERROR_LAUNCH_TIMEOUT, cudaErrorLaunchTimeout]
    role: symptom
    suggests: { hardware.gpu: possible, kernel.size-limit: possible, kernel.defect: possible }
    because: the display driver's watchdog ended a kernel that ran for seconds
    tests:
      kernel.defect: rerun with CUDA_LAUNCH_BLOCKING=1, or under `compute-sanitizer`, to name the kernel; then try another version of its library
      data.label-out-of-range: run the failing batch on the CPU, where a bad label or index raises an error that gives its value
      kernel.wrong-device: select the GPU with CUDA_VISIBLE_DEVICES and use cuda:0 in the code; if that cures it, a kernel ran on the wrong GPU
      kernel.size-limit: rerun on a GPU that drives no display, or raise TdrDelay on Windows
      hardware.gpu: run `dmesg -T | grep Xid` on that host, and rerun on another GPU; only a fault that stays with one GPU is hardware
    source: "CUDA Runtime API: cudaErrorLaunchTimeout"
    matches:
      - "RuntimeError: CUDA error: the launch timed out and was terminated"

  - id: cuda-faults/misaligned-address
    keyword: [misaligned address, cudaErrorMisalignedAddress, CUDA_ERROR_MISALIGNED_ADDRESS]
    role: symptom
    suggests: { kernel.defect: possible, hardware.gpu: possible, data.index-out-of-range: possible }
    because: a kernel used an address that is not aligned to its type; CUDA reports that late, so the frame may be innocent
    tests:
      kernel.defect: rerun in float32 with cudnn.benchmark=False, or on a newer framework; half precision with odd sizes or sliced tensors is the usual trigger
      hardware.gpu: run `dmesg -T | grep Xid` on that host, and rerun on another GPU; only a fault that stays with one GPU is hardware
      data.index-out-of-range: rerun with CUDA_LAUNCH_BLOCKING=1 and a fixed seed; a bad index fails on the same batch each time
    source: "CUDA Runtime API: cudaErrorMisalignedAddress"
    matches:
      - "RuntimeError: CUDA error: misaligned address"

  - id: cuda-faults/stream-of-other-gpu
    keyword: does not match recording stream's device
    when: { raised: true }
    role: fault
    suggests: { kernel.wrong-device: likely }
    because: an event of one GPU was recorded on another GPU's stream
    source: "pytorch: aten/src/ATen/cuda/CUDAEvent.h"
    matches:
      - "RuntimeError: Event device 0 does not match recording stream's device 1."

  - id: cuda-faults/triton-foreign-pointer
    keyword: cannot be accessed from Triton
    role: symptom
    suggests: { model.device-mismatch: likely, kernel.wrong-device: possible }
    because: a Triton kernel was given a tensor on the CPU or on another GPU
    fix:
      - move every input and weight to the current GPU, and check that device_map offloads nothing to the CPU
    source: "triton: third_party/nvidia/backend/driver.py"
    matches:
      - "ValueError: Pointer argument (at 0) cannot be accessed from Triton (cpu tensor?)"

  - id: cuda-faults/unknown-cuda-error
    keyword:
      - "CUDA error: unknown error"
      - CUDA_ERROR_UNKNOWN
      - cuda runtime error (999)
      - cuda runtime error (30)
      - CUDA error(999)
      - cudaErrorUnknown
    unless: failed call to cuInit
    role: symptom
    suggests: { hardware.gpu: possible, env.driver-mismatch: possible, memory.gpu-oom: possible }
    because: the driver lost its state, as it does after a GPU reset, a suspend or a driver update
    tests:
      hardware.gpu: run `dmesg -T | grep Xid` on that host, and rerun on another GPU; only a fault that stays with one GPU is hardware
      env.driver-mismatch: run nvidia-smi, reboot, and try again
    source: "CUDA Runtime API: cudaErrorUnknown"
    matches:
      - "RuntimeError: CUDA error: unknown error"

  # People retype this message, so the keyword stops before the word that they misspell.
  - id: cuda-faults/illegal-access
    keyword: &illegal-access-words
      - illegal memory a
      - cudaErrorIllegalAddress
      - CUDA_ERROR_ILLEGAL_ADDRESS
      - hipErrorIllegalAddress
      - Memory access fault by GPU
      - cuda execution failed with error 700
      - cuda failed with error 700
      - CUDA error(700)
    role: symptom
    suggests:
      kernel.defect: possible
      data.label-out-of-range: possible
      kernel.wrong-device: possible
      kernel.size-limit: possible
      hardware.gpu: possible
    because: a kernel touched memory that is not its own; CUDA reports that late, so the frame may be innocent
    tests: *foreign-handle-tests
    source: "CUDA Runtime API: cudaErrorIllegalAddress"
    matches:
      - "RuntimeError: CUDA error: an illegal memory access was encountered"
      - it stops with an illegal memory acces
      - "cupy_backends.cuda.api.driver.CUDADriverError: CUDA_ERROR_ILLEGAL_ADDRESS"

  - id: cuda-faults/illegal-access-in-apex-scaler
    keyword: *illegal-access-words
    pattern: multi_tensor_apply
    role: symptom
    suggests: { kernel.wrong-device: likely, kernel.defect: possible, kernel.size-limit: possible }
    overrides: cuda-faults/illegal-access-in-custom-kernel
    because: apex keeps its overflow flag on the default GPU, and fails so when the model is on another
    fix: *foreign-handle-fix
    tests: *foreign-handle-tests
    source: https://github.com/NVIDIA/apex/issues/319
    matches:
      - "RuntimeError: CUDA error: an illegal memory access was encountered (multi_tensor_apply at csrc/multi_tensor_apply.cuh:101)"

  - id: cuda-faults/illegal-access-in-custom-kernel
    keyword: *illegal-access-words
    when:
      nearFrame: &illegal-access-in-custom-kernel-code
        mentions: spconv|cumm|/apex/|/ops/|flash_attn|xformers|triton|bitsandbytes|transformer_engine|mamba_ssm|causal_conv1d|MinkowskiEngine|torchsparse|rasteriz|tinycudann|pointnet2|deform|_cuda\.\w{1,40}\(|_ext\.\w{1,40}\(
    role: symptom
    suggests:
      kernel.defect: possible
      kernel.wrong-device: possible
      kernel.size-limit: possible
      env.extension-abi: possible
    because: the bad access surfaced in a compiled operator from outside the framework
    tests:
      kernel.defect: rerun with CUDA_LAUNCH_BLOCKING=1, or under `compute-sanitizer`, to name the kernel; then try another version of its library
      data.label-out-of-range: run the failing batch on the CPU, where a bad label or index raises an error that gives its value
      kernel.wrong-device: select the GPU with CUDA_VISIBLE_DEVICES and use cuda:0 in the code; if that cures it, a kernel ran on the wrong GPU
      kernel.size-limit: halve the batch or the input size; a fault that starts at a fixed size, with memory to spare, is 32-bit indexing
      hardware.gpu: run `dmesg -T | grep Xid` on that host, and rerun on another GPU; only a fault that stays with one GPU is hardware
      env.extension-abi: run `firstfault env`, then rebuild the extension against the installed framework
    source: "CUDA Runtime API: cudaErrorIllegalAddress"
    matches:
      - |-
        Traceback (most recent call last):
          File "site-packages/spconv/ops.py", line 9, in get_indice_pairs
            res = get_pairs(indices)
        RuntimeError: CUDA error: an illegal memory access was encountered

  # Older loss kernels read past the logits on a bad label, and the error surfaces a line or two later.
  - id: cuda-faults/illegal-access-in-loss
    keyword: *illegal-access-words
    when:
      nearFrame:
        mentions: (?i)loss(?:es)?/|loss\w{0,24}\.py|parse_losses|criterion|matcher|accuracy|one_?hot|cross_?entropy|nll_loss|assigner|/tal\.py|(?:focal|dice)_?(?:loss|coef)|confusion
    role: symptom
    suggests:
      data.label-out-of-range: likely
      kernel.wrong-device: possible
      kernel.size-limit: possible
      kernel.defect: possible
    because: the bad access surfaced in loss or accuracy code, which indexes by class label
    tests: *foreign-handle-tests
    source: "pytorch: aten/src/ATen/native/cuda/NLLLoss2d.cu"
    matches:
      - |-
        Traceback (most recent call last):
          File "mmseg/models/losses/accuracy.py", line 9, in accuracy
            correct = correct[:, target != ignore_index]
        RuntimeError: CUDA error: an illegal memory access was encountered
    misses:
      - |-
        Traceback (most recent call last):
          File "train.py", line 9, in main
            loss.backward()
        RuntimeError: CUDA error: an illegal memory access was encountered

  - id: cuda-faults/illegal-access-off-default-gpu
    keyword: *illegal-access-words
    when:
      nearFrame: *illegal-access-in-custom-kernel-code
      alongside: cuda-faults/second-gpu-chosen
    role: symptom
    suggests: { kernel.wrong-device: likely, kernel.defect: possible, kernel.size-limit: possible }
    because: a compiled operator failed in a run off cuda:0, and many launch on the default GPU wherever their tensors lie
    fix: *foreign-handle-fix
    tests: *foreign-handle-tests
    source: https://github.com/open-mmlab/mmdetection/issues/1608
    matches:
      - |-
        Using device: cuda:1
        Traceback (most recent call last):
          File "mmdet/ops/nms/nms_wrapper.py", line 9, in nms
        RuntimeError: CUDA error: an illegal memory access was encountered

  - id: cuda-faults/illegal-access-on-named-gpu
    keyword: *illegal-access-words
    when: { frame: { mentions: '["'']cuda:[1-7]["'']|\.cuda\([1-7]\)' } }
    role: symptom
    suggests: { kernel.wrong-device: possible, kernel.defect: possible }
    because: the failing code names a GPU other than the first, where kernels that do not select their device fault
    tests: *foreign-handle-tests
    source: https://github.com/pytorch/pytorch/issues/76586
    matches:
      - |-
        Traceback (most recent call last):
          File "train.py", line 9, in main
            out = op(x.to('cuda:1'))
        RuntimeError: CUDA error: an illegal memory access was encountered

  - id: cuda-faults/second-gpu-chosen
    keyword:
      - cuda:1
      - cuda:2
      - cuda:3
      - cuda:4
      - cuda:5
      - cuda:6
      - cuda:7
      - gpu_ids = [1
      - gpu_ids = [2
      - gpu_ids = [3
      - gpu_ids = [4
      - gpu_ids = [5
      - gpu_ids = [6
      - gpu_ids = [7
    pattern: '(?:--device[ =]|[Uu]sing device:? |[Dd]evice(?:: | = )[''"]?|Namespace\(.{0,2000}device='')cuda:[1-7]|gpu_ids = \[[1-7]\]'
    unless: "[Rr]ank|Process"
    role: clue
    because: the run chose a GPU other than the default one
    source: "pytorch: docs/source/notes/cuda.rst"
    matches:
      - "Using device: cuda:1"
      - gpu_ids = [2]
    misses:
      - "Process rank: 1, device: cuda:1, n_gpu: 1"
      - tensor(0.5, device='cuda:1')
