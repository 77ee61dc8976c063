import { basename } from "node:path";
import { describe, expect, test } from "vitest";
import { diagnose } from "../../src/index.js";
import { EdgeReader } from "../../src/parse/edges.js";
import { renderDiagnosis } from "../../src/render/diagnosis.js";
import { renderPage } from "../../src/render/html/page.js";
import { renderMarkdown } from "../../src/render/markdown.js";
import { createStyle } from "../../src/render/style.js";
import { buildReport } from "../../src/report/report.js";
import { folderWith } from "../support/folder.js";
import { ECC, jobFiles, NETWORK, oom, SWEEP } from "../support/jobs.js";
import { traceback } from "../support/logs.js";

const diagnosed = (jobs) => diagnose([folderWith(jobFiles(jobs))]);

test("failed jobs are grouped by fault, the largest group first", async () => {
  const { groups, jobs } = await diagnosed(SWEEP);
  expect(jobs).toHaveLength(SWEEP.length);
  expect(groups.map(({ cause, count }) => [cause, count])).toEqual([
    ["hardware.gpu", 4],
    ["memory.gpu-oom", 3],
    [expect.any(String), 2],
    [expect.any(String), 1],
  ]);
  expect(groups[0]).toMatchObject({ hosts: [{ host: "tarn07", count: 4 }], timeLost: { seconds: 4 * 1800, jobs: 4 } });
  expect(groups[1].fix.length).toBeGreaterThan(0);
  expect(groups.slice(2).map(({ text, jobs: names }) => [text, names.map((name) => basename(name))])).toEqual([
    ["KeyError: 'caption'", ["slurm-708.out", "slurm-709.out"]],
    ["KeyError: 'image'", ["slurm-710.out"]],
  ]);
});

test("one job has no groups", async () => {
  expect(await diagnosed([{ ending: oom(2) }])).toMatchObject({ jobs: [], groups: [], suspectHosts: [] });
});

test("paths and numbers do not split a group, and a place does where the words name nothing", async () => {
  const missing = (file) => traceback(`FileNotFoundError: [Errno 2] No such file or directory: '${file}'`);
  const bare = (name) => traceback("AssertionError", [`/work/train.py:9 ${name} assert x`]);
  const endings = [missing("data/a/1.png"), missing("data/b/cat.png"), bare("load"), bare("score")];
  const { groups } = await diagnosed(endings.map((ending) => ({ ending })));
  expect(groups.map(({ count }) => count)).toEqual([2, 1, 1]);
});

describe("a host", () => {
  const spread = (count, endingAt) =>
    Array.from({ length: count }, (_, index) => ({ host: `tarn0${index % 4}`, ending: endingAt(index) }));
  const suspects = async (jobs) => (await diagnosed(jobs)).suspectHosts;

  test("that fails more than its share is pointed out", async () => {
    const jobs = spread(20, (index) => (index % 4 === 2 || index === 1 ? NETWORK : undefined));
    expect(await suspects(jobs)).toEqual([{ host: "tarn02", jobs: 5, failed: 5, elsewhere: { jobs: 15, failed: 1 } }]);
  });

  test("whose hardware keeps failing is, even where no other job names its host", async () => {
    const jobs = [{ host: "tarn07", ending: ECC }, { host: "tarn07", ending: ECC }, {}, {}];
    expect(await suspects(jobs)).toMatchObject([{ host: "tarn07", failed: 2 }]);
  });

  test.each([
    ["failures are even", spread(24, (index) => (index % 3 === 0 ? NETWORK : undefined))],
    [
      "the fault is in the code",
      spread(20, (index) => (index % 4 === 2 ? traceback("NameError: name 'x' is not defined") : undefined)),
    ],
    [
      "it only ran most of the jobs",
      [
        ...spread(4, (index) => (index % 2 ? NETWORK : undefined)),
        ...spread(16, (index) => (index % 2 ? NETWORK : undefined)).map((job) => ({ ...job, host: "tarn09" })),
      ],
    ],
  ])("is not blamed where %s", async (_, jobs) => {
    expect(await suspects(jobs)).toEqual([]);
  });
});

test.each([
  ["2025-03-01 23:50:00,120 INFO a\n[2025-03-02 00:10:00] b", 1200],
  ["03/01 10:00:00 - mmengine - INFO - a\n03/01 10:00:45 - mmengine - INFO - b", 45],
  ["W1118 23:14:30.697000 1 a\n[rank1]:[E1118 23:15:30.1 b", 60],
  ["START TIME: Tue Nov 18 23:14:12 CET 2025\n*** JOB 1 ON n1 CANCELLED AT 2025-11-18T23:21:58 ***", 466],
  ["Tue Nov 18 23:00:00 CET 2025\n2025-11-18 22:05:00 in another zone", null],
  ["wheel built at 2025-02-20 08:00:00\n2025-03-01 10:00:00 a", null],
  ["step 1 loss 2.0, eta 10:00:00\nstep 2 loss 1.9, eta 09:00:00", null],
])("the time that a log covers: %j", (text, seconds) => {
  const reader = new EdgeReader();
  const [first, last] = text.split("\n");
  for (const part of [`${first}\n`, "filler\n".repeat(30_000), last.slice(0, 9), last.slice(9)])
    reader.push(Buffer.from(part));
  expect(reader.finish().seconds).toBe(seconds);
});

test("the terminal and both reports show the groups, and the reports name no host", async () => {
  const root = folderWith(jobFiles(SWEEP));
  const terminal = renderDiagnosis(await diagnose([root]), createStyle(false)).join("\n");
  expect(terminal).toContain("tarn07 fails more than its share");
  const report = await buildReport([root]);
  for (const text of [terminal, renderMarkdown(report), renderPage(report)]) {
    expect(text).toMatch(
      /16 separate jobs, of which 10 failed, in 4 ways.*its share.*4 jobs.*ECC.*2 h 0 min.*3 jobs.*out of memory.*2 jobs.*caption.*1 job\b.*image/s,
    );
    expect(text.includes("tarn0")).toBe(text === terminal);
  }
});
