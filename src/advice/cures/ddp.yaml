cures:
  - id: ddp/unused-parameters
    rules: collectives/unused-parameters
    fix:
      - text: "freeze or remove the parameters that take no part in the loss: {names}"
        when: { message: "Parameters which did not receive grad for rank \\d{1,6}: (?<names>[^\\n]{1,300})" }
      - "{findUnused}; better, freeze the layers that take no part in the loss"
    example: "RuntimeError: Expected to have finished reduction in the prior iteration before starting a new one."

  - id: ddp/port-in-use
    causes: distributed.port-in-use
    fix:
      - "choose another port: {otherPort}"
      - text: "or end what is left of an earlier run: `ss -ltnp 'sport = :{port}'` shows who holds it"
        when: { message: "(?:port: |\\]:|0\\.0\\.0\\.0:)(?<port>\\d{2,5})" }
    example: "RuntimeError: The server socket has failed to listen on any local network address. port: 29500, useIpv6: 0, code: -98, name: EADDRINUSE, message: address already in use"

  - id: ddp/no-rendezvous-handler
    keyword: No rendezvous handler for
    fix:
      - text: 'this build of PyTorch, as on Windows before 1.8, lacks that way to meet: upgrade it and use the `gloo` backend, pass `init_method="file:///..."`, or train on one GPU without distributed mode'
        when: { message: for (?:tcp|env):// }
      - text: give `init_method` (`--dist-url`) a whole address, such as `tcp://127.0.0.1:29500` or `env://`
        when: { not: { message: for (?:tcp|env):// } }
    example: "RuntimeError: No rendezvous handler for tcp://"

  - id: ddp/store-shared
    keyword: [Broken pipe, Connection reset, connection to the C10d store has failed, RendezvousClosedError]
    when: { stack: c10d_rendezvous_backend\.py|dynamic_rendezvous\.py }
    fix: "the launcher that hosts the rendezvous store has ended or cannot be reached: read its log, and test its address and port from this node; give each job its own `--rdzv_endpoint` port and `--rdzv_id`, or `--standalone` on one node"
    example:
      - "@/torch/distributed/elastic/rendezvous/c10d_rendezvous_backend.py _call_store return getattr(store, op)()"
      - "RuntimeError: Broken pipe"

  - id: ddp/mpirun-cannot-start
    suggests: distributed.launch
    keyword: [unable to launch the specified application, unable to find the specified executable]
    fix: put the interpreter before the script (`mpirun ... python train.py`), or make the script executable with `chmod +x`; its path must exist on every node
    example: mpirun was unable to launch the specified application as it could not access

  - id: ddp/initialized-twice
    keyword: initialize the default process group twice
    fix: call `init_process_group` only `if not torch.distributed.is_initialized()`
    example: "ValueError: trying to initialize the default process group twice!"

  - id: ddp/cpu-tensor-in-collective
    keyword: [No backend type associated with device type cpu, Tensors must be CUDA and dense]
    fix: move the tensor (or the metric) to this rank's GPU before the collective, or start the group with `backend="cpu:gloo,cuda:nccl"`
    example: "RuntimeError: No backend type associated with device type cpu"

  - id: ddp/wrapper-hides-attribute
    suggests: code.exception
    keyword: object has no attribute
    when: { message: "'(?<wrapper>\\w{0,14}DataParallel)' object has no attribute '(?<name>\\w{1,60})'" }
    fix:
      text: "reach through the {wrapper} wrapper at {place}: `model.module.{name}`"
      when: { not: { message: "'_\\w{1,60}'" } }
    example:
      - /project/train.py main model.setup()
      - "AttributeError: 'DataParallel' object has no attribute 'setup'"

  - id: ddp/not-wrapped
    suggests: code.exception
    keyword: object has no attribute 'module'
    fix: 'the model is not wrapped in DataParallel or DDP in this run: drop `.module` at {place}, or write `getattr(model, "module", model)`'
    example:
      - /project/train.py main state = model.module.state_dict()
      - "AttributeError: 'Net' object has no attribute 'module'"

  - id: ddp/data-parallel
    keyword: [Caught, must have its parameters and buffers on device, chunk expects at least a 1-dimensional]
    broad: true
    when: { message: "in replica \\d|device_ids\\[0\\]|chunk expects" }
    fix: "if it runs on one GPU (`CUDA_VISIBLE_DEVICES=0`), DataParallel is at fault: start one process for each GPU with `torchrun` instead"
    example: "RuntimeError: module must have its parameters and buffers on device cuda:0 (device_ids[0]) but found one of them on device: cuda:1"

  - id: ddp/on-two-gpus
    keyword: [Expected all tensors to be on the same device, does not equal]
    causes: model.device-mismatch
    when: { message: 'cuda:\d.{1,60}cuda:\d|device \d does not equal \d', not: { uses: transformers, zone: optimizer } }
    fix:
      - "both are GPUs: keep each process on one GPU (`CUDA_VISIBLE_DEVICES=0`, or `torchrun` with `torch.cuda.set_device(local_rank)`), without DataParallel"
      - "or create new tensors with `device=x.device`, and hold a module's own in `register_buffer` or `nn.ModuleList`"
    example: "RuntimeError: Expected all tensors to be on the same device, but found at least two devices, cuda:1 and cuda:0!"

  - id: ddp/invalid-ordinal
    keyword: [invalid device ordinal, Invalid device id, but torch.cuda.device_count() is]
    fix:
      - text: 'load it with `map_location="cpu"`: it was saved from a GPU that this machine lacks'
        when: { zone: load }
      - text: "ask only for GPUs that exist: set the GPU ids and `--nproc_per_node` to what this machine has; visible ones are numbered from 0, whatever `CUDA_VISIBLE_DEVICES` lists"
        when: { not: { zone: load } }
    example: "RuntimeError: CUDA error: invalid device ordinal"

  - id: ddp/no-nccl
    keyword: doesn't have NCCL built in
    fix: "use the `gloo` backend in `init_process_group`, or train on one device without distributed mode: NCCL exists only in the CUDA builds for Linux"
    example: "RuntimeError: Distributed package doesn't have NCCL built in"

  - id: ddp/slurm-tasks
    keyword: [You set `--ntasks=, "`--ntasks-per-node="]
    fix: set `#SBATCH --ntasks-per-node` to the Trainer's `devices` and `--nodes` to `num_nodes`, drop `--ntasks`, and start with `srun`
    example: "RuntimeError: You set `--ntasks=4` in your SLURM bash script, but this variable is not supported."

  - id: ddp/mpi-slots
    suggests: distributed.launch
    keyword: [There are not enough slots available, attempt to run as root]
    fix:
      - text: lower `-np`, list the slots (`-H localhost:N`), or pass `--oversubscribe`
        when: { message: slots }
      - text: run as another user, or pass `--allow-run-as-root`
        when: { message: root }
    example: There are not enough slots available in the system to satisfy the 4 slots

  - id: ddp/horovod-ended
    keyword: [Horovod has been shut down, waiting for remainder of ranks]
    fix: "find the first exception, on another rank; if there is none, one rank ran out of steps early: give all ranks the same number, or call `hvd.join()`"
    example: "horovod.common.exceptions.HorovodInternalError: Horovod has been shut down. This was caused by an exception on one of the ranks"

  - id: ddp/only-the-summary
    keyword:
      [
        ChildFailedError,
        ProcessExitedException,
        exits with return code,
        CalledProcessError,
        Root Cause (first observed,
        "failed (exitcode",
      ]
    causes: distributed.peer-lost
    broad: true
    fix: "the real error is the traceback above this summary: pass the whole log, or run the script on one GPU without the launcher to see it"
    example: "torch.distributed.elastic.multiprocessing.errors.ChildFailedError:"

  - id: ddp/sync-batch-norm
    keyword: [Default process group has not been initialized, Default process group is not initialized]
    when: { stack: batchnorm\.py|sync_?bn|batch_norm\.py }
    fix: on one GPU, replace SyncBN with BN (in a config, `norm_cfg=dict(type="BN")`), or start with `torchrun --nproc_per_node=1`
    example:
      - "@/torch/nn/modules/batchnorm.py forward world_size = get_world_size(group)"
      - "RuntimeError: Default process group has not been initialized, please make sure to call init_process_group."

  - id: ddp/ray-worker-died
    keyword: [The actor died unexpectedly, worker died unexpectedly, A worker died or was killed]
    causes: [distributed.peer-lost, memory.host-oom]
    broad: true
    fix: "most often the kernel killed it for RAM: run fewer workers on a node, or give it more memory; its .err file under /tmp/ray/session_latest/logs tells"
    example: "ray.exceptions.RayActorError: The actor died unexpectedly before finishing this task."

  - id: ddp/ray-resources
    suggests: config.invalid
    keyword: [cannot be scheduled right now, No available node types can fulfill, Insufficient cluster resources]
    fix: "ask for no more GPUs and CPUs than `ray status` shows: lower the number of workers, or `num_gpus` and `num_cpus` for each"
    example: "ray.tune.error.TuneError: Insufficient cluster resources to launch trial: trial requested 8 CPUs, 2 GPUs"

  - id: ddp/nothing-to-train
    suggests: config.invalid
    keyword: is not needed when a module doesn't have any parameter
    fix: "every weight of that module is frozen: unfreeze what is to be trained, or leave the module unwrapped"
    example: "RuntimeError: DistributedDataParallel is not needed when a module doesn't have any parameter that requires a gradient."

  - id: ddp/lazy-modules
    suggests: code.exception
    keyword: Modules with uninitialized parameters
    fix: run one dummy forward pass before wrapping the model
    example: "RuntimeError: Modules with uninitialized parameters can't be used with `DistributedDataParallel`."
