import type { AdviceLine } from "../advice-line.js";
import type { Retry } from "../evidence.js";
import type { CauseId } from "../ids.js";

export interface Link {
  title: string;
  url: string;
}

/** The texts are plain, except that code stands between backticks. */
export interface Cause {
  /** A short lower-case clause that stands alone after "id (likely): ". */
  headline: string;
  meaning: string;
  /** One-line steps, the best first: a diagnosis shows only the first few. */
  fix: string[];
  /** The one quick experiment that decides for or against this cause. */
  test: string;
  /** `run --restarts` acts on this, so "useless" is only for a cause that a resume will meet again. */
  retry: Retry;
  /** The causes that it can look like from inside the job. */
  surfacesAs?: CauseId[];
  links: Link[];
}

/** A cause as it is written. The manual shows all its lines, and a diagnosis those that fit the run. */
export interface Entry extends Omit<Cause, "fix"> {
  fix: AdviceLine[];
  /** Steps that hold for the cause, but would tell nobody anything about their own run. They precede `fix`. */
  inManualOnly?: string[];
  /** For the runs that `test` does not fit. */
  otherTests?: AdviceLine[];
}

export type Family = Partial<Record<CauseId, Entry>>;

/** A line for the errors whose message matches. */
export const about = ({ source }: RegExp, text: string): AdviceLine => ({ text, when: { message: `(?i)${source}` } });
