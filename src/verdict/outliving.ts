// An error that its process outlived, or kept outliving, is no ending.
import { type Exit, SIGBUS, SIGKILL, SIGSEGV, SIGTERM } from "../parse/launcher-exits.js";
import { CUT_OFF, type LogRecord } from "../parse/record.js";
import type { Run } from "../parse/run-reader.js";
import type { Frame } from "../parse/stacks/frame.js";
import { reachesEntry } from "../parse/stacks/handling.js";
import type { Origin } from "../text/prefixes.js";
import {
  comesFromKernel,
  isChatter,
  isCrash,
  isFailure,
  isOutsideStop,
  isOwnFailure,
  liveFailures,
  type Observation,
  type Timeline,
} from "./observation.js";

/** A bar is painted once more as it closes, so one step forward proves nothing. */
const ADVANCES_NEEDED = 2;
/** A dying process may flush its output after its traceback, and the other ranks go on for a moment. */
const LINES_AFTER_DEATH = 120;
/** Where no progress is recognised, this much further output shows that the program went on. */
const QUIET_LINES = 300;
/** A program that is still retrying prints nothing else. */
const QUIET_LINES_AFTER_RETRY = 3;
/** How far the other ranks, or a loader's queue, can carry a job after a crash that no prefix ties to a rank. */
const STEPS_ON_MOMENTUM = 10;
/** An error that the run has got past this often is a habit. */
const HABIT = 3;
const FATAL_SIGNALS = [SIGBUS, SIGKILL, SIGSEGV];

function advancesSince(advances: number, run: Run): number {
  return run.progress.moment.advances - advances;
}

/** The exits after which the run did not go on. */
export function finalExits(run: Run): Exit[] {
  return run.exits.filter(({ advances }) => advancesSince(advances, run) < ADVANCES_NEEDED);
}

/** Whether the job was started again after this record, with no banner to say so. */
export function restartedAfter({ line, moment, frames }: LogRecord, run: Run): boolean {
  // In a paste that lost its newlines, what follows a traceback shares its line.
  const firstAfter = frames.length > 0 ? line : line + 1;
  const ledOn = (turn: { line: number; advances: number } | null): boolean =>
    turn !== null &&
    turn.line >= firstAfter &&
    turn.advances >= moment.advances &&
    advancesSince(turn.advances, run) >= ADVANCES_NEEDED;
  return ledOn(run.progress.wentBack) || run.exits.some(ledOn);
}

export function hasEnded({ progress }: Run): boolean {
  return progress.endLine !== null || progress.isComplete;
}

/** A handler at the top of a script prints the same traceback as a crash does. Nothing else prints these. */
function isSurelyFatal({ handling, frames, lane }: LogRecord): boolean {
  return handling === "fatal" && (lane !== "" || frames[0]?.function !== "<module>");
}

/** Frames that have lost their header count as fatal too, but may be what is left of a caught error. */
function endedItsProcess({ handling, frames: [top], nativeFrames, type }: LogRecord): boolean {
  return handling === "fatal" && (top ? reachesEntry(top) : nativeFrames.length > 0 || type !== CUT_OFF);
}

function quietLinesFor({ meaning, record }: Observation): number {
  if (meaning.matches.some(({ rule }) => rule.retries)) return QUIET_LINES_AFTER_RETRY;
  return meaning.isKnown || record.frames.length > 0 ? QUIET_LINES : QUIET_LINES / 10;
}

/** Whether the run went on after an observation. `lastTrouble` is the line of the last record that looks like a failure. */
function wentOnAfter(observation: Observation, lastTrouble: number): boolean {
  const { record } = observation;
  const { run } = observation.log;
  const { lastAdvanceLine, endLine, isComplete, position } = run.progress;
  const advances = advancesSince(record.moment.advances, run);
  const endedAfter = (endLine ?? 0) > record.line;
  if (isOutsideStop(observation) && observation.meaning.role === "cascade" && isComplete && endLine !== null)
    return true;
  if (isSurelyFatal(record) || (isOutsideStop(observation) && record.handling === "stated")) {
    const wentOn = lastAdvanceLine - record.line > LINES_AFTER_DEATH || isComplete || endedAfter;
    return (advances >= ADVANCES_NEEDED && wentOn) || restartedAfter(record, run);
  }
  // A loader goes on for a few batches after its thread has died.
  const isPlain =
    record.handling !== "fatal" && record.handling !== "incidental" && lastTrouble <= observation.lastLine;
  const needed = (isPlain ? 1 : ADVANCES_NEEDED) + Number(run.endsInBar);
  if (advances >= needed || (advances > 0 && (endedAfter || isComplete))) return true;
  if (record.handling === "fatal") return false;
  if (record.handling === "incidental" || record.handling === "warning") return hasEnded(run);
  // Wrappers print "finished" after a crash too, so it counts only where the last step was reached.
  return (isComplete && endedAfter) || (position === null && run.lastLine - lastTrouble > quietLinesFor(observation));
}

/** Decides for the observations of one file, in the order printed. */
export function markOutlived(observations: readonly Observation[]): void {
  const troubles = observations.filter((each) => isFailure(each) && !isChatter(each));
  const lastTrouble = troubles.reduce((last, { lastLine }) => Math.max(last, lastLine), 0);
  for (const observation of observations) observation.wasOutlived = wentOnAfter(observation, lastTrouble);
}

