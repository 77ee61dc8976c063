cures:
  - id: jax-keras/autotuner
    keyword: [All algorithms tried for, Results do not match the reference]
    fix: set `XLA_FLAGS=--xla_gpu_autotune_level=0` (or `--xla_gpu_enable_triton_gemm=false`), and upgrade jax and jaxlib
    example: "jaxlib.xla_extension.XlaRuntimeError: INTERNAL: All algorithms tried for %dot.1 failed."

  - id: jax-keras/cudnn-will-not-start
    keyword: [DNN library initialization failed, DNN library is not found]
    fix:
      - text: reinstall with the bundled libraries, `pip install -U "jax[cuda12]"`, and unset `LD_LIBRARY_PATH`
        when: { not: { framework: tensorflow } }
      - text: install the cuDNN that this TensorFlow was built with (`pip install "tensorflow[and-cuda]"`), and set `TF_FORCE_GPU_ALLOW_GROWTH=true`
        when: { framework: tensorflow }
      - if the GPU is nearly full, set `XLA_PYTHON_CLIENT_PREALLOCATE=false`
    example: "jaxlib.xla_extension.XlaRuntimeError: FAILED_PRECONDITION: DNN library initialization failed."

  - id: jax-keras/convolution-will-not-start
    keyword: [Failed to get convolution algorithm, Blas GEMM launch failed, Blas xGEMM launch failed]
    fix:
      - set `TF_FORCE_GPU_ALLOW_GROWTH=true` (memory growth), and end other processes on the GPU
      - if it stays, install the CUDA and cuDNN versions that this TensorFlow was built with
    example: "tensorflow.python.framework.errors_impl.UnknownError: Failed to get convolution algorithm."

  - id: jax-keras/libdevice
    suggests: env.library-conflict
    keyword: [libdevice not found, Can't find libdevice]
    fix: set `XLA_FLAGS=--xla_gpu_cuda_data_dir=DIR` to the folder that holds nvvm/libdevice; the package `cuda-nvcc` brings it
    example: "tensorflow.python.framework.errors_impl.InternalError: libdevice not found at ./libdevice.10.bc"

  - id: jax-keras/traced-value
    keyword:
      - TracerBoolConversionError
      - ConcretizationTypeError
      - TracerArrayConversionError
      - TracerIntegerConversionError
      - Shapes must be 1D sequences of concrete
    fix: under `jit`, use `jnp.where` or `lax.cond` for Python's `if` and `jnp` for NumPy at {place}, or mark that argument with `static_argnames`
    example:
      - "/project/train.py step if x > 0:"
      - "jax.errors.TracerBoolConversionError: Attempted boolean conversion of traced array"

  - id: jax-keras/leaked-tracer
    keyword: UnexpectedTracerError
    fix: "a traced value was kept in an attribute or global: return it from the transformed function instead; `JAX_CHECK_TRACER_LEAKS=1` finds the place"
    example: "jax.errors.UnexpectedTracerError: Encountered an unexpected tracer."

  - id: jax-keras/donated-buffer
    suggests: code.exception
    keyword: [Array has been deleted, deleted or donated]
    fix: "that array was donated: use the value that the call returned, or drop it from `donate_argnums`"
    example: "RuntimeError: Array has been deleted with shape=float32[8]."

  - id: jax-keras/trees-differ
    keyword: [Custom node type mismatch, Dict key mismatch, pytree structure, Mismatch custom node data]
    fix: "give both trees one structure: build optimizer state, masks and labels from the same params tree that the update gets; print `jax.tree.structure` of each"
    example: "ValueError: Dict key mismatch; expected keys: ['a']; dict: {'b': 1}."

  - id: jax-keras/flax-random-stream
    keyword: needs PRNG for
    when: { message: 'PRNG for "(?<stream>\w{1,30})"' }
    fix: pass a key for "{stream}" in `rngs=` to `init` and `apply`
    example: 'flax.errors.InvalidRngError: Dropout_0 needs PRNG for "dropout"'

  - id: jax-keras/absolute-checkpoint-path
    suggests: config.invalid
    keyword: Checkpoint path should be absolute
    fix: give the checkpoint folder through `os.path.abspath`
    example: "ValueError: Checkpoint path should be absolute. Got ckpt/1"

  - id: jax-keras/keras-suffix
    suggests: env.package-version
    keyword: [must end in `.keras`, must end in `.weights.h5`, Invalid filepath extension for saving]
    fix: end the file's name in `.keras` for a whole model, or `.weights.h5` for weights; `model.export` writes a SavedModel
    example: "ValueError: The filepath provided must end in `.keras` (Keras model format)."

  - id: jax-keras/keras-two
    suggests: env.package-version
    keyword:
      - File format not supported
      - Keras is Keras 3
      - not supported in Keras 3
      - Only instances of `keras.Layer`
      - Could not interpret optimizer identifier
      - Unrecognized keyword arguments passed to
    fix: "this was written for Keras 2: run `pip install tf-keras` and set `TF_USE_LEGACY_KERAS=1`, and import all of Keras from one package"
    example: "ValueError: Could not interpret optimizer identifier: <keras.src.optimizers.adam.Adam object>"

  - id: jax-keras/keras-tensor
    suggests: code.exception
    keyword: [A KerasTensor cannot be used, KerasTensor is symbolic]
    fix: use `keras.ops` in place of the backend's function, or wrap the call in a `Layer`; code for Keras 2 runs with tf-keras and `TF_USE_LEGACY_KERAS=1`
    example: "ValueError: A KerasTensor cannot be used as input to a TensorFlow function."

  - id: jax-keras/custom-object
    suggests: config.invalid
    keyword:
      - Unknown layer
      - Could not locate class
      - Unknown loss function
      - Could not locate function
      - Unknown metric function
    when: { not: { message: Unknown layer type } }
    fix: pass that class or function in `custom_objects=` to `load_model`, or decorate it with `register_keras_serializable`; for a loss or metric, `compile=False` is enough
    example: "ValueError: Unknown layer: Attention2."

  - id: jax-keras/no-gradients
    keyword: No gradients provided for any variable
    fix: give `fit` targets and `compile` a loss, and keep `argmax`, casts to integers and NumPy out of the path from the weights to the loss
    example: "ValueError: No gradients provided for any variable"

  - id: jax-keras/graph-mode-code
    keyword:
      - placeholder() is not compatible with eager
      - not supported when eager execution is enabled
    fix: "this is TensorFlow 1 code: `import tensorflow.compat.v1 as tf` and call `tf.disable_v2_behavior()`, or install TensorFlow 1.15"
    example: "RuntimeError: tf.placeholder() is not compatible with eager execution."

  - id: jax-keras/ctc-blank
    suggests: data.label-out-of-range
    keyword: [Saw a non-null label, All labels must be nonnegative integers]
    fix: "CTC keeps the last class for the blank: give the output layer one more unit than the largest label plus one"
    example: "tensorflow.python.framework.errors_impl.InvalidArgumentError: Saw a non-null label (index >= num_classes - 1) following a null label"

  - id: jax-keras/ctc-too-short
    keyword: Not enough time for target transition sequence
    fix: "a transcript is longer than its input after downsampling: drop such samples, or pass `ignore_longer_outputs_than_inputs=True`"
    example: "tensorflow.python.framework.errors_impl.InvalidArgumentError: Not enough time for target transition sequence (required: 30, available: 20)"

  - id: jax-keras/optimizer-slots
    keyword: not found in checkpoint
    when: { message: (?i)adam|momentum|rmsprop|ExponentialMovingAverage|global_step|beta\d_power }
    fix: "the checkpoint holds weights but no optimizer state: restore only the model's variables (`Saver(var_list=...)`, or as `init_checkpoint`), and train into an empty output folder"
    example: "tensorflow.python.framework.errors_impl.NotFoundError: Key dense/bias/Adam not found in checkpoint"

  - id: jax-keras/checkpoint-of-other-graph
    keyword:
      - Assign requires shapes of both tensors to match
      - not found in checkpoint
      - Restoring from checkpoint failed
    fix:
      - "the checkpoint is of another model or class count: use the same code and config that it was trained with, empty the output folder that it resumes from, or exclude those variables from the restore"
      - text: "`tf.train.list_variables(path)` shows its names, which may differ only in their scope"
        when: { message: not found in checkpoint }
    example: "tensorflow.python.framework.errors_impl.InvalidArgumentError: Assign requires shapes of both tensors to match. lhs shape= [3] rhs shape= [91]"

  - id: jax-keras/weights-of-other-model
    suggests: checkpoint.mismatch
    keyword:
      - "op: 'Assign"
      - Cannot assign to variable
      - Cannot assign value to variable
      - weight file containing
      - Layer count mismatch
      - Shape mismatch in layer
    fix: build the model with the classes and layers that the weights were saved with; to fine-tune, load with `by_name=True, skip_mismatch=True`, or exclude the head
    example: "ValueError: You are trying to load a weight file containing 16 layers into a model with 19 layers."

  - id: jax-keras/checkpoint-prefix
    keyword:
      - not an sstable
      - Failed to find any matching files
      - is not a valid checkpoint
      - Can't load save_path when it is None
    fix: give the checkpoint's prefix, such as `model.ckpt-1000`, without `.index`, `.meta` or `.data-...`, and check that those files and the paths in the file `checkpoint` exist
    example: "tensorflow.python.framework.errors_impl.DataLossError: Unable to open table file model.ckpt.meta: Data loss: not an sstable (bad magic number)"

  - id: jax-keras/queue-ran-dry
    suggests: data.empty
    keyword: [has insufficient elements, Caught OutOfRangeError, End of sequence]
    fix:
      - "the input gave no examples: check the path of the TFRecords or file list, and that the records are not empty or damaged; generate them again"
      - if it ended after some steps, repeat the dataset, or lower the number of steps
    example: "tensorflow.python.framework.errors_impl.OutOfRangeError: FIFOQueue '_1_batch' is closed and has insufficient elements (requested 32, current size 0)"

  - id: jax-keras/uninitialized
    suggests: code.exception
    keyword: [Attempting to use uninitialized value, Error while reading resource variable]
    fix: run `tf.global_variables_initializer()` (and the local one) after the whole graph is built, optimizer included, in the session that uses it
    example: "tensorflow.python.framework.errors_impl.FailedPreconditionError: Attempting to use uninitialized value conv1/bias"

  - id: jax-keras/placeholder
    suggests: code.exception
    keyword: You must feed a value for placeholder
    when: { message: "tensor '(?<name>[\\w/:]{1,100})'" }
    fix: add `{name}` to `feed_dict`; if it is left from an earlier model, reset the graph (`clear_session`)
    example: "tensorflow.python.framework.errors_impl.InvalidArgumentError: You must feed a value for placeholder tensor 'x' with dtype float"

  - id: jax-keras/other-graph
    keyword: [is not an element of this graph, must be from the same graph, "already exists, disallowed"]
    fix:
      - text: call `tf.reset_default_graph()` or restart the notebook before building the model again, or share variables with `reuse=tf.AUTO_REUSE`
        when: { message: disallowed }
      - text: "build and use the model in one graph and thread: keep its graph, and enter `with graph.as_default():`"
        when: { not: { message: disallowed } }
    example: "ValueError: Variable conv/w already exists, disallowed. Did you mean to set reuse=True in VarScope?"

  - id: jax-keras/variables-in-function
    suggests: code.exception
    keyword:
      - only supports singleton tf.Variables
      - tried to create variables on non-first
      - optimizer can only be called for the variables
      - optimizer cannot recognize variable
    fix: create variables, models and optimizers outside the `tf.function`, with one optimizer and one function for each model
    example: "ValueError: tf.function only supports singleton tf.Variables created on the first call."

  - id: jax-keras/feed-shape
    keyword: [Cannot feed value of shape, Error when checking input, Error when checking target]
    fix:
      - text: one-hot encode the labels (`to_categorical`) or use `sparse_categorical_crossentropy`, and give the last layer one unit for each class
        when: { message: checking target }
      - resize or reshape the data to the shape that the model declares, batch and channel axes included, or change that shape (image size, classes) to the data's
    example: "ValueError: Cannot feed value of shape (64, 28, 28) for Tensor 'x:0', which has shape '(?, 784)'"

  - id: jax-keras/labels-are-not-one-hot
    keyword: are incompatible
    when: { message: 'Shapes \((?:None|\d{1,6}), 1\) and \((?:None|\d{1,6}), \d{1,6}\) are' }
    fix: the labels are class numbers, so use `sparse_categorical_crossentropy`, or one-hot encode them with `to_categorical`
    example: "ValueError: Shapes (None, 1) and (None, 6) are incompatible"

  - id: jax-keras/sequence-not-returned
    keyword: expected ndim=3, found ndim=2
    when: { message: "(?i)lstm|gru|rnn|bidirectional" }
    fix: give each recurrent layer but the last `return_sequences=True`; for the first, reshape the input to (samples, steps, features)
    example: "ValueError: Input 0 of layer lstm_1 is incompatible with the layer: expected ndim=3, found ndim=2."

  - id: jax-keras/array-of-objects
    suggests: model.dtype-mismatch
    keyword:
      - Failed to convert a NumPy array to a Tensor
      - Failed to find data adapter
      - "Invalid dtype: object"
      - can't convert np.ndarray of type numpy.object_
    fix: 'convert the data to one numeric array, `np.asarray(x).astype("float32")`: encode text columns, fill missing values, and pad rows to one length'
    example: "ValueError: Failed to convert a NumPy array to a Tensor (Unsupported object type float)."

  - id: jax-keras/cardinality
    suggests: data.shape-mismatch
    keyword:
      - Data cardinality is ambiguous
      - should have the same number of samples
      - inconsistent numbers of samples
    fix: give inputs and targets the same number of rows, along their first axis
    example: "ValueError: Data cardinality is ambiguous: x sizes: 10, y sizes: 8"

  - id: jax-keras/generator-shared
    keyword: generator already executing
    fix: "a plain generator is not safe for threads: use a `keras.utils.Sequence`, give each user its own generator, or set `workers=0`"
    example: "ValueError: generator already executing"

  - id: jax-keras/no-batches
    suggests: data.empty
    keyword:
      - Unexpected result of `train_function`
      - Expect x to be a non-empty array
      - "'ProgbarLogger' object has no attribute 'log_values'"
      - the Sequence has length 0
      - The PyDataset has length 0
    fix: "the data is empty, or gave no batch: check its folder (one subfolder for each class), and that `steps_per_epoch` is at least 1"
    example: "ValueError: Unexpected result of `train_function` (Empty logs)."

  - id: jax-keras/numpy-too-new-for-tensorflow
    keyword: Cannot convert a symbolic Tensor
    fix: run `pip install 'numpy<1.20'`, or upgrade TensorFlow to 2.5 or later; in a loss of your own, use TensorFlow's operations in place of NumPy's
    example: "NotImplementedError: Cannot convert a symbolic Tensor (lstm/strided_slice:0) to a numpy array."

  - id: jax-keras/model-not-built
    keyword: [has not yet been built, has not created its variables yet, has never been called]
    fix: "build the model first: call it on one batch, or give it an `Input`"
    example: "ValueError: This model has not yet been built."

  - id: jax-keras/out-of-range-for-metric
    keyword: predictions must be
    fix: "give the metric probabilities: end the model in a sigmoid or softmax, or pass `from_logits=True`; NaN predictions fail the same check"
    example: "tensorflow.python.framework.errors_impl.InvalidArgumentError: assertion failed: [predictions must be >= 0]"

  - id: jax-keras/operand-types
    suggests: model.dtype-mismatch
    keyword:
      - that does not match type
      - but is a double tensor
      - Tensor conversion requested dtype
      - tensor but is a
    fix: cast the operands to one dtype with `tf.cast`; NumPy gives float64 and int64, and mixed precision float16
    example: "TypeError: Input 'y' of 'Mul' Op has type float64 that does not match type float32 of argument 'x'."

  - id: jax-keras/ptxas
    keyword: [ptxas returned an error, ptxas exited with non-zero, Failed to launch ptxas, "`ptxas` failed"]
    fix: install a `ptxas` of the framework's CUDA version that knows this GPU (the package `cuda-nvcc`), and put it first on `PATH`
    example: "jaxlib.xla_extension.XlaRuntimeError: INTERNAL: ptxas exited with non-zero error code 65280"

  - id: jax-keras/graph-shapes
    suggests: model.shape-mismatch
    keyword:
      - in both shapes must be equal
      - Dimensions must be equal
      - "`Concatenate` layer requires inputs with matching"
      - Inputs have incompatible shapes
    when: { not: { message: Assign } }
    fix:
      - text: give the last layer one unit for each class, and the labels the shape that the loss expects
        when: { message: (?i)loss|crossentropy|mean_squared }
      - use an input size that the model's strides divide (a multiple of 32), with `channels_last` and `padding="same"`, and the class count of the data
    example: "ValueError: Dimension 1 in both shapes must be equal, but are 44 and 45."

  - id: jax-keras/tpu-in-use
    suggests: env.no-gpu
    keyword: [TPU is already in use, /dev/accel0, /dev/vfio/, libtpu_lockfile]
    fix: "another process holds the TPU: end it or restart the notebook, and delete /tmp/libtpu_lockfile"
    example: "RuntimeError: Unable to initialize backend 'tpu': ABORTED: The TPU is already in use by process with pid 12."

  - id: jax-keras/batch-does-not-shard
    suggests: config.invalid
    keyword: [should be divisible by, local devices are available, must be divisible by the number of devices]
    when: { framework: jax }
    fix: make the batch size a multiple of the number of devices, drop the last short batch, and give the mesh as many devices as there are
    example:
      - "@/jax/_src/pjit.py check raise ValueError("
      - "ValueError: the global size of its dimension 0 should be divisible by 8, but it is equal to 4"

  - id: jax-keras/array-is-immutable
    suggests: code.exception
    keyword: JAX arrays are immutable
    fix: write `x = x.at[i].set(y)`
    example: "TypeError: JAX arrays are immutable and do not support in-place item assignment."

  - id: jax-keras/flax-parameters
    keyword: [ScopeParamShapeError, ScopeParamNotFoundError, ScopeCollectionNotFound, ModifyScopeVariableError]
    fix: apply the model with the variables, config and input shape that it was initialized or saved with, passing every collection (`params`, `batch_stats`) and `mutable=` for those that change
    example: "flax.errors.ScopeParamShapeError: Initializer expected to generate shape (4, 8) but got shape (2, 8)"

  - id: jax-keras/config-not-saved
    keyword: [must override `get_config`, must override get_config]
    fix: give that layer a `get_config`, or save only the weights (`save_weights_only=True`)
    example: "NotImplementedError: Layer Mine has arguments in `__init__` and therefore must override `get_config`."

  - id: jax-keras/name-exists-in-file
    keyword: name already exists
    when: { message: Unable to (?:synchronously )?create }
    fix: give each layer and weight a name of its own, and write to a new file; or save in the `.keras` or TensorFlow format
    example: "ValueError: Unable to create dataset (name already exists)"

  - id: jax-keras/session-closed
    keyword: Attempted to use a closed Session
    fix: move that call inside the `with` block that opens the session
    example: "RuntimeError: Attempted to use a closed Session."

  - id: jax-keras/not-compiled
    suggests: code.exception
    keyword: [must compile a model before, must compile your model before, "must call `compile()` before"]
    fix: "call `model.compile(optimizer, loss)` before `fit` or `evaluate`, also after loading it"
    example: "ValueError: You must compile a model before training/testing."

  - id: jax-keras/generator-has-targets
    suggests: code.exception
    keyword:
      - "`y` argument is not supported when using"
      - "`y` should not be passed"
      - "`validation_split` is only supported for"
    fix: "let the generator or dataset yield (inputs, targets), pass the other arguments of `fit` by keyword, and give `validation_data` its own"
    example: "ValueError: `y` argument is not supported when using python generator as input."

  - id: jax-keras/inputs-miscounted
    suggests: data.shape-mismatch
    keyword:
      - "input(s), but it received"
      - the list of Numpy arrays that you are passing
      - Output of generator should be a tuple
      - the generator must return a tuple
    fix: "give the model one array for each of its inputs, and let a generator yield tuples: `((x1, x2), y)`"
    example: 'ValueError: Layer "model" expects 2 input(s), but it received 1 input tensors.'

  - id: jax-keras/layer-names
    suggests: code.exception
    keyword: [All layer names should be unique, All operation names should be unique, No such layer]
    fix: "layers are numbered anew for each model that is built: call `keras.backend.clear_session()` first, or give the layers their own names and use those of `model.summary()`"
    example: "ValueError: No such layer: conv2d"

  - id: jax-keras/loss-without-gradient
    suggests: model.autograd
    keyword: "has `None` for gradient"
    fix: "keep `argmax`, `round` and NumPy out of the loss, and use every trainable weight in the output"
    example: "ValueError: An operation has `None` for gradient."

  - id: jax-keras/variable-scope
    suggests: code.exception
    keyword: was not created with tf.get_variable
    fix: "open that scope with `reuse=tf.AUTO_REUSE`, and create the optimizer outside a reusing scope"
    example: "ValueError: Variable conv1/weights does not exist, or was not created with tf.get_variable()."

  - id: jax-keras/nothing-to-save
    suggests: code.exception
    keyword: [No variables to save, No variables to optimize]
    fix: "build the model before the saver or optimizer, and check that the scope which selects its variables matches some"
    example: "ValueError: No variables to save"

  - id: jax-keras/devices-set-late
    suggests: code.exception
    keyword: cannot be modified after being initialized
    fix: "set memory growth and visible devices right after importing TensorFlow, before any other use of it; in a notebook, restart the kernel"
    example: "RuntimeError: Physical devices cannot be modified after being initialized"

  - id: jax-keras/weights-for-a-model
    suggests: checkpoint.mismatch
    keyword: [No model found in config file, No model config found in the file, Cannot create group in read only mode]
    fix: "the file holds only weights: build the model, then call `load_weights`"
    example: "ValueError: No model found in config file."

  - id: jax-keras/accuracy-renamed
    suggests: env.package-version
    keyword: "KeyError: 'acc'"
    when: { source: 'history\b|\blogs\b', not: { framework: torch } }
    fix: "Keras names the metric as it was compiled: write `accuracy` and `val_accuracy` for `acc` and `val_acc`"
    example:
      - /project/train.py main best = max(run.history['acc'])
      - "KeyError: 'acc'"

  - id: jax-keras/joined-sizes
    keyword: [All dimensions except, "ConcatOp : Dimension"]
    fix: "use an input whose height and width are multiples of the model's total stride (32, or 64), so that skip connections line up"
    example: "InvalidArgumentError: All dimensions except 3 must match. Input 1 has shape [1 13 13 656] and doesn't match input 0 with shape [1 12 12 240]."

  - id: jax-keras/channels-do-not-split
    suggests: data.shape-mismatch
    keyword: [should evenly divide the split dimension, must have 3 channels]
    fix: "if it is an image, convert it to RGB with three channels; if it is the batch, make {batchSize} a multiple of the number of GPUs"
    example: "InvalidArgumentError: Number of ways to split should evenly divide the split dimension, but got split_dim 2 (size = 4) and num_split 3"

  - id: jax-keras/symbolic-has-no-value
    suggests: code.exception
    keyword: "Tensor' object has no attribute 'numpy'"
    when: { not: { framework: torch } }
    fix: "a traced tensor has no value yet: use TensorFlow's own operations there, wrap the code in `tf.py_function`, or compile with `run_eagerly=True`"
    example: "AttributeError: 'Tensor' object has no attribute 'numpy'"
