# What a rank says when another has gone.
rules:
  - id: peers/communicator-aborted
    keyword:
      - NCCL communicator was aborted
      - taking the entire process down
      - Some NCCL operations have failed
      - Received a dump signal
      - Observed flight recorder dump signal
      - Timeout at NCCL work
      - Exception (either an error or timeout) detected
      - failure detected by watchdog
    unless: Watchdog caught
    role: cascade
    suggests:
      distributed.straggler: possible
      distributed.desync: possible
      distributed.peer-lost: possible
    because: NCCL shut down after a collective had failed
    tests: &communicator-aborted-tests
      distributed.peer-lost: read the other ranks' logs; the one that ends first, without this error, holds the cause
    source: "pytorch: torch/csrc/distributed/c10d/ProcessGroupNCCL.cpp"
    matches:
      - To avoid data inconsistency, we are taking the entire process down.
      - "RuntimeError: NCCL communicator was aborted on rank 2."

  - id: peers/coordinator-lost-task
    keyword: [stopped sending heartbeats, Terminating process because the JAX distributed]
    role: cascade
    suggests: { distributed.peer-lost: likely, scheduler.node-failure: possible }
    because: the coordination service lost another process
    tests: *communicator-aborted-tests
    source: "xla: xla/pjrt/distributed/client.h"
    matches:
      - "UNAVAILABLE: The following tasks are unhealthy (stopped sending heartbeats): /job:jax_worker/replica:0/task:3"

  - id: peers/horovod-shut-down
    keyword: Horovod has been shut down
    role: cascade
    suggests: { distributed.peer-lost: likely, distributed.desync: possible }
    because: Horovod stopped because another rank had ended
    tests: *communicator-aborted-tests
    source: "horovod: horovod/common/common.h"
    matches:
      - "HorovodInternalError: Horovod has been shut down. This was caused by an exception on one of the ranks"

  - id: peers/peer-closed
    keyword:
      - Connection closed by peer
      - Connection reset by peer
      - Connection closed by remote peer
      - Socket closed
      - Socket unexpectedly closed
      - Broken pipe
    pattern: 'gloo|NCCL|nccl|pair\.cc|socketProgress|WARN Call to (?:recv|send)|Dist\w{1,10}Error|RuntimeError: (?:Connection reset by peer|Broken pipe)|closed by (?:remote )?peer'
    unless: NCCL INFO|[Rr]etrying|"should dump"
    role: cascade
    suggests:
      distributed.peer-lost: likely
      distributed.network: possible
      distributed.rendezvous: possible
    overrides: [nccl/system-error, nccl/internal-error]
    because: ranks lost their connection to one that had ended
    tests: *communicator-aborted-tests
    source: "gloo: gloo/transport/tcp/pair.cc"
    matches:
      - "RuntimeError: [../third_party/gloo/gloo/transport/tcp/pair.cc:534] Connection closed by peer [10.0.0.2]:4242"
    misses:
      - "urllib3.exceptions.ProtocolError: ('Connection aborted.', ConnectionResetError(104, 'Connection reset by peer'))"

  - id: peers/ranks-out-of-step
    keyword:
      - fallen out of sync
      - Mismatched collective detected
      - Unable to unpickle data from other workers
    role: fault
    suggests: { distributed.desync: likely, memory.gpu-oom: possible }
    because: the ranks were in different collectives
    source: "fairseq: fairseq/distributed/utils.py"
    matches:
      - NCCL WARN Mismatched collective detected, please check your collective calls at and around rank 3.

  - id: peers/store-gone
    keyword:
      - failed to recv, got 0 bytes
      - Failed to recv, got 0 bytes
      - TCPStore server has shut down too early
      - connection to the C10d store has failed
      - RendezvousClosedError
      - Connection was likely closed
    when: { raised: true }
    role: cascade
    suggests:
      distributed.peer-lost: likely
      distributed.rendezvous: possible
      distributed.network: possible
    because: ranks lost the store, which lives with rank 0
    tests:
      distributed.peer-lost: read the log of rank 0 and of its node's launcher
    source: "pytorch: torch/csrc/distributed/c10d/Utils.hpp"
    matches:
      - "torch.distributed.DistNetworkError: failed to recv, got 0 bytes"

  - id: peers/transport-complaint
    keyword:
      - No IP interface found
      - ibv_open_device failed
      - No interface found in the same subnet
      - Unable to open device mlx
    role: clue
    suggests: { distributed.network: possible }
    because: NCCL could not use one of the host's network interfaces
    source: "nccl: src/misc/socket.cc"
    matches:
      - "NCCL WARN Net : No interface found in the same subnet as remote address 10.1.0.4<4040>"
