# A kernel prints its assertion on a line of its own. The traceback comes later, and its frames say what was indexed.
rules:
  - id: cuda-assertions/assertion-reported
    keyword: &assertion-reported-words
      - device-side assert triggered
      - cudaErrorAssert
      - CUDA_ERROR_ASSERT
      - CUDA error(710)
      - Cuda error(710)
    when:
      alongside:
        - cuda-assertions/kernel-assertion
        - cuda-assertions/label-assertion
        - cuda-assertions/embedding-assertion
        - cuda-assertions/index-assertion
        - cuda-assertions/probability-input-assertion
        - cuda-assertions/probability-target-assertion
        - paddle/label-assertion
    role: cascade
    overrides:
      - cuda-assertions/device-assert-in-class-embedding
      - cuda-assertions/device-assert-at-loss
      - cuda-assertions/device-assert-in-label-code
      - cuda-assertions/device-assert-in-token-code
    because: the next CUDA call reported the kernel's assertion
    source: "pytorch: c10/cuda/CUDAException.cpp"
    matches:
      - |-
        Assertion `t >= 0 && t < n_classes` failed.
        RuntimeError: CUDA error: device-side assert triggered
    misses:
      - "RuntimeError: CUDA error: device-side assert triggered"

  - id: cuda-assertions/device-assert
    keyword: *assertion-reported-words
    role: symptom
    suggests:
      data.label-out-of-range: possible
      data.index-out-of-range: possible
      numeric.non-finite: possible
    because: a kernel failed an assertion; the line that says which one went to standard error and is not in this text
    tests:
      data.label-out-of-range: run the failing batch on the CPU, where a bad label or index raises an error that gives its value
      data.index-out-of-range: rerun with CUDA_LAUNCH_BLOCKING=1 and read the line that holds `Assertion`
    source: "pytorch: c10/cuda/CUDAException.cpp"
    matches:
      - "RuntimeError: CUDA error: device-side assert triggered"
      - "RuntimeError: cuda runtime error (59) : device-side assert triggered at THCTensorMath.cu:26"
    misses:
      - Compile with `TORCH_USE_CUDA_DSA` to enable device-side assertions.

  # The loss is the last kernel before these two, which are the first to wait for the GPU.
  - id: cuda-assertions/device-assert-at-loss
    keyword: *assertion-reported-words
    when:
      noFrame: &device-assert-at-loss-code
        mentions: (?i)embed|sparse\.py|transformers/(?:models|modeling_|masking_|generation)|modeling_\w{1,40}\.py|rotary
      nearFrame: { mentions: '(?i)loss\w{0,20}\)?\.(?:backward|item)\(' }
    role: symptom
    suggests:
      data.label-out-of-range: likely
      data.index-out-of-range: possible
      numeric.non-finite: possible
    because: a kernel's assertion surfaced right after the loss was computed
    tests: &device-assert-at-loss-tests
      data.label-out-of-range: run the failing batch on the CPU, where a bad label or index raises an error that gives its value
    source: "pytorch: c10/cuda/CUDAException.cpp"
    matches:
      - |-
        Traceback (most recent call last):
          File "train.py", line 9, in main
            total += loss.item()
        RuntimeError: CUDA error: device-side assert triggered

  - id: cuda-assertions/device-assert-in-class-embedding
    keyword: *assertion-reported-words
    when:
      nearFrame: { mentions: denoising\.py|dn_components|cdn_group|label_enc|(?:class|label)_emb }
    role: symptom
    suggests: { data.label-out-of-range: likely, data.index-out-of-range: possible }
    overrides: cuda-assertions/device-assert-in-token-code
    because: a kernel's assertion surfaced where class labels are looked up in an embedding
    fix: &device-assert-in-class-embedding-fix
      - compare the largest label with the head's number of classes; labels start at 0, so the largest id must be below that number
    source: "pytorch: c10/cuda/CUDAException.cpp"
    matches:
      - |-
        Traceback (most recent call last):
          File "zoo/denoising.py", line 9, in get_group
            queries = class_embed(query_class)
        RuntimeError: CUDA error: device-side assert triggered

  - id: cuda-assertions/device-assert-in-label-code
    keyword: *assertion-reported-words
    when:
      nearFrame:
        mentions: (?i)loss(?:es)?/|loss\w{0,24}\.py|parse_losses|criterion|matcher|accuracy|one_?hot|cross_?entropy|nll_loss|assigner|/tal\.py|(?:focal|dice)_?(?:loss|coef)|confusion|generalized_box_iou
    role: symptom
    suggests:
      data.label-out-of-range: likely
      data.index-out-of-range: possible
      numeric.non-finite: possible
    overrides: cuda-assertions/device-assert-at-loss
    because: a kernel's assertion surfaced in code that indexes by class label
    fix: *device-assert-in-class-embedding-fix
    tests: *device-assert-at-loss-tests
    source: "pytorch: c10/cuda/CUDAException.cpp"
    matches:
      - |-
        Traceback (most recent call last):
          File "models/matcher.py", line 9, in forward
            cost_class = -out_prob[:, tgt_ids]
        RuntimeError: CUDA error: device-side assert triggered

  - id: cuda-assertions/device-assert-in-token-code
    keyword: *assertion-reported-words
    when:
      nearFrame: *device-assert-at-loss-code
      without: cuda-assertions/device-assert-in-label-code
    role: symptom
    suggests:
      data.index-out-of-range: likely
      data.label-out-of-range: possible
      numeric.non-finite: possible
    because: a kernel's assertion surfaced in a model that looks up tokens and positions
    fix:
      - compare the largest token id with the embedding's rows, and the longest sequence with the model's position limit
    tests: &device-assert-in-token-code-tests
      data.index-out-of-range: run the failing batch on the CPU, where a bad label or index raises an error that gives its value
    source: "pytorch: c10/cuda/CUDAException.cpp"
    matches:
      - |-
        Traceback (most recent call last):
          File "torch/nn/functional.py", line 9, in embedding
            return torch.embedding(weight, input)
        RuntimeError: CUDA error: device-side assert triggered

  - id: cuda-assertions/device-assert-on-probabilities
    keyword: *assertion-reported-words
    when:
      raised: true
      lastFrame: [{ function: ^binary_cross_entropy$ }, { mentions: \bmultinomial\( }]
    role: symptom
    suggests:
      numeric.non-finite: likely
      data.invalid-values: possible
      data.index-out-of-range: possible
    overrides: [cuda-assertions/device-assert-in-label-code, cuda-assertions/device-assert-in-token-code]
    because: a kernel's assertion surfaced where probabilities are checked, which fails when they are NaN
    source: "pytorch: aten/src/ATen/native/cuda/Loss.cu"
    matches:
      - |-
        Traceback (most recent call last):
          File "sample.py", line 9, in draw
            token = torch.multinomial(probs, 1)
        RuntimeError: CUDA error: device-side assert triggered

  - id: cuda-assertions/index-assertion-on-labels
    keyword: &index-assertion-on-labels-words
      - index out of bounds
      - indexValue >= 0
      - idx_dim >= 0
      - dstIndex < dstAddDimSize
      - dstIndex < dstCopyDimSize
      - dstIndex < dstFillDimSize
      - index >= -sizes[i]
      - -sizes[i] <= index
    pattern: 'thread: ?\[\d|Assertion .{0,160}failed'
    unless: &index-assertion-on-labels-unless vectorized gather kernel|index_select\(\)
    when: { alongside: cuda-assertions/device-assert-in-label-code }
    role: symptom
    suggests: { data.label-out-of-range: likely, data.index-out-of-range: possible }
    because: an index was out of bounds, and the error surfaced in code that indexes by class label
    fix: *device-assert-in-class-embedding-fix
    tests: *device-assert-at-loss-tests
    source: "pytorch: aten/src/ATen/native/cuda/IndexKernel.cu"
    matches:
      - |-
        Traceback (most recent call last):
          File "models/matcher.py", line 9, in forward
            cost_class = -out_prob[:, tgt_ids]
        RuntimeError: CUDA error: device-side assert triggered
        IndexKernel.cu:92: operator(): block: [0,0,0], thread: [3,0,0] Assertion `index >= -sizes[i] && index < sizes[i] && "index out of bounds"` failed.
    misses:
      - 'IndexKernel.cu:92: operator(): block: [0,0,0], thread: [3,0,0] Assertion `index >= -sizes[i] && index < sizes[i] && "index out of bounds"` failed.'

  # The assertion has no stack of its own: it is lent that of the exception that follows.
  - id: cuda-assertions/index-assertion-under-label-code
    keyword: *index-assertion-on-labels-words
    pattern: 'thread: ?\[\d|Assertion .{0,160}failed'
    unless: *index-assertion-on-labels-unless
    when:
      nearFrame:
        mentions: (?i)loss(?:es)?/|loss\w{0,24}\.py|parse_losses|criterion|matcher|accuracy|one_?hot|cross_?entropy|nll_loss|assigner|/tal\.py|(?:focal|dice)_?(?:loss|coef)|confusion|\bcriterion\(
    role: symptom
    suggests: { data.label-out-of-range: likely, data.index-out-of-range: possible }
    because: an index was out of bounds, and the error surfaced in code that indexes by class label
    fix: *device-assert-in-class-embedding-fix
    tests: *device-assert-at-loss-tests
    source: "pytorch: aten/src/ATen/native/cuda/IndexKernel.cu"
    matches:
      - |-
        Traceback (most recent call last):
          File "engine.py", line 9, in train_one_epoch
            criterion(outputs, targets)
        IndexKernel.cu:93: operator(): block: [1,0,0], thread: [8,0,0] Assertion `index out of bounds` failed.

  - id: cuda-assertions/look-up-of-labels
    keyword:
      - index out of bounds
      - indexValue >= 0
      - idx_dim >= 0
      - dstIndex < dstAddDimSize
      - dstIndex < dstCopyDimSize
      - dstIndex < dstFillDimSize
      - index >= -sizes[i]
      - -sizes[i] <= index
      - srcIndex < srcSelectDimSize
    pattern: 'thread: ?\[\d|Assertion .{0,160}failed'
    when: { alongside: cuda-assertions/device-assert-in-class-embedding }
    role: fault
    suggests: { data.label-out-of-range: likely, data.index-out-of-range: possible }
    because: a class label lies beyond the embedding that holds one row per class
    fix: *device-assert-in-class-embedding-fix
    source: "pytorch: aten/src/ATen/native/cuda/Indexing.cu"
    matches:
      - |-
        Traceback (most recent call last):
          File "zoo/denoising.py", line 9, in get_group
            queries = class_embed(query_class)
        RuntimeError: CUDA error: device-side assert triggered
        Assertion srcIndex < srcSelectDimSize failed.

  - id: cuda-assertions/assertion-in-class-loss
    keyword: [ClassNLLCriterion, nll_loss_forward_, nll_loss2d_forward_]
    pattern: 'block: ?\[\d'
    unless: Assertion.{0,200}failed
    role: fault
    suggests: { data.label-out-of-range: likely }
    because: a kernel of the classification loss reported an assertion, and the one that it makes is on the label
    source: "pytorch: aten/src/ATen/native/cuda/Loss.cu"
    matches:
      - "Loss.cu:250: nll_loss_forward_reduce_cuda_kernel_2d: block: [0,0,0], thread: [3,0,0] Asser"

  - id: cuda-assertions/embedding-assertion
    keyword:
      - "index_select(): index out of bounds"
      - srcIndex < srcSelectDimSize
      - vectorized gather kernel index
      - ind >=0 && ind < ind_dim_size
    role: fault
    suggests: { data.index-out-of-range: likely, data.label-out-of-range: possible }
    because: an embedding lookup or index_select was given an index beyond its table
    fix:
      - compare input_ids.max() with the embedding's rows; after adding tokens, call model.resize_token_embeddings(len(tokenizer))
      - compare the longest sequence with the model's position limit, and truncate to it
    source: "pytorch: aten/src/ATen/native/cuda/Indexing.cu"
    matches:
      - "Indexing.cu:1289: indexSelectLargeIndex: block: [5,0,0], thread: [96,0,0] Assertion `srcIndex < srcSelectDimSize` failed."

  - id: cuda-assertions/index-assertion
    keyword: *index-assertion-on-labels-words
    pattern: 'thread: ?\[\d|Assertion .{0,160}failed'
    unless: *index-assertion-on-labels-unless
    role: symptom
    suggests: { data.index-out-of-range: likely, data.label-out-of-range: possible }
    because: an indexing, gather or scatter kernel met an index beyond its tensor
    tests: *device-assert-in-token-code-tests
    source: "pytorch: aten/src/ATen/native/cuda/IndexKernel.cu"
    matches:
      - 'IndexKernel.cu:92: operator(): block: [0,0,0], thread: [3,0,0] Assertion `index >= -sizes[i] && index < sizes[i] && "index out of bounds"` failed.'
      - "/tmp/torchinductor_u/c5/c5x.py:40: unknown: block: [8,0,0], thread: [0,0,0] Assertion `index out of bounds: 0 <= tmp4 < 50257` failed."

  - id: cuda-assertions/kernel-assertion
    keyword: ["], thread: [", "],thread: ["]
    pattern: 'thread: ?\[[\d, ]{1,20}\] ?Assertion `?(?<condition>[^`\n]{1,200})'
    role: symptom
    suggests:
      data.index-out-of-range: possible
      data.label-out-of-range: possible
      data.invalid-values: possible
    because: a GPU kernel asserted {condition}
    tests: *device-assert-in-token-code-tests
    source: "CUDA C++ Programming Guide: Assertion"
    matches:
      - "roi.cu:40: pool: block: [2,0,0], thread: [9,0,0] Assertion `level < levels` failed."

  - id: cuda-assertions/label-assertion
    keyword: [< n_classes, cur_target >= 0, t >= 0 && t <, target_k >= 0, target_idx >= 0]
    pattern: Assertion\W{1,3}(?:t|cur_target|target_k|target_idx) >= 0|(?:t|cur_target) < n_classes\W{1,3}failed
    role: fault
    suggests: { data.label-out-of-range: confirmed }
    because: the loss kernel met a target that is negative, or not below the number of output channels
    fix:
      - print target.min(), target.max() and logits.shape[1] before the loss; targets must lie in [0, classes) or equal ignore_index
    source: "pytorch: aten/src/ATen/native/cuda/Loss.cu"
    matches:
      - "Loss.cu:250: nll_loss_forward_reduce_cuda_kernel_2d: block: [0,0,0], thread: [1,0,0] Assertion `t >= 0 && t < n_classes` failed."
      - "RuntimeError: Assertion `cur_target >= 0 && cur_target < n_classes' failed."
    misses:
      - |-
        Traceback (most recent call last):
          File "train.py", line 12, in main
            assert t >= 0 and t < n_classes
        NameError: name 'n_classes' is not defined

  - id: cuda-assertions/probability-input-assertion
    keyword:
      - input_val >= zero
      - "*input >="
      - "input >= 0. && "
      - input_val <= one
      - bce_loss_kernel.cu
      - bce_loss_op.cu
    pattern: Assertion
    role: symptom
    suggests: { numeric.non-finite: likely, data.invalid-values: possible }
    because: binary cross-entropy got a prediction outside [0, 1]; after a sigmoid only NaN can be
    fix:
      - "check the predictions with torch.isfinite; if they are finite, a sigmoid is missing: use BCEWithLogitsLoss on the raw logits"
    source: "pytorch: aten/src/ATen/native/cuda/Loss.cu"
    matches:
      - "Loss.cu:94: operator(): block: [0,0,0], thread: [0,0,0] Assertion `input_val >= zero && input_val <= one` failed."

  - id: cuda-assertions/probability-target-assertion
    keyword: target_val >= zero
    role: fault
    suggests: { data.invalid-values: likely, numeric.non-finite: possible }
    because: binary cross-entropy got a target outside [0, 1]
    fix:
      - print the targets' minimum and maximum; divide 0/255 masks by 255, and mask out ignored pixels before the loss
    source: "pytorch: aten/src/ATen/native/cuda/Loss.cu"
    matches:
      - "Loss.cu:95: operator(): block: [0,0,0], thread: [0,0,0] Assertion `target_val >= zero && target_val <= one` failed."

  - id: cuda-assertions/sampling-assertion
    keyword:
      - probability tensor contains
      - MultinomialKernel.cu
      - THCTensorRandom.cuh
      - invalid multinomial distribution
    pattern: probability tensor contains|invalid multinomial|Assertion
    role: fault
    suggests: { numeric.non-finite: likely }
    because: sampling was given probabilities that are NaN, infinite or negative
    fix:
      - check the logits with torch.isfinite; run the model in bfloat16 or float32 rather than float16, and keep the temperature above 0
    source: "pytorch: aten/src/ATen/native/Distributions.cpp"
    matches:
      - "RuntimeError: probability tensor contains either `inf`, `nan` or element < 0"
