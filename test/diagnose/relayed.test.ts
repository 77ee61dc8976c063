// torchrun's --tee, srun and mpirun read each stream of each process apart, so lines keep order only within a stream.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { diagnoseText } from "../../src/index.js";
import { RECORDINGS } from "../live/lab/record.js";
import { SCENARIOS } from "../live/lab/scenarios/index.js";
import { expectVerdict } from "../live/lab/verdict.js";
import { caughtTraceback, log, OOM, prefixed, steps, traceback } from "../support/logs.js";

const PREFIX = /^(?:\[default\d+\]|\[\d+,\d+\]<std\w+>):/;
/** A launcher prints this only once it has passed on all else. */
const CLOSING_REPORT = /failed \(exitcode|^mpirun detected/;

/** The lab's jobs log to standard output, and all else goes to standard error. */
const streamOf = (line) => `${PREFIX.exec(line)?.[0]} ${PREFIX.test(line) && /^\S+ \S+ (?:INFO|ERROR) /.test(line)}`;

/** The same lines as another schedule would pass them on. Each turn takes a burst from one stream. */
function relayedAgain(text, turns) {
  const lines = text.trimEnd().split("\n");
  const reportAt = lines.findIndex((line) => CLOSING_REPORT.test(line));
  const report = reportAt < 0 ? [] : lines.splice(reportAt);
  const streams = [...new Set(lines.map(streamOf))].map((name) => lines.filter((line) => streamOf(line) === name));
  const bursts = turns.map(([stream, length]) => streams[stream % streams.length].splice(0, length));
  return log(bursts, streams, report);
}

const turns = fc.array(fc.noBias(fc.tuple(fc.nat(1000), fc.integer({ min: 1, max: 40 }))), { size: "medium" });

test.each(SCENARIOS.filter(({ command }) => /--tee|--tag-output/.test(command)))(
  "$name yields the same in any order of its streams",
  async ({ name, expected }) => {
    const text = readFileSync(join(RECORDINGS, name, "train.log"), "utf8");
    const holds = async (drawn) => expectVerdict(await diagnoseText(relayedAgain(text, drawn)), expected, name);
    await fc.assert(fc.asyncProperty(turns, holds), { seed: 6, numRuns: 60 });
  },
);

describe.each([
  ["torchrun", (rank) => `[default${rank}]:`, "failed (exitcode: 1) local_rank: 2 (pid: 77) of binary: python"],
  ["srun", (rank) => `${rank}: `, "srun: error: node01: task 2: Exited with exit code 1"],
  [
    "mpirun",
    (rank) => `[1,${rank}]<stdout>:`,
    "mpirun detected that one or more processes exited with non-zero status",
  ],
])("under %s, an error that stands below the job's last step", (launcher, label, complaint) => {
  const all = (rank) => prefixed(label(rank), steps(1, 9, { total: 9 }));
  const caught = prefixed(label(2), caughtTraceback(OOM));
  const outcome = async (...parts) => (await diagnoseText(log(parts))).outcome;

  test("was survived by a rank that logs no steps", async () => {
    expect(await diagnoseText(log(all(0), caught))).toMatchObject({ outcome: "finished", survived: [{ ranks: [2] }] });
    expect(await outcome(all(0), `${label(2)}${OOM}`)).toBe("finished");
  });

  test("was survived by a rank whose own steps follow", async () => {
    expect(await outcome(all(0), all(2).slice(0, 4), caught, all(2).slice(4))).toBe("finished");
  });

  test("is a failure when the launcher complains, or nothing caught it", async () => {
    expect(await outcome(all(0), caught, complaint)).toBe("failed");
    expect(await outcome(all(0), prefixed(label(2), traceback(OOM)))).toBe("failed");
  });

  test("after the rank's own last step is a failure, unless torchrun would have reported one", async () => {
    const expected = launcher === "torchrun" ? "finished" : "failed";
    expect(await outcome(all(0), all(2), caught)).toBe(expected);
    expect(await outcome(all(0), caught, prefixed(label(0), caughtTraceback(OOM)))).toBe(expected);
  });

  test("is a failure when the job did not reach its end", async () => {
    expect(await outcome(all(0).slice(0, 5), caught)).toBe("failed");
  });
});
