import { expect, test } from "vitest";
import { firstfault } from "../support/cli.js";
import { folderWith } from "../support/folder.js";

const steps = (to, figures) => `for i in $(seq ${to}); do echo "step $i/900 ${figures}"; done`;
const FROZEN = steps(80, "loss 2.3026 grad_norm 0.0");
const run = (options, script) => firstfault(["run", ...options, "--", "sh", "-c", script], { cwd: folderWith() });

test("a ruined run is told of once, and goes on", () => {
  const { status, stderr } = run([], FROZEN);
  expect(status).toBe(0);
  expect(stderr.match(/--stop-on-ruin would stop it/g)).toHaveLength(1);
});

test("--stop-on-ruin stops it, and --stop-on-nan does not", () => {
  const { status, stderr } = run(["--stop-on-ruin"], `${FROZEN}; exec sleep 600`);
  expect(status).not.toBe(0);
  expect(stderr).toMatch(/stopped the job: the gradient norm is 0[\s\S]*training\.not-learning \(confirmed\)/);
  expect(run(["--stop-on-nan"], FROZEN).status).toBe(0);
});

test("--restarts does not resume from a checkpoint written after the loss blew up", () => {
  const lost = [50, 900, "nan", "nan", "nan"].map((loss, index) => `echo "step ${41 + index}/900 loss ${loss}"`);
  // The wrapper has seen the early steps once they are in its log.
  const seen = "until grep -rqs 'step 42/' .firstfault --include='*.log'; do sleep 0.1; done; sleep 1";
  const save = `echo '{"step": 42}' > state-42.json`;
  const script = [steps(40, "loss 2.$i"), ...lost.slice(0, 2), seen, save, ...lost.slice(2), 'false "$@"'].join("; ");
  const { stderr } = run(
    ["--restarts", "1", "--checkpoints", "state-*.json", "--resume-with", "{checkpoint}", "--allow-weights-only"],
    script,
  );
  expect(stderr).toMatch(/not restarting: state-42\.json was written after the loss began to diverge/);
});
