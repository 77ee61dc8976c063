cures:
  - id: workers/not-picklable
    keyword: [Can't pickle, cannot pickle, can't pickle, Can't get local object, "cannot serialize '_io"]
    when: { not: { zone: save } }
    fix:
      - "{noWorkers}: workers that are spawned, as on Windows and macOS, get the dataset by pickle"
      - to keep workers, replace lambdas and local functions with top-level ones, and open files inside the worker
    example: "AttributeError: Can't pickle local object 'main.<locals>.<lambda>'"

  - id: workers/worker-gone
    keyword: exited unexpectedly
    when: { message: DataLoader worker, not: { message: killed by signal } }
    fix:
      - "{noWorkers}, which avoids the workers or shows their own error"
      - text: "if it then runs, they lacked RAM or shared memory: use fewer"
        when: { not: { system: windows } }
      - text: to keep workers, put the training code under `if __name__ == "__main__":`, and enlarge the paging file
        when: { system: windows }
    example: "RuntimeError: DataLoader worker (pid(s) 812) exited unexpectedly"

  - id: workers/worker-crashed
    keyword:
      - "is killed by signal: Segmentation"
      - "is killed by signal: Aborted"
      - "is killed by signal: Floating"
      - DataLoader timed out
    fix: "{noWorkers}; if it then runs, a library in the dataset is not safe to fork: call `cv2.setNumThreads(0)`, and open files inside the worker"
    example: "RuntimeError: DataLoader worker (pid 812) is killed by signal: Segmentation fault."

  - id: workers/broken-pipe-at-spawn
    keyword: [Broken pipe, Ran out of input, Invalid argument, pickle data was truncated]
    when: { stack: popen_spawn_win32|multiprocessing/spawn\.py:_main }
    fix: '{noWorkers}, or put the training code under `if __name__ == "__main__":` and keep the dataset small and picklable'
    example:
      - C:/Python/Lib/multiprocessing/popen_spawn_win32.py __init__ reduction.dump(obj, to_child)
      - "BrokenPipeError: [Errno 32] Broken pipe"

  - id: workers/semaphore-gone
    rules: workers/semaphore-gone
    fix:
      - "a semaphore vanished from /dev/shm before the worker opened it: keep the parent's queues and locks alive, and check that systemd's `RemoveIPC` does not clear it at logout"
      - or start workers with `fork`, or {noWorkers}
    example:
      - /usr/lib/python3.11/multiprocessing/synchronize.py __setstate__ self._semlock = _multiprocessing.SemLock._rebuild(*state)
      - "FileNotFoundError: [Errno 2] No such file or directory"

  - id: workers/options-need-workers
    suggests: config.invalid
    keyword: [persistent_workers option needs, prefetch_factor option could only]
    fix: set {workers} to 1 or more, or turn off `persistent_workers` and `prefetch_factor`
    example: "ValueError: persistent_workers option needs num_workers > 0"

  - id: workers/pinning-gpu-tensors
    keyword: only dense CPU tensors can be pinned
    fix: let the dataset return CPU tensors, or set `pin_memory=False`
    example: "RuntimeError: cannot pin 'torch.cuda.FloatTensor' only dense CPU tensors can be pinned"

  - id: workers/generator-device
    keyword: device type for generator but found
    fix: remove `torch.set_default_tensor_type` (or `set_default_device`), or pass `generator=torch.Generator(device="cuda")` to the DataLoader
    example: "RuntimeError: Expected a 'cuda' device type for generator but found 'cpu'"

  - id: workers/iterator-next
    keyword: DataLoaderIter' object has no attribute 'next'
    fix: write `next(iterator)` in place of `iterator.next()`
    example: "AttributeError: '_MultiProcessingDataLoaderIter' object has no attribute 'next'"

  - id: workers/sample-is-no-tensor
    keyword: batch must contain tensors
    fix:
      - text: "`__getitem__` returned None for a sample: skip it there, or filter it out in a `collate_fn`"
        when: { message: NoneType }
      - text: convert it in the dataset, with `ToTensor()` for an image, or give the loader a `collate_fn`
        when: { not: { message: NoneType } }
    example: "TypeError: default_collate: batch must contain tensors, numpy arrays, numbers, dicts or lists; found <class 'PIL.Image.Image'>"

  - id: workers/loader-thread
    keyword: [Blocking queue is killed, Pin memory thread exited, DataLoader reader thread raised]
    fix:
      - "{noWorkers}, which shows the dataset's own error; it is often printed above, about a path or a label file"
      - text: set `pin_memory=False`, and raise the limits on open files and shared memory
        when: { message: Pin memory }
    example: "RuntimeError: Pin memory thread exited unexpectedly"

  - id: workers/not-a-child
    keyword: [can only test a child process, can only join a child process]
    fix: "{noWorkers}, or set `persistent_workers=True`: a forked worker is cleaning up the parent's loader"
    example: "AssertionError: can only test a child process"
