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

  - id: ray/raylet-died
    keyword:
      - "Raylet is terminated"
      - "The raylet exited immediately"
      - "the local raylet has died"
      - "local raylet failed"
      - "Lost connection to GCS"
      - "GCS may have been killed"
    unless: "Termination is graceful"
    role: symptom
    suggests: { scheduler.node-failure: possible, memory.host-oom: possible, distributed.network: possible }
    because: one of Ray's own processes died, and took the node's workers with it
    source: "ray: python/ray/_private/process_watcher.py, src/ray/raylet/agent_manager.cc"
    matches:
      - "(raylet) Raylet is terminated. Termination is unexpected. Possible reasons include: (1) SIGKILL by the user or system OOM killer"
      - "(raylet) [2025-01-02 10:00:00,000 E 812 840] (raylet) agent_manager.cc:83: The raylet exited immediately because one Ray agent failed, agent_name = dashboard_agent."
    misses:
      - "Raylet is terminated. Termination is graceful. It is probably terminated by ray stop."
