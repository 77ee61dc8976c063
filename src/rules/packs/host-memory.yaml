# Host memory and /dev/shm.
rules:
  - id: host-memory/address-space-short
    keyword: [failed to map segment from shared object, "[WinError 1450]"]
    when: { raised: true }
    role: symptom
    suggests: { memory.host-oom: likely, system.resource-limit: possible, system.permission: possible }
    because: the system refused to map more memory into the process
    source: "glibc: elf/dl-load.h"
    matches:
      - "ImportError: libtorch_cpu.so: failed to map segment from shared object"

  - id: host-memory/bad-alloc
    keyword: std::bad_alloc
    unless: (?i)cuda|rmm|thrust
    when: { warning: false }
    role: symptom
    suggests: { memory.host-oom: likely, env.extension-abi: possible }
    because: native code could not allocate host memory
    source: "gcc: libstdc++-v3/libsupc++/bad_alloc.cc"
    matches:
      - terminate called after throwing an instance of 'std::bad_alloc'

  - id: host-memory/device-memory-short
    keyword:
      - not enough GPU video memory
      - bytes of device memory
      - allocation::BadAlloc
      - that can be stored in KV cache
    when: { raised: true }
    role: fault
    suggests: { memory.gpu-oom: likely }
    because: an allocation did not fit into the GPU's memory
    source: "Paddle: paddle/phi/core/memory/allocation/allocator.h"
    matches:
      - "MemoryError: Error allocating 4096 bytes of device memory (out of memory)."

  - id: host-memory/host-allocation-failed
    keyword:
      - posix_memalign(
      - Buy new RAM
      - "DefaultCPUAllocator:"
      - Unable to allocate
      - Cannot allocate memory
      - Failed to allocate
      - Insufficient memory)
    pattern: "DefaultCPUAllocator: (?:can't allocate|not enough) memory|Unable to allocate [\\d.]+ [KMGTPE]iB for an array|\\[Errno 12\\]|== 0\\. 12 vs 0|Buy new RAM|Insufficient memory\\) Failed to allocate|-4: ?Insufficient memory|DefaultCPUAllocator: (?:can't|not)"
    when: { raised: true, warning: false }
    role: fault
    suggests: { memory.host-oom: confirmed }
    because: an allocation did not fit in the machine's RAM
    fix: &host-allocation-failed-fix
      - ask for more RAM, use fewer loader workers (each holds a copy of the dataset), or stop caching the data in memory
    source: "pytorch: c10/core/impl/alloc_cpu.cpp"
    matches:
      - "RuntimeError: [enforce fail at alloc_cpu.cpp:75] err == 0. DefaultCPUAllocator: can't allocate memory: you tried to allocate 96 bytes."
      - "numpy.core._exceptions._ArrayMemoryError: Unable to allocate 11.2 GiB for an array with shape (9, 9)"
    misses:
      - "srun: error: Unable to allocate resources: Invalid account or account/partition combination specified"

  - id: host-memory/short
    keyword: [Memory allocation still failed after, crashed after using all available RAM]
    role: fault
    suggests: { memory.host-oom: likely, system.resource-limit: possible }
    because: the host had no memory left to give
    source: "OpenBLAS: driver/others/memory.c"
    matches:
      - "OpenBLAS error: Memory allocation still failed after 10 retries, giving up."

  - id: host-memory/memory-error
    keyword: [MemoryError, Cannot allocate memory, bad allocation, "[WinError 8]"]
    pattern: ^(?:[\w.]{0,60}(?:Arrow|Array))?MemoryError|unable to mmap|bad allocation|pickle <class 'MemoryError'>|WinError 8
    unless: cuda|CUDA|GPU|device memory|torch_\d
    when: { raised: true, notLastFrame: { source: '^raise MemoryError\(.' } }
    role: fault
    suggests: { memory.host-oom: likely }
    because: Python could not get more of the machine's RAM
    fix: *host-allocation-failed-fix
    source: "cpython: Objects/exceptions.c"
    matches:
      - "_pickle.PicklingError: Can't pickle <class 'MemoryError'>: it's not the same object"
      - MemoryError

  - id: host-memory/paging-file-too-small
    keyword: ["[WinError 1455]", paging file is too small, 页面文件太小]
    when: { warning: false }
    role: fault
    suggests: { memory.host-oom: likely }
    because: Windows ran out of RAM and paging file; each loader worker loads the CUDA libraries again
    fix:
      - use fewer loader workers, or enlarge the paging file
    source: "pytorch: torch/__init__.py"
    matches:
      - 'OSError: [WinError 1455] Le fichier de pagination est insuffisant. Error loading "cudnn_cnn_infer64_8.dll"'

  - id: host-memory/shared-mapping-refused
    keyword: unable to mmap
    pattern: from file <(?:/torch_|filename not specified)
    when: { raised: true }
    role: symptom
    suggests: { memory.host-oom: likely, system.resource-limit: possible, memory.shared-memory: possible }
    overrides: host-memory/memory-error
    because: "a batch from a loader worker could not be mapped: memory or vm.max_map_count ran out"
    fix:
      - clone tensors that you keep from a batch, so that their shared mappings are released
    source: "pytorch: aten/src/ATen/MapAllocator.cpp"
    matches:
      - "RuntimeError: unable to mmap 64 bytes from file </torch_12_34_5>: Cannot allocate memory (12)"

  - id: host-memory/shared-memory-for-semaphore
    keyword: No space left on device
    when:
      raised: true
      lastFrame: { mentions: multiprocessing/(?:synchronize|heap|shared_memory)\.py }
    role: fault
    suggests: { memory.shared-memory: likely, system.disk-full: possible }
    because: multiprocessing keeps its locks in /dev/shm, which is full
    fix: &shared-memory-for-semaphore-fix
      - "enlarge /dev/shm (docker run --shm-size=8g or --ipc=host; in Kubernetes, an emptyDir with medium: Memory), or use fewer loader workers"
    source: "cpython: Lib/multiprocessing/synchronize.py"
    matches:
      - |-
        Traceback (most recent call last):
          File "/usr/lib/python3.9/multiprocessing/synchronize.py", line 9, in __init__
        OSError: [Errno 28] No space left on device

  - id: host-memory/shared-memory-path
    keyword: No space left on device
    pattern: /dev/shm
    when: { raised: true }
    role: fault
    suggests: { memory.shared-memory: likely, system.disk-full: possible }
    source: "cpython: Objects/exceptions.c"
    matches:
      - "OSError: [Errno 28] No space left on device: '/dev/shm/cache'"

  - id: host-memory/shared-memory-segment
    keyword: [unable to write to file </torch_, unable to allocate shared memory, unable to resize file <]
    when: { warning: false }
    role: fault
    suggests: { memory.shared-memory: confirmed }
    because: PyTorch could not put a batch in /dev/shm
    source: "pytorch: aten/src/ATen/MapAllocator.cpp"
    matches:
      - "RuntimeError: unable to write to file </torch_91_2208_0>: No space left on device (28)"
    misses:
      - 'If you see "unable to write to file </torch_...>", raise --shm-size'

  - id: host-memory/windows-shared-mapping
    keyword: Couldn't open shared file mapping
    pattern: "error code: <?14(?:55|50)"
    role: fault
    suggests: { memory.host-oom: likely, memory.shared-memory: possible }
    because: Windows had no memory left to commit for a batch that loader workers share
    fix:
      - use fewer loader workers, or enlarge the paging file
    source: "pytorch: aten/src/ATen/MapAllocator.cpp"
    matches:
      - "RuntimeError: Couldn't open shared file mapping: <torch_1_2>, error code: <1455>"
