# Packages whose versions do not work together.
rules:
  - id: versions/circular-import
    keyword: partially initialized module
    pattern: partially initialized module '(?<module>[\w.]+)'
    when: { raised: true }
    role: symptom
    suggests: { env.package-version: likely, code.exception: possible, env.extension-abi: possible }
    because: "{module} was used before its own import had finished"
    fix:
      - reinstall {module} if it is a package; if it is yours, break the cycle of imports or rename a file that hides a package
    source: "cpython: Objects/moduleobject.c"
    matches:
      - "AttributeError: partially initialized module 'cv2' has no attribute 'gapi_wip_gst_GStreamerPipeline'"

  - id: versions/interface-changed
    keyword:
      - DataLoaderIter' object has no attribute 'next'
      - "'str' object has no attribute 'decode'"
      - no_sync context manager is incompatible
      - If capturable=False
      - Unrecognized keyword arguments passed to
      - "'numpy.float64' object cannot be interpreted as an integer"
      - failed without raising an exception
      - in range of [0, 0), but got 0
      - "'DataContainer' object"
      - is not supported for `4-bit` or `8-bit`
      - PY_SSIZE_T_CLEAN macro
      - "'EntryPoints' object"
      - has been removed in v
      - was removed in v
      - requires jaxlib version
      - unexpected keyword argument 'verify'
      - "'_use_replicated_tensor_module'"
      - "'int' object has no attribute 'type'"
      - object has no attribute 'getsize'
      - object has no attribute 'textsize'
      - "'recompute_scale_factor'"
      - "required positional argument: 'Loader'"
      - unsupported pickle protocol
      - maximum supported version for reading
      - Legacy autograd function
      - invalid index of a 0-dim tensor
      - mutable default <class
      - "'type' object is not subscriptable"
      - "for |: 'type' and"
      - Subtraction, the `-` operator, with a bool
      - Integer division of tensors using
      - Dataset scripts are no longer supported
      - can only be an entire path component
      - cached in a LocalFileSystem is not supported
      - Unable to avoid copy while creating
      - is Keras 3, but this is not yet supported
      - is not supported in Keras 3
      - Cannot convert a symbolic Tensor
      - "PyTorch >= "
      - Missing parentheses in call to 'print'
      - VersionConflict
      - expected np.ndarray (got numpy.ndarray)
      - Could not infer dtype of numpy.
      - "'ABCMeta' object is not subscriptable"
      - is not compatible with eager execution
      - Could not interpret optimizer identifier
      - is not supported on Python 3
      - not yet supported for torch.compile
      - "must end in `.keras`"
      - "must end in `.weights.h5`"
      - "Keras 3 only supports"
      - "is deprecated in the new Keras optimizer"
      - "Argument(s) not recognized"
      - "is not available when using TensorFlow 2"
      - "is not supported when eager execution is enabled"
      - "Only input tensors may be passed as positional"
      - "was created by an older version of PyG"
      - "must inherit from the gymnasium"
      - "DeprecatedEnv"
      - "future feature annotations is not defined"
      - "'DataFrame' object has no attribute 'append'"
      - "'DataFrame' object has no attribute 'ix'"
      - "object has no attribute 'as_matrix'"
      - "doesn't follow PyTorch's LRScheduler API"
      - "must be a `LightningModule` or"
      - "Feature type 'List' not found"
      - "must be called with a dataclass type or instance"
      - "infer_schema(func)"
      - "only supports <class 'gym"
      - "Generator' object has no attribute 'rand"
      - "when allow_pickle=False"
      - "The Session graph is empty"
      - "attribute '_keras_"
      - "attribute '_inbound_nodes'"
      - "requires the return_complex parameter"
      - "PydanticUserError"
      - "'super' object has no attribute '__sklearn_tags__'"
      - "PydanticImportError"
      - "takes 0 positional arguments but"
      - "Could not locate class"
      - "bad marshal data"
      - "desired output type long int"
      - "desired output type __int64"
      - "'dict' object has no attribute 'unfreeze'"
      - "Could not build a TypeSpec for"
      - "A KerasTensor is symbolic"
      - "Keras symbolic inputs/outputs do not implement"
      - "_SymbolicException"
      - "is not a Keras tensor"
      - "Expected a symbolic tensor instance"
      - "` with named arguments"
      - "is not allowed on a Tensor created from .data"
      - "Tensors of type '_Message'"
      - "'numpy._DTypeMeta' object"
      - "Unknown builtin op"
      - Type resolution failed for
      - object.__init__() takes exactly one argument
      - Population must be a sequence
      - len is not well defined for
      - is already used by a Transformers config
      - Interpolation is not defined with bool
      - out of bounds for uint
      - "Cache only has "
      - failed to coerce slice entry
    when: { raised: true }
    role: fault
    suggests: { env.package-version: likely, code.exception: possible }
    overrides: tensors/dtype-refused
    because: the code relies on behaviour that differs in the installed version of Python or of a package
    fix:
      - install the versions that the project's requirements name, or upgrade the package in the innermost frame
    source: "mmengine: mmengine/config/config.py"
    matches:
      - "TypeError: FormatCode() got an unexpected keyword argument 'verify'"
      - "AttributeError: 'FreeTypeFont' object has no attribute 'getsize'"

  # argparse names the type that refused the value. These are annotations, which a parser failed to look into.
  - id: versions/annotation-as-a-type
    keyword: ": error: argument"
    pattern: 'invalid (?:typing\.|(?:Optional|Union|List|Any) value)'
    role: fault
    suggests: { env.package-version: likely, config.invalid: possible }
    because: the library that builds the command line from annotations does not understand this Python's
    fix: upgrade that library (fairseq, transformers), or use the older Python that it was written for, mostly Python 3.8
    source: "cpython: Lib/argparse.py"
    matches: "train: error: argument --steps: invalid typing.Optional[int] value: '40'"

  - id: versions/syntax-of-a-newer-python
    keyword: ["SyntaxError: invalid syntax", "SyntaxError: future feature", only named arguments may follow]
    when:
      exception: ^SyntaxError$
      lastFrame:
        - source: '\bf[''"].{0,200}\{|[(= ]f(?:''[^'']{0,200}''|"[^"]{0,200}")|print\(.{0,300}\b(?:end|flush|file)=|, end=[''"]|:= |[\[(]\*\w[\w.]{0,60}, \*?\w|\) ?-> ?\w|^match \w{1,60}:|from __future__ import annotations|^def .{1,200}, \*, \w|^def \w{1,80} ?\((?:\w{1,40}, ){0,8}\w{1,40}: \w{1,40}[,)].{0,200}:$|, \*\w{1,60}\(.{0,200}\), \w'
        - path: ^<fstring>$
    role: fault
    suggests: { env.package-version: likely, code.exception: possible }
    because: the line uses syntax that older Pythons refuse
    unless: forgot a comma
    fix:
      - run it with a newer Python 3, since `python` may be Python 2.7 here (f-strings need 3.6, `:=` and `{x=}` 3.8, and `match` 3.10)
      - if `python --version` is new enough, look for an unclosed bracket on the line above
    source: "cpython: Parser/pegen_errors.c"
    matches: |2-
        File "train.py", line 9
          print(f"step {step}")
                             ^
      SyntaxError: invalid syntax

  - id: versions/syntax-of-an-older-python
    keyword: SyntaxError
    unless: "never closed|unterminated|unmatched|EOL while|forgot a comma"
    when:
      exception: ^SyntaxError$
      lastFrame:
        source: '^print [^(]|\basync ?=|^except \w{1,40}, \w|^def \w{1,80}\([^=(]{0,200}\(\w|lambda \(|^raise \w{1,40}, '
    role: fault
    suggests: { env.package-version: likely, code.exception: possible }
    because: the line is written for an older Python
    source: "cpython: Doc/whatsnew"
    matches: |2-
        File "train.py", line 9
          except IOError, error:
                        ^
      SyntaxError: invalid syntax

  - id: versions/name-not-importable
    keyword: cannot import name
    pattern: 'cannot import name [''"‘]?(?<name>\w+)[''"’]?(?: from [''"‘]?(?<module>(?<package>\w+)[\w.]{0,200}))?'
    unless: partially initialized
    when: { raised: true }
    role: fault
    suggests: { env.package-version: likely, code.exception: possible, env.extension-abi: possible }
    because: the installed {module} has no {name}
    fix:
      - install the release of {package} that the importing code was written for, or upgrade the package that imports it
      - if the project has a {package} of its own, that one is meant, so start from the project's root
    source: "cpython: Python/ceval.c"
    matches:
      - "ImportError: cannot import name 'Config' from 'mmcv' (/e/site-packages/mmcv/__init__.py)"

  - id: versions/numpy-alias-removed
    keyword: [module 'numpy' has no attribute, was removed in the NumPy 2.0]
    pattern: (?:attribute '|`np\.)(?<name>(?:int|float|bool|object|str|long|complex|typeDict|Inf|NaN|NINF|unicode|string)_?)['`]
    when: { raised: true }
    role: fault
    suggests: { env.package-version: confirmed }
    because: the code uses np.{name}, which this NumPy has removed
    fix:
      - "replace np.{name} in the innermost frame, or install an older NumPy: below 1.24 for np.int and np.float, otherwise below 2"
    source: "numpy: numpy/__init__.py"
    matches:
      - "AttributeError: module 'numpy' has no attribute 'float'."
    misses:
      - "AttributeError: module 'numpy' has no attribute 'arrange'"

  - id: versions/numpy-binary-mismatch
    keyword:
      - size changed, may indicate
      - multiarray failed to import
      - Numpy is not available
      - _ARRAY_API not found
      - compiled against API version
    when: { raised: true }
    role: fault
    suggests: { env.package-version: likely, env.extension-abi: possible }
    because: a compiled package was built for another version of NumPy
    fix:
      - 'upgrade the package in the innermost frame, or go back with: python -m pip install "numpy<2"'
    source: "numpy: doc/source/user/troubleshooting-importerror.rst"
    matches:
      - "ValueError: numpy.dtype size changed, may indicate binary incompatibility. Expected 96 from C header, got 88"

  - id: versions/numpy-two-notice
    keyword: compiled using NumPy 1.x
    role: clue
    suggests: { env.package-version: likely }
    because: a module built for NumPy 1 was loaded under NumPy 2
    source: "numpy: numpy/core/_multiarray_umath.py"
    matches:
      - A module that was compiled using NumPy 1.x cannot be run in

  - id: versions/protobuf-too-new
    keyword: [Descriptors cannot, Protobuf Gencode/Runtime]
    when: { raised: true }
    role: fault
    suggests: { env.package-version: confirmed }
    because: a package's generated code does not fit the installed protobuf
    fix:
      - 'upgrade the package in the innermost frames; for an old one, run: python -m pip install "protobuf<3.21"'
    source: "protobuf: python/google/protobuf/pyext/descriptor.cc"
    matches:
      - "TypeError: Descriptors cannot not be created directly."
    misses:
      - "UserWarning: Protobuf Gencode/Runtime versions differ by a minor release"

  - id: versions/replica-has-no-parameters
    keyword: StopIteration
    when: { raised: true, frame: { mentions: parallel_apply\.py } }
    role: symptom
    suggests: { env.package-version: likely, code.exception: possible }
    because: from PyTorch 1.5 on, a DataParallel replica has no parameters() to iterate over
    fix:
      - take the dtype or device from an input instead of next(self.parameters()), or use DistributedDataParallel
    source: "pytorch: torch/nn/parallel/replicate.py"
    matches:
      - |-
        Traceback (most recent call last):
          File "/e/site-packages/torch/nn/parallel/parallel_apply.py", line 9, in _worker
          File "/w/bert.py", line 9, in forward
        StopIteration

  - id: versions/threadpoolctl-too-old
    keyword: "'NoneType' object has no attribute 'split'"
    when:
      raised: true
      lastFrame: { path: threadpoolctl\.py$, function: ^get_version }
    role: fault
    suggests: { env.package-version: likely }
    because: threadpoolctl 2 cannot read the version of NumPy's OpenBLAS
    fix:
      - run `pip install -U threadpoolctl`
    source: "threadpoolctl: threadpoolctl.py"
    matches:
      - |-
        Traceback (most recent call last):
          File "/e/site-packages/threadpoolctl.py", line 9, in get_version
        AttributeError: 'NoneType' object has no attribute 'split'

  - id: versions/torchvision-mismatch
    keyword: [torchvision::nms, Couldn't load custom C++ ops]
    pattern: nms does not exist|No such operator|Could not run 'torchvision|Couldn't load custom
    when: { raised: true }
    role: fault
    suggests: { env.extension-abi: likely, env.package-version: likely }
    because: torchvision's compiled operators do not belong to the installed PyTorch
    fix:
      - uninstall torch and torchvision, then install both in one command from the same index
    source: "torchvision: torchvision/extension.py"
    matches:
      - "RuntimeError: operator torchvision::nms does not exist"

  - id: versions/returns-changed
    keyword: "values to unpack"
    unless: 'got 0\)'
    when:
      raised: true
      lastFrame:
        - source: 'envs?\.(?:step|reset)\(|findContours|[Rr]asteri[sz]|unpad_input|self\.self_attn\(|legacy_cache|past_key_value|_flash_attn'
        - path: gaussian_renderer/|/gym(?:nasium)?/(?:wrappers/|core\.py|utils/)|/vec_env/
    role: fault
    suggests: { env.package-version: likely, env.extension-abi: possible, code.exception: possible }
    because: a call returns another number of values than the code takes, as its library did in another release
    source: "gym: gym/core.py; opencv: modules/imgproc/src/contours.cpp"
    matches:
      - |-
        Traceback (most recent call last):
          File "train.py", line 12, in main
            obs, reward, done, info = env.step(action)
        ValueError: too many values to unpack (expected 4)

  - id: versions/scalar-indexed
    keyword: too many indices for array
    when: { raised: true, lastFrame: { source: '(?:loss|err|acc)\w{0,20}(?:\.\w{1,8}(?:\(\))?){0,3}\.numpy\(\)\[0\]' } }
    role: fault
    suggests: { env.package-version: likely, code.exception: possible }
    because: a loss is a scalar with no axis, since PyTorch 0.4 and Paddle 2.5
    fix: write `.item()` in place of `.numpy()[0]`
    source: "numpy: numpy/_core/src/multiarray/mapping.c"
    matches:
      - |-
        Traceback (most recent call last):
          File "train.py", line 12, in main
            history.append(loss.detach().cpu().numpy()[0])
        IndexError: too many indices for array: array is 0-dimensional, but 1 were indexed

  - id: versions/python-two-code
    keyword:
      - "is not defined"
      - "has no attribute"
      - "object"
    pattern: 'name ''(?:xrange|unicode|basestring|raw_input|long|reduce|reload|execfile)'' is not|has no attribute ''(?:iteritems|itervalues|iterkeys|has_key)''|''(?:dict_keys|dict_values|odict_\w{1,6}|map|zip|filter|range)'' object (?:is not subscriptable|does not support)|object of type ''(?:map|zip|filter)'' has no len'
    when: { raised: true }
    role: symptom
    suggests: { env.package-version: likely, code.exception: possible }
    because: the code is written for Python 2
    source: "cpython: Doc/whatsnew/3.0.rst"
    matches:
      - "NameError: name 'xrange' is not defined"

  - id: versions/project-lacks-name
    keyword: "cannot import name"
    pattern: 'cannot import name ''?(?<name>\w{1,100})'
    unless: '-packages|unknown location|name ''?(?:_\w{1,60}|\w{1,60}_(?:cuda|ext|cpu))\b'
    when:
      raised: true
      lastFrame:
        {
          owner: user,
          source: '^from (?:\.|(?:utils?|models?|data|dataset|scripts?|src|lib|libs|core|tools|configs?|common|modules|networks?|nets|layers|losses|loss|train|trainer|options|misc|helpers?)[. ])',
        }
    role: fault
    suggests: { code.exception: likely, env.package-version: possible }
    because: the project's own module does not define {name}
    source: "cpython: Python/ceval.c"
    matches:
      - |-
        Traceback (most recent call last):
          File "/project/app/models/net.py", line 12, in <module>
            from .blocks import Stem
        ImportError: cannot import name 'Stem' from 'models.blocks' (/work/app/models/blocks.py)

  - id: versions/torchvision-lacks-cuda
    keyword: "Could not run 'torchvision::"
    pattern: "from the 'CUDA' backend"
    when: { raised: true }
    role: fault
    suggests: { env.extension-abi: likely, env.package-version: possible }
    because: the installed torchvision was built without CUDA
    source: "pytorch: aten/src/ATen/core/dispatch/OperatorEntry.cpp"
    matches:
      - "RuntimeError: Could not run 'torchvision::roi_align' with arguments from the 'CUDA' backend."
