// These machines are folders, and their programs shell scripts. The live tests read real installations.
import { chmodSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { inspectEnvironment } from "../../src/environment/inspect.js";
import { firstfault } from "../support/cli.js";
import { library } from "../support/elf.js";
import { folderWith } from "../support/folder.js";
import { nvidiaSmi } from "../support/nvidia-smi.js";

const script = (body) => `#!/bin/sh\n${body}\n`;
const PRESENT = "_ZN3c107Warning4warnEv";
const ABSENT = "_ZN2at4cuda12getOldStreamEv";
const TORCH_LIBRARIES = { needed: ["libc10.so", "libcudart.so.12"], requires: [PRESENT], kernels: [["sm_86"]] };

function distribution(name, version, files, requires = []) {
  const folder = `site/${name}-${version}.dist-info`;
  return {
    [`${folder}/RECORD`]: Object.entries(files)
      .map(([path, bytes]) => `${path},sha256=x,${bytes.length}\r\n`)
      .join(""),
    [`${folder}/METADATA`]: requires.map((line) => `Requires-Dist: ${line}\n`).join(""),
    ...Object.fromEntries(Object.entries(files).map(([path, bytes]) => [`site/${path}`, bytes])),
  };
}

const kernels = (search) =>
  library({ needed: ["libcudart.so.12", "libnccl.so.2"], kernels: [["sm_70", "sm_86"]], ...search });

const HEALTHY = {
  "bin/python": script(`printf '%s\\0' banner firstfault-facts 3.10.4 "$0" "$HOME" '' "$HOME/site" "$HOME/src/det"`),
  "bin/nvidia-smi": nvidiaSmi({}),
  "project/train.py": "",
  ...distribution(
    "torch",
    "2.1.2",
    {
      "torch/__init__.py": "raise SystemExit",
      "torch/version.py": "__version__ = '2.1.2+cu121'\r\ncuda: Optional[str] = '12.1'\r\nhip = None\r\n",
      "torch/lib/libc10.so": library({ defines: [PRESENT] }),
      "torch/lib/libcudart-1b201d85.so.12": library({ soname: "libcudart.so.12" }),
      "torch/lib/libtorch_cuda.so": kernels({ rpath: "$ORIGIN/../../nvidia/nccl/lib" }),
    },
    ['nvidia-nccl-cu12 (==2.18.1) ; platform_system == "Linux"'],
  ),
  ...distribution("nvidia_nccl_cu12", "2.18.1", { "nvidia/nccl/lib/libnccl.so.2": "the wheel's" }),
  ...distribution("torchvision", "0.16.2", { "torchvision/_C.so": library(TORCH_LIBRARIES) }, ["torch (==2.1.2)"]),
};

/** A file set to undefined is left out. In `variables`, ~ stands for the machine's folder. */
function machine(changes = {}, variables = {}) {
  const files = Object.entries({ ...HEALTHY, ...changes }).filter(([, content]) => content !== undefined);
  const root = folderWith(Object.fromEntries(files));
  for (const [path] of files) if (path.includes("bin/")) chmodSync(join(root, path), 0o755);
  const given = Object.entries(variables).map(([name, value]) => [name, value.replaceAll("~", root)]);
  const env = { HOME: root, PATH: join(root, "bin"), CUDA_HOME: "", CUDA_PATH: "", ...Object.fromEntries(given) };
  return { root, cwd: join(root, "project"), env };
}

/** What depends on the machine that runs the tests is left out. */
const OF_THIS_MACHINE = /shared-memory|little-disk|open-files|toolkit-|gcc-/;

async function verdicts(options) {
  const { findings } = await inspectEnvironment(options);
  return findings
    .filter(({ rule }) => !OF_THIS_MACHINE.test(rule))
    .map(({ severity, rule }) => `${severity} ${rule}`)
    .join(", ");
}

test("reads a healthy machine", async () => {
  const options = machine();
  expect((await inspectEnvironment(options)).environment).toMatchObject({
    python: { version: "3.10.4", command: "python" },
    gpus: [
      { index: 0, name: "NVIDIA GeForce RTX 3090", capability: "8.6", memoryMiB: 24576, uncorrectedErrors: undefined },
    ],
    driver: { version: "535.104.05" },
    frameworks: [
      { name: "PyTorch", version: "2.1.2+cu121", cuda: "12.1", nccl: "2.18.1", architectures: ["sm_70", "sm_86"] },
    ],
    extensions: [{ name: "torchvision", torch: "2.1.2", cuda: "12", architectures: ["sm_86"] }],
  });
  expect(await verdicts(options)).toBe("");
});

describe("nvidia-smi", () => {
  test.each(["Driver Version: 610.43.02      CUDA Version: 13.3", "KMD Version: 610.43.02     CUDA UMD Version: 13.3"])(
    "states the driver's CUDA in its banner: %s",
    async (versions) => {
      const tool = nvidiaSmi({}).replace("&& exit", `&& echo '| NVIDIA-SMI 610.43.02   ${versions} |' && exit`);
      expect((await inspectEnvironment(machine({ "bin/nvidia-smi": tool }))).environment.driver.cuda).toBe("13.3");
    },
  );

  test("numbers unlike GPUs as CUDA does only under CUDA_DEVICE_ORDER", async () => {
    const tool = { "bin/nvidia-smi": nvidiaSmi({ name: "NVIDIA GeForce GT 710", compute_cap: "3.5" }, {}) };
    const first = { CUDA_VISIBLE_DEVICES: "0" };
    expect(await verdicts(machine(tool, first))).toBe("warning no-code-for-gpu");
    expect(await verdicts(machine(tool, { ...first, CUDA_DEVICE_ORDER: "PCI_BUS_ID" }))).toBe("error no-code-for-gpu");
  });

  test.each([
    ["note no-gpu", undefined],
    ["note no-gpu", script("echo No devices were found; exit 6")],
    ["error driver-parts-differ", script("echo 'Failed to initialize NVML: Driver/library version mismatch'; exit 18")],
    [
      "error gpu-lost",
      script("echo 'Unable to determine the device handle for GPU0000:3B:00.0: Unknown Error'; exit 15"),
    ],
    ["warning nvidia-smi-fails", script("echo 'Failed to initialize NVML: Unknown Error'; exit 255")],
    ["warning nvidia-smi-fails", script("echo hello")],
    ["error gpu-memory-errors", nvidiaSmi({}, { "ecc.errors.uncorrected.volatile.total": "3" })],
    ["warning gpu-memory-errors", nvidiaSmi({ "retired_pages.pending": "Yes" })],
    ["error driver-too-old", nvidiaSmi({ driver_version: "470.82.01" })],
    ["error no-code-for-gpu", nvidiaSmi({ name: "NVIDIA H100 PCIe", compute_cap: undefined })],
  ])("%s (%#)", async (expected, tool) => {
    expect(await verdicts(machine({ "bin/nvidia-smi": tool }))).toBe(expected);
  });

  test("one unknown field does not cost the others", async () => {
    const tool = nvidiaSmi({ compute_cap: undefined, "ecc.errors.uncorrected.volatile.total": "1" });
    expect(await verdicts(machine({ "bin/nvidia-smi": tool }))).toBe("error gpu-memory-errors");
  });

  test("is given up when it hangs", async () => {
    const options = machine({ "bin/nvidia-smi": script("exec /bin/sleep 60"), "bin/python": undefined });
    expect(await verdicts({ ...options, timeoutMs: 200 })).toBe("warning nvidia-smi-hangs, note no-python");
  });
});

describe("extensions", () => {
  const built = (more) => library({ ...TORCH_LIBRARIES, ...more });
  const mmcv = (more) =>
    distribution("mmcv_full", "1.7.0", { "mmcv/_ext.cpython-310-x86_64-linux-gnu.so": built(more) });

  test.each([
    ["error extension-other-torch", mmcv({ requires: [ABSENT] })],
    ["", mmcv({ weak: [ABSENT], requires: ["cudaMalloc"] })],
    ["error extension-missing-library", mmcv({ needed: ["libc10.so", "libcudart.so.9.2"] })],
    ["error extension-cpu-only", mmcv({ needed: ["libc10.so"], kernels: [] })],
    ["error extension-no-code-for-gpu", mmcv({ kernels: [["sm_61"]] })],
    [
      "error extension-other-torch",
      distribution("flash_attn", "2.5.8+cu122torch2.3cxx11abiFALSE", { "flash.so": built() }),
    ],
    ["warning extension-other-cuda", distribution("spconv_cu102", "2.3.6", { "spconv/core_cc.so": library() })],
    [
      "",
      distribution("addon", "1.0", {
        "addon/a.so": built({ requires: [ABSENT] }),
        "addon/b.so": library({ defines: [ABSENT] }),
      }),
    ],
    [
      "warning extension-other-torch",
      distribution("addon", "1.0", { "addon/old.so": built({ requires: [ABSENT] }), "addon/new.so": built() }),
    ],
    ["", distribution("scipy", "1.0", { "scipy/a.so": library(), "scipy/broken.so": "\x7fELF" })],
    ["error extension-other-torch", { "project/ops/nms/_C.so": built({ needed: [], requires: [ABSENT] }) }],
    ["error extension-other-python", { "project/ops/_C.cpython-37m-x86_64-linux-gnu.so": built() }],
    [
      "",
      {
        "project/ops/_C.cpython-37m-x86_64-linux-gnu.so": built({ requires: [ABSENT] }),
        "project/ops/_C.cpython-310-x86_64-linux-gnu.so": built(),
      },
    ],
    [
      "",
      {
        "project/venv/pyvenv.cfg": "",
        "project/venv/old.so": built({ requires: [ABSENT] }),
        "project/build/old.so": built({ requires: [ABSENT] }),
      },
    ],
    [
      "error extension-other-torch",
      {
        "src/det/setup.py": "",
        "src/det/det.egg-info/PKG-INFO": "Name: det\nVersion: 1.0\n",
        "src/det/det/_C.so": built({ requires: [ABSENT] }),
      },
    ],
  ])("%j (%#)", async (expected, files) => {
    expect(await verdicts(machine(files))).toBe(expected);
  });
});

describe("libraries", () => {
  const OTHER = { "opt/libnccl.so.2": "another, longer one" };
  const CUDNN = {
    ...distribution("nvidia_cudnn_cu12", "8.9.2.26", {
      "nvidia/cudnn/lib/libcudnn.so.8": library({ runpath: "$ORIGIN" }),
      "nvidia/cudnn/lib/libcudnn_cnn_infer.so.8": "the wheel's",
    }),
    "opt/libcudnn_cnn_infer.so.8.6.0": "an older one",
  };

  test.each([
    ["note library-shadowed", OTHER, { LD_LIBRARY_PATH: "~/opt" }],
    [
      "warning library-shadowed",
      { ...OTHER, "site/torch/lib/libtorch_cuda.so": kernels({ runpath: "$ORIGIN" }) },
      { LD_LIBRARY_PATH: "~/opt" },
    ],
    ["warning library-shadowed", OTHER, { LD_PRELOAD: "~/opt/libnccl.so.2" }],
    ["", OTHER, { LD_LIBRARY_PATH: "~/site/nvidia/nccl/lib:~/opt" }],
    ["", { "opt/libnccl.so.1": "another name" }, { LD_LIBRARY_PATH: "~/opt" }],
    [
      "warning library-shadowed",
      distribution("nvidia_nccl_cu11", "2.14.3", { "nvidia/nccl/lib/libnccl.so.2": "for CUDA eleven" }),
      {},
    ],
    [
      "error library-missing",
      { "site/torch/lib/libtorch_cuda.so": kernels({ needed: ["libcudnn.so.1", "libcuda.so.1"] }) },
      {},
    ],
  ])("%j (%#)", async (expected, files, variables) => {
    expect(await verdicts(machine(files, variables))).toBe(expected);
  });

  test("an older cuDNN replaces the parts that the wheel's opens by name", async () => {
    const options = machine(CUDNN, { LD_LIBRARY_PATH: "~/opt" });
    symlinkSync("libcudnn_cnn_infer.so.8.6.0", join(options.root, "opt/libcudnn_cnn_infer.so.8"));
    expect(await verdicts(options)).toBe("error library-shadowed");
  });
});

describe("OpenMMLab's windows come from the installed file", () => {
  const BOUNDS = "mmcv_minimum_version = '1.2.4'\nmmcv_maximum_version = '1.4.0'\n";
  const check = (operator) =>
    `assert (mmcv_version >= digit_version(mmcv_minimum_version)\n  and mmcv_version ${operator} digit_version(mmcv_maximum_version)), f'...'`;

  test.each([
    ["error version-out-of-range", BOUNDS + check("<")],
    ["", BOUNDS + check("<=")],
    ["", BOUNDS.replace("1.4.0", "1.9.0") + check("<")],
    ["", BOUNDS + check("<").replace(/^/gm, "# ")],
    ["error version-out-of-range", `${BOUNDS.replace("1.4.0", "1.3.0")}require_versions()`],
  ])("%j (%#)", async (expected, source) => {
    const mmcv = {
      "mmcv/__init__.py": "",
      "mmcv/version.py": "__version__ = '1.4.0'",
      "mmcv/_ext.cp310-win_amd64.pyd": "MZ",
    };
    expect(
      await verdicts(machine({ ...distribution("mmcv_full", "1.4.0", mmcv), "site/mmdet/__init__.py": source })),
    ).toBe(expected);
  });
});

test.each([
  [
    "warning mmcv-without-operators, error version-out-of-range",
    {
      ...distribution("mmcv", "2.2.0", {}),
      ...distribution("mmdet", "3.3.0", {}),
      ...distribution("mmengine", "0.10.7", {}),
    },
  ],
  ["error extension-other-torch", distribution("torchaudio", "2.0.2", {}, ["torch (==2.0.1)"])],
  ["error extension-other-cuda", distribution("torchaudio", "2.1.2+cu118", {})],
  ["", distribution("torchaudio", "2.1.2+cu121", {}, ["torch (==2.1.2)"])],
  ["warning cpu-only-build", { "site/paddle/version/__init__.py": "full_version = '2.6.0'\ncuda_version = 'False'" }],
])("metadata and version files alone give %j", async (expected, files) => {
  expect(await verdicts(machine(files))).toBe(expected);
});

test("the toolkit is the one that a build would pick", async () => {
  const nvcc = (release) => script(`echo 'Cuda compilation tools, release ${release}, V${release}.89'`);
  const files = { "bin/nvcc": nvcc("11.8"), "cuda/bin/nvcc": nvcc("12.1") };
  const picked = async (variables) => (await inspectEnvironment(machine(files, variables))).environment.toolkit;
  expect(await picked({})).toMatchObject({ version: "11.8", pickedBy: "PATH" });
  expect(await picked({ CUDA_HOME: "~/cuda" })).toMatchObject({ version: "12.1", pickedBy: "CUDA_HOME" });
  expect(await picked({ CUDA_HOME: "~/gone" })).toMatchObject({ hasCompiler: false });
});

describe("the command", () => {
  test("prints the table, then the findings, and exits 1 on an error", () => {
    const { cwd, env } = machine({ "bin/nvidia-smi": nvidiaSmi({}, {}) }, { CUDA_VISIBLE_DEVICES: "\x1b[2J" });
    const { status, stdout } = firstfault(["env"], { cwd, env });
    expect(stdout).toMatch(/^GPU +2 x NVIDIA GeForce RTX 3090, capability 8\.6, 24 GiB\n/);
    expect(stdout).toContain('error visible-devices: CUDA_VISIBLE_DEVICES="\\x1b[2J" hides every GPU');
    expect(status).toBe(1);
  });

  test("takes an environment's folder, and prints JSON", () => {
    const { root, cwd, env } = machine();
    const { status, json } = firstfault(["env", "--json", "--python", root], { cwd, env: { ...env, PATH: "" } });
    expect(json()).toMatchObject({ schemaVersion: 1, environment: { python: { version: "3.10.4" }, gpus: [] } });
    expect(status).toBe(0);
  });

  test.each([
    ["bin/missing", "no such file or folder"],
    ["project/train.py", "permission denied"],
    ["bin/other", "it did not answer as Python does"],
  ])("exits 2 when --python is %s", (name, reason) => {
    const { root, cwd, env } = machine({ "bin/other": script("echo hello") });
    const { status, stderr } = firstfault(["env", "--python", join(root, name)], { cwd, env });
    expect(stderr).toBe(`firstfault: ${join(root, name)}: cannot ask this Python for its packages: ${reason}\n`);
    expect(status).toBe(2);
  });
});
