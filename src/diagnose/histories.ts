// Gives each log the histories of its run. A run of which there is no log gets a summary of its own, as if it had one.
import { dirname, relative, sep } from "node:path";
import { InputError } from "../errors.js";
import type { HistoryFile } from "../histories/formats.js";
import { readHistories } from "../histories/read.js";
import { runsAmong, runWith } from "../histories/runs.js";
import { consoleOf } from "../histories/wandb.js";
import { ProgressTracker, type RunProgress } from "../parse/progress/tracker.js";
import type { LogSummary } from "../parse/read-log.js";
import { SecretWatch } from "../parse/secret-watch.js";
import { type ReadLogs, readLogs } from "../read/read-logs.js";
import type { Rule } from "../rules/rule.js";
import { runFolderOf } from "../runs/read.js";
import type { History } from "../series/history.js";
import { lossesOf, NO_SERIES, type Point, type Series } from "../series/series.js";
import { levelOf } from "../series/statistics.js";
import { lastRunOf } from "../verdict/runs.js";
import { judge } from "../verdict/verdict.js";
import { splitIntoJobs } from "./jobs.js";

type Run = History[];

const LEAST_CURVE = 3;

const seriesOf = ({ runs }: LogSummary): Series => runs.at(-1)?.progress.series ?? NO_SERIES;
const lastOf = ({ series }: History): Point | undefined => (series.tracks.loss ?? series.tracks.reward)?.points.at(-1);
const newest = (runs: readonly Run[]): Run | undefined =>
  runs
    .toSorted((a, b) => Math.max(...a.map((each) => each.modified)) - Math.max(...b.map((each) => each.modified)))
    .at(-1);

const isConsoleOf = ({ name }: LogSummary, run: Run): boolean =>
  run.some(({ format, home }) => format === "wandb" && relative(home, name).split(sep)[0] === "files");

/** Whether the last losses are of one size, or the log shows none. */
function endsAtOneLevel(log: LogSummary, run: Run): boolean {
  const level = (series: Series): number => levelOf(lossesOf(series).slice(-5));
  const own = level(seriesOf(log));
  const fits = (other: number): boolean =>
    Number.isFinite(own) ? Math.abs(own - other) <= 0.3 * Math.abs(own) : !Number.isFinite(other);
  return lossesOf(seriesOf(log)).length === 0 || run.some(({ series }) => fits(level(series)));
}

/** A log may print a running mean where the history has single losses. Then only how both end can be compared. */
function endsAlike(log: LogSummary, run: Run): boolean {
  const { step, epoch } = lossesOf(seriesOf(log)).at(-1) ?? {};
  const isNear = (a?: number | null, b?: number | null): boolean => !!a && !!b && Math.abs(a - b) <= 1 + 0.02 * a;
  return run.some((history) => {
    const last = lastOf(history);
    return (
      isNear(step, last?.step) ||
      isNear(epoch, last?.epoch) ||
      (history.totalEpochs !== null && isNear(epoch, last?.step))
    );
  });
}

function ownersOf(logs: readonly LogSummary[], runs: readonly Run[], isOneJob: boolean): Map<LogSummary, Run> {
  const owners = new Map<LogSummary, Run>();
  for (const log of logs) {
    const run = runs.find((each) => isConsoleOf(log, each)) ?? runWith(seriesOf(log), log.name, runs);
    if (run) owners.set(log, run);
  }
  const free = runs.filter((run) => ![...owners.values()].includes(run));
  for (const log of logs.filter((each) => !owners.has(each))) {
    const hasCurve = lossesOf(seriesOf(log)).length >= LEAST_CURVE;
    const fitting = free.filter((run) => endsAtOneLevel(log, run));
    const beside = fitting.filter((run) => run.some(({ home }) => home === dirname(log.name)));
    const alike = (isOneJob ? fitting : beside).filter((run) => endsAlike(log, run));
    const run = hasCurve
      ? alike.length === 1
        ? alike[0]
        : undefined
      : newest(isOneJob && owners.size === 0 ? fitting : beside);
    if (run) owners.set(log, run);
  }
  return owners;
}

