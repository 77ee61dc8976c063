// Commands and names that exist only on some platforms. Whoever wrote a line, it is given only where its words exist.
import type { Accelerator, FrameworkName, System, Tool } from "../causes/advice-line.js";
import type { Platform } from "./platform.js";

interface Word {
  sign: RegExp;
  systems?: System[];
  accelerators?: Accelerator[];
  frameworks?: FrameworkName[];
  /** Unlike the others, which only rule out what is known to differ, a tool must show in the run. */
  tool?: Tool;
}

const WORDS: Word[] = [
  {
    sign: /dmesg|journalctl|LD_(?:DEBUG|LIBRARY_PATH|PRELOAD)|\/dev\/shm|\/proc\/|\bs(?:batch|acct|queue|control|run|info)\b|\bss -l|\bnamei\b|NCCL_[A-Z]|\bapt(?:-get)? install|expandable_segments|nvidia_uvm|xvfb-run/,
    systems: ["linux"],
  },
  {
    sign: /\b(?:ulimit|df -[hi]|ls -l|head -c|tmux|mkdir -p|chmod|grep|nc -z|ps -f)|\brun `?file /,
    systems: ["linux", "macos"],
  },
  { sign: /Event Viewer|Task Manager|\bnetstat -ano|TdrDelay|%USERPROFILE%/, systems: ["windows"] },
  {
    sign: /nvidia-smi|nvidia-bug-report|\bnvcc\b|compute-sanitizer|\bdcgmi\b|\bXid\b|CUDA_(?:HOME|LAUNCH_BLOCKING)|TORCH_CUDA_ARCH_LIST|cuDNN|\bCUDA (?:\d|librar|build|version)/,
    accelerators: ["nvidia"],
    systems: ["linux", "windows"],
  },
  { sign: /CUDA_VISIBLE_DEVICES|PYTORCH_CUDA_|torch\.cuda\.|NCCL_[A-Z]/, accelerators: ["nvidia", "amd"] },
  { sign: /rocm-smi|MIOPEN_|HSA_|AMD_SERIALIZE/, accelerators: ["amd"] },
  {
    sign: /\btorch\.[a-z_]|\btorchrun\b|\bPyTorch\b|\bimport torch\b|GLOO_[A-Z]|\b(?:PY)?TORCH[A-Z]*_[A-Z]|\bnn\.[A-Z]|register_buffer|load_state_dict|strict=False|init_process_group|map_location|\bFSDP\b|\.to\((?:x\.)?device\)|\.(?:long|float|detach)\(\)/,
    frameworks: ["torch"],
  },
  { sign: /num_workers|collate_fn|drop_last|state_dict|in_features|ignore_index/, frameworks: ["torch", "paddle"] },
  { sign: /\bXLA_PYTHON_|\bjax\.[a-z]/, frameworks: ["jax"] },
  { sign: /\bTF_FORCE_|\btf\.[A-Za-z]/, frameworks: ["tensorflow"] },
  { sign: /custom_imports|_delete_|max_keep_ckpts/, tool: "openmmlab" },
];

/** The same thing under the name that it has elsewhere. */
const EQUIVALENTS: { on: System | Accelerator; from: RegExp; to: string }[] = [
  { on: "amd", from: /nvidia-smi(?: -l 1| -L)?(?! -)/g, to: "rocm-smi" },
  { on: "ascend", from: /nvidia-smi(?: -l 1| -L)?(?! -)/g, to: "npu-smi info" },
  { on: "amd", from: /CUDA_LAUNCH_BLOCKING=1(?:, or under `compute-sanitizer`,)?/g, to: "AMD_SERIALIZE_KERNEL=3" },
  { on: "ascend", from: /CUDA_LAUNCH_BLOCKING=1(?:, or under `compute-sanitizer`,)?/g, to: "ASCEND_LAUNCH_BLOCKING=1" },
  { on: "windows", from: /(?<=\band )`dmesg[^`]{0,60}`/g, to: "the Event Viewer" },
  { on: "windows", from: /\bls -l[dL]? /g, to: "dir " },
];

/** Only a GPU reports its errors late. */
const LATE_ERRORS = /LAUNCH_BLOCKING|AMD_SERIALIZE|batch on the CPU/;
const ON_A_DEVICE =
  /cuda|cudnn|cublas|\bhip|miopen|\b[ng]pu\b|\bacl|device-side|block: \[|nccl|triton|Check failed|Xid/i;
const PYTHON_ERROR = /^[\w.]{1,80}(?:Error|Exception): /;

const rulesOut = <T>(allowed: readonly T[] | undefined, actual: T | null): boolean =>
  allowed !== undefined && actual !== null && !allowed.includes(actual);

/** In cmd, `'numpy<2'` would read from a file named 2'. */
export function withFittingQuotes(text: string, { system }: Platform): string {
  return system === "windows" ? text.replace(/(?<= )'([\w.[\],-]{1,80}[<>=~][\w.<>=,*+]{1,80})'/g, '"$1"') : text;
}

/** `text` in the platform's own words, or null if it cannot be followed there. `message` is the first fault's. */
export function fitted(text: string, platform: Platform, message: string): string | null {
  const { system, accelerator, framework, tools } = platform;
  const reworded = EQUIVALENTS.filter(({ on }) => on === system || on === accelerator).reduce(
    (sofar, { from, to }) => sofar.replace(from, to),
    text,
  );
  if (LATE_ERRORS.test(reworded) && PYTHON_ERROR.test(message) && !ON_A_DEVICE.test(message)) return null;
  const isForeign = ({ sign, systems, accelerators, frameworks, tool }: Word): boolean =>
    (rulesOut(systems, system) ||
      rulesOut(accelerators, accelerator) ||
      rulesOut(frameworks, framework) ||
      (tool !== undefined && !tools.includes(tool))) &&
    sign.test(reworded);
  return WORDS.some(isForeign) ? null : reworded;
}
