# PaddlePaddle and PaddleSeg.
rules:
  - id: paddle/index-assertion
    keyword:
      - The index is out of bounds
      - Variable value (input) of OP(fluid.layers.embedding)
      - id >= 0
      - id < N
    pattern: \.(?:cu|h):\d{1,5} Assertion
    role: fault
    suggests: { data.index-out-of-range: likely, data.label-out-of-range: possible }
    because: a Paddle gather, scatter or embedding kernel met an index beyond its tensor
    source: "Paddle: paddle/phi/kernels/funcs/gather.cu.h"
    matches:
      - "Error: /paddle/paddle/phi/kernels/funcs/gather.cu.h:67 Assertion `index_value >= 0 && index_value < input_dims[j]` failed. The index is out of bounds"

  - id: paddle/kernel-assertion
    keyword: [Assertion `, Assertion false]
    pattern: 'Error: \S{1,200}\.(?:cu|h):\d{1,5} Assertion'
    unless: nan_inf_utils|nan or inf
    role: symptom
    suggests:
      data.index-out-of-range: possible
      data.label-out-of-range: possible
      numeric.non-finite: possible
    because: a check failed inside one of Paddle's GPU kernels
    source: "Paddle: paddle/phi/core/enforce.h"
    matches:
      - "Error: ../paddle/phi/kernels/gpu/roi_pool_kernel.cu:80 Assertion `level < levels` failed."

  # Paddle 2.1 prints garbled numbers here, so none is quoted.
  - id: paddle/label-assertion
    keyword:
      - The value of label
      - label value should
      - lbl >= 0
      - lbl == ignore_index
      - label[i] >= 0
      - p_in_data[idx] >= 0
    pattern: Assertion|expected >= 0 and
    role: fault
    suggests: { data.label-out-of-range: confirmed }
    because: Paddle's loss kernel met a label outside [0, num_classes) that is not ignore_index
    fix:
      - run `firstfault check` on the config or the masks, then correct the labels or num_classes
    source: "Paddle: paddle/phi/kernels/gpu/cross_entropy_kernel.cu"
    matches:
      - "Error: /paddle/paddle/phi/kernels/gpu/cross_entropy_kernel.cu:998 Assertion `false` failed. The value of label expected >= 0 and < 2, or == 255, but got 38."
    misses:
      - "The value of label 255 is ignored in the loss"

  # Paddle's device assertions trap, and a trap is reported as error 719.
  - id: paddle/launch-failure
    keyword: &launch-failure-words
      - unspecified launch failure
      - cudaErrorLaunchFailure
      - CUDA_ERROR_LAUNCH_FAILED
      - hipErrorLaunchFailure
      - CUDA error(719)
    pattern: \(External\)|[Ee]rror\(719\)|paddle
    role: symptom
    suggests:
      data.label-out-of-range: possible
      data.index-out-of-range: possible
      numeric.non-finite: possible
      hardware.gpu: possible
    overrides: cuda-faults/launch-failure
    because: Paddle reports a failed check inside a kernel as error 719
    tests: &launch-failure-tests
      kernel.defect: rerun with CUDA_LAUNCH_BLOCKING=1, or under `compute-sanitizer`, to name the kernel; then try another version of its library
      data.label-out-of-range: run the failing batch on the CPU, where a bad label or index raises an error that gives its value
      kernel.wrong-device: select the GPU with CUDA_VISIBLE_DEVICES and use cuda:0 in the code; if that cures it, a kernel ran on the wrong GPU
      kernel.size-limit: halve the batch or the input size; a fault that starts at a fixed size, with memory to spare, is 32-bit indexing
      hardware.gpu: run `dmesg -T | grep Xid` on that host, and rerun on another GPU; only a fault that stays with one GPU is hardware
    source: "Paddle: paddle/phi/core/enforce.h"
    matches:
      - "OSError: (External) CUDA error(719), unspecified launch failure."

  - id: paddle/launch-failure-in-loss
    keyword: *launch-failure-words
    pattern: \(External\)|[Ee]rror\(719\)|paddle
    when:
      nearFrame:
        mentions: (?i)loss(?:es)?/|loss\w{0,24}\.py|parse_losses|criterion|matcher|accuracy|one_?hot|cross_?entropy|nll_loss|assigner|/tal\.py|(?:focal|dice)_?(?:loss|coef)|confusion|paddleseg|ppcls
    role: symptom
    suggests:
      data.label-out-of-range: likely
      data.index-out-of-range: possible
      numeric.non-finite: possible
    because: a kernel's check failed in training code that indexes by class label
    tests: *launch-failure-tests
    source: "Paddle: paddle/phi/kernels/gpu/cross_entropy_kernel.cu"
    matches:
      - |-
        Traceback (most recent call last):
          File "paddleseg/models/losses/cross_entropy_loss.py", line 9, in forward
            return avg_loss
        OSError: (External) CUDA error(719), unspecified launch failure.

  - id: paddle/out-of-memory
    keyword: Out of memory error on GPU
    pattern: on GPU (?<gpu>\d{1,3})(?:\. Cannot allocate (?<asked>[\d.]{1,16}\w{1,2}))?
    when: { warning: false }
    role: fault
    suggests: { memory.gpu-oom: confirmed }
    because: Paddle found no room on GPU {gpu}
    fix:
      - "free at least {asked} on GPU {gpu}: lower batch_size or the crop size, or choose an idle GPU with CUDA_VISIBLE_DEVICES"
    source: "Paddle: paddle/phi/core/memory/allocation/cuda_allocator.cc"
    matches:
      - Out of memory error on GPU 0. Cannot allocate 512.000244MB memory on GPU 0, 10.5GB memory has been allocated
    misses:
      - 'If you see "Out of memory error on GPU 0", lower batch_size'

  - id: paddle/banner
    keyword: "Please NOTE: device"
    unless: &banner-unless '^[\w.:]{0,80}(?:Error|Exception):'
    role: harmless
    because: Paddle's banner of versions
    source: "Paddle: paddle/phi/backends/gpu/gpu_resources.cc"
    matches:
      - "Please NOTE: device: 0, GPU Compute Capability: 8.0, Driver API Version: 12.2, Runtime API Version: 11.8"

  - id: paddle/ccache
    keyword: No ccache found
    unless: *banner-unless
    role: harmless
    because: Paddle's note on an optional compiler cache
    source: "Paddle: python/paddle/utils/cpp_extension/extension_utils.py"
    matches:
      - "UserWarning: No ccache found."

  - id: paddle/place-of-another-rank
    keyword: is not supported. Please check that your paddle compiles with
    pattern: Place (?:CUDAPlace\(|Place\(gpu:)(?<gpu>\d{1,3})
    role: fault
    suggests: { distributed.device-assignment: likely, env.no-gpu: possible }
    because: the process used GPU {gpu}, which is not the one that it was given
    fix:
      - call `paddle.set_device('gpu')` without an index, so that each rank keeps the GPU that the launcher chose
    source: "Paddle: paddle/phi/backends/context_pool.cc"
    matches:
      - "NotImplementedError: (Unimplemented) Place CUDAPlace(0) is not supported. Please check that your paddle compiles with WITH_GPU"

  - id: paddle/nan-check
    keyword: &nan-check-words
      - find nan or inf
      - There are NAN or INF
      - There are `nan` or `inf`
      - contains Inf
      - contains NAN
      - nan_inf_utils_detail
      - nan,inf,num
    pattern: (?:\[|There are .{0,160}?)op=(?<op>\w{1,60})|find nan or inf|There are (?:NAN|`nan`)|Operator.{0,200}contains|nan_inf_utils_detail.{0,20}Assertion|there has (?:[1-9]|0,[1-9])
    when: { warning: false }
    role: fault
    suggests: { numeric.non-finite: confirmed }
    because: Paddle's FLAGS_check_nan_inf found NaN or infinity in an operator's output
    fix:
      - "look at what {op} was given: a zero divisor, the log of 0, or values that overflow"
    source: "Paddle: paddle/fluid/framework/details/nan_inf_utils_detail.cu"
    matches:
      - "===ERROR: in [op=elementwise_div] [tensor=tmp_3] find nan or inf==="
      - "RuntimeError: (PreconditionNotMet) There are NAN or INF (num_nan=1, num_inf=0, num_zero=0) in [device=cpu, op=log, tensor=, dtype=fp32]."
    misses:
      - "WARNING: There are NAN or INF in the gradients, so this step is skipped"

  - id: paddle/nan-copied
    keyword: *nan-check-words
    pattern: \bop=(?<op>(?:gather(?:_nd)?|reshape2?|concat|transpose2?|slice|split|stack|squeeze2?|unsqueeze2?|flatten\w{0,20}|assign|index_select|expand\w{0,6}|tile|masked_select|lookup_table\w{0,3}|embedding))[\],]
    role: fault
    suggests: { numeric.non-finite: confirmed }
    overrides: paddle/nan-check
    because: Paddle's check found NaN or infinity in the output of {op}, which only copies values
    fix:
      - "check the input of {op}: it was not finite already; if it comes from the data loader, look for NaN in that batch's features and labels"
    source: "Paddle: paddle/fluid/framework/details/nan_inf_utils_detail.cu"
    matches:
      - "===ERROR: in [op=concat] [tensor=] find nan or inf==="
    misses:
      - "===ERROR: in [op=elementwise_div] [tensor=tmp_3] find nan or inf==="

  # Healthy runs retry too, but then they connect.
  - id: paddle/keeps-retrying
    keyword: [times with reason, while the server is not yet listening, not ready endpoints]
    pattern: "(?:connect addr=|Retry to connect to |not ready endpoints: ?\\[')(?<address>[\\w.:-]{1,80})"
    unless: failed [1-3] times
    when: { trained: false, without: paddle/ranks-met }
    role: symptom
    suggests:
      distributed.rendezvous: likely
      distributed.peer-lost: possible
      distributed.network: possible
    retries: true
    because: Paddle keeps retrying a connection to {address}, and never gets through
    fix:
      - check that a rank listens at {address}, and that this is the node's real address
      - unset http_proxy and https_proxy, and give every node the same --ips or --master
    source: https://github.com/PaddlePaddle/Paddle/issues/48421
    matches:
      - Retry to connect to 10.0.0.2:6070 while the server is not yet listening.
      - "connect addr=10.0.0.2:6070 failed 10 times with reason: Connection refused retry after 3 seconds"
    misses:
      - |-
        Successfully connected to 10.0.0.2:6070
        Retry to connect to 10.0.0.2:6070 while the server is not yet listening.

  - id: paddle/ranks-met
    keyword: [init nccl context nranks, "Successfully connected to "]
    role: clue
    because: Paddle's ranks found each other
    source: "Paddle: paddle/phi/core/distributed/store/tcp_utils.cc"
    matches:
      - Successfully connected to 10.0.0.2:6070

  - id: paddle/label-out-of-range
    keyword:
      - label value should
      - is out of lower bound
      - is out of upper bound
      - Variable value (label) of OP
      - Illegal index value
    pattern: "(?i)label|target|Illegal index"
    unless: Target -?\d{7}
    when: { raised: true }
    role: fault
    suggests: { data.label-out-of-range: confirmed }
    because: Paddle's loss met a label outside its classes
    fix:
      - "labels must run from 0 to classes - 1: correct them, raise the number of classes, or set ignore_index"
    source: "Paddle: paddle/phi/kernels/funcs/cross_entropy.cc"
    matches:
      - "ValueError: Target 38 is out of upper bound."
      - "ValueError: (InvalidArgument) label value should less than the shape of axis dimension"
    misses:
      - "ValueError: learning rate 12.0 is out of upper bound"

  - id: paddle/missing
    keyword: No module named
    pattern: No module named ['"‘]?(?<module>paddle)(?![\w.])
    when: { raised: true }
    role: fault
    suggests: { env.missing-package: confirmed }
    because: "{module} is not installed for the Python that ran the job"
    fix:
      - install paddlepaddle-gpu for your CUDA version; the package named paddle is something else
    source: "cpython: Lib/importlib/_bootstrap.py"
    matches:
      - "ModuleNotFoundError: No module named 'paddle'"
    misses:
      - "ModuleNotFoundError: No module named 'paddle.fluid'"

  - id: paddle/promotion-tightened
    keyword: Type promotion only support
    when:
      raised: true
      lastFrame: { mentions: \b(?:paddleseg|ppdet|ppocr|ppcls|paddlenlp)/ }
    role: fault
    suggests: { env.package-version: likely, model.dtype-mismatch: possible }
    because: Paddle's own toolkit mixes integers and floats, which Paddle refuses from 3.0 on
    fix:
      - upgrade the toolkit, or install the Paddle 2 release that it was written for
    source: "Paddle: paddle/phi/common/type_promotion.h"
    matches:
      - |-
        Traceback (most recent call last):
          File "/venv/site-packages/paddleseg/models/losses/cross_entropy_loss.py", line 9, in forward
        TypeError: (InvalidType) Type promotion only support calculations between floating-point numbers

  - id: paddle/trainer-found-no-data
    keyword:
      - No Images in train dataset
      - No data found. Please verify arguments
      - No data found. Please verify the metadata
    role: fault
    suggests: { data.empty: likely, data.missing-file: possible }
    because: the trainer found too few samples for one batch, and stopped
    fix:
      - check the list of samples and its root folder, and that there are more samples than the batch size
    source: "PaddleOCR: tools/train.py"
    matches:
      - "ppocr ERROR: No Images in train dataset, please ensure"
