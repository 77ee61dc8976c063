# Paths that do not exist.
rules:
  - id: paths/build-tool-not-found
    keyword: [No such file or directory, "[WinError 2]"]
    pattern: &build-tool-not-found-pattern "['\\\\/](?:nvcc|ninja|ptxas|gcc|g\\+\\+|c\\+\\+|cc|cl|cmake|make|which|ldconfig|cuobjdump)(?:\\.exe)?'"
    when: { raised: true }
    role: fault
    suggests: { env.build-failure: likely, env.toolkit-mismatch: possible }
    because: a compiler or build tool is not where the build looked for it
    fix:
      - install the tool, or load its module; for nvcc, set CUDA_HOME to one folder (no colon) that holds bin/nvcc
    source: "DeepSpeed: op_builder/builder.py"
    matches:
      - "FileNotFoundError: [Errno 2] No such file or directory: ':/usr/local/cuda/bin/nvcc'"

  - id: paths/cache-file-vanished
    keyword: No such file or directory
    pattern: \.triton[\\/]|torchinductor|torch_extensions[^\n]{0,120}lock
    unless: cannot open shared object
    when: { exception: FileNotFoundError$ }
    role: symptom
    suggests: { system.storage-io: likely, env.build-failure: possible, kernel.defect: possible }
    because: a file vanished from a compiler's cache, as happens when ranks share it on a network drive
    fix:
      - point TRITON_CACHE_DIR, TORCHINDUCTOR_CACHE_DIR and TORCH_EXTENSIONS_DIR at a disk of the node
    source: "triton: python/triton/runtime/cache.py"
    matches:
      - "FileNotFoundError: [Errno 2] No such file or directory: '/h/.triton/cache/ab/k.json.tmp.pid_1'"

  - id: paths/checkpoint-path-not-found
    keyword:
      - needed to resume is not Found
      - is not a checkpoint file
      - can not be found
      - valid checkpoint
      - model directory is not
      - Model pretrain path
      - Failed to find any matching files
      - Checkpoint file not found
    when: { raised: true }
    role: fault
    suggests: { data.missing-file: likely, config.invalid: possible, checkpoint.corrupt: possible }
    because: there is no checkpoint at the path that the run was told to load
    fix:
      - correct the path of the weights, or turn resuming off for a first run
    source: "mmcv: mmcv/runner/checkpoint.py"
    matches:
      - "OSError: pretrain/swin.pth is not a checkpoint file"
      - "ValueError: No valid checkpoint found in output directory (out)"

  - id: paths/data-file-not-found
    keyword: No such file or directory
    pattern: '(?i)\[Errno 2\] No such file or directory: b?[''"](?<path>[^''"\n]{1,400}\.(?:jpe?g|png|bmp|tiff?|jsonl?|xml|txt|[ct]sv|np[yz]|pkl|h5|wav|mp4|nii|gz|mat|pth|ckpt|parquet))[''"]'
    unless: (?i)/dev/shm|pymp-|torch_extensions|\.triton|torchinductor|torchelastic|\.(?:so|dll)\b|Could not find module|'(?:git|ffmpeg|ffprobe|nvidia-smi|java|pdsh|mpirun)'|site-packages|\.cache|checkpoint-\d
    when:
      raised: true
      warning: false
      noFrame:
        - { function: '^\w{0,12}(?:save|dump|write|remove|rename|rmtree|unlink)' }
        - { mentions: ', ?[''"][wa]b?\+?[''"]' }
    role: fault
    suggests: { data.missing-file: confirmed }
    because: "{path} does not exist"
    fix:
      - run ls -l {path:sh} where the job ran; a relative path starts at the working directory, not at the config
      - if the name is almost right, check the data root, the suffix settings and the case of the extension
    source: "cpython: Objects/exceptions.c"
    matches:
      - "FileNotFoundError: CocoDataset: [Errno 2] No such file or directory: 'data/coco/train.json'"
    misses:
      - |-
        Traceback (most recent call last):
          File "train.py", line 12, in main
            with open(path, "w") as out:
        FileNotFoundError: [Errno 2] No such file or directory: 'out/metrics.json'

  - id: paths/dataset-not-found
    keyword:
      - Can't read The image file
      - images not found
      - Dataset not found
      - Dataset not found or corrupted
      - Image Not Found
      - Couldn't find any class folder
      - Couldn't find any data file
      - Couldn't find a dataset script
    pattern: ^(?:[^\n]{0,300}?missing paths? \[?'(?<path>[^'\n]{1,400})')?
    when: { raised: true }
    role: fault
    suggests: { data.missing-file: likely, config.invalid: possible, data.corrupt-file: possible }
    overrides: paths/path-not-found
    because: the dataset was looked for at {path}
    fix:
      - "give the dataset's root as an absolute path"
      - text: "a relative `path` in the data YAML is joined to `datasets_dir`: see `yolo settings`"
        when: { uses: ultralytics }
    source: "ultralytics: ultralytics/data/utils.py"
    matches:
      - "RuntimeError: Dataset 'a.yaml' images not found, missing path '/d/valid/images'"

  - id: paths/folder-instead-of-file
    keyword: Is a directory
    pattern: 'Is a directory: b?[''"](?<path>[^''"\n]{0,400})'
    when: { raised: true }
    role: symptom
    suggests: { data.missing-file: likely, config.invalid: possible }
    because: "{path} is a folder where a file was expected"
    fix:
      - name the file itself; a blank line in a list of samples also joins to the bare folder
    source: "cpython: Objects/exceptions.c"
    matches:
      - "IsADirectoryError: [Errno 21] Is a directory: 'data/images/'"

  - id: paths/native-open-failed
    keyword:
      - No such file or directory
      - unable to open file
      - No such file or no access
      - Parent directory
      - System error
    pattern: '(?:(?<!File)NotFoundError|NOT_FOUND|Not found|lmdb\.Error|IOError\(2,).{0,400}No such file|unable to open file.{0,400}errno = 2\b|No such file or no access|Parent directory .{1,400} does not exist|Error opening .{1,400}System error'
    unless: &native-open-failed-unless "['\\\\/](?:nvcc|ninja|ptxas|gcc|g\\+\\+|c\\+\\+|cc|cl|cmake|make|which|ldconfig|cuobjdump)(?:\\.exe)?'|/dev/shm|pymp-|torch_extensions|\\.triton|torchinductor|torchelastic|\\.(?:so|dll)\\b|Could not find module|'(?:git|ffmpeg|ffprobe|nvidia-smi|java|pdsh|mpirun)'"
    when: { raised: true }
    role: fault
    suggests: { data.missing-file: likely }
    source: "tensorflow: tensorflow/tsl/platform/errors.cc"
    matches:
      - "RuntimeError: Parent directory runs/a does not exist."
      - "NotFoundError: train.record; No such file or directory"

  - id: paths/opencv-could-not-open
    keyword: can't open/read file
    pattern: imread_\('(?<path>[^\n]{0,400}?)'\)
    role: clue
    suggests: { data.missing-file: likely }
    because: OpenCV could not open {path}
    source: "opencv: modules/imgcodecs/src/loadsave.cpp"
    matches:
      - "global loadsave.cpp:248 findDecoder imread_('a/1.jpg'): can't open/read file: check file path/integrity"

  - id: paths/opencv-empty-image
    keyword: [.empty(), ssize.width > 0, ssize.area() > 0]
    pattern: '!_?(?:src|ssize|img|image)\.empty\(\)|ssize\.(?:width|area\(\)) > 0'
    when: { raised: true }
    role: symptom
    suggests: { data.missing-file: likely, data.corrupt-file: possible, data.invalid-values: possible }
    because: "OpenCV was given an empty image: imread returns one for a missing or a damaged file"
    fix:
      - "print the path just before cv2.imread, then check that the file exists and opens"
      - text: "cv2.imread cannot open a path with letters outside ASCII"
        when: { system: windows }
    source: "opencv: modules/imgproc/src/color.cpp"
    matches:
      - "cv2.error: OpenCV(4.8.0) color.cpp:182: error: (-215:Assertion failed) !_src.empty() in function 'cvtColor'"

  - id: paths/path-not-found
    keyword: [FileNotFoundError, No such file or directory, NotADirectoryError, "[WinError 3]"]
    pattern: '^(?:[^\n]{0,300}?\[(?:Errno|WinError) (?!20\]|267\])\d+\] [^:\n]{1,80}: b?[''"](?<path>[^''"\n]{1,400})[''"])?'
    unless: *native-open-failed-unless
    when:
      exception: ^(?!.*(?:Import|CalledProcess|Runtime))
      noFrame:
        - { path: subprocess\.py$, function: ^_execute_child }
        - { source: '\bos\.(?:rename|replace|remove|unlink|rmdir)\(' }
        - { function: "^_?rmtree" }
        - { mentions: multiprocessing/(?:connection|resource_sharer|synchronize)\.py }
    role: fault
    suggests: { data.missing-file: likely, config.invalid: possible }
    because: "{path} does not exist"
    fix:
      - run ls -ld {path:sh} where the job ran; a relative path starts at the working directory, not at the config
    source: "cpython: Objects/exceptions.c"
    matches:
      - "FileNotFoundError: [WinError 3] 系统找不到指定的路径。: 'D:\\\\voc\\\\train'"
      - "FileNotFoundError: no shards"
    misses:
      - "FileNotFoundError: [Errno 2] No such file or directory: '/usr/local/cuda/bin/nvcc'"

  - id: paths/program-not-found
    keyword: FileNotFoundError
    unless: *build-tool-not-found-pattern
    when:
      raised: true
      lastFrame: { path: subprocess\.py$, function: ^_execute_child }
    role: symptom
    suggests: { env.missing-package: likely, env.build-failure: possible, data.missing-file: possible }
    because: a program that the script starts is not on PATH
    source: "cpython: Lib/subprocess.py"
    matches:
      - |-
        Traceback (most recent call last):
          File "/usr/lib/python3.10/subprocess.py", line 9, in _execute_child
        FileNotFoundError: [Errno 2] No such file or directory: 'ffmpeg'

  - id: paths/script-not-found
    keyword: can't open file '
    pattern: "can't open file '(?<path>[^'\\n]{1,400})': \\[Errno 2\\]"
    role: fault
    suggests: { data.missing-file: likely, config.invalid: possible }
    because: Python could not find the script {path}
    fix:
      - change to the project's folder in the job script, or give the script's full path
    source: "cpython: Modules/main.c"
    matches:
      - "python3: can't open file '/home/a/train.py': [Errno 2] No such file or directory"

  - id: paths/moved-by-another-process
    keyword: "No such file or directory"
    when:
      exception: FileNotFoundError$
      frame:
        - { owner: library, source: '\b(?:os\.(?:rename|replace|remove|unlink|rmdir)|shutil\.rmtree)\(' }
    role: symptom
    suggests:
      { kernel.defect: possible, system.storage-io: possible, data.missing-file: possible, code.exception: possible }
    because: a file was gone when it was to be renamed or deleted, as when every rank does what one should
    source: "transformers: src/transformers/trainer.py"
    matches:
      - |-
        Traceback (most recent call last):
          File "/env/lib/python3.11/site-packages/transformers/trainer.py", line 12, in _save_checkpoint
            os.rename(staging, final)
        FileNotFoundError: [Errno 2] No such file or directory: 'out/tmp-checkpoint-8' -> 'out/checkpoint-8'

  - id: paths/name-not-allowed
    keyword:
      - "[WinError 123]"
      - "[WinError 206]"
      - "File name too long"
      - "[Errno 22] Invalid argument: '"
    when: { raised: true }
    role: symptom
    suggests: { data.missing-file: likely, config.invalid: possible, code.exception: possible }
    because: the path is not one that this system allows
    source: "cpython: Objects/exceptions.c"
    matches:
      - "OSError: [WinError 123] The filename, directory name, or volume label syntax is incorrect: 'runs/10:00'"
