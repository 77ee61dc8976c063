// How the run was set up: its command, its environment and its config.
import { normalize } from "node:path";
import { placeOf } from "../config/config.js";
import type { Analysis } from "../diagnose/analyse.js";
import { environmentRows } from "../environment/rows.js";
import { configRows } from "../frameworks/config-summary.js";
import type { Basis } from "../proof/proof.js";
import { type CommandRecord, readRunFolder, runFolderOf } from "../runs/read.js";
import { shellWord } from "../text/words.js";
import type { PlacedCommand } from "./command.js";
import type { Command, Table } from "./result.js";

const MOST_ENVIRONMENTS = 3;

/** What `firstfault run` recorded of the attempt that was judged: of several tasks, the one with the fault. */
export function recordOf({ logs, timeline, verdict: { fault } }: Analysis): CommandRecord | undefined {
  const files = [fault?.file ?? [], timeline.logs.map(({ file }) => file)].flat().map((file) => normalize(file));
  const folder = runFolderOf(files[0] ?? logs[0]?.name ?? "");
  const parts = (folder === null ? [] : (readRunFolder(folder)?.attempts ?? [])).flatMap((attempt) => attempt.parts);
  return files.flatMap((name) => parts.filter(({ log, file }) => log === name || file === name))[0];
}

export function recordedCommand({ command, file }: CommandRecord): Command {
  return { text: command.map(shellWord).join(" "), source: file };
}

export function recordedEnvironment({ environment, variables, file }: CommandRecord): Table[] {
  const rows = [...(environment ? environmentRows(environment) : []), ...Object.entries(variables)];
  return rows.length > 0 ? [{ source: file, rows: [...new Map(rows)] }] : [];
}

/** Of a log with several runs, the last one's command comes last. */
export function printedCommand({ logs, timeline }: Analysis, printed: readonly PlacedCommand[]): Command | null {
  const judged = logs.filter(({ name }) => timeline.logs.some(({ file }) => file === name));
  const files = new Set(judged.flatMap(({ pieces }) => pieces.map(({ file }) => file)));
  const [best] = printed
    .filter(({ file }) => files.has(file))
    .sort((a, b) => a.remoteness - b.remoteness || b.line - a.line);
  return best ? { text: best.text, source: placeOf(best) } : null;
}

/** Never this machine's, which need not be the one that the run had. */
export function printedEnvironments({ environments }: Analysis): Table[] {
  const tables = environments.map((environment) => ({
    source: environment.at ? placeOf(environment.at) : "the log",
    rows: environmentRows(environment),
  }));
  const distinct = new Map(tables.filter(({ rows }) => rows.length > 0).map((table) => [table.rows.join(), table]));
  return [...distinct.values()].slice(0, MOST_ENVIRONMENTS);
}

export function configOf(basis: Basis | undefined): Table | null {
  const rows = basis ? configRows(basis.config) : [];
  if (!basis || rows.length === 0) return null;
  return { source: basis.config.file, rows: rows.map(({ key, value }) => [key, value]) };
}
