export interface Span {
  start: number;
  end: number;
}

/**
 * What is not sure to be a secret raises no warning, and goes only from text that may be posted. A "likely" one goes
 * wherever it stands, and a "possible" one only where it was seen.
 */
export type Doubt = "likely" | "possible";

export interface SecretSpan extends Span {
  doubt?: Doubt | undefined;
  /** Its key, or what its shape says that it is. Never a part of the secret. */
  label: string;
  /** A quote or the like marks its end, so it cannot have run on into other text. */
  closed?: boolean;
}

/** A stretch of text between two line ends or prefixes. */
export interface Piece extends Span {
  /** The launcher's prefix that stands directly before it, if any. */
  prefix: string;
  /** The line before it was wrapped at a space, which is put back. */
  afterSpace?: boolean;
}

export interface Replacement extends Span {
  text: string;
}

/** The span of a match's first group. The pattern needs the `d` flag. */
export function groupSpan(match: RegExpMatchArray, group = 1): Span {
  const [start = 0, end = 0] = match.indices?.[group] ?? [];
  return { start, end };
}

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}
