// Sources: clang's Basic/Cuda.cpp and the CUDA release notes for the toolkits; NVIDIA's Blackwell Compatibility Guide
// and PyTorch's torch/cuda/__init__.py for which code runs where.
import { isOlder, majorOf } from "../versions.js";

/** The first and the last toolkit that compile for a compute capability. */
const TOOLKITS: Record<string, { first?: string; last?: string }> = {
  "3.0": { last: "10.2" },
  "3.5": { last: "11.8" },
  "3.7": { last: "11.8" },
  "5.0": { last: "12.9" },
  "5.2": { last: "12.9" },
  "6.0": { first: "8.0", last: "12.9" },
  "6.1": { first: "8.0", last: "12.9" },
  "7.0": { first: "9.0", last: "12.9" },
  "7.2": { first: "9.1" },
  "7.5": { first: "10.0" },
  "8.0": { first: "11.0" },
  "8.6": { first: "11.1" },
  "8.7": { first: "11.4" },
  "8.9": { first: "11.8" },
  "9.0": { first: "11.8" },
  "10.0": { first: "12.8" },
  "10.3": { first: "12.9" },
  "11.0": { first: "12.8" },
  "12.0": { first: "12.8" },
  "12.1": { first: "12.9" },
};

export function toolkitsFor(capability: string): { first?: string; last?: string } {
  return TOOLKITS[capability] ?? {};
}

/** Jetson's integrated GPUs, which share no machine code with the cards of their generation. */
const JETSON = new Set([53, 62, 72, 87]);
/** From this release on, a Jetson also runs the code of those cards. */
const JETSON_UNIFIED = "13.2";

/** Jetson Thor was 10.1 before CUDA 13 renamed it. */
const renamed = (level: number): number => (level === 101 ? 110 : level);

const levelOf = (capability: string): number => renamed(Number(capability.replace(".", "")));

/** The first toolkit whose machine code runs on this GPU, which may be older than the first that knows it. */
export function firstToolkitThatRuns(capability: string): string | undefined {
  return TOOLKITS[JETSON.has(levelOf(capability)) ? capability : `${majorOf(capability)}.0`]?.first;
}

/** How a GPU runs what `cuda` built: from machine code, by compiling PTX when it starts, or not at all. */
export function coverage(
  architectures: readonly string[],
  capability: string,
  cuda?: string | null,
): "native" | "ptx" | "none" {
  const gpu = levelOf(capability);
  const needsOwnCode = JETSON.has(gpu) && isOlder(cuda ?? JETSON_UNIFIED, JETSON_UNIFIED);
  const kinds = architectures.flatMap((architecture) => {
    const [, kind, digits, suffix] = /^(sm|compute)_(\d+)([af]?)$/.exec(architecture) ?? [];
    const code = renamed(Number(digits));
    const isExact = suffix === "a" || (kind === "sm" && (needsOwnCode || JETSON.has(code)));
    const sameFamily = Math.floor(code / 10) === Math.floor(gpu / 10);
    const fits = isExact ? code === gpu : code <= gpu && (sameFamily || (kind === "compute" && !suffix));
    return fits ? [kind] : [];
  });
  if (kinds.includes("sm")) return "native";
  return kinds.length > 0 ? "ptx" : "none";
}

/** Each once: machine code first, from old to new. */
export function sortedArchitectures(architectures: Iterable<string>): string[] {
  const order = (name: string): number => Number(/\d+/.exec(name)?.[0]) + (name.startsWith("sm") ? 0 : 1000);
  return [...new Set(architectures)].sort((a, b) => order(a) - order(b) || a.length - b.length);
}
