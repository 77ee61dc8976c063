# Deaths by a signal, as shells, Python and the kernel report them.
rules:
  - id: signals/aborted
    keyword:
      - Aborted
      - Process abort signal
      - terminate called recursively
      - "SignalInfo:"
    pattern: 'Aborted {1,24}\(core dumped\)|^Aborted\s{0,3}$|Python error: Aborted|abort signal|terminate called|SignalInfo:'
    role: cascade
    because: the process aborted
    source: "cpython: Modules/faulthandler.c"
    matches:
      - Aborted (core dumped)
      - "FatalError: `Process abort signal` is detected by the operating system."

  # C++ ends the program when a thread's object is destroyed before the thread was joined, which happens at exit.
  - id: signals/thread-outlived-program
    keyword: terminate called without an active
    role: cascade
    suggests: { kernel.defect: possible, code.exception: possible }
    because: a library's thread was destroyed while it still ran, as happens when a process shuts down
    fix:
      - if it came after the last step and all is saved, only the exit code is wrong
      - text: then end the script with `torch.distributed.barrier()` and `torch.distributed.destroy_process_group()`
        when: { not: { framework: [tensorflow, jax, paddle] } }
      - in mid-run, look above for what made the process exit, and rerun with `python -X faulthandler`
    source: "libstdc++: libsupc++/vterminate.cc"
    matches:
      - terminate called without an active exception

  - id: signals/arithmetic-trap
    keyword: [Floating point exception, Floating-point exception, Erroneous arithmetic operation]
    pattern: 'point exception\s{0,3}(?:$|\(|: | {2})|operation.? ?is detected'
    unless: killed by signal
    role: symptom
    suggests: { kernel.defect: possible, data.empty: possible, env.library-conflict: possible }
    because: native code divided an integer by zero, often by the size of an empty tensor; this is not a NaN
    tests:
      kernel.defect: rerun with `python -X faulthandler` to name the call, and print the shapes of its inputs
    source: "cpython: Modules/faulthandler.c"
    matches:
      - Floating point exception (core dumped)

  - id: signals/bus-error
    keyword: [Bus error, Caught signal 7]
    pattern: '(?:^|[\]\d] {0,3})Bus error\s{0,3}(?:$|\(| {2})|Bus error \(core|(?:Python error|Signal): Bus error|Caught signal 7 '
    unless: &bus-error-unless "srun: error|killed by signal"
    role: symptom
    suggests: { memory.shared-memory: likely, system.storage-io: possible, system.disk-full: possible }
    because: a mapped file had no page behind it, as when /dev/shm is full
    tests:
      memory.shared-memory: run `df -h /dev/shm` in the same container; Docker's default is 64 MB
    source: "cpython: Modules/faulthandler.c"
    matches:
      - Bus error (core dumped)
      - "Caught signal 7 (Bus error: nonexistent physical address)"

  - id: signals/heap-corruption
    keyword:
      - double free or corruption
      - "free(): "
      - "malloc(): "
      - "realloc(): invalid"
      - munmap_chunk()
      - corrupted size vs. prev_size
      - corrupted double-linked list
      - malloc_consolidate()
      - stack smashing detected
    pattern: 'double free|\(\): (?:invalid|corrupted|unaligned|memory corruption|unsorted|mismatching|smallbin)|corrupted (?:size|double)|smashing'
    role: symptom
    suggests: { env.library-conflict: possible, env.extension-abi: possible, kernel.defect: possible }
    because: glibc found the heap damaged by native code
    tests: &heap-corruption-tests
      env.library-conflict: rerun with `python -X faulthandler` and LD_LIBRARY_PATH unset; a crash during imports points at the libraries
      env.extension-abi: run `firstfault env`, and rebuild compiled extensions against the installed framework
    source: "glibc: malloc/malloc.c"
    matches:
      - "free(): invalid pointer"
      - double free or corruption (!prev)

  - id: signals/illegal-cpu-instruction
    keyword: Illegal instruction
    pattern: 'Illegal instruction\s{0,3}(?:$|\(|: 4| {2})|Illegal instruction.? ?is detected'
    unless: Xid|killed by signal
    role: symptom
    suggests:
      env.arch-unsupported: possible
      env.library-conflict: possible
      env.extension-abi: possible
    because: a library uses instructions that this CPU lacks
    tests:
      env.arch-unsupported: run `grep -o 'avx[^ ]*' /proc/cpuinfo | sort -u`, and `python -X faulthandler` to name the library
    source: "cpython: Modules/faulthandler.c"
    matches:
      - Illegal instruction (core dumped)

  - id: signals/interrupted-while-meeting
    keyword: KeyboardInterrupt
    when: { exception: KeyboardInterrupt, nearFrame: { zone: rendezvous } }
    role: symptom
    suggests: { distributed.rendezvous: likely, scheduler.interrupted: possible }
    because: the process was interrupted while it still waited for the other ranks
    source: "pytorch: torch/distributed/rendezvous.py"
    matches:
      - |-
        Traceback (most recent call last):
          File "torch/distributed/rendezvous.py", line 9, in _create_c10d_store
            return TCPStore(
        KeyboardInterrupt

  # Desktop programs and daemons are killed too, and are no part of a job.
  - id: signals/kernel-oom-record
    keyword:
      [
        "Out of memory: Kill",
        Memory cgroup out of memory,
        invoked oom-killer,
        oom-kill:constraint,
        "not syncing: Out of memory",
      ]
    unless: (?:\(|task=)(?:chrom|firefox|code|node|java|Xorg|gnome|mysqld|postgres|systemd)
    role: fault
    suggests: { memory.host-oom: confirmed }
    because: the kernel's OOM killer ended a process
    fix: &kernel-oom-record-fix
      - "ask for more memory, or use less: fewer loader workers, no caching of the dataset in RAM, and no full copy of the model per rank"
    source: "linux: mm/oom_kill.c"
    matches:
      - "Out of memory: Killed process 8812 (python) total-vm:91234567kB, anon-rss:61234567kB"
    misses:
      - "Out of memory: Killed process 2210 (chrome) total-vm:9123456kB, anon-rss:6123456kB"

  - id: signals/keyboard-interrupt
    keyword: KeyboardInterrupt
    pattern: ^(?:\^C){0,5}KeyboardInterrupt\b|Detected KeyboardInterrupt
    role: fault
    suggests: { scheduler.interrupted: likely }
    because: the process got Ctrl-C or SIGINT
    fix:
      - if you stopped it because it hung, the traceback shows where it was waiting
    source: "cpython: Modules/signalmodule.c"
    matches:
      - KeyboardInterrupt
      - Detected KeyboardInterrupt, attempting graceful shutdown ...
    misses:
      - "except KeyboardInterrupt:"

  - id: signals/notebook-died
    keyword: [kernel appears to have died, The Kernel crashed while, DeadKernelError, "Kernel died, restarting"]
    role: cascade
    suggests: { memory.host-oom: possible, env.library-conflict: possible, kernel.defect: possible }
    because: the notebook's Python process died
    tests:
      memory.host-oom: run `dmesg -T | grep -i 'killed process'` on that host, or `sacct -j JOB -o State,MaxRSS,ReqMem`; an OOM record settles it
      env.library-conflict: run the same code as a script, which shows what it prints as it dies
    source: "nbclient: nbclient/exceptions.py"
    matches:
      - "nbclient.exceptions.DeadKernelError: Kernel died"

  - id: signals/segfault-in-extension
    keyword: [Segmentation fault, access violation]
    when:
      lastFrame:
        mentions: spconv|cumm|/apex/|/ops/|flash_attn|xformers|triton|bitsandbytes|transformer_engine|mamba_ssm|causal_conv1d|MinkowskiEngine|torchsparse|rasteriz|tinycudann|pointnet2|deform|_cuda\.\w{1,40}\(|_ext\.\w{1,40}\(
    role: symptom
    suggests: { env.extension-abi: possible, kernel.defect: possible, env.toolkit-mismatch: possible }
    because: the crash came inside a compiled operator from outside the framework
    tests: *heap-corruption-tests
    source: "cpython: Modules/faulthandler.c"
    matches:
      - |-
        Fatal Python error: Segmentation fault
        Current thread 0x00007f3a (most recent call first):
          File "mmcv/ops/roi_align.py", line 9 in forward

  # Libraries that do not fit each other crash at their first use, not steps later.
  - id: signals/segfault-mid-run
    keyword: &segfault-mid-run-words
      - Segmentation fault
      - segmentation fault
      - 段错误
      - Speicherzugriffsfehler
      - Erreur de segmentation
      - Violación de segmento
      - Ошибка сегментирования
      - 세그멘테이션 오류
      - "Windows fatal exception: access violation"
      - Caught signal 11
    pattern: &segfault-mid-run-pattern '(?:^|[\]\d] {0,3})(?:Segmentation fault|段错误|Speicherzugriffsfehler|Erreur de segmentation|Violación de segmento|Ошибка сегментирования|세그멘테이션 오류)\s{0,3}(?:$|\(|: 11| {2}|python)|Segmentation fault \(core|Python error: Segmentation|segmentation fault {1,3}(?:\(core|python)|access violation|Caught signal 11|Segmentation fault.? ?is detected|Signal: Segmentation'
    unless: *bus-error-unless
    when: { trained: true, without: signals/segfault-in-extension }
    role: symptom
    suggests: { kernel.defect: possible, env.extension-abi: possible, env.library-conflict: possible }
    because: native code crashed with a segmentation fault
    tests: *heap-corruption-tests
    source: "cpython: Modules/faulthandler.c"
    matches:
      - |-
        step 1/90 loss 2.3026
        step 2/90 loss 2.2914
        Segmentation fault (core dumped)
    misses:
      - Segmentation fault (core dumped)

  - id: signals/segfault-while-importing
    keyword: [Segmentation fault, access violation]
    when: { nearFrame: { mentions: importlib|create_module|ctypes } }
    role: symptom
    suggests: { env.library-conflict: likely, env.extension-abi: possible }
    because: the crash came while a native library was being loaded
    fix:
      - import that package first, before the others, and rerun with LD_LIBRARY_PATH unset
    source: "cpython: Modules/faulthandler.c"
    matches:
      - |-
        Fatal Python error: Segmentation fault
        Current thread 0x00007f3a (most recent call first):
          File "lib/python3.10/importlib/_bootstrap_external.py", line 9 in create_module

  - id: signals/segmentation-fault
    keyword: *segfault-mid-run-words
    pattern: *segfault-mid-run-pattern
    unless: *bus-error-unless
    role: symptom
    suggests: { env.library-conflict: possible, env.extension-abi: possible, kernel.defect: possible }
    because: native code crashed with a segmentation fault
    tests: *heap-corruption-tests
    source: "cpython: Modules/faulthandler.c"
    matches:
      - Segmentation fault (core dumped)
      - "Fatal Python error: Segmentation fault"
      - "FatalError: `Segmentation fault` is detected by the operating system."
      - Speicherzugriffsfehler (Speicherabzug geschrieben)

  - id: signals/shell-killed
    keyword:
      [Killed, "zsh: killed", 已杀死, 強制終了, 強制結束, 죽었음, Getötet, Убито, Processus arrêté, Terminado (killed)]
    pattern: '(?:^[*`]{0,3}|[\]\d]|it/s|s/it|\.{3}) {0,3}(?:Killed|已杀死|強制終了|強制結束|죽었음|Getötet|Убито|Processus arrêté|Terminado \(killed\))[*`\s]{0,6}$|(?:(?:line|Zeile|ligne|línea|строка|行|줄) \d{1,6} ?[:：] {0,6}\d{1,8}|\[\d{1,3}\][+-]?) {1,4}(?:Killed|已杀死|強制終了|強制結束|죽었음|Getötet|Убито|Processus arrêté|Terminado \(killed\))(?!\w)|^(?:Killed|zsh: killed)(?:: 9| {2})'
    role: symptom
    suggests: { memory.host-oom: likely, scheduler.interrupted: possible }
    because: the process got SIGKILL, which is how the kernel ends one when host memory runs out
    fix: *kernel-oom-record-fix
    tests:
      memory.host-oom: run `dmesg -T | grep -i 'killed process'` on that host, or `sacct -j JOB -o State,MaxRSS,ReqMem`; an OOM record settles it
    source: "bash: jobs.c"
    matches:
      - Killed
      - "run.sh: line 9: 4121 Killed                  python train.py"
      - " 12%|█▏ | 12/100 [00:40<04:50, 3.3s/it]Killed"
      - "[3]+  已杀死               python train.py"
      - "run.sh: Zeile 9: 4121 Getötet                python train.py"
      - "zsh: killed     python train.py"
    misses:
      - "sample 3: Three Killed in Storm"
      - Killed 3 stale workers

  - id: signals/terminated
    keyword: [Terminated, Hangup, Termination signal]
    pattern: '^(?:Terminated|Hangup)\s{0,3}$|line \d{1,6}: {1,6}\d{1,8} (?:Terminated|Hangup)|Termination signal.? ?is detected'
    role: cascade
    suggests:
      scheduler.interrupted: possible
      distributed.peer-lost: possible
      scheduler.time-limit: possible
    because: the process was told to stop
    source: "bash: jobs.c"
    matches:
      - Terminated
      - "FatalError: `Termination signal` is detected by the operating system."

  - id: signals/interpreter-aborted
    keyword: "Fatal Python error: "
    pattern: "Fatal Python error: (?!Aborted|Segmentation|Bus error|Illegal|Floating|Cannot recover from stack)"
    unless: "finaliz|interpreter shutdown"
    role: symptom
    suggests: { kernel.defect: possible, env.library-conflict: possible, env.extension-abi: possible }
    because: Python found its own state broken, which native code causes
    source: "cpython: Python/pylifecycle.c"
    matches:
      - "Fatal Python error: GC object already tracked"
    misses:
      - "Fatal Python error: Segmentation fault"

  - id: signals/glog-segfault
    keyword: "*** SIGSEGV"
    pattern: '(?:^|\] )\*\*\* SIGSEGV (?:\(@|received at)'
    when: { without: signals/segmentation-fault }
    role: symptom
    suggests: { env.library-conflict: possible, env.extension-abi: possible, kernel.defect: possible }
    because: the process touched memory that is not its own, in native code
    source: "glog: src/signalhandler.cc"
    matches:
      - "*** SIGSEGV (@0x0) received by PID 812 (TID 0x7f0000) from PID 0; stack trace: ***"
      - "W0102 10:00:00.000000 12 init.cc:234] *** SIGSEGV (@0x29) received by PID 6 (TID 0x7f0000) from PID 41; stack trace: ***"
