import { basename } from "node:path";
import { type Finding, hasError } from "../causes/finding.js";
import { isFolder } from "../config/source.js";
import { listed } from "../text/words.js";
import { checkCheckpoint } from "./check.js";
import { Damage } from "./contents.js";
import { damageFinding } from "./findings.js";
import { seriesOf } from "./listing.js";
import { entriesOf } from "./names.js";
import type { CheckpointOptions, CheckpointReport } from "./report.js";

export interface NewestSound {
  /** Null when none is sound. */
  sound: CheckpointReport | null;
  /** The newer ones, each with an error finding. */
  rejected: CheckpointReport[];
}

const STATE_FILE = /optim|sched|trainer_state|\.pdopt$|^random_states/;

/** The kinds of training state in a folder. Numbers are left out, since the number of ranks may change. */
function stateFiles(folder: string): Set<string> {
  return new Set(
    entriesOf(folder)
      .files.filter((name) => STATE_FILE.test(name))
      .map((name) => name.replace(/\d+/g, "N")),
  );
}

/** A save that was killed between two files leaves only sound ones. The save before it shows what is missing. */
export function stoppedEarly(path: string, older: readonly string[]): Finding[] {
  const previous = older.find((other) => seriesOf(other) === seriesOf(path));
  if (!previous || !isFolder(path) || !isFolder(previous)) return [];
  const present = stateFiles(path);
  const missing = [...stateFiles(previous)].filter((name) => !present.has(name));
  if (missing.length === 0) return [];
  return [
    damageFinding(
      path,
      new Damage("checkpoint-incomplete", `lacks ${listed(missing)}, which ${basename(previous)} has`),
    ),
  ];
}

/** Reads `paths`, which come newest first, until one is complete, undamaged and free of NaN. */
export async function findNewestSound(paths: readonly string[], options: CheckpointOptions = {}): Promise<NewestSound> {
  const rejected: CheckpointReport[] = [];
  for (const [index, path] of paths.entries()) {
    const report = await checkCheckpoint(path, options);
    if (!hasError(report.findings)) report.findings.push(...stoppedEarly(path, paths.slice(index + 1)));
    if (!hasError(report.findings)) return { sound: report, rejected };
    rejected.push(report);
  }
  return { sound: null, rejected };
}
