cures:
  - id: tensors/view-needs-contiguous
    keyword: view size is not compatible
    fix: replace `.view(...)` with `.reshape(...)` at {place}, or call `.contiguous()` first
    example:
      - /project/net.py forward x = x.view(-1)
      - "RuntimeError: view size is not compatible with input tensor's size and stride"

  - id: tensors/zero-dim-index
    keyword: invalid index of a 0-dim tensor
    fix: write `.item()` in place of `.data[0]` or `[0]` at {place}
    example:
      - /project/train.py train total += loss.data[0]
      - "IndexError: invalid index of a 0-dim tensor."

  - id: tensors/loss-is-no-scalar
    keyword: implicitly created only for scalar outputs
    fix: "reduce the loss first: `loss.mean().backward()`; DataParallel returns one value for each GPU"
    example: "RuntimeError: grad can be implicitly created only for scalar outputs"

  - id: tensors/many-values-as-one
    suggests: code.exception
    keyword:
      - only one element tensors can be converted
      - cannot be converted to Scalar
      - Boolean value of Tensor with more than one
      - truth value of an array with more
    fix:
      - "the code at {site} expects one value and got several: reduce it (`.mean()`, `.any()`), or use `torch.stack` for a list of tensors"
      - text: if it was written for a batch size of 1 on one GPU, run it so
        when: { not: { message: Boolean|truth } }
      - text: "create the loss before calling it: `nn.CrossEntropyLoss()(output, target)`"
        when: { stack: _reduction\.py }
    example:
      - /project/net.py forward n = t.item()
      - "ValueError: only one element tensors can be converted to Python scalars"

  - id: tensors/numpy-of-graph
    keyword: [numpy() on Tensor that requires grad, numpy() on Variable that requires grad]
    fix: write `tensor.detach().cpu().numpy()`
    example: "RuntimeError: Can't call numpy() on Tensor that requires grad."

  - id: tensors/numpy-lacks-bfloat16
    keyword: unsupported ScalarType BFloat16
    fix: call `.float()` before `.numpy()`
    example: "TypeError: Got unsupported ScalarType BFloat16"

  - id: tensors/negative-stride
    suggests: code.exception
    keyword: [numpy array is negative, numpy array are negative]
    fix: "copy the flipped array first: `np.ascontiguousarray(array)` or `array.copy()`"
    example: "ValueError: At least one stride in the given numpy array is negative"

  - id: tensors/leaf-changed
    keyword: leaf Variable that requires grad
    fix: change the parameter under `with torch.no_grad():`, or out of place, at {place}
    example:
      - /project/net.py init b[:, 4] += 1
      - "RuntimeError: a view of a leaf Variable that requires grad is being used in an in-place operation."

  - id: tensors/view-changed
    keyword: is a view and is being modified inplace
    fix: "`.clone()` that tensor first, or write the operation out of place (`x = x * y`, `inplace=False`)"
    example: "RuntimeError: Output 0 of SplitBackward0 is a view and is being modified inplace."

  - id: tensors/gradient-count
    keyword: returned an incorrect number of gradients
    when:
      message: function (?<name>\w{1,80}) returned an incorrect number of gradients \(expected (?<wanted>\d{1,3})
    fix: make `backward` of {name} return {wanted} values, one for each input of `forward`, with None for those that need no gradient
    example: "RuntimeError: function ScaleBackward returned an incorrect number of gradients (expected 2, got 1)"

  - id: tensors/no-backward
    suggests: model.autograd
    keyword: [NotImplementedError, You must implement either the backward]
    when: { source: \.backward\(|_forward_cls\.backward }
    fix: "a custom autograd function in the model has no `backward`: implement it, or use the version of that extension that the project names"
    example:
      - /project/train.py main loss.backward()
      - NotImplementedError

  - id: tensors/legacy-function
    keyword: Legacy autograd function with non-static forward
    fix: make `forward` and `backward` static methods and call `Function.apply(...)`; if it needs no gradient, call its `.forward(...)` directly
    example: "RuntimeError: Legacy autograd function with non-static forward method is deprecated."

  - id: tensors/inference-tensor
    suggests: model.autograd
    keyword: [Inference tensors cannot be saved for backward, update to inference tensor outside]
    fix: "that tensor was made under `inference_mode`, as in validation: `.clone()` it, or use `torch.no_grad()` (Lightning: `inference_mode=False`)"
    example: "RuntimeError: Inference tensors cannot be saved for backward."

  - id: tensors/rnn-in-eval
    keyword: RNN backward can only be called in training mode
    fix: call `model.train()` before the forward pass; validation left it in eval mode
    example: "RuntimeError: cudnn RNN backward can only be called in training mode"

  - id: tensors/lengths-on-gpu
    keyword: "'lengths' argument should be a 1D CPU"
    fix: pass `lengths.cpu()` to `pack_padded_sequence`
    example: "RuntimeError: 'lengths' argument should be a 1D CPU int64 tensor, but got 1D cuda:0 Long tensor"

  - id: tensors/mask-arithmetic
    suggests: env.package-version
    keyword:
      - operator, with a bool tensor
      - operator, with two bool tensors
      - only supports boolean masks
      - expected mask dtype to be Bool
    fix: make masks boolean with `.bool()`, and write `~mask` in place of `1 - mask`
    example: "RuntimeError: Subtraction, the `-` operator, with a bool tensor is not supported."

  - id: tensors/fill-overflows-half
    suggests: model.dtype-mismatch
    keyword:
      [cannot be converted to type Half, cannot be converted to type at::Half, cannot be converted to type c10::Half]
    fix: fill with `torch.finfo(x.dtype).min` in place of a constant such as -1e9, or {useBf16}
    example: "RuntimeError: value cannot be converted to type at::Half without overflow"

  - id: tensors/bce-under-autocast
    keyword: unsafe to autocast
    fix: use `BCEWithLogitsLoss` on the raw logits, or compute this loss in float32 outside autocast
    example: "RuntimeError: torch.nn.functional.binary_cross_entropy and torch.nn.BCELoss are unsafe to autocast."

  - id: tensors/half-on-cpu
    keyword: not implemented for 'Half'
    when: { message: _cpu|addmm_impl|LayerNormKernelImpl }
    fix: "half precision ran on the CPU: if there should be a GPU, install PyTorch's CUDA build and move the model there; else use float32 (fp16 off)"
    example: 'RuntimeError: "addmm_impl_cpu_" not implemented for ''Half'''

  - id: tensors/operator-lacks-half
    suggests: model.dtype-mismatch
    keyword: [not implemented for 'BFloat16', not implemented for 'Half']
    fix: run that operation in float32 (`.float()` on its input, outside autocast), or upgrade PyTorch, which gains such kernels
    example: 'RuntimeError: "triu_tril_cuda_template" not implemented for ''BFloat16'''

  - id: tensors/double-input
    keyword: Double
    causes: model.dtype-mismatch
    when: { message: "(?i)(?:same dtype|expected|should be the same)[^\\n]{0,100}", not: { message: Long } }
    fix: "NumPy made that data float64: convert it with `.float()` or `astype(np.float32)` in the dataset"
    example: "RuntimeError: mat1 and mat2 must have the same dtype, but got Double and Float"

  - id: tensors/mixed-precision
    keyword: [Half, BFloat16]
    causes: model.dtype-mismatch
    when: { message: "(?i)float\\b|FloatTensor|Half[^\\n]{1,40}BFloat16|BFloat16[^\\n]{1,40}Half" }
    fix:
      - load all parts of the model in one dtype, the one that the run's mixed precision uses, and run the forward pass under `torch.autocast`
      - "or cast the input at {place} to the weights' dtype: `x.to(weight.dtype)`"
    example: "RuntimeError: mat1 and mat2 must have the same dtype, but got Float and BFloat16"

  - id: tensors/indices-not-long
    keyword:
      - tensors used as indices must be
      - "to have one of the following scalar types: Long"
      - expected scalar type Long
      - Expected dtype int64 for index
      - only applicable to index tensor
    fix: cast the labels or indices to int64 with `.long()` at {place}
    example:
      - /project/train.py train loss = criterion(out, y)
      - "RuntimeError: expected scalar type Long but found Float"

  - id: tensors/target-not-float
    keyword: [Found dtype Long but expected Float, can't be cast to the desired output type Long]
    when: { zone: [loss, backward] }
    fix: "cast the targets with `.float()`: binary and regression losses take floats"
    example:
      - /project/train.py bce_loss loss = f(out, y)
      - "RuntimeError: result type Float can't be cast to the desired output type Long"

  - id: tensors/float-as-size
    suggests: code.exception
    keyword:
      - "'float' object cannot be interpreted as an integer"
      - slice indices must be integers
      - failed to coerce slice entry
      - must be tuple of ints, but found element of type float
      - integer argument expected, got float
      - "'numpy.float64' object cannot be interpreted"
    fix: "make that number an integer at {site}: divide with `//`, or wrap it in `int()`"
    example:
      - "/project/net.py forward for i in range(n / 2):"
      - "TypeError: 'float' object cannot be interpreted as an integer"

  - id: tensors/one-hot-target
    keyword: multi-target not supported
    fix: "give the loss class indices: `target.squeeze(1)` for a column, `target.argmax(1)` for one-hot labels"
    example: "RuntimeError: 0D or 1D target tensor expected, multi-target not supported"

  - id: tensors/input-too-small
    suggests: model.shape-mismatch
    keyword:
      - Kernel size can't be greater than actual input size
      - Output size is too small
      - smaller than kernel size
      - Padding size should be less than
      - Negative dimension size caused by
    fix: "the input is too small for the model's downsampling: raise {inputSize}, pad or drop short samples, and check the order of the axes"
    example: "RuntimeError: Calculated padded input size per channel: (2 x 2). Kernel size: (3 x 3). Kernel size can't be greater than actual input size"

  - id: tensors/crop-too-large
    suggests: data.shape-mismatch
    keyword:
      [
        Required crop size,
        empty range for randrange,
        low >= high,
        empty range in randrange,
        "'from' to be less than 'to'",
      ]
    fix:
      - text: "there are fewer samples than one batch: lower {batchSize}, or check the dataset's path"
        when: { source: batch }
      - text: "a sample is smaller than the crop, or the list is empty: lower the crop size, or resize, pad or drop such samples"
        when: { not: { source: batch } }
    example: "ValueError: Required crop size (256, 256) is larger than input image size (200, 180)"

  - id: tensors/too-few-to-sample
    keyword:
      [
        selected index k out of range,
        k not in range for dimension,
        larger sample than population,
        ample larger than population,
      ]
    fix: "there are fewer items than it picks at {place}: lower that number (`min(k, n)`), or supply more data, after checking that the dataset's path finds all of it"
    example:
      - /project/net.py forward top = scores.topk(k)
      - "RuntimeError: selected index k out of range"

  - id: tensors/grey-or-alpha
    keyword:
      - doesn't match the broadcast shape [3,
      - The size of tensor a (4) must match the size of tensor b (3) at non-singleton dimension 0
    fix: 'some images are grey or have an alpha channel: load them with `.convert("RGB")`, or give `Normalize` one value for each channel'
    example: "RuntimeError: output with shape [1, 28, 28] doesn't match the broadcast shape [3, 28, 28]"

  - id: tensors/skip-connection
    keyword: Sizes of tensors must match except in dimension
    when: { not: { uses: transformers, zone: [data, restore] } }
    causes: model.shape-mismatch
    fix:
      - text: "if they are an image's sides, use an input whose height and width the model's total stride divides (a multiple of 32, or 64): pad or resize it, or interpolate to the skip connection's size at {place}"
        when: { message: 'dimension 1\b' }
      - "tensors that are concatenated at {place} must have the same size in every other dimension: print their shapes, and correct the setting (batch, frames, channels or heads) that gives the odd one"
    example:
      - /project/unet.py forward x = torch.cat([x, skip], 1)
      - "RuntimeError: Sizes of tensors must match except in dimension 1. Expected size 24 but got size 25"

  - id: tensors/reshape-does-not-fit
    keyword: [is invalid for input of size, is invalid for input with]
    when:
      message: (?:shape|size) '(?<shape>\[[^\]]{1,80}\])' is invalid for input (?:of size|with) (?<size>\d{1,15})
      not: { zone: [load, restore], fact: confusion matrix }
    fix:
      - text: "set `filters` before each `[yolo]` layer to (classes + 5) * 3"
        when: { source: 'classes \+ 5' }
      - text: "the head and `config.vocab_size` disagree: after adding tokens, call `model.resize_token_embeddings(len(tokenizer))` on the whole model"
        when: { source: 'config\.vocab_size', uses: transformers }
      - text: "if {shape} ends in the vocabulary's size, the head has another: call `model.resize_token_embeddings(len(tokenizer))`"
        when: { message: 'shape ''\[-1, \d{5,6}\]', source: ^$ }
      - text: "the tensor is empty at {place}: find the filter, mask or split that left nothing, and skip that case"
        when: { message: &of-size-zero 'input (?:of size|with) 0\b' }
      - text: "{size} values do not fill {shape} at {place}: print the tensor's shape there to see which number the code assumes wrongly, such as the input size, the channels, the class count or the batch size"
        when: { not: { message: *of-size-zero } }
      - text: if only the last batch fails, take the batch size from `x.size(0)`, or set `drop_last=True`
        when: { not: { message: *of-size-zero } }
    example:
      - /project/net.py forward x = x.view(64, 400)
      - "RuntimeError: shape '[64, 400]' is invalid for input of size 12800"

  - id: tensors/sizes-disagree
    keyword: must match the size of tensor b
    causes: model.shape-mismatch
    when:
      message: tensor a \((?<a>[1-9]\d{0,11})\) must match the size of tensor b \((?<b>[1-9]\d{0,11})\) at non-singleton dimension (?<axis>\d)
    fix:
      - text: "if {limit} is the model's longest position, truncate inputs to it, or raise its maximum length"
        when: { message: '\((?<limit>512|1024|2048)\)[^\n]{0,80}dimension [13]', source: ^$ }
      - text: "{a} and {b} differ in height or width: resize the inputs to the resolution that the model is configured for, a multiple of its stride"
        when: { message: "dimension [23]", not: { uses: transformers } }
      - text: "the prediction and the target have {a} and {b} values: print both shapes, and make the model's output, its head or the target's layout fit the other"
        when: { zone: loss, message: dimension 0 }
      - text: "{a} and {b} differ in the first axis: if that is the batch, look for a short last batch (`drop_last=True`), or a sample with more or fewer items than the code assumes"
        when: { message: dimension 0, not: { uses: transformers } }
      - text: "{a} and {b} differ in channels, classes or length: set that number in the config to what the data has, and give output and target one shape"
        when: { message: dimension 1, not: { uses: transformers } }
      - text: "the lengths {a} and {b} differ: if truncation cut a sample, raise {maxLength}; in attention, set `use_cache=False` and use the transformers release that the model's code was written for"
        when: { uses: transformers }
      - text: "if it runs on one GPU, DataParallel splits or gathers that tensor: use DistributedDataParallel"
        when: { stack: data_parallel\.py|parallel_apply }
      - print both shapes at {place}
    example:
      - /project/net.py forward y = a + b
      - "RuntimeError: The size of tensor a (64) must match the size of tensor b (60) at non-singleton dimension 3"

  - id: tensors/no-samples
    keyword: num_samples=0
    fix:
      - "the dataset is empty: correct its path, and check the folder layout, the split's list and the file extensions that the loader looks for"
      - "if files are found, a filter drops them all: check the limits on length or size"
    example: "ValueError: num_samples should be a positive integer value, but got num_samples=0"

  - id: tensors/one-class
    suggests: data.invalid-values
    keyword: [Only one class present in y_true, least populated class in y]
    fix: "a split or batch lacks a class: compute the metric over the whole validation set, and split so that each class has samples in it"
    example: "ValueError: Only one class present in y_true. ROC AUC score is not defined in that case."

  - id: tensors/audio-unreadable
    keyword: [LibsndfileError, NoBackendError, Couldn't find appropriate backend]
    fix:
      - text: check that the audio file's path exists and that it opens; {noWorkers} to see its name
        when: { message: Libsndfile }
      - install ffmpeg and an up-to-date soundfile, or convert the audio to WAV
    example: "soundfile.LibsndfileError: Error opening 'a.wav': System error."

  - id: tensors/image-truncated
    keyword: image file is truncated
    fix: replace or remove the damaged image, which `firstfault check` on the folder finds; `ImageFile.LOAD_TRUNCATED_IMAGES = True` reads what is left of it
    example: "OSError: image file is truncated (3 bytes not processed)"

  - id: tensors/image-too-large
    keyword: DecompressionBombError
    fix: if the images are your own, set `PIL.Image.MAX_IMAGE_PIXELS = None`, or downscale them
    example: "PIL.Image.DecompressionBombError: Image size (200000000 pixels) exceeds limit"

  - id: tensors/ragged-array
    keyword: inhomogeneous shape
    fix:
      - "the items that become an array at {place} differ in shape: print each one's, and mend or pad the odd ones"
      - if they are meant to differ, pass `dtype=object`, as NumPy asks from 1.24 on, or install `numpy<1.24`
    example:
      - /project/data.py load a = np.array(rows)
      - "ValueError: setting an array element with a sequence. The requested array has an inhomogeneous shape after 1 dimensions."

  - id: tensors/integers-cannot-learn
    keyword: can require gradients
    fix: "integer tensors take no gradient: leave the weights of a quantized model frozen and train adapters, or load that part unquantized; cast any other tensor with `.float()`"
    example: "RuntimeError: only Tensors of floating point dtype can require gradients"

  - id: tensors/channels-last
    rules: shapes/convolution-channels
    when:
      message: 'expected input\[\d{1,6}, \d{2,6}, (?:\d{2,6}, (?<last>[134])|(?<middle>[134]), \d{2,6})\] to have (?:\k<last>|\k<middle>) channels'
    fix: "the channels are in the wrong axis: `permute` the images to (batch, channels, height, width), and only once"
    example: "RuntimeError: Given groups=1, weight of size [64, 3, 7, 7], expected input[8, 224, 224, 3] to have 3 channels, but got 224 channels instead"

  - id: tensors/einops
    keyword: EinopsError
    fix:
      - text: make the input's size a multiple of the patch size (image sides a multiple of 16 or 64), by resizing or padding it
        when: { message: can't divide }
      - text: "the tensor has another number of axes than the pattern names: drop the extra one with `squeeze`, or add the missing one with `unsqueeze`"
        when: { message: '[Ee]xpected \d{1,2} dim' }
      - text: give the model the input size that it was built for, or build it (`image_size`, feature map size, frames) for this input; the pattern in the message shows the axes
        when: { not: { message: "can't divide|[Ee]xpected \\d{1,2} dim" } }
    example: "einops.EinopsError: Shape mismatch, can't divide axis of length 85 in chunks of 2"

  - id: tensors/image-size-fixed
    suggests: model.shape-mismatch
    keyword: doesn't match model
    when: { message: Input (?:image )?(?:size|height|width) }
    fix: resize the inputs to the model's size, or create the model with that `img_size` (`interpolate_pos_encoding=True` in Transformers)
    example: "AssertionError: Input image size (256*256) doesn't match model (224*224)."

  - id: tensors/recurrent-sizes
    keyword: [Expected hidden, input.size(-1) must be equal to input_size]
    fix:
      - text: make the hidden state for each batch, shaped (layers × directions, batch, hidden), or set `drop_last=True`
        when: { message: hidden }
      - text: set the RNN's `input_size` to the number of features, the data's last axis
        when: { message: input_size }
    example: "RuntimeError: Expected hidden[0] size (2, 7, 64), got [2, 32, 64]"

  - id: tensors/instance-norm
    keyword: Expected more than 1 spatial element
    fix: "use a larger input (crop or patch size), or fewer downsampling steps: the feature map has shrunk to one element"
    example: "ValueError: Expected more than 1 spatial element when training, got input size torch.Size([8, 64, 1, 1])"

  - id: tensors/copy-of-graph
    suggests: model.autograd
    keyword: [support the deepcopy protocol, non-leaf tensor which requires_grad]
    fix: "a module keeps a computed tensor as an attribute: store it with `.detach()`, clear it before the copy, or use `parametrizations.weight_norm` in place of the old one"
    example: "RuntimeError: Only Tensors created explicitly by the user (graph leaves) support the deepcopy protocol at the moment"

  - id: tensors/checkpointed-block-frozen
    keyword: none of output has requires_grad
    fix: pass `use_reentrant=False` to the checkpoint, make its input require grad, or turn gradient checkpointing off for the frozen part
    example: "RuntimeError: none of output has requires_grad=True, this checkpoint() is not necessary"

  - id: tensors/unused-in-grad
    keyword: [appears to not have been used in the graph, One of the differentiated Tensors does not require grad]
    fix: pass `allow_unused=True`, or ask for gradients only of tensors that require grad and take part in the output; under `no_grad`, use `torch.enable_grad()`
    example: "RuntimeError: One of the differentiated Tensors appears to not have been used in the graph."

  - id: tensors/no-second-derivative
    suggests: model.autograd
    keyword: [is not implemented, Double backwards is not supported]
    when: { message: derivative for|Double backwards }
    fix:
      - text: "attention's fused kernels have no second derivative: run it under `sdpa_kernel(SDPBackend.MATH)`"
        when: { message: attention }
      - text: "cuDNN's RNN has no second derivative: run it under `torch.backends.cudnn.flags(enabled=False)`"
        when: { message: (?i)cudnn }
      - text: "that operation has no derivative in this PyTorch: upgrade it, replace the operation, or detach its input"
        when: { not: { message: (?i)attention|cudnn } }
    example: "RuntimeError: derivative for aten::grid_sampler_2d_backward is not implemented"

  - id: tensors/decomposition-gradient
    keyword: returned nan values
    when: { message: Svd|Eig|Symeig }
    fix: "the gradient of a decomposition is NaN where values repeat: add small noise to its input, use float64, or detach it"
    example: "RuntimeError: Function 'LinalgSvdBackward0' returned nan values in its 0th output."

  - id: tensors/integer-division
    suggests: code.exception
    keyword: [only integer tensors of a single element, Integer division of tensors using div]
    fix: "`/` gives floats in today's PyTorch: divide with `//`, or cast the index with `.long()` or `int()`; join a list of tensors with `torch.stack`"
    example: "TypeError: only integer tensors of a single element can be converted to an index"

  - id: tensors/argument-types
    keyword: received an invalid combination of arguments
    broad: true
    fix: "compare the types after `got` with those expected: pass options by keyword, sizes as ints, and arrays as tensors"
    example:
      - /project/net.py forward y = conv(x)
      - "TypeError: conv2d() received an invalid combination of arguments - got (numpy.ndarray, Parameter)"

  - id: tensors/forward-missing
    suggests: code.exception
    keyword: [is missing the required "forward" function, NotImplementedError]
    when: { stack: '_forward_unimplemented|torch/nn/modules/module\.py:forward:' }
    fix: define `forward` in that module, spelt so and indented inside the class; a `ModuleList` is looped over, not called
    example:
      - "@/torch/nn/modules/module.py _forward_unimplemented raise NotImplementedError"
      - NotImplementedError

  - id: tensors/init-not-called
    suggests: code.exception
    keyword: before Module.__init__() call
    fix: call `super().__init__()` first in the constructor
    example: "AttributeError: cannot assign module before Module.__init__() call"

  - id: tensors/scaler-order
    suggests: model.autograd
    keyword: [unscale_() has already been called, unscale_() is being called after step]
    fix: call `unscale_` (or clip) once for each optimizer step, only when gradients are synced, and `scaler.update()` after it; under the Trainer, upgrade transformers and accelerate
    example: "RuntimeError: unscale_() has already been called on this optimizer since the last update()."

  - id: tensors/loss-never-scaled
    suggests: model.autograd
    keyword: but _scale is None
    fix: call `scaler.scale(loss).backward()`, or `accelerator.backward(loss)` under accelerate, in place of `loss.backward()`; or train in bf16, which needs no scaler
    example: "AssertionError: Attempted step but _scale is None."

  - id: tensors/mask-of-other-shape
    causes: model.shape-mismatch
    keyword: does not match the shape of the indexed tensor
    when: { message: 'mask (?<mask>\[[\d, ]{1,60}\]) at index 0 [^[]{1,60}(?<tensor>\[(?!0\])[\d, ]{1,60}\])' }
    fix: "give the tensor {tensor} and the mask {mask} one shape before {place}, with `.view()` or `.reshape_as()`; PyTorch before 0.4 did not ask for that"
    example:
      - /project/loss.py forward errors[positive] = 0
      - "IndexError: The shape of the mask [4, 90] at index 0 does not match the shape of the indexed tensor [360, 1] at index 0"

  - id: tensors/device-of-a-cpu-run
    suggests: model.device-mismatch
    keyword: Device index must not be negative
    when: { source: get_device }
    fix: "`get_device()` gives -1 on the CPU: write `.to(x.device)` in place of `.cuda(...)`, or run on a GPU"
    example:
      - /project/net.py forward y = y.cuda(x.get_device())
      - "RuntimeError: Device index must not be negative"

  - id: tensors/index-is-a-float
    keyword: ["for index", "indices must be either"]
    causes: model.dtype-mismatch
    when: { message: "Expected dtype int" }
    fix: "cast the index with `.long()`; if it comes from a division, write `//`, since `/` gives floats from PyTorch 1.7 on"
    example: "RuntimeError: index_select(): Expected dtype int32 or int64 for index"

  - id: tensors/size-does-not-divide
    keyword: [divisible by, multiple of]
    causes: [model.shape-mismatch, data.shape-mismatch]
    broad: true
    when: { message: "(?i)height|width|image", not: { message: "(?i)channel|head|group" } }
    fix: pad, crop or resize the input so that its height and width are multiples of the model's total downsampling
    example: "RuntimeError: pixel_unshuffle expects height to be divisible by downscale_factor, but input.size(-2)=7 is not"

  - id: tensors/gather-out-of-range
    keyword: [Invalid index in gather, Invalid index in scatter]
    broad: true
    fix: "print the index's `min()` and `max()` before {place}: it must lie in [0, size) of that axis, so mask padding and ignored labels, or raise the class count"
    example: "RuntimeError: Invalid index in gather at THTensorMath.cpp:472"

  - id: tensors/numpy-unavailable
    keyword: Numpy is not available
    fix: run `pip install 'numpy<2'`, or upgrade PyTorch to 2.3 or later
    example: "RuntimeError: Numpy is not available"

  - id: tensors/label-range
    causes: data.label-out-of-range
    broad: true
    fix:
      - text: "a label or an index is out of range: run that batch on the CPU, or with `CUDA_LAUNCH_BLOCKING=1`, to see which"
        when: { message: device-side assert, not: { zone: loss, log: n_classes|nll_loss|NLL } }
      - set {classes} to the highest label plus one, with labels that start at 0
      - text: give unlabelled data the loss's `ignore_index`; masks must hold class indices, not 0/255 or colours (`firstfault fix masks`)
        when: { not: { uses: transformers } }
      - text: set the labels of padding, and of image or added tokens beyond the head, to -100
        when: { uses: transformers }
    example: "RuntimeError: CUDA error: device-side assert triggered"

  - id: tensors/linear-input
    keyword: "size mismatch, m1:"
    when: { message: "m1: \\[\\d{1,9} x (?<got>\\d{1,12})\\], m2: \\[(?<wanted>\\d{1,12}) x" }
    fix: set that layer's `in_features` to {got}, not {wanted}, or use the input size that the model was designed for
    example: "RuntimeError: size mismatch, m1: [128 x 2048], m2: [512 x 101]"

  - id: tensors/loss-is-a-number
    suggests: code.exception
    keyword:
      - "'int' object has no attribute 'backward'"
      - "'float' object has no attribute 'backward'"
      - "'float' object has no attribute 'item'"
      - "'numpy.float32' object has no attribute 'backward'"
      - "'numpy.float64' object has no attribute 'backward'"
      - "'int' object has no attribute 'item'"
      - "'int' object has no attribute 'detach'"
      - "'float' object has no attribute 'detach'"
    fix: "the loss is a plain number here: a term stayed at its initial 0, or `.item()` or `.numpy()` came too early; start from a tensor, and skip batches that add nothing"
    example: "AttributeError: 'int' object has no attribute 'backward'"

  - id: tensors/array-for-tensor
    keyword:
      - "'numpy.ndarray' object has no attribute"
      - must be Tensor, not numpy.ndarray
      - "'Tensor' object has no attribute 'astype'"
      - expected np.ndarray (got
    broad: true
    when:
      {
        not:
          {
            message: "attribute '(?:lower|upper|split|strip|encode|startswith|append|keys|items|values|columns|i?loc)'",
          },
      }
    fix: "an array and a tensor are mixed up at {place}: convert with `torch.as_tensor(x)`, or with `.cpu().numpy()` the other way"
    example: "AttributeError: 'numpy.ndarray' object has no attribute 'to'"

  - id: tensors/strings-as-tensor
    suggests: code.exception
    keyword:
      - too many dimensions 'str'
      - invalid data type 'str'
      - an integer is required (got type str)
      - can't convert np.ndarray of type numpy.str_
      - "'str' object cannot be interpreted as an integer"
    fix:
      - text: "a tensor is indexed by name at {site}, where the code expects a dict: make the model or loader return one"
        when: { message: "invalid data type", source: '\[[''"]', not: { source: '[Tt]ensor\(' } }
      - map the strings to numbers first, as with class names to ids, or convert digits with `int()`
    example: "ValueError: too many dimensions 'str'"

  - id: tensors/unsigned-array
    suggests: model.dtype-mismatch
    keyword: [can't convert np.ndarray of type numpy.uint, Could not infer dtype of]
    fix: convert the value first, with `astype(np.int64)` or `astype(np.float32)`, and filter out None; for plain NumPy types, install `numpy<2`
    example: "TypeError: can't convert np.ndarray of type numpy.uint16."

  - id: tensors/module-on-cpu
    keyword:
      - is on CPU, but expected
      - but found type torch.cuda
      - but got torch.cuda.
      - Expected object of backend
      - Expected object of device type
    causes: model.device-mismatch
    fix: "move both to one device: `model.to(device)` for the model, and `x = x.to(device)` for each input and each tensor made at {place}"
    example: "RuntimeError: Expected object of backend CUDA but got backend CPU for argument #2 'weight'"

  - id: tensors/changed-in-place-under-ddp
    keyword: modified by an inplace operation
    when:
      message: FloatTensor \[\d{1,5}\]\]
      stack: parallel/distributed|accelerate/|lightning|distributed/
    fix:
      - "if the model runs twice before one backward, DDP's broadcast changes batch norm's buffers: pass `broadcast_buffers=False`, or use SyncBatchNorm"
      - else replace `+=` and `inplace=True` where `torch.autograd.set_detect_anomaly(True)` points
    example:
      - "@/accelerate/accelerator.py backward loss.backward()"
      - "RuntimeError: one of the variables needed for gradient computation has been modified by an inplace operation: [torch.cuda.FloatTensor [512]] is at version 4; expected version 3 instead."

  - id: tensors/relu-in-place
    keyword: modified by an inplace operation
    when: { message: output 0 of (?:Relu|LeakyRelu|Sigmoid|Softmax)Backward }
    fix: "an activation's output is changed in place: write `out = out + x` for `out += x`, and set `inplace=False` in the ReLU and dropout around it"
    example: "RuntimeError: one of the variables needed for gradient computation has been modified by an inplace operation: [torch.FloatTensor [8, 4]], which is output 0 of ReluBackward0, is at version 1"

  - id: tensors/attention-mask-shape
    suggests: model.shape-mismatch
    keyword:
      - attn_mask is
      - Attention mask should be of size
      - Expecting key_padding_mask shape
      - was expecting embedding dimension
    fix:
      - text: give the mask the lengths of this batch, with the axes that `batch_first` implies, and the layer the input's width as `embed_dim`
        when: { not: { uses: transformers } }
      - text: set `use_cache=False` in training, keep inputs within the model's length, and use the transformers release that the model's code was written for
        when: { uses: transformers }
    example: "RuntimeError: The shape of the 2D attn_mask is torch.Size([4, 4]), but should be (8, 8)."

  - id: tensors/heads-do-not-divide
    keyword:
      - embed_dim must be divisible by num_heads
      - must be divisible by num_groups
      - must be divisible by groups
    fix: choose a width that the number of heads or groups divides
    example: "AssertionError: embed_dim must be divisible by num_heads"

  - id: tensors/batch-norm-width
    keyword: running_mean should contain
    when: { message: "contain (?<got>\\d{1,9}) elements not (?<wanted>\\d{1,9})" }
    fix: set that batch norm's `num_features` to {got}, not {wanted}; or move the channels to the second axis
    example: "RuntimeError: running_mean should contain 64 elements not 32"

  - id: tensors/batch-axis-missing
    suggests: model.shape-mismatch
    keyword:
      - -dimensional input for
      - (batched) input to conv
      - expected 4D input
      - expected 2D or 3D input
      - expected 5D input
    fix:
      - text: "the input has two spatial axes: if the kernel size is a pair, make that layer a `Conv2d`"
        when: { message: 'conv1d, but got input of size: \[\d{1,9}(?:, \d{1,9}){3}\]' }
      - "give the layer (batch, channels, ...): add the missing axis with `unsqueeze`, or fold an extra one into the batch; volumes need 3-D layers"
    example: "RuntimeError: Expected 3D (unbatched) or 4D (batched) input to conv2d, but got input of size: [8, 64]"

  - id: tensors/negative-size
    suggests: model.shape-mismatch
    keyword: [with negative dimension, negative dimensions are not allowed]
    when: { not: { zone: collective } }
    fix: "a size came out negative: a sample is longer than the length that it is padded to, or shorter than the crop; raise that limit, or truncate or drop the sample"
    example:
      - /project/data.py pad z = torch.zeros(limit - n)
      - "RuntimeError: Trying to create tensor with negative dimension -3: [-3]"

  - id: tensors/read-only-storage
    keyword: Trying to resize storage that is not resizable
    fix: "the samples of a batch differ in shape: resize or pad them to one, channels included, and `.clone()` tensors that come from NumPy"
    example: "RuntimeError: Trying to resize storage that is not resizable"

  - id: tensors/meta-copy
    keyword: Cannot copy out of meta tensor
    fix: 'some weights were never loaded: load without `device_map="auto"` and `low_cpu_mem_usage`, on a GPU with room for all of them; for a model built on `meta`, call `to_empty()` and load the weights'
    example: "NotImplementedError: Cannot copy out of meta tensor; no data!"

  - id: tensors/fused-optimizer
    suggests: config.invalid
    keyword: ["`fused=True` requires all the params", "params, grads, exp_avgs, and exp_avg_sqs must have same"]
    fix: move the model to the GPU, in one dtype, before the optimizer is made, or pass `fused=False` (`optim="adamw_torch"`)
    example: "RuntimeError: `fused=True` requires all the params to be floating point Tensors of supported devices"

  - id: tensors/sparse-gradients
    suggests: config.invalid
    keyword: does not support sparse gradients
    fix: use `SparseAdam` for those embeddings, or build them with `sparse=False`
    example: "RuntimeError: Adam does not support sparse gradients, please consider SparseAdam instead"

  - id: tensors/parameter-twice
    keyword: some parameters appear in more than one parameter group
    fix: put each parameter in one group only; tied weights appear under two names
    example: "ValueError: some parameters appear in more than one parameter group"

  - id: tensors/plateau-metric
    suggests: code.exception
    keyword: "step() missing 1 required positional argument: 'metrics'"
    fix: "give ReduceLROnPlateau the value that it watches: `scheduler.step(val_loss)`"
    example: "TypeError: step() missing 1 required positional argument: 'metrics'"

  - id: tensors/betas
    suggests: config.invalid
    keyword: betas must be either both floats
    fix: "write both betas as floats: `(0.0, 0.99)`, not `(0, 0.99)`"
    example: "ValueError: betas must be either both floats or both Tensors"

  - id: tensors/shapes-of-other-sizes
    causes: model.shape-mismatch
    broad: true
    when: { not: { message: "mat1|channels|features|must match" } }
    fix: "print the shapes at {place}, and make the input size, the class count and {batchSize} those that the model is configured for"
    example:
      - /project/net.py forward y = torch.einsum(form, a, b)
      - "RuntimeError: einsum(): operands do not broadcast"

  - id: tensors/uneven-gather
    suggests: model.shape-mismatch
    keyword: [Input tensor at index, Gather got an input of invalid size]
    when: { message: invalid (?:shape|size) }
    fix: "DataParallel joins outputs whose sizes differ between GPUs: set `drop_last=True`, pad them to one length, or run one process for each GPU with `torchrun`"
    example: "RuntimeError: Input tensor at index 1 has invalid shape [7, 7], but expected [7, 8]"

  - id: tensors/one-side-is-empty
    keyword:
      [
        stack expects each,
        shape of the mask,
        Cannot feed value,
        must match the,
        could not be broadcast,
        could not broadcast,
      ]
    causes: [model.shape-mismatch, data.shape-mismatch]
    when:
      message: '(?:got|and|shapes?|tensor|Tensor sizes:|\)) [\[(](?:\d{1,9}, ?){0,4}0(?:, ?\d{1,9}){0,4},?[\])]|(?:tensor [ab]|existing size) \(0\)'
    fix: "one of those shapes has a 0, so something is empty at {place}: find the sample without boxes or frames, the file that was not read, or the window that is sliced to nothing, and correct or skip it"
    example:
      - /project/loss.py match kept = boxes[mask]
      - "IndexError: The shape of the mask [512] at index 0 does not match the shape of the indexed tensor [0] at index 0"

  - id: tensors/sample-too-short
    broad: true
    when:
      {
        message: '(?i)\b(?:frames?|samples?|images?|clips?|audio|utterances?|series|sequences?|signals?)\b[^\n]{0,60}(?:too (?:short|small)|(?:shorter|smaller) than|must be (?:larger|longer))',
        not: { message: "(?i)batch.?size|number of|be (?:smaller|shorter) than" },
      }
    keyword: [too short, too small, shorter than, smaller than, must be longer, must be larger]
    fix: "drop or pad the samples that are too short or small, use longer ones, or lower the window, chunk or crop size that they must fill"
    example: "ValueError: the clip has 3 frames and is too short"

  - id: tensors/vocabulary-without-default
    keyword: default index is not set
    fix: 'call `vocab.set_default_index(vocab["<unk>"])`, so that unknown words have an id'
    example: "RuntimeError: Token Haus not found and default index is not set"

  - id: tensors/slice-does-not-fill
    keyword: must match the existing size
    broad: true
    when: { message: 'tensor \((?<wanted>\d{1,9})\) must match the existing size \((?<got>\d{1,9})\)' }
    fix:
      - text: "a sample of {wanted} tokens is longer than the model's {got} positions: tokenize with `truncation=True` and a `max_length` that fits"
        when:
          {
            message: 'existing size \((?:512|514|1024|2048)\) at non-singleton dimension 1[^\n]{0,80}Tensor sizes: \[1, ',
          }
      - "{got} values are put where {wanted} belong, at {place}: pad or drop samples that are too short, cut those that are too long, or set that size in the config to what the data has"
    example: "RuntimeError: The expanded size of the tensor (200) must match the existing size (36) at non-singleton dimension 1."

  - id: tensors/leaf-needed
    keyword: ["can't optimize a non-leaf", "requires_grad flags of leaf"]
    fix: "move or compute the tensor first, then make it a leaf: `x = x.detach().requires_grad_()`"
    example: "ValueError: can't optimize a non-leaf Tensor"

  - id: tensors/expanded-in-place
    keyword: ["to a single memory location"]
    fix: "`.clone()` the tensor before it is written to: it comes from `expand()` or overlaps its source"
    example: "RuntimeError: unsupported operation: more than one element of the written-to tensor refers to a single memory location."

  - id: tensors/hook-without-gradient
    keyword: ["cannot register a hook on a tensor"]
    fix: "register the hook only `if x.requires_grad`, or run that part outside `torch.no_grad()`"
    example: "RuntimeError: cannot register a hook on a tensor that doesn't require gradient"

  - id: tensors/checkpointing-with-grad
    keyword: ["Checkpointing is not compatible with .grad()"]
    fix: "pass `use_reentrant=False` to `checkpoint`, or turn gradient checkpointing off"
    example: "RuntimeError: Checkpointing is not compatible with .grad(), please use .backward() if possible"

  - id: tensors/result-needs-integers
    keyword: ["can't be cast to the desired output type"]
    broad: true
    fix:
      - "a float result is written into an integer tensor: make targets and in-place operands `.float()`"
    example: "RuntimeError: result type Float can't be cast to the desired output type Long"

  - id: tensors/array-of-other-type
    keyword: Cannot cast ufunc
    broad: true
    fix: "convert the array first, with `.astype(np.float32)`, or write `a = a + b` for `a += b`"
    example: "TypeError: Cannot cast ufunc 'add' output from dtype('float64') to dtype('int64')"

  - id: tensors/operator-needs-gpu
    keyword: ["Not implemented on the CPU", "must be a CUDA tensor", "implementation for device cpu"]
    broad: true
    fix: "this operator runs only on a GPU: move the model and its inputs there with `.cuda()`, and check that `torch.cuda.is_available()`"
    example: "RuntimeError: Not implemented on the CPU"

  - id: tensors/scalar-iterated
    keyword: ["iteration over a 0-d", "len() of a 0-d tensor", "len() of unsized object"]
    broad: true
    fix: "a batch or list of one lost its axis: give `squeeze` an axis, use `.reshape(-1)`, or set `drop_last=True`"
    example: "TypeError: iteration over a 0-d tensor"

  - id: tensors/other-number-of-axes
    keyword:
      - must have same number of dimensions
      - must have the same number of dimensions as
      - must be a 3D tensor
      - of repeat dims can not be smaller
      - must be greater or equal to the number of dimensions
      - mat1 must be a matrix
      - self must be a matrix
    fix: "one tensor at {place} has an axis more than the other: print their shapes, add the missing dimension with `unsqueeze` or drop the extra one, keep `squeeze()` from dropping a batch of one, and skip tensors that are empty"
    example: "RuntimeError: Tensors must have same number of dimensions: got 3 and 2"

  - id: tensors/scalars-joined
    suggests: code.exception
    keyword: [zero-dimensional tensor (at position, zero-dimensional arrays cannot be concatenated]
    fix: "join scalars with `stack` in place of `cat`, or give each an axis with `reshape(1)`; `squeeze()` on a batch of one makes them"
    example: "RuntimeError: zero-dimensional tensor (at position 0) cannot be concatenated"

  - id: tensors/split-of-other-width
    suggests: model.shape-mismatch
    keyword: expects split_sizes to sum exactly to
    fix: "the parts at {place} do not add up to the tensor's width: set the class count, or the sizes of heads or features, to those of the model that made it"
    example: "RuntimeError: split_with_sizes expects split_sizes to sum exactly to 85 (input tensor's size at dimension 2), but got split_sizes=[4, 1, 3]"

  - id: tensors/resized-with-other-axes
    suggests: model.shape-mismatch
    keyword:
      - same number of spatial dimensions
      - mode needs 4D input
      - mode needs 5D input
      - size shape must match input shape
    fix: '`interpolate` takes (batch, channels, height, width): add or drop an axis, as for a mask with or without channels; volumes need `mode="trilinear"`'
    example: "NotImplementedError: Got 5D input, but bilinear mode needs 4D input"

  - id: tensors/classes-in-last-axis
    keyword: Expected target size
    when: { message: 'size [\[(]\d{1,9}, \d{1,9}[\])], got (?:torch\.Size\()?\[\d{1,9}(?:, \d{1,9})?\]' }
    fix: "cross-entropy takes classes in the second axis: flatten with `logits.view(-1, classes)` and `target.view(-1)`, or `permute` the logits, and give both the same length"
    example: "RuntimeError: Expected target size [8, 10], got [8]"

  - id: tensors/one-hot-of-integers
    suggests: model.dtype-mismatch
    keyword: floating point type for target with class probabilities
    fix: "give the loss class indices without a class axis (`target.argmax(1)` or `squeeze(1)`), or cast one-hot targets with `.float()`"
    example: "RuntimeError: Expected floating point type for target with class probabilities, got Long"

  - id: tensors/lengths-unsorted
    suggests: code.exception
    keyword: [must be sorted in decreasing order, has to be sorted in decreasing order]
    fix: "pass `enforce_sorted=False` to `pack_padded_sequence`, or sort the batch by length"
    example: "RuntimeError: `lengths` array must be sorted in decreasing order when `enforce_sorted` is True."

  - id: tensors/transform-in-half
    suggests: model.dtype-mismatch
    keyword: when computing in half precision
    fix: "run that FFT in float32, outside autocast, or turn mixed precision off"
    example: "RuntimeError: cuFFT only supports dimensions whose sizes are powers of two when computing in half precision"

  - id: tensors/not-contiguous
    suggests: code.exception
    keyword: [must be contiguous, must be a contiguous tensor, hx is not contiguous, cx is not contiguous]
    when: { not: { message: '(?i)\b(?:ids|labels|indices|classes)\b' } }
    fix: "call `.contiguous()` on that tensor before {place}, after any `permute`, `transpose` or slice"
    example: "RuntimeError: input must be contiguous"

  - id: tensors/sparse-operand
    suggests: model.dtype-mismatch
    keyword: with arguments from the 'Sparse
    fix: "that operator takes no sparse tensor: convert it with `.to_dense()`, or use the version of PyTorch that the project names"
    example: "NotImplementedError: Could not run 'aten::index_select' with arguments from the 'SparseCsrCPU' backend."
