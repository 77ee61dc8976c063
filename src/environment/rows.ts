import { sized } from "../text/sizes.js";
import { grouped } from "../text/words.js";
import type { Driver, Environment, Extension, Framework, Gpu, Limits, Toolkit } from "./facts.js";

export type Row = [label: string, text: string];

type Detail = string | number | false | null | undefined;

const joined = (...parts: Detail[]): string => parts.filter(Boolean).join(", ");

function gpuText(gpus: readonly Gpu[]): string {
  const counts = new Map<string, number>();
  for (const { name, capability, memoryMiB } of gpus) {
    const text = joined(name, capability && `capability ${capability}`, memoryMiB && sized(memoryMiB * 2 ** 20));
    counts.set(text, (counts.get(text) ?? 0) + 1);
  }
  return [...counts].map(([text, count]) => (count > 1 ? `${count} x ${text}` : text)).join("; ") || "none";
}

function driverText({ version, cuda, compatLibrary }: Driver): string {
  return joined(version, cuda && `supports CUDA ${cuda}`, compatLibrary && "with cuda-compat");
}

function toolkitText({ version, home, pickedBy, gcc }: Toolkit): string {
  const picked = pickedBy && pickedBy !== "default" && `picked by ${pickedBy}`;
  return joined([version, home].filter(Boolean).join(" in "), picked, gcc && `GCC ${gcc}`);
}

function frameworkRows({ name, version, cuda, accelerator, cudnn, nccl, architectures }: Framework): Row[] {
  const build = accelerator ?? (cuda === null ? "CPU only" : cuda && `CUDA ${cuda}`);
  return [
    [name, joined(version, build, cudnn && `cuDNN ${cudnn}`, nccl && `NCCL ${nccl}`)],
    [`${name} code`, architectures?.join(" ") ?? ""],
  ];
}

function extensionRow({ name, version, torch, cuda, architectures }: Extension): Row {
  const build = cuda === null ? "CPU only" : cuda && `CUDA ${cuda}`;
  return [name, joined(version, torch && `for PyTorch ${torch}`, build, architectures?.join(" ")) || "compiled"];
}

function limitRows({ sharedMemory, disks, openFiles }: Limits): Row[] {
  return [
    ["/dev/shm", sharedMemory ? `${sized(sharedMemory.freeBytes)} free of ${sized(sharedMemory.totalBytes)}` : ""],
    ["Free disk", disks.map(({ path, freeBytes }) => `${sized(freeBytes)} in ${path}`).join(", ")],
    ["Open files", openFiles ? grouped(openFiles.soft) : ""],
  ];
}

/** What is known, as one line of text under each label. The same fact has the same label whatever its source. */
export function environmentRows(environment: Environment): Row[] {
  const { gpus, visibleDevices, driver, toolkit, defaultToolkit, python, frameworks, extensions, limits } = environment;
  const packages = Object.entries(environment.packages).filter(
    ([name]) =>
      !/^(?:nvidia-|paddlepaddle|torch$)/.test(name) && !extensions.some((extension) => extension.name === name),
  );
  const rows: Row[] = [
    ["GPU", gpus ? gpuText(gpus) : ""],
    ["CUDA_VISIBLE_DEVICES", visibleDevices === "" ? '""' : (visibleDevices ?? "")],
    ["CUDA_DEVICE_ORDER", environment.deviceOrder ?? ""],
    ["Driver", driver ? driverText(driver) : ""],
    ["CUDA toolkit", toolkit ? toolkitText(toolkit) : joined(environment.source === "machine" && "none")],
    ["/usr/local/cuda", defaultToolkit ? toolkitText(defaultToolkit) : ""],
    ["Python", joined(python?.version, python?.kind, python?.executable)],
    ...frameworks.flatMap(frameworkRows),
    ...extensions.map(extensionRow),
    ...packages,
    ...(limits ? limitRows(limits) : []),
  ];
  return rows.filter(([, text]) => text !== "");
}
