// The lines in which tools print versions. Each pattern's named groups are the facts that it states.
import { sortedArchitectures } from "../../environment/tables/architectures.js";

/**
 * What one line says. Keys are python, driver, driverCuda, toolkit, toolkitHome, gpu, capability;
 * a framework's or extension's name, alone for its version or with _cuda, _cudnn, _nccl, _code, _seesGpu or _torch;
 * and a package's name after "package_". Any other key only marks the line as part of a dump.
 */
export type Raised = Record<string, string>;

interface PrintedLine {
  keywords: string[];
  pattern: RegExp;
  /** For a line whose groups are not yet the facts. */
  read?: (groups: Raised) => Raised;
}

function gencodes({ flags = "" }: Raised): Raised {
  const codes = [...flags.matchAll(/code=((?:sm|compute)_\d{2,3}[af]?)\b/g)].map(([, code]) => code ?? "");
  // A paste that was cut off mid-line would seem to lack the newest GPUs.
  return /code=(?:sm|compute)_\d{2,3}[af]?\s*$/.test(flags) ? { torch_code: sortedArchitectures(codes).join(" ") } : {};
}

/** Detectron2 lists machine code only, as "7.5, 8.0". */
function archFlags({ name = "", flags = "" }: Raised): Raised {
  return {
    [`${name}_code`]: flags
      .split(", ")
      .map((capability) => `sm_${capability.replace(".", "")}`)
      .join(" "),
  };
}

