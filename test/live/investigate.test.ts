import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { RESUMABLE, traceback, train } from "../supervise/training.js";
import { run, shell } from "../supervise/wrapper.js";

const FLAGS = ["--investigate", ...RESUMABLE];
const VAGUE = { at: 12, prints: traceback("RuntimeError: CUDA error: an illegal memory access was encountered") };
const LABEL = traceback("IndexError: Target 9 is out of bounds.");

const RERUN = "run/attempt-1/investigation";

test("ranks again from a rerun, of a script that saves to a fixed path", async () => {
  const job = await train(FLAGS, [VAGUE, { at: 12, prints: LABEL }]);
  expect(JSON.parse(job.read(`${RERUN}/attempt.json`)).resumedFrom).toBe("out/step_10.json");
  expect(job.launches).toHaveLength(1);
  expect([job.status, job.stdout.match(/step 11/g).length]).toEqual([1, 1]);
  expect(job.stderr).toContain("data.label-out-of-range (confirmed)");
  const { causes, firstFault } = job.diagnosis();
  expect(causes[0]).toMatchObject({ id: "data.label-out-of-range", certainty: "confirmed" });
  expect(firstFault.text).toContain("illegal memory access");
});

test("takes it as evidence that the crash did not recur", async () => {
  const job = await train(FLAGS, [VAGUE]);
  expect(readdirSync(join(job.cwd, "out"))).toEqual(["step_10.json", "step_5.json"]);
  const { outcome, causes, retry, next } = job.diagnosis();
  expect(next).toEqual(["read the rerun's output in run/attempt-1/investigation/output.log"]);
  expect([job.status, outcome, retry]).toEqual([1, "failed", expect.not.stringMatching("useless")]);
  expect(causes[0].because).toContain("it did not recur in a rerun of the same steps");
});

test("draws nothing from a rerun that fails elsewhere, or runs out of time", async () => {
  const missing = traceback("ModuleNotFoundError: No module named 'wandb'");
  const elsewhere = (
    await train(FLAGS, [
      { ...VAGUE, at: 14 },
      { at: 11, prints: missing },
    ])
  ).diagnosis();
  expect(elsewhere.causes.map(({ id }) => id)).not.toContain("env.missing-package");
  const slow = await train([...FLAGS, "--investigate-timeout", "1"], [VAGUE, { at: 11, hangs: true }]);
  expect(slow.diagnosis().notes.join()).toMatch(/did not get past the crash.*time limit of 1 s/);
});

test("draws nothing from a rerun that its isolation may have failed", async () => {
  const refused = traceback("OSError: [Errno 30] Read-only file system: '/results/best.pt'");
  const job = await train(FLAGS, [VAGUE, { at: 12, prints: refused }]);
  expect(job.stderr).toMatch(/the rerun shows nothing.*Read-only file system.*\n.*--resume out\/step_10.json/);
  expect(job.diagnosis().causes).toEqual((await train(RESUMABLE, [VAGUE])).diagnosis().causes);
});

test("sets the switches that can fail a healthy job only for a cause that is open", async () => {
  const switches = async (error) => {
    const script = `echo "[$TORCH_DISTRIBUTED_DEBUG,$FLAGS_check_nan_inf]"; echo "$0" >&2; exit 1`;
    return (await run(["--investigate"], [...shell(script), error, "--out", "out"])).read(`${RERUN}/output.log`);
  };
  expect(await switches(VAGUE.prints)).toContain("[,]");
  const timeout = "Timed out waiting 1800000ms for recv operation to complete";
  const waited = traceback(`RuntimeError: [gloo/transport/tcp/unbound_buffer.cc:81] ${timeout}`);
  expect(await switches(waited)).toContain("[DETAIL,]");
});

test("makes no rerun for a cause that is settled", async () => {
  expect((await train(FLAGS, [{ at: 12, prints: LABEL }])).has(RERUN)).toBe(false);
});
