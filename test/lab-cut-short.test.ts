// A launcher may stop a rank at any point of its traceback. The verdict may then be less sure, but never wrong.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { diagnose } from "../src/index.js";
import { recordedFiles } from "./live/lab/record.js";
import { readings } from "./live/lab/scenario.js";
import { SCENARIOS } from "./live/lab/scenarios/index.js";
import { folderWith } from "./support/folder.js";

const COMPLAINT = /\[rank(\d)\]: .*(?:closed by peer|reset by peer|Timed out)/g;

/** The log without that rank's lines from each one on, and with its error line cut in two places. */
function cutsOf(text, rank) {
  const lines = text.split("\n");
  const own = lines.flatMap((line, index) => (line.includes(`[rank${rank}]:`) ? index : []));
  const without = (lost) => lines.filter((_, index) => !lost.includes(index)).join("\n");
  const error = own.findLast((index) => lines[index].includes("Error: "));
  const starts = [5, 30].map((more) => lines[error].slice(0, lines[error].indexOf("Error: ") + more));
  // A rank that exits by itself without a word is rightly suspected.
  const wasStopped = new RegExp(`rank +: ${rank} .*\\n +exitcode +: -15`).test(text);
  return [
    ...own
      .filter((index) => !lines[index].includes("^^") && (wasStopped || index !== own[0]))
      .map((index) => [`before line ${index + 1}`, without(own.filter((each) => each >= index))]),
    ...starts.map((start) => [`after "${start}"`, lines.with(error, start).join("\n")]),
  ];
}

function expectNothingWrong({ outcome, causes, firstFault }, { cause }, guilty, label) {
  expect(outcome, label).toBe("failed");
  expect([guilty, null], label).toContain(firstFault.rank);
  const offered = causes[0].certainty === "possible" ? causes.slice(0, 3) : [causes[0]];
  expect(
    offered.map(({ id }) => id),
    label,
  ).toContain(cause);
}

for (const scenario of SCENARIOS.filter(({ expected }) => expected.outcome === "failed")) {
  const files = recordedFiles(scenario.name);
  const guilty = scenario.expected.rank ?? scenario.expected.hiddenRank;
  for (const [file, bytes] of files.filter(([name]) => name.endsWith(".log")))
    for (const rank of new Set([...`${bytes}`.matchAll(COMPLAINT)].map(([, each]) => each)))
      test(`${scenario.name} is not misjudged wherever rank ${rank} is cut short`, async () => {
        const root = folderWith(Object.fromEntries(files));
        for (const [cut, text] of cutsOf(`${bytes}`, rank)) {
          writeFileSync(join(root, file), text);
          for (const [path, truth] of readings(scenario).filter(([each]) => each === "." || each === file))
            expectNothingWrong(await diagnose([join(root, path)]), truth, guilty, `${path}, ${cut}`);
        }
      });
}
