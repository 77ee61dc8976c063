import { CATALOGUE } from "../causes/catalogue.js";
import { atMost, type Certainty, type Evidence, type Quote, STRENGTH } from "../causes/evidence.js";
import type { CauseId } from "../causes/ids.js";
import { shapeOf } from "../parse/record.js";
import type { Candidate, RuledOut } from "./results.js";

const MOST_CAUSES = 6;
const MOST_QUOTES = 5;

const unique = <T>(items: readonly T[]): T[] => [...new Set(items)];

/** The same line from sixteen ranks is one source. */
function sourceOf({ where, because }: Evidence): string {
  return shapeOf(where[0]?.text ?? because ?? "");
}

function distinctQuotes(supports: readonly Evidence[]): Quote[] {
  const quotes = supports.flatMap(({ where }) => where);
  const shapes = quotes.map(({ text }) => shapeOf(text));
  return quotes.filter((quote, index) => shapes.indexOf(shapeOf(quote.text)) === index).slice(0, MOST_QUOTES);
}

interface Tally {
  id: CauseId;
  certainty: Certainty;
  /** Strongest first. */
  supports: Evidence[];
  sources: number;
  isDoubted: boolean;
  /** Whether another cause that is at least likely accounts for it. */
  isExplained: boolean;
}

function tally(id: CauseId, evidence: readonly Evidence[]): Tally {
  const own = evidence.filter(({ cause }) => cause === id);
  const supports = own
    .filter(({ stance }) => stance === "supports")
    .sort((a, b) => STRENGTH[b.strength] - STRENGTH[a.strength]);
  const strongest = supports[0]?.strength ?? "possible";
  const isDoubted = own.length > supports.length && strongest !== "confirmed";
  const isExplained = evidence.some(({ explains, strength }) => strength !== "possible" && explains?.includes(id));
  return {
    id,
    certainty: isDoubted ? "possible" : atMost(strongest, isExplained ? "likely" : "confirmed"),
    isExplained,
    supports,
    sources: unique(supports.map(sourceOf)).length,
    isDoubted,
  };
}

/** One fault has one cause. Where a single line confirms two, it confirms neither. */
function withOneConfirmed(tallies: readonly Tally[]): Tally[] {
  const [first, second] = tallies.map(({ certainty, supports }) =>
    certainty === "confirmed" ? supports[0] : undefined,
  );
  const isContested = first !== undefined && second !== undefined && sourceOf(first) === sourceOf(second);
  return tallies.map((each, index) =>
    index > 0 || isContested ? { ...each, certainty: atMost(each.certainty, "likely") } : each,
  );
}

function worded({ id, certainty, supports }: Tally): Candidate {
  const told = unique([...supports.filter(({ leads }) => leads), ...supports]);
  return {
    id,
    certainty,
    headline: CATALOGUE[id].headline,
    because: unique(told.flatMap(({ because }) => because ?? [])),
    evidence: distinctQuotes(supports),
    rules: unique(supports.flatMap(({ rules }) => rules ?? [])),
    supports: told,
  };
}

/** The one combiner. It knows no cause by name: ties go to more sources, then to the evidence that came first. */
export function rankCauses(evidence: readonly Evidence[]): { causes: Candidate[]; ruledOut: RuledOut[] } {
  const exclusions = evidence.filter(({ stance, strength }) => stance === "excludes" && strength === "confirmed");
  const supported = unique(evidence.filter(({ stance }) => stance === "supports").map(({ cause }) => cause));
  const tallies = supported.map((id) => tally(id, evidence));
  const isExcluded = ({ id, certainty }: Tally): boolean =>
    certainty !== "confirmed" && exclusions.some(({ cause }) => cause === id);
  const remaining = tallies
    .filter((each) => !isExcluded(each))
    .sort(
      (a, b) =>
        STRENGTH[b.certainty] - STRENGTH[a.certainty] ||
        Number(a.isExplained) - Number(b.isExplained) ||
        Number(a.isDoubted) - Number(b.isDoubted) ||
        (a.certainty === "confirmed" ? 0 : b.sources - a.sources),
    );
  const ruledOut = tallies.filter(isExcluded).map(({ id }) => ({
    id,
    because: exclusions.find(({ cause }) => cause === id)?.because ?? "the evidence excludes it",
  }));
  return { causes: withOneConfirmed(remaining).slice(0, MOST_CAUSES).map(worded), ruledOut };
}
