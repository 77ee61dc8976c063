# TensorFlow and Keras. A graph error states its reason dozens of lines below "Graph execution error", so many of
# these also match a lone line.
rules:
  - id: tensorflow/convolution-failed
    keyword:
      - Failed to get convolution algorithm
      - DNN library is not found
      - DNN library initialization failed
      - Fail to find the dnn implementation
    role: symptom
    suggests: { env.library-conflict: possible, memory.gpu-oom: possible, env.driver-mismatch: possible }
    because: cuDNN did not start; the lines above this one say why
    tests:
      memory.gpu-oom: "rerun with TF_FORCE_GPU_ALLOW_GROWTH=true (JAX: XLA_PYTHON_CLIENT_PREALLOCATE=false), which leaves cuDNN room to start"
      env.library-conflict: rerun with LD_LIBRARY_PATH unset, so that the framework loads the CUDA libraries that it was installed with
      env.arch-unsupported: "run `firstfault env`: a build for CUDA 10 cannot drive an Ampere or newer GPU"
      data.label-out-of-range: run the failing batch on the CPU, where a bad label or index raises an error that gives its value
      data.index-out-of-range: run the failing batch on the CPU, where a bad label or index raises an error that gives its value
      kernel.defect: rerun with torch.backends.cudnn.enabled = False, or on another version of the framework
    source: "tensorflow: tensorflow/core/kernels/conv_ops_gpu.cc"
    matches:
      - "UnknownError: Failed to get convolution algorithm. This is probably because cuDNN failed to initialize"

  - id: tensorflow/has-no-such-gpu
    keyword: Cannot assign a device
    pattern: no devices matching that specification|but available devices are
    role: fault
    suggests:
      env.no-gpu: likely
      distributed.device-assignment: possible
      env.library-conflict: possible
    because: an operation is pinned to a GPU that TensorFlow has not registered
    fix:
      - print tf.config.list_physical_devices('GPU'); if it is empty, the start-up lines name the library or driver that is missing
    source: https://github.com/tensorflow/tensorflow/issues/8093
    matches:
      - "InvalidArgumentError: Cannot assign a device for operation a: node was explicitly assigned to /device:GPU:0 but available devices are [ /device:CPU:0 ]"

  - id: tensorflow/host-out-of-memory
    keyword: OOM when allocating
    pattern: allocator (?:mkl)?cpu
    role: fault
    suggests: { memory.host-oom: confirmed }
    because: TensorFlow's CPU allocator found no room for a tensor
    source: "tensorflow: tensorflow/core/framework/op_kernel.cc"
    matches:
      - "ResourceExhaustedError: OOM when allocating tensor with shape[90000,90000] and type float on /device:CPU:0 by allocator cpu"
    misses:
      - "ResourceExhaustedError: OOM when allocating tensor with shape[32,256] and type float on /device:GPU:0 by allocator GPU_0_bfc"

  - id: tensorflow/out-of-memory
    keyword: [OOM when allocating, Dst tensor is not initialized, failed to allocate memory]
    pattern: OOM when allocating tensor (?:with|of) shape ?(?<shape>\[[\d, ]{0,80}\])|OOM when allocating|Dst tensor is not|(?:ResourceExhausted|RESOURCE_EXHAUSTED|\}\}).{0,200}failed to allocate memory
    unless: allocator (?:mkl)?cpu
    role: fault
    suggests: { memory.gpu-oom: confirmed }
    because: TensorFlow found no room on the GPU for a tensor
    fix:
      - "shrink the tensor of shape {shape}: its first dimension is usually the batch"
      - lower the batch size per GPU or the input size, and make up for it with gradient accumulation
    source: "tensorflow: tensorflow/core/framework/op_kernel.cc"
    matches:
      - "ResourceExhaustedError: OOM when allocating tensor with shape[32,256,128,128] and type float on /device:GPU:0 by allocator GPU_0_bfc"
    misses:
      - "ResourceExhaustedError: OOM when allocating tensor with shape[90000,90000] and type float on /device:CPU:0 by allocator cpu"

  - id: tensorflow/factories
    keyword: [Unable to register cu, computation placer already registered]
    unless: &factories-unless '^[\w.:]{0,80}(?:Error|Exception):'
    role: harmless
    because: TensorFlow registering its CUDA plugins twice
    source: "xla: xla/stream_executor/cuda/cuda_dnn.cc"
    matches:
      - "Unable to register cuDNN factory: Attempting to register factory for plugin cuDNN when one has already been registered"

  - id: tensorflow/optional-library
    keyword: Could not load dynamic library
    pattern: nvinfer|cudart|libcuda\.|nvcuda
    role: harmless
    because: TensorFlow looking for GPU libraries at import, as it does even under TensorBoard
    source: "tensorflow: tensorflow/stream_executor/platform/default/dso_loader.cc"
    matches:
      - "Could not load dynamic library 'libnvinfer.so.7'; dlerror: libnvinfer.so.7: cannot open shared object file"

  - id: tensorflow/start-up
    keyword:
      - TF-TRT Warning
      - TensorFlow binary is optimized
      - oneDNN custom operations are on
      - successful NUMA node read
      - Ignore above cudart dlerror
      - absl::InitializeLog()
    unless: *factories-unless
    role: harmless
    because: TensorFlow's start-up notices
    source: "tensorflow: tensorflow/core/platform/cpu_feature_guard.cc"
    matches:
      - "TF-TRT Warning: Could not find TensorRT"

  - id: tensorflow/keras-input-shape
    keyword:
      - is incompatible with the layer
      - is incompatible with layer
      - Error when checking input
      - Cannot feed value of shape
    when: { warning: false }
    role: fault
    suggests: { model.shape-mismatch: likely, data.shape-mismatch: possible }
    because: a Keras layer was given another shape than it was built for
    fix:
      - compare model.summary() with the shape of one batch; the declared input shape leaves out the batch axis
    source: "keras: keras/src/layers/input_spec.py"
    matches:
      - 'ValueError: Input 0 of layer "dense" is incompatible with the layer: expected axis -1 to have value 8'

  - id: tensorflow/keras-weights-damaged
    keyword: [file signature not found, "truncated file: eof", BadZipFile, bad object header]
    when:
      raised: true
      frame: { function: ^(?:load_weights|load_model|load_checkpoint)$ }
    role: fault
    suggests: { checkpoint.corrupt: likely }
    because: the weights file is cut short or has another format than its name says
    source: "hdf5: src/H5Fsuper.c"
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/keras/saving.py", line 9, in load_weights
        OSError: Unable to open file (file signature not found)

  - id: tensorflow/record-file-damaged
    keyword:
      - corrupted record at
      - truncated record at
      - Could not parse example input
      - Can't parse serialized Example
      - is required but could not be found
    when: { raised: true }
    role: fault
    suggests: { data.corrupt-file: confirmed }
    because: a TFRecord file is damaged, or does not hold the features that the parser expects
    fix:
      - write the records again, and check that the reader's compression_type and features match the writer's
    source: "tensorflow: tensorflow/core/lib/io/record_reader.cc"
    matches:
      - "DataLossError: corrupted record at 0"
    misses:
      - "WARNING: ignoring a corrupted record at 81920"

  - id: tensorflow/batch-shapes
    keyword: [Cannot batch tensors with different shapes, Cannot add tensor to the batch]
    when: { warning: false }
    role: fault
    suggests: { data.shape-mismatch: confirmed }
    because: one batch holds samples of different shapes
    fix:
      - resize the samples before batch(), or use padded_batch()
    source: https://github.com/keras-team/tf-keras/issues/66
    matches:
      - "(1) INVALID_ARGUMENT:  Cannot batch tensors with different shapes in component 0."
    misses:
      - 'If you see "Cannot batch tensors with different shapes", use padded_batch'

  - id: tensorflow/image-undecodable
    keyword:
      - Invalid JPEG data
      - Unknown image file format
      - Invalid PNG
      - jpeg::Uncompress failed
      - Trying to decode BMP
      - Number of channels inherent in the image
    when: { warning: false }
    role: fault
    suggests: { data.corrupt-file: confirmed }
    because: an image is damaged, or has another format than its extension says
    fix:
      - run tf.io.decode_image on every file once, and replace those that raise
    source: "tensorflow: tensorflow/core/kernels/image/decode_image_op.cc"
    matches:
      - Unknown image file format. One of JPEG, PNG, GIF, BMP required.
    misses:
      - "WARNING: skipping cat.gif: Unknown image file format"

  - id: tensorflow/index-out-of-range
    keyword: "is not in [0, "
    pattern: indices\[[\d, ]{0,40}\] = (?<index>-?\d+) is not in \[0, (?<size>\d+)\)
    when: { warning: false }
    role: fault
    suggests: { data.index-out-of-range: confirmed }
    because: index {index} was looked up in a table of {size} rows
    fix:
      - raise the embedding's size (`input_dim`, the vocabulary size) to the largest id + 1, or renumber the ids from 0
    source: "tensorflow: tensorflow/core/kernels/gather_op.cc"
    matches:
      - indices[3,12] = 5000 is not in [0, 5000)
    misses:
      - "ValueError: dropout 1.5 is not in [0, 1)"

  - id: tensorflow/label-out-of-range
    keyword: Received a label value of
    pattern: Received a label value of (?<label>-?\d+) which is outside the valid range of \[0, (?<classes>\d+)\)
    role: fault
    suggests: { data.label-out-of-range: confirmed }
    because: the loss met the label {label}, but the model has {classes} outputs
    fix:
      - give the last layer one unit for each class, and number the labels from 0
    source: "tensorflow: tensorflow/core/kernels/sparse_xent_op.cc"
    matches:
      - "Received a label value of 7 which is outside the valid range of [0, 7).  Label values: 1 7 3"
    misses:
      - "ValueError: Received a label value of type str"

  - id: tensorflow/label-shape
    keyword: [logits and labels must, "`logits` and `labels` must"]
    when: { warning: false }
    role: fault
    suggests: { data.shape-mismatch: likely, model.shape-mismatch: possible, config.invalid: possible }
    because: the labels do not have the shape that the loss expects for the model's output
    fix:
      - use sparse_categorical_crossentropy for class ids and categorical_crossentropy for one-hot labels, with one output unit for each class
    source: "tensorflow: tensorflow/core/kernels/xent_op.cc"
    matches:
      - "logits and labels must be broadcastable: logits_size=[32,4] labels_size=[32,5]"

  - id: tensorflow/operand-shapes
    keyword:
      - Matrix size-incompatible
      - required broadcastable shapes
      - Input to reshape is a tensor with
      - "Incompatible shapes: ["
      - "ConcatOp : Dimension"
      - input depth must be evenly divisible
    when:
      warning: false
      noFrame: { function: '^(?:\w{0,30}_loss|\w{0,30}crossentropy)$' }
    role: symptom
    suggests: { model.shape-mismatch: likely, data.shape-mismatch: possible }
    because: an operation in the graph was given tensors whose shapes disagree
    fix:
      - compare model.summary() with the shapes of one batch. run_eagerly=True shows the line
    source: "tensorflow: tensorflow/core/kernels/cwise_ops_common.cc"
    matches:
      - "Incompatible shapes: [32,10] vs. [32,8]"

  - id: tensorflow/asserted-sizes-differ
    keyword: Condition x == y did not hold
    pattern: '\[x \([^)\n]{1,200}(?:Shape|strided_slice)[^)\n]{0,20}\) = \] ?(?<first>\[[\d ]{1,40}\]) \[y \([^)\n]{1,200}\) = \] ?(?<second>\[[\d ]{1,40}\])'
    when: { warning: false }
    role: symptom
    suggests: { data.shape-mismatch: likely, model.shape-mismatch: possible }
    because: the graph checks that two sizes are equal, and they are {first} and {second}
    fix:
      - "give the model's output and its target the same length and shape: pad or truncate the samples, or correct the setting that gives {first} or {second}"
    source: "tensorflow: tensorflow/python/ops/check_ops.py"
    matches:
      - "InvalidArgumentError: assertion failed: [Condition x == y did not hold element-wise:] [x (loss/Shape_1:0) = ] [8 1] [y (loss/strided_slice:0) = ] [8 20]"

  - id: tensorflow/traced-value-misused
    keyword:
      - Tracer
      - ConcretizationTypeError
      - OperatorNotAllowedInGraphError
      - NonConcreteBooleanIndexError
      - A KerasTensor cannot be used
      - Graph disconnected
    pattern: Tracer\w{0,30}Error|Concret|NotAllowedInGraph|KerasTensor|disconnected
    when: { raised: true }
    role: fault
    suggests: { code.exception: likely, env.package-version: possible }
    because: code that is traced into a graph used a symbolic tensor as if it had a value
    fix:
      - use the framework's own operations there, not NumPy or Python's if
    source: "jax: jax/_src/errors.py"
    matches:
      - "jax.errors.TracerArrayConversionError: The numpy.ndarray conversion method __array__() was called on traced array with shape bfloat16[1]."

  - id: tensorflow/graph-misused
    keyword:
      - "Attempting to use uninitialized value"
      - "You must feed a value for placeholder"
      - "is not an element of this graph"
      - "must be from the same graph"
      - "already exists, disallowed"
      - "Attempted to use a closed Session"
      - "Fetch argument"
      - "only supports singleton tf.Variables"
      - "tried to create variables on non-first call"
      - "You must compile"
      - "Cannot interpret feed_dict key"
      - "is out of scope and cannot be used"
      - "ScopeParamNotFoundError"
      - "InvalidRngError"
      - "AssignSubModuleError"
      - "Non-hashable static arguments"
      - "Array has been deleted"
    when: { raised: true }
    role: fault
    suggests: { code.exception: likely, env.package-version: possible }
    because: the code uses the framework's graph or variables in a way that it does not allow
    source: "tensorflow: tensorflow/python/client/session.py"
    matches:
      - "FailedPreconditionError: Attempting to use uninitialized value conv1/bias"

  - id: tensorflow/assigned-weights-differ
    keyword:
      - "(op: 'Assign"
      - "op:'Assign"
      - "{{node Assign"
      - "Cannot assign to variable"
      - "Cannot assign value to variable"
    pattern: "[Ss]hape"
    when: { raised: true }
    role: fault
    suggests: { checkpoint.mismatch: likely, model.shape-mismatch: possible }
    because: a saved weight has another shape than the variable that it is assigned to
    source: "tensorflow: tensorflow/python/framework/ops.py"
    matches:
      - "ValueError: Dimension 0 in both shapes must be equal, but are 1 and 80. Shapes are [1,8] and [80,8]. for 'Assign_12' (op: 'Assign') with input shapes: [1,8], [80,8]."
