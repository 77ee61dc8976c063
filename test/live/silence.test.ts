// --stop-on-hang must tell a job that is silent from one that stands still.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { processInfo } from "../../src/supervise/job/processes.js";
import { withPythonAdditions } from "../../src/supervise/python.js";
import { StackCollector } from "../../src/supervise/watch/stacks.js";
import { isAlive, run, start } from "../supervise/wrapper.js";
import { pythonEnvironment } from "./support/environments.js";

const HERE = fileURLToPath(new URL(".", import.meta.url));
const STOPPING = ["--hang-timeout", "1.5", "--stop-on-hang"];
let env: NodeJS.ProcessEnv;

beforeAll(async () => {
  ({ env } = await pythonEnvironment("torch"));
});

const silently = (way) => run(STOPPING, ["python", join(HERE, "supervised/silent.py"), way], { env });

describe("a silent job goes on", () => {
  test.each(["compute", "return_to_one_line", "wait_at_two_places", "pause_between_steps", "log_to_a_file"])(
    "and nothing is said, where it does %s",
    async (way) => {
      const job = await silently(way);
      expect([job.status, job.stderr]).toEqual([0, ""]);
    },
  );

  test.each(["in_a_thread", "in_a_child", "in_one_native_call"])("where it computes %s", async (way) => {
    const job = await silently(way);
    expect(job.status, job.stderr).toBe(0);
    expect(job.stderr).toMatch(/^(?:.* is busy.*, so it is not taken for a hang\n)?$/);
  });

  test("where Lightning imports and trains with its default bar, which prints nothing meanwhile", async () => {
    const command = ["python", join(HERE, "isolated/lightning_job.py"), "--out", "out"];
    const job = await run(STOPPING, command, { env: { ...env, STEP_SECONDS: "0.4" } });
    expect(job.status, job.stderr).toBe(0);
    expect(job.stdout).toContain("trained to step 16");
  });
});

test("a process that is asked for its stack again and again, amid Python's calls, survives", async () => {
  const collector = new StackCollector();
  onTestFinished(() => collector.close());
  const script = "from silent import descend\nprint()\nwhile True: descend(200)";
  const asked = withPythonAdditions({ ...env, PYTHONDONTWRITEBYTECODE: "1" }, { stacks: collector.file });
  const job = start(["python", "-c", script], { cwd: join(HERE, "supervised"), env: asked });
  await job.printed("\n");
  let answers = 0;
  while (answers < 300 && isAlive(job.child.pid))
    answers += Number((await collector.collect([processInfo(job.child.pid)]))[0]?.frames.length > 0);
  expect(answers).toBe(300);
});

test.each([
  ["deadlock", "deadlock"],
  ["poll", "poll"],
  ["poll_and_count", "poll_and_count"],
  ["poll_without_pause", "poll_without_pause"],
  ["spin_natively", "spin_natively"],
  ["deadlock_beside_a_tracker", "deadlock"],
])("a job that does %s is stopped, with its place", async (way, place) => {
  const job = await silently(way);
  expect(job.stderr).toMatch(new RegExp(`no output for 1.5 s: process \\d+ is in ${place}, `));
  expect(job.status).toBe(1);
});
