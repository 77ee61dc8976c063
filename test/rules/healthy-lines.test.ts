import { expect, test } from "vitest";
import { builtInRules } from "../../src/rules/built-in.js";
import { matchRule } from "../../src/rules/match.js";

// Lines that runs print and survive: retries, probes, settings, advice and generated text.
const HEALTHY = [
  "NCCL INFO socketPollConnect: connect returned Connection refused, retrying (1/34) after sleep for 100 msec",
  "NCCL INFO transport/nvls.cc:254 -> 1",
  "NCCL INFO NET/IB : No device found.",
  "NCCL WARN NET/IB : Unable to open device mlx5_2",
  "collect2: error: ld returned 1 exit status",
  "pcieport 0000:40:01.1: PCIe Bus Error: severity=Corrected, type=Data Link Layer",
  "srun: Task launch for StepId=7.0 is waiting for its nodes",
  "Could not load dynamic library 'libcuda.so.1'; dlerror: libcuda.so.1: cannot open shared object file",
  "      2.1ms  nll_loss_forward_reduce_cuda_kernel_2d  40 calls",
  "NCCL WARN Failed to open libibverbs.so[.1]",
  "NCCL WARN [Service thread] Accept failed Resource temporarily unavailable",
  "[c10d] The client socket has failed to connect to [node01]:29500 (errno: 22 - Invalid argument).",
  "[c10d] The server socket has failed to listen on [::]:29500 (errno: 98 - Address already in use).",
  "[c10d] The IPv6 network addresses of (node01, 29500) cannot be retrieved (gai error: -2 - Name or service not known).",
  "Waiting in store based barrier to initialize process group for rank: 0, key: store_based_barrier_key:1",
  "Local worker group finished (WorkerState.SUCCEEDED). Waiting 300 seconds for other agents to finish",
  "LAUNCH INFO 2024-03-01 10:00:00,000 Exit code 0",
  "Process finished with exit code 0",
  "Process 4121 exits successfully.",
  "failed call to cuInit: CUDA_ERROR_NO_DEVICE: no CUDA-capable device is detected",
  "Unable to initialize backend 'cuda': FAILED_PRECONDITION: CUDA_ERROR_NO_DEVICE",
  "Could not load dynamic library 'libcudart.so.11.0'; dlerror: libcudart.so.11.0: cannot open shared object file: No such file or directory",
  "failed to allocate 10.91G (11715084288 bytes) from device: CUDA_ERROR_OUT_OF_MEMORY: out of memory",
  "Allocator (GPU_0_bfc) ran out of memory trying to allocate 2.1GiB. The caller indicates that this is not a failure",
  "UserWarning: CUDA initialization: Found no NVIDIA driver on your system.",
  "AutoBatch: CUDA out of memory. Tried to allocate 200.00 MiB",
  "Lower the batch size to avoid CUDA out of memory errors",
  "Gradient overflow.  Skipping step, loss scaler 0 reducing loss scale to 0.5",
  "elapsed time per iteration (ms): 812.3 | number of skipped iterations: 0 | number of nan iterations: 0 |",
  "check_for_nan_in_loss_and_grad .................. True",
  "Stopping training early as no improvement observed in last 100 epochs.",
  "Setting ds_accelerator to cuda (auto detect)",
  "cmd = python -u -m deepspeed.launcher.launch --master_port=29500 train.py --local_rank=0",
  "env: {'RANK': '0', 'LOCAL_RANK': '0', 'WORLD_SIZE': '8', 'MASTER_ADDR': 'node01'}",
  "srun: job 81234 queued and waiting for resources",
  "SLURM auto-requeueing enabled. Setting signal handlers.",
  "prediction: Two Killed as Bus error sends coach off the road",
  "Segmentation head: 19 classes",
  "Terminated episodes: 12",
  "Region 94 Avg IOU: -nan, Class: -nan, Obj: -nan, No Obj: 0.004, .5R: -nan, .75R: -nan,  count: 0",
  "120: 3.251000, 3.402000 avg loss, 0.001000 rate, 2.500000 seconds, 7680 images",
  "WARNING: Unknown layer type: Dropout, skipping it",
  "INFO:tensorflow:Caught OutOfRangeError. Stopping Training.",
  "  --precision=<OPTION>  one of fp16, bf16",
];

test.each(HEALTHY)("no rule takes a healthy line for a failure: %s", (message) => {
  const subject = { message, type: null, frames: [], nativeFrames: [], phase: null, trained: false };
  const alarms = builtInRules().filter(
    (rule) => ["fault", "symptom", "cascade"].includes(rule.role) && matchRule(rule, subject),
  );
  expect(alarms.map(({ id }) => id)).toEqual([]);
});
