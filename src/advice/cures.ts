// Picks the cure that knows most about a failure.
import { readFileSync } from "node:fs";
import { assetPath } from "../assets.js";
import type { Candidate } from "../verdict/results.js";
import { type Case, linesFor, narrowed } from "./conditions.js";
import type { Cure } from "./read-cures.js";

export interface Chosen {
  cure: Cure;
  /** With the values that the cure's patterns captured. */
  facts: Case;
  fix: string[];
}

/** What tells whether a cure may concern a failure. */
type Entry = Pick<Cure, "keyword" | "causes" | "rules">;

let builtIn: { entries: readonly Entry[]; lines: readonly string[] } | undefined;

/** The build checks the packs, and leaves lines of ASCII JSON: the entries, then each cure. Few have to be parsed. */
function builtInCures(isWanted: (entry: Entry) => boolean): Cure[] {
  if (!builtIn) {
    const [entries = "", ...lines] = readFileSync(assetPath("cures.jsonl"), "latin1").split("\n");
    builtIn = { entries: JSON.parse(entries), lines };
  }
  const { entries, lines } = builtIn;
  return lines.filter((_, place) => isWanted(entries[place] as Entry)).map((line) => JSON.parse(line));
}

/** Those that know the words come first, the more conditions the sooner. Those for a whole cause stay as written. */
function precisionOf({ keyword, rules, when: { not, ...when }, broad }: Cure): number {
  return (broad ? 0 : 100) + (keyword || rules ? 1 + Object.keys(when).length : 0);
}

/** A cure that names no cause is about the message, and so goes with its best reading. */
export function cureFor(cause: Pick<Candidate, "id" | "rules"> | null, isBest: boolean, run: Case): Chosen | null {
  const concerned = builtInCures(
    ({ keyword, causes, rules }) =>
      (causes ? cause !== null && causes.includes(cause.id) : isBest) &&
      (!rules || rules.some((id) => cause?.rules.includes(id))) &&
      (!keyword || keyword.some((text) => run.message.includes(text))),
  );
  for (const cure of concerned.sort((a, b) => precisionOf(b) - precisionOf(a))) {
    const facts = narrowed(cure.when, run);
    const fix = facts ? linesFor(cure.fix, facts) : [];
    if (facts && fix.length > 0) return { cure, facts, fix };
  }
  return null;
}
