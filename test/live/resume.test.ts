import { execFileSync } from "node:child_process";
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { outlineOf } from "../../src/checkpoint/outline.js";
import { SITE_PACKAGES } from "../../src/supervise/python.js";
import { start, wrapped } from "../supervise/wrapper.js";
import { folderWith } from "../support/folder.js";
import { loopbackOnly, overlayOn, pythonEnvironment } from "./support/environments.js";

let env: NodeJS.ProcessEnv;

beforeAll(async () => {
  ({ env } = await pythonEnvironment("torch"));
});

function project() {
  const cwd = folderWith();
  cpSync(fileURLToPath(new URL("resumed", import.meta.url)), cwd, { recursive: true });
  return cwd;
}

const begin = (flags, command, variables = {}, cwd = project()) =>
  start(loopbackOnly(wrapped(["--restarts", "2", ...flags], command)), { cwd, env: { ...env, ...variables } });
const resumedFrom = (job) => JSON.parse(job.read("run/attempt-2/attempt.json")).resumedFrom;

describe("Hugging Face's Trainer", () => {
  const TRAINER =
    "python trainer.py --output_dir out --max_steps 24 --save_steps 5 --save_total_limit 2 --report_to none";

  test("resumes inside sh -c after a preemption, with NaN and Infinity in its history", async () => {
    const command = ["sh", "-c", `${TRAINER} 2>&1 | cat`];
    const first = begin([], command, { MISHAP: "wait" });
    await vi.waitUntil(() => first.has("happened"), { timeout: 500_000 });
    process.kill(-first.child.pid, "SIGTERM");
    await first.ended;
    expect(first.read("out/checkpoint-20/trainer_state.json")).toMatch(/Infinity[\s\S]*NaN/);
    const job = await begin([], command, {}, first.cwd).ended;
    expect([job.status, resumedFrom(job)], job.stderr).toEqual([0, "out/checkpoint-20"]);
    expect(job.read("out/checkpoint-24/trainer_state.json")).toContain("NaN");
    expect(job.stderr).not.toContain("ignored");
  });

  test("is not resumed from weights alone, unless that is allowed", async () => {
    const command = `${TRAINER} --save_only_model`.split(" ");
    const job = await begin([], command, { MISHAP: "kill" }).ended;
    expect([job.status, job.has("run/attempt-2")]).toEqual([137, false]);
    expect(job.stderr).toMatch(/not restarting: no sound checkpoint holds the optimizer's state/);
    const allowed = await begin(["--allow-weights-only"], command, {}, job.cwd).ended;
    expect([allowed.status, resumedFrom(allowed)], allowed.stderr).toEqual([0, "out/checkpoint-20"]);
  });
});

test("noting what a job writes gives torch.compile nothing to compile again and again", async () => {
  const script = `
import torch
torch._dynamo.config.fail_on_recompile_limit_hit = True
@torch.compile(backend="eager")
def step(x, path):
    open(path, "w").close()
    return x + 1
step(torch.ones(2), "written")
print([each().co_name for each in torch._dynamo.convert_frame.input_codes.seen if each() and "writes.py" in each().co_filename])`;
  const job = await begin([], ["python", "-c", script]).ended;
  expect([job.status, job.stdout, job.stderr]).toEqual([0, "[]\n", ""]);
});

test.each([
  ["has no optimizer is resumed", "", 0],
  ["does not save its optimizer is not resumed", "torch.optim.Adam([weight])", 3],
])("a PyTorch job that %s", async (_, line, status) => {
  const script = `
import sys, torch
if sys.argv[1:]: sys.exit()
weight = torch.ones(2, requires_grad=True)
${line}
torch.save({"step": 5, "weight": weight}, "last.pt")
sys.exit(3)`;
  const job = await begin(["--resume-with", "{checkpoint}"], ["python", "-c", script]).ended;
  expect([job.status, job.stderr.includes("--allow-weights-only")], job.stderr).toEqual([status, status !== 0]);
});

describe("Lightning", () => {
  const FLAGS = ["--checkpoints", "out/*.ckpt", "--resume-with", "--ckpt_path {checkpoint}"];
  const epochIn = async ({ cwd }) => (await outlineOf(join(cwd, "out/last.ckpt"))).progress.epoch;

  test("resumes from last.ckpt, and not from the weights beside it", async () => {
    const job = await begin(FLAGS, ["python", "lightning_fit.py"]).ended;
    expect([job.status, resumedFrom(job), await epochIn(job)], job.stderr).toEqual([0, "out/last.ckpt", 7]);
    expect(job.stderr).not.toContain("ignored");
    expect(readdirSync(join(job.cwd, "run"))).toEqual(["attempt-1", "attempt-2", "run.json"]);
  });

  test("a script that drops --ckpt_path is stopped, and its six epochs are put back", async () => {
    const job = await begin(FLAGS, ["python", "lightning_fit.py"], { IGNORES: "1" }).ended;
    expect([job.status, await epochIn(job)], job.stderr).toEqual([1, 5]);
    expect(job.stderr).toContain("the script ignored the resume from out/last.ckpt");
  });
});

describe("mmengine under weights_only", () => {
  let PYTHONPATH: string;
  beforeAll(async () => {
    const packages = "mmengine-lite==0.10.7 addict==2.4.0 termcolor==2.4.0 yapf==0.43.0 platformdirs==4.3.6";
    PYTHONPATH = await overlayOn(await pythonEnvironment("torch"), "mmengine", packages.split(" "));
  });
  const train = (variables) => begin([], ["python", "runner.py"], { PYTHONPATH, ...variables }).ended;

  test("loads its own checkpoint, and nothing else is let through", async () => {
    const job = await train();
    expect(job.status, job.stderr).toBe(0);
    expect(job.stdout).toContain("resumed epoch: 0, iter: 6");
    expect(job.stdout.match(/^refuses .*/gm).map((line) => line.endsWith("True"))).toEqual([true, true, true]);
    expect(job.read("run/attempt-2/attempt.json")).not.toContain("WEIGHTS_ONLY");
  });

  test.each([
    [{ TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD: "0" }, "you have set TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD=0"],
    [{ SAVES_CLASS: "1" }, "it names argparse.Namespace"],
  ])("makes no exception with %o", async (variables, reason) => {
    const job = await train(variables);
    expect([job.status, job.has("run/attempt-3")]).toEqual([1, false]);
    expect(job.stderr).toContain(reason);
    expect(job.stderr).toMatch(/Weights only load failed[\s\S]*What stopped the training/);
  });

  test("the exception imports only the names that were seen, and getattr leads nowhere else", () => {
    const script = `
import io, pickle
from _firstfault.own_checkpoint import _pickle_module
buffer = "mmengine.logging.history_buffer.HistoryBuffer"
unpickler = _pickle_module(frozenset(["builtins.getattr", buffer])).Unpickler
asking = b"c__builtin__\\ngetattr\\n(cmmengine.logging.history_buffer\\nHistoryBuffer\\nV%s\\ntR."
for data in [asking % b"mean", asking % b"__init__", b"c__builtin__\\ngetattr\\n(Vtext\\nVformat\\ntR.", b"cos\\ngetcwd\\n."]:
    try:
        print(unpickler(io.BytesIO(data)).load().__name__)
    except pickle.UnpicklingError:
        print("refused")`;
    const variables = { ...env, PYTHONPATH: `${PYTHONPATH}:${SITE_PACKAGES}` };
    const output = execFileSync("python", ["-c", script], { env: variables, encoding: "utf8" });
    expect(output).toBe("mean\nrefused\nrefused\nrefused\n");
  });
});
