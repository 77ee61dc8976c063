import { describe, expect, test } from "vitest";
import { checkEnvironment } from "../../src/environment/check.js";
import { coverage } from "../../src/environment/tables/architectures.js";
import { capabilityOf } from "../../src/environment/tables/gpus.js";

const GIB = 2 ** 30;
const gpu = (capability, more = {}) => ({ index: 0, name: "Card", uuid: "GPU-aa11", capability, ...more });
const torch = (more = {}) => [
  { name: "PyTorch", version: "2.1.2+cu121", cuda: "12.1", architectures: ["sm_70", "sm_86"], ...more },
];
const extension = (more) => ({ extensions: [{ name: "flash-attn", version: "2.5.0", ...more }] });
const copy = (more) => ({
  libraryCopies: [
    {
      library: "cuDNN",
      path: "/opt/lib/libcudnn.so.8",
      through: "LD_LIBRARY_PATH",
      ownVersion: "8.9.2",
      wins: true,
      ...more,
    },
  ],
});
const mmcvWindow = { requirements: [{ by: "mmdet", name: "mmcv", range: ">=2.0.0rc4,<2.2.0", enforced: true }] };
const TWO_GPUS = [gpu("8.6"), gpu("8.6", { index: 1, uuid: "GPU-bb22" })];
const UNLIKE_GPUS = [gpu("3.5"), TWO_GPUS[1]];

const check = (changes) =>
  checkEnvironment({
    source: "machine",
    python: { version: "3.10.1", executable: "/my env/bin/python" },
    gpus: [gpu("8.6")],
    driver: { version: "535.104.05" },
    frameworks: torch(),
    extensions: [],
    packages: {},
    ...changes,
  });

const verdicts = (changes) =>
  check(changes)
    .map(({ severity, rule }) => `${severity} ${rule}`)
    .join(", ");

describe("legitimate differences", () => {
  test.each([
    ["nothing", {}],
    ["minor-version compatibility", { driver: { version: "525.60.13", cuda: "12.0" } }],
    ["a driver whose cuda-compat library answers", { driver: { version: "470.82.01", cuda: "12.1" } }],
    ["sm_86 code on an 8.9 GPU", { gpus: [gpu("8.9")] }],
    ["an nvcc of another minor version", { toolkit: { version: "12.4" } }],
    ["a CUDA newer than the tables", { frameworks: torch({ cuda: "15.0" }) }],
    ["a GPU newer than the tables", { gpus: [gpu("14.0")], frameworks: torch({ architectures: undefined }) }],
    ["a ROCm build", { frameworks: torch({ cuda: null, accelerator: "ROCm 6.2" }) }],
    ["an extension of another minor CUDA", extension({ cuda: "12.4", torch: "2.1.0" })],
    ["an old card that is not selected", { gpus: UNLIKE_GPUS, visibleDevices: "1", deviceOrder: "PCI_BUS_ID" }],
    ["an old card that a UUID leaves out", { gpus: UNLIKE_GPUS, visibleDevices: "GPU-bb" }],
    ["a selection by UUID prefix", { gpus: TWO_GPUS, visibleDevices: "GPU-bb" }],
    ["a selection with spaces and a last comma", { gpus: TWO_GPUS, visibleDevices: "1, 0," }],
    ["a MIG instance", { visibleDevices: "MIG-1234" }],
    ["a release candidate inside a window", { ...mmcvWindow, packages: { mmcv: "2.0.0rc4" } }],
  ])("%s", (_, changes) => {
    expect(verdicts(changes)).toBe("");
  });
});

