import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { compare } from "../../src/compare/compare.js";
import { diagnoseText } from "../../src/index.js";
import { expandHosts } from "../../src/proof/recurrence/hosts.js";
import { renderComparison } from "../../src/render/comparison.js";
import { createStyle } from "../../src/render/style.js";
import { firstfault } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { exitTable } from "../support/hangs.js";
import { log, MISSING_FILE, OOM, prefixed, steps, traceback } from "../support/logs.js";

const ILLEGAL = "RuntimeError: CUDA error: an illegal memory access was encountered";
const HEALTHY = log(steps(1, 9, { total: 9 }));

const crash = (step, error = ILLEGAL, place = "forward") =>
  log(steps(1, step), traceback(error, [`/work/net.py:40 ${place} x = self.${place}(x)`]));
const onHost = (step, host, rank, error = ILLEGAL) =>
  log(steps(1, step), prefixed(`[rank${rank}]: `, traceback(error)), exitTable([[rank, 1]], { host }));

const TWO_RUNS = log("nohup: ignoring input", crash(7)).repeat(2);

function pathsOf(logs) {
  const folder = folderWith(Object.fromEntries(logs.map((text, index) => [`run${index}/train.log`, text])));
  return logs.map((_, index) => join(folder, `run${index}`));
}

const compared = (...logs) => compare(pathsOf(logs));
const idsOf = ({ causes }) => causes.map(({ id }) => id);

describe("the pattern", () => {
  test.each([
    ["deterministic", "the same fault at the same step", [crash(7), crash(7)]],
    ["deterministic", "a late CUDA error at one step but other frames", [crash(7), crash(7, ILLEGAL, "norm")]],
    ["deterministic", "the same fault before training", [crash(0, MISSING_FILE), crash(0, MISSING_FILE)]],
    ["deterministic", "two failures beside a healthy run", [crash(7), HEALTHY, crash(7)]],
    ["deterministic", "the same step, even on one host", [onHost(7, "node07", 9), onHost(7, "node07", 9)]],
    ["follows-host", "later ranks of one host", [onHost(7, "node07", 9), onHost(30, "node07.cluster", 18)]],
    [
      "follows-host",
      "one of the listed hosts",
      [7, 30].map((step) => `SLURM_JOB_NODELIST=node[07-08]\n${onHost(step, "node07", 1)}`),
    ],
    ["intermittent", "jobs on a single host", [onHost(7, "node07", 1), onHost(30, "node07", 2)]],
    ["intermittent", "different hosts", [onHost(7, "node07", 9), onHost(30, "node08", 9)]],
    ["intermittent", "different frames without steps", [crash(0), crash(0, ILLEGAL, "norm")]],
    ["intermittent", "two kinds of bad access", [crash(7), crash(9, "RuntimeError: CUDA error: misaligned address")]],
    ["unrelated", "different faults at one step", [crash(7, OOM), crash(7, MISSING_FILE)]],
    [
      "unrelated",
      "different bugs",
      [crash(7, "KeyError: 'mask'"), crash(7, "ZeroDivisionError: division by zero", "norm")],
    ],
    ["unrelated", "a single failure", [crash(7), HEALTHY]],
  ])("is %s for %s", async (pattern, _, logs) => {
    expect((await compared(...logs)).pattern).toBe(pattern);
  });

  test("names a file that every failure names", async () => {
    const comparison = await compared(crash(7, MISSING_FILE), crash(30, MISSING_FILE));
    expect(comparison).toMatchObject({ pattern: "intermittent", sample: "data/train/0412.png", retry: "useless" });
  });

  test("Slurm's host lists are expanded", () => {
    expect(expandHosts("node[08-10,15],login1")).toEqual(["node08", "node09", "node10", "node15", "login1"]);
  });
});

