# Collectives that time out or disagree, and DDP's complaints.
rules:
  - id: collectives/collective-timeout
    keyword: [Watchdog caught collective, before timing out, "NCCL timeout in: "]
    pattern: Watchdog caught|WorkNCCL|NCCL timeout in|ran for \d
    role: symptom
    suggests:
      distributed.straggler: possible
      distributed.desync: possible
      distributed.network: possible
    because: the error comes from a rank that waited in a collective until the timeout, not from the one that held it up
    tests: &collective-timeout-tests
      distributed.straggler: while the job hangs, run `py-spy dump --pid PID` on every rank; a rank that is loading, saving or evaluating is the straggler
      distributed.desync: "rerun with TORCH_DISTRIBUTED_DEBUG=DETAIL: ranks that call different collectives then fail at once and say how they differ"
      distributed.network: rerun with NCCL_DEBUG=INFO and NCCL_P2P_DISABLE=1 NCCL_IB_DISABLE=1; if it then runs, the transport is at fault
    source: "pytorch: torch/csrc/distributed/c10d/ProcessGroupNCCL.cpp"
    matches:
      - "Watchdog caught collective operation timeout: WorkNCCL(SeqNum=8812, OpType=ALLREDUCE, NumelIn=1, NumelOut=1, Timeout(ms)=600000) ran for 600012 milliseconds before timing out."

  - id: collectives/differ
    keyword:
      - "Mismatched operations: One rank"
      - "Mismatched data types: One rank"
      - Mismatched ALLGATHER
      - Detected mismatch between collectives
      - Mismatched allreduce
      - Mismatched ALLREDUCE
      - Forward order differs across ranks
      - Detected a disagreement on list
      - disagreement between rank0
    when: { warning: false }
    role: fault
    suggests: { distributed.desync: confirmed }
    because: the ranks compared their collectives and found that they differ
    fix: &differ-fix
      - "make every rank call the same collectives in the same order: equal numbers of batches, and no branch that only some ranks take"
    source: "pytorch: torch/csrc/distributed/c10d/ProcessGroupWrapper.cpp"
    matches:
      - "RuntimeError: Detected mismatch between collectives on ranks. Rank 1 is running collective: CollectiveFingerPrint(SequenceNumber=4, OpType=BROADCAST)"
    misses:
      - 'If you see "Detected mismatch between collectives", check that all ranks have as many batches'

  # A barrier is an all-reduce of one element.
  - id: collectives/early-barrier-timeout
    keyword: [Watchdog caught collective, before timing out]
    pattern: SeqNum=(?:[2-9]|[1-4]\d), OpType=ALLREDUCE, NumelIn=1,
    when: { trained: false }
    role: symptom
    suggests: { distributed.straggler: likely, distributed.desync: possible, distributed.network: possible }
    because: earlier collectives worked, and this one is a barrier before training, where ranks wait for rank 0 to prepare data
    fix:
      - "prepare and cache the data before the job, or raise the timeout of init_process_group (Hugging Face: --ddp_timeout)"
    tests: *collective-timeout-tests
    source: "pytorch: torch/csrc/distributed/c10d/ProcessGroupNCCL.cpp"
    matches:
      - "Watchdog caught collective operation timeout: WorkNCCL(SeqNum=5, OpType=ALLREDUCE, NumelIn=1, NumelOut=1, Timeout(ms)=600000)"

  - id: collectives/first-collective-timeout
    keyword: [Watchdog caught collective, before timing out]
    pattern: SeqNum=1, OpType=(?<op>\w{1,30})
    when: { trained: false }
    role: symptom
    suggests:
      distributed.network: likely
      distributed.straggler: possible
      distributed.device-assignment: possible
    because: the group's very first collective ({op}) never finished, so no data has ever passed between these GPUs
    fix: &first-collective-timeout-fix
      - on one node, set NCCL_P2P_DISABLE=1, or turn off IOMMU and PCIe ACS; on several, set NCCL_SOCKET_IFNAME
    tests: *collective-timeout-tests
    source: "pytorch: torch/csrc/distributed/c10d/ProcessGroupNCCL.cpp"
    matches:
      - "Watchdog caught collective operation timeout: WorkNCCL(SeqNum=1, OpType=ALLGATHER, Timeout(ms)=1800000) ran for 1800321 milliseconds before timing out."

  - id: collectives/gloo-timeout
    keyword:
      - Timed out waiting
      - Read timeout
      - gloo::TimeoutException
      - failed to pass monitoredBarrier
      - successfully reached monitoredBarrier
      - timed out in monitoredBarrier
      - Application timeout caused pair closure
    pattern: Timed out waiting \d{1,12}ms for (?:recv|send)|gloo.{0,120}Read timeout|TimeoutException|monitoredBarrier|pair closure
    role: symptom
    suggests:
      distributed.straggler: possible
      distributed.desync: possible
      distributed.network: possible
    because: the error comes from a rank that waited in Gloo until the timeout, not from the one that held it up
    tests:
      distributed.straggler: while the job hangs, run `py-spy dump --pid PID` on every rank; a rank that is loading, saving or evaluating is the straggler
      distributed.desync: "rerun with TORCH_DISTRIBUTED_DEBUG=DETAIL: ranks that call different collectives then fail at once and say how they differ"
    source: "gloo: gloo/transport/tcp/unbound_buffer.cc"
    matches:
      - "RuntimeError: [gloo/transport/tcp/unbound_buffer.cc:81] Timed out waiting 1800000ms for recv operation to complete"

  - id: collectives/host-list
    keyword: [NODELIST, NodeList=, odelist, "Nodes: ", NCCL INFO Bootstrap, NCCL INFO Using network]
    pattern: (?i)(?:node ?list|\bNodes) ?[=:] ?(?<hosts>[a-z][\w.,[\]-]{0,400})|NCCL INFO
    role: clue
    because: the job names its hosts
    source: "slurm: doc/man/man1/sbatch.1"
    matches:
      - SLURM_JOB_NODELIST=node[01-03,07]
      - "node07:4121:4121 [0] NCCL INFO Bootstrap : Using eth0:10.0.0.7<0>"

  - id: collectives/lagging-ranks-named
    keyword: [but didn't join collective, are the lagging ranks that caused]
    role: clue
    suggests: { distributed.straggler: likely, distributed.desync: possible }
    because: PyTorch's desync report names ranks that never entered the collective
    source: "pytorch: torch/csrc/distributed/c10d/TraceUtils.h"
    matches:
      - "[2] finished collective #41, but didn't join collective #42 (count from 1)"

  - id: collectives/message-sizes-differ
    keyword:
      - op.preamble.length <= op.nbytes
      - op.nread == op.preamble.nbytes
      - Message truncated
      - MPI_ERR_TRUNCATE
    pattern: "preamble|truncated ?: received|MPI"
    role: fault
    suggests: { distributed.desync: likely, distributed.network: possible }
    because: a rank received a message of another size than its own collective expects
    fix: *differ-fix
    source: "gloo: gloo/transport/tcp/pair.cc"
    matches:
      - "gloo::EnforceNotMet: [enforce fail at gloo/transport/tcp/pair.cc:446] op.preamble.length <= op.nbytes. 4096 vs 4"

  - id: collectives/missed-barrier
    keyword: failed to pass monitoredBarrier
    pattern: Ranks? (?<ranks>\d[\d, ]{0,80}) failed to pass
    role: symptom
    suggests:
      distributed.straggler: likely
      distributed.desync: possible
      distributed.peer-lost: possible
    because: rank {ranks} did not reach the barrier in time
    tests: *collective-timeout-tests
    source: "pytorch: torch/csrc/distributed/c10d/ProcessGroupGloo.cpp"
    matches:
      - "RuntimeError: [Rank 0]: Ranks 2 failed to pass monitoredBarrier in 5000 ms"

  - id: collectives/model-check-never-arrived
    keyword: DDP expects same model
    pattern: inconsistent (?:0|-\d{1,20}|\d{7,20}) params
    role: symptom
    suggests: { distributed.network: likely, distributed.desync: possible, distributed.straggler: possible }
    overrides: collectives/models-differ
    because: "no model has that number of parameters: DDP's first exchange never delivered its data"
    fix: *first-collective-timeout-fix
    tests: *collective-timeout-tests
    source: "pytorch: torch/csrc/distributed/c10d/reducer.cpp"
    matches:
      - "RuntimeError: DDP expects same model across all ranks, but Rank 1 has 161 params, while rank 0 has inconsistent 0 params."

  - id: collectives/models-differ
    keyword:
      - DDP expects same model
      - appears not to match sizes of the same param
      - appears not to match strides of the same param
    role: fault
    suggests: { distributed.desync: likely, distributed.network: possible }
    because: the ranks built different models, or one was in another collective when DDP compared them
    fix:
      - build the same model on every rank, and freeze the same parameters, before wrapping it
    source: "pytorch: torch/csrc/distributed/c10d/reducer.cpp"
    matches:
      - "RuntimeError: DDP expects same model across all ranks, but Rank 0 has 161 params, while rank 1 has inconsistent 159 params."

  - id: collectives/parameter-used-twice
    keyword:
      - mark a variable ready only once
      - marked as ready twice
      - Your training graph has changed
      - has already been reduced
      - Error happened, when parameter
      - A serious error has occurred here
    when: { warning: false }
    role: fault
    suggests: { distributed.unused-parameters: confirmed }
    because: the gradients that arrived in this step are not the ones that data parallelism had planned for
    fix:
      - with gradient checkpointing, pass use_reentrant=False and turn find_unused_parameters off; run one forward pass for each backward pass
    source: "pytorch: torch/csrc/distributed/c10d/reducer.cpp"
    matches:
      - "RuntimeError: Expected to mark a variable ready only once."
    misses:
      - 'If you get "Expected to mark a variable ready only once", pass use_reentrant=False'

  - id: collectives/ranks-missing
    keyword: waiting for remainder of ranks
    role: symptom
    suggests: { distributed.desync: likely, distributed.straggler: possible }
    because: Horovod saw tensors that only some ranks submitted
    source: "horovod: horovod/common/stall_inspector.cc"
    matches:
      - One or more tensors were submitted to be reduced, gathered or broadcasted by subset of ranks and are waiting for remainder of ranks for more than 60 seconds.

  - id: collectives/unused-parameters
    keyword:
      - Expected to have finished reduction
      - parameters that were not used in producing
      - did not receive grad for rank
      - has parameters that were not used in
    pattern: '(?:indices|Parameters) which did not receive grad for rank \d{1,6}: (?<names>.{1,200})|$'
    when: { warning: false }
    role: fault
    suggests: { distributed.unused-parameters: confirmed }
    because: some parameters got no gradient in the previous step, so DDP is still waiting for them
    source: "pytorch: torch/csrc/distributed/c10d/reducer.cpp"
    matches:
      - |-
        RuntimeError: Expected to have finished reduction in the prior iteration before starting a new one.
        Parameter indices which did not receive grad for rank 1: 4 5
    misses:
      - 'If you see "Expected to have finished reduction in the prior iteration", pass --find-unused'

  - id: collectives/watchdog-stuck
    keyword: [watchdog got stuck, Heartbeat monitor timed out]
    role: symptom
    suggests: { distributed.straggler: possible, distributed.desync: possible, hardware.gpu: possible }
    because: NCCL's watchdog itself hung, in a CUDA call or waiting for Python's lock
    tests: *collective-timeout-tests
    source: "pytorch: torch/csrc/distributed/c10d/ProcessGroupNCCL.cpp"
    matches:
      - ProcessGroupNCCL's watchdog got stuck for 480 seconds without making progress in monitoring enqueued collectives.

  - id: collectives/work-counters
    keyword: [ast enqueued NCCL work, last enqueued work]
    role: clue
    because: NCCL's watchdog reports how far this rank had come
    source: "pytorch: torch/csrc/distributed/c10d/ProcessGroupNCCL.cpp"
    matches:
      - "[PG 0 Rank 2] Timeout at NCCL work: 41, last enqueued NCCL work: 42, last completed NCCL work: 40."

  - id: collectives/world-size
    keyword:
      - "- Init COMPLETE"
      - " peer ranks. Expected"
      - processes registered. Starting with
      - dist_world_size=
      - global_world_size=
      - "World size: "
      - "Num processes: "
      - Completed store-based barrier
    pattern: 'connected peer ranks is ?: (?<peers>\d{1,6})|(?:n[rR]anks |Starting with |_world_size=|World size: |Num processes: |barrier for .{0,60} with )(?<size>\d{1,6})'
    role: clue
    because: the job states its number of ranks
    source: "nccl: src/init.cc"
    matches:
      - node07:4121:4188 [3] NCCL INFO comm 0x5581 rank 3 nranks 16 cudaDev 3 busId 3b000 - Init COMPLETE
      - "[Gloo] Rank 0 is connected to 3 peer ranks. Expected number of connected peer ranks is : 3"
      - All distributed processes registered. Starting with 4 processes