test.each([
  ["error driver-too-old", { driver: { version: "470.82.01" } }],
  ["error driver-too-old", { driver: { cuda: "10.1" }, gpus: undefined, frameworks: torch({ cuda: "10.2" }) }],
  ["warning driver-too-old", { driver: { version: "470.82.01", compatLibrary: "/compat/libcuda.so.1" } }],
  ["error no-code-for-gpu", { gpus: [gpu("12.0")] }],
  [
    "error no-code-for-gpu",
    { gpus: [gpu("7.0")], driver: {}, frameworks: torch({ cuda: "13.0", architectures: undefined }) },
  ],
  ["warning no-code-for-gpu", { gpus: [gpu("3.5"), gpu("8.6", { index: 1 })] }],
  ["warning only-ptx-for-gpu", { gpus: [gpu("9.0")], frameworks: torch({ architectures: ["compute_86"] }) }],
  ["error no-code-for-gpu", { gpus: [gpu("9.0")], frameworks: torch({ cuda: "12.4", architectures: ["compute_86"] }) }],
  ["error build-older-than-gpu", { frameworks: torch({ cuda: "10.2", architectures: ["sm_75", "compute_37"] }) }],
  ["error build-older-than-gpu", { gpus: [gpu("12.0")], frameworks: torch({ architectures: undefined }) }],
  ["warning build-older-than-gpu", { gpus: [gpu("10.0")], frameworks: torch({ architectures: ["compute_90"] }) }],
  ["note gpu-newer-than-build", { gpus: [gpu("8.9")], frameworks: torch({ cuda: "11.7" }) }],
  ["error cpu-only-build", { frameworks: torch({ cuda: null }) }],
  ["note no-gpu, note cpu-only-build", { gpus: [], frameworks: torch({ cuda: null }) }],
  ["warning cpu-only-build", { frameworks: [...torch(), { name: "PaddlePaddle", cuda: null }] }],
  ["note no-framework", { frameworks: [] }],
  ["error library-missing", { frameworks: torch({ missingLibraries: ["libcudnn.so.8"] }) }],
  ["error extension-other-torch", extension({ unresolvedSymbols: ["_ZN3c104cuda9SetDeviceEi"], cuda: "11" })],
  ["error extension-other-torch", extension({ torch: "2.10" })],
  ["warning extension-other-torch", extension({ torch: "2.0", optional: true })],
  ["error extension-missing-library", extension({ missingLibraries: ["libcudart.so.11.0"] })],
  ["error extension-other-python", extension({ otherPython: "3.7" })],
  ["warning extension-other-cuda", extension({ cuda: "11.8" })],
  ["error extension-other-cuda", extension({ name: "torchvision", cuda: "11.8" })],
  ["error extension-cpu-only", extension({ cuda: null })],
  ["error extension-no-code-for-gpu", extension({ architectures: ["sm_90a"] })],
  ["error library-shadowed", copy({ version: "8.6.0" })],
  ["warning library-shadowed", copy({ version: "8.9.7" })],
  ["note library-shadowed", copy({ library: "NCCL", wins: false })],
  ["error version-out-of-range", { ...mmcvWindow, packages: { mmcv: "2.2.0" } }],
  ["error package-missing", mmcvWindow],
  ["error version-out-of-range", { source: "typed", packages: { mmsegmentation: "1.2.2", mmcv: "2.2.0" } }],
  ["error mmcv-without-operators", { packages: { mmcv: "2.1.0", "mmcv-lite": "2.1.0", mmdet: "3.2.0" } }],
  ["error mmcv-without-operators", { packages: { mmcv: "1.7.0", mmdet: "2.28.0" } }],
  ["warning mmcv-without-operators", { packages: { mmcv: "2.1.0", mmdet: "3.2.0" } }],
  ["warning rival-packages", { packages: { spconv: "2.3.6", "spconv-cu120": "2.3.6" } }],
  ["warning numpy-too-new", { packages: { numpy: "2.0.1" } }],
  ["note toolkit-differs", { toolkit: { version: "11.8" } }],
  ["warning toolkit-differs", { toolkit: { version: "11.8" }, packages: { deepspeed: "0.14.0" } }],
  ["note toolkit-without-nvcc", { toolkit: { home: "/gone", hasCompiler: false } }],
  ["note gcc-too-new", { toolkit: { version: "12.1", gcc: "13.2.0" } }],
  ["error visible-devices", { visibleDevices: "2" }],
  ["error visible-devices", { gpus: TWO_GPUS, visibleDevices: "0,0" }],
  ["error visible-devices", { gpus: TWO_GPUS, visibleDevices: '"0,1"' }],
  ["warning visible-devices", { gpus: TWO_GPUS, visibleDevices: "0，1" }],
  ["warning visible-devices", { gpus: TWO_GPUS, visibleDevices: "0,1,2,3" }],
  ["warning visible-devices", { visibleDevices: "" }],
  ["error gpu-memory-errors", { gpus: [gpu("8.6", { uncorrectedErrors: 2 })] }],
  ["warning gpu-memory-errors", { gpus: [gpu("8.6", { uncorrectedErrors: 2 }), TWO_GPUS[1]], visibleDevices: "1" }],
  ["warning gpu-memory-errors", { gpus: [gpu("8.6", { repairPending: true })] }],
  ["error gpu-prohibited", { gpus: [gpu("8.6", { computeMode: "Prohibited" })] }],
  ["note gpu-busy", { gpus: [gpu("8.6", { memoryMiB: 24_000, usedMiB: 23_000 })] }],
  [
    "warning small-shared-memory",
    { limits: { disks: [], sharedMemory: { totalBytes: GIB / 16, freeBytes: GIB / 16 } } },
  ],
  ["warning little-disk", { limits: { disks: [{ path: "/tmp", freeBytes: GIB }] } }],
  ["warning few-open-files", { limits: { disks: [], openFiles: { soft: 256, hard: 4096 } } }],
])("finds %s (%#)", (expected, changes) => {
  expect(verdicts(changes)).toBe(expected);
});

