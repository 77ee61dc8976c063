# Scripts, launchers and GPUs that do not fit each other.
rules:
  - id: launch/backend-missing
    keyword: [doesn't have NCCL built in, doesn't have MPI built in]
    role: fault
    suggests: { distributed.launch: likely, env.no-gpu: possible, config.invalid: possible }
    because: this build of PyTorch lacks the backend that the script asks for, as builds for Windows, macOS and the CPU do
    fix:
      - pass backend="gloo" to init_process_group; on Linux with GPUs, install the CUDA build
    source: "pytorch: torch/distributed/distributed_c10d.py"
    matches:
      - "RuntimeError: Distributed package doesn't have NCCL built in"

  - id: launch/invalid-ordinal
    keyword:
      - invalid device ordinal
      - "cudaErrorInvalidDevice:"
      - CUDA_ERROR_INVALID_DEVICE
      - Invalid device id
      - device >= 0 && device < num_gpus
      - but torch.cuda.device_count() is
      - But your machine only has
      - must be less than GPU count
      - Invalid CUDAPlace(
    unless: 'only has: \[\]|device_count\(\) is 0|bitsandbytes/csrc'
    when: { warning: false }
    role: fault
    suggests: { distributed.device-assignment: likely, env.no-gpu: possible }
    because: the code asked for a GPU number that this process cannot see
    fix:
      - start no more ranks per node than torch.cuda.device_count(); visible GPUs are numbered from 0, whatever CUDA_VISIBLE_DEVICES lists
    source: "CUDA Runtime API: cudaErrorInvalidDevice"
    matches:
      - "RuntimeError: CUDA error: invalid device ordinal"
      - "AssertionError: Invalid device id"

  - id: launch/paged-memory-unsupported
    keyword: Error invalid device ordinal at line
    pattern: bitsandbytes/csrc
    role: fault
    suggests: { env.arch-unsupported: likely, distributed.device-assignment: possible }
    because: a paged optimizer of bitsandbytes prefetches unified memory, which Windows and WSL do not offer
    fix:
      - choose an optimizer that is not paged, such as `adamw_8bit`, or upgrade bitsandbytes
    source: "bitsandbytes: csrc/pythonInterface.cpp"
    matches:
      - "Error invalid device ordinal at line 359 in file /src/bitsandbytes/csrc/pythonInterface.c"

  - id: launch/mode-conflict
    keyword:
      - does not match torch world size
      - expected local-rank to be the same
      - device_map='auto'` in any distributed
      - "`--ntasks-per-node="
      - "`MASTER_ADDR` env was not set"
      - You set `--ntasks=
      - not compatible with an interactive environment
      - There are not enough slots available
      - mpirun has detected an attempt to run as root
      - No slot '
      - in Lightning, but the number of tasks
      - in Lightning, but the number of nodes
    pattern: Error|not enough slots|as root
    when: { warning: false }
    role: fault
    suggests: { distributed.launch: likely, config.invalid: possible }
    because: the way that the job was started does not fit what the script asks for
    source: "pytorch-lightning: src/lightning/fabric/plugins/environments/slurm.py"
    matches:
      - "RuntimeError: You set `--ntasks=4` in your SLURM bash script, but this variable is not supported."

  - id: launch/launcher-variable-missing
    keyword:
      - expected, but not set
      - "'RANK'"
      - "'LOCAL_RANK'"
      - "'WORLD_SIZE'"
      - "'MASTER_ADDR'"
      - "'MASTER_PORT'"
      - "'SLURM_PROCID'"
      - "'SLURM_NTASKS'"
      - "'OMPI_COMM_WORLD_"
    pattern: "(?:environment variable |KeyError: ')(?<variable>[A-Z_]{4,40})"
    role: fault
    suggests: { distributed.launch: confirmed }
    because: the script reads {variable}, which only a launcher sets
    fix:
      - start the script with `torchrun --nproc_per_node=N`, or turn its distributed mode off
    source: "pytorch: torch/distributed/rendezvous.py"
    matches:
      - "KeyError: 'LOCAL_RANK'"
      - "ValueError: Error initializing torch.distributed using env:// rendezvous: environment variable RANK expected, but not set"
    misses:
      - "KeyError: 'RANK_WEIGHTS'"

  - id: launch/libuv-requested
    keyword: use_libuv was requested
    role: fault
    suggests: { distributed.launch: likely, config.invalid: possible }
    because: this build of PyTorch lacks libuv, which its TCP store uses by default
    fix:
      - set USE_LIBUV=0; if torchrun still fails, start the ranks without it and pass init_method="file://..." to init_process_group
    source: "pytorch: torch/csrc/distributed/c10d/TCPStore.cpp"
    matches:
      - "RuntimeError: use_libuv was requested but PyTorch was build without libuv support"
      - "RuntimeError: use_libuv was requested but PyTorch was built without libuv support"

  - id: launch/libuv-required
    keyword: TCPStore server requires libuv
    role: fault
    suggests: { distributed.launch: likely, config.invalid: possible }
    because: this build of PyTorch lacks libuv, and since 2.16 its TCP store runs on nothing else
    fix:
      - install a build of PyTorch with libuv, or start the ranks without torchrun and pass init_method="file://..." to init_process_group
    source: "pytorch: torch/csrc/distributed/c10d/TCPStore.cpp"
    matches:
      - "RuntimeError: TCPStore server requires libuv but PyTorch was built without libuv support."

  - id: launch/local-rank-argument
    keyword: [--local-rank, --local_rank]
    pattern: (?:unrecognized arguments|not used by the HfArgumentParser|[Nn]o such option):[^\n]{0,6}(?<flag>--local[-_]rank)
    role: fault
    suggests: { distributed.launch: likely }
    because: the launcher passes {flag}, and the script does not take it
    fix:
      - declare both spellings, add_argument("--local-rank", "--local_rank", type=int), or use torchrun and read LOCAL_RANK from the environment
    source: "pytorch: torch/distributed/launch.py"
    matches:
      - "train.py: error: unrecognized arguments: --local-rank=1"

  - id: launch/no-process-group
    keyword:
      - Distributed backend is not initialized
      - process group has not been initialized
      - process group is not initialized
      - default process group twice
      - Horovod has not been initialized
      - parallel group is not initialized
      - DeepSpeed backend not set
    when: { warning: false }
    role: fault
    suggests: { distributed.launch: likely }
    because: the code needs exactly one process group, set up before this call
    fix:
      - start the script with `torchrun --nproc_per_node=N`, or turn its distributed mode off
      - on one GPU, replace SyncBN with BN and drop DistributedSampler
    source: "pytorch: torch/distributed/distributed_c10d.py"
    matches:
      - "ValueError: Default process group has not been initialized, please make sure to call init_process_group."

  - id: launch/exchanged-object-garbled
    keyword:
      - invalid load key
      - Ran out of input
      - pickle data was truncated
      - with negative dimension
      - size calculation overflowed
      - SymIntArrayRef expected
    when:
      raised: true
      nearFrame:
        function: ^(?:_tensor_to_object|(?:all_)?gather_object|broadcast_object_list|all_gather)$
    role: symptom
    suggests: { distributed.desync: likely, distributed.peer-lost: possible, distributed.network: possible }
    because: an object from another rank arrived as garbage, as it does when that rank was in another collective
    source: "pytorch: torch/distributed/distributed_c10d.py"
    matches:
      - |-
        Traceback (most recent call last):
          File "/venv/site-packages/torch/distributed/distributed_c10d.py", line 9, in _tensor_to_object
            return load()
        EOFError: Ran out of input

  - id: launch/gpu-number-refused
    keyword:
      - backend constrained to
      - insufficient CUDA devices
      - listed an invalid GPU id
      - The device index is out of range
      - Inconsistent compute device and
      - in your CUDA_VISIBLE_DEVICES
    when: { raised: true }
    role: fault
    suggests: { distributed.device-assignment: likely, env.no-gpu: possible }
    because: a rank asked for a GPU that is not its own, or that it cannot see
    fix:
      - start as many ranks on a host as it has visible GPUs, and give each the GPU of its LOCAL_RANK
    source: "pytorch: torch/csrc/distributed/c10d/ProcessGroupNCCL.cpp"
    matches:
      - "AssertionError: insufficient CUDA devices for DDP command"

  - id: launch/hosts-unreachable
    keyword:
      - Horovod was unable to connect to
      - common task-to-task communication
      - could not connect to some hosts via ssh
      - was not reachable via ssh
      - RendezvousStateError
      - "host not found: "
    when: { raised: true }
    role: fault
    suggests:
      distributed.rendezvous: likely
      distributed.network: possible
      distributed.launch: possible
    because: the launcher could not reach the other hosts
    fix:
      - check that each host name resolves, and that every host can reach the others without a password
    source: "horovod: horovod/runner/launch.py"
    matches:
      - "RuntimeError: could not connect to some hosts via ssh"

  - id: launch/launcher-expected
    keyword:
      - No rendezvous handler for
      - SyncBatchNorm is only supported within
      - Please launch distributed training
      - Requires distributed package
      - Distributed package doesn't have
      - "'torch.distributed' has no attribute 'init_process_group'"
      - "'torch.distributed' has no attribute 'is_initialized'"
      - launcher 'pdsh' not installed
    when: { raised: true }
    role: fault
    suggests: { distributed.launch: likely, config.invalid: possible }
    because: the script expects a distributed start that this launch or this build does not give it
    fix:
      - start it with `torchrun`, or turn off its distributed mode
    source: "pytorch: torch/distributed/rendezvous.py"
    matches:
      - "RuntimeError: No rendezvous handler for env://"

  - id: launch/mpi-cannot-start
    keyword: [An error occurred in MPI_Init, Fatal error in PMPI_Init]
    role: fault
    suggests: { distributed.launch: likely, env.library-conflict: possible, distributed.network: possible }
    because: MPI could not start under this launcher
    fix:
      - start the job with the `mpirun` of the MPI library that the program was built against, or with `srun --mpi=pmix`
    source: https://github.com/horovod/horovod/issues/465
    matches:
      - "*** An error occurred in MPI_Init_thread"

  - id: launch/rank-outside-world
    keyword: rank should be in the interval
    when: { raised: true }
    role: fault
    suggests: { distributed.rendezvous: likely, distributed.launch: possible }
    because: a rank's number is not below the world size
    fix:
      - set the world size to the number of hosts times the ranks on each
    source: "pytorch: torch/utils/data/distributed.py"
    matches:
      - "ValueError: Invalid rank 4, rank should be in the interval [0, 3]"

  - id: launch/ranks-hold-different-values
    keyword:
      - log variables are different across GPUs
      - Cannot apply desired operation due to shape
      - "tensor shapes: One rank"
    when: { raised: true }
    role: fault
    suggests: { distributed.desync: likely }
    because: the ranks brought different shapes or keys to one collective
    fix:
      - make every rank return the same keys, and pad tensors to one shape before gathering them
    source: "accelerate: src/accelerate/utils/operations.py"
    matches:
      - "AssertionError: loss log variables are different across GPUs!"

  - id: launch/transport-refused
    keyword:
      - ss1.ss_family == ss2.ss_family
      - gloo/transport/tcp/pair.cc
    pattern: ss_family|\] connect \[
    unless: connectFullMesh
    when: { raised: true }
    role: fault
    suggests: { distributed.network: likely, distributed.rendezvous: possible }
    because: a rank cannot connect to the address that its peer announced
    fix:
      - set GLOO_SOCKET_IFNAME and NCCL_SOCKET_IFNAME to an interface that all hosts share
    source: "gloo: gloo/transport/tcp/pair.cc"
    matches:
      - "RuntimeError: [gloo/transport/tcp/pair.cc:799] connect [127.0.1.1]:4040: Connection refused"

  - id: launch/mpi-takes-wrong-interface
    keyword: [mca_btl_tcp_endpoint_complete_connect, received unexpected process identifier]
    pattern: failed|unexpected process
    role: fault
    suggests: { distributed.network: likely }
    because: Open MPI tried an interface that does not lead to the other host, such as Docker's or libvirt's bridge
    fix:
      - name the interface that all hosts share, with `-mca btl_tcp_if_include eth0` and NCCL_SOCKET_IFNAME, or leave the bridges out with `-mca btl_tcp_if_exclude lo,docker0,virbr0`
    source: "ompi: opal/mca/btl/tcp/btl_tcp_endpoint.c"
    matches:
      - "[a][[7,1],2][btl_tcp_endpoint.c:796:mca_btl_tcp_endpoint_complete_connect] connect() to 172.17.0.1 failed: Connection refused (111)"

  - id: launch/grpc-server-unreachable
    keyword: failed to connect to all addresses
    when: { raised: true }
    role: fault
    suggests: { distributed.network: likely, distributed.rendezvous: possible }
    because: no gRPC server answered at the address that the process was given
    fix:
      - check that the server (Ray's head, a TPU worker or a parameter server) is still running, and read the end of its log
      - give its address as the other hosts see it, open its port, and add the host to `no_proxy` if a proxy is set
    tests:
      distributed.network: connect to that address and port from the host that failed
    source: "grpc: src/core/load_balancing/pick_first/pick_first.cc"
    matches:
      - "RuntimeError: UNAVAILABLE: failed to connect to all addresses"

  - id: launch/program-cannot-start
    keyword:
      - "was unable to launch the specified application"
      - "was unable to find the specified executable"
      - "error: execve(): "
      - "can't find '__main__' module"
      - "unable to reliably start one or more daemons"
    when: { warning: false }
    role: fault
    suggests: { distributed.launch: likely, data.missing-file: possible, system.permission: possible }
    because: the launcher could not start the program that it was given
    fix:
      - give the program's absolute path, make it executable (`chmod +x`) or put `python` before it, and check that every node can see it
      - if one node alone fails so, exclude it, and report it to the cluster's administrators
    source: "ompi: orte/tools/orterun/help-orterun.txt; slurm: src/slurmd/slurmstepd/task.c"
    matches:
      - "mpirun was unable to launch the specified application as it could not find an executable:"
      - "slurmstepd: error: execve(): train.sh: No such file or directory"

  - id: launch/stub-lost-its-python
    keyword: [failed to create process., "Fatal error in launcher: Unable to create process"]
    pattern: '^\s{0,4}(?:failed to create process\.\s{0,4}$|Fatal error in launcher)'
    role: fault
    suggests: { distributed.launch: likely, env.missing-package: possible }
    because: the command's .exe names a Python that is not at that path, as after an environment is moved
    fix:
      - call it as a module (`python -m torch.distributed.run` for `torchrun`), or reinstall the package that provides the command
    source: "setuptools: launcher.c; distlib: PC/launcher.c"
    matches:
      - failed to create process.

  - id: launch/script-not-understood
    keyword:
      - "Bad substitution"
      - "syntax error near unexpected token"
      - "Syntax error: "
      - "bad interpreter"
      - "unexpected EOF while looking for"
      - ": command not found"
      - ": not found"
    pattern: '\.(?:sh|slurm|sbatch): (?:line )?\d{1,5}: (?:Bad subst|[Ss]yntax error|unexpected EOF|--[\w-]{1,60}(?:=\S{0,200})?: (?:command )?not found)|bad interpreter'
    when: { warning: false }
    role: symptom
    suggests: { distributed.launch: likely, config.invalid: possible, code.exception: possible }
    because: the shell could not read the launch script
    source: "bash: parse.y; dash: src/expand.c"
    matches:
      - "launch.sh: 4: Bad substitution"
      - "launch.sh: line 7: --epochs: command not found"
    misses:
      - "launch.sh: line 3: module: command not found"

  - id: launch/option-run-as-a-command
    keyword: ": command not found"
    pattern: '^(?:-?bash: )?--[\w-]{1,60}(?:=\S{0,600})?: command not found'
    role: fault
    suggests: { config.invalid: likely, distributed.launch: possible }
    because: the shell took an option for a command of its own
    fix:
      - "end each line of the command with a backslash, with no space, comment or blank line after it"
    source: "bash: execute_cmd.c"
    matches:
      - "bash: --epochs=3: command not found"

  - id: launch/python-run-by-a-shell
    keyword: [": from: command not found", ": import: command not found", ": import: not found", ": from: not found"]
    role: fault
    suggests: { distributed.launch: likely }
    because: a shell was reading Python code
    fix: start the file with `python`, or make `#!/usr/bin/env python3` its first line
    source: "bash: execute_cmd.c"
    matches: "./train.py: line 1: import: command not found"

  # Shells exit with 127 for a program that they cannot find.
  - id: launch/command-not-found
    keyword: [status 127, code 127]
    pattern: '(?:exit|zero|return) ?(?:status|code) 127\b'
    when: { raised: true }
    role: symptom
    suggests: { env.missing-package: likely, env.library-conflict: possible }
    because: a command ended with 127, so a shell did not find its program, or the program a library
    fix: "see that command's own output for what was not found; install it, or activate the environment that has it on `PATH`"
    source: "posix: sh, exit status"
    matches: "subprocess.CalledProcessError: Command 'deepspeed main.py' returned non-zero exit status 127."

  - id: launch/script-has-windows-line-ends
    keyword: "$'\\r'"
    role: symptom
    suggests: { distributed.launch: likely, config.invalid: possible }
    because: the launch script has Windows line ends, which become part of each line's last word
    source: "bash: execute_cmd.c"
    matches:
      - "launch.sh: line 2: $'\\r': command not found"
