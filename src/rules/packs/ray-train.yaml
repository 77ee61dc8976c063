# Ray Train's controller, which quotes each worker's error in one of its own.
rules:
  - id: ray-train/workers-failed
    keyword: "Training failed due to "
    pattern: "due to (?:worker|controller) errors?"
    role: cascade
    because: Ray Train ended the job because a worker had failed
    source: "ray: python/ray/train/v2/api/exceptions.py"
    matches:
      - "ray.train.WorkerGroupError: Training failed due to worker errors:"

  - id: ray-train/worker-killed
    keyword: A worker health check failed
    role: cascade
    suggests: { memory.host-oom: likely, scheduler.interrupted: possible, kernel.defect: possible }
    because: a worker of Ray Train died without a word, as after SIGKILL
    source: "ray: python/ray/train/v2/_internal/exceptions.py"
    matches:
      - A worker health check failed.