describe("unlike GPUs, which CUDA numbers fastest first", () => {
  test.each(["0", "1"])("number %s may be either, so nothing is an error and torch stays", (visibleDevices) => {
    expect(check({ gpus: UNLIKE_GPUS, visibleDevices })).toMatchObject([
      {
        severity: "warning",
        message: expect.stringContaining("may or may not select that GPU"),
        fix: [
          expect.stringContaining("export CUDA_DEVICE_ORDER=PCI_BUS_ID"),
          expect.stringContaining("leave that GPU out"),
        ],
      },
    ]);
  });

  const worn = [gpu("7.0", { uncorrectedErrors: 2 }), TWO_GPUS[1]];
  test.each([
    ["error no-code-for-gpu", { gpus: UNLIKE_GPUS, visibleDevices: "0", deviceOrder: "PCI_BUS_ID" }],
    ["error no-code-for-gpu", { gpus: UNLIKE_GPUS, visibleDevices: "GPU-aa" }],
    [
      "error no-code-for-gpu, error no-code-for-gpu",
      { gpus: [gpu("3.5"), gpu("12.0", { index: 1 })], visibleDevices: "0" },
    ],
    ["warning gpu-memory-errors", { gpus: worn, visibleDevices: "0" }],
    ["error gpu-memory-errors", { gpus: worn, visibleDevices: "1,0" }],
    ["warning gpu-prohibited", { gpus: [gpu("7.0", { computeMode: "Prohibited" }), TWO_GPUS[1]], visibleDevices: "0" }],
  ])("finds %s (%#)", (expected, changes) => {
    expect(verdicts(changes)).toBe(expected);
  });
});

test.each([
  ["13.2", "590.44.01", "595.58.03"],
  ["13.3", "595.58.03", "610.43.02"],
  ["13.4", "610.43.02", "615.71.09"],
  ["13.5", "615.71.09", "620.70.06"],
])("the PTX of CUDA %s is too new for driver %s, but not for %s", (cuda, older, own) => {
  const onlyPtx = { gpus: [gpu("9.0")], frameworks: torch({ cuda, architectures: ["compute_86"] }) };
  expect(verdicts({ ...onlyPtx, driver: { version: older } })).toBe("error no-code-for-gpu");
  expect(verdicts({ ...onlyPtx, driver: { version: own } })).toBe("warning only-ptx-for-gpu");
});

test.each([
  ["12.6", ["sm_80", "sm_86"], "error no-code-for-gpu"],
  ["13.0", ["sm_80", "sm_90"], "error no-code-for-gpu"],
  ["12.6", ["sm_87"], ""],
  ["13.2", ["sm_80"], ""],
])("Jetson Orin with a CUDA %s build for %j: %s", (cuda, architectures, expected) => {
  expect(verdicts({ gpus: [gpu("8.7")], driver: {}, frameworks: torch({ cuda, architectures }) })).toBe(expected);
});

test("a fix is a command for the Python that was inspected", () => {
  expect(check(extension({ architectures: ["sm_70"], sourceTree: "/src/det 3d" }))[0].fix).toEqual([
    "cd '/src/det 3d' && TORCH_CUDA_ARCH_LIST=8.6 '/my env/bin/python' setup.py build_ext --inplace --force",
  ]);
});

test.each([
  ["sm_80", "8.9", "native"],
  ["sm_86", "8.0", "none"],
  ["sm_87", "8.9", "none"],
  ["sm_70", "7.2", "none"],
  ["sm_72", "7.5", "none"],
  ["compute_80", "8.7", "ptx"],
  ["sm_90", "10.0", "none"],
  ["sm_100", "12.0", "none"],
  ["sm_100a", "10.3", "none"],
  ["sm_100f", "10.3", "native"],
  ["sm_101", "11.0", "native"],
  ["compute_90", "12.0", "ptx"],
  ["compute_90a", "10.0", "none"],
])("%s on a GPU of capability %s: %s", (architecture, capability, expected) => {
  expect(coverage([architecture], capability, "12.9")).toBe(expected);
});

test.each([
  ["NVIDIA GeForce RTX 3090 Ti", "8.6"],
  ["Quadro RTX 4000", "7.5"],
  ["Quadro RTX 5000", "7.5"],
  ["NVIDIA RTX A4000", "8.6"],
  ["NVIDIA RTX 4000 Ada Generation", "8.9"],
  ["NVIDIA RTX PRO 6000 Blackwell Server Edition", "12.0"],
  ["NVIDIA A10", "8.6"],
  ["NVIDIA A100 80GB PCIe", "8.0"],
  ["NVIDIA RTX A1000 Laptop GPU", "8.6"],
  ["NVIDIA H100 80GB HBM3", "9.0"],
  ["GeForce GTX TITAN X", "5.2"],
  ["TITAN X (Pascal)", "6.1"],
  ["GeForce GTX 960M", "5.0"],
  ["2080ti", "7.5"],
  ["GeForce RTX 208...", "7.5"],
  ["NVIDIA A10...", undefined],
  ["NVIDIA GeForce ...", undefined],
  ["AMD Instinct MI250X", undefined],
])("%s has capability %s", (name, capability) => {
  expect(capabilityOf(name)).toBe(capability);
});
