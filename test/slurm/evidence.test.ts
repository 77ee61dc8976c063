import { expect, test } from "vitest";
import { analyse, conclude } from "../../src/diagnose/analyse.js";
import { logInMemory } from "../../src/diagnose/diagnose.js";
import { slurmRecord } from "../../src/verdict/sources/slurm.js";
import { firstfault } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { log, OOM, PEER_CLOSED, steps, traceback } from "../support/logs.js";
import { jobRecord } from "./record.js";

const LOGS = {
  stops: [],
  crashes: traceback(OOM),
  "loses a peer": traceback(PEER_CLOSED),
  "loses a worker": traceback("RuntimeError: DataLoader worker (pid 41) is killed by signal: Killed."),
  "has a task killed": ["srun: error: node07: task 0: Killed"],
  "is told to stop": traceback("KeyboardInterrupt"),
  "loses its loss": steps(41, 90, { loss: () => "nan" }),
  finishes: steps(41, 1000),
};

async function verdict(ending, fields) {
  const found = logInMemory(log(steps(1, 40), LOGS[ending]));
  const { outcome, causes } = conclude(await analyse(found, {}, [slurmRecord(jobRecord(fields))]));
  return causes[0] ? `${causes[0].id} ${causes[0].certainty}` : outcome;
}

const step = (state, signal = 0) => ({ steps: [{ id: "81234.0", state, exitCode: 0, signal }] });

test.each([
  ["stops", { state: "TIMEOUT", signal: 9 }, "scheduler.time-limit confirmed"],
  ["stops", { state: "OUT_OF_MEMORY" }, "memory.host-oom confirmed"],
  ["stops", { state: "PREEMPTED" }, "scheduler.interrupted confirmed"],
  ["stops", { state: "FAILED", exitCode: 1 }, "failed"],
  ["stops", { state: "FAILED", exitCode: 137 }, "memory.host-oom likely"],
  ["stops", { state: "FAILED", exitCode: 1, ...step("OUT_OF_MEMORY") }, "memory.host-oom confirmed"],
  ["stops", { state: "COMPLETED" }, "finished"],
  ["stops", { state: "COMPLETED", ...step("CANCELLED", 15) }, "finished"],
  ["stops", { state: "COMPLETED", ...step("CANCELLED", 11) }, "env.library-conflict possible"],
  ["stops", { state: "RUNNING" }, "no-fault-seen"],
  ["finishes", { state: "COMPLETED", ...step("FAILED") }, "finished"],
  ["is told to stop", { state: "TIMEOUT" }, "scheduler.time-limit confirmed"],
  ["loses a worker", { state: "OUT_OF_MEMORY" }, "memory.host-oom confirmed"],
  ["loses a peer", { state: "OUT_OF_MEMORY" }, "memory.host-oom confirmed"],
  ["loses a peer", { state: "NODE_FAIL" }, "scheduler.node-failure confirmed"],
  ["has a task killed", { state: "CANCELLED" }, "memory.host-oom likely"],
])("a log that %s, with %j, is %s", async (ending, fields, expected) => {
  expect(await verdict(ending, fields)).toBe(expected);
});

const STATES = ["COMPLETED", "FAILED", "TIMEOUT", "CANCELLED", "OUT_OF_MEMORY", "NODE_FAIL"];

test.each(["crashes", "loses its loss"])("no record unseats the fault of a log that %s", async (ending) => {
  const alone = await verdict(ending, { state: "RUNNING" });
  expect(alone).toMatch(/^\w+\.[\w-]+ /);
  for (const state of STATES) expect(await verdict(ending, { state, signal: 9 }), state).toBe(alone);
});

test.each([
  ["81234", "cannot ask Slurm about job 81234 (sacct: not found on PATH; scontrol: not found on PATH)"],
  ["81234.batch", "is not a Slurm job id"],
  ["--all", "is not a Slurm job id"],
])("--job %s without Slurm is a clear error", (job, reason) => {
  const result = firstfault(["diagnose", `--job=${job}`], { env: { PATH: folderWith() } });
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(reason) });
});