function progressOf(run: Run): RunProgress {
  const [history] = run.toSorted((a, b) => (lastOf(b)?.at ?? 0) - (lastOf(a)?.at ?? 0));
  const blank = new ProgressTracker().summary();
  const last = history && lastOf(history);
  if (!last) return blank;
  const planned = (key: "totalSteps" | "totalEpochs"): number | null => run.find((each) => each[key])?.[key] ?? null;
  const { step, epoch } = last;
  const position = { line: 0, step, epoch, totalSteps: planned("totalSteps"), totalEpochs: planned("totalEpochs") };
  return { ...blank, position, moment: { advances: 1, step, epoch, phase: "training", trained: true } };
}

/** A .wandb file also holds what the run printed. */
async function summaryOf(run: Run, root: string, rules: readonly Rule[]): Promise<LogSummary> {
  const { file: name, modified, format } = run.find((each) => each.format === "wandb") ?? (run[0] as History);
  if (format === "wandb") {
    const origin = { kind: "pipe", path: name, text: consoleOf(name) } as const;
    const read = await readLogs([{ name, size: null, modified, root, origin }], rules).catch((error) => {
      if (error instanceof InputError) return null;
      throw error;
    });
    const [log] = read?.logs ?? [];
    const last = log?.runs.at(-1);
    if (last && !last.progress.position && last.groups.length === 0) last.progress = progressOf(run);
    if (log) return { ...log, isHistory: true };
  }
  const lines = { firstLine: 0, lastLine: 0, lastTextLine: 0, versionLines: [], looseLines: [], dropped: 0 };
  const unsaid = { groups: [], exits: [], startedRanks: [], endsInBar: false, dataBar: null, configDump: null };
  const runs = [{ ...lines, ...unsaid, progress: progressOf(run) }];
  const { credentials } = new SecretWatch();
  const pieces = [{ file: name, lines: 0 }];
  return { name, root, modified, pieces, skimmed: 0, notes: [], credentials, runs, forgottenRuns: 0, isHistory: true };
}

function withRun(log: LogSummary, histories: Run | undefined, notes: readonly string[]): LogSummary {
  const last = log.runs.at(-1);
  if (!last || !histories) return log;
  const own = notes.filter((note) => histories.some(({ files }) => files.some((file) => note.startsWith(file))));
  return { ...log, notes: [...log.notes, ...own], runs: log.runs.with(-1, { ...last, histories }) };
}

/** Throws InputError if there is no log, and no history that can be judged. */
export async function withHistories(
  read: ReadLogs,
  found: readonly HistoryFile[],
  rules: readonly Rule[],
): Promise<ReadLogs> {
  const { histories, skipped, notes } = readHistories(found);
  const runs = runsAmong(histories);
  const [job, another] = read.logs.length > 0 ? splitIntoJobs(read.logs, rules) : [];
  const owners = ownersOf(read.logs, runs, !another);
  const logs = read.logs.map((log) => withRun(log, owners.get(log), notes));
  // Whoever points at the folder of a crash asks about that, and not about the older runs in it.
  const isAboutLogs =
    read.logs.some(({ name }) => runFolderOf(name) !== null) ||
    (job && !another && judge(lastRunOf(job.logs, rules)).outcome === "failed");
  const roots = new Map(found.map(({ file, root }) => [file, root]));
  const owned = new Set(owners.values());
  for (const run of runs.filter((each) => !owned.has(each))) {
    const { file } = run[0] as History;
    const root = roots.get(file) ?? file;
    if (isAboutLogs && root !== file)
      skipped.push({ file, reason: "is another run's history; name it to have it read" });
    else logs.push(withRun(await summaryOf(run, root, rules), run, notes));
  }
  const [first] = [...skipped, ...read.skipped];
  if (logs.length === 0 && first)
    throw new InputError(`${found[0]?.root}: no logs found (${first.file}: ${first.reason})`);
  return { logs, skipped: [...read.skipped, ...skipped] };
}
