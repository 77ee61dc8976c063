// Tells apart the runs in one job's logs: the attempts of an elastic restart, which have files of their own; the
// stretches at whose banners the reader has cut each file; and runs that only a crash and a fresh start set apart.
import { attemptOf } from "../parse/file-origin.js";
import type { LogSummary } from "../parse/read-log.js";
import { CUT_OFF } from "../parse/record.js";
import type { Rule } from "../rules/rule.js";
import { markCutShort } from "./cut-short.js";
import { blamesPeers, isCrash, isFailure, isOwnFailure, type Observation, type Timeline } from "./observation.js";
import { markOutlivedAcrossProcesses, restartedAfter } from "./outliving.js";
import { timelineOf } from "./timeline.js";

export interface NamedRun {
  name: string;
  timeline: Timeline;
}

export const MOST_EARLIER_RUNS = 8;
const EARLIER = "earlier run";
const INTERPRETER = /[\\/]python(\d\.\d+)[\\/]/;

function interpreterOf({ record }: Observation): string | undefined {
  return record.frames.map(({ path }) => INTERPRETER.exec(path)?.[1]).findLast(Boolean);
}

/** One job does not run on two versions of Python, and a process that crashed neither trains on nor crashes again. */
function startsAnotherRun(later: Observation, earlier: Observation, isOneProcess: boolean): boolean {
  const [before, after] = [interpreterOf(earlier), interpreterOf(later)];
  if (before && after && before !== after) return true;
  const trainedBetween = later.record.moment.advances - earlier.record.moment.advances >= 2;
  const bothEndMain = [earlier, later].every(
    ({ record }) => record.frames[0]?.function === "<module>" && record.type !== CUT_OFF,
  );
  if (!isCrash(earlier) || !isCrash(later) || later.record.lane !== earlier.record.lane) return false;
  return trainedBetween || (isOneProcess && bothEndMain);
}

/** The line at which the run that `crash` ended gave way to another, if one followed with no banner. */
function endOfRun(crash: Observation, later: readonly Observation[], isOneProcess: boolean): number | null {
  const successor = later.find(
    (observation) =>
      observation.record.frames.length > 0 &&
      isOwnFailure(observation) &&
      startsAnotherRun(observation, crash, isOneProcess),
  );
  if (!successor && !(isCrash(crash) && restartedAfter(crash.record, crash.log.run))) return null;
  const afterProgress = later.find(({ record }) => record.moment.advances - crash.record.moment.advances >= 2);
  return Math.min(
    successor?.record.line ?? Number.POSITIVE_INFINITY,
    afterProgress?.record.line ?? Number.POSITIVE_INFINITY,
  );
}

/** Ranks print the same crash one right after another. Runs print something between. */
function isPrintedAtOnce({ count, lastLine, record }: Observation): boolean {
  const linesOfOne = 3 * record.frames.length + record.message.split("\n").length + 1;
  return count > 1 && lastLine - record.line <= (count - 1) * linesOfOne;
}

function showsOneProcess(observations: readonly Observation[]): boolean {
  const log = observations[0]?.log;
  if (!log || log.ranks.owner !== null) return true;
  const showsPeers = (each: Observation): boolean =>
    each.rank !== null || (isFailure(each) && (blamesPeers(each) || (isCrash(each) && isPrintedAtOnce(each))));
  return log.run.exits.length === 0 && !observations.some(showsPeers);
}

/** The observations of one file that belong to earlier runs, where no banner sets those apart. */
function unannouncedRuns(observations: readonly Observation[]): Observation[][] {
  const isOneProcess = showsOneProcess(observations);
  const runs: Observation[][] = [];
  const [taken, judged] = [new Set<Observation>(), new Set<string>()];
  observations.forEach((crash, index) => {
    const endsRun = isCrash(crash) || (!crash.wasOutlived && crash.record.frames.length > 0 && isOwnFailure(crash));
    if (!endsRun || taken.has(crash)) return;
    const kind = `${crash.record.lane === ""} ${interpreterOf(crash)} ${crash.record.moment.advances}`;
    if (crash.record.lane !== "" && judged.has(kind)) return;
    judged.add(kind);
    const end = endOfRun(crash, observations.slice(index + 1), isOneProcess);
    if (end === null) return;
    const own = observations.filter(
      (each) =>
        !taken.has(each) && each.record.line < end && each.record.moment.advances >= crash.record.moment.advances,
    );
    for (const each of own) taken.add(each);
    runs.push(own);
  });
  return runs;
}

/** The run that is `back` banners before the last in each file, and those that lie unannounced within that stretch. */
function stretchOf(
  logs: readonly LogSummary[],
  back: number,
  rules: readonly Rule[],
): { last: Timeline; before: Timeline[] } {
  const whole = timelineOf(
    logs.flatMap(({ name, runs }) => {
      const run = runs.at(-back - 1);
      return run ? { file: name, run } : [];
    }),
    rules,
  );
  const byLog = new Map(whole.logs.map((log): [unknown, Observation[]] => [log, []]));
  for (const observation of whole.observations) byLog.get(observation.log)?.push(observation);
  const earlier = [...byLog.values()].flatMap(unannouncedRuns);
  const taken = new Set(earlier.flat());
  const last = { ...whole, observations: whole.observations.filter((each) => !taken.has(each)) };
  markOutlivedAcrossProcesses(last);
  markCutShort(last);
  const before = earlier
    .slice(-MOST_EARLIER_RUNS)
    .map((own) => ({ ...whole, observations: own.map((each) => ({ ...each, wasOutlived: false })) }));
  return { last, before };
}

/** The files of the last attempt, and those that belong to none. */
function currentFiles(logs: readonly LogSummary[]): LogSummary[] {
  const latest = Math.max(...logs.map(({ name }) => attemptOf(name) ?? 0));
  return logs.filter(({ name }) => (attemptOf(name) ?? latest) === latest);
}

export function lastRunOf(logs: readonly LogSummary[], rules: readonly Rule[]): Timeline {
  return stretchOf(currentFiles(logs), 0, rules).last;
}

/** The run to judge, and those before it, oldest first. */
export function runsOf(logs: readonly LogSummary[], rules: readonly Rule[]): { last: Timeline; earlier: NamedRun[] } {
  const { last, before } = stretchOf(currentFiles(logs), 0, rules);
  const attempts = [...new Set(logs.flatMap(({ name }) => attemptOf(name) ?? []))].sort((a, b) => a - b);
  const ofAttempt = (attempt: number): NamedRun => ({
    name: `attempt ${attempt}`,
    timeline: lastRunOf(
      logs.filter(({ name }) => attemptOf(name) === attempt),
      rules,
    ),
  });
  if (attempts.length > 1) return { last, earlier: attempts.slice(-MOST_EARLIER_RUNS - 1, -1).map(ofAttempt) };
  // The ranks' files hold the same runs, counted from the end.
  const depth = Math.max(0, ...logs.map(({ runs }) => runs.length - 1));
  const announced = Array.from({ length: depth }, (_, index) => stretchOf(logs, depth - index, rules).last);
  const earlier = [...announced, ...before].slice(-MOST_EARLIER_RUNS);
  return { last, earlier: earlier.map((timeline) => ({ name: EARLIER, timeline })) };
}
