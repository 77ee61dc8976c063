import type { Example } from "../../causes/finding.js";
import type { Environment, Extension, Framework, Gpu } from "../../environment/facts.js";
import { cudaOfTag } from "../../environment/versions.js";

export interface Stated {
  value: string;
  at: Example;
}

/** The lines of one dump, under the keys of a Raised. */
export interface Dump {
  printed: boolean;
  at: Example;
  facts: Map<string, Stated>;
  gpus: Gpu[];
}

function cudaOf(stated: Stated | undefined): string | null | undefined {
  if (!stated) return undefined;
  return /^[1-9]/.test(stated.value) ? stated.value : null;
}

function frameworkOf({ facts }: Dump, key: string, name: Framework["name"]): Framework[] {
  const [version, cuda, code] = ["", "_cuda", "_code"].map((part) => facts.get(key + part));
  const at = (cuda ?? version ?? code)?.at;
  if (!at) return [];
  const rocm = facts.get(`${key}_rocm`)?.value ?? /\+rocm(\d+\.\d+)/.exec(version?.value ?? "")?.[1];
  return [
    {
      name,
      version: version?.value,
      cuda: cuda ? cudaOf(cuda) : cudaOfTag(version?.value ?? ""),
      accelerator: rocm ? `ROCm ${rocm}` : /\+(xpu|cxx11\.abi)/.test(version?.value ?? "") ? "XPU" : undefined,
      cudnn: (facts.get(`${key}_cudnn`) ?? facts.get("cudnn"))?.value,
      nccl: facts.get(`${key}_nccl`)?.value,
      architectures: code?.value.split(" "),
      seesGpu: facts.has(`${key}_seesGpu`) || undefined,
      at,
    },
  ];
}

function extensionOf({ facts }: Dump, name: string): Extension[] {
  const version = facts.get(`package_${name}`);
  const [cuda, code, torch] = ["_cuda", "_code", "_torch"].map((part) => facts.get(name + part));
  const built = cuda ? cudaOf(cuda) : cudaOfTag(version?.value ?? "");
  if (built === undefined && !code && !torch) return [];
  return [
    {
      name,
      version: version?.value,
      cuda: built,
      torch: torch?.value,
      architectures: code?.value.split(" "),
      // DeepSpeed reports its build even when it compiles every operator at run time, and Detectron2 does not list PTX.
      optional: name === "deepspeed" || code !== undefined || undefined,
      at: (cuda ?? torch ?? code ?? version)?.at,
    },
  ];
}

export function environmentOf(dump: Dump): Environment {
  const { facts, gpus, printed, at } = dump;
  const [python, driver, driverCuda, toolkit, home] = ["python", "driver", "driverCuda", "toolkit", "toolkitHome"].map(
    (key) => facts.get(key),
  );
  const packages = [...facts].filter(([key]) => key.startsWith("package_"));
  return {
    source: printed ? "printed" : "typed",
    at,
    python: python && { version: python.value },
    gpus: gpus.length > 0 ? gpus : undefined,
    driver: (driver ?? driverCuda) && {
      version: driver?.value,
      cuda: driverCuda?.value,
      at: (driver ?? driverCuda)?.at,
    },
    toolkit: (toolkit ?? home) && { version: toolkit?.value, home: home?.value, at: (toolkit ?? home)?.at },
    frameworks: [...frameworkOf(dump, "torch", "PyTorch"), ...frameworkOf(dump, "paddle", "PaddlePaddle")],
    extensions: ["mmcv", "detectron2", "torchvision", "torchaudio", "deepspeed"].flatMap((name) =>
      extensionOf(dump, name),
    ),
    packages: Object.fromEntries(packages.map(([key, { value }]) => [key.slice("package_".length), value])),
  };
}
