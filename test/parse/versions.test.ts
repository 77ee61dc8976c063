import fc from "fast-check";
import { expect, test } from "vitest";
import { environmentRows } from "../../src/environment/rows.js";
import { dumpsIn } from "../support/environments.js";

const rowsIn = (text) => dumpsIn(text).map((environment) => Object.fromEntries(environmentRows(environment)));

const gencode = (...codes) => codes.map((code) => `-gencode;arch=compute_${code},code=sm_${code}`).join(";");

const OPENMMLAB = `    sys.platform: linux
    Python: 3.10.4 (main, Mar 31 2022, 08:41:55) [GCC 7.5.0]
    CUDA available: True
    GPU 0,1: NVIDIA A100-SXM4-40GB
    CUDA_HOME: /opt/cuda
    NVCC: Cuda compilation tools, release 11.6, V11.6.124
    PyTorch: 1.12.1
    PyTorch compiling details: PyTorch built with:
  - CUDA Runtime 11.3
  - NVCC architecture flags: ${gencode(70, 80)};-gencode;arch=compute_37,code=compute_37
  - CuDNN 8.3.2  (built against CUDA 11.5)
    TorchVision: 0.13.1
    MMCV: 1.6.0
    MMCV CUDA Compiler: 11.3`;

const SMI = `| NVIDIA-SMI 550.54.15              Driver Version: 550.54.15      CUDA Version: 12.4     |
|   0  NVIDIA A100-SXM4-40GB          On  |   00000000:07:00.0 Off |                    0 |`;

test("reads OpenMMLab's dump", () => {
  expect(rowsIn(OPENMMLAB)).toEqual([
    {
      GPU: "NVIDIA A100-SXM4-40GB, capability 8.0",
      "CUDA toolkit": "11.6 in /opt/cuda",
      Python: "3.10.4",
      PyTorch: "1.12.1, CUDA 11.3, cuDNN 8.3.2",
      "PyTorch code": "sm_70 sm_80 compute_37",
      mmcv: "1.6.0, CUDA 11.3",
      torchvision: "0.13.1",
    },
  ]);
});

test("reads PyTorch's dump, where the runtime version is nvcc's and the cuDNN is the system's", () => {
  const text = `PyTorch version: 2.1.0+cu118
Is debug build: False
CUDA used to build PyTorch: 11.8
ROCM used to build PyTorch: N/A
Python version: 3.11.5 (main) [GCC 11.2.0] (64-bit runtime)
Is CUDA available: True
CUDA runtime version: 12.2.140
GPU models and configuration:
GPU 0: NVIDIA GeForce RTX 4090
GPU 1: NVIDIA GeForce GT 710
Nvidia driver version: 535.104.05
cuDNN version: Probably one of the following:${"\nlscpu".repeat(50)}
[pip3] torch==2.1.0+cu118
[pip3] torchvision==0.16.0+cu121
[conda] cudatoolkit               11.3.1               h2bc3f7f_2`;
  expect(rowsIn(text)).toEqual([
    {
      GPU: "NVIDIA GeForce RTX 4090, capability 8.9; NVIDIA GeForce GT 710",
      Driver: "535.104.05",
      "CUDA toolkit": "12.2.140",
      Python: "3.11.5",
      PyTorch: "2.1.0+cu118, CUDA 11.8",
      torchvision: "0.16.0+cu121, CUDA 12.1",
    },
  ]);
});

test.each([
  [
    "Detectron2's table",
    `sys.platform            linux
detectron2              0.6 @/env/detectron2
CUDA compiler           CUDA 11.1
detectron2 arch flags   7.0, 7.5
PyTorch                 1.9.0+cu111 @/env/torch
GPU 0,1                 Unheard-of Card (arch=8.6)
Driver version          470.57.02`,
    {
      GPU: "Unheard-of Card, capability 8.6",
      Driver: "470.57.02",
      PyTorch: "1.9.0+cu111, CUDA 11.1",
      detectron2: "0.6, CUDA 11.1, sm_70 sm_75",
    },
  ],
  [
    "Paddle's banner",
    `Please NOTE: device: 0, CUDA Capability: 75, Driver API Version: 11.4, Runtime API Version: 10.2
device: 0, cuDNN Version: 7.6.`,
    { GPU: "the GPU, capability 7.5", Driver: "supports CUDA 11.4", PaddlePaddle: "CUDA 10.2, cuDNN 7.6" },
  ],
  [
    "Ultralytics' banner",
    "Ultralytics 8.3.0 🚀 Python-3.10.12 torch-2.4.1+cu121 CUDA:0 (Tesla T4, 15102MiB)",
    { GPU: "Tesla T4, capability 7.5", Python: "3.10.12", PyTorch: "2.4.1+cu121, CUDA 12.1" },
  ],
  [
    "ds_report",
    `torch version .................... 2.0.1
deepspeed info ................... 0.9.5, unknown, unknown
torch cuda version ............... 11.7
torch hip version ................ None
nvcc version ..................... 12.1
deepspeed wheel compiled w. ...... torch 0.0, cuda 0.0`,
    { "CUDA toolkit": "12.1", PyTorch: "2.0.1, CUDA 11.7", deepspeed: "0.9.5" },
  ],
  ["nvidia-smi", SMI, { GPU: "NVIDIA A100-SXM4-40GB, capability 8.0", Driver: "550.54.15, supports CUDA 12.4" }],
  [
    "a typed list",
    "* **GPU**: 2x RTX3090\r\n* **Cuda**: 10.2\r\n* Pytorch version：1.6.0\r\n* nvidia driver 455.23\r\n",
    { GPU: "RTX3090, capability 8.6", Driver: "455.23", "CUDA toolkit": "10.2", PyTorch: "1.6.0" },
  ],
  [
    "a run of versions in a sentence",
    "It broke after I moved to py38+torch1.7+cuda11.0 last week.",
    { "CUDA toolkit": "11.0", Python: "3.8", PyTorch: "1.7" },
  ],
  [
    "conda's list",
    "pytorch    1.7.1    py3.8_cuda10.2.89_cudnn7.6.5_0    pytorch",
    { Python: "3.8", PyTorch: "1.7.1, CUDA 10.2" },
  ],
  ["a ROCm build", "PyTorch version: 2.5.1+rocm6.2", { PyTorch: "2.5.1+rocm6.2, ROCm 6.2" }],
])("reads %s", (_, text, rows) => {
  expect(rowsIn(text)).toEqual([rows]);
});

