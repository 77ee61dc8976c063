// How a process ended. The logs, the run folder, Slurm and the flight recorder all tell it in this one form.
import type { Evidence } from "../causes/evidence.js";
import type { Observation, Timeline } from "./observation.js";
import type { Process } from "./ranks.js";
import type { Files, FirstFault } from "./results.js";

/**
 * - own: by a fault of its own
 * - killed: by a signal that nobody chose to send, or with its host
 * - stopped: because a person, a scheduler or a launcher wanted it to
 * - silent: it said nothing, and the others waited for it
 * - peer: it only lost the others, or waited for them
 */
export type EndingKind = "own" | "killed" | "stopped" | "silent" | "peer" | "finished";

/** Every way of ending, with its kind. An earlier one explains those below it, so the earliest is the first fault. */
const WAYS = {
  lostItsLoss: "own",
  ruined: "own",
  exitedWithZero: "finished",
  killedAfterCatching: "killed",
  raised: "own",
  stoppedByWatcher: "silent",
  raisedUnexplained: "own",
  lostItsHost: "killed",
  toldToStop: "stopped",
  inKernelLog: "killed",
  blamedPeers: "peer",
  killedWithCause: "killed",
  waitedForPeers: "peer",
  signalledWrapper: "stopped",
  exitedBySignal: "killed",
  cancelled: "stopped",
  crashed: "killed",
  lostAPeer: "peer",
  clearedAway: "stopped",
  mayHaveLostAPeer: "peer",
  endedByScheduler: "stopped",
  failedWithoutCause: "own",
  couldNotTrain: "own",
  exitedWithError: "own",
  completed: "finished",
} satisfies Record<string, EndingKind>;

export type Way = keyof typeof WAYS;

export interface Ending extends Process {
  kind: EndingKind;
  way: Way;
  /** The message in the logs that tells of it. */
  observation: Observation | null;
  /** Where it is told, if no message does. */
  place?: FirstFault;
  /** The ranks at fault, where comparing all of them has shown that. */
  guilty?: number[];
  /** What its source knows beyond the message. */
  evidence: Evidence[];
  /** These are told if it is the first fault. `description` stands in for a cause where none is known. */
  notes?: string[];
  description?: string;
}

export function ending(way: Way, known: Partial<Ending> = {}): Ending {
  return { kind: WAYS[way], way, rank: null, host: null, observation: null, evidence: [], ...known };
}

const PRECEDENCE = new Map(Object.keys(WAYS).map((way, index) => [way, index]));

export const precedenceOf = ({ way }: Ending): number => PRECEDENCE.get(way) ?? 0;

/** Among equals, the one that is listed first. */
export function firstAmong(endings: readonly Ending[]): Ending | null {
  return endings.reduce<Ending | null>(
    (best, each) => (best && precedenceOf(best) <= precedenceOf(each) ? best : each),
    null,
  );
}

/** What a source is told: the logs, and the ending that explains most so far. */
export interface Known {
  timeline: Timeline;
  first: Ending | null;
  /** Whether the logs show the run's last step or its closing line. */
  hasFinished: boolean;
}

export interface Told {
  endings: Ending[];
  /** These are told whichever ending is first. */
  notes?: string[];
  /** The files that it read, or passed over. */
  files?: Files;
  /** The host on which a file was written. */
  hostOf?: (file: string) => string | null;
}

/** Anything but a message that shows how processes ended. */
export type EndingSource = (known: Known) => Told;
