# NCCL and the transports under it.
rules:
  - id: nccl/connect-retries-used-up
    keyword: connect returned
    pattern: retrying \((\d{1,4})/\1\)
    role: symptom
    suggests: { distributed.network: likely, distributed.peer-lost: possible }
    because: NCCL used up its tries to connect to another rank
    source: "nccl: src/misc/socket.cc"
    matches:
      - "NCCL INFO socketPollConnect: connect returned No route to host, retrying (34/34) after sleep for 3400 msec"
    misses:
      - "NCCL INFO socketPollConnect: connect returned Connection refused, retrying (1/34) after sleep for 100 msec"

  - id: nccl/duplicate-gpu
    keyword: [Duplicate GPU detected, Multiple Ranks are using the same GPU]
    pattern: rank (?<first>\d{1,6}) and rank (?<second>\d{1,6})|$
    when: { warning: false }
    role: fault
    suggests: { distributed.device-assignment: confirmed }
    because: two ranks use the same GPU
    fix:
      - "give ranks {first} and {second} a GPU each: call torch.cuda.set_device(local_rank) before the first collective, and start no more ranks than GPUs"
    source: "nccl: src/init.cc"
    matches:
      - "NCCL WARN Duplicate GPU detected : rank 1 and rank 0 both on CUDA device 1a000"
    misses:
      - 'If you see "Duplicate GPU detected", start one process for each GPU'

  - id: nccl/infiniband-event
    keyword: [Got non-fatal async event, Got async event, Got async error event]
    unless: client reregistration|port active|GID table change
    role: clue
    suggests: { distributed.network: likely }
    preventsTraining: true
    because: an InfiniBand port reported trouble
    source: "nccl: src/transport/net_ib/common.cc"
    matches:
      - "NCCL WARN NET/IB : mlx5_2:1 Got async event : port error"

  - id: nccl/infiniband-failed
    keyword:
      - async fatal event
      - Could not find NET with id
      - Attempted to connect incompatible devices
      - Got CQE with error
      - Got completion from peer
      - Got completion with error
      - ibv_modify_qp failed
      - Transport retry count exceeded
      - IBV_WC_RETRY_EXC_ERR
      - Request completed with error
    unless: NCCL INFO
    when: { warning: false }
    role: fault
    suggests: { distributed.network: likely, distributed.peer-lost: possible }
    overrides: [nccl/invalid-usage, nccl/remote-error]
    because: an InfiniBand or RoCE transfer failed
    fix:
      - check the ports with `ibstat` on both ends; on RoCE, set NCCL_IB_GID_INDEX and NCCL_IB_HCA; on a busy fabric, raise NCCL_IB_TIMEOUT
    tests:
      distributed.network: rerun with NCCL_DEBUG=INFO and NCCL_P2P_DISABLE=1 NCCL_IB_DISABLE=1; if it then runs, the transport is at fault
    source: "nccl: src/transport/net_ib/p2p.cc"
    matches:
      - "NCCL WARN NET/OFI Request completed with error. RC: 5"
      - "NCCL WARN NET/IB : Got completion from peer 10.0.0.2<41234> with error 12, opcode 0, len 0, vendor err 129"

  - id: nccl/locked-memory-limit
    keyword: [ibv_reg_mr, ibv_create_cq failed, ibv_create_qp failed]
    pattern: ibv_\w{1,20} failed
    unless: Bad address|Invalid argument
    role: fault
    suggests: { system.resource-limit: likely, distributed.network: possible }
    overrides: [nccl/invalid-usage, nccl/remote-error]
    because: InfiniBand could not pin memory
    fix:
      - "set `ulimit -l unlimited` in the job (Docker: --ulimit memlock=-1)"
    source: "nccl: src/misc/ibvwrap.cc"
    matches:
      - NCCL WARN Call to ibv_reg_mr failed with error Cannot allocate memory

  - id: nccl/cuda-error
    keyword: [ncclUnhandledCudaError, unhandled cuda error]
    unless: out of memory|Failed to CUDA calloc|driver version is insufficient|illegal memory|invalid device|no kernel image
    role: symptom
    suggests:
      memory.gpu-oom: possible
      env.driver-mismatch: possible
      distributed.network: possible
      distributed.device-assignment: possible
    because: a CUDA call failed inside NCCL
    tests:
      memory.gpu-oom: halve the batch size and watch nvidia-smi; if the error goes away, GPU memory was short
      env.driver-mismatch: "rerun with NCCL_DEBUG=INFO and read the first NCCL WARN line: it names the call that failed"
      distributed.network: rerun with NCCL_DEBUG=INFO and NCCL_P2P_DISABLE=1 NCCL_IB_DISABLE=1; if it then runs, the transport is at fault
    source: "pytorch: torch/csrc/distributed/c10d/NCCLUtils.cpp"
    matches:
      - "ncclUnhandledCudaError: Call to CUDA function failed."

  - id: nccl/internal-error
    keyword: [ncclInternalError, "internal error, NCCL version", internal error - please report]
    role: symptom
    suggests:
      distributed.network: possible
      distributed.device-assignment: possible
      kernel.defect: possible
    because: one of NCCL's own checks failed
    tests: &internal-error-tests
      distributed.network: "rerun with NCCL_DEBUG=INFO and read the first NCCL WARN line: it names the call that failed"
    source: "pytorch: torch/csrc/distributed/c10d/NCCLUtils.cpp"
    matches:
      - "ncclInternalError: Internal check failed."

  - id: nccl/invalid-usage
    keyword: [ncclInvalidUsage, "invalid usage, NCCL version", invalid usage (run with]
    role: symptom
    suggests:
      distributed.device-assignment: likely
      distributed.desync: possible
      distributed.network: possible
    because: NCCL refused the call, most often because two ranks are on one GPU
    fix:
      - start no more ranks per node than it has GPUs, and call torch.cuda.set_device(local_rank) before the first collective
    tests:
      distributed.device-assignment: "rerun with NCCL_DEBUG=INFO and read the first NCCL WARN line: it names the call that failed"
    source: "pytorch: torch/csrc/distributed/c10d/NCCLUtils.cpp"
    matches:
      - "RuntimeError: NCCL error in: ProcessGroupNCCL.cpp:911, invalid usage, NCCL version 2.7.8"

  - id: nccl/remote-error
    keyword: [ncclRemoteError, remote process exited or there was]
    role: cascade
    suggests: { distributed.peer-lost: likely, distributed.network: possible }
    because: NCCL lost a remote rank
    tests: *internal-error-tests
    source: "pytorch: torch/csrc/distributed/c10d/NCCLUtils.cpp"
    matches:
      - "ncclRemoteError: A call failed possibly due to a network error or a remote process exiting prematurely."

  - id: nccl/shared-memory
    keyword:
      - Error while creating shared memory segment
      - failed to extend /dev/shm/nccl
      - posix_fallocate failed
      - Error while attaching to shared memory
    pattern: NCCL|nccl|shared memory
    role: fault
    suggests: { memory.shared-memory: likely, system.permission: possible, kernel.defect: possible }
    overrides: [nccl/invalid-usage, nccl/remote-error]
    because: NCCL could not make its segment in /dev/shm
    source: "nccl: src/os/linux.cc"
    matches:
      - NCCL WARN Error while creating shared memory segment nccl-shm-recv-1 (size 9637888)

  - id: nccl/system-error
    keyword: [ncclSystemError, unhandled system error]
    role: symptom
    suggests:
      distributed.network: possible
      memory.shared-memory: possible
      distributed.peer-lost: possible
      system.resource-limit: possible
    because: a socket, InfiniBand or shared-memory call failed inside NCCL
    tests:
      distributed.network: "rerun with NCCL_DEBUG=INFO and read the first NCCL WARN line: it names the call that failed"
      memory.shared-memory: run `df -h /dev/shm`, or rerun with NCCL_SHM_DISABLE=1
    source: "pytorch: torch/csrc/distributed/c10d/NCCLUtils.cpp"
    matches:
      - "RuntimeError: NCCL error in: ProcessGroupNCCL.cpp:825, unhandled system error, NCCL version 2.7.8"

  - id: nccl/versions-differ
    keyword: Mismatched NCCL version
    role: fault
    suggests: { env.library-conflict: likely, env.package-version: possible }
    overrides: [nccl/invalid-usage, nccl/remote-error]
    because: the ranks loaded different versions of NCCL
    fix:
      - use the same environment or image on every node
    source: "nccl: src/init.cc"
    matches:
      - "NCCL WARN Mismatched NCCL version detected : rank 8 version 22105 rank 0 version 22703"

  - id: nccl/no-interface
    keyword:
      - no socket interface found
      - No usable listening interface
      - Unable to find address for
      - Unable to find interface for
      - unsupported gloo device
      - "Error: network "
      - Failed to initialize any NET plugin
    pattern: interface|find address|gloo device|network \w{1,20} not found|NET plugin
    role: fault
    suggests: { distributed.network: likely }
    overrides: [nccl/invalid-usage, nccl/remote-error]
    because: the backend found no network interface that it may use
    fix:
      - set NCCL_SOCKET_IFNAME and GLOO_SOCKET_IFNAME to an interface that `ip addr` lists on every node
    source: "nccl: src/bootstrap.cc"
    matches:
      - "NCCL WARN Bootstrap : no socket interface found"

  - id: nccl/peer-to-peer-failed
    keyword:
      - peer access is not supported
      - failed to open CUDA IPC handle
      - peer mapping resources exhausted
      - faster communication broadband
      - Failed to bind NVLink SHARP
      - transport/nvls.cc
    pattern: not support|[Ff]ail|exhausted|doesn't support
    unless: NCCL INFO|We've detected
    when: { warning: false }
    role: fault
    suggests: { distributed.network: likely }
    overrides: [nccl/invalid-usage, nccl/remote-error]
    because: these GPUs cannot use the direct path between them that NCCL chose
    fix:
      - set NCCL_P2P_DISABLE=1 and NCCL_IB_DISABLE=1, or NCCL_NVLS_ENABLE=0 where the message names NVLS
    source: "nccl: src/transport/p2p.cc"
    matches:
      - NCCL WARN Cuda failure 'peer access is not supported between these two devices'
    misses:
      - Using RTX 4000 series which doesn't support faster communication speedups. Ensuring P2P and IB communications are disabled.

  - id: nccl/rank-claimed-twice
    keyword: [ranks has already checked in, mismatch in rank count from procs, mismatch in info from procs]
    role: fault
    suggests: { distributed.rendezvous: likely, distributed.launch: possible }
    overrides: [nccl/invalid-usage, nccl/remote-error]
    because: two processes claim one rank, or disagree on the world size
    fix:
      - give each node a node rank of its own and the same node count, and end any ranks left over from an earlier run
    source: "nccl: src/bootstrap.cc"
    matches:
      - "NCCL WARN Bootstrap Root : rank 1 of 4 ranks has already checked in"

  - id: nccl/transport-cannot-connect
    keyword:
      - "timed out connecting: "
      - socketStartConnect
      - socketPollConnect
      - NCCL WARN Connect to
      - Call to connect returned
      - Call to connect failed
      - Failed to execute operation Connect
      - connectFullMesh failed
      - "Net : Connect to"
    pattern: failed|returned|exceeded|timed out
    unless: retrying|NCCL INFO|(?:closed|reset) by peer
    role: fault
    suggests:
      distributed.network: likely
      distributed.peer-lost: possible
      distributed.rendezvous: possible
    overrides: [nccl/invalid-usage, nccl/remote-error]
    because: the ranks met, but could not connect at the addresses that they gave each other
    fix:
      - set NCCL_SOCKET_IFNAME and GLOO_SOCKET_IFNAME to the interface that joins the nodes, and open the firewall between them
    source: "nccl: src/misc/socket.cc"
    matches:
      - "socketStartConnect: Connect to 172.17.0.1<49153> failed : Software caused connection abort"
    misses:
      - NCCL INFO Call to connect returned Connection refused, retrying
