# What launchers say once a process has ended.
rules:
  - id: launchers/child-aborted
    keyword: &child-aborted-words
      - exitcode
      - exit code
      - 退出代码
      - Exit code
      - Exit Code
      - return code
      - exit status
      - died with <Signals
      - terminated with signal
      - exited on signal
      - EXIT CODE
      - received by PID
      - "srun: error:"
      - terminated with code
      - Command terminated by signal
    pattern: '(?:[Ee]xit ?[Cc]ode|退出代码为?|EXIT CODE|return code|exit status|with code) {0,3}[:=]? {0,3}(?:-6|134)\b|(?:Signals\.|with signal )SIGABRT|(?:on|by) signal 6\b|Signal 6 \(SIGABRT\)|tasks? [\d,-]{1,200}: Aborted'
    role: cascade
    suggests: { distributed.straggler: possible, distributed.desync: possible, kernel.defect: possible }
    overrides: launchers/child-failed
    because: the launcher reported that a rank had aborted
    source: "pytorch: torch/distributed/elastic/multiprocessing/api.py"
    matches:
      - "subprocess.CalledProcessError: Command '['python', 'train.py']' died with <Signals.SIGABRT: 6>."

  - id: launchers/child-bus-error
    keyword: *child-aborted-words
    pattern: '(?:[Ee]xit ?[Cc]ode|退出代码为?|EXIT CODE|return code|exit status|with code) {0,3}[:=]? {0,3}(?:-7|135)\b|(?:Signals\.|with signal )SIGBUS|(?:on|by) signal 7\b|Signal 7 \(SIGBUS\)|tasks? [\d,-]{1,200}: Bus error'
    role: cascade
    suggests: { memory.shared-memory: likely, system.storage-io: possible }
    because: a process ended on a bus error, as it does when /dev/shm is full
    source: "pytorch: torch/distributed/elastic/multiprocessing/api.py"
    matches:
      - "traceback : Signal 7 (SIGBUS) received by PID 4121"

  - id: launchers/child-failed
    keyword:
      - Process finished with exit code
      - 退出代码
      - ChildFailedError
      - failed (exitcode
      - Root Cause (first observed
      - ProcessExitedException
      - ProcessRaisedException
      - exits with return code
      - terminated with exit code
      - terminated with signal
      - Container failed !!!
      - ABORT!!! Out of all
      - Pod failed
      - Child process with PID
    unless: '(?:exitcode:|return code =|exit code) 0\b|退出代码为? ?0\b|raise |except |import '
    role: cascade
    suggests: { distributed.peer-lost: possible }
    because: the launcher ended the job because a process had failed
    source: "pytorch: torch/distributed/elastic/multiprocessing/errors/__init__.py"
    matches:
      - "torch.distributed.elastic.multiprocessing.errors.ChildFailedError: "
      - LAUNCH ERROR 2024-03-01 10:00:00,000 Container failed !!!

  - id: launchers/child-refused-arguments
    keyword: [exitcode, exits with return code]
    pattern: '(?:exitcode {0,3}:|return code =) 2\b'
    role: cascade
    suggests: { config.invalid: possible, distributed.launch: possible, data.missing-file: possible }
    overrides: launchers/child-failed
    because: a process ended with code 2, as Python does when it refuses the arguments or cannot open the script
    fix:
      - read the `usage:` or `error:` line above the launcher's summary, and correct the command
      - if it refuses `--local-rank`, start with `torchrun` and read `LOCAL_RANK` from the environment
    source: "cpython: Lib/argparse.py"
    matches:
      - "failed (exitcode: 2) local_rank: 0 (pid: 4121) of binary: python"

  - id: launchers/child-killed
    keyword: *child-aborted-words
    pattern: '(?:[Ee]xit ?[Cc]ode|退出代码为?|EXIT CODE|return code|exit status|with code) {0,3}[:=]? {0,3}(?:-9|137)\b|(?:Signals\.|with signal )SIGKILL|(?:on|by) signal 9\b|Signal 9 \(SIGKILL\)|tasks? [\d,-]{1,200}: Killed'
    role: cascade
    suggests: { memory.host-oom: likely, scheduler.interrupted: possible }
    because: a process ended on SIGKILL, which is how the kernel ends one when host memory runs out
    fix:
      - "ask for more RAM, or use less: fewer loader workers, less CPU offload, and no full copy of the model per rank while loading"
    tests:
      memory.host-oom: run `dmesg -T | grep -i 'killed process'` on that host, or `sacct -j JOB -o State,MaxRSS,ReqMem`; an OOM record settles it
    source: "pytorch: torch/distributed/elastic/multiprocessing/api.py"
    matches:
      - "failed (exitcode: -9) local_rank: 0 (pid: 4121) of binary: python"
      - Process finished with exit code 137
      - 进程已结束，退出代码为 137
      - "srun: error: node07: task 0: Killed"
      - exits with return code = -9
    misses:
      - "failed (exitcode: -90) local_rank: 0"
      - exits with return code = 1

  - id: launchers/child-segfaulted
    keyword: *child-aborted-words
    pattern: '(?:[Ee]xit ?[Cc]ode|退出代码为?|EXIT CODE|return code|exit status|with code) {0,3}[:=]? {0,3}(?:-11|139)\b|(?:Signals\.|with signal )SIGSEGV|(?:on|by) signal 11\b|Signal 11 \(SIGSEGV\)|tasks? [\d,-]{1,200}: Segmentation|(?:code|status|代码为?):? ?(?:3221225477|-1073741819)'
    role: cascade
    suggests: { env.library-conflict: possible, env.extension-abi: possible, kernel.defect: possible }
    overrides: launchers/child-failed
    because: a process ended on a segmentation fault in native code
    tests:
      env.library-conflict: rerun with PYTHONFAULTHANDLER=1, which prints the call that crashed
    source: "pytorch: torch/distributed/elastic/multiprocessing/api.py"
    matches:
      - "failed (exitcode: -11) local_rank: 0 (pid: 4121)"
      - Process finished with exit code -1073741819 (0xC0000005)
      - 进程已结束，退出代码为 -1073741819 (0xC0000005)

  - id: launchers/child-terminated
    keyword: *child-aborted-words
    pattern: '(?:[Ee]xit ?[Cc]ode|退出代码为?|EXIT CODE|return code|exit status|with code) {0,3}[:=]? {0,3}(?:-15|143)\b|(?:Signals\.|with signal )SIGTERM|(?:on|by) signal 15\b|Signal 15 \(SIGTERM\)|tasks? [\d,-]{1,200}: Terminated|(?:[Ee]xit ?[Cc]ode|退出代码为?|EXIT CODE|return code|exit status|with code) {0,3}[:=]? {0,3}(?:-2|130)\b|(?:Signals\.|with signal )SIGINT|(?:on|by) signal 2\b|Signal 2 \(SIGINT\)|tasks? [\d,-]{1,200}: Interrupt'
    role: cascade
    suggests:
      scheduler.interrupted: possible
      distributed.peer-lost: possible
      scheduler.time-limit: possible
    overrides: launchers/child-failed
    because: a process was told to stop
    source: "pytorch: torch/distributed/elastic/multiprocessing/api.py"
    matches:
      - "exitcode  : -15 (pid: 4122)"

  - id: launchers/launched-command-failed
    keyword: CalledProcessError
    pattern: Command .{0,400}(?:python|torchrun|deepspeed|accelerate|\.py\b)
    unless: Command .{0,80}(?:ninja|gcc|g\+\+|nvcc|c\+\+|'which'|'cl'|'pip'|'git')
    when: { exception: CalledProcessError }
    role: cascade
    because: the launcher ended the job because a process had failed
    source: "pytorch: torch/distributed/launch.py"
    matches:
      - "subprocess.CalledProcessError: Command '['/usr/bin/python', '-u', 'train.py']' returned non-zero exit status 1."
    misses:
      - "subprocess.CalledProcessError: Command '['ninja', '-v']' returned non-zero exit status 1."

  - id: launchers/launched-rank-failed
    keyword: CalledProcessError
    pattern: 'exit status 1\b|^(?![\s\S]{0,4000}(?:exit status|died with))'
    when:
      exception: CalledProcessError
      frame: { path: '(?:distributed|accelerate/commands)/launch\.py$' }
    role: cascade
    suggests: { distributed.peer-lost: possible }
    because: the launcher ended the job because a process had failed
    source: "pytorch: torch/distributed/launch.py; accelerate: src/accelerate/commands/launch.py"
    matches:
      - |-
        Traceback (most recent call last):
          File "/e/site-packages/torch/distributed/launch.py", line 9, in main
        subprocess.CalledProcessError: Command '['/usr/bin/python', '-u', 'train.py']' returned non-zero exit status 1.

  - id: launchers/launcher-hung-up
    keyword: ["got signal: 1", death signal, closing signal SIGHUP]
    pattern: 'got signal: 1\b|Received (?:1|Signals\.SIGHUP) death|SIGHUP'
    role: fault
    suggests: { scheduler.interrupted: confirmed }
    because: "the launcher got SIGHUP: its terminal or SSH session closed"
    fix:
      - start the job under tmux, screen or setsid. nohup does not protect torchrun, which installs its own handler
    source: "pytorch: torch/distributed/elastic/multiprocessing/api.py"
    matches:
      - "torch.distributed.elastic.multiprocessing.api.SignalException: Process 4121 got signal: 1"
    misses:
      - "torch.distributed.elastic.multiprocessing.api.SignalException: Process 4121 got signal: 15"

  - id: launchers/launcher-signalled
    keyword:
      - exiting program after receiving SIGTERM
      - "got signal: "
      - death signal
      - Received SIGTERM
      - process received SIGTERM
      - "closing signal SIGINT"
    pattern: 'closing signal SIGINT|got signal: (?:15|2|3)\b|Received (?:15|2|3|Signals\.SIG(?:TERM|INT|QUIT)) death|Received SIGTERM: 15|process received SIGTERM|after receiving SIGTERM'
    role: cascade
    suggests:
      scheduler.interrupted: likely
      scheduler.time-limit: possible
      distributed.peer-lost: possible
    because: the launcher was told to stop from outside
    tests:
      scheduler.interrupted: ask the scheduler why (`sacct -j JOB`, `kubectl describe pod`); a supervisor also does this after a crash on another node
    source: "pytorch: torch/distributed/elastic/multiprocessing/api.py"
    matches:
      - "torch.distributed.elastic.multiprocessing.api.SignalException: Process 4121 got signal: 15"

  - id: launchers/mpi-aborted
    keyword:
      - MPI_ABORT was invoked
      - processes exited with non-zero status
      - BAD TERMINATION OF ONE
      - a non-zero exit code. Per user-direction
      - a non-zero exit code.. Per user-direction
      - noticed that process rank
    role: cascade
    because: the launcher ended the job because a process had failed
    source: "ompi: orte/tools/orterun/help-orterun.txt"
    matches:
      - mpirun detected that one or more processes exited with non-zero status, thus causing

  - id: launchers/stopping-other-ranks
    # DeepSpeed's last line quotes the whole command, so its exit code may stand thousands of characters further on.
    keyword: [closing signal SIG, Killing subprocess, via signal SIGTERM, forcefully exiting via, "sigkill_handler] ['"]
    role: cascade
    because: the launcher ended the job because a process had failed
    source: "pytorch: torch/distributed/elastic/multiprocessing/api.py"
    matches:
      - Sending process 4121 closing signal SIGTERM
      - Killing subprocess 4121
      - "[ERROR] [launch.py:321:sigkill_handler] ['python', '-u', 'train.py', '--checkpoint', 'missing',"

  - id: launchers/other-signal
    when: { exception: SignalException$ }
    role: cascade
    suggests: { scheduler.interrupted: possible, scheduler.time-limit: possible }
    because: the launcher received a signal
    source: "pytorch: torch/distributed/elastic/multiprocessing/api.py"
    matches:
      - "torch.distributed.elastic.multiprocessing.api.SignalException: Process 4411 got signal: 10"

  - id: launchers/own-traceback
    when:
      exception: ^\(cut off\)$
      lastFrame:
        { path: 'distributed/(?:run|launch|launcher/api|elastic/\S{1,60})\.py|commands/(?:launch|accelerate_cli)\.py' }
    role: cascade
    suggests: { distributed.peer-lost: possible, distributed.rendezvous: possible, distributed.port-in-use: possible }
    because: the launcher ended with a traceback of its own
    source: "pytorch: torch/distributed/run.py"
    matches:
      - |-
        Traceback (most recent call last):
          File "/opt/venv/lib/python3.11/site-packages/torch/distributed/run.py", line 9, in run
            elastic_launch(

  - id: launchers/windows-crash-code
    keyword:
      - "3221226505"
      - "-1073740791"
      - "3221225620"
      - "-1073741676"
      - "3221225725"
      - "-1073741571"
      - "3221226356"
      - "-1073740940"
    pattern: "code|status|代码"
    role: symptom
    suggests: { env.library-conflict: possible, kernel.defect: possible, env.extension-abi: possible }
    because: Windows ended the process for a fault in native code
    source: "Windows: ntstatus.h"
    matches:
      - "Process finished with exit code -1073740791 (0xC0000409)"

  - id: launchers/windows-illegal-instruction
    keyword:
      - "3221225501"
      - "-1073741795"
    pattern: "code|status|代码"
    role: symptom
    suggests: { env.arch-unsupported: possible, env.library-conflict: possible }
    because: Windows ended the process for an instruction that this processor lacks
    source: "Windows: ntstatus.h"
    matches:
      - "Process finished with exit code -1073741795 (0xC000001D)"
