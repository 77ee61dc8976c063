// Which GPUs a run gets from CUDA_VISIBLE_DEVICES and CUDA_DEVICE_ORDER.
import { counted } from "../../text/words.js";
import type { Environment, Gpu } from "../facts.js";

interface Selection {
  /** With numbers read as nvidia-smi gives them. Their count holds in any order. */
  visible: Gpu[];
  /** The entry at which CUDA stops reading the list, and why. */
  problem?: string;
}

/** CUDA_VISIBLE_DEVICES as CUDA reads it: up to the first entry that names no GPU. A repeated entry hides them all. */
function select(value: string, gpus: readonly Gpu[]): Selection {
  const visible: Gpu[] = [];
  for (const entry of value.replace(/,\s*$/, "").split(",")) {
    const gpu = entry.startsWith("GPU-")
      ? gpus.find(({ uuid }) => uuid?.startsWith(entry))
      : gpus.find(({ index }) => index === Number.parseInt(entry, 10));
    if (!gpu) return { visible, problem: `"${entry}" names none of this machine's ${counted(gpus.length, "GPU")}` };
    if (visible.includes(gpu)) return { visible: [], problem: `"${entry}" is listed twice` };
    visible.push(gpu);
    if (/^\s*\d+\D+\d/.test(entry))
      return { visible, problem: `"${entry}" counts as ${gpu.index}: only commas separate` };
  }
  return { visible };
}

export function selectionOf({ source, gpus, visibleDevices }: Environment): Selection | undefined {
  // A dump may list the GPUs after the selection, and MIG instances are not among the GPUs at all.
  if (source !== "machine" || !gpus?.length || visibleDevices === undefined || visibleDevices.startsWith("MIG-")) {
    return undefined;
  }
  return select(visibleDevices, gpus);
}

/** nvidia-smi numbers by bus. CUDA puts unlike GPUs fastest first, by a guess that NVIDIA does not publish. */
function numbersAgree({ gpus = [], deviceOrder }: Environment): boolean {
  return deviceOrder === "PCI_BUS_ID" || new Set(gpus.map(({ name, capability }) => `${name} ${capability}`)).size < 2;
}

/** Whether some GPUs are selected by numbers that could mean any of them. */
export function isSelectionUnsure(environment: Environment): boolean {
  const { gpus = [], visibleDevices = "" } = environment;
  const count = selectionOf(environment)?.visible.length ?? 0;
  const isByNumber = visibleDevices.split(",", count).some((entry) => !entry.startsWith("GPU-"));
  return isByNumber && count < gpus.length && !numbersAgree(environment);
}

/** The GPUs that a run may use; all of them where the selection leaves none or is unsure. */
export function gpusInUse(environment: Environment): Gpu[] {
  const visible = selectionOf(environment)?.visible;
  return visible?.length && !isSelectionUnsure(environment) ? visible : (environment.gpus ?? []);
}

/** The steps that keep a run off one GPU. */
export function leaveOut(environment: Environment): string[] {
  const step = "leave that GPU out of CUDA_VISIBLE_DEVICES";
  if (numbersAgree(environment)) return [step];
  return [
    "have CUDA number the GPUs as nvidia-smi does, not fastest first: export CUDA_DEVICE_ORDER=PCI_BUS_ID",
    `then ${step}`,
  ];
}
