import { CATALOGUE } from "../causes/catalogue.js";
import type { Retry } from "../causes/evidence.js";
import { CUT_OFF, chainOf, LOGGED } from "../parse/record.js";
import type { Zone } from "../parse/stacks/frame.js";
import type { Recurrence } from "../proof/recurrence/pattern.js";
import type { RankedCause } from "../verdict/results.js";
import type { Verdict } from "../verdict/verdict.js";

/** What lies outside the process can be different the next time. */
const OUTSIDE =
  /cuda|cudnn|cublas|nccl|gloo|\b(?:gpu|tpu|hip|xla|mps)|device|memory|socket|connect|network|http|time(?:d )?out|\bpipe|disk|errno|(?:OS|IO|EOF)Error|worker|signal|interrupt|\bray\b|\bpeer/i;
const REACHES_OUTSIDE: (Zone | null)[] = ["download", "rendezvous", "collective", "workers", "save"];

/** A Python exception before the first step, about no device, network or disk, comes from the code and its inputs alone. */
function willRecur({ first, reach }: Pick<Verdict, "first" | "reach">): boolean {
  if (!first || first.meaning.isKnown || first.record.moment.trained || reach?.step) return false;
  const { type } = first.meaning.raised;
  if (type === null || type === CUT_OFF || type === LOGGED || type === "FATAL" || type.includes("::")) return false;
  return chainOf(first.record).every(
    ({ message, frames }) =>
      !OUTSIDE.test(message) && !frames.slice(-3).some(({ zone }) => REACHES_OUTSIDE.includes(zone)),
  );
}

/** A retry is called useless only when that is the best reading, or every reading, or the error is of a kind that recurs. */
export function retryFor(
  causes: readonly Pick<RankedCause, "id" | "certainty">[],
  verdict?: Pick<Verdict, "first" | "reach">,
): Retry {
  if (verdict && willRecur(verdict)) return "useless";
  const [best] = causes;
  if (!best) return "may-help";
  const policies =
    best.certainty === "possible" ? causes.map(({ id }) => CATALOGUE[id].retry) : [CATALOGUE[best.id].retry];
  if (policies.every((policy) => policy === "useless")) return "useless";
  return policies[0] === "other-node" ? "other-node" : "may-help";
}

/** What has happened before outweighs a cause's usual policy, unless the log states the cause. */
export function retryAfter(
  { pattern, step, sample }: Recurrence,
  causes: readonly Pick<RankedCause, "id" | "certainty">[],
): Retry {
  const [best] = causes;
  const usual = retryFor(causes);
  const isStated = best?.certainty === "confirmed";
  if (pattern === "unrelated" || best?.id.startsWith("scheduler.") || (isStated && usual !== "may-help")) return usual;
  if (pattern === "deterministic") return step === null ? usual : "useless";
  if (pattern === "follows-host") return "other-node";
  return usual === "useless" && sample === null && best?.certainty === "possible" ? "may-help" : usual;
}
