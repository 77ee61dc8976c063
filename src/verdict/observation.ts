import { type Phase, type Quote, STRENGTH } from "../causes/evidence.js";
import { isSystemLog } from "../parse/file-origin.js";
import { headline, type LogRecord, type Raised } from "../parse/record.js";
import type { RecordGroup } from "../parse/record-store.js";
import type { Run } from "../parse/run-reader.js";
import type { Interpreter, Meaning } from "../rules/meaning.js";
import { clipped } from "../text/words.js";
import type { Process, RankResolver } from "./ranks.js";

/** One run as one file shows it. */
export interface RunLog {
  file: string;
  run: Run;
  ranks: RankResolver;
}

/** A record with its meaning and its place in the job. The counts are those of all the printings that it stands for. */
export interface Observation extends Process, Omit<RecordGroup, "records"> {
  log: RunLog;
  record: LogRecord;
  meaning: Meaning;
  /** The other links of its chain. */
  links: Meaning[];
  phase: Phase | null;
  /** Whether the run went on after it. */
  wasOutlived: boolean;
  /** Whether it is a traceback that has lost its error, and may be a victim's. */
  wasCutShort: boolean;
}

/** All that the logs show of one run. */
export interface Timeline {
  logs: RunLog[];
  /** File by file, in the order printed. Clocks are not compared, since those of a cluster disagree. */
  observations: Observation[];
  interpreter: Interpreter;
}

export const LONGEST_QUOTE = 600;

export function quoteOf({ log, meaning }: Observation, raised: Raised = meaning.raised): Quote {
  return { file: log.file, line: raised.line, text: clipped(headline(raised), LONGEST_QUOTE) };
}

export function matchesRule({ meaning }: Observation, id: string): boolean {
  return meaning.matches.some(({ rule }) => rule.id === id);
}

export function isFailure({ meaning: { role }, record }: Observation): boolean {
  return role !== "clue" && role !== "harmless" && record.handling !== "warning";
}

/** Programs log all sorts of things as errors. */
export function isChatter({ meaning, record }: Observation): boolean {
  return !meaning.isKnown && record.handling === "incidental" && record.frames.length === 0;
}

/** The failures that no progress followed, less those that were cut too short to tell anything. */
export function liveFailures({ observations }: Timeline): Observation[] {
  return observations.filter((each) => !each.wasOutlived && !each.wasCutShort && isFailure(each));
}

export function isCrash(observation: Observation): boolean {
  return observation.record.handling === "fatal" && isFailure(observation) && observation.meaning.role !== "cascade";
}

/** A scheduler or a user also stops a job that had already failed. */
export function isOutsideStop({ meaning }: Observation): boolean {
  return meaning.suggestions[0]?.cause.startsWith("scheduler.") === true;
}

/** A launcher sends SIGTERM to the ranks that are left, whatever happened. */
export function isCleanUp(observation: Observation): boolean {
  const { role, suggestions } = observation.meaning;
  return role === "cascade" && isOutsideStop(observation) && suggestions[0]?.certainty === "possible";
}

/** Whether a line only says that a process was told to stop, as launchers do to the ranks that are left. */
export function isStop({ meaning }: Observation): boolean {
  return meaning.role === "cascade" && meaning.suggestions[0]?.matches[0]?.rule.id === "launchers/child-terminated";
}

/** The live failures, less the stops that a launcher dealt out itself once another of its processes had failed. */
export function unprovokedFailures(timeline: Timeline): Observation[] {
  const live = liveFailures(timeline);
  const clearing = new Map<RunLog, Observation>();
  for (const each of live) if (matchesRule(each, "launchers/stopping-other-ranks")) clearing.set(each.log, each);
  const failedAt = new Map<RunLog, number>();
  for (const [log, { record }] of clearing) {
    const exit = log.run.exits.find(({ line }) => line > record.line);
    if (exit?.code) failedAt.set(log, exit.line);
  }
  return live.filter((each) => !isStop(each) || each.record.line <= (failedAt.get(each.log) ?? Infinity));
}

/** Whether the stack is a launcher's own, which says nothing of the code that failed. */
export function isLaunchers({ record }: Observation): boolean {
  return /ChildFailed|ProcessExited|CalledProcess|SignalException/.test(record.type ?? "");
}

export function comesFromKernel({ log, record }: Observation): boolean {
  return isSystemLog(log.file) || /^\[ *\d+\.\d{6}\] |^kernel: /.test(record.message);
}

/** What a rank says about its peers may only mean that one of them had died. */
export function blamesPeers({ meaning: { role, suggestions } }: Observation): boolean {
  const [best] = suggestions;
  return best?.cause.startsWith("distributed.") === true && (role !== "fault" || best.certainty !== "confirmed");
}

export function isOwnFailure(observation: Observation): boolean {
  return isFailure(observation) && observation.meaning.role !== "cascade" && !blamesPeers(observation);
}

export function sharesCause(a: Observation, b: Observation): boolean {
  return a.meaning.suggestions.some(({ cause }) => b.meaning.suggestions.some((other) => other.cause === cause));
}

/** How sure its best reading is, or 0 when it has none. */
export function strengthOf({ meaning: { suggestions } }: Observation): number {
  return suggestions[0] ? STRENGTH[suggestions[0].certainty] : 0;
}
