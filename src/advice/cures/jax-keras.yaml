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
      - "/work/train.py step if x > 0:"
      - "jax.errors.TracerBoolConversionError: Attempted boolean conversion of traced array"

  - id: jax-keras/leaked-tracer
    keyword: UnexpectedTracerError
    fix: "a traced value was kept in an attribute or global: return it from the transformed function instead; `JAX_CHECK_TRACER_LEAKS=1` finds the place"
    example: "jax.errors.UnexpectedTracerError: Encountered an unexpected tracer."

  - id: jax-keras/donated-buffer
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
    keyword: Checkpoint path should be absolute
    fix: give the checkpoint folder through `os.path.abspath`
    example: "ValueError: Checkpoint path should be absolute. Got ckpt/1"

  - id: jax-keras/keras-suffix
    keyword: [must end in `.keras`, must end in `.weights.h5`, Invalid filepath extension for saving]
    fix: end the file's name in `.keras` for a whole model, or `.weights.h5` for weights; `model.export` writes a SavedModel
    example: "ValueError: The filepath provided must end in `.keras` (Keras model format)."

  - id: jax-keras/keras-two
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
    keyword: [A KerasTensor cannot be used, KerasTensor is symbolic]
    fix: use `keras.ops` in place of the backend's function, or wrap the call in a `Layer`; code for Keras 2 runs with tf-keras and `TF_USE_LEGACY_KERAS=1`
    example: "ValueError: A KerasTensor cannot be used as input to a TensorFlow function."

  - id: jax-keras/custom-object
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
      - module 'tensorflow' has no attribute 'Session'
      - module 'tensorflow' has no attribute 'placeholder'
    fix: "this is TensorFlow 1 code: `import tensorflow.compat.v1 as tf` and call `tf.disable_v2_behavior()`, or install TensorFlow 1.15"
    example: "RuntimeError: tf.placeholder() is not compatible with eager execution."

  - id: jax-keras/ctc-blank
    keyword: [Saw a non-null label, All labels must be nonnegative integers]
    fix: "CTC keeps the last class for the blank: give the output layer one more unit than the largest label plus one"
    example: "tensorflow.python.framework.errors_impl.InvalidArgumentError: Saw a non-null label (index >= num_classes - 1) following a null label"

  - id: jax-keras/ctc-too-short
    keyword: Not enough time for target transition sequence
    fix: "a transcript is longer than its input after downsampling: drop such samples, or pass `ignore_longer_outputs_than_inputs=True`"
    example: "tensorflow.python.framework.errors_impl.InvalidArgumentError: Not enough time for target transition sequence (required: 30, available: 20)"

  - id: jax-keras/checkpoint-of-other-graph
    keyword: [Assign requires shapes of both tensors to match, not found in checkpoint]
    fix: "the checkpoint is of another model or class count: empty the output folder that it resumes from, or leave those variables out of the restore"
    example: "tensorflow.python.framework.errors_impl.InvalidArgumentError: Assign requires shapes of both tensors to match. lhs shape= [3] rhs shape= [91]"
