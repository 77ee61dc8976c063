import { about, type Family } from "./cause.js";
import { LINKS } from "./links.js";

export const GPU = {
  "kernel.defect": {
    headline: "a framework, library or custom kernel has a defect",
    meaning:
      "The inputs are valid, but the code that handles them is wrong for this combination of version, GPU, dtype " +
      "and shape. Logs rarely prove this, so rule out bad labels, indices and memory first. The cure is another " +
      "version or another code path.",
    fix: [
      "try another release of the library that owns the failing operation, and search its issues for the message",
      about(
        /cuda|cudnn|triton|inductor|dynamo|kernel/,
        "avoid that path: turn off `torch.compile`, fused kernels, `cudnn.benchmark` or half precision, one at a time",
      ),
      about(/illegal|misaligned|launch fail/, "run a custom kernel under `compute-sanitizer` to find the bad access"),
    ],
    test:
      "rerun with `CUDA_LAUNCH_BLOCKING=1` to find the real operation, then see whether the same inputs pass on " +
      "the CPU or another version",
    otherTests: ["run the same code on another release of the library that raised it"],
    retry: "may-help",
    links: [LINKS.debuggingPytorch, LINKS.torchCuda],
  },
  "kernel.size-limit": {
    headline: "a tensor is too large for a kernel",
    meaning:
      "Kernels have limits apart from GPU memory: many index with 32 bits, and a launch is capped in grid size, " +
      "threads and on-chip shared memory. The same code works up to some size and fails from there on, sometimes " +
      "as an illegal memory access.",
    fix: [
      "lower the batch or input size, or split the operation so that each tensor has fewer than 2^31 elements",
      about(
        /triton|shared memory/,
        "for a Triton kernel that is out of shared memory, lower its block sizes or `num_stages`",
      ),
      "try a newer release, since operators gain 64-bit indexing over time",
    ],
    test: "halve the batch or input size: a limit shows as a sharp threshold while GPU memory is still free",
    retry: "useless",
    links: [LINKS.mmcvFaq, LINKS.debuggingPytorch],
  },
  "kernel.wrong-device": {
    headline: "a kernel ran on another GPU than the one that holds its tensors",
    meaning:
      "A custom operator that does not select a device launches on the current one, which is GPU 0 unless it was " +
      "set. With tensors on another GPU it reads memory that it cannot reach. The code then works on `cuda:0` and " +
      "nowhere else.",
    fix: [
      "call `torch.cuda.set_device(device)` before building the model, or wrap the call in `with torch.cuda.device(x.device):`",
      "choose the GPU with `CUDA_VISIBLE_DEVICES=N`, and call it `cuda:0` in the code",
      "in an extension of your own, add `at::cuda::CUDAGuard` for the input's device",
    ],
    test: "run on the same GPU as `cuda:0` through `CUDA_VISIBLE_DEVICES=N`: if the error goes, this is the cause",
    retry: "useless",
    links: [LINKS.torchCuda],
  },
  "hardware.gpu": {
    headline: "a GPU or its link has a hardware fault",
    meaning:
      "The GPU reported an uncorrectable memory error, lost an NVLink or dropped off the bus. The kernel log " +
      "records this as an Xid: 48, 64, 74, 79 and 95 point to hardware, while 13, 31 and 43 usually come from the " +
      "program.",
    fix: [
      "resume on another GPU or node (`sbatch --exclude=NODE`), and report the node with its Xid lines",
      "on your own machine, power it off and on, then check the power supply, cooling and seating of the card",
      "have the card tested with `dcgmi diag -r 3` before trusting it again",
    ],
    test:
      "run `dmesg -T | grep -i xid` and `nvidia-smi -q -d ECC` on that node, and see whether the failure follows " +
      "one GPU",
    otherTests: ["rerun on another GPU: only a fault that stays with one GPU is hardware"],
    retry: "other-node",
    links: [LINKS.xidCatalogue, LINKS.nvidiaFaults],
  },
  "hardware.host": {
    headline: "the host itself failed",
    meaning:
      "The machine reported a machine check or an uncorrectable error in its memory, or its kernel panicked. Every " +
      "process on it ends at once, and ranks on other hosts only lose their peers.",
    fix: [
      "resume on another node (`sbatch --exclude=NODE`), and report this one with the kernel's lines",
      "on your own machine, turn overclocking and XMP off, and test the memory with Memtest86+",
    ],
    test: "run `journalctl -k -b -1 | grep -iE 'mce|edac|panic'` on that host, and see whether the failure follows it",
    retry: "other-node",
    links: [LINKS.faultTolerance],
  },
} satisfies Family;
