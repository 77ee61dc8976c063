# Dtypes and devices.
rules:
  - id: tensors/dtype-refused
    keyword:
      - can't be cast to the desired output type
      - Input tensor data type is not supported for NCCL
      - requires arguments to have the same dtypes
      - The type of data we are trying to retrieve
      - only support fp16 and bf16
      - are unsafe to autocast
      - unsupported ScalarType
      - tensors with uniform dtype
      - tensors used as indices must be
      - only applicable to index tensor
      - Expected dtype int64
      - does not match type
      - was expected to be a
      - Tensor conversion requested dtype
      - Unsupported object type
      - can't convert np.ndarray of type
      - Cannot cast ufunc
      - without overflow
    when: { raised: true }
    role: fault
    suggests: { model.dtype-mismatch: likely, env.package-version: possible, code.exception: possible }
    because: an operation cannot take the dtype that it was given
    source: "flash-attention: csrc/flash_attn/flash_api.cpp"
    matches:
      - "RuntimeError: FlashAttention only support fp16 and bf16 data type"

  - id: tensors/gpu-tensor-to-numpy
    keyword: Use Tensor.cpu() to copy
    role: fault
    suggests: { model.device-mismatch: likely, code.exception: possible }
    because: a tensor on the GPU was handed to NumPy
    fix:
      - convert it with tensor.detach().cpu().numpy()
    source: "pytorch: torch/csrc/utils/tensor_numpy.cpp"
    matches:
      - "TypeError: can't convert cuda:0 device type tensor to numpy. Use Tensor.cpu() to copy the tensor to host memory first."

  - id: tensors/indices-on-other-device
    keyword: indices should be either on
    role: fault
    suggests: { model.device-mismatch: likely, env.package-version: possible }
    because: a tensor was indexed with indices from another device, which PyTorch refuses from 1.13 on
    fix:
      - "move the indices first: x[indices.to(x.device)]"
    source: "pytorch: aten/src/ATen/native/TensorAdvancedIndexing.cpp"
    matches:
      - "RuntimeError: indices should be either on cpu or on the same device as the indexed tensor (cpu)"

  - id: tensors/input-and-weight-devices
    keyword: Input type (
    pattern: &input-and-weight-devices-pattern Input type \((?:torch\.cuda\.|CUDA)\w+\) and (?:weight|bias) type \((?:torch\.|CPU)\w+\)|Input type \((?:torch\.|CPU)\w+\) and (?:weight|bias) type \((?:torch\.cuda\.|CUDA)\w+\)
    role: fault
    suggests: { model.device-mismatch: confirmed }
    because: of a layer's input and its weights, one is on the GPU and the other on the CPU
    fix:
      - "call model.to(device), and assign the moved batch: x = x.to(device); layers in a plain list do not move; use nn.ModuleList"
    source: "pytorch: aten/src/ATen/native/Convolution.cpp"
    matches:
      - "RuntimeError: Input type (torch.cuda.FloatTensor) and weight type (torch.FloatTensor) should be the same"
    misses:
      - "RuntimeError: Input type (torch.cuda.HalfTensor) and weight type (torch.cuda.FloatTensor) should be the same"

  - id: tensors/input-and-weight-dtypes
    keyword: Input type (
    pattern: 'Input type \((?<input>[\w.: ]{1,40})\) and (?:weight|bias) type \((?<weight>[\w.: ]{1,40})\)'
    unless: *input-and-weight-devices-pattern
    role: fault
    suggests: { model.dtype-mismatch: confirmed }
    because: a layer with {weight} weights was given {input}
    fix:
      - cast the input to the weights' dtype (NumPy gives float64, images uint8), or run the layer under torch.autocast
    source: "pytorch: aten/src/ATen/native/Convolution.cpp"
    matches:
      - "RuntimeError: Input type (torch.cuda.HalfTensor) and weight type (torch.cuda.FloatTensor) should be the same"
    misses:
      - "RuntimeError: Input type (torch.cuda.FloatTensor) and weight type (torch.FloatTensor) should be the same"

  - id: tensors/meta-tensor-used
    keyword: [Cannot copy out of meta tensor, is on the meta device, cannot be called on meta tensors]
    when: { raised: true }
    role: symptom
    suggests:
      model.device-mismatch: likely
      checkpoint.mismatch: possible
      env.package-version: possible
    because: "a weight is still a placeholder on the meta device: it was offloaded or never loaded"
    fix:
      - load the model without device_map="auto" and low_cpu_mem_usage, and look for weights that the checkpoint lacks
    source: "pytorch: torch/nn/modules/module.py"
    matches:
      - "NotImplementedError: Cannot copy out of meta tensor; no data!"

  - id: tensors/operator-lacks-dtype
    keyword: not implemented for '
    pattern: '"?(?<operator>\w{1,80})"? not implemented for ''(?<dtype>\w+)'''
    when: { warning: false }
    role: fault
    suggests: { model.dtype-mismatch: likely, env.package-version: possible, env.no-gpu: possible }
    because: "{operator} has no kernel for {dtype} on this device"
    fix:
      - cast its input (labels with .long(), values with .float()); half precision on a CPU often means that the model never reached the GPU
    source: "pytorch: aten/src/ATen/Dispatch.h"
    matches:
      - 'RuntimeError: "nll_loss_forward_reduce_cuda_kernel_2d_index" not implemented for ''Int'''

  - id: tensors/scalar-type-expected
    keyword:
      - expected scalar type
      - Expected object of scalar type
      - Found dtype
      - must have the same dtype
      - to have the same dtype
      - source and destination dtypes match
      - one of the following scalar types
    pattern: ^(?:[^\n]{0,200}?scalar type (?<wanted>\w+) but (?:found|got scalar type) (?<got>\w+))?
    when: { raised: true }
    role: fault
    suggests: { model.dtype-mismatch: confirmed }
    because: an operation needed {wanted} and was given {got}
    fix:
      - "cast the tensor in the innermost frame: class labels and indices with .long(), inputs and regression targets to the model's dtype"
    source: "pytorch: aten/src/ATen/templates/TensorMethods.cpp"
    matches:
      - "RuntimeError: expected scalar type Long but found Float"
      - "RuntimeError: Found dtype Double but expected Float"
    misses:
      - "[INFO] Found dtype bfloat16 in the checkpoint"

  - id: tensors/tensor-on-wrong-device
    keyword:
      - but expected them to be on GPU
      - but expected it to be on GPU
      - with arguments from the 'CPU' backend
      - implementation for device cpu
      - Not implemented on the CPU
      - expected input tensor to be on GPU
      - Placeholder storage has not been allocated
      - Expected object of backend
      - Expected object of device type
      - must have its parameters and buffers on device
      - are not at the same device
      - are located on different GPUs
      - to have the same device as
      - must be on the current device
      - must be a CUDA tensor
      - Tensors must be CUDA and dense
      - must be on the same device
      - need to be on the same GPU
      - device type for generator
      - should be a 1D CPU int64 tensor
      - only dense CPU tensors can be pinned
      - No backend type associated with device type cpu
      - is not on the expected device
      - expected device c
      - Expected a cuda device, but got
      - Received incompatible devices
      - on a different device than the one you're training on
      - device type tensor to numpy
      - "is on CPU, "
    when: { raised: true }
    role: fault
    suggests: { model.device-mismatch: likely }
    because: a tensor is not on the device that the operation needs
    source: "pytorch: torch/nn/parallel/data_parallel.py"
    matches:
      - "RuntimeError: module must have its parameters and buffers on device cuda:0 (device_ids[0]) but found one of them on device: cpu"

  - id: tensors/tensor-used-as-scalar
    keyword:
      - cannot be converted to Scalar
      - can be converted to Python scalars
      - more than one value is ambiguous
      - more than one element is ambiguous
      - given numpy array is negative
      - view size is not compatible
    when: { raised: true }
    role: fault
    suggests: { code.exception: likely, model.shape-mismatch: possible }
    because: the code treats a tensor as one number, or as contiguous memory, and it is not
    source: "pytorch: aten/src/ATen/native/Scalar.cpp"
    matches:
      - "RuntimeError: a Tensor with 2 elements cannot be converted to Scalar"

  - id: tensors/on-two-devices
    keyword: Expected all tensors to be on the same device
    pattern: ^(?:[^\n]{0,300}?two devices, (?<first>[\w:]+) and (?<second>[\w:]+))?
    when: { warning: false }
    role: fault
    suggests: { model.device-mismatch: confirmed }
    because: one operation was given tensors on {first} and on {second}
    fix:
      - move the inputs with .to(device), create new tensors with device=x.device, and hold a module's tensors in register_buffer or nn.ModuleList
    source: "pytorch: aten/src/ATen/core/adaption.cpp"
    matches:
      - "RuntimeError: Expected all tensors to be on the same device, but found at least two devices, cuda:0 and cpu!"
    misses:
      - "WARNING: no graph for TensorBoard: Expected all tensors to be on the same device"

  - id: tensors/types-on-two-devices
    keyword: [but found type torch., but got torch.]
    pattern: type torch\.(?:cuda\.(\w{1,20}) but (?:found type|got) torch\.\1|(\w{1,20}) but (?:found type|got) torch\.cuda\.\2)
    when: { raised: true }
    role: fault
    suggests: { model.device-mismatch: likely }
    because: one tensor is on the GPU and the other on the CPU
    source: "pytorch: aten/src/ATen/Utils.h"
    matches:
      - "RuntimeError: expected type torch.FloatTensor but got torch.cuda.FloatTensor"
    misses:
      - "RuntimeError: expected type torch.cuda.FloatTensor but got torch.cuda.LongTensor"

  - id: tensors/unscale-half-gradients
    keyword: Attempting to unscale FP16
    when: { warning: false }
    role: fault
    suggests: { model.dtype-mismatch: confirmed }
    because: mixed precision needs trainable weights in float32, and these are float16
    source: "pytorch: torch/amp/grad_scaler.py"
    matches:
      - "ValueError: Attempting to unscale FP16 gradients."
    misses:
      - 'If you get "Attempting to unscale FP16 gradients", keep the trained weights in float32'
