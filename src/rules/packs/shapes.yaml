# Layers and tensors that disagree inside the model.
rules:
  - id: shapes/batch-norm-of-one
    keyword: Expected more than 1 value per channel
    pattern: ^(?:[^\n]{0,200}?got input size (?:torch\.Size\()?(?<shape>\[[\d, ]{1,60}\]))?
    when: { warning: false }
    role: fault
    suggests: { model.batchnorm-single-sample: confirmed }
    because: batch norm was given a tensor of shape {shape} while training
    fix:
      - use at least 2 samples on each GPU, and set drop_last=True so that the last batch is never a single one
    source: "pytorch: torch/nn/functional.py"
    matches:
      - "ValueError: Expected more than 1 value per channel when training, got input size torch.Size([1, 256, 1, 1])"
    misses:
      - "WARNING: skipping the last batch: Expected more than 1 value per channel when training"

  - id: shapes/confusion-matrix-overflow
    keyword: [cannot reshape array of size, is invalid for input of size]
    when:
      raised: true
      lastFrame:
        { mentions: 'bincount|_hist\b|confusion|generate_matrix|\(((?:\w{1,12}\.)?n(?:um)?_class(?:es)?), \1\)' }
    role: symptom
    suggests: { data.label-out-of-range: likely, data.shape-mismatch: possible }
    overrides: shapes/tensors-disagree-in-loss
    because: the confusion matrix came out larger than classes x classes, as it does when a label is too large
    source: "numpy: numpy/_core/src/multiarray/shape.c"
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/score.py", line 9, in fast_hist
        ValueError: cannot reshape array of size 512 into shape (2,2)

  - id: shapes/convolution-channels
    keyword: expected input[
    pattern: expected input\[[\d, ]{1,60}\] to have (?<wanted>\d+) channels, but got (?<got>\d+) channels
    role: fault
    suggests: { model.shape-mismatch: likely, data.shape-mismatch: possible }
    because: a convolution made for {wanted} channels was given {got}
    fix:
      - set that layer's in_channels to {got}, or make the layer before it give {wanted}
      - if it is the first layer, prepare the input or its features with {wanted} channels
    source: "pytorch: aten/src/ATen/native/Convolution.cpp"
    matches:
      - "RuntimeError: Given groups=1, weight of size [64, 256, 1, 1], expected input[2, 512, 8, 8] to have 256 channels, but got 512 channels instead"

  # Only a first layer takes one or three channels.
  - id: shapes/image-channels
    keyword: expected input[
    pattern: to have (?<wanted>[13]) channels, but got (?<got>[1-4]) channels
    role: fault
    suggests: { data.shape-mismatch: likely, model.shape-mismatch: possible }
    overrides: shapes/convolution-channels
    because: the model takes images of {wanted} channels and was given {got}
    fix:
      - convert the images to {wanted} channels as they are loaded, or set the model's in_channels to {got}
    source: "pytorch: aten/src/ATen/native/Convolution.cpp"
    matches:
      - "RuntimeError: Given groups=1, weight of size [64, 3, 7, 7], expected input[1, 4, 32, 32] to have 3 channels, but got 4 channels instead"

  - id: shapes/instance-norm-of-one
    keyword: Expected more than 1 spatial element
    when: { raised: true }
    role: fault
    suggests: { model.batchnorm-single-sample: likely, model.shape-mismatch: possible }
    because: a normalisation layer met a feature map of a single value
    fix:
      - use larger inputs, or fewer downsampling steps before that layer
    source: "pytorch: torch/nn/functional.py"
    matches:
      - "ValueError: Expected more than 1 spatial element when training"

  - id: shapes/layer-refuses-shape
    keyword:
      - number of dims don't match in permute
      - selected index k out of range
      - Given normalized_shape=
      - running_mean should contain
      - Kernel size can't be greater
      - Output size is too small
      - input.size(-1) must be equal to input_size
      - Expected hidden
      - was expecting embedding dimension
      - -dimensional input for
      - (unbatched) or
      - D input (got
      - Expected size for first two dimensions of batch2
      - Expected weight to be
      - Negative dimension size caused
      - layer requires inputs with matching shapes
      - ScopeParamShapeError
      - dot_general requires
      - The number of input's channels should be equal
      - channel size mismatch
      - EinopsError
      - Wrong input shape height
    when: { raised: true }
    role: fault
    suggests: { model.shape-mismatch: likely, data.shape-mismatch: possible, config.invalid: possible }
    because: a layer was given a tensor of a shape that it was not made for
    fix:
      - print the input's shape in the innermost frame of your model and compare it with that layer's arguments
    source: "pytorch: aten/src/ATen/native/Normalization.cpp"
    matches:
      - "RuntimeError: running_mean should contain 64 elements not 128"

  - id: shapes/matrix-shapes
    keyword: [shapes cannot be multiplied, "size mismatch, m1:", mat1 dim 1 must match]
    pattern: ^(?:[^\n]{0,200}?\(\d+x(?<got>\d+) and (?<wanted>\d+)x\d+\))?
    when: { warning: false }
    role: fault
    suggests: { model.shape-mismatch: likely, data.shape-mismatch: possible }
    because: a layer made for {wanted} features was given {got}
    fix:
      - set that layer's in_features to {got}, or use the input size that the model was designed for
    source: "pytorch: aten/src/ATen/native/LinearAlgebra.cpp"
    matches:
      - "RuntimeError: mat1 and mat2 shapes cannot be multiplied (32x800 and 400x120)"

  - id: shapes/tensors-disagree
    keyword: &tensors-disagree-words
      - must match the size of tensor
      - Sizes of tensors must match
      - is invalid for input of size
      - is invalid for input with
      - must match the existing size
      - The shape of the mask
      - doesn't match the broadcast shape
      - cannot be broadcast to
      - could not be broadcast
      - could not broadcast input
      - Dimension out of range
      - Incompatible shapes
      - incompatible shapes
      - Dimensions must be equal
      - Broadcast dimension mismatch
      - cannot reshape array of size
      - must have same number of dimensions
      - boolean index did not match
      - too many indices for
    pattern: ^(?:[^\n]{0,200}?tensor a \((?<a>\d+)\) must match the size of tensor b \((?<b>\d+)\) at non-singleton dimension (?<axis>\d+))?
    unless: 0-dimensional
    when: { raised: true, noFrame: { zone: restore }, notLastFrame: { source: 'torch\.stack\(' } }
    role: symptom
    suggests: { model.shape-mismatch: likely, data.shape-mismatch: possible, config.invalid: possible }
    because: two tensors have sizes {a} and {b} in dimension {axis}
    fix:
      - print the shapes of the operands in the innermost frame, and give them one shape; a reduction needs `keepdim=True` to keep its axis
    source: "pytorch: aten/src/ATen/ExpandUtils.cpp"
    matches:
      - "RuntimeError: The size of tensor a (32) must match the size of tensor b (31) at non-singleton dimension 3"

  - id: shapes/tensors-disagree-in-loader
    keyword: *tensors-disagree-words
    when: { raised: true, frame: { zone: data } }
    role: symptom
    suggests: { data.shape-mismatch: likely, data.corrupt-file: possible, code.exception: possible }
    because: a sample had an unexpected shape while it was being loaded
    fix:
      - print the path and shape of the failing sample; grey and RGBA images need .convert("RGB")
    source: "torchvision: torchvision/transforms/_functional_tensor.py"
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/set.py", line 9, in __getitem__
        RuntimeError: output with shape [1, 28, 28] doesn't match the broadcast shape [3, 28, 28]

  - id: shapes/tensors-disagree-in-loss
    keyword:
      - must match the size of tensor
      - Sizes of tensors must match
      - is invalid for input of size
      - must match the existing size
      - The shape of the mask
      - doesn't match the broadcast shape
      - cannot be broadcast to
      - could not be broadcast
      - could not broadcast input
      - Dimension out of range
      - Incompatible shapes
      - incompatible shapes
      - Dimensions must be equal
      - Broadcast dimension mismatch
      - cannot reshape array of size
      - must have same number of dimensions
      - boolean index did not match
      - too many indices for
      - are incompatible
    # Where one of the two is flat, the code has reshaped it.
    unless: 'shape of the mask \[\d{1,12}\] |indexed tensor \[\d{1,12}, 1\]'
    when:
      raised: true
      nearFrame: { zone: loss }
      # The loss has called a network, or lays out the prediction alone.
      notLastFrame:
        { function: forward, source: 'torch\.cat\(|\b(?:out\w{0,4}|pred\w{0,8}|logits)\.(?:view|reshape)\(' }
    role: symptom
    suggests:
      data.shape-mismatch: likely
      model.shape-mismatch: possible
      data.label-out-of-range: possible
    because: the prediction and the target disagree in shape in a loss or a metric
    fix:
      - print the shapes of the prediction and the target; a mask needs one channel and the size of its image
    source: "mmsegmentation: mmseg/evaluation/metrics/iou_metric.py"
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/iou_metric.py", line 9, in intersect_and_union
        IndexError: The shape of the mask [64, 64, 3] at index 2 does not match

  - id: shapes/arrays-disagree
    keyword:
      - "could not be broadcast"
      - "could not broadcast input"
      - "cannot reshape array of size"
      - "boolean index did not match"
      - "too many indices for array"
    unless: "0-dimensional"
    when:
      {
        raised: true,
        noFrame:
          [
            { zone: [restore, forward] },
            { function: ^read_array },
            { mentions: 'bincount|_hist\b|confusion|generate_matrix|fromfile|frombuffer' },
          ],
      }
    role: symptom
    suggests: { data.shape-mismatch: likely, model.shape-mismatch: possible, code.exception: possible }
    overrides: shapes/tensors-disagree
    because: NumPy arrays disagree in shape, and those hold samples or their labels more often than a model's tensors
    source: "numpy: numpy/_core/src/multiarray/nditer_constr.c"
    matches:
      - "ValueError: operands could not be broadcast together with shapes (64,64) (3,)"
