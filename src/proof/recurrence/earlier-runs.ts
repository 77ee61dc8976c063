import type { Verdict } from "../../verdict/verdict.js";
import type { Proof } from "../proof.js";
import { recurrenceOfLast } from "./pattern.js";
import { trialOf } from "./trial.js";

/** What the earlier runs in the same logs say about the last one's cause. */
export function weighEarlierRuns(earlier: readonly Verdict[], last: Verdict): Proof {
  if (earlier.length === 0) return {};
  const recurrence = recurrenceOfLast([...earlier, last].map((each) => trialOf(each)));
  return recurrence ? { evidence: recurrence.evidence, notes: [`${recurrence.pattern}: ${recurrence.summary}`] } : {};
}
