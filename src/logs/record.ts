import type { Phase } from "../causes/evidence.js";
import type { Origin } from "../text/prefixes.js";

export { NO_ORIGIN, type Origin } from "../text/prefixes.js";

/** How far the run had come when a line was printed. */
export interface Moment {
  /** How often the run had moved forward. Two moments with the same count have no progress between them. */
  advances: number;
  step: number | null;
  epoch: number | null;
  phase: Phase | null;
  trained: boolean;
}

/** One line of a log, without its prefixes. */
export interface Line {
  number: number;
  text: string;
  origin: Origin;
  /** Equal for the lines of one process, as far as their prefixes tell. */
  lane: string;
  /** Whether a timestamp was among the prefixes. */
  stamped: boolean;
  moment: Moment;
}

export interface Frame {
  path: string;
  line: number | null;
  function: string;
  source: string;
}

/** One exception of a chain, or one log line. */
export interface Statement {
  line: number;
  /** The first line is the headline. */
  message: string;
  exception: string | null;
  /** Outermost first. */
  frames: Frame[];
  nativeFrames: string[];
}

/**
 * What the way a record was printed says about its process.
 * - fatal: an uncaught exception or an abort
 * - caught: a traceback that a handler printed, after which the program may have gone on or exited
 * - stated: a line with no stack
 * - aside: raised in a thread, a destructor or an exit hook
 * - handled: printed as a warning
 */
export type Standing = "fatal" | "caught" | "stated" | "aside" | "handled";

export interface LogRecord extends Statement {
  /** The exceptions that this one was raised from, oldest first. */
  chain: Statement[];
  standing: Standing;
  origin: Origin;
  lane: string;
  moment: Moment;
}

/** The type of an exception whose traceback ends before naming it. */
export const CUT_OFF = "(cut off)";

export function headline({ message }: Statement): string {
  const [first = "", ...rest] = message.split("\n");
  const next = /:\s*$/.test(first) ? rest.find((line) => /\w/.test(line)) : undefined;
  return next ? `${first.trim()} ${next.trim()}` : first.trim();
}

/** Text without what differs between two printings of the same thing: counters, sizes, addresses and times. */
export function shapeOf(text: string): string {
  return text.replace(/0x[\da-f]+|\d+/gi, "#");
}
