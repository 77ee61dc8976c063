import type { Diagnosis } from "../advice/diagnosis.js";
import { shapeOf } from "../parse/record.js";
import type { Outcome } from "./attempt.js";
import { timeOf } from "./resume/places.js";

/** A failed attempt. */
export interface Failure {
  outcome: Outcome;
  /** Null if the analysis failed. */
  diagnosis: Diagnosis | null;
}

const FIRST_PAUSE_SECONDS = 2;
const LONGEST_PAUSE_SECONDS = 300;
/** A job dies of these because somebody wanted it to. */
const DELIBERATE = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGPIPE", "SIGUSR1", "SIGUSR2"];

export function pauseBefore(restart: number): number {
  return Math.min(FIRST_PAUSE_SECONDS * 2 ** (restart - 1), LONGEST_PAUSE_SECONDS);
}

export function wasEndedOnPurpose({ signal, record }: Outcome): boolean {
  return record.ending.received.length > 0 || DELIBERATE.includes(signal ?? "");
}

/** Why running the same command again is pointless, if it is. */
export function reasonItRecurs({ diagnosis }: Failure): string | null {
  const [best] = diagnosis?.causes ?? [];
  // For an error that no rule knows, the hints may leave no more than a guess.
  const isGuess = best?.certainty === "possible" && best.rules.every((id) => id.startsWith("general/"));
  if (!best || diagnosis?.retry !== "useless" || isGuess) return null;
  return best.certainty === "possible"
    ? "each cause that fits will recur"
    : `${best.id} will recur until it is fixed (${best.headline})`;
}

/** An earlier checkpoint is no way out either: with the same settings it would diverge again. */
export function reasonItIsSpoilt(
  { outcome: { divergedAfter } }: Failure,
  checkpoint: string | undefined,
): string | null {
  if (!checkpoint || divergedAfter === null || timeOf(checkpoint) <= divergedAfter) return null;
  return `${checkpoint} was written after the loss began to diverge; resume from an earlier one with a lower learning rate`;
}

function faultOf({ diagnosis, outcome }: Failure): string {
  const { status, lastLine } = outcome.record.ending;
  const cause = diagnosis?.causes[0]?.id;
  return `${status} ${cause ?? shapeOf(lastLine)} ${shapeOf(diagnosis?.firstFault?.text ?? "")}`;
}

/** The script looked for something that the checkpoint does not hold, which says nothing against the file. */
const MISMATCH =
  /\b(?:Key|Attribute|Type|Index)Error\b|Error\(s\) in loading state_dict|Weights only load failed|unrecognized arguments/;

export function isMismatch({ diagnosis, outcome }: Failure): boolean {
  return MISMATCH.test(`${diagnosis?.firstFault?.text}\n${outcome.record.ending.lastLine}`);
}

export function isUnreadable(failure: Failure): boolean {
  return failure.diagnosis?.causes[0]?.id === "checkpoint.corrupt" && !isMismatch(failure);
}

export const isSameFault = (a: Failure, b: Failure): boolean => faultOf(a) === faultOf(b);

/** Whether an attempt met the fault of the one before without getting any further. */
export function isStuck(failure: Failure, previous: Failure | undefined, hasSavedSince: boolean): boolean {
  if (!previous || hasSavedSince || !isSameFault(failure, previous)) return false;
  return !failure.outcome.course.hasPassed(previous.outcome.course);
}
