cures:
  - id: machine/miopen-cache
    keyword: [miopenStatusInternalError, Cannot open database file]
    fix: point `MIOPEN_USER_DB_PATH` and `MIOPEN_CUSTOM_CACHE_DIR` at a writable local folder, one for each job, and delete ~/.cache/miopen
    example: "RuntimeError: miopenStatusInternalError"

  - id: machine/rocm-architecture
    keyword: ["HIP error: invalid device function", hipErrorNoBinaryForGpu, TensileLibrary]
    fix: "this build has no code for the card: install a ROCm build of PyTorch that lists it, or set `HSA_OVERRIDE_GFX_VERSION` (10.3.0 for RDNA 2, 11.0.0 for RDNA 3)"
    example: "RuntimeError: HIP error: invalid device function"

  - id: machine/mps-operator
    keyword: [not currently implemented for the MPS, not currently supported on the MPS]
    fix: set `PYTORCH_ENABLE_MPS_FALLBACK=1`, upgrade PyTorch, or train on the CPU
    example: "NotImplementedError: The operator 'aten::foo' is not currently implemented for the MPS device."

  - id: machine/mps-float64
    keyword: MPS framework doesn't support float64
    fix: "convert it to float32 before it moves to the device: `.float()`, or `astype(np.float32)`"
    example: "TypeError: Cannot convert a MPS Tensor to float64 dtype as the MPS framework doesn't support float64."

  - id: machine/mps-types
    keyword: [Failed to infer result type, are not broadcast compatible]
    fix: "MPS does not promote mixed dtypes here: cast both operands to float32, upgrade PyTorch, or train on the CPU"
    example: "LLVM ERROR: Failed to infer result type(s)."

  - id: machine/cpu-build
    keyword: not compiled with CUDA enabled
    fix:
      - text: "a Mac has no CUDA: set the device to `mps` or `cpu`, in place of each `.cuda()`"
        when: { system: macos }
      - text: "reinstall PyTorch with CUDA: `pip uninstall torch torchvision`, then install both with the `--index-url` that pytorch.org gives for your driver"
        when: { not: { system: macos } }
      - text: on a machine without an NVIDIA GPU, set the device to `cpu`
        when: { not: { system: macos } }
    example: "AssertionError: Torch not compiled with CUDA enabled"

  - id: machine/gpu-newer-than-build
    causes: env.arch-unsupported
    when: { log: "sm_1[02]\\d|RTX 50\\d\\d" }
    fix: "this GPU needs a build for CUDA 12.8 or later: `pip install -U torch torchvision --index-url https://download.pytorch.org/whl/cu128`, on Python 3.9 or later; then rebuild extensions"
    example:
      - "UserWarning: NVIDIA GeForce RTX 5090 with CUDA capability sm_120 is not compatible with the current PyTorch installation."
      - "RuntimeError: CUDA error: no kernel image is available for execution on the device"

  - id: machine/no-kernel-image
    keyword: no kernel image is available
    when: { not: { log: "sm_1[02]\\d|RTX 50\\d\\d", framework: [jax, tensorflow, paddle] } }
    fix:
      - "install a PyTorch build that covers this GPU: `torch.cuda.get_arch_list()` must hold its compute capability (RTX 30 needs CUDA 11, RTX 50 CUDA 12.8; the newest builds drop old cards)"
      - if it does, rebuild the extension in the traceback with `TORCH_CUDA_ARCH_LIST` set to that capability
    example: "RuntimeError: CUDA error: no kernel image is available for execution on the device"

  - id: machine/compiler-lacks-gpu
    keyword: [Unsupported gpu architecture, invalid value for --gpu-architecture, Unknown CUDA arch]
    fix: "the CUDA toolkit or PyTorch does not know this GPU: upgrade them to a CUDA that does, or set `TORCH_CUDA_ARCH_LIST` to an architecture that they know, with `+PTX`"
    example: "RuntimeError: nvrtc: error: invalid value for --gpu-architecture (-arch)"

  - id: machine/triton-cache
    keyword: [DLL load failed while importing cuda_utils, DLL load failed while importing __triton_launcher]
    fix: delete Triton's cache (`%USERPROFILE%\.triton\cache`), and install the triton-windows release that fits your PyTorch and the Visual C++ Redistributable
    example: "ImportError: DLL load failed while importing cuda_utils: The specified module could not be found."

  - id: machine/cuda-library-absent
    keyword:
      - cannot open shared object
      - is not found or cannot be loaded
      - Could not load
      - Could not locate
      - not found
    causes: env.library-conflict
    when:
      message: (?<library>(?:lib)?(?:cublas(?:Lt)?|cudart|cusparse|cusolver|cufft|curand|nvrtc)(?:\.so\.|64_)(?<major>9|1\d)[\w.]{0,8})
    fix:
      - text: "something was built against {library}: install the CUDA release that has it and put its folder on `LD_LIBRARY_PATH`, or reinstall that package for the CUDA that you have"
        when: { not: { system: windows } }
      - text: "something was built against {library}: install the CUDA release that has it and put its `bin` on `PATH`, or reinstall that package for the CUDA that you have"
        when: { system: windows }
    example: "OSError: libcublas.so.11: cannot open shared object file: No such file or directory"

  - id: machine/nvjitlink
    keyword: __nvJitLink
    fix: "an older CUDA on `LD_LIBRARY_PATH` hides PyTorch's nvJitLink: unset it, or put site-packages/nvidia/nvjitlink/lib first"
    example: "ImportError: libcusparse.so.12: undefined symbol: __nvJitLinkAddData_12_1, version libnvJitLink.so.12"

  - id: machine/mkl-too-new
    keyword: iJIT_NotifyEvent
    fix: run `conda install 'mkl<2024.1'`, or install PyTorch with pip
    example: "ImportError: libtorch_cpu.so: undefined symbol: iJIT_NotifyEvent"

  - id: machine/two-openmp
    keyword: "OMP: Error #15"
    fix: "keep one OpenMP runtime: reinstall NumPy and the framework from one source; `KMP_DUPLICATE_LIB_OK=TRUE` gets past it meanwhile"
    example: "OMP: Error #15: Initializing libiomp5md.dll, but found libiomp5md.dll already initialized."

  - id: machine/windows-native-crash
    keyword: ["0xC0000409", "0xC0000005", "-1073740791", "-1073741819", "3221225477", "3221226505"]
    fix:
      - "a native library crashed: match the CUDA and cuDNN DLLs on `PATH` to the framework's build (cuDNN 8 also needs zlibwapi.dll), and update the GPU driver"
      - run it from a terminal with `python -X faulthandler` to see which
    example: Process finished with exit code -1073740791 (0xC0000409)

  - id: machine/compiler-fails
    keyword: [torch._dynamo.exc, torch._inductor.exc, BackendCompilerFailed, InductorError]
    broad: true
    fix: turn `torch.compile` off (`TORCHDYNAMO_DISABLE=1`), or upgrade PyTorch
    example: "torch._dynamo.exc.Unsupported: call_function BuiltinVariable"

  - id: machine/compile-unsupported
    keyword:
      - not yet supported for torch.compile
      - Dynamo is not supported on Python
      - Cannot find a working triton
      - too old to be supported by the triton
    fix: "turn `torch.compile` off (the `compile` setting, or `TORCHDYNAMO_DISABLE=1`): it needs Triton, a GPU from Volta on, and a Python that this PyTorch supports"
    example: "RuntimeError: Windows not yet supported for torch.compile"

  - id: machine/cpu-build-of-extension
    keyword: [Device API cuda is not enabled, Device API gpu is not enabled]
    fix: uninstall dgl, and install its CUDA build for your PyTorch and CUDA
    example: "dgl._ffi.base.DGLError: Check failed: allow_missing: Device API cuda is not enabled."

  - id: machine/hub-unreachable
    keyword: [couldn't connect to 'https://huggingface.co', host='huggingface.co']
    fix:
      - download the model where there is access and give its local path, with `HF_HUB_OFFLINE=1`; or set `HTTPS_PROXY`, or `HF_ENDPOINT` to a mirror
      - if you meant a local folder, correct its path
    example: "OSError: We couldn't connect to 'https://huggingface.co' to load this file"

  - id: machine/default-encoding
    keyword: [codec can't decode, codec can't encode]
    when: { message: "'(?<codec>gbk|charmap|cp\\d{3,4}|ascii)' codec" }
    fix: 'Python used the system''s encoding ({codec}): pass `encoding="utf-8"` to that `open()`, or set `PYTHONUTF8=1`'
    example: "UnicodeDecodeError: 'gbk' codec can't decode byte 0x80 in position 20: illegal multibyte sequence"

  - id: machine/symlink-privilege
    keyword: WinError 1314
    fix: "Windows lets only administrators make symbolic links: turn Developer Mode on, run as administrator, or copy the file instead"
    example: "OSError: [WinError 1314] A required privilege is not held by the client"

  - id: machine/name-not-allowed
    keyword: ["[WinError 123]", "[Errno 22] Invalid argument: '"]
    when: { system: windows }
    fix: 'Windows allows no `: * ? " < > |` in a name: take them out (often a time stamp), and write paths with `/` or as raw strings'
    example: "OSError: [WinError 123] The filename, directory name, or volume label syntax is incorrect: 'runs/12:30'"

  - id: machine/unix-only
    keyword:
      - has no attribute 'SIG
      - has no attribute 'fork'
      - cannot find context for 'fork'
      - has no attribute 'getuid'
      - has no attribute 'setsid'
      - has no attribute 'sched_getaffinity'
    fix: "this code uses what only Linux has: guard or replace that call at {place}, or run it under WSL"
    example:
      - /work/train.py main signal.signal(signal.SIGUSR1, save)
      - "AttributeError: module 'signal' has no attribute 'SIGUSR1'"
