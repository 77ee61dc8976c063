# Ray.
rules:
  - id: ray/worker-died
    keyword:
      - The actor died unexpectedly
      - worker died unexpectedly
      - A worker died or was killed
      - ActorUnavailableError
      - ObjectLostError
      - OwnerDiedError
    pattern: Error|A worker died
    unless: low on memory|its node has died
    role: cascade
    suggests: { distributed.peer-lost: possible, memory.host-oom: possible, kernel.defect: possible }
    because: Ray lost a worker; the reasons that it lists are guesses
    tests:
      distributed.peer-lost: read that worker's .err file under /tmp/ray/session_latest/logs on its node
    source: "ray: python/ray/exceptions.py"
    matches:
      - "ray.exceptions.ActorDiedError: The actor died unexpectedly before finishing this task."

  - id: ray/out-of-memory
    keyword: [node running low on memory, killed due to memory pressure, RayOutOfMemoryError]
    unless: \b0 Workers \(tasks
    role: fault
    suggests: { memory.host-oom: confirmed }
    because: Ray's memory monitor ended a worker because the node's RAM was nearly full
    fix:
      - run fewer workers per node or offload less to the CPU; this is RAM, not GPU memory
    source: "ray: src/ray/raylet/node_manager.cc"
    matches:
      - "ray.exceptions.OutOfMemoryError: Task was killed due to the node running low on memory."
    misses:
      - 0 Workers (tasks / actors) killed due to memory pressure (OOM), 2 Workers crashed due to other reasons
