import { signature } from "../signature.js";
import { anyOf, SURVIVED } from "./context.js";

const USE_LAUNCHER = "start the script with `torchrun --nproc_per_node=N`, or turn its distributed mode off";

export const noProcessGroup = signature({
  keyword: [
    "Distributed backend is not initialized",
    "process group has not been initialized",
    "process group is not initialized",
    "default process group twice",
    "Horovod has not been initialized",
    "parallel group is not initialized",
    "DeepSpeed backend not set",
  ],
  unless: SURVIVED,
  role: "fault",
  suggests: { "distributed.launch": "likely" },
  because: "the code needs exactly one process group, set up before this call",
  fix: [USE_LAUNCHER, "on one GPU, replace SyncBN with BN and drop DistributedSampler"],
  source: "pytorch: torch/distributed/distributed_c10d.py",
  matches: ["ValueError: Default process group has not been initialized, please make sure to call init_process_group."],
});

export const launcherVariableMissing = signature({
  keyword: [
    "expected, but not set",
    "'RANK'",
    "'LOCAL_RANK'",
    "'WORLD_SIZE'",
    "'MASTER_ADDR'",
    "'MASTER_PORT'",
    "'SLURM_PROCID'",
    "'SLURM_NTASKS'",
    "'OMPI_COMM_WORLD_",
  ],
  pattern: /(?:environment variable |KeyError: ')(?<variable>[A-Z_]{4,40})/,
  role: "fault",
  suggests: { "distributed.launch": "confirmed" },
  because: "the script reads {variable}, which only a launcher sets",
  fix: [USE_LAUNCHER],
  source: "pytorch: torch/distributed/rendezvous.py",
  matches: [
    "KeyError: 'LOCAL_RANK'",
    "ValueError: Error initializing torch.distributed using env:// rendezvous: environment variable RANK expected, but not set",
  ],
});

export const localRankArgument = signature({
  keyword: ["--local-rank", "--local_rank"],
  pattern:
    /(?:unrecognized arguments|not used by the HfArgumentParser|[Nn]o such option):[^\n]{0,6}(?<flag>--local[-_]rank)/,
  role: "fault",
  suggests: { "distributed.launch": "likely" },
  because: "the launcher passes {flag}, and the script does not take it",
  fix: [
    'declare both spellings, add_argument("--local-rank", "--local_rank", type=int), or use torchrun and read LOCAL_RANK from the environment',
  ],
  source: "pytorch: torch/distributed/launch.py",
  matches: ["train.py: error: unrecognized arguments: --local-rank=1"],
});

export const launchModeConflict = signature({
  keyword: [
    "does not match torch world size",
    "expected local-rank to be the same",
    "device_map='auto'` in any distributed",
    "`--ntasks-per-node=",
    "`MASTER_ADDR` env was not set",
    "You set `--ntasks=",
    "not compatible with an interactive environment",

    "There are not enough slots available",
    "mpirun has detected an attempt to run as root",
    "No slot '",
    "in Lightning, but the number of tasks",
    "in Lightning, but the number of nodes",
  ],
  unless: SURVIVED,
  pattern: /Error|not enough slots|as root/,
  role: "fault",
  suggests: { "distributed.launch": "likely", "config.invalid": "possible" },
  because: "the way that the job was started does not fit what the script asks for",
  source: "pytorch-lightning: src/lightning/fabric/plugins/environments/slurm.py",
  matches: ["RuntimeError: You set `--ntasks=4` in your SLURM bash script, but this variable is not supported."],
});

export const invalidOrdinal = signature({
  keyword: [
    "invalid device ordinal",
    "cudaErrorInvalidDevice:",
    "CUDA_ERROR_INVALID_DEVICE",
    "Invalid device id",
    "device >= 0 && device < num_gpus",
    "but torch.cuda.device_count() is",
    "But your machine only has",
    "must be less than GPU count",
    "Invalid CUDAPlace(",
  ],
  unless: anyOf(SURVIVED, /only has: \[\]|device_count\(\) is 0/),
  role: "fault",
  suggests: { "distributed.device-assignment": "likely", "env.no-gpu": "possible" },
  because: "the code asked for a GPU number that this process cannot see",
  fix: [
    "start no more ranks per node than torch.cuda.device_count(); visible GPUs are numbered from 0, whatever CUDA_VISIBLE_DEVICES lists",
  ],
  source: "CUDA Runtime API: cudaErrorInvalidDevice",
  matches: ["RuntimeError: CUDA error: invalid device ordinal", "AssertionError: Invalid device id"],
});

export const deepspeedWithoutLauncher = signature({
  keyword: "No module named 'mpi4py'",
  when: { frame: /mpi_discovery/ },
  role: "clue",
  suggests: { "distributed.launch": "likely" },
  because: "DeepSpeed turns to MPI only when no launcher has set RANK and WORLD_SIZE",
  fix: ["start the script with deepspeed or torchrun, even on one GPU; with accelerate, pass --use_deepspeed"],
  source: "DeepSpeed: deepspeed/comm/comm.py",
  matches: [
    {
      text: "ModuleNotFoundError: No module named 'mpi4py'",
      frames: ["deepspeed/comm/comm.py mpi_discovery from mpi4py import MPI"],
    },
  ],
});

export const backendMissing = signature({
  keyword: ["doesn't have NCCL built in", "doesn't have MPI built in"],
  role: "fault",
  suggests: { "distributed.launch": "likely", "env.no-gpu": "possible", "config.invalid": "possible" },
  because:
    "this build of PyTorch lacks the backend that the script asks for, as builds for Windows, macOS and the CPU do",
  fix: ['pass backend="gloo" to init_process_group; on Linux with GPUs, install the CUDA build'],
  source: "pytorch: torch/distributed/distributed_c10d.py",
  matches: ["RuntimeError: Distributed package doesn't have NCCL built in"],
});

// The wording tells the release: up to 2.15 libuv "was requested", and from 2.16 the store "requires" it.
export const libuvRequested = signature({
  keyword: "use_libuv was requested",
  role: "fault",
  suggests: { "distributed.launch": "likely", "config.invalid": "possible" },
  because: "this build of PyTorch lacks libuv, which its TCP store uses by default",
  fix: [
    'set USE_LIBUV=0; if torchrun still fails, start the ranks without it and pass init_method="file://..." to init_process_group',
  ],
  source: "pytorch: torch/csrc/distributed/c10d/TCPStore.cpp",
  matches: [
    "RuntimeError: use_libuv was requested but PyTorch was build without libuv support",
    "RuntimeError: use_libuv was requested but PyTorch was built without libuv support",
  ],
});

export const libuvRequired = signature({
  keyword: "TCPStore server requires libuv",
  role: "fault",
  suggests: { "distributed.launch": "likely", "config.invalid": "possible" },
  because: "this build of PyTorch lacks libuv, and since 2.16 its TCP store runs on nothing else",
  fix: [
    'install a build of PyTorch with libuv, or start the ranks without torchrun and pass init_method="file://..." to init_process_group',
  ],
  source: "pytorch: torch/csrc/distributed/c10d/TCPStore.cpp",
  matches: ["RuntimeError: TCPStore server requires libuv but PyTorch was built without libuv support."],
});

export const paddlePlaceOfAnotherRank = signature({
  keyword: "is not supported. Please check that your paddle compiles with",
  pattern: /Place (?:CUDAPlace\(|Place\(gpu:)(?<gpu>\d{1,3})/,
  role: "fault",
  suggests: { "distributed.device-assignment": "likely", "env.no-gpu": "possible" },
  because: "the process used GPU {gpu}, which is not the one that it was given",
  fix: ["call `paddle.set_device('gpu')` without an index, so that each rank keeps the GPU that the launcher chose"],
  source: "Paddle: paddle/phi/backends/context_pool.cc",
  matches: [
    "NotImplementedError: (Unimplemented) Place CUDAPlace(0) is not supported. Please check that your paddle compiles with WITH_GPU",
  ],
});
