# Optional imports print "No module named" in healthy runs, so everything here needs an exception.
rules:
  - id: imports/extension-not-built
    keyword: No module named
    pattern: &extension-not-built-pattern No module named '?(?<module>(?:[\w.]{0,100}\.)?(?:_ext|_C|\w{1,60}_(?:cuda|ext|cpu|gpu|C|cpp|lib|cy|cython)|core_cc|MultiScaleDeformableAttention|DCNv\d|cpu_nms|gpu_nms|cython_\w{1,30}|helpers_cpp|_mask|_?bbox|nms_\w{1,20}))(?:'|$)
    when: { raised: true }
    role: fault
    suggests: { env.extension-abi: likely, env.missing-package: possible, env.build-failure: possible }
    because: "{module} is a compiled extension, and it was not built for this Python"
    fix:
      - build the package again in this environment with its CUDA operators; for mmcv, replace mmcv-lite or 1.x's mmcv with a full build from mim install
    source: "mmcv: mmcv/utils/ext_loader.py"
    matches:
      - "ModuleNotFoundError: No module named 'mmcv._ext'"
      - "ModuleNotFoundError: No module named 'fused_layer_norm_cuda'"

  - id: imports/extension-not-importable
    keyword: cannot import name
    pattern: cannot import name '?(?<module>_C|_ext|\w{1,60}_(?:cuda|ext|cpu))\b
    unless: name '?(?:is|has|use|to|move_to|get|set|check)_
    when: { raised: true }
    role: fault
    suggests: { env.extension-abi: likely, env.build-failure: possible, env.package-version: possible }
    overrides: [versions/name-not-importable, versions/circular-import]
    because: "{module} is a compiled extension, and it was not built for this Python"
    fix:
      - build the project's operators in this environment, usually with pip install -e . in its folder
    source: "detectron2: INSTALL.md"
    matches:
      - "ImportError: cannot import name '_C' from 'detectron2'"
      - "ImportError: cannot import name 'roi_align_cuda' from partially initialized module 'ops'"
    misses:
      - "ImportError: cannot import name 'is_torch_cuda' from 'utils'"

  - id: imports/launcher-not-installed
    keyword: [command not found, ": No module named"]
    pattern: '\b(?<program>torchrun|deepspeed|accelerate|python3?|yolo|mpirun|horovodrun): command not found|bin/python[\d.]{0,5}: No module named'
    role: fault
    suggests: { env.missing-package: likely }
    because: the shell could not find {program}
    fix:
      - "activate the environment inside the job script: a batch job does not read your interactive shell's setup"
    source: "bash: execute_cmd.c"
    matches:
      - "slurm_script: line 14: torchrun: command not found"

  - id: imports/module-missing
    keyword: No module named
    pattern: No module named ['"‘]?(?<module>\w+)(?![\w.])
    unless: *extension-not-built-pattern
    when: { raised: true }
    role: fault
    suggests: { env.missing-package: likely, code.exception: possible, env.package-version: possible }
    because: this Python cannot find a module named {module}
    fix:
      - check that the job activates the intended environment, then install the package that provides {module}
      - if {module} is a file or folder of the project, check its spelling, and start from the project's root or add that to PYTHONPATH
    source: "cpython: Lib/importlib/_bootstrap.py"
    matches:
      - "ModuleNotFoundError: No module named 'models'"
    misses:
      - "Could not import the fused kernels: No module named 'apex'"

  - id: imports/optional-import-failed
    keyword: "' is not defined"
    pattern: name '(?<name>amp|apex|bnb|xformers|deepspeed|hvd|flash_attn\w{0,24})' is not defined
    when: { raised: true }
    role: symptom
    suggests: { env.missing-package: likely, code.exception: possible }
    because: "{name} is used, but its optional import failed earlier"
    fix:
      - install or upgrade the package that provides `{name}`, or import it by hand to see why it does not load
    source: https://github.com/Reason-Wang/flan-alpaca-lora/issues/1
    matches:
      - "NameError: name 'amp' is not defined"

  - id: imports/optional-package-needed
    keyword:
      - not found in your environment
      - No package metadata was found
      - distribution was not found
      - seems to be not installed
      - you need to install
      - Missing optional dependency
      - Cannot find a working triton
      - No audio I/O backend
      - Couldn't find appropriate backend
      - quantization requires Accelerate
      - Couldn't instantiate the backend tokenizer
    when: { raised: true }
    role: fault
    suggests: { env.missing-package: likely, env.package-version: possible }
    because: a feature that the run uses needs a package that is not installed
    source: "transformers: src/transformers/utils/import_utils.py"
    matches:
      - "importlib.metadata.PackageNotFoundError: No package metadata was found for bitsandbytes"

  - id: imports/pickled-module-missing
    keyword: No module named
    pattern: No module named '(?<module>(?:models?|utils|src|lib|nets?|networks?)\b[\w.]{0,100})'
    when: { raised: true, nearFrame: { zone: load } }
    role: fault
    suggests: { checkpoint.mismatch: likely, env.missing-package: possible, env.package-version: possible }
    because: the checkpoint pickles objects of {module}, which belongs to the project that saved it
    fix:
      - load it inside that project and save only the state_dict
    source: "pytorch: torch/serialization.py"
    matches:
      - |-
        Traceback (most recent call last):
          File "/e/site-packages/torch/serialization.py", line 9, in find_class
        ModuleNotFoundError: No module named 'models'

  # Python 2 names the whole path, whichever part of it is missing.
  - id: imports/python-two-module-missing
    keyword: "ImportError: No module named "
    pattern: No module named (?<package>\w{1,60})\.
    when:
      raised: true
      # Python 2 leaves the part of the path that it did find out of the message.
      notLastFrame: &imports-a-framework
        source: '^(?:from|import) (?:tensorflow|keras|torch|torchvision|sklearn|theano)\.'
    role: fault
    suggests: { env.missing-package: likely, env.package-version: possible }
    overrides: imports/submodule-missing
    because: "{package} is not installed, or lacks that module"
    source: "cpython: Python/import.c"
    fix:
      - if {package} is a folder of the project, put its parent (often `lib`) on `PYTHONPATH`, and run the project's build step
      - otherwise install {package} for the Python that runs the job
    matches:
      - "ImportError: No module named pycocotools.coco"

  - id: imports/relative-import-in-script
    keyword: attempted relative import
    when: { raised: true }
    role: fault
    suggests: { code.exception: likely, env.missing-package: possible }
    because: a module of a package was run as a script
    fix:
      - run it from the project's root with python -m package.module
    source: "cpython: Lib/importlib/_bootstrap.py"
    matches:
      - "ImportError: attempted relative import with no known parent package"

  # A line of advice shows only if its group took part in the match.
  - id: imports/package-missing
    keyword: No module named
    pattern: No module named ['"‘]?(?<module>(?<absl>absl)|(?<apex>apex)|(?<detectron2>detectron2)|(?<flash_attn>flash_attn)|(?<hydra>hydra)|(?<cv2>cv2)|(?<pil>PIL)|(?<protobuf>google\.protobuf)|(?<yaml>yaml)|(?<skimage>skimage)|(?<sklearn>sklearn)|(?<spconv>spconv)|(?<package>torch|torchvision|torchaudio|torchmetrics|numpy|scipy|pandas|matplotlib|seaborn|tqdm|einops|timm|transformers|tokenizers|accelerate|peft|trl|diffusers|safetensors|sentencepiece|tiktoken|bitsandbytes|deepspeed|xformers|triton|lightning|pytorch_lightning|wandb|tensorboard|tensorboardX|tensorflow|keras|jax|flax|optax|ultralytics|albumentations|pycocotools|omegaconf|yacs|easydict|h5py|lmdb|librosa|soundfile|numba|ftfy|regex|mpi4py|psutil|packaging|termcolor|prettytable|terminaltables|shapely|fvcore|imageio|nltk|six|ninja|mmengine|huggingface_hub|torch_geometric|paddleseg|visualdl))(?![\w.])
    when: { raised: true }
    role: fault
    suggests: { env.missing-package: confirmed }
    because: "{module} is not installed for the Python that ran the job"
    fix:
      - in the job's environment, run `python -m pip install {package}`
      - "for {absl}, in the job's environment, run `python -m pip install absl-py`"
      - "for {apex}, build apex from https://github.com/NVIDIA/apex; the package named apex on PyPI is something else"
      - "for {detectron2}, build Detectron2 from https://github.com/facebookresearch/detectron2"
      - "for {flash_attn}, in the job's environment, run `python -m pip install flash-attn --no-build-isolation`"
      - "for {hydra}, in the job's environment, run `python -m pip install hydra-core`"
      - "for {cv2}, in the job's environment, run `python -m pip install opencv-python-headless`"
      - "for {pil}, in the job's environment, run `python -m pip install pillow`"
      - "for {protobuf}, in the job's environment, run `python -m pip install protobuf`"
      - "for {yaml}, in the job's environment, run `python -m pip install pyyaml`"
      - "for {skimage}, in the job's environment, run `python -m pip install scikit-image`"
      - "for {sklearn}, in the job's environment, run `python -m pip install scikit-learn`"
      - "for {spconv}, install the spconv build for your CUDA version, such as spconv-cu118"
    source: "cpython: Lib/importlib/_bootstrap.py"
    matches:
      - "ModuleNotFoundError: No module named 'torch'"
      - "ModuleNotFoundError: No module named 'cv2'"
      - "ModuleNotFoundError: No module named 'google.protobuf'"
      - "ImportError: No module named yaml"
    misses:
      - "ModuleNotFoundError: No module named 'torch._six'"
      - "ModuleNotFoundError: No module named 'flash_attn_2_cuda'"
      - "[INFO] apex is off: No module named 'apex'"

  - id: imports/standard-module-removed
    keyword: No module named
    pattern: No module named '?(?<module>distutils|imp|cgi|imghdr|audioop|cPickle|ConfigParser|urllib2)(?![\w.])
    when: { raised: true }
    role: fault
    suggests: { env.package-version: likely, env.missing-package: possible }
    overrides: imports/module-missing
    because: "{module} is no longer part of this version of Python"
    fix:
      - use the Python version that the project names, or upgrade the package that imports {module}
    source: "cpython: Doc/whatsnew/3.12.rst"
    matches:
      - "ModuleNotFoundError: No module named 'imp'"

  - id: imports/submodule-missing
    keyword: No module named
    pattern: No module named ['"‘]?(?!google\.protobuf')(?<module>(?<package>\w+)\.[\w.]+)
    unless: *extension-not-built-pattern
    when: { raised: true }
    role: fault
    suggests: { env.package-version: likely, env.missing-package: possible, code.exception: possible }
    because: "{package} was found, but this copy has no {module}"
    fix:
      - install the release of {package} that this code was written for, and check that no other folder named {package} comes first on the path
      - if {package} is this project's own, run `pip install -e .` in its root, or put that on `PYTHONPATH`
    source: "cpython: Lib/importlib/_bootstrap.py"
    matches:
      - "ModuleNotFoundError: No module named 'torch._six'"

  - id: imports/project-module-shadowed
    keyword: "No module named"
    pattern: 'No module named ''?(?<module>(?<package>utils?|models?|data|dataset|scripts?|src|lib|libs|core|tools|configs?|common|modules|networks?|nets|layers|losses|loss|train|trainer|options|misc|helpers?)\.[\w.]{1,200})'
    unless: "_(?:cuda|ext|cpu|gpu|C)'|nms|cython"
    when:
      raised: true
      noFrame: { zone: load }
      notLastFrame: *imports-a-framework
    role: fault
    suggests: { env.missing-package: likely, code.exception: possible }
    overrides: imports/submodule-missing
    because: Python found a {package} without {module}, so the project's own folder is not first on the path, or lacks the file
    fix:
      - start from the project's root with `PYTHONPATH=.`, and give its `{package}` folder an `__init__.py` so that no installed package hides it
      - if {module} is not in the project, correct the name in the import or the setting, or fetch it (`git submodule update --init`)
    source: "cpython: Lib/importlib/_bootstrap.py"
    matches:
      - "ModuleNotFoundError: No module named 'utils.metrics'"

  - id: imports/language-data-missing
    keyword:
      - "Can't find model '"
      - "NLTK Downloader"
    when: { raised: true }
    role: fault
    suggests: { env.missing-package: likely, data.missing-file: possible }
    because: the language data that spaCy or NLTK loads is not installed
    source: "spaCy: spacy/errors.py; nltk: nltk/data.py"
    matches:
      - "OSError: [E050] Can't find model 'en_core_web_sm'. It doesn't seem to be a Python package or a valid path to a data directory."

  - id: imports/tool-not-installed
    keyword:
      - ": not found"
      - ": command not found"
      - "is not recognized as"
      - 未找到命令
      - 不是内部或外部命令
    pattern: '(?:sh: (?:(?:line )?\d{1,5}: )?|: (?:line|行) \d{1,5}: |^''|The term ''|zsh: command not found: )(?<program>[\w./][\w./+-]{0,80})(?:=[^''\n]{0,80}(?=''))?''?(?:: (?:command )?not found| is not recognized|[:：] ?未找到命令| 不是内部|(?<=zsh: command not found: \S{1,81})$)'
    # A script goes on without these, and mostly well.
    unless: '\b(?:import|from|module|ml|conda|source|activate|nvidia-smi|git|tput|lsb_release|which|ifconfig|hostname): '
    role: clue
    suggests: { env.missing-package: likely }
    because: the shell could not find {program}
    source: "bash: execute_cmd.c"
    matches:
      - "/bin/sh: 1: colmap: not found"
      - "-bash: agents-learn: command not found"
      - "zsh: command not found: ns-train"
      - "'ninja' 不是内部或外部命令，也不是可运行的程序"
      - "'ninja' is not recognized as an internal or external command,"
    misses:
      - "launch.sh: line 3: module: command not found"

  - id: imports/ffmpeg-missing
    keyword:
      - "libavutil.so"
      - "libavcodec.so"
      - "libavformat.so"
      - "Failed to load audio"
      - "FFmpeg extension is not available"
    pattern: 'cannot open shared|WinError 2\]|directory: ''ffmpeg|is not available'
    when: { raised: true }
    role: fault
    suggests: { env.missing-package: likely, env.library-conflict: possible }
    overrides: [libraries/library-not-found, unreadable-data/media-undecodable]
    because: FFmpeg is not installed, or is not on the path
    source: "pytorch/audio: src/torio/_extension/utils.py"
    matches:
      - "OSError: libavutil.so.58: cannot open shared object file: No such file or directory"
