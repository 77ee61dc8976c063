# Disks, permissions and limits.
rules:
  - id: system/bad-address
    keyword: "[Errno 14] Bad address"
    when: { raised: true }
    role: symptom
    suggests: { system.storage-io: possible, memory.shared-memory: possible, memory.host-oom: possible }
    because: the kernel could not reach the memory or the mapped file behind a read or a write
    source: "glibc: sysdeps/gnu/errlist.h"
    matches:
      - "OSError: [Errno 14] Bad address"

  - id: system/checkpoint-write-failed
    keyword:
      - "basic_ios::clear: iostream error"
      - PytorchStreamWriter failed
      - requested and 0 written
      - No usable temporary directory
    when: { warning: false }
    role: symptom
    suggests: { system.disk-full: likely, system.storage-io: possible, system.permission: possible }
    because: a file could not be written to its end
    fix:
      - check df -h and your quota for the output folder, and delete the half-written file
    source: "pytorch: caffe2/serialize/inline_container.cc"
    matches:
      - "RuntimeError: [enforce fail at inline_container.cc:471] . PytorchStreamWriter failed writing file data/12: file write failed"

  - id: system/checkpoint-writer-unwound
    keyword: unexpected pos
    pattern: unexpected pos \d+ vs \d+
    role: cascade
    suggests: { system.disk-full: likely, system.storage-io: possible }
    because: torch.save could not close a file whose write had failed
    source: "pytorch: caffe2/serialize/inline_container.cc"
    matches:
      - "RuntimeError: [enforce fail at inline_container.cc:337] . unexpected pos 128 vs 0"

  - id: system/descriptors-exhausted
    keyword: [items of ancdata, unable to open shared memory object]
    unless: No space left|Permission denied
    role: fault
    suggests: { system.resource-limit: likely, memory.shared-memory: possible }
    because: each tensor from a loader worker holds an open file, and no more could be opened
    fix: &descriptors-exhausted-fix
      - raise it with ulimit -n 65535, or call torch.multiprocessing.set_sharing_strategy("file_system")
    source: "cpython: Lib/multiprocessing/reduction.py"
    matches:
      - "RuntimeError: received 0 items of ancdata"

  - id: system/disk-full
    keyword:
      - No space left on device
      - Disk quota exceeded
      - "[Errno 28]"
      - "[Errno 122]"
      - "[WinError 112]"
      - Not enough disk space
      - database or disk is full
    pattern: "^(?:[^\\n]{0,200}?(?:device|exceeded): '(?<path>[^'\\n]{1,400})')?"
    unless: </?(?:__)?torch_\w{1,60}>|/dev/shm|shared memory|shm_open|SemLock|inotify|NCCL
    when:
      raised: true
      noFrame: { mentions: multiprocessing/(?:synchronize|heap|shared_memory)\.py }
    role: fault
    suggests: { system.disk-full: confirmed }
    because: there was no room to write {path}
    fix:
      - check df -h, df -i and your quota for the output, cache and temporary folders; keep fewer checkpoints, and check the newest before you resume from it
    source: "cpython: Objects/exceptions.c"
    matches:
      - "OSError: [Errno 28] No space left on device: 'runs/last.pt'"
      - "OSError: [Errno 122] Disk quota exceeded"
    misses:
      - "RuntimeError: unable to write to file </torch_91_2208_0>: No space left on device (28)"

  - id: system/disk-full-notice
    keyword: [No space left on device, Disk quota exceeded]
    unless: </?(?:__)?torch_\w{1,60}>|/dev/shm|shared memory|shm_open|SemLock|inotify|NCCL|^[\w.]{0,80}Error
    role: clue
    suggests: { system.disk-full: likely }
    because: a write failed for lack of space
    source: "glibc: sysdeps/gnu/errlist.h"
    matches:
      - "tee: train.log: No space left on device"

  - id: system/file-locked-or-protected
    keyword:
      - symbolic link privilege not held
      - cannot be opened.
      - "[WinError 5]"
      - "[WinError 32]"
      - "[WinError 1314]"
      - Operation not permitted
      - unable to lock file
      - database is locked
      - PermissionDeniedError
      - Access is denied
      - attempt to write a readonly database
      - "kind: PermissionDenied"
      - "(os error 5)"
      - "(os error 32)"
      - "os error 1224"
    unless: No such file|No space|quota|NCCL|CUDA|[Ss]ocket
    when: { raised: true }
    role: fault
    suggests:
      system.permission: likely
      data.missing-file: possible
      system.disk-full: possible
      system.storage-io: possible
    because: a file is locked by another program, or the operation needs rights that this user lacks
    fix:
      - close whatever holds the file (a viewer, a sync client, another run), or write to a local folder of your own
    source: "cpython: Objects/exceptions.c"
    matches:
      - "OSError: symbolic link privilege not held"
      - "PermissionError: [WinError 32] 另一个程序正在使用此文件，进程无法访问。: 'last.pt'"

  - id: system/file-system-failed
    keyword:
      - Stale file handle
      - Input/output error
      - Transport endpoint is not connected
      - Remote I/O error
      - Structure needs cleaning
      - transport endpoint shutdown
    unless: NCCL|[Ss]ocket|gloo|ibv_|^std::system_error
    when:
      raised: true
      noFrame: { mentions: socket\.py|tqdm/|\bprint\b|distributed_c10d }
    role: fault
    suggests: { system.storage-io: confirmed }
    because: the file system failed a read or a write
    fix:
      - check the mount on that node; copy the data, and put compiler caches, on a local disk
    source: "glibc: sysdeps/gnu/errlist.h"
    matches:
      - "OSError: [Errno 116] Stale file handle"
    misses:
      - "RuntimeError: NCCL socket error: Transport endpoint is not connected"

  - id: system/file-system-lacks-feature
    keyword:
      - No locks available
      - "[Errno 38]"
      - "[Errno 95]"
      - Device or resource busy
      - does not appear to support flock
      - Invalid cross-device link
    unless: NCCL|CUDA|[Ss]ocket
    when:
      raised: true
      noFrame: { mentions: _remove_temp_dir|_run_finalizers }
    role: symptom
    suggests: { system.storage-io: likely, system.permission: possible }
    because: the file system refused a lock, a link or a removal, as network and FAT drives do
    fix:
      - put the output and cache folders on a local disk
    source: "glibc: sysdeps/gnu/errlist.h"
    matches:
      - "OSError: [Errno 37] No locks available"

  - id: system/mount-failed
    keyword: ["[Errno 116]", "[Errno 107]", "[Errno 112]", "[Errno 74]", disk I/O error]
    unless: "[Ss]ocket"
    when: { raised: true, noFrame: { mentions: socket|tqdm/ } }
    role: fault
    suggests: { system.storage-io: likely }
    because: the file system failed to answer
    source: "linux: include/uapi/asm-generic/errno.h"
    matches:
      - "OSError: [Errno 112] Host is down: '/mnt/share/train'"

  - id: system/native-thread-limit
    keyword: [pthread_create failed, Thread creation failed, "OMP: Error #34", via pthread_create() failed]
    role: symptom
    suggests: { system.resource-limit: likely, memory.host-oom: possible }
    because: a native library could not start its threads
    fix: &native-thread-limit-fix
      - raise ulimit -u or the container's pids limit, or lower OMP_NUM_THREADS and the number of loader workers
    source: "OpenBLAS: driver/others/blas_server.c"
    matches:
      - "OpenBLAS blas_thread_init: pthread_create failed for thread 31 of 64: Resource temporarily unavailable"

  - id: system/permission-denied
    keyword: [Permission denied, Read-only file system, "[Errno 13]"]
    pattern: "^(?:[^\\n]{0,200}?\\[Errno \\d+\\] [^:\\n]{1,60}: b?'(?<path>[^'\\n]{1,400})')?"
    unless: 'publickey|[Ss]ocket|NCCL|(?:prolog|epilog|profile|bashrc)\S{0,80}: line \d'
    when: { raised: true }
    role: fault
    suggests: { system.permission: likely, data.missing-file: possible }
    because: this user may not open {path}
    fix:
      - run ls -ld {path:sh}, then use a folder of your own; Windows also says this of a folder opened as a file
    source: "cpython: Objects/exceptions.c"
    matches:
      - "PermissionError: [Errno 13] Permission denied: 'D:\\\\data'"

  - id: system/posix-path-denied
    keyword: ["Permission denied: '/", "Read-only file system: '/"]
    pattern: "(?:denied|system): '(?<path>[^'\\n]{1,400})'"
    when: { raised: true }
    role: fault
    suggests: { system.permission: confirmed }
    because: this user may not use {path}
    fix:
      - run ls -ld {path:sh}, then use a folder of your own; HF_HOME, TORCH_HOME and TRITON_CACHE_DIR move the caches
    source: "cpython: Objects/exceptions.c"
    matches:
      - "OSError: [Errno 30] Read-only file system: '/.cache'"
    misses:
      - "UserWarning: the kernel cache is off: [Errno 13] Permission denied: '/.cache'"

  - id: system/process-limit-met
    keyword:
      - filedescriptor out of range
      - not allowed to raise maximum limit
      - current limit exceeds maximum limit
      - ThreadPoolBuildError
      - MDB_READERS_FULL
    when: { raised: true }
    role: fault
    suggests: { system.resource-limit: likely }
    because: the process met a limit on its open files, threads or readers
    source: "cpython: Modules/resource.c"
    matches:
      - "ValueError: current limit exceeds maximum limit"

  - id: system/store-full
    keyword: ["[Errno 27]", MDB_MAP_FULL]
    when: { raised: true }
    role: fault
    suggests: { system.disk-full: likely, system.resource-limit: possible }
    because: a file reached the size that its file system or database allows
    source: "lmdb: libraries/liblmdb/mdb.c"
    matches:
      - "OSError: [Errno 27] File too large"

  - id: system/terminal-write-failed
    keyword: Input/output error
    when: { raised: true, frame: { mentions: tqdm/|\bprint\b } }
    role: symptom
    suggests: { system.storage-io: likely, scheduler.interrupted: possible }
    because: a read or write failed; when printing, that means a closed terminal or a lost log file
    source: "glibc: sysdeps/gnu/errlist.h"
    matches:
      - |-
        Traceback (most recent call last):
          File "/w/train.py", line 9, in main
            print(loss)
        OSError: [Errno 5] Input/output error

  - id: system/thread-limit
    keyword:
      - can't start new thread
      - Resource temporarily unavailable
      - inotify watch limit
      - inotify instance limit
    unless: at interpreter shutdown|lock file|c10d|[Ss]ocket|[Ss]tore|NCCL
    when:
      raised: true
      noFrame: { mentions: distributed_c10d\.py|rendezvous|filelock }
    role: fault
    suggests: { system.resource-limit: likely, memory.host-oom: possible }
    because: the system refused another thread, process or watch
    fix: *native-thread-limit-fix
    source: "cpython: Modules/_threadmodule.c"
    matches:
      - "RuntimeError: can't start new thread"
      - "BlockingIOError: [Errno 11] Resource temporarily unavailable"

  - id: system/too-many-open-files
    keyword: [Too many open files, "[Errno 24]", too many fds]
    unless: '(?:avoid|prevent|see|get) "?Too many'
    when: { raised: true }
    role: fault
    suggests: { system.resource-limit: confirmed }
    because: the process reached its limit of open files
    fix: *descriptors-exhausted-fix
    source: "pytorch: torch/utils/data/dataloader.py"
    matches:
      - "OSError: [Errno 24] Too many open files"
    misses:
      - 'Raised the limit to 65535, to avoid "Too many open files"'
