import type { Phase } from "../causes/evidence.js";
import type { Origin } from "../text/prefixes.js";
import type { Frame } from "./stacks/frame.js";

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

/** One exception, or one log line that stands for a message by itself. */
export interface Raised {
  line: number;
  /** As printed, such as "torch.OutOfMemoryError". Null for a plain line. */
  type: string | null;
  /** "Type: text" with all its further lines, within a bound. */
  message: string;
  /** Outermost first. */
  frames: Frame[];
  nativeFrames: string[];
  /** The exception that this one was raised from, or that it wraps. */
  cause: Raised | null;
  /** Whether its message only passes that cause on, as those of Hydra, Inductor and JAX do. */
  isWrapper: boolean;
}

/**
 * What the way a record was printed says about its process.
 * - fatal: an uncaught exception or an abort
 * - caught: a traceback that a handler printed, after which the program may have gone on or exited
 * - stated: a line with no stack
 * - incidental: raised in a thread, a destructor or an exit hook, or only logged as an error
 * - warning: printed as a warning, or quoted from a sample
 */
export type Handling = "fatal" | "caught" | "stated" | "incidental" | "warning";

/** A message, with who printed it and when. */
export interface LogRecord extends Raised {
  handling: Handling;
  origin: Origin;
  lane: string;
  moment: Moment;
}

/** The type of an exception whose traceback ends before naming it. */
export const CUT_OFF = "(cut off)";
/** The type of an error that was logged, not raised. */
export const LOGGED = "(logged)";

/** An exception and its causes, the outermost first. */
export function chainOf(raised: Raised): Raised[] {
  return raised.cause ? [raised, ...chainOf(raised.cause)] : [raised];
}

export function headline({ message }: Raised): string {
  const [first = "", ...rest] = message.split("\n");
  const next = /:\s*$/.test(first) ? rest.find((line) => /\w/.test(line)) : undefined;
  return next ? `${first.trim()} ${next.trim()}` : first.trim();
}

/** Text without what differs between two printings of the same thing: counters, sizes, addresses and times. */
export function shapeOf(text: string): string {
  return text.replace(/0x[\da-f]+|\d+/gi, "#");
}

/** An input of so few lines is a message that someone quotes, and no log. */
export const LINES_OF_A_QUOTE = 4;
