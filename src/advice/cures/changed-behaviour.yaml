cures:
  - id: changed-behaviour/stft
    suggests: env.package-version
    keyword: [requires the return_complex parameter, istft requires a complex-valued input]
    fix: pass `return_complex=True` to `torch.stft`, and `torch.view_as_real` on its result where the code expects pairs; `istft` takes `view_as_complex`; or install PyTorch 1.13
    example: "RuntimeError: stft requires the return_complex parameter be given for real inputs"

  - id: changed-behaviour/librosa-keywords
    suggests: env.package-version
    keyword: positional argument
    when:
      message: \b(?:mel|melspectrogram|resample|pad_center|mfcc|stft|pitch_shift|time_stretch|fix_length)\(\) takes [01] positional
    fix: "librosa 0.10 takes these by keyword: write `sr=`, `n_fft=`, `y=` and so on, or run `pip install 'librosa<0.10'`"
    example: "TypeError: mel() takes 0 positional arguments but 5 were given"

  - id: changed-behaviour/yaml-loader
    keyword: "missing 1 required positional argument: 'Loader'"
    fix: call `yaml.safe_load`, or run `pip install 'pyyaml<6'`
    example: "TypeError: load() missing 1 required positional argument: 'Loader'"

  - id: changed-behaviour/lightning-hooks
    suggests: env.package-version
    keyword: positional argument
    when:
      message: \b(?<hook>lr_scheduler_step|optimizer_step|on_(?:train|validation|test)_(?:batch|epoch)_(?:start|end)|on_before_optimizer_step|configure_gradient_clipping|training_step)\(\) (?:takes|missing)
      not:
        uses: trainer
    fix: "Lightning changed the arguments of `{hook}` between 1.x and 2.0 (`optimizer_idx`, `dataloader_idx`, `outputs`): match your release's signature, or install the pytorch-lightning version that the project names"
    example: "TypeError: Net.on_train_batch_start() missing 1 required positional argument: 'dataloader_idx'"

  - id: changed-behaviour/several-optimizers
    suggests: env.package-version
    keyword: Training with multiple optimizers is only supported with manual
    fix: set `self.automatic_optimization = False` and step the optimizers yourself, or run `pip install 'pytorch-lightning<2'`
    example: "RuntimeError: Training with multiple optimizers is only supported with manual optimization."

  - id: changed-behaviour/metric-task
    keyword: "required positional argument: 'task'"
    fix: give the metric `task="multiclass"` (or `"binary"`) with `num_classes`, or run `pip install 'torchmetrics<0.11'`
    example: "TypeError: Accuracy.__new__() missing 1 required positional argument: 'task'"

  - id: changed-behaviour/keras-optimizers
    keyword:
      - object has no attribute 'get_updates'
      - decay is deprecated in the new Keras optimizer
      - "`keras.optimizers.legacy` is not supported"
      - "Argument(s) not recognized: {'lr'"
      - "`tf.compat.v1.keras` Optimizer"
    fix:
      - text: write `learning_rate=` in place of `lr=`
        when: { message: "'lr'" }
      - text: use the optimizer from `tf.keras.optimizers.legacy`; under Keras 3, install tf-keras and set `TF_USE_LEGACY_KERAS=1`
        when: { not: { message: "'lr'" } }
    example: "AttributeError: 'Adam' object has no attribute 'get_updates'"

  - id: changed-behaviour/two-kerases
    keyword:
      - has no attribute '_keras_history'
      - has no attribute '_keras_shape'
      - The added layer must be an instance of class Layer
      - has no attribute 'get_default_graph'
      - has no attribute '_inbound_nodes'
    fix: import everything from one Keras, `tensorflow.keras` or `keras`, in versions that belong together, and wrap raw tensor operations in a `Lambda` layer
    example: "AttributeError: 'Tensor' object has no attribute '_keras_history'"

  - id: changed-behaviour/contrib
    keyword: [has no attribute 'contrib', No module named 'tensorflow.contrib']
    fix: "`tf.contrib` ended with TensorFlow 1: install TensorFlow 1.15 (Python 3.7), or port to `tf_slim` and `tf.compat.v1`"
    example: "AttributeError: module 'tensorflow' has no attribute 'contrib'"

  - id: changed-behaviour/tensorflow-one
    suggests: env.package-version
    keyword: [module 'tensorflow' has no, module 'tensorflow._api.v2, module 'tensorflow_core._api.v2]
    when:
      message: "attribute '(?<name>placeholder\\w{0,16}|\\w{0,12}Session|get_(?:collection|default_graph)|\\w{0,8}variable\\w{0,16}|reset_default_graph|ConfigProto|GraphKeys|set_random_seed|flags|app|logging|gfile|layers|rnn_cell|dynamic_rnn|\\w{0,20}Optimizer|Saver|FileWriter|\\w{1,12}_(?:normal|uniform)\\w{0,12}|log|to_(?:float|int\\d\\d)|python_io|resize_\\w{1,16}|FixedLenFeature|enable_eager_execution)'"
    fix: "`{name}` is TensorFlow 1's: write `import tensorflow.compat.v1 as tf` and `tf.disable_v2_behavior()`, or install TensorFlow 1.15 (Python 3.7)"
    example: "AttributeError: module 'tensorflow' has no attribute 'placeholder'"

  - id: changed-behaviour/gym-interface
    suggests: env.package-version
    keyword: [has no attribute 'seed', "reset() takes 1 positional", "reset() got an unexpected keyword"]
    when: { stack: '\benvs?\w{0,4}\.(?:seed|reset)\(|/gym(?:nasium)?/', not: { message: NoneType } }
    fix:
      - text: "gym 0.26 dropped `env.seed()`: call `env.reset(seed=...)`, or install `gym<0.26`"
        when: { message: attribute 'seed' }
      - text: "gym's wrappers and this environment disagree on `reset`: call it on `env.unwrapped`, let it take `seed` and `options`, or install the gym that the project names"
        when: { message: reset\(\) }
    example:
      - /project/train.py main env.seed(1)
      - "AttributeError: 'MazeEnv' object has no attribute 'seed'"

  - id: changed-behaviour/step-before-reset
    suggests: code.exception
    keyword: [before calling reset, before calling env.reset]
    fix: call `env.reset()` before the first `step()`, and again after each episode
    example: "AssertionError: Cannot call env.step() before calling reset()"

  - id: changed-behaviour/gym-checks-environments
    suggests: env.package-version
    keyword: [action space, observation space, "Env.step", "Env.reset", "env.reset()"]
    when: { stack: '/gym/[^\n]{0,40}env_checker\.py[^\n]{0,300}$', not: { message: does not match|not within } }
    fix: "gym has checked environments since 0.24: pass `disable_env_checker=True` to `make`, give this one its spaces and the new `step` and `reset`, or install the older gym that the project names"
    example:
      - "@/gym/wrappers/env_checker.py __init__ assert hasattr("
      - "AssertionError: The environment must specify an action space."

  - id: changed-behaviour/other-rasterizer
    suggests: env.package-version
    keyword: [values to unpack, unexpected keyword argument, required positional argument]
    when:
      {
        stack: 'gaussian_renderer/[^\n]{0,300}(?:\n[^\n]{0,200}/torch/[^\n]{0,300}){0,3}$',
        not: { message: "^TypeError: (?!.{0,200}(?:forward|__new__|[Rr]asteriz))" },
      }
    fix: "another version or fork of diff-gaussian-rasterization is installed: uninstall it, and reinstall it from this project's own folder under `submodules/`, after `git submodule update --init --recursive`"
    example:
      - /project/gaussian_renderer/__init__.py render image, radii = rasterizer(
      - "ValueError: too many values to unpack (expected 2)"

  - id: changed-behaviour/cache-object
    suggests: env.package-version
    keyword: ["Cache only has ", "Cache' object is not subscriptable", "Cache'>) passed to"]
    fix:
      - "set `model.config.use_cache = False` for training and evaluation"
      - "this code takes the attention cache for a tuple, as it was before transformers 4.36: install the transformers that it was written for, or use the `Cache` object's own methods"
    example: "KeyError: 'Cache only has 0 layers, attempted to access layer with index 0'"

  - id: changed-behaviour/sampler-takes-nothing
    keyword: object.__init__() takes exactly one argument
    fix: "the base class takes no arguments in this release, as `Sampler` no longer does: call `super().__init__()` with none at {place}"
    example: "TypeError: object.__init__() takes exactly one argument (the instance to initialize)"

  - id: changed-behaviour/sample-of-a-set
    keyword: Population must be a sequence
    fix: "Python 3.11 samples only from sequences: wrap the set or the dict's keys in `list(...)` or `sorted(...)`"
    example: "TypeError: Population must be a sequence.  For dicts or sets, use sorted(d)."

  - id: changed-behaviour/feature-type-newer
    keyword: "Feature type 'List' not found"
    fix: "the dataset was written by datasets 4: run `python -m pip install -U 'datasets>=4'`, or delete its cache and build it again"
    example: "ValueError: Feature type 'List' not found."

  - id: changed-behaviour/mask-of-booleans
    keyword: Interpolation is not defined with bool
    fix: "scikit-image 0.19 does not interpolate booleans: pass `order=0`, cast the mask to float, or install `scikit-image<0.19`"
    example: "ValueError: Input image dtype is bool. Interpolation is not defined with bool data type."

  - id: changed-behaviour/integer-does-not-wrap
    keyword: out of bounds for uint
    fix: "NumPy 2 no longer wraps an integer that does not fit its type: upgrade the package that raised it, cast to `int` first, or install `numpy<2`"
    example: "OverflowError: Python integer 256 out of bounds for uint8"

  - id: changed-behaviour/example-from-main
    suggests: env.package-version
    keyword: This example requires a source install
    fix: "this script is from the repository's main branch: install the library from source (`pip install -e .` in its clone), or check out the tag of your installed release"
    example: "ImportError: This example requires a source install from HuggingFace diffusers, but the version found is 0.31.0."

  - id: changed-behaviour/channel-axis
    suggests: env.package-version
    keyword: win_size exceeds image extent
    when: { not: { stack: channel_axis= } }
    fix: "scikit-image 0.19 replaced `multichannel=True`: pass `channel_axis=-1` for colour images; for images under 7 pixels, lower `win_size`"
    example: "ValueError: win_size exceeds image extent."

  - id: changed-behaviour/unpad-returns-five
    keyword: values to unpack
    when: { source: unpad_input }
    fix: "flash-attn 2.7's `unpad_input` returns a fifth value: end the unpacking with `*_`, or install `flash-attn<2.7`"
    example:
      - /project/attention.py forward x, indices, lengths, longest = unpad_input(x, mask)
      - "ValueError: too many values to unpack (expected 4)"

  - id: changed-behaviour/frozen-dict
    keyword: ["'dict' object has no attribute 'unfreeze'", pop expected at most]
    when: { not: { framework: [torch, tensorflow, paddle] } }
    fix: "Flax 0.7.1 and later return plain dicts: use `flax.core.unfreeze(x)` and `flax.core.pop`, or install `flax<0.7.1`"
    example:
      - "@/flax/core/scope.py init params = variables.unfreeze()"
      - "AttributeError: 'dict' object has no attribute 'unfreeze'"

  - id: changed-behaviour/paddle-scalars
    keyword: ["The axis is expected to be in range of [0, 0)", "too many indices for array: array is 0-dimensional"]
    when: { framework: paddle }
    fix: "Paddle 2.5 returns 0-D tensors: upgrade the toolkit (PaddleSeg 2.9), write `float(x)` for `x.numpy()[0]`, or install paddlepaddle 2.4"
    example:
      - "@/paddle/tensor/manipulation.py concat return _C_ops.concat(input, axis)"
      - "ValueError: (InvalidArgument) The axis is expected to be in range of [0, 0), but got 0"

  - id: changed-behaviour/graph-data-of-older-release
    keyword: object was created by an older version of PyG
    fix:
      - delete the dataset's `processed/` folder, so that it is built again
      - if there is no raw data, convert each graph with `Data.from_dict(old.__dict__)`, or install `torch-geometric<2`
    example: "RuntimeError: The 'data' object was created by an older version of PyG."

  - id: changed-behaviour/estimator-tags
    keyword: "'super' object has no attribute '__sklearn_tags__'"
    fix: "scikit-learn 1.6 changed its estimators: upgrade the package that wraps them (XGBoost, skorch, SciKeras), or install `scikit-learn<1.6`"
    example: "AttributeError: 'super' object has no attribute '__sklearn_tags__'"

  - id: changed-behaviour/edge-index-type
    suggests: model.dtype-mismatch
    keyword: [only supports `torch.LongTensor` of shape, only supports integer tensors of shape]
    fix: "give `edge_index` as an int64 tensor of shape [2, edges]: `torch.as_tensor(edges).long().t().contiguous()` for a list of pairs"
    example: "ValueError: `MessagePassing.propagate` only supports `torch.LongTensor` of shape `[2, num_messages]`"

  - id: changed-behaviour/scalar-gradient
    keyword: "Mismatch in shape: grad_output[0]"
    fix: "pass `backward` a gradient of the loss's shape: `torch.tensor(1.0)` for a scalar, not a tensor of one element"
    example: "RuntimeError: Mismatch in shape: grad_output[0] has a shape of torch.Size([1]) and output[0] has a shape of torch.Size([])."

  - id: changed-behaviour/tokenizer-recursion
    keyword: maximum recursion depth exceeded
    when: { stack: unk_token_id|convert_tokens_to_ids }
    fix: "the tokenizer's files are those of an early LLaMA conversion: use a current copy of the model, or set `unk_token` to `<unk>` in tokenizer_config.json"
    example:
      - "@/transformers/tokenization_utils_base.py unk_token_id return self.convert_tokens_to_ids(self.unk_token)"
      - "RecursionError: maximum recursion depth exceeded"

  - id: changed-behaviour/remote-tokenizer
    suggests: env.package-version
    keyword:
      - has no attribute 'sp_tokenizer'
      - has no attribute 'sp_model'
      - Tokenizer' object has no attribute 'tokenizer'
      - _pad() got an unexpected keyword argument 'padding_side'
    fix:
      - text: "the model's own tokenizer code is older than transformers: download its current files, or install `transformers==4.33.3`"
        when: { not: { message: padding_side } }
      - text: "the model's own tokenizer code is older than transformers: download its current files, or install `transformers<4.45`"
        when: { message: padding_side }
    example: "AttributeError: 'ChatGLMTokenizer' object has no attribute 'sp_tokenizer'"

  - id: changed-behaviour/opencv-builds-mixed
    suggests: env.package-version
    keyword:
      - partially initialized module 'cv2'
      - has no attribute 'DictValue'
      - _registerMatType
      - gapi_wip_gst_GStreamerPipeline
    fix: uninstall every opencv-python package, then install one, `opencv-python-headless`, anew
    example: "AttributeError: module 'cv2.dnn' has no attribute 'DictValue'"

  - id: changed-behaviour/cython-three
    suggests: env.package-version
    keyword: Cython.Compiler.Errors.CompileError
    fix: run `pip install 'cython<3'`, and build again
    example: "Cython.Compiler.Errors.CompileError: cymj.pyx"

  - id: changed-behaviour/module-lacks-name
    keyword: has no attribute
    broad: true
    when:
      {
        message: "(?:(?:module|type object) '(?<module>[\\w.]{1,80})'|'module' object) has no attribute '(?<name>\\w{1,60})'",
      }
    fix:
      - text: "the installed release has no `{name}` where {site} reads it: upgrade or downgrade that package to the version that the code was written for"
        when: { message: "'module' object" }
      - "`{module}.{name}` is not in the installed release: install the version of that package that the code was written for (for older code, a downgrade), or replace the name with its successor"
      - text: check that no file or folder of yours named `{module}` hides the package, and look above for a part that it failed to import or was built without
        when: { not: { message: type object } }
      - text: if `{module}` is a class of the project, check the spelling of `{name}`, or define it there
        when: { message: type object }
    example: "AttributeError: module 'widgets' has no attribute 'util'"

  - id: changed-behaviour/clash-at-import
    keyword: [AssertionError, Exception, TypeError, ValueError]
    causes: env.package-version
    broad: true
    when: { zone: import }
    fix: "`{package}` fails as it is imported, beside the installed packages: upgrade it, or install the versions of it and its dependencies that the project pins"
    example:
      - /project/train.py <module> import lib
      - "@/lib/__init__.py <module> from other import thing"
      - "@/other/core.py __init__ assert options.strict"
      - AssertionError

  - id: changed-behaviour/other-apex
    keyword: [from 'apex' (unknown location), UnencryptedCookieSessionFactoryConfig]
    when: { message: cannot import name }
    causes: env.package-version
    fix: "this is not NVIDIA's Apex, or a release without `amp`: uninstall `apex` and build NVIDIA's from its repository, or use `torch.amp`"
    example: "ImportError: cannot import name 'UnencryptedCookieSessionFactoryConfig' from 'pyramid.session'"

  - id: changed-behaviour/amp-not-started
    suggests: code.exception
    keyword: [internal Amp state has not been initialized, "'AmpState' object has no attribute"]
    fix: "call `model, optimizer = amp.initialize(model, optimizer)` before `amp.scale_loss`"
    example: "RuntimeError: Invoked 'with amp.scale_loss`, but internal Amp state has not been initialized."

  - id: changed-behaviour/openssl
    suggests: env.package-version
    keyword: [module 'lib' has no attribute 'X509, module 'lib' has no attribute 'OpenSSL]
    fix: "upgrade pyOpenSSL to fit `cryptography`: `python -m pip install -U pyOpenSSL`"
    example: "AttributeError: module 'lib' has no attribute 'X509_V_FLAG_CB_ISSUER_CHECK'"

  - id: changed-behaviour/numba-and-numpy
    suggests: env.package-version
    keyword: Numba needs NumPy
    fix: "upgrade numba, or install the NumPy that the message names"
    example: "ImportError: Numba needs NumPy 1.24 or less"

  - id: changed-behaviour/version-misparsed
    suggests: env.package-version
    keyword: "InvalidVersion: Invalid version"
    fix: "an old package cannot be read by the new `packaging`: upgrade that package, or install `packaging<22`"
    example: "packaging.version.InvalidVersion: Invalid version: '0.10.1,<0.11'"

  - id: changed-behaviour/binary-fromstring
    suggests: env.package-version
    keyword: binary mode of fromstring is removed
    fix: "write `np.frombuffer` for `np.fromstring`, or install `numpy<2.3`"
    example: "ValueError: The binary mode of fromstring is removed, use frombuffer instead"