test("joins what one job prints in several places and on every rank", () => {
  const text = [SMI, "\n".repeat(200), OPENMMLAB, "\n".repeat(30), OPENMMLAB].join("\n");
  expect(rowsIn(text)).toMatchObject([{ Driver: "550.54.15, supports CUDA 12.4", Python: "3.10.4" }]);
});

const column = (name, value) => `${name.padEnd(42)}: ${value}`;

test.each([
  ["banner", ["| NVIDIA-SMI 610.43.02        KMD Version: 610.43.02     CUDA UMD Version: 13.3     |"]],
  [
    "--version",
    [
      'DRIVER version      : Deprecated, see "KMD version" instead',
      "KMD version         : 610.43.02",
      "CUDA UMD version    : 13.3",
    ],
  ],
  [
    "-q",
    [
      column("Driver Version", "610.43.02 [Deprecated; will be removed in CUDA 14.0. Use KMD Version instead]"),
      column("CUDA Version", "13.3 [Deprecated; will be removed in CUDA 14.0. Use CUDA UMD Version instead]"),
      column("KMD Version", "610.43.02"),
      column("CUDA UMD Version", "13.3"),
    ],
  ],
])("reads nvidia-smi's %s from driver 610, and takes its CUDA for no toolkit", (_, lines) => {
  expect(rowsIn(lines.join("\n"))).toEqual([{ Driver: "610.43.02, supports CUDA 13.3" }]);
});

test("keeps different people's lists apart", () => {
  const text = "- GPU: RTX 3090\n- PyTorch: 1.9.0\n\nsomeone\n\nIt works for me:\n\n- CUDA: 10.2\n- Python: 3.7\n";
  expect(rowsIn(text)).toEqual([
    { GPU: "RTX 3090, capability 8.6", PyTorch: "1.9.0" },
    { "CUDA toolkit": "10.2", Python: "3.7" },
  ]);
});

test("keeps dumps apart that contradict each other", () => {
  const other = SMI.replace("A100-SXM4-40GB", "GeForce RTX 5090");
  expect(rowsIn([OPENMMLAB, "\n".repeat(40), other].join("\n")).map(({ GPU }) => GPU)).toEqual([
    "NVIDIA A100-SXM4-40GB, capability 8.0",
    "NVIDIA GeForce RTX 5090, capability 12.0",
  ]);
});

test("does not trust a list of architectures that was cut off", () => {
  const [rows] = rowsIn(`PyTorch: 1.12.1\n  - NVCC architecture flags: ${gencode(60, 70)};-gencode;arch=comp`);
  expect(rows).toEqual({ PyTorch: "1.12.1" });
});

test.each([
  "cuda: 1",
  "gpu: 0",
  "GPU 0: 45% busy",
  "CUDA 11.0 is required for this",
  "Collecting torch==1.8.0",
  "Maybe try cuda 10 and pytorch 1.1?",
  "Exception raised at /build/py3.6-cuda10.1/torch 1.8/alloc.cpp",
  "PyTorch has CUDA Version=11.1 and torchvision has CUDA Version=10.2.",
])("finds no versions in %j", (text) => {
  expect(rowsIn(text)).toEqual([]);
});

test("any shuffle of dump lines gives environments that point into the text", () => {
  const lines = `${OPENMMLAB}\n${SMI}\n- CUDA: 10.2\n- torch 1.6`.split("\n");
  const cut = fc.tuple(fc.constantFrom(...lines), fc.nat(120)).map(([line, length]) => line.slice(0, length));
  fc.assert(
    fc.property(fc.array(cut, { maxLength: 30 }), (text) =>
      dumpsIn(text.join("\n")).every(({ at }) => text[at.line - 1].trim() === at.detail),
    ),
    { seed: 2, numRuns: 300 },
  );
});