describe("the causes", () => {
  test("of a fault that recurs at one step put hardware last, and a retry is useless", async () => {
    const comparison = await compared(crash(7), crash(7));
    expect(idsOf(comparison).at(-1)).toBe("hardware.gpu");
    expect(comparison.retry).toBe("useless");
  });

  test("of a fault that follows a host put hardware first", async () => {
    const comparison = await compared(onHost(7, "node07", 9), onHost(30, "node07", 18));
    expect(comparison).toMatchObject({
      host: "node07",
      retry: "other-node",
      causes: { 0: { id: "hardware.gpu", certainty: "likely" } },
    });
  });

  test("of three faults on one GPU put hardware first", async () => {
    const comparison = await compared(...[7, 30, 18].map((step) => onHost(step, "node07", 3)));
    expect(comparison).toMatchObject({ pattern: "intermittent", gpu: 3, causes: { 0: { id: "hardware.gpu" } } });
  });

  test("never include hardware where it cannot produce the fault", async () => {
    const comparison = await compared(onHost(7, "node07", 9, MISSING_FILE), onHost(30, "node07", 9, MISSING_FILE));
    expect([comparison.pattern, idsOf(comparison)]).toEqual(["follows-host", ["data.missing-file"]]);
  });

  test("of a fault at unrelated frames put the data behind kernels and hardware", async () => {
    const comparison = await compared(crash(7), crash(30, ILLEGAL, "norm"));
    expect(idsOf(comparison).slice(0, 2)).toEqual(["kernel.defect", "hardware.gpu"]);
    expect(comparison.retry).toBe("may-help");
  });

  test("in one log are weighed by its earlier runs", async () => {
    const diagnosis = await diagnoseText(TWO_RUNS);
    expect(idsOf(diagnosis).at(-1)).toBe("hardware.gpu");
    expect(diagnosis.notes).toContain("deterministic: both failed runs end in the same fault at step 7");
  });
});

describe("differences from a healthy run", () => {
  const recorded = (name) => readFileSync(`test/fixtures/lab/${name}/train.log`, "utf8");
  const failed = recorded("mmseg-mask-value")
    .replace(/PyTorch: \S+/, "PyTorch: 2.0.1")
    .replace(/\blr=[\d.]+/g, "lr=0.5");

  test("are found in the environment and the config", async () => {
    const { differences } = await compared(failed, recorded("mmseg-healthy"), HEALTHY);
    expect(differences.environment).toEqual([
      {
        key: "PyTorch",
        values: [expect.stringContaining("2.0.1"), expect.stringContaining("2.1.2"), null],
        setsFailuresApart: true,
      },
    ]);
    expect(differences.config).toContainEqual(
      expect.objectContaining({ key: "optim_wrapper.optimizer.lr", setsFailuresApart: true }),
    );
  });
});

describe("a single argument", () => {
  test("stands for the jobs in a folder, or the runs in a log", async () => {
    const folder = folderWith({
      "slurm-81234.out": crash(7),
      "slurm-81235.out": crash(30),
      "both.md": TWO_RUNS,
    });
    expect(await compare([folder])).toMatchObject({ pattern: "intermittent", runs: { length: 2 } });
    expect(await compare([join(folder, "both.md")])).toMatchObject({
      pattern: "deterministic",
      runs: { length: 2 },
    });
  });
});

describe("the command", () => {
  test("exits with 1 if a run failed, 0 if none did, and 2 with one run", () => {
    const [failed, healthy, another] = pathsOf([crash(7), HEALTHY, HEALTHY]);
    const result = firstfault(["compare", failed, healthy, "--json"]);
    expect([result.status, result.json().runs.map(({ outcome }) => outcome)]).toEqual([1, ["failed", "finished"]]);
    expect(firstfault(["compare", healthy, another]).status).toBe(0);
    expect(firstfault(["compare", failed])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("only one run"),
    });
  });

  test.each([60, 80, 120])("fits %d columns", async (width) => {
    const comparison = await compared(onHost(7, "node07", 9), onHost(30, "node07", 18));
    const runs = comparison.runs.map((run, index) => ({ ...run, name: `slurm-${index}.out` }));
    const lines = renderComparison({ ...comparison, runs }, createStyle(false, width));
    expect(lines.filter((line) => line.length > width)).toEqual([]);
    expect(lines.join("\n")).toMatch(/follows-host[\s\S]*train\.py:40/);
  });
});
