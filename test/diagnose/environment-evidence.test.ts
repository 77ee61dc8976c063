import { expect, test } from "vitest";
import { weighEnvironments } from "../../src/proof/environment.js";
import { dumpsIn } from "../support/environments.js";

const BARE_CUDNN = ["memory.gpu-oom", "env.library-conflict", "kernel.defect"];
const OLD_BUILD = "sys.platform: linux\nGPU 0: GeForce RTX 3090\nPyTorch: 1.6.0\n  - CUDA Runtime 10.2";

function weigh(text, candidates) {
  const { evidence, findings } = weighEnvironments(dumpsIn(text), candidates);
  return {
    evidence: evidence.map(({ cause, strength }) => `${strength} ${cause}`),
    findings: findings.map(({ rule, severity }) => `${severity} ${rule}`),
  };
}

test("an RTX 3090 with a CUDA 10.2 build explains a bare cuDNN error", () => {
  const { evidence, findings } = weighEnvironments(dumpsIn(OLD_BUILD), BARE_CUDNN);
  expect(evidence).toMatchObject([
    {
      cause: "env.arch-unsupported",
      stance: "supports",
      strength: "likely",
      where: [
        { file: "train.log", line: 2, text: "GPU 0: GeForce RTX 3090" },
        { file: "train.log", line: 4, text: "- CUDA Runtime 10.2" },
      ],
      because: expect.stringContaining("needs CUDA 11.1 or newer"),
    },
  ]);
  expect(findings).toMatchObject([{ severity: "error" }]);
});

test.each([[["data.missing-file"]], [[]]])("the same dump is only a warning when the candidates are %j", (causes) => {
  expect(weigh(OLD_BUILD, causes)).toEqual({ evidence: [], findings: ["warning build-older-than-gpu"] });
});

test("the reporter's typed list counts for more than a commenter's", () => {
  const old = "- GPU: RTX 3080\n- CUDA: 10.1\n";
  const fine = "- GPU: V100\n- CUDA: 10.2\n";
  expect(weigh(`${old}\n\n\n\n\n${fine}`, BARE_CUDNN).evidence).toEqual(["likely env.arch-unsupported"]);
  expect(weigh(`${fine}\n\n\n\n\n${old}`, BARE_CUDNN).evidence).toEqual(["possible env.arch-unsupported"]);
});

test("an unused nvcc says nothing until a toolkit mismatch is a candidate", () => {
  const text = "PyTorch version: 2.1.0+cu118\nCUDA runtime version: 12.2.140";
  expect(weigh(text, BARE_CUDNN)).toEqual({ evidence: [], findings: [] });
  expect(weigh(text, ["env.toolkit-mismatch"]).evidence).toEqual(["possible env.toolkit-mismatch"]);
});

test("a CPU build explains a missing GPU", () => {
  expect(weigh("PyTorch version: 2.3.0+cpu", ["env.no-gpu", "env.driver-mismatch"]).evidence).toEqual([
    "likely env.no-gpu",
  ]);
});

test("a patch-level difference and a driver that the framework uses are no mismatch", () => {
  const text = `CUDA used to build PyTorch: 10.1.243
Is CUDA available: True
CUDA runtime version: 10.1.105
Nvidia driver version: 410.104`;
  expect(weigh(text, ["env.toolkit-mismatch", "env.driver-mismatch"])).toEqual({ evidence: [], findings: [] });
});

test("a build with code for the GPU speaks against that cause of a cuDNN error, but not of a missing kernel", () => {
  const dumps = dumpsIn(
    "GPU 0: Tesla T4\n  - CUDA Runtime 11.3\n  - NVCC architecture flags: arch=compute_75,code=sm_75",
  );
  const stances = (causes) => weighEnvironments(dumps, causes).evidence.map(({ stance }) => stance);
  expect(stances([...BARE_CUDNN, "env.arch-unsupported"])).toEqual(["excludes"]);
  expect(stances(["env.arch-unsupported", "env.extension-abi"])).toEqual([]);
});
