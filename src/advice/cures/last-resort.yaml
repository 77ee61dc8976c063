# For a message whose subject is plain but whose words no other cure knows.
cures:
  - id: last-resort/nothing-there
    causes: data.empty
    broad: true
    fix:
      - "something is empty at {site}: check the dataset's path, the folder's layout, the split's list and the file extensions"
      - "if only some samples are empty or too short, filter them out"
    example: "Exception: No training images were found"

  - id: last-resort/not-found
    causes: data.missing-file
    broad: true
    fix: "check the path and the file names that {site} looks for, and correct them in the config or command, or run the download or preprocessing step that makes them"
    example: "AssertionError: Failed to locate the checkpoint"

  - id: last-resort/inner-failure
    causes: kernel.defect
    broad: true
    when: { not: { message: "^std::runtime_error" } }
    fix:
      - text: "upgrade {framework}, inside which this fails, and the packages built on it, or go back to the version that the project names"
        when: { not: { message: "(?i)illegal memory|misaligned" } }
      - text: "rerun with `CUDA_LAUNCH_BLOCKING=1` to find the kernel, and rebuild it if it is an extension's; else try another version of {framework}"
        when: { message: "(?i)illegal memory|misaligned" }
    example:
      - "@/torch/autograd/graph.py backward engine.run(roots)"
      - "RuntimeError: counter > 0 INTERNAL ASSERT FAILED"

  - id: last-resort/not-finite
    causes: numeric.non-finite
    broad: true
    when: { message: Error|Exception }
    fix: "lower {learningRate} and {clip}; if it fails on the same batch each time, check that batch's data for NaN and inf"
    example: "ValueError: The output holds NaN"

  - id: last-resort/workers
    causes: process.multiprocessing
    broad: true
    fix: '{noWorkers}; to keep workers, put the script''s work under `if __name__ == "__main__":`'
    example:
      - "/usr/lib/python3.9/multiprocessing/reduction.py duplicate return _winapi.DuplicateHandle("
      - "OSError: the handle was refused"

  - id: last-resort/crash-in-mid-run
    keyword: [Segmentation fault, 段错误, SIGSEGV, memory corruption]
    broad: true
    when: { afterSteps: 1 }
    fix:
      - "rerun with `python -X faulthandler`, which names the library that crashes, and upgrade or downgrade that library"
      - "{noWorkers} to rule out the loader, and check the labels of that batch against the number of classes"
    example: [step 1/9 loss 0.9, step 2/9 loss 0.8, Segmentation fault (core dumped)]

  - id: last-resort/other-device
    causes: model.device-mismatch
    broad: true
    fix: "move that object to the device that the message asks for, before {place}: `x = x.to(device)`, or `x.cpu()`"
    example: "RuntimeError: The weights must be on the host"

  - id: last-resort/sample-unreadable
    rules: general/about-bad-samples
    causes: data.corrupt-file
    broad: true
    fix:
      - "if every file fails, convert the data to the format of the project's own sample; if one does, correct or remove that file or line"
      - delete any cache that was built from it
    example: "ValueError: Unknown data format for this file"
