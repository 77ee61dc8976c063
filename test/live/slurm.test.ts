import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { png } from "../check/project.js";
import { firstfault } from "../support/cli.js";
import { overlayOn, type PythonEnvironment, pythonEnvironment } from "./support/environments.js";
import { PATIENTLY, startSlurm } from "./support/slurm.js";

const STEPS = 'for n in 1 2 3; do echo "step $n/100 loss 0.$((9 - n))"; done';
const CRASH = `python3 -c 'import no_such_package'`;

let slurm: Awaited<ReturnType<typeof startSlurm>>;
let outOfTime: { job: string; cwd: string };

/** A folder with a name that needs quoting. */
function project(files = {}) {
  const folder = mkdtempSync(join(slurm.root, "my project's "));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

const textOf = (...path) => readFileSync(join(...path), "utf8");
const until = (condition) => vi.waitUntil(condition, PATIENTLY);
const holds = (file, text) => existsSync(file) && textOf(file).includes(text);

async function submit(script, ...options) {
  const cwd = project({ "job.sh": `#!/bin/bash\n${script}\n`, "logs/.keep": "" });
  return { cwd, job: await slurm.submit([...options, "job.sh"], { cwd }) };
}

async function ends(job, state) {
  await slurm.reaches(job, state);
  await until(async () => (await slurm.ask(["sacct", "-nXPj", job, "-o", "State"])).startsWith(state));
}

/** The diagnosis with accounting, once it is known to agree with the one without. */
async function diagnosed(job, ...paths) {
  const command = ["firstfault", "diagnose", "--job", job, ...paths, "--json"];
  const [full, bare] = await Promise.all([
    slurm.run(command),
    slurm.run(command, { variables: slurm.withoutAccounts }),
  ]);
  expect([full.stderr, bare.stderr]).toEqual(["", ""]);
  const gist = (result) => {
    const { outcome, causes, files, slurm: record } = result.json();
    return [result.status, outcome, causes[0]?.id, files.read, record.id, record.state, record.nodes];
  };
  expect(gist(bare)).toEqual(gist(full));
  expect([full.json().slurm.source, bare.json().slurm.source]).toEqual(["sacct", "scontrol"]);
  return { ...full.json(), status: full.status };
}

beforeAll(async () => {
  slurm = await startSlurm();
  // The shortest limit is a minute, which passes while the other tests run.
  outOfTime = await submit(`${STEPS}; sleep 600`, "--time=1", "--error=/dev/null", "--nodelist=node1");
});
afterAll(() => slurm?.stop());

describe.concurrent("diagnose --job", () => {
  test("finds a failed job's two files by their patterns", async () => {
    const names = ["--job-name=a b|c", "--output=logs/%x-%6j-%N.out", "--error=logs/%u-%J-%s.err"];
    const { job } = await submit(`${STEPS}; ${CRASH}`, ...names, "--mem=100");
    await ends(job, "FAILED");
    const result = await diagnosed(job);
    expect(result).toMatchObject({
      status: 1,
      firstFault: { step: 3 },
      slurm: { exitCode: 1, requestedMemory: "100M" },
    });
    expect(result.firstFault.text).toContain("no_such_package");
    expect(result.files.read).toHaveLength(2);
  });

  test("says that a job runs, then that it was cancelled, even once its output is gone", async () => {
    const { job, cwd } = await submit(`${STEPS}; sleep 600`, "--error=/dev/null");
    await until(() => holds(join(cwd, `slurm-${job}.out`), "step 3"));
    await ends(job, "RUNNING");
    expect(await diagnosed(job)).toMatchObject({
      status: 0,
      summary: `no fault seen: job ${job} is still running, at step 3 of 100`,
    });
    await slurm.ask(["scancel", job]);
    await ends(job, "CANCELLED");
    const cancelled = {
      causes: [{ id: "scheduler.interrupted", certainty: "confirmed" }],
      slurm: { cancelledBy: "0" },
    };
    expect(await diagnosed(job)).toMatchObject({ ...cancelled, firstFault: { step: 3 } });
    rmSync(join(cwd, `slurm-${job}.out`));
    expect(await diagnosed(job)).toMatchObject({ ...cancelled, notes: [expect.stringContaining("output is not at")] });
  });

  test("keeps a crash that came before the cancellation", async () => {
    const { job, cwd } = await submit(`${STEPS}; ${CRASH}; sleep 600`);
    await until(() => holds(join(cwd, `slurm-${job}.out`), "ModuleNotFoundError"));
    await slurm.ask(["scancel", job]);
    await ends(job, "CANCELLED");
    expect((await diagnosed(job)).causes[0].id).toBe("env.missing-package");
  });

  test("reads the signal that ended a silent job", async () => {
    const { job } = await submit(`${STEPS}; kill -KILL $$`);
    await ends(job, "FAILED");
    const result = await diagnosed(job);
    expect(result.slurm.signal).toBe(9);
    expect(result.causes[0]).toMatchObject({ id: "memory.host-oom", certainty: "likely" });
  });

  test("finds the crash in an array whose tasks all completed", async () => {
    const { job } = await submit(`${STEPS}; [ $SLURM_ARRAY_TASK_ID = 2 ] && ${CRASH}; true`, "--array=1-3");
    for (const task of [1, 2, 3]) await ends(`${job}_${task}`, "COMPLETED");
    const result = await diagnosed(job);
    expect(result).toMatchObject({ outcome: "failed", slurm: { id: `${job}_2` } });
    expect(result.notes).toContain(`COMPLETED: ${job}_1 ${job}_3`);
    expect(await diagnosed(`${job}_3`)).toMatchObject({ status: 0, outcome: "finished" });
  });

  test("finds the output from the accounts alone, by the script's own #SBATCH line", async () => {
    // The accounts get the folder and the command only some seconds after the start, if the job still runs then.
    const accounted = 'until [ -n "$(sacct -nXPj "$SLURM_JOB_ID" -o WorkDir)" ]; do sleep 1; done';
    const { job } = await submit(`#SBATCH --output=logs/train.txt\n${accounted}\n${CRASH}; exit 137`);
    await ends(job, "FAILED");
    // Without scontrol on PATH, a job is known as it is once the controller has forgotten it.
    const only = project();
    await slurm.ask(["ln", "-s", "/usr/bin/sacct", join(slurm.root, "bin/firstfault"), only]);
    const result = await slurm.run(["env", `PATH=${only}`, "firstfault", "diagnose", "--job", job, "--json"]);
    expect(result.json().firstFault.file).toMatch(/logs\/train\.txt$/);
    expect(result.json().slurm.exitCode).toBe(137);
  });

  test("refuses a job that Slurm does not know", async () => {
    const result = await slurm.run(["firstfault", "diagnose", "--job", "99999"], { variables: slurm.withoutAccounts });
    expect(result.status).toBe(2);
    expect(result.stderr).toMatch(/no record of job 99999 \(sacct: .*disabled\)/);
  });
});

describe.concurrent("check --slurm", () => {
  const masks = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`masks/${n}.png`, png([0, n % 5])]));
  const CHECK = ["check", "masks", "--classes", "3", "--json"];

  test("gives exactly the single run's result, and leaves no shards", async () => {
    const cwd = project(masks);
    const spread = await slurm.run(["firstfault", ...CHECK, "--slurm", "3", "--sbatch", "--partition=main --time=30"], {
      cwd,
    });
    expect([spread.status, spread.stdout]).toEqual([1, firstfault(CHECK, { cwd }).stdout]);
    expect(readdirSync(join(cwd, ".firstfault"))).toEqual([]);
  });

  test("picks up an array after Ctrl-C, reports a lost shard, and resubmits that alone", async () => {
    const cwd = project(masks);
    const command = ["firstfault", ...CHECK, "--slurm", "3", "--out", "100% shared"];
    const interrupted = slurm.run([...command, "--sbatch=--hold"], { cwd });
    const [, job] = await until(() => /as job (\d+)/.exec(interrupted.output.stderr));
    interrupted.child.kill("SIGINT");
    await interrupted;

    const second = slurm.run(command, { cwd });
    await until(() => second.output.stderr.includes(`waiting for job ${job}`));
    second.child.kill("SIGINT");
    await second;
    await slurm.ask(["scancel", job]);

    const lossy = slurm.run([...command, "--sbatch=--hold"], { cwd });
    const [, next] = await until(() => /as job (\d+)/.exec(lossy.output.stderr));
    await slurm.ask(["scancel", `${next}_2`]);
    await slurm.ask(["scontrol", "release", `${next}_1,${next}_3`]);
    expect(await lossy).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining("did not deliver shard 2 of 3"),
    });

    const whole = await slurm.run(command, { cwd });
    expect(whole.stderr).toMatch(/keeping shards 1, 3 .*\nsubmitted shard 2 of 3/);
    expect(whole.stdout).toBe(firstfault(CHECK, { cwd }).stdout);
  });

  test("passes on why sbatch refused", async () => {
    const result = await slurm.run(["firstfault", ...CHECK, "--slurm", "2", "--sbatch=-p nowhere"], {
      cwd: project(masks),
    });
    expect(result).toMatchObject({ status: 2, stderr: expect.stringMatching(/sbatch: .*invalid partition/i) });
  });
});