const PYTORCH: PrintedLine[] = [
  { keywords: ["CUDA used to build"], pattern: /CUDA used to build PyTorch: (?<torch_cuda>\d[\d.]*|None)/ },
  { keywords: ["used to build PyTorch"], pattern: /ROC[Mm](?: SDK)? used to build PyTorch: (?<torch_rocm>\d+\.\d+)/ },
  { keywords: ["CUDA available"], pattern: /^\W*(?:Is )?CUDA available: (?<torch_seesGpu>True|Yes)/ },
  { keywords: ["CUDA runtime version"], pattern: /^\W*CUDA runtime version: (?<toolkit>\d+\.\d[\d.]*)/ },
  { keywords: ["Nvidia driver version"], pattern: /^\W*Nvidia driver version: (?<driver>\d{3}[\d.]*)/ },
  {
    keywords: ["GPU models and"],
    pattern: /GPU models and configuration: (?:GPU \d+: )?(?<gpu>(?!Could not|No CUDA)\w.*)/,
  },
  { keywords: ["- CUDA Runtime"], pattern: /^\s*- CUDA Runtime (?<torch_cuda>\d+\.\d+)/ },
  { keywords: ["- HIP Runtime"], pattern: /^\s*- HIP Runtime (?<torch_rocm>\d+\.\d+)/ },
  { keywords: ["- CuDNN "], pattern: /^\s*- CuDNN (?<torch_cudnn>\d\.\d+(?:\.\d+)?)\b/ },
  { keywords: ["NVCC architecture"], pattern: /NVCC architecture flags: (?<flags>.*)/, read: gencodes },
  {
    keywords: ["USE_CUDA=0", "USE_CUDA=OFF"],
    pattern: /^(?=.{0,200}Build settings: ).*\bUSE_CUDA=(?<torch_cuda>0|OFF)\b/,
  },
  {
    keywords: ["PyTorch version (GPU?)"],
    pattern: /PyTorch version \(GPU\?\): (?<torch>\d\S*)(?: \((?<torch_seesGpu>True))?/,
  },
  { keywords: ["NCCL version "], pattern: /\bNCCL version (?<torch_nccl>\d+\.\d+\.\d+)\+cuda/ },
  {
    keywords: ["cudaDriverVersion"],
    pattern: /cudaDriverVersion (?<major>\d{2})0(?<minor>\d)0\b/,
    read: ({ major, minor }): Raised => ({ driverCuda: `${major}.${minor}` }),
  },
];

const OPENMMLAB_AND_DETECTRON2: PrintedLine[] = [
  { keywords: ["sys.platform"], pattern: /^\s*sys\.platform:? +(?<platform>\w+)\s*$/ },
  { keywords: ["CUDA_HOME"], pattern: /^\s*CUDA_HOME:? +(?<toolkitHome>(?:\/|[A-Z]:\\).*\S)/ },
  { keywords: ["NVCC: "], pattern: /^\s*NVCC: .*?(?:release |cuda_)(?<toolkit>\d+\.\d+)/ },
  {
    keywords: ["GPU 0", "GPU: ["],
    pattern:
      /^\s*(?:GPU: \[')?GPU \d[\d,]*(?:: | {2,})(?<gpu>[A-Z][\w -]{0,80}(?:\([\w ()-]{0,40}?)??)(?: \((?:arch=(?<capability>[\d.]+)|UUID: .*)\))?(?:'.*|\s*)$/,
  },
  { keywords: ["GPU available  "], pattern: /^\s*GPU available {2,}(?<torch_seesGpu>Yes|True)/ },
  { keywords: ["MMCV CUDA Compiler"], pattern: /MMCV CUDA Compiler: (?<mmcv_cuda>\d+\.\d+|not available)/ },
  {
    keywords: ["CUDA compiler  "],
    pattern: /^\s*CUDA compiler {2,}(?:CUDA )?(?<detectron2_cuda>\d+\.\d+|not available)/,
  },
  {
    keywords: [" arch flags  "],
    pattern: /^\s*(?<name>detectron2|torchvision) arch flags {2,}(?<flags>\d+\.\d(?:, \d+\.\d)*)\s*$/,
    read: archFlags,
  },
];

const PADDLE: PrintedLine[] = [
  {
    keywords: ["Driver API Version"],
    pattern:
      /(?:Compute|CUDA) Capability: (?<capability>\d+\.?\d), Driver API Version: (?<driverCuda>\d+\.\d+), Runtime API Version: (?<paddle_cuda>\d+\.\d+)/,
  },
  { keywords: ["cuDNN Version"], pattern: /device: \d+, cuDNN Version: (?<paddle_cudnn>\d+\.\d+)/ },
  {
    keywords: ["Paddle compiled with"],
    pattern: /Paddle compiled with cuda: (?:(?<paddle_cuda>False)|(?<paddle_hasCuda>True))/,
  },
];

const OTHERS: PrintedLine[] = [
  {
    // From driver 610 the two are called "KMD Version" and "CUDA UMD Version".
    keywords: ["NVIDIA-SMI"],
    pattern:
      /NVIDIA-SMI \S+ +(?:Driver|KMD) Version: (?<driver>\d[\d.]*)(?: +CUDA (?:UMD )?Version: (?<driverCuda>\d+\.\d+))?/,
  },
  // `nvidia-smi -q` and `nvidia-smi --version`. Other makers' tools have a KMD too, with a far lower number.
  { keywords: ["KMD Version ", "KMD version "], pattern: /^\s*KMD [Vv]ersion +: (?<driver>\d{3}\.[\d.]+)/ },
  {
    keywords: ["CUDA UMD ", "CUDA Version  "],
    pattern: /^\s*CUDA (?:UMD [Vv]ersion +|Version {20,}): (?<driverCuda>\d+\.\d+)/,
  },
  {
    keywords: [" Off | ", " Off  | ", " On  | ", " On   | ", "WDDM"],
    pattern: /^\s*\| +\d+ +(?<gpu>\S.*?\S) +(?:On|Off|WDDM|TCC) +\| +[\dA-F]+:/,
  },
  { keywords: ["Cuda compilation tools"], pattern: /^\s*Cuda compilation tools, release (?<toolkit>\d+\.\d+)/ },
  {
    keywords: [" torch-1", " torch-2"],
    pattern: /Python-(?<python>\d[\d.]*) torch-(?<torch>\d\S*)(?: CUDA:\d+ \((?<gpu>[^,]+),)?/,
  },
  { keywords: ["torch version ..."], pattern: /^\s*torch version \.{3,} (?<torch>\d\S*)/ },
  { keywords: ["torch cuda version"], pattern: /^\s*torch cuda version \.{3,} (?<torch_cuda>\d[\d.]*)/ },
  { keywords: ["torch hip version"], pattern: /^\s*torch hip version \.{3,} (?<torch_rocm>\d+\.\d+)/ },
  { keywords: ["nvcc version ..."], pattern: /^\s*nvcc version \.{3,} (?<toolkit>\d+\.\d+)/ },
  { keywords: ["deepspeed info ..."], pattern: /^\s*deepspeed info \.{3,} (?<package_deepspeed>\d[^,\s]*)/ },
  {
    keywords: ["wheel compiled w."],
    pattern:
      /deepspeed wheel compiled w\. \.+ torch (?<deepspeed_torch>[1-9]\d*\.\d+)(?:, cuda (?<deepspeed_cuda>[1-9]\d*\.\d+))?/,
  },
  { keywords: ["using a CUDA device"], pattern: /You are using a CUDA device \('(?<gpu>[^']+)'\)/ },
  {
    keywords: ["capabilities = "],
    pattern: /capabilities = +(?<capability>\d+\.\d) +; total memory = .* name = (?<gpu>.*\S)/,
  },
];

const PRINTED_LINES = [...PYTORCH, ...OPENMMLAB_AND_DETECTRON2, ...PADDLE, ...OTHERS];

export const PRINTED_KEYWORDS = PRINTED_LINES.flatMap(({ keywords }) => keywords);

/** What a line in the wording of a known tool says. */
export function readPrinted(text: string): Raised | undefined {
  for (const { pattern, read } of PRINTED_LINES) {
    const groups = pattern.exec(text)?.groups;
    if (!groups) continue;
    const stated = Object.fromEntries(Object.entries(groups).filter(([, value]) => value !== undefined));
    return read ? read(stated) : stated;
  }
  return undefined;
}
