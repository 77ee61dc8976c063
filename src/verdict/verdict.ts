// The one combiner of endings. The first fault is the ending that explains the others, whichever source told of it.
import type { Evidence } from "../causes/evidence.js";
import { fingerprint } from "../parse/record-store.js";
import { type Culprit, findCulprit, namedCulprit } from "./culprit.js";
import { curvesOf, type PlacedTrouble, troublesOf } from "./curves.js";
import { type Ending, type EndingSource, firstAmong, type Told } from "./ending.js";
import { faultOf, furthest } from "./fault-place.js";
import { logEvidence } from "./log-evidence.js";
import { isChatter, isCleanUp, isFailure, liveFailures, type Observation, type Timeline } from "./observation.js";
import { hasEnded } from "./outliving.js";
import { processEndings } from "./process-endings.js";
import { remarksOn } from "./remarks.js";
import type { Files, FirstFault, Outcome, Reach, Remark } from "./results.js";
import { hangInLogs } from "./sources/hangs.js";
import { recordedEnds } from "./sources/histories.js";
import { lostLoss } from "./sources/lost-loss.js";
import { ruin } from "./sources/ruin.js";

/** What became of one run. */
export interface Verdict {
  outcome: Outcome;
  /** Of each process that the logs or the other sources tell of. */
  endings: Ending[];
  /** The message that tells of the first fault. Null when the run did not fail, or no message does. */
  first: Observation | null;
  fault: FirstFault | null;
  /** What is known of a failure that no error message tells of, to stand in for a cause. */
  description?: string;
  evidence: Evidence[];
  /** Whether there are only histories, which seldom say how a run ended. */
  lacksLog: boolean;
  /** What is wrong with its curves, whether or not that is the first fault. */
  troubles: PlacedTrouble[];
  followed: Remark[];
  harmless: Remark[];
  survived: Remark[];
  reach: Reach | null;
  /** The first step that it logged a loss at, which for a resumed run is not 1. */
  firstStep: number | null;
  notes: string[];
  next: string[];
  /** Those that the sources outside the logs read. */
  files: Files;
}

export interface Sources {
  /** The files without text, which may be those of silent ranks. */
  emptyLogs?: readonly string[];
  /** What lies outside the logs. */
  outside?: readonly EndingSource[];
}

type Failure = Pick<Verdict, "first" | "fault" | "description" | "evidence" | "notes" | "next">;

const AFTER_TRAINING = "the training itself had finished: this failure came after it";

function hasFinished({ logs }: Timeline): boolean {
  const telling = logs.filter(({ run }) => run.progress.position !== null || hasEnded(run));
  return (
    telling.some(({ run }) => run.progress.endLine !== null) ||
    (telling.length > 0 && telling.every(({ run }) => hasEnded(run)))
  );
}

/** Other endings speak only for the causes that the first leaves open, unless they are of its kind or it leaves none. */
function evidenceFor(first: Ending, endings: readonly Ending[], timeline: Timeline): Evidence[] {
  const within =
    (evidence: readonly Evidence[]) =>
    (each: Evidence): boolean =>
      evidence.some(({ cause }) => cause === each.cause);
  const fromLogs = first.observation ? logEvidence(first.observation, timeline) : [];
  const stated = first.evidence.filter(({ stance, strength }) => stance === "supports" && strength === "confirmed");
  const own = [...first.evidence, ...(stated.length > 0 ? fromLogs.filter(within(stated)) : fromLogs)];
  const isBlank = own.length === 0 && first.observation?.record.handling !== "fatal";
  const others = endings
    // A job that has failed is stopped in the end, which says nothing of why it failed.
    .filter((each) => each !== first && (each.kind !== "stopped" || isBlank || first.kind === "stopped"))
    .flatMap(({ kind, evidence }) => (isBlank || kind === first.kind ? evidence : evidence.filter(within(own))));
  return [...own, ...others.filter((each) => each.stance === "supports" && !own.includes(each))];
}

/** A handler may print "finished" after a crash, and a trainer logs its time in any case, so steps must have led there. */
function cameAfterTraining({ log, record }: Observation): boolean {
  const { endLine, isComplete, position } = log.run.progress;
  const isAnnounced = endLine !== null && endLine < record.line && record.moment.phase === "teardown";
  return isAnnounced && (isComplete || position?.totalSteps == null || position.totalSteps === position.step);
}

