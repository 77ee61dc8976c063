import { join } from "node:path";
import type { Environment, Requirement } from "../facts.js";
import { knownWindows } from "../tables/openmmlab.js";
import { majorOf } from "../versions.js";
import { declaredRanges, providersOf } from "./distributions.js";
import { assigned, textOf } from "./files.js";
import { type Installation, packageFolder } from "./installation.js";

const SHOWN =
  /^(?:numpy|triton|deepspeed|transformers|lightning|pytorch-lightning|ultralytics|paddleseg|paddlepaddle.*|mmcv-(?:full|lite)|(?:spconv|cumm)(?:-cu\d+)?|nvidia-(?:cudnn|cublas|nccl|nvjitlink|cuda-runtime)(?:-cu\d+)?)$/;
/** What a training job is built on, and what its crashes turn on. */
const STACK = new Set(
  `torch torchvision torchaudio accelerate albumentations bitsandbytes datasets diffusers flash-attn flax huggingface-hub
  jax jaxlib keras liger-kernel llamafactory megatron-core monai ms-swift peft pillow protobuf pydantic ray safetensors
  sentence-transformers tensorflow timm tokenizers torch-geometric torchao torchmetrics transformer-engine trl unsloth verl
  vllm xformers`.split(/\s+/),
);
const OPENMMLAB = [
  "mmcv",
  "mmengine",
  "mmseg",
  "mmdet",
  "mmdet3d",
  "mmyolo",
  "mmrotate",
  "mmpose",
  "mmcls",
  "mmpretrain",
  "mmaction",
  "mmocr",
];

const distributionOf = (module: string): string => (module === "mmseg" ? "mmsegmentation" : module);

/** The window that an __init__.py asserts for `module`. Users often widen it, or comment the assertion out. */
function assertedRange(source: string, module: string): string | undefined {
  const code = source.replace(/#.*/g, "");
  const conditions = [...code.matchAll(/^assert\b([^'"]*)/gm)].map(([, condition = ""]) => condition);
  const condition = conditions.find((each) => each.includes(`${module}_version`)) ?? "";
  const bound = (short: string, long: string): string | undefined =>
    assigned(code, `${module.toUpperCase()}_${short}`) ?? assigned(code, `${module}_${long}_version`);
  const [lowest, highest] = [bound("MIN", "minimum"), bound("MAX", "maximum")];
  // A file that never names the other's version leaves the comparison to a helper.
  if (lowest && highest && !source.includes(`${module}_version`))
    return `>=${lowest},${majorOf(highest) < 2 ? "<=" : "<"}${highest}`;
  const upTo = /(<=?)\s*(?:digit_version\(\s*)?\w+_max/.exec(condition)?.[1];
  const bounds = [lowest && condition.includes("_min") && `>=${lowest}`, highest && upTo && upTo + highest];
  return bounds.filter(Boolean).join(",") || undefined;
}

function windowsOf(module: string, version: string, folder: string | undefined): Requirement[] {
  const file = folder && join(folder, "__init__.py");
  const source = file && textOf(file)?.trim();
  if (!file || !source) return knownWindows({ [distributionOf(module)]: version });
  return OPENMMLAB.flatMap((other) => {
    const range = assertedRange(source, other);
    return range
      ? [{ by: distributionOf(module), name: distributionOf(other), range, enforced: true, at: { file, line: null } }]
      : [];
  });
}

/** What the frameworks ask of NVIDIA's wheels, and what PyTorch's companions ask of it where that is not one release. */
function declared({ distributions }: Installation): Requirement[] {
  return ["torch", "paddlepaddle-gpu", "torchvision", "torchaudio"].flatMap((by) => {
    const distribution = distributions.get(by);
    const ranges = distribution ? [...declaredRanges(distribution)] : [];
    return ranges
      .filter(([name, range]) => (name === "torch" ? !range.startsWith("==") : name !== "numpy" && SHOWN.test(name)))
      .map(([name, range]) => ({
        by,
        name,
        range,
        enforced: false,
        at: distribution && { file: distribution.metadata, line: null },
      }));
  });
}

export function readPackages(
  installation: Installation,
  modules: readonly string[],
): Pick<Environment, "packages" | "requirements"> {
  const { distributions } = installation;
  const asked = [...new Set(modules)].flatMap((module) => providersOf(module, distributions));
  const shown = [...distributions.values()].filter(
    (each) => SHOWN.test(each.name) || STACK.has(each.name) || asked.includes(each),
  );
  const packages = Object.fromEntries(shown.map(({ name, version }) => [name, version]));
  const requirements = declared(installation);
  for (const module of OPENMMLAB) {
    const folder = packageFolder(installation, module);
    // The packages compare each other's __version__, whatever their metadata says.
    const own = folder && assigned(textOf(join(folder, "version.py")) ?? "", "__version__");
    const names = [distributionOf(module), `${module}-full`, `${module}-lite`];
    const recorded = names.map((name) => installation.distributions.get(name)?.version).find(Boolean);
    if (!folder && !recorded) continue;
    const version = own ?? recorded ?? "unknown";
    packages[distributionOf(module)] = version;
    requirements.push(...windowsOf(module, version, folder));
  }
  return { packages, requirements };
}
