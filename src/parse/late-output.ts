// Under srun, Python holds back what `print` writes until a block is full or the process ends. So a failed step's log
// has the victims' last steps, or all of their output, below the first crash. These functions put that order right.
import type { Exit } from "./launcher-exits.js";
import type { LogRecord, Moment } from "./record.js";
import { recordsOf } from "./record-store.js";
import type { Run } from "./run-reader.js";

/** The most metric lines that fit the 8 KiB which a process holds back. */
const STEPS_HELD_BACK = 400;
/** A crash that names no rank is tied to srun's report only by standing this close above it. */
const LINES_TO_REPORT = 120;

const rankOf = ({ origin }: LogRecord): number | null => origin.rank ?? origin.task;
const isFatal = ({ handling }: LogRecord): boolean => handling === "fatal";

/** srun reports each task once, so a task that is reported again belongs to another step. */
function lastStepsExits(exits: readonly Exit[]): Exit[] {
  const tasks = new Set<number | null>();
  const before = exits.findLast(
    ({ launcher, origin: { task } }) => launcher !== "srun" || tasks.size === tasks.add(task).size,
  );
  // A launcher within the step runs Python unbuffered, and may start its ranks again.
  if (before && before.launcher !== "srun") return [];
  const earlierLine = before?.line ?? 0;
  return exits.filter(({ line }) => line > earlierLine);
}

/** Dates the ends of processes from `firstLine` on, and what was said of them, to `moment`. */
function endingAt(moment: Moment, run: Run, firstLine: number): Run {
  const isEnding = (record: LogRecord): boolean =>
    record.line >= firstLine && (isFatal(record) || (record.handling === "stated" && record.type === null));
  return {
    ...run,
    groups: run.groups.map((group) => ({
      ...group,
      records: group.records.map((record) => (isEnding(record) ? { ...record, moment } : record)),
    })),
    exits: run.exits.map((exit) => (exit.line >= firstLine ? { ...exit, advances: moment.advances } : exit)),
  };
}

/** Progress between a step's first death and srun's last report was made before that death. */
export function withLateStepsFirst(run: Run): Run {
  const { moment } = run.progress;
  const exits = lastStepsExits(run.exits);
  const [first] = exits;
  if (!first || moment.advances - (exits.at(-1)?.advances ?? 0) > 1) return run;
  const isRecent = (advances: number): boolean => moment.advances - advances <= STEPS_HELD_BACK * exits.length;
  if (!isRecent(first.advances)) return run;
  const earlierLine = run.exits.at(-exits.length - 1)?.line ?? 0;
  const tasks = new Set(exits.map(({ origin }) => origin.task));
  const isOfStep = (record: LogRecord): boolean =>
    rankOf(record) === null ? first.line - record.line <= LINES_TO_REPORT : tasks.has(rankOf(record));
  const crashes = recordsOf(run).filter(
    (record) => isFatal(record) && record.line > earlierLine && isRecent(record.moment.advances) && isOfStep(record),
  );
  const firstLine = crashes.reduce((least, { line }) => Math.min(least, line), first.line);
  return endingAt(moment, run, firstLine);
}

function crashedRanks(run: Run): number[] {
  return recordsOf(run).flatMap((record) => (isFatal(record) ? (rankOf(record) ?? []) : []));
}

/** Whether `later`, which opens as `earlier` did, is only further ranks of the same run: no process ends in both. */
export function isOtherRanks(later: Run, earlier: Run): boolean {
  const exits = [...earlier.exits, ...later.exits];
  if (later.progress.moment.advances > STEPS_HELD_BACK || lastStepsExits(exits).length < exits.length) return false;
  const ended = new Set([...crashedRanks(earlier), ...earlier.exits.map(({ origin }) => origin.task)]);
  const crashed = crashedRanks(later);
  const areNamed = ended.size > 0 && (crashed.length > 0 || (earlier.exits.length > 0 && later.exits.length > 0));
  return areNamed && !crashed.some((rank) => ended.has(rank));
}

/** One run from the output of two sets of its ranks. */
export function joined(earlier: Run, later: Run): Run {
  const { progress, endsInBar } = later.progress.moment.advances > earlier.progress.moment.advances ? later : earlier;
  const whole = {
    ...earlier,
    lastLine: later.lastLine,
    lastTextLine: later.lastTextLine,
    groups: [...earlier.groups, ...later.groups],
    dropped: earlier.dropped + later.dropped,
    exits: [...earlier.exits, ...later.exits],
    configDump: earlier.configDump ?? later.configDump,
    progress,
    endsInBar,
  };
  const firstCrash = recordsOf(earlier).reduce(
    (least, record) => (isFatal(record) ? Math.min(least, record.line) : least),
    earlier.exits[0]?.line ?? later.firstLine,
  );
  return endingAt(progress.moment, whole, firstCrash);
}
