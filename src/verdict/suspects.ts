// Which of the failures that no progress followed could be the first fault at all.
import { STRENGTH } from "../causes/evidence.js";
import { complains, FAILED_OPERATOR, loggedError, saysFailed } from "../parse/error-lines.js";
import { CUT_OFF, LINES_OF_A_QUOTE, LOGGED } from "../parse/record.js";
import { isUserFrame } from "../parse/stacks/frame.js";
import {
  blamesPeers,
  comesFromKernel,
  isChatter,
  isOutsideStop,
  type Observation,
  sharesCause,
  strengthOf,
  type Timeline,
  unprovokedFailures,
} from "./observation.js";
import { hasEnded } from "./outliving.js";

/** How close a caught exception must stand to the crash to be taken for its reason. */
const NEARBY_LINES = 150;
const LAST_LINES = 3;
const MOST_HEADERS = 64;

/** An exception that was cut off, or an abort that nothing knows. */
function lacksMessage({ meaning: { raised, isKnown } }: Observation): boolean {
  return !isKnown && (raised.type === CUT_OFF || raised.type?.includes("::") === true);
}

/** Whether the log ends by saying that something failed. Words that point to a cause may stand a little higher. */
function endsTheLog({ record, meaning, log, lastLine }: Observation): boolean {
  // A program that logs an error again has got past it. TensorFlow's threads each report the same failure.
  const line = FAILED_OPERATOR.test(record.message) ? lastLine : record.line;
  const linesBelow = log.run.lastTextLine - line - (record.message.split("\n").length - 1);
  const showsStack = record.type === CUT_OFF || (record.type === LOGGED && record.nativeFrames.length > 0);
  if (linesBelow <= 0) return showsStack || loggedError(record.message) !== null || saysFailed(record.message);
  return linesBelow < LAST_LINES && meaning.suggestions.length > 0 && loggedError(record.message) !== null;
}

/** Whether someone quotes a complaint and nothing else, and its words point to a cause. */
function isQuotedAlone({ record, meaning, log: { run } }: Observation): boolean {
  const isAlone = run.lastTextLine <= LINES_OF_A_QUOTE && run.progress.position === null;
  return isAlone && meaning.suggestions.length > 0 && complains(record.message);
}

/** An error in a thread, a destructor or a logger fails a run only if it is a known fault or the rest of the log agrees. */
function canStandAlone(observation: Observation, failures: readonly Observation[]): boolean {
  const { meaning, record, log } = observation;
  if (record.handling !== "incidental") return true;
  if (failures.length > 0) {
    const isOnlyLead = (): boolean =>
      failures.every((other) => other.meaning.role === "cascade" || lacksMessage(other));
    return !isChatter(observation) || (meaning.suggestions.length > 0 && isOnlyLead());
  }
  const isCutHere = record.type === CUT_OFF && !record.moment.trained;
  const isInOwnCode = record.frames.some(isUserFrame) && !record.frames.some((frame) => frame.function === "__del__");
  const isLastWord = endsTheLog(observation) || isQuotedAlone(observation);
  return (meaning.isKnown || isInOwnCode || isCutHere || isLastWord) && !hasEnded(log.run);
}

/** A stack without a message says less than any line that names a cause. It still lends that line its frames. */
function withoutBareStacks(observations: readonly Observation[]): Observation[] {
  const namesCause = (observation: Observation): boolean =>
    observation.meaning.role === "cascade"
      ? strengthOf(observation) > STRENGTH.possible && !blamesPeers(observation) && !isOutsideStop(observation)
      : observation.meaning.isKnown || strengthOf(observation) > 0;
  return observations.some((observation) => !lacksMessage(observation) && namesCause(observation))
    ? observations.filter((observation) => !lacksMessage(observation))
    : [...observations];
}

/** A title or a logger may announce, or give the message of, an error that a traceback then shows in full. */
function withoutEchoes(observations: readonly Observation[]): Observation[] {
  const hasStack = ({ record }: Observation): boolean => record.frames.length + record.nativeFrames.length > 0;
  const wordings = ({ meaning }: Observation): string[] => meaning.matches.flatMap(({ rule }) => rule.keyword);
  const told = new Set(observations.filter(hasStack).flatMap(wordings));
  const isEcho = (observation: Observation): boolean =>
    observation.record.lane === "" &&
    !hasStack(observation) &&
    observation.meaning.isKnown &&
    wordings(observation).every((each) => told.has(each));
  const headers = observations.filter((each) => !hasStack(each) && !each.meaning.isKnown);
  const isHeader = ({ log, record }: Observation): boolean =>
    observations.some(
      (next) =>
        next.log === log &&
        next.record.lane === record.lane &&
        hasStack(next) &&
        next.record.moment.advances === record.moment.advances &&
        next.record.line > record.line &&
        next.record.line - record.line < NEARBY_LINES,
    );
  const titles = new Set(headers.slice(-MOST_HEADERS).filter(isHeader));
  return observations.filter((observation) => !isEcho(observation) && !titles.has(observation));
}

/** Nearly any two exceptions have a possible cause in common, which says nothing of whether one led to the other. */
function areBothGuesses(caught: Observation, crash: Observation): boolean {
  const isGuess = (each: Observation): boolean => !each.meaning.isKnown && strengthOf(each) <= STRENGTH.possible;
  return isGuess(caught) && isGuess(crash) && !lacksMessage(crash);
}

/** Programs log the errors that they get past, so a caught one gives way to a crash unless it explains that crash. */
function withoutPassingErrors(observations: readonly Observation[]): Observation[] {
  const crash = observations.find(({ record }) => record.handling === "fatal");
  const last = crash ?? observations.findLast(({ record }) => record.handling !== "incidental");
  if (!last) return [...observations];
  return observations.filter((observation) => {
    const { handling, type, line } = observation.record;
    if (observation === last || handling === "fatal" || (handling === "stated" && type === null)) return true;
    const isNearby = observation.log === last.log && last.record.line - line < NEARBY_LINES;
    if (handling === "stated") return isNearby || !crash;
    return (
      isNearby &&
      (sharesCause(observation, last)
        ? strengthOf(observation) >= strengthOf(last) && !areBothGuesses(observation, last)
        : observation.meaning.isKnown && !last.meaning.isKnown)
    );
  });
}

export function suspectsIn(timeline: Timeline): Observation[] {
  const all = unprovokedFailures(timeline);
  const failures = all.filter(({ record }) => record.handling !== "incidental");
  const live = withoutBareStacks(all.filter((observation) => canStandAlone(observation, failures)));
  const isInJob = (observation: Observation): boolean =>
    observation.meaning.role !== "cascade" && !comesFromKernel(observation);
  const kept = new Set(withoutPassingErrors(withoutEchoes(live.filter(isInJob))));
  return live.filter((observation) => kept.has(observation) || !isInJob(observation));
}