describe.concurrent("the recipe in docs/slurm.md", () => {
  const [, recipe] = /```bash\n(#!.*?)```/s.exec(textOf("docs/slurm.md"));
  let variables: NodeJS.ProcessEnv;

  beforeAll(async () => {
    const { bareEnv, bin } = await pythonEnvironment("torch");
    variables = { ...bareEnv, PATH: `${slurm.root}/bin:${bin}:/usr/bin:/bin` };
  });

  async function train(fault, more = {}) {
    const cwd = project({ "train.sbatch": recipe });
    const args = ["--nodes", "2", "train.sbatch", resolve("test/live/slurm/train.py"), "--fault", fault];
    const job = await slurm.submit(args, { cwd, variables: { ...variables, ...more } });
    const run = join(cwd, "runs", job);
    const attempts = () => readdirSync(run).filter((name) => name.startsWith("attempt-"));
    const field = async (name) =>
      new RegExp(` ${name}=(\\S*)`).exec(await slurm.ask(["scontrol", "show", "job", job]))[1];
    return { job, run, attempts, field, log: join(cwd, `slurm-${job}.out`) };
  }

  test("requeues after a killed rank, appends to the log and resumes", async () => {
    const { job, run, attempts, log } = await train("killed-once");
    await ends(job, "COMPLETED");
    expect(attempts()).toEqual(["attempt-1", "attempt-2"]);
    expect(textOf(log).match(/^step \d/gm)).toEqual([1, 2, 3, 4, 5, 6, 7, 8].map((step) => `step ${step}`));
    const hosts = [0, 1].map((task) => JSON.parse(textOf(run, "attempt-2", `task-${task}.json`)).host);
    expect(hosts).toEqual(["node1", "node2"]);
    expect((await diagnosed(job)).outcome).toBe("finished");
  });

  test("does not requeue a fault that will recur", async () => {
    const { job, run, attempts } = await train("shape");
    await ends(job, "FAILED");
    expect(attempts()).toEqual(["attempt-1"]);
    const verdict = { retry: "useless", firstFault: { rank: 1, host: "node2" } };
    expect(firstfault(["diagnose", run, "--json"]).json()).toMatchObject(verdict);
    expect(await diagnosed(job, run)).toMatchObject({ retry: "useless", firstFault: { rank: 1 } });
  });

  test("excludes a node whose hardware failed", async () => {
    const { job, field } = await train("hardware");
    await until(async () => (await field("ExcNodeList")) === "node2");
    expect(await field("Restarts")).toBe("1");
    await slurm.reaches(job, "PENDING");
    const waiting = (await slurm.run(["firstfault", "diagnose", "--job", job, "--json"])).json();
    expect(waiting).toMatchObject({ retry: "other-node", slurm: { state: "PENDING" } });
    await slurm.ask(["scancel", job]);
  });

  test("stops requeueing at the limit", async () => {
    const { job, field } = await train("killed-once", { SLURM_RESTART_COUNT: "3" });
    await slurm.reaches(job, "FAILED");
    expect(await field("Restarts")).toBe("0");
  });

  test("does not bring back a job that was cancelled", async () => {
    const { job, log, field } = await train("stall");
    await until(() => holds(log, "step 4"));
    await slurm.ask(["scancel", job]);
    await slurm.reaches(job, "CANCELLED");
    expect(await field("Restarts")).toBe("0");
  });
});

