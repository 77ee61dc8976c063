cures:
  - id: machine/miopen-cache
    keyword: [miopenStatusInternalError, Cannot open database file]
    fix: point `MIOPEN_USER_DB_PATH` and `MIOPEN_CUSTOM_CACHE_DIR` at a writable local folder, one for each job, and delete ~/.cache/miopen
    example: "RuntimeError: miopenStatusInternalError"

  - id: machine/rocm-architecture
    suggests: env.arch-unsupported
    keyword: ["HIP error: invalid device function", hipErrorNoBinaryForGpu, TensileLibrary]
    fix: "this build has no code for the card: install a ROCm build of PyTorch that lists it, or set `HSA_OVERRIDE_GFX_VERSION` (10.3.0 for RDNA 2, 11.0.0 for RDNA 3)"
    example: "RuntimeError: HIP error: invalid device function"

  - id: machine/mps-operator
    keyword: [not currently implemented for the MPS, not currently supported on the MPS]
    fix: set `PYTORCH_ENABLE_MPS_FALLBACK=1`, upgrade PyTorch, or train on the CPU
    example: "NotImplementedError: The operator 'aten::foo' is not currently implemented for the MPS device."

  - id: machine/mps-float64
    suggests: model.dtype-mismatch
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
      - text: delete the build folder of the extension at {place}, and rebuild it with `TORCH_CUDA_ARCH_LIST` set to this GPU's compute capability
        when: { source: '\b(?:_C|_ext|ext_module|\w{1,40}_cuda)\.\w' }
      - "install a PyTorch build that covers this GPU: `torch.cuda.get_arch_list()` must hold its compute capability (RTX 30 needs CUDA 11, RTX 50 CUDA 12.8; the newest builds drop old cards)"
      - text: if it does, rebuild the extension in the traceback with `TORCH_CUDA_ARCH_LIST` set to that capability
        when: { not: { source: '\b(?:_C|_ext|ext_module|\w{1,40}_cuda)\.\w' } }
    example: "RuntimeError: CUDA error: no kernel image is available for execution on the device"

  - id: machine/compiler-lacks-gpu
    suggests: env.arch-unsupported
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

  - id: machine/binary-of-other-system
    keyword: [invalid ELF header, wrong ELF class]
    fix: "that file was built for another system, or is damaged: uninstall its package, and install or build it again on this machine"
    example: "ImportError: /e/site-packages/ops/_native.so: invalid ELF header"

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
      - text: "a native library crashed in mid-run: resume with lower {batchSize} and {workers}, and enlarge the paging file"
        when: { afterSteps: 10 }
      - text: "a native library crashed: if that was at the start, match the CUDA and cuDNN DLLs on `PATH` to the framework's build (cuDNN 8 also needs zlibwapi.dll) and update the GPU driver; later on, suspect memory or a sample"
        when: { not: { afterSteps: 10 } }
      - run it from a terminal with `python -X faulthandler` to see which
    example: Process finished with exit code -1073740791 (0xC0000409)

  - id: machine/compiler-fails
    keyword: [torch._dynamo.exc, torch._inductor.exc, BackendCompilerFailed, InductorError]
    broad: true
    fix: turn `torch.compile` off (`TORCHDYNAMO_DISABLE=1`), or upgrade PyTorch
    example: "torch._dynamo.exc.Unsupported: call_function BuiltinVariable"

  - id: machine/compile-unsupported
    suggests: env.package-version
    keyword:
      - not yet supported for torch.compile
      - Dynamo is not supported on Python
      - Cannot find a working triton
      - too old to be supported by the triton
    fix: "turn `torch.compile` off (the `compile` setting, or `TORCHDYNAMO_DISABLE=1`): it needs Triton, a GPU from Volta on, and a Python that this PyTorch supports"
    example: "RuntimeError: Windows not yet supported for torch.compile"

  - id: machine/hub-unreachable
    suggests: system.download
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
      - /project/train.py main signal.signal(signal.SIGUSR1, save)
      - "AttributeError: module 'signal' has no attribute 'SIGUSR1'"

  - id: machine/illegal-instruction
    keyword: [Illegal instruction, "0xC000001D", "3221225501", "-1073741795"]
    when: { not: { message: CUDA|Xid } }
    fix: "a package was built for instructions that this CPU lacks, usually AVX or AVX2: install an older or generic build, or build it from source on this machine"
    example: Illegal instruction (core dumped)

  - id: machine/arithmetic-trap
    keyword: [Floating point exception, SIGFPE]
    fix: "native code divided an integer by zero: look for an empty batch or tensor, or a size or interval of 0; `python -X faulthandler` names the call"
    example: Floating point exception (core dumped)

  - id: machine/native-crash
    keyword:
      - Segmentation fault
      - 段错误
      - SIGSEGV
      - "free(): invalid"
      - double free or corruption
      - "exitcode: -11"
      - exit code 139
    broad: true
    when: { not: { afterSteps: 1 } }
    fix:
      - rerun with `python -X faulthandler`, which names the library that crashes; if that is a compiled extension, rebuild it against the installed framework, with its CUDA and a GCC that it supports
      - "{noWorkers} to rule out the loader, and try another version of the framework"
      - if it crashes on an import, import the framework first, or reinstall that package in a fresh environment
    example: Segmentation fault (core dumped)

  - id: machine/no-display
    keyword:
      - no display name
      - couldn't connect to display
      - NoSuchDisplayException
      - cannot connect to X server
      - could not connect to display
      - main thread is not in main loop
      - Tcl_AsyncDelete
    fix:
      - set `MPLBACKEND=Agg` (`matplotlib.use("Agg")`), and turn windows and rendering off
      - what must render runs under `xvfb-run`
    example: "_tkinter.TclError: no display name and no $DISPLAY environment variable"

  - id: machine/no-opengl
    suggests: env.library-conflict
    keyword:
      - gladLoadGL error
      - Failed to initialize OpenGL
      - Cannot initialize a EGL
      - Failed to initialize GLFW
      - GLFWError
    fix: "render without a screen: set `MUJOCO_GL=egl` (or `osmesa`) and `PYOPENGL_PLATFORM=egl`, with the driver's EGL libraries installed; or use `xvfb-run`"
    example: "mujoco.FatalError: gladLoadGL error"

  - id: machine/opencv-has-no-windows
    keyword: Rebuild the library with Windows
    fix: remove the `imshow` call, or replace opencv-python-headless with opencv-python
    example: "cv2.error: The function is not implemented. Rebuild the library with Windows, GTK+ 2.x or Cocoa support."

  - id: machine/ffmpeg
    suggests: env.missing-package
    keyword:
      - "'ffmpeg'"
      - "'ffprobe'"
      - libavutil.so
      - libavcodec.so
      - Failed to load audio
      - Could not load libtorchcodec
      - FFmpeg extension is not available
    fix:
      - install FFmpeg (`conda install ffmpeg`, or the system's package), in a version that the audio or video library supports, and put it on `PATH`
      - text: if it is there, check the audio file's path for spaces and special characters
        when: { message: Failed to load audio }
    example: "OSError: libavutil.so.58: cannot open shared object file: No such file or directory"

  - id: machine/program-missing
    rules: paths/program-not-found
    fix:
      - text: install the program `{program}`, and put it on the job's `PATH`
        when: { message: "directory: '(?<program>[\\w.+-]{1,40})'" }
      - text: "a program that it starts is not on `PATH`: install it, or give its full path"
        when: { not: { message: "directory: '" } }
    example:
      - /usr/lib/python3.11/subprocess.py _execute_child raise child_exception_type(errno_num, err_msg, err_filename)
      - "FileNotFoundError: [Errno 2] No such file or directory: 'java'"

  - id: machine/language-data
    keyword: [Can't find model ', NLTK Downloader]
    fix:
      - text: run `python -m spacy download {name:sh}`
        when: { message: "Can't find model '(?<name>\\w{1,40})'" }
      - text: run `python -m nltk.downloader {name:sh}`
        when: { message: "nltk\\.download\\('(?<name>\\w{1,40})'" }
    example: "OSError: [E050] Can't find model 'en_core_web_sm'. It doesn't seem to be a Python package."

  - id: machine/two-protobufs
    suggests: env.package-version
    keyword:
      - Protocol Buffer runtime library
      - must be instance of same class
      - File already exists in database
      - Couldn't build proto file
    fix:
      - "two copies of protobuf, or of one generated file, are loaded: keep one (pip's, conda's or the system's) in the version that the framework was built with, and uninstall the duplicate package"
      - "`PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION=python`, or importing the framework first, can get past it"
    example: "TypeError: Couldn't build proto file into descriptor pool!"

  - id: machine/protobuf-size
    keyword: [exceeded maximum protobuf size, larger than 2GB, SerializeToOstream]
    fix: "protobuf holds at most 2 GB: feed large arrays in place of constants, or save in another format (HDF5, external data)"
    example: "ValueError: GraphDef cannot be larger than 2GB."

  - id: machine/assignment-in-cmd
    keyword: [is not recognized as, operable program]
    when:
      log: "'(?:[A-Z][A-Z\\d]{1,30}(?:_[A-Z\\d]{1,30}){1,6}|PYTHONPATH|GPUS|PORT|export)(?:=[^'\\n]{0,80})?' is not recognized"
    headline: the shell took a variable's name for a command
    fix: 'that is how bash sets a variable: write `set NAME=value` on a line of its own, or `$env:NAME="value"` in PowerShell'
    example:
      - "'CUDA_VISIBLE_DEVICES' is not recognized as an internal or external command,"
      - operable program or batch file.

  - id: machine/file-hides-package
    keyword: [cannot import name, has no attribute, is not a package]
    when:
      message: "^(?:ImportError|ModuleNotFoundError|AttributeError: (?:partially|module))"
      stack: "/(?<name>[a-z]\\w{1,30})\\.py:<module>: (?:import|from) (?:torch\\.utils\\.)?\\k<name>\\b[^\\n]{0,200}$"
      not:
        raisedIn: library
    fix: "rename your own `{name}.py`, and delete its `__pycache__`: it hides the package of that name"
    example:
      - /project/wandb.py <module> from wandb import init
      - "ImportError: cannot import name 'init' from partially initialized module 'wandb'"

  - id: machine/bash-script
    suggests: distributed.launch
    keyword:
      [
        Bad substitution,
        'Syntax error: "(" unexpected',
        "source: not found",
        "[[: not found",
        ": bad trap",
        Illegal option -o pipefail,
      ]
    fix:
      - run the script with `bash`, not `sh`
      - text: "if it is Python code, start it with `python`, or give it a shebang line"
        when: { message: '"\(" unexpected', not: { message: \.sh } }
    example: "launch.sh: 4: Bad substitution"

  - id: machine/windows-line-ends
    keyword: [$'\r', "^M: bad interpreter"]
    fix: "the script has Windows line ends (CRLF): convert it with `dos2unix`"
    example: "launch.sh: line 2: $'\\r': command not found"

  - id: machine/command-missing
    keyword: ": command not found"
    broad: true
    when:
      {
        message: "(?<![=\\w.+-])(?<command>[\\w.+-]{1,60}): command not found",
        not: { message: ": (?:import|from): |^(?:-?bash: )?--" },
      }
    fix:
      - text: "a continued line is broken: remove the space or comment after the backslash above `{command}`"
        when: { message: ": --[\\w-]{1,60}: command" }
      - text: install `{command}`, or activate the environment or module that has it, inside the job script
        when: { not: { message: ": --[\\w-]{1,60}: command" } }
    example: "launch.sh: line 9: torchrun: command not found"

  - id: machine/compiler-error
    keyword:
      - "ninja: build stopped"
      - Failed building wheel
      - "error: command '"
      - errors detected in the compilation
      - Error compiling objects
    broad: true
    fix:
      - text: "the source uses headers that newer PyTorch dropped: build it with the PyTorch that the project names, or replace `THC/THC.h` with ATen's"
        when: { log: THC/THC|AT_CHECK }
      - build with the CUDA toolkit of `torch.version.cuda` and a GCC that it supports (`CUDA_HOME`, `CC`, `CXX`); the first `error:` above says what is missing
    example: "RuntimeError: Error compiling objects for extension"

  - id: machine/local-server
    keyword: [Connection refused, Failed to establish a new connection]
    when: { message: "host='(?:localhost|127\\.0\\.0\\.1|0\\.0\\.0\\.0)', port=(?!8097)(?<port>\\d{2,5})" }
    fix: "nothing listens on port {port} of this machine: start that server first, or unset a proxy that points there"
    example: "urllib3.exceptions.MaxRetryError: HTTPConnectionPool(host='localhost', port=5000): Failed to establish a new connection: [Errno 111] Connection refused"

  - id: machine/visdom
    keyword: [port=8097, Visdom server, Visdom python client]
    fix: start visdom first (`python -m visdom.server`), or turn plotting off
    example: "ConnectionError: Error connecting to Visdom server"

  - id: machine/download-refused
    keyword: [URL fetch failure, HTTP Error 4, HTTP Error 5]
    broad: true
    when: { not: { uses: [transformers, diffusers, datasets] } }
    fix: upgrade the library, which may know a newer address or a mirror, or download the file by hand into the folder where it looks
    example: "urllib.error.HTTPError: HTTP Error 403: Forbidden"

  - id: machine/download-damaged
    keyword:
      - invalid hash value
      - checksum does not
      - File not found or corrupted
      - IncompleteRead
      - Consistency check failed
      - ContentTooShortError
    broad: true
    fix: delete the partial file from the cache, and download it again, by hand if need be
    example: 'RuntimeError: invalid hash value (expected "19c8e357", got "0a1b2c3d")'

  - id: machine/server-unreachable
    causes: system.download
    broad: true
    when: { message: (?i)connect|timed? ?out|resol|unreachable|urlopen }
    fix: download the file where there is access, and give its local path; or set `HTTPS_PROXY`
    example: "requests.exceptions.ConnectTimeout: the server timed out"

  - id: machine/lmdb-size
    keyword: [MDB_MAP_FULL, lmdb.Error, lmdb.MemoryError, lmdb.MapFullError]
    when: { not: { message: No such file } }
    fix:
      - text: raise `map_size` in `lmdb.open`
        when: { message: MAP_FULL }
      - text: "lower `map_size` in `lmdb.open`: Windows reserves all of it on disk at once"
        when: { system: windows, source: map_size, not: { message: MAP_FULL } }
    example: "lmdb.MapFullError: mdb_put: MDB_MAP_FULL: Environment mapsize limit reached"

  - id: machine/backslashes
    keyword: "'unicodeescape' codec"
    fix: write that Windows path with forward slashes, or as a raw string (`r"..."`)
    example: "SyntaxError: (unicode error) 'unicodeescape' codec can't decode bytes in position 2-3: truncated \\UXXXXXXXX escape"

  - id: machine/folder-refused
    keyword: [Failed to create a directory, is not a directory, Failed to create a NewWriteableFile]
    when: { system: windows }
    fix: "use a short path of ASCII letters, without a colon in a name (as in a time stamp), and create its folder first: TensorFlow on Windows fails on others"
    example: "tensorflow.python.framework.errors_impl.FailedPreconditionError: C:/Users/José/logs is not a directory"

  - id: machine/hdf5-locked
    suggests: system.permission
    keyword: [unable to lock file, file is already open]
    fix: close the other handle on that file, or set `HDF5_USE_FILE_LOCKING=FALSE`
    example: "OSError: Unable to open file (unable to lock file, errno = 11, error message = 'Resource temporarily unavailable')"

  - id: machine/file-in-use
    keyword: WinError 32]
    fix: "Windows cannot move or delete an open file: close it in the code first, or close the program that holds it (a viewer, TensorBoard, a sync client)"
    example: "PermissionError: [WinError 32] The process cannot access the file because it is being used by another process: 'a.log'"

  - id: machine/rename-onto-file
    keyword: WinError 183]
    fix: choose another name, or move the existing file or folder away; on Windows `os.rename` does not overwrite, and `os.replace` does
    example: "FileExistsError: [WinError 183] Cannot create a file when that file already exists: 'a' -> 'b'"

  - id: machine/long-is-32-bits
    keyword: [too large to convert to C long, high is out of bounds for int32]
    fix: "a C long has 32 bits on Windows: use a number below 2**31, or `dtype=np.int64`"
    example: "OverflowError: Python int too large to convert to C long"

  - id: machine/distribution-absent
    keyword: ["No package metadata was found for", "distribution was not found"]
    when: { message: "(?:was found for |The ')(?<name>[\\w.-]{1,60})" }
    broad: true
    fix: "install `{name}` with the job's own Python; if it is the project itself, run `pip install -e .` in its folder"
    example: "importlib.metadata.PackageNotFoundError: No package metadata was found for bitsandbytes"

  - id: machine/no-audio-backend
    keyword: ["No audio I/O backend", "find appropriate backend"]
    broad: true
    fix: "run `pip install soundfile`, or install FFmpeg; then check that the file exists and is audio"
    example: "RuntimeError: No audio I/O backend is available."

  - id: machine/no-slow-tokenizer
    keyword: ["Couldn't instantiate the backend tokenizer"]
    fix: "run `pip install sentencepiece protobuf`, and restart Python"
    example: "ValueError: Couldn't instantiate the backend tokenizer from one of:"

  - id: machine/quota-of-a-drive
    keyword: ["daily quota of the file", "Too many users have viewed"]
    suggests: system.download
    fix: "Google Drive refuses more downloads today: fetch the file in a browser or from a mirror, and put it where the code looks"
    example: "RuntimeError: The daily quota of the file a.zip is exceeded and it can't be downloaded."

  - id: machine/numba-cache
    suggests: system.permission
    keyword: no locator available for file
    fix: "numba cannot write its cache: set `NUMBA_CACHE_DIR` to a folder that you may write"
    example: "RuntimeError: cannot cache function '__shear_dense': no locator available for file 'librosa/util/utils.py'"
