import { about, type Family } from "./cause.js";
import { LINKS } from "./links.js";

export const MEMORY = {
  "memory.gpu-oom": {
    headline: "the GPU ran out of memory",
    meaning:
      "The weights, optimizer state and activations did not fit in the memory that was free on the GPU. cuDNN, " +
      "cuBLAS and NCCL report the same shortage as a failure to initialise or to find an algorithm. A failure " +
      "after many good steps points to an unusually large sample, validation, a leak or another process on the " +
      "GPU.",
    fix: [
      "lower the batch size on each GPU and make up for it with gradient accumulation, or shrink the inputs",
      "turn on mixed precision and activation checkpointing; shard a large model with FSDP or ZeRO",
      "validate under `torch.no_grad()`, and log `loss.item()` rather than keeping the tensor",
      about(
        /reserved/,
        "if much memory is reserved but unallocated, set `PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True`",
      ),
    ],
    test: "rerun with the smallest batch while watching `nvidia-smi -l 1`, which also shows other processes on the GPU",
    otherTests: ["rerun with the smallest batch and input size"],
    retry: "useless",
    links: [LINKS.torchMemoryFaq, LINKS.accelerateTroubleshooting],
  },
  "memory.host-oom": {
    headline: "the machine or the job ran out of main memory",
    meaning:
      "The job used more RAM than the machine, container or scheduler allows; GPU memory is not involved. Linux " +
      'ends the process with SIGKILL, so there is often no traceback, only "Killed" or exit code 137. Each rank ' +
      "and each loader worker can hold its own copy of the data.",
    fix: [
      "lower `num_workers` and `prefetch_factor`, and stop caching the dataset in RAM",
      "ask for more memory (`sbatch --mem`, `docker run --memory`); on Windows, enlarge the paging file",
      "if use grows with time, look for lists that collect outputs or losses at every step",
    ],
    test: "look for the kill in `dmesg -T | grep -i 'killed process'`, or in `sacct -j JOB -o State,MaxRSS,ReqMem`",
    otherTests: [
      { text: "watch the committed memory in the Task Manager while it runs", when: { system: ["windows"] } },
      "watch the memory of the job's processes while it runs",
    ],
    retry: "may-help",
    links: [LINKS.debuggingPytorch, LINKS.sbatch],
  },
  "memory.shared-memory": {
    headline: "shared memory (/dev/shm) is too small",
    meaning:
      "Loader workers pass batches through `/dev/shm`, and NCCL keeps buffers there. Docker gives a container 64 " +
      'MB of it by default. When it fills, the error is a bus error or "No space left on device", although the ' +
      "disk has room.",
    fix: [
      "start the container with `--shm-size=8g` or `--ipc=host`",
      "on Kubernetes, mount an `emptyDir` with `medium: Memory` at `/dev/shm`",
      "until then, lower `num_workers`; at 0 the loader needs no shared memory",
    ],
    test: "watch `df -h /dev/shm` inside the job while it runs",
    retry: "useless",
    links: [LINKS.ncclRuntime, LINKS.torchSharing],
  },
} satisfies Family;