function failureOf(first: Ending, endings: readonly Ending[], timeline: Timeline, told: readonly Told[]): Failure {
  const { observation, guilty, place, description, notes = [] } = first;
  const culprit: Culprit | null = guilty
    ? namedCulprit(guilty, timeline)
    : observation && findCulprit(observation, timeline);
  const found = observation && culprit ? faultOf(observation, timeline, culprit) : place;
  const named = culprit && { rank: culprit.rank, ranks: culprit.ranks, host: culprit.host };
  const fault = found && { ...found, ...named };
  const recordedHost = told.map(({ hostOf }) => fault && hostOf?.(fault.file)).find(Boolean) ?? null;
  return {
    first: observation,
    fault: fault
      ? { ...fault, host: (first.way === "lostItsHost" ? first.host : null) ?? fault.host ?? recordedHost }
      : null,
    description,
    evidence: evidenceFor(first, endings, timeline),
    notes: [
      ...(culprit?.notes ?? []),
      ...notes,
      ...(observation && cameAfterTraining(observation) ? [AFTER_TRAINING] : []),
    ],
    next: first.evidence.some(({ strength }) => strength === "confirmed") ? [] : (culprit?.next ?? []),
  };
}

function isWorthTelling(observation: Observation): boolean {
  return observation.meaning.role !== "cascade" && !isChatter(observation);
}

function followers(first: Observation | null, timeline: Timeline): Observation[] {
  const own = first && fingerprint(first.record);
  const isAfter = (each: Observation): boolean =>
    !first || each.log !== first.log || each.record.line >= first.record.line || each.meaning.role === "cascade";
  return liveFailures(timeline).filter(
    (each) =>
      isAfter(each) &&
      (each.meaning.role === "cascade" ? !isCleanUp(each) : isWorthTelling(each)) &&
      fingerprint(each.record) !== own,
  );
}

export function judge(timeline: Timeline, { emptyLogs = [], outside = [] }: Sources = {}): Verdict {
  const isFinished = hasFinished(timeline);
  const endings = processEndings(timeline);
  const troubles = troublesOf(timeline, isFinished);
  const told = [lostLoss, hangInLogs(emptyLogs), ...outside, recordedEnds, ruin(troubles)].map((source) => {
    const own = source({ timeline, first: firstAmong(endings), hasFinished: isFinished });
    // A later source has seen what the earlier ones told, so among equals it knows more.
    endings.unshift(...own.endings);
    return own;
  });
  const first = firstAmong(endings);
  const failure = first && first.kind !== "finished" ? failureOf(first, endings, timeline, told) : null;
  const passed = timeline.observations.filter(
    (each) => isFailure(each) && isWorthTelling(each) && (!failure || (each.wasOutlived && each !== failure.first)),
  );
  const position = furthest(timeline);
  const { notes, ...rest } = failure ?? { first: null, fault: null, evidence: [], notes: first?.notes ?? [], next: [] };
  return {
    outcome: failure ? "failed" : first || isFinished ? "finished" : "no-fault-seen",
    endings,
    lacksLog: timeline.logs.length > 0 && timeline.logs.every(({ run }) => run.histories && run.lastLine === 0),
    firstStep: curvesOf(timeline)[0]?.series.tracks.loss?.points[0]?.step ?? null,
    troubles,
    ...rest,
    followed:
      failure && (failure.first || first?.way === "lostItsLoss" || first?.way === "ruined")
        ? remarksOn(followers(failure.first, timeline))
        : [],
    harmless: remarksOn(timeline.observations.filter(({ meaning }) => meaning.role === "harmless")),
    survived: remarksOn(passed),
    reach: position && {
      step: position.step,
      totalSteps: position.totalSteps,
      epoch: position.epoch,
      totalEpochs: position.totalEpochs,
    },
    notes: [...notes, ...told.flatMap((each) => each.notes ?? [])],
    files: {
      read: told.flatMap(({ files }) => files?.read ?? []),
      skipped: told.flatMap(({ files }) => files?.skipped ?? []),
    },
  };
}
