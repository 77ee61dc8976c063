# Compiled extensions that were built for something else, or not at all.
rules:
  - id: extensions/bindings-disagree
    keyword:
      [
        type not registered yet?,
        "generic_type: type",
        "generic_type: cannot initialize type",
        does not define module export function,
      ]
    when: { raised: true }
    role: fault
    suggests: { env.extension-abi: likely, env.package-version: possible }
    because: two compiled modules were built with different compilers or against different versions
    fix:
      - uninstall every variant of the package and of its compiled dependencies, then install one matching set
    source: https://github.com/traveller59/spconv/issues/337
    matches:
      - 'ImportError: generic_type: type "Tensor" is already registered!'

  - id: extensions/compiler-gave-up
    keyword: [nvcc fatal, "collect2: error: ld returned"]
    role: clue
    suggests: { env.build-failure: likely, env.toolkit-mismatch: possible }
    because: the compiler or the linker stopped with an error
    source: "gcc: gcc/collect2.cc"
    matches:
      - "nvcc fatal   : Unsupported gpu architecture 'compute_90'"

  - id: extensions/dataset-helpers-unbuilt
    keyword: [dataset helpers module failed, Failed to compile the C++ dataset helper]
    role: fault
    suggests: { env.build-failure: likely }
    because: Megatron could not compile its dataset helpers
    fix:
      - install g++, make and pybind11, and run `make` in Megatron's datasets folder
    source: "Megatron-LM: megatron/core/datasets/utils.py"
    matches:
      - Making C++ dataset helpers module failed, exiting.

  - id: extensions/extension-built-without-cuda
    keyword:
      - don't compiled with cuda
      - wasn't build with CUDA
      - wasn't built with CUDA
      - has not been built
      - Please compile MultiScaleDeformableAttention
      - "No such operator xformers::"
    when: { raised: true }
    role: fault
    suggests: { env.extension-abi: likely, env.package-version: possible }
    because: the package is installed without its compiled GPU code
    fix:
      - install the build of that package for this version of the framework and of CUDA
    source: https://github.com/traveller59/spconv/issues/423
    matches:
      - |-
        ValueError: tensorview/tensor.h(171)
        don't compiled with cuda

  - id: extensions/extension-left-unset
    keyword: "'NoneType' object has no attribute"
    when:
      raised: true
      lastFrame: { mentions: '\b(?:_C|_ext|MSDA|ext_module|_backend|\w{1,40}_cuda)\.\w{1,60}\(' }
    role: fault
    suggests: { env.extension-abi: likely, env.build-failure: possible }
    because: the code calls a compiled module whose import failed earlier
    fix:
      - import that module by hand to see why it does not load
    source: "mamba: mamba_ssm/ops/selective_scan_interface.py"
    matches:
      - |-
        Traceback (most recent call last):
          File "ops/scan.py", line 9, in forward
            out = scan_cuda.fwd(x)
        AttributeError: 'NoneType' object has no attribute 'fwd'

  - id: extensions/jit-module-absent
    keyword: No module named
    when:
      raised: true
      nearFrame: { path: cpp_extension\.py$, function: ^_import_module_from_library }
    role: fault
    suggests: { env.build-failure: likely, env.toolkit-mismatch: possible }
    because: the just-in-time build left no module to import
    fix:
      - delete the extension's folder under ~/.cache/torch_extensions, and rerun in one process to see the compiler's error
    source: "pytorch: torch/utils/cpp_extension.py"
    matches:
      - |-
        Traceback (most recent call last):
          File "/venv/site-packages/torch/utils/cpp_extension.py", line 9, in _import_module_from_library
            imp.find_module(name)
        ImportError: No module named 'fused'

  - id: extensions/extension-dll-failed
    keyword: DLL load failed
    pattern: while importing (?<module>_ext|\w{1,60}_cuda|core_cc|MultiScaleDeformableAttention)\b
    unless: paging file|页面文件
    when: { raised: true }
    role: fault
    suggests: { env.extension-abi: likely, env.library-conflict: possible }
    overrides: libraries/library-unloadable
    because: the extension {module} does not load beside this PyTorch
    fix: &extension-dll-failed-fix
      - reinstall that package for the installed framework and CUDA, with --no-cache-dir, after deleting its build folder
    source: "mmcv: docs/en/faq.md"
    matches:
      - "ImportError: DLL load failed while importing _ext: The specified procedure could not be found."

  - id: extensions/extension-for-other-cuda
    keyword: compiled with different CUDA
    when: { raised: true }
    role: fault
    suggests: { env.extension-abi: likely, env.toolkit-mismatch: possible, env.package-version: possible }
    because: a companion package was built for another CUDA version than PyTorch
    fix:
      - install both packages again from the index of one CUDA version
    source: "torchvision: torchvision/extension.py"
    matches:
      - "RuntimeError: Detected that PyTorch and torchvision were compiled with different CUDA major versions."

  - id: extensions/extension-interface-differs
    keyword:
      - has no attribute
      - is not defined
      - incompatible function arguments
      - cannot open shared object file
    pattern: "module '(?:[\\w.]{0,60}\\.)?(?:_ext|(?<!torch[.])_C|\\w{1,60}_cuda)' has no|name '(?!(?:use|is|has|no|with|to)_)\\w{0,60}(?:_C|_cuda(?:_\\w{1,20})?)' is not defined|(?:fwd|bwd|forward|backward|conv|gemm)\\w{0,8}\\(\\): incompatible function|lib(?:spconv|cuhash)\\.so: cannot open"
    when: { raised: true }
    role: fault
    suggests: { env.extension-abi: likely, env.package-version: possible }
    overrides: libraries/library-not-found
    because: a compiled extension is absent, or comes from another release than the Python code that calls it
    fix: *extension-dll-failed-fix
    source: "mmcv: mmcv/utils/ext_loader.py"
    matches:
      - "AttributeError: module 'mmcv._ext' has no attribute 'nms'"
      - "TypeError: varlen_fwd(): incompatible function arguments."
      - "NameError: name 'scan_cuda_core' is not defined"
    misses: "NameError: name 'use_cuda' is not defined"

  - id: extensions/extension-needs-newer-cuda
    keyword: undefined symbol
    pattern: undefined symbol:? _{0,2}cuda[A-Z]
    unless: 'lib(?:torch|c10|cu|nccl)\w{0,30}\.so[.\d]{0,12}: undefined'
    when: { raised: true }
    role: fault
    suggests: { env.extension-abi: likely, env.toolkit-mismatch: possible, env.library-conflict: possible }
    overrides: libraries/undefined-symbol
    because: an extension calls a function that the loaded CUDA runtime lacks, so it was built with another toolkit
    source: "CUDA Runtime API: cudaLaunchKernel"
    matches:
      - "ImportError: /project/ops/_pool.so: undefined symbol: __cudaPopCallConfiguration"

  - id: extensions/extension-needs-other-runtime
    keyword: cannot open shared object file
    pattern: '(?<library>lib(?:torch\w{0,16}|c10\w{0,5}|cudart)\.so[\d.]{0,8}): cannot open'
    when:
      raised: true
      notLastFrame: { path: torch/__init__|tensorflow|paddle|mxnet }
    role: fault
    suggests: { env.extension-abi: likely, env.library-conflict: possible, env.toolkit-mismatch: possible }
    because: a compiled extension needs {library}, which belongs to another PyTorch or CUDA build
    fix: *extension-dll-failed-fix
    source: "mmcv: docs/en/faq.md"
    matches:
      - "ImportError: libtorch_cuda_cu.so: cannot open shared object file: No such file or directory"

  - id: extensions/extension-needs-other-torch
    keyword: undefined symbol
    pattern: ^(?:[^\n]{0,600}?[\\/](?<library>[\w.-]{1,120}\.so))?[\s\S]{0,600}?undefined symbol:? (?:_Z\w{0,6}?(?:3c10|2at|5torch|6caffe2|10tensorflow|6paddle|3phi)|THP|THC)
    unless: 'libtorch_\w{1,12}\.so: undefined|libc10\w{0,5}\.so: undefined'
    when: { raised: true }
    role: fault
    suggests: { env.extension-abi: confirmed }
    because: "{library} was compiled against another version of the framework than the installed one"
    fix: *extension-dll-failed-fix
    source: "mmcv: docs/en/faq.md"
    matches:
      - |-
        ImportError: /e/fused_cuda.so
        : undefined symbol: _ZN3c104cuda9SetDeviceEi
      - "ImportError: /e/mmcv/_ext.cpython-38-x86_64-linux-gnu.so: undefined symbol: _ZN2at4_ops5zeros4callE"
    misses:
      - "UserWarning: Failed to load image Python extension: image.so: undefined symbol: _ZN3c104cuda9SetDeviceEi"

  - id: extensions/extension-symbol-missing
    keyword: undefined symbol
    pattern: '\.cpython-[\w-]{1,40}\.so: undefined symbol'
    unless: symbol:? (?:_Z\w{0,6}?(?:3c10|2at|5torch|6caffe2)|THP|THC|cudnn|cublas|nccl|ffi_|EVP_)
    when: { raised: true }
    role: fault
    suggests: { env.extension-abi: likely, env.library-conflict: possible, env.toolkit-mismatch: possible }
    overrides: libraries/undefined-symbol
    because: a compiled extension needs a symbol that the libraries beside it lack
    fix: *extension-dll-failed-fix
    source: "detectron2: INSTALL.md"
    matches:
      - "ImportError: /w/ops/nms.cpython-37m-x86_64-linux-gnu.so: undefined symbol: __cudaPopCallConfiguration"

  - id: extensions/extension-without-cuda
    keyword:
      - but the custom CUDA extension
      - ot compiled with GPU support
      - implementation for device
      - is not compiled with CUDA support
      - Not compiled with CUDA support
      - not implemented for CPU ONLY build
      - requires cuda extensions
      - Apex was not built with
      - miss in module
      - "'_OpNamespace'"
      - "Python version mismatch: module was compiled"
      - APEX and CUDA required
      - "Please install the cuda version of"
    unless: implementation for device cpu|Torch not compiled|'_OpNamespace' '(?:aten|c10d|prim)
    when: { raised: true }
    role: fault
    suggests: { env.extension-abi: likely, env.package-version: possible }
    overrides: kernels/native-check-failed
    because: a package's compiled operators are absent, or were built without CUDA
    fix:
      - build it again where nvcc is on PATH, with FORCE_CUDA=1 set, or install a wheel made for your PyTorch and CUDA
    source: "mmcv: mmcv/ops/csrc/common/pytorch_device_registry.hpp"
    matches:
      - "RuntimeError: nms_impl: implementation for device cuda:0 not found."
