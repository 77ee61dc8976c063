// "Name: version" in all the ways that people, scripts, pip and conda write it.
import { capabilityOf } from "../../environment/tables/gpus.js";
import { cudaOfTag } from "../../environment/versions.js";
import type { Raised } from "./versions-printed.js";

const PACKAGES = [
  "torchvision",
  "torchaudio",
  "numpy",
  "mmcv",
  "mmengine",
  "mmdet",
  "mmdet3d",
  "mmsegmentation",
  "detectron2",
  "deepspeed",
  "transformers",
  "accelerate",
  "datasets",
  "diffusers",
  "peft",
  "tokenizers",
  "trl",
];

/** Other spellings, in lower case and without separators. */
const KEYS = new Map([
  ...PACKAGES.map((name): [string, string] => [name, `package_${name}`]),
  ["mmcvfull", "package_mmcv"],
  ["mmdetection", "package_mmdet"],
  ["mmdetection3d", "package_mmdet3d"],
  ["mmseg", "package_mmsegmentation"],
  ["python", "python"],
  ["py", "python"],
  ["pytorch", "torch"],
  ["torch", "torch"],
  ["paddle", "paddle"],
  ["paddlepaddle", "paddle"],
  ["paddlepaddlegpu", "paddle"],
  ["cuda", "toolkit"],
  ["cudatoolkit", "toolkit"],
  ["nvcc", "toolkit"],
  ["cudnn", "cudnn"],
  ["driver", "driver"],
  ["nvidiadriver", "driver"],
  ["gpudriver", "driver"],
]);

/** A number that cannot be a version of the thing is something else, as in "cuda: 1". */
const PLAUSIBLE: Record<string, RegExp> = {
  python: /^[23]\.?\d/,
  driver: /^[3-9]\d\d(?:\.|$)/,
  toolkit: /^(?:[7-9]\.\d|1\d(?:\.\d|$))/,
};

const NAME = "(?:nvidia|gpu) driver|cuda toolkit|[a-z]+(?:3d|2(?= ))?(?:-full|-gpu)?";
const PAIR = new RegExp(
  String.raw`^(${NAME})(?: version)?\**(?:\s*(?:==?|[:：]|is)\**)?\s*v?(\d+(?:\.\d+)*(?:\.?(?:a|b|rc|dev|post)\d+)*(?:\+(?!(?:py)?torch\d|cuda\d|cudnn)[\w.]+)?)`,
  "i",
);
const GPU_LABEL =
  /^(?:gpus?|graphics card|显卡)(?: (?:model|type|name)s?)?\**\s*[:：]\**\s*(?:\d+\s*[x×*]?\s+)?([^,;]{2,60})/i;
const GPU_NAME =
  /^(?:(?:nvidia|geforce|tesla|quadro) )*(?:[rg]tx ?a?\d{4}(?: ?ti| ada)?|titan \w+|[ahv][18]00(?:-\w+)*)\b/i;
const LIST_MARKER = /^\s*(?:[-*•+>]\s*|\d\.\s+|\[(?:pip3?|conda)\]\s+|Using\s+)?\**/;
const LONGEST_PROSE = 400;

const SPELLINGS = [
  "PyTorch",
  "Pytorch",
  "pytorch",
  "torch",
  "Torch",
  "CUDA",
  "Cuda",
  "cuda",
  "Python",
  "python",
  "PaddlePaddle",
  "paddlepaddle",
  "paddlepaddle-gpu",
  "Paddle",
  "paddle",
  "river",
  "udatoolkit",
  "cuDNN",
  "CUDNN",
  "cudnn",
  "TorchVision",
  "MMCV",
  "mmcv-full",
  "MMEngine",
  "MMDetection",
  "MMDetection3D",
  "MMSegmentation",
  ...PACKAGES,
];

export const LISTED_KEYWORDS = [
  ...SPELLINGS.flatMap((name) =>
    [": ", "：", "==", "  ", "**", " version", " Version"].map((separator) => name + separator),
  ),
  ...["orch", "CUDA", "Cuda", "cuda", "paddlepaddle-gpu"].flatMap((name) =>
    [" 1", " 2", " 9"].map((start) => name + start),
  ),
  ...[
    "+torch",
    "+cuda",
    "Python 3",
    "river 4",
    "river 5",
    "river 6",
    "GPU**",
    "GPU: ",
    "gpu: ",
    "GPUs: ",
    "GPU：",
    "显卡",
    "GeForce",
    "Tesla ",
    "NVIDIA ",
    "RTX",
    "GTX",
    "TITAN",
  ],
];

/** The fact at the start of `text`, and how much of the text it takes. */
function factAt(text: string): { facts: Raised; length: number } | undefined {
  const gpu = GPU_LABEL.exec(text) ?? GPU_NAME.exec(text);
  const name = (gpu?.[1] ?? gpu?.[0])?.trim();
  if (gpu && name && capabilityOf(name)) return { facts: { gpu: name }, length: gpu[0].length };
  const [whole = "", spelling = "", version = ""] = PAIR.exec(text) ?? [];
  const key = KEYS.get(spelling.toLowerCase().replace(/[ -]/g, ""));
  if (!key || !(PLAUSIBLE[key] ?? /^\d+\.\d/).test(version)) return undefined;
  const value = key === "python" ? version.replace(/^(\d)(?=\d)/, "$1.") : version;
  // conda names the CUDA version in the build string that follows.
  const build = key === "torch" ? cudaOfTag(text.replace("_cuda", "+cuda")) : undefined;
  const isConda = build && /^\s+py\d/.test(text.slice(whole.length));
  return { facts: isConda ? { torch: value, torch_cuda: build } : { [key]: value }, length: whole.length };
}

/** The facts that follow each other from the start of `text`, with nothing but punctuation between them. */
function runAt(text: string): Raised {
  const statement: Raised = {};
  let rest = text;
  for (let fact = factAt(rest); fact; fact = factAt(rest)) {
    Object.assign(statement, fact.facts);
    rest = rest.slice(fact.length).replace(/^[\s,;+，、]+/, "");
  }
  // "CUDA 11.0 is required" and "torch 1.8 or newer" are advice.
  const isSentence = /^(?:is|or|and|was|has|does|not|required?|detected)\b/.test(rest);
  return isSentence && Object.keys(statement).length < 2 ? {} : statement;
}

/** What a list item says, or a sentence that holds a run such as "py36+torch1.4+cuda10.0". */
export function readListed(text: string): Raised | undefined {
  const item = runAt(text.replace(LIST_MARKER, ""));
  if (Object.keys(item).length > 0) return item;
  const prose = text.slice(0, LONGEST_PROSE);
  for (const { index } of prose.matchAll(/(?<=[\s:：(])[a-z]/gi)) {
    const run = runAt(prose.slice(index));
    if (Object.keys(run).length > 1) return run;
  }
  return undefined;
}