/** torchrun's --tee, srun and mpirun pass on each process's lines apart, so they keep order only within a process. */
const isRelayed = ({ localRank, task }: Origin): boolean => localRank !== null || task !== null;

/** Whether the order of relayed lines is all that puts this observation after the job's last step. */
function mayHaveComeLate(observation: Observation): boolean {
  const { origin, handling, line } = observation.record;
  const { ranks } = observation.log.run.progress;
  if (handling === "fatal" || isOutsideStop(observation) || !isRelayed(origin)) return false;
  if (ranks.length === 0 || !ranks.every((each) => isRelayed(each.origin))) return false;
  // torchrun also relays a process's two streams apart, and would have reported one that failed.
  if (origin.localRank !== null && handling === "caught") return true;
  const own = ranks.filter((each) => each.origin.localRank === origin.localRank && each.origin.task === origin.task);
  return own.length === 0 || own.some((each) => each.line > line);
}

/** Standard error and most ranks show no progress of their own, so a file or a rank that reached the end speaks for them. */
function outliveWithTheJob(timeline: Timeline): void {
  const progressing = timeline.logs.filter(({ run }) => run.progress.position !== null);
  const jobEnded = progressing.length > 0 && progressing.every(({ run }) => hasEnded(run));
  const live = timeline.observations.filter(({ wasOutlived }) => !wasOutlived);
  if (!jobEnded || live.some((each) => each.meaning.role === "cascade" && !comesFromKernel(each))) return;
  for (const each of live)
    each.wasOutlived = each.log.run.progress.position === null && each.record.handling !== "fatal";
  const left = liveFailures(timeline).filter((each) => !isChatter(each));
  if (left.every(mayHaveComeLate)) for (const each of left) each.wasOutlived = true;
}

/** What an error shares with its repeats, even where a collector such as Ray's has dropped some of their lines. */
function traitsOf({ record: { type, frames, handling }, meaning }: Observation): string[] {
  if (frames.length === 0) return type === null || meaning.isKnown ? [] : [type];
  // A handler's traceback starts at its `try`, and what one handler catches fares alike.
  const places = handling === "fatal" ? frames : frames.slice(0, 1);
  return places.map(({ path, line }) => `${path}:${line}`);
}

/** A log may happen to end on an error that the program catches all the time. Only the job's death says otherwise. */
function outliveByHabit(timeline: Timeline): void {
  const outlived = new Map<string, number>();
  for (const each of timeline.observations) {
    const { type, frames } = each.record;
    const times = each.timesOutlived + Number(each.wasOutlived);
    if (times === 0 || type === null) continue;
    for (const trait of new Set([type, ...frames.map(({ path, line }) => `${path}:${line}`)]))
      outlived.set(trait, (outlived.get(trait) ?? 0) + times);
  }
  const isHabit = (each: Observation): boolean =>
    !endedItsProcess(each.record) && traitsOf(each).some((trait) => (outlived.get(trait) ?? 0) >= HABIT);
  const live = liveFailures(timeline).filter((each) => !isChatter(each));
  const others = live.filter((each) => !isHabit(each));
  if (others.length > 0 && !others.some(isOwnFailure)) return;
  for (const each of live) each.wasOutlived = isHabit(each);
}

const feedsTraining = ({ owner, zone }: Frame): boolean => owner === "user" || zone === "data";

/** The others may go on for long after one rank has died. Their end then shows that its crash was real. */
function reviveCrash(timeline: Timeline): void {
  const live = liveFailures(timeline).filter((each) => !isChatter(each));
  if (live.length === 0 || live.some((each) => isOwnFailure(each) && !isOutsideStop(each))) return;
  const mayHaveKilled = (each: Observation): boolean =>
    isCrash(each) ||
    (each.record.handling === "incidental" && each.record.frames.some(feedsTraining) && isOwnFailure(each));
  const crash = timeline.observations.findLast((each) => each.wasOutlived && mayHaveKilled(each));
  const isLabelled = crash?.record.lane !== "" && crash?.record.handling === "fatal";
  if (crash && (isLabelled || advancesSince(crash.record.moment.advances, crash.log.run) < STEPS_ON_MOMENTUM))
    crash.wasOutlived = false;
}

/** Settles what no one file or process could show by itself. */
export function markOutlivedAcrossProcesses(timeline: Timeline): void {
  outliveWithTheJob(timeline);
  outliveByHabit(timeline);
  reviveCrash(timeline);
}

/**
 * Whether Slurm only cleared away a step that had lost a task. `srun --kill-on-bad-exit` cancels the step at once, and
 * without it the other tasks may wait for a killed one until a person or the time limit ends the job.
 */
export function clearsFailedStep(observation: Observation): boolean {
  const { record, log } = observation;
  if (!isOutsideStop(observation) || !/CANCELLED AT(?!.*NODE FAILURE)/.test(record.message)) return false;
  const isSrunsOwn = /\bSTEP \S+ ON \S+ CANCELLED AT(?!.* DUE TO (?!TASK FAILURE))/.test(record.message);
  const failed = (code: number): boolean => (isSrunsOwn ? code !== SIGTERM : FATAL_SIGNALS.includes(code));
  return finalExits(log.run).some(
    ({ launcher, line, code }) => launcher === "srun" && line < record.line && code !== null && failed(code),
  );
}
