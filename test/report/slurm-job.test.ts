import { chmodSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { answerWith } from "../../src/mcp/answer.js";
import { TOOLS } from "../../src/mcp/tools.js";
import { firstfault } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { log, steps } from "../support/logs.js";

/** A job whose log just stops, and of which only the controller knows more. The live tests ask a real one. */
function timedOutJob() {
  const root = folderWith({
    "slurm-7.out": log(steps(1, 5)),
    sacct: "#!/bin/sh\nexit 1\n",
    scontrol: `#!/bin/sh
here=$(dirname "$0")
echo "JobId=7 JobName=train
   UserId=wrenfield(1000) GroupId=lab(1000)
   JobState=TIMEOUT ExitCode=0:15
   RunTime=01:00:10 TimeLimit=01:00:00
   NodeList=tarn[07-08]
   WorkDir=$here
   StdOut=$here/slurm-7.out"
`,
  });
  for (const name of ["sacct", "scontrol"]) chmodSync(join(root, name), 0o755);
  vi.stubEnv("PATH", root + delimiter + process.env.PATH);
  onTestFinished(() => vi.unstubAllEnvs());
}

test("report --job reads the output and the record, and names no node", () => {
  timedOutJob();
  const { status, stdout } = firstfault(["report", "--job", "7"]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/scheduler\.time-limit.*from 5 lines in 1 file/s);
  expect(stdout).not.toMatch(/tarn|wrenfield/);
});

test.each([7, "7"])("so does an agent's diagnose with the job %j", async (job) => {
  timedOutJob();
  const { result, redactor } = await TOOLS.diagnose.run({ job }, { onProgress: () => {} });
  const answer = answerWith(result, redactor);
  expect(JSON.parse(answer)).toMatchObject({ causes: [{ id: "scheduler.time-limit" }], slurm: { state: "TIMEOUT" } });
  expect(answer).not.toMatch(/tarn|wrenfield/);
});
