import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { compare, diagnose } from "../../src/index.js";
import { CAUSES, KINDS, sourcesIn } from "../live/curves/runs.js";
import { firstfault } from "../support/cli.js";
import { folderWith } from "../support/folder.js";

const RECORDINGS = "test/fixtures/curves";
const run = (name) => join(RECORDINGS, name);
const source = (name, pattern) => sourcesIn(run(name)).find((path) => pattern.test(path));

test.each(Object.entries(KINDS).flatMap(([trainer, kinds]) => kinds.map((kind) => [trainer, kind])))(
  "%s, %s: the folder, the log and each history give one verdict",
  async (trainer, kind) => {
    const folder = run(`${trainer}-${kind}`);
    expect(sourcesIn(folder).length).toBe(trainer === "trainer" ? 5 : 4);
    for (const path of [folder, ...sourcesIn(folder)]) {
      const { causes, findings, jobs } = await diagnose([path]);
      expect([causes[0]?.id, findings, jobs], path).toEqual([CAUSES[kind], [], []]);
    }
  },
);

test("a history at its last step has finished, and one that does not say is not called killed", async () => {
  for (const path of [...sourcesIn(run("trainer-healthy")), ...sourcesIn(run("ultralytics-healthy"))])
    expect((await diagnose([path])).outcome, path).toBe("finished");
  expect((await diagnose([source("lightning-healthy", /csv$/)])).summary).toMatch(/does not record how the run ended/);
});

test("the runs in one wandb folder are kept apart", async () => {
  const folder = folderWith();
  for (const kind of ["healthy", "frozen", "diverged"])
    cpSync(run(`trainer-${kind}/wandb`), join(folder, "wandb"), { recursive: true });
  const causes = (await diagnose([folder])).jobs.map(({ cause }) => cause);
  expect(causes.sort()).toEqual([null, "training.diverged", "training.not-learning"]);
  expect((await compare([folder])).runs.length).toBe(3);
});

test("the runs of a sweep are kept apart, and grouped by the way in which they were ruined", async () => {
  const { jobs, groups } = await diagnose([RECORDINGS]);
  expect(jobs.length).toBe(Object.values(KINDS).flat().length);
  const kindsOf = (group) => [...new Set(group.jobs.map((job) => /curves.[a-z]+-([a-z-]+)/.exec(job)[1]))];
  expect(groups.map(kindsOf).sort()).toEqual([["diverged"], ["frozen"], ["masked"], ["nan"], ["zero-rate"]]);
});

test("a ruined history of another run does not fail a healthy log", async () => {
  const folder = folderWith({ "train.log": readFileSync(run("trainer-healthy/train.log")) });
  cpSync(run("trainer-diverged/out"), join(folder, "old"), { recursive: true });
  const { jobs } = await diagnose([folder]);
  expect(jobs.map(({ outcome }) => outcome)).toEqual(["finished", "failed"]);
});

describe.each([/tfevents/, /wandb$/, /json$/])("%s", (pattern) => {
  const path = source("trainer-frozen", pattern);
  const bytes = readFileSync(path);
  const judged = (content) => {
    const copy = join(folderWith(), basename(path));
    writeFileSync(copy, content);
    return diagnose([copy]).catch((error) => error);
  };

  test("cut anywhere, it is read as far as it goes", async () => {
    const results = [];
    for (let part = 0; part <= 12; part++) results.push(await judged(bytes.subarray(0, (bytes.length * part) / 12.1)));
    for (const result of results) expect(result.outcome ?? result.name).toMatch(/InputError|no-fault-seen|failed/);
    expect(results.at(-1).causes[0].id).toBe("training.not-learning");
  });

  test("something else under that name is refused by name", async () => {
    const { name, message } = await judged("hello\n".repeat(50));
    expect([name, message]).toEqual(["InputError", expect.stringContaining(basename(path))]);
  });
});

test("the terminal marks the step on the curve", () => {
  const { status, stdout } = firstfault(["diagnose", run("trainer-diverged")]);
  expect(status).toBe(1);
  const [, bars, mark] = /curve +([▁-█]{40}) loss 3\.41 to 18\.8\n {13}( *\^) step 6\n/.exec(stdout);
  expect([bars[0], mark.length]).toEqual(["▁", 6]);
});

test("compare says where two runs part", async () => {
  const { overlay } = await compare([run("trainer-healthy"), source("trainer-diverged", /tfevents/)]);
  expect(overlay.partAt).toBeGreaterThan(2);
  expect(overlay.partAt).toBeLessThan(7);
  expect((await compare([run("trainer-healthy"), source("trainer-healthy", /json$/)])).overlay.partAt).toBeNull();
});
