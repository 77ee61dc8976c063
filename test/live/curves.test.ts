import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { diagnose } from "../../src/index.js";
import { folderWith } from "../support/folder.js";
import { keep, loggingEnvironment, train } from "./curves/record.js";
import { CAUSES, KINDS, type Kind, sourcesIn } from "./curves/runs.js";
import type { PythonEnvironment } from "./support/environments.js";

/** With FIRSTFAULT_RECORD set, every run is made, and kept in test/fixtures/curves. */
const isRecording = Boolean(process.env.FIRSTFAULT_RECORD);
const RUNS: Record<string, Kind[]> = isRecording ? KINDS : { trainer: ["frozen", "diverged"] };
let environment: PythonEnvironment;

beforeAll(async () => {
  environment = await loggingEnvironment();
});

test.each(Object.entries(RUNS))("%s gets one verdict from its log and from each history", async (trainer, kinds) => {
  const project = folderWith();
  await train(environment, project, trainer, kinds);
  for (const kind of kinds) {
    const folder = join(project, `${trainer}-${kind}`);
    const sources = sourcesIn(folder);
    expect(sources.length).toBeGreaterThanOrEqual(4);
    for (const path of [folder, ...sources]) expect((await diagnose([path])).causes[0]?.id, path).toBe(CAUSES[kind]);
    if (trainer === "trainer" && kind === "diverged")
      expect((await diagnose([folder])).causes[0]?.fix.join()).toMatch(/resume from \S+checkpoint-[2-8],/);
    if (isRecording) keep(project, `${trainer}-${kind}`, "test/fixtures/curves");
  }
});
