# NaN and infinity, wherever they surface.
rules:
  - id: non-finite/anomaly-mode
    keyword: returned nan values
    pattern: Function '?(?<op>\w{1,80})'? returned nan|$
    when: { warning: false }
    role: fault
    suggests: { numeric.non-finite: confirmed }
    because: anomaly detection found NaN in a gradient
    fix:
      - "guard the input of the forward operation behind {op}: keep it away from 0 for log, sqrt, pow and division"
      - "with a GradScaler, turn anomaly detection off: early overflows are normal there"
    source: "pytorch: torch/csrc/autograd/engine.cpp"
    matches:
      - "RuntimeError: Function 'SqrtBackward0' returned nan values in its 0th output."
    misses:
      - "WARNING: the metric returned nan values for 2 classes without samples"

  - id: non-finite/anomaly-trace
    keyword: Traceback of forward call that caused
    role: clue
    because: anomaly detection met an error in the backward pass
    source: "pytorch: torch/csrc/autograd/python_anomaly_mode.cpp"
    matches:
      - "UserWarning: Error detected in DivBackward0. Traceback of forward call that caused the error:"

  - id: non-finite/check-numerics
    keyword:
      - Tensor had NaN values
      - Tensor had Inf
      - Nan in summary histogram
      - Detected Infinity or NaN
      - invalid value (nan) encountered
      - invalid value (inf) encountered
      - LossTensor is inf or nan
    when: { warning: false }
    role: fault
    suggests: { numeric.non-finite: confirmed }
    because: the framework's numeric check found NaN or infinity
    fix: &check-numerics-fix
      - lower the learning rate, add warm-up and gradient clipping, and use bfloat16 or float32 rather than float16
      - if it happens on the same batch each time, check that batch for NaN, empty targets and zero-sized boxes
    source: "tensorflow: tensorflow/core/kernels/check_numerics_op.cc"
    matches:
      - "InvalidArgumentError: LossTensor is inf or nan. : Tensor had NaN values"
      - "FloatingPointError: invalid value (nan) encountered in jit(mul)"
    misses:
      - "WARNING: skipping the summary: Nan in summary histogram for: conv1/weights"

  - id: non-finite/loss-scale-collapsed
    keyword: [loss scale already at minimum, Minimum loss scale reached]
    role: fault
    suggests: { numeric.non-finite: confirmed }
    because: gradients overflowed at every loss scale down to the smallest
    fix:
      - train in bfloat16 if the GPU has it, above all for a model that was pretrained in it
      - lower the learning rate, add warm-up and gradient clipping, and use bfloat16 or float32 rather than float16
    source: "DeepSpeed: deepspeed/runtime/fp16/loss_scaler.py"
    matches:
      - "Exception: Current loss scale already at minimum - cannot decrease scale anymore. Exiting run."
    misses:
      - |-
        Traceback (most recent call last):
          File "train.py", line 12, in main
            logger.error("Minimum loss scale reached")
        NameError: name 'logger' is not defined

  - id: non-finite/loss-scale-vanished
    keyword: reducing loss scale to
    pattern: reducing loss scale to (?<scale>0\.0(?!\d)|\d(?:\.\d{1,20})?e-\d{2,3})
    role: fault
    suggests: { numeric.non-finite: likely }
    because: the loss scale fell to {scale}, so gradients are NaN at any scale
    fix: &loss-scale-vanished-fix
      - lower the learning rate, add warm-up and gradient clipping, and use bfloat16 or float32 rather than float16
    source: "apex: apex/amp/handle.py"
    matches:
      - Gradient overflow.  Skipping step, loss scaler 0 reducing loss scale to 4.76837158203125e-07
    misses:
      - Gradient overflow.  Skipping step, loss scaler 0 reducing loss scale to 32768.0

  - id: non-finite/overflow-skipped
    keyword:
      - Gradient overflow
      - OVERFLOW!
      - gradient overflow detected
      - Grad overflow on iteration
      - Overflow detected. Skipping
      - Found inf or nan, current scale
    unless: scale to (?:0\.0(?!\d)|\d(?:\.\d{1,20})?e-)
    role: harmless
    because: a skipped step while the loss scale settles, which matters only if the scale keeps falling
    source: "apex: apex/amp/handle.py"
    matches:
      - "[deepspeed] OVERFLOW! Rank 0 Skipping step. Attempted loss scale: 65536, reducing to 32768"

  - id: non-finite/value-blew-up
    keyword:
      - all elements of input should be between
      - cannot convert float infinity
      - The histogram is empty
      - all elements of std >= 0
      - grad_scale is too small
      - Out of range float values are not JSON
    when: { raised: true }
    role: symptom
    suggests: { numeric.non-finite: likely, data.invalid-values: possible }
    because: a range check failed in the way that NaN and Inf make it fail
    source: "pytorch: aten/src/ATen/native/Loss.cpp"
    matches:
      - "RuntimeError: all elements of input should be between 0 and 1"

  - id: non-finite/decomposition-failed
    keyword:
      - SBDSDC did not converge
      - is zero, singular U
      - Matrix not positive definite
      - underflow in dt
      - algorithm failed to converge
      - SVD did not converge
      - is not positive-definite
    when: { raised: true }
    role: symptom
    suggests: { numeric.non-finite: possible, data.invalid-values: possible, code.exception: possible }
    because: a matrix decomposition failed, as it does on NaN or a nearly singular matrix
    tests:
      numeric.non-finite: check the matrix with torch.isfinite; if it is finite, add a small multiple of the identity and use float64
    source: "pytorch: aten/src/ATen/native/BatchLinearAlgebra.cpp"
    matches:
      - "RuntimeError: svd_cuda: the updating process of SBDSDC did not converge (error: 2)"
      - "torch._C._LinAlgError: linalg.svd: The algorithm failed to converge because the input matrix is ill-conditioned"

  - id: non-finite/distribution-met-nan
    keyword: [to satisfy the constraint, has invalid values, Expected parameter l]
    pattern: 'constraint (?:Simplex|Real\(|IndependentConstraint\(Real)|\bnan\b|parameter (?:loc|logits|probs|scale) has invalid|Expected parameter (?:loc|logits) '
    role: fault
    suggests: { numeric.non-finite: likely }
    because: a distribution was built from NaN outputs of the network
    fix:
      - lower the learning rate, add warm-up and gradient clipping, and use bfloat16 or float32 rather than float16
      - check observations and rewards for NaN, and clamp the log of the standard deviation
    source: "pytorch: torch/distributions/distribution.py"
    matches:
      - "ValueError: Expected parameter loc (Tensor of shape (64, 6)) of distribution Normal to satisfy the constraint Real(), but found invalid values:"

  - id: non-finite/gave-up-on-nan
    keyword:
      - Loss diverged
      - oss is nan
      - oss is NaN
      - oss is NAN
      - oss is inf
      - NaN detected
      - NaN loss
      - nan loss
      - Nan loss
      - NaN encountered
      - Loss exploded
    pattern: (?i)(?:diverged|exploded|nan|inf)\b.{0,60}\b(?:stop|stopping|abort|aborting|exit|exiting|terminating|quitting)\b
    unless: print\(|raise |\b(?:[Ii]f|[Ww]hen|will|[Nn]o) |topping training
    when: { warning: false }
    role: fault
    suggests: { numeric.non-finite: likely }
    because: the training loop gave up on a loss that had diverged
    fix: *check-numerics-fix
    source: https://github.com/argman/EAST/issues/215
    matches:
      - Loss diverged, stop training
      - NaN detected in loss function, aborting training.
    misses:
      - If the loss is nan, stop and lower the learning rate
      - NaN loss, skipping this batch

  - id: non-finite/matcher-met-nan
    keyword: [invalid numeric entries, cost matrix is infeasible]
    role: fault
    suggests: { numeric.non-finite: likely, data.invalid-values: possible }
    because: the matcher's cost matrix holds NaN or infinity, so the predictions do
    fix: *check-numerics-fix
    source: "scipy: scipy/optimize/_lsap.c"
    matches:
      - "ValueError: matrix contains invalid numeric entries"

  - id: non-finite/notice
    keyword:
      - Loss is nan
      - loss is nan
      - Loss is NaN
      - loss is NaN
      - NaN or Inf found in input tensor
      - NaN detected
      - NaN loss
      - non-finite loss
      - Non-finite norm encountered
      - grad norm is nan
    unless: 'print\(|\bif |raise '
    role: clue
    suggests: { numeric.non-finite: possible }
    because: the run reported a value that is not finite
    source: "tensorboardX: tensorboardX/x2num.py"
    matches:
      - WARNING:root:NaN or Inf found in input tensor.

  - id: non-finite/predicted-boxes-invalid
    keyword: AssertionError
    when:
      lastFrame: { function: ^generalized_box_iou$, source: ^(?!.*boxes2) }
      without: cuda-assertions/device-assert
    role: symptom
    suggests:
      numeric.non-finite: likely
      data.invalid-values: possible
      data.label-out-of-range: possible
    because: predicted boxes come from a sigmoid, so they fail this check only when they are NaN
    fix: *loss-scale-vanished-fix
    source: "detr: util/box_ops.py"
    matches:
      - |-
        Traceback (most recent call last):
          File "util/box_ops.py", line 9, in generalized_box_iou
            assert (boxes1[:, 2:] >= boxes1[:, :2]).all()
        AssertionError
    misses:
      - |-
        Traceback (most recent call last):
          File "util/box_ops.py", line 9, in generalized_box_iou
            assert (boxes2[:, 2:] >= boxes2[:, :2]).all()
        AssertionError

  - id: non-finite/predicted-boxes-refused
    keyword: boxes1 must be in [x0, y0
    role: symptom
    suggests: { numeric.non-finite: likely, data.label-out-of-range: possible }
    because: predicted boxes come from a sigmoid, so they fail this check only when they are NaN
    fix: *loss-scale-vanished-fix
    source: "transformers: src/transformers/loss/loss_for_object_detection.py"
    matches:
      - "ValueError: boxes1 must be in [x0, y0, x1, y1] (corner) format, but got tensor([[nan, nan, nan, nan]])"

  - id: non-finite/target-boxes-invalid
    keyword: AssertionError
    when:
      lastFrame: { function: ^generalized_box_iou$, source: boxes2 }
      without: cuda-assertions/device-assert
    role: fault
    suggests: { data.invalid-values: likely }
    because: a target box has a negative width or height
    fix:
      - run `firstfault check` on the annotations, and check that the box format is the one that the loader expects
    source: "detr: util/box_ops.py"
    matches:
      - |-
        Traceback (most recent call last):
          File "util/box_ops.py", line 9, in generalized_box_iou
            assert (boxes2[:, 2:] >= boxes2[:, :2]).all()
        AssertionError

  - id: non-finite/tensor-printed-as-nan
    keyword: ["[nan, nan", "[nan nan", tensor(nan, a value of nan]
    role: clue
    suggests: { numeric.non-finite: likely }
    because: the run printed values that were NaN
    source: "pytorch: torch/_tensor_str.py"
    matches:
      - tensor([[nan, nan, nan, nan],
      - tensor(nan, device='cuda:0', grad_fn=<NllLossBackward0>)

  - id: non-finite/training-stopped-on-nan
    keyword:
      - stopping training
      - Stopping training
      - Training has diverged
      - become infinite or NaN
      - became infinite or NaN
      - Model diverged with loss
      - NaN loss during training
      - Invalid loss, terminating
      - is not finite. Previous best
      - found NaN in local
      - is NaN or Inf
      - Unexpected result nan
      - Unexpected result inf
      - gradients are Nan/Inf
      - non-finite loss, ending
    pattern: '[Ll]oss is (?:-?nan|NaN|-?inf)\b.{0,30}topping|diverged|infinite or NaN|NaN loss during|Invalid loss|is not finite|found NaN|Error: .{0,80}is NaN or Inf|Unexpected result|Nan/Inf|loss, ending'
    unless: print\(|raise |\.format\(
    role: fault
    suggests: { numeric.non-finite: confirmed }
    because: the training loop stopped itself on a loss or gradient that is not finite
    fix: *check-numerics-fix
    source: "detectron2: detectron2/engine/train_loop.py"
    matches:
      - Loss is nan, stopping training
      - "FloatingPointError: Predicted boxes or scores contain Inf/NaN. Training has diverged!"
    misses:
      - Loss is 0.0001, stopping training
      - Stopping training early as no improvement observed in last 100 epochs.

  - id: non-finite/overflow-debugger-fired
    keyword:
      - "Detected inf/nan during batch_number"
      - "inf/nan detected, aborting"
    role: fault
    suggests: { numeric.non-finite: likely }
    because: Transformers' overflow debugger met a value that is not finite
    source: "transformers: src/transformers/debug_utils.py"
    matches:
      - "Detected inf/nan during batch_number=12"
