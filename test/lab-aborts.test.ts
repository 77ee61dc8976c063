// Now and then a rank that has raised aborts as it shuts down, when Gloo's thread outlives it. No verdict may change.
import { join } from "node:path";
import { test } from "vitest";
import { diagnose } from "../src/index.js";
import { recordedFiles } from "./live/lab/record.js";
import { readings } from "./live/lab/scenario.js";
import { SCENARIOS } from "./live/lab/scenarios/index.js";
import { expectVerdict } from "./live/lab/verdict.js";
import { folderWith } from "./support/folder.js";

const RAISED = /^((?:\[default\d\]:)?)\[rank(\d)\]: [\w.]+Error: .*\n(?!\1\[rank\2\])/gm;

/** The log as it would be if `rank` had aborted, and torchrun had said so. */
function withAbort(text, rank) {
  const summary = new RegExp(`(rank +: ${rank} .*\\n +exitcode +: )1 (\\(pid: (\\d+)\\)) ?`);
  const pid = summary.exec(text)?.[3];
  return text
    .replace(RAISED, (line, tee, own) =>
      own === rank ? `${line}${tee}terminate called without an active exception\n` : line,
    )
    .replace(summary, "$1-6 $2  (SIGABRT)")
    .replace(new RegExp(`exitcode: 1(\\) local_rank: \\d \\(pid: ${pid}\\))`), "exitcode: -6$1");
}

for (const scenario of SCENARIOS.filter(({ expected }) => expected.outcome === "failed")) {
  const files = recordedFiles(scenario.name);
  const ranks = new Set(files.flatMap(([, bytes]) => [...`${bytes}`.matchAll(RAISED)].map(([, , rank]) => rank)));
  if (ranks.size === 0) continue;
  test(`${scenario.name} yields its verdict whichever rank aborts after raising`, async () => {
    for (const rank of ranks) {
      const changed = files.map(([file, bytes]) => [file, file.endsWith(".log") ? withAbort(`${bytes}`, rank) : bytes]);
      const root = folderWith(Object.fromEntries(changed));
      for (const [path, expected] of readings(scenario))
        expectVerdict(await diagnose([join(root, path)]), expected, `${path}, rank ${rank}`);
    }
  });
}
