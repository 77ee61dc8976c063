import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { firstfault } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { loopbackOnly, overlayOn, type PythonEnvironment, pythonEnvironment } from "./support/environments.js";
import { PATIENTLY } from "./support/slurm.js";

let torch: PythonEnvironment;
let pySpy: string;

beforeAll(async () => {
  torch = await pythonEnvironment("torch");
  pySpy = join(await overlayOn(torch, "py-spy", ["py-spy==0.4.4"]), "bin");
});

async function started([program, ...args], sign, variables = {}) {
  const cwd = folderWith({});
  const child = spawn(program, args, { cwd, env: { ...torch.env, ...variables }, stdio: "ignore", detached: true });
  // Only torchrun can end its workers, which are in process groups of their own.
  onTestFinished(() => void process.kill(-child.pid, "SIGTERM"));
  await vi.waitUntil(() => existsSync(join(cwd, sign)), PATIENTLY);
  return child;
}

const attach = (pid, ...flags) => firstfault(["attach", `${pid}`, ...flags], { env: { PATH: pySpy } });

test("finds the stuck rank of a torchrun job, from its launcher or from another rank", async () => {
  const command = loopbackOnly(["torchrun", "--nproc-per-node", "3", resolve("test/live/supervised/ranks.py")]);
  const job = await started(command, "out/step_10.pt", { FAULT: "stall" });
  const result = await vi.waitFor(() => {
    const each = attach(job.pid, "--json").json();
    expect(each).toMatchObject({ cause: "distributed.straggler", certainty: "likely", rank: 1 });
    return each;
  }, PATIENTLY);
  const { status, stdout } = attach(result.processes.find(({ rank }) => rank === 2).pid);
  expect(stdout.replace(/\s+/g, " ")).toMatch(
    /rank 1 is in wait_for_slow_disk, .*, while ranks 0, 2 wait in all_reduce/,
  );
  expect([status, job.exitCode]).toEqual([1, null]);
});

const ONE_BUSY_RANK = `
import os, subprocess, sys, time
if "LOCAL_RANK" in os.environ:
    time.sleep(600)
for rank in "12":
    subprocess.Popen(sys.orig_argv, env={**os.environ, "LOCAL_RANK": rank})
open("started", "w").close()
for line in range(6000):
    exec("\\n" * line + "time.sleep(0.1)")
`;

test("blames no rank while one works, and knows a first process that is rank 0 itself", async () => {
  const job = await started([torch.python, "-c", ONE_BUSY_RANK], "started");
  const result = attach(job.pid, "--json");
  expect(result.json()).toMatchObject({ cause: null, rank: null, text: expect.stringMatching(/^ranks? 0\b.* moved/) });
  expect(result.status).toBe(0);
});

test("says what it needs", async () => {
  const waiting = "import time; open('started', 'w').close(); time.sleep(600)";
  const job = await started([torch.python, "-c", waiting], "started", { PATH: "/nowhere" });
  const without = firstfault(["attach", `${job.pid}`], { env: { PATH: "/nowhere" } });
  expect([without.status, without.stderr]).toEqual([2, expect.stringContaining("pip install py-spy")]);
  const shell = await started(["sh", "-c", "touch started; sleep 600"], "started");
  expect(attach(shell.pid).stderr).toContain("has no Python process");
  expect(attach(99999999).stderr).toContain("there is no process");
});
