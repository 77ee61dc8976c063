import { headline, shapeOf } from "../parse/record.js";
import { fill } from "../rules/match.js";
import { clipped } from "../text/words.js";
import { blamesPeers, type Observation, quoteOf } from "./observation.js";
import type { Remark } from "./results.js";

const MOST_REMARKS = 20;
const LONGEST_SUMMARY = 100;

function summaryOf(observation: Observation): string {
  const { meaning, wasOutlived } = observation;
  if (!wasOutlived && meaning.role === "symptom" && blamesPeers(observation))
    return "other ranks waited in vain or lost their connection";
  const named = meaning.matches.find(({ rule }) => rule.role === meaning.role);
  const isNamed = meaning.role === "cascade" || meaning.role === "harmless";
  const name = isNamed && named?.rule.because ? fill(named.rule.because, named) : null;
  return name ?? clipped(headline(meaning.raised), LONGEST_SUMMARY);
}

/** Folds observations that say the same thing into one remark each. */
export function remarksOn(observations: readonly Observation[]): Remark[] {
  const folded = new Map<string, { remark: Remark; ranks: Set<number> }>();
  for (const observation of observations) {
    const summary = summaryOf(observation);
    const entry = folded.get(shapeOf(summary)) ?? {
      remark: { ...quoteOf(observation), summary, count: 0, ranks: [] },
      ranks: new Set(),
    };
    folded.set(shapeOf(summary), entry);
    entry.remark.count += observation.count;
    if (observation.rank !== null) entry.ranks.add(observation.rank);
  }
  return [...folded.values()]
    .slice(0, MOST_REMARKS)
    .map(({ remark, ranks }) => ({ ...remark, ranks: [...ranks].sort((a, b) => a - b) }));
}