describe("ranks that hold back their output", () => {
  let torch: PythonEnvironment;
  beforeAll(async () => {
    torch = await pythonEnvironment("torch");
  });

  test.each([
    ["shape", "", "model.shape-mismatch"],
    ["killed", "--label", "memory.host-oom"],
    ["killed", "--kill-on-bad-exit", "memory.host-oom"],
  ])("a %s rank is named under srun %s", async (fault, option, cause) => {
    const script = resolve("test/live/slurm/buffered.py");
    const cwd = project({ "job.sh": `#!/bin/bash\nsrun ${option} "$@"\n` });
    const variables = { ...torch.bareEnv, PYTHONUNBUFFERED: undefined };
    const job = await slurm.submit(["--ntasks=3", "--output=job.log", "job.sh", torch.python, script, fault], {
      cwd,
      variables,
    });
    await slurm.reaches(job, "FAILED");
    const { causes, firstFault, earlierRuns } = firstfault(["diagnose", "job.log", "--json"], { cwd }).json();
    expect([causes[0]?.id, firstFault?.rank, earlierRuns], textOf(cwd, "job.log")).toEqual([cause, 2, []]);
  });

  test("attach finds the stuck rank on the second node, and leaves the job running", async () => {
    const pySpy = join(await overlayOn(torch, "py-spy", ["py-spy==0.4.4"]), "bin");
    const launch =
      "--nnodes 2 --nproc-per-node 1 --node-rank $SLURM_NODEID --master-addr 127.0.0.1 --master-port 29611";
    const cwd = project({ "job.sh": `#!/bin/bash\nsrun bash -c 'torchrun ${launch} "$0"' "$1"\n` });
    const variables = { ...torch.bareEnv, PATH: `${torch.bin}:${pySpy}:/usr/bin:/bin`, FAULT: "stall" };
    const script = resolve("test/live/supervised/ranks.py");
    const job = await slurm.submit(["--nodes=2", "--output=job.log", "job.sh", script], { cwd, variables });
    await until(() => existsSync(join(cwd, "out/step_10.pt")));
    const attach = () => slurm.run(["firstfault", "attach", "--job", job, "--json"]);
    await vi.waitFor(async () => {
      const result = await attach();
      expect([result.status, result.stderr]).toEqual([1, ""]);
      expect(result.json()).toMatchObject({ cause: "distributed.straggler", rank: 1, host: "node2" });
    }, PATIENTLY);
    await slurm.reaches(job, "RUNNING");
    await slurm.ask(["scancel", job]);
    await slurm.reaches(job, "CANCELLED");
    expect((await attach()).stderr).toContain("is not running");
  });
});

test("a log that just stops is explained by the time limit", async () => {
  await ends(outOfTime.job, "TIMEOUT");
  expect(await diagnosed(outOfTime.job)).toMatchObject({
    causes: [{ id: "scheduler.time-limit", certainty: "confirmed" }],
    firstFault: { step: 3 },
    slurm: { timeLimit: "00:01:00", peakMemory: expect.any(Number) },
  });
});

// Last, since it takes a node away.
test("a log that just stops is explained by the loss of its node", async () => {
  const { job, cwd } = await submit(`${STEPS}; sleep 600`, "--nodelist=node2", "--no-requeue", "--error=/dev/null");
  await until(() => holds(join(cwd, `slurm-${job}.out`), "step 3"));
  await slurm.ask(["scontrol", "update", "NodeName=node2", "State=DOWN", "Reason=test"]);
  await ends(job, "NODE_FAIL");
  expect(await diagnosed(job)).toMatchObject({ retry: "other-node", firstFault: { host: "node2" } });
});
