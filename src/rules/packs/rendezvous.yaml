# Ranks that look for each other at the start.
rules:
  - id: rendezvous/agent-never-reached-store
    keyword: connection to the C10d store has failed
    when: { raised: true, trained: false }
    role: symptom
    suggests:
      distributed.rendezvous: likely
      distributed.peer-lost: possible
      distributed.network: possible
    because: the launcher could not reach the rendezvous store before training began
    source: "pytorch: torch/distributed/elastic/rendezvous/c10d_rendezvous_backend.py"
    matches:
      - "RendezvousConnectionError: The connection to the C10d store has failed. See inner exception for details."

  - id: rendezvous/port-in-use
    keyword:
      - Address already in use
      - address already in use
      - EADDRINUSE
      - Only one usage of each socket address
    pattern: '(?:port: |\]:|\.\d{1,3}:)(?<port>\d{2,5})\b|$'
    unless: ^(?![\w.:]{0,80}Error).{0,200}failed to (?:bind|listen) (?:to|on) \[|[Ww]arning:|[Rr]etrying|[Tt]ensor[Bb]oard|NCCL INFO
    role: fault
    suggests: { distributed.port-in-use: confirmed }
    because: another process already listens on the port
    source: "pytorch: torch/csrc/distributed/c10d/socket.cpp"
    matches:
      - "RuntimeError: Address already in use"
      - "torch.distributed.DistNetworkError: The server socket has failed to listen on any local network address. port: 29500, useIpv6: 0, code: -98, name: EADDRINUSE"
    misses:
      - "[c10d] The server socket has failed to bind to [::]:29500 (errno: 98 - Address already in use)."

  - id: rendezvous/port-taken
    keyword:
      - but another process is utilizing it
      - failed to listen on any local
      - Could not start gRPC server
      - Failed to bind to address
    unless: ddress already in use|EADDRINUSE|Only one usage|will use the next
    role: fault
    suggests: { distributed.port-in-use: likely, distributed.rendezvous: possible }
    because: the launcher could not listen on its port
    source: "accelerate: src/accelerate/utils/launch.py"
    matches:
      - "ConnectionError: Tried to launch distributed communication on port `29500`, but another process is utilizing it."

  - id: rendezvous/port-has-another-store
    keyword: Stop_waiting response is expected
    when: { exception: "RuntimeError$|Dist\\w{1,12}Error$" }
    role: fault
    suggests: { distributed.port-in-use: likely, distributed.rendezvous: possible }
    because: what answered on the rendezvous port is not this job's store
    source: "pytorch: torch/csrc/distributed/c10d/TCPStore.cpp"
    matches:
      - "RuntimeError: Stop_waiting response is expected"

  - id: rendezvous/rank-zero-late
    keyword: is setting up NCCL communicator
    unless: Connection|Broken pipe|recv
    role: symptom
    suggests:
      distributed.straggler: likely
      distributed.rendezvous: possible
      distributed.desync: possible
    because: the store answers, but rank 0 did not reach the group's first collective in time
    fix:
      - "do rank 0's slow work (downloading, tokenising) before the job, or raise the timeout of init_process_group (Hugging Face: --ddp_timeout)"
    source: "pytorch: torch/csrc/distributed/c10d/ProcessGroupNCCL.cpp"
    matches:
      - "torch.distributed.DistBackendError: [3] is setting up NCCL communicator and retrieving ncclUniqueId from [0] via c10d key-value store by key '0', but store->get('0') got error: Socket Timeout"

  - id: rendezvous/failed
    keyword:
      - Connection refused
      - Connection timed out
      - No route to host
      - Network is unreachable
      - Name or service not known
      - Temporary failure in name resolution
      - Socket Timeout
      - wait timeout after
      - Cannot assign requested address
      - RendezvousConnectionError
      - gai error
      - Stop_waiting response is expected
      - Ping failed, invalid value
    unless: ddress already in use|connectFullMesh
    when:
      frame: { zone: rendezvous }
      noFrame: { mentions: num_nodes_waiting|keep_alive|_exit_barrier }
      trained: false
    role: fault
    suggests:
      distributed.rendezvous: likely
      distributed.network: possible
      distributed.peer-lost: possible
    overrides: peers/store-gone
    because: the connection failed while the ranks were finding each other
    fix:
      - give every node the same MASTER_ADDR, port and node count, and a node rank of its own; test the path with `nc -z ADDRESS PORT`
    source: "pytorch: torch/distributed/rendezvous.py"
    matches:
      - |-
        Traceback (most recent call last):
          File "torch/distributed/rendezvous.py", line 9, in _env_rendezvous_handler
            store = TCPStore(addr, port)
        RuntimeError: Connection refused

  - id: rendezvous/still-waiting
    keyword:
      - keep-alive heartbeat to the rendezvous
      - Waiting in store based barrier
      - cannot be retrieved (gai error
    role: clue
    suggests: { distributed.rendezvous: possible }
    because: a rank had to wait for the others at start-up
    source: "pytorch: torch/distributed/distributed_c10d.py"
    matches:
      - "Waiting in store based barrier to initialize process group for rank: 0"

  - id: rendezvous/store-unreachable
    keyword:
      - client socket has timed out
      - client socket has failed to connect to any
      - connect() timed out
      - RendezvousTimeoutError
      - Timed out initializing process group
      - waiting for clients
      - Barrier timed out
    pattern: client socket|connect\(\)|Error|Timed out
    unless: keep-alive heartbeat|failed to shutdown the rendezvous
    when: { warning: false }
    role: fault
    suggests:
      distributed.rendezvous: likely
      distributed.network: possible
      distributed.peer-lost: possible
    because: not all ranks reached the meeting point in time
    fix:
      - give every node the same MASTER_ADDR, port and node count, and a node rank of its own; test the path with `nc -z ADDRESS PORT`
      - check that the world size equals the number of processes that really start
    source: "pytorch: torch/csrc/distributed/c10d/socket.cpp"
    matches:
      - "torch.distributed.DistNetworkError: The client socket has timed out after 900s while trying to connect to (node01, 29500)."
      - "torch.distributed.DistStoreError: Timed out after 901 seconds waiting for clients. 1/2 clients joined."
    misses:
      - The node 'a_1_0' has failed to send a keep-alive heartbeat to the rendezvous 'j' due to an error of type RendezvousTimeoutError.

  - id: rendezvous/store-wait-expired
    keyword: "waitForInput: socket"
    pattern: timed out after \d{1,12}ms
    role: clue
    suggests: { distributed.straggler: likely }
    because: a rank waited at the store until the timeout, for a key that another rank had not set yet
    source: "pytorch: torch/csrc/distributed/c10d/socket.cpp"
    matches:
      - "[c10d] waitForInput: socket SocketImpl(fd=7, addr=[node01]:4117, remote=[node01]:29500) timed out after 600000ms"

  - id: rendezvous/store-wait-timed-out
    keyword: [Socket Timeout, wait timeout after]
    when: { raised: true, noFrame: { zone: rendezvous } }
    role: symptom
    suggests:
      distributed.straggler: possible
      distributed.rendezvous: possible
      distributed.peer-lost: possible
      distributed.desync: possible
    because: this rank waited for a key that another rank never wrote to the store
    source: "pytorch: torch/csrc/distributed/c10d/TCPStore.cpp"
    matches:
      - "RuntimeError: Socket Timeout"
