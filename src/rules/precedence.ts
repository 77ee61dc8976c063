// Several rules may fit one message. Only those that know most speak.
import { STRENGTH } from "../causes/evidence.js";
import type { Match } from "./match.js";
import type { Rule } from "./rule.js";

/** These say how a message was printed, and nothing of what it means. */
const GUARDS = ["raised", "exception", "warning", "noFrame", "notLastFrame", "without"];

/** How much of a message's surroundings a rule looks at. */
export function contextOf({ when = {} }: Rule): number {
  return Object.keys(when).filter((condition) => !GUARDS.includes(condition)).length;
}

const tellsOfFailure = ({ role }: Rule): boolean => role === "fault" || role === "symptom" || role === "cascade";

function bestOf({ suggests = {} }: Rule): number {
  return Math.max(0, ...Object.values(suggests).map((certainty) => STRENGTH[certainty]));
}

/** Of two rules for the same words, one that also looks at the context is the special case. */
function isSpecialCase(rule: Rule, other: Rule): boolean {
  return (
    tellsOfFailure(rule) &&
    tellsOfFailure(other) &&
    contextOf(rule) > contextOf(other) &&
    rule.keyword.some((keyword) => other.keyword.includes(keyword))
  );
}

/** A rule that only tells of an aftermath takes nothing from one that tells of the fault. */
function isSurer(rule: Rule, other: Rule): boolean {
  if (!tellsOfFailure(rule) || !tellsOfFailure(other)) return false;
  return bestOf(rule) > bestOf(other) && (rule.role !== "cascade" || other.role === "cascade");
}

const mainCauseOf = ({ suggests = {} }: Rule): string | undefined => Object.keys(suggests)[0];

/** Whether `rule` silences `other` whatever else holds. A team knows its own messages best, and a clue only adds. */
export function overrides(rule: Rule, other: Rule): boolean {
  if (rule.overrides?.includes(other.id)) return true;
  if (!rule.team || other.team || rule.role === "clue") return false;
  // A built-in rule that agrees keeps its facts and its advice, after the team's.
  return rule.role !== other.role || mainCauseOf(rule) !== mainCauseOf(other);
}

/** Between a team's rule and a built-in one, `overrides` has settled it. */
function amongEquals(beats: typeof overrides): typeof overrides {
  return (rule, other) => Boolean(rule.team) === Boolean(other.team) && beats(rule, other);
}

function unbeaten(matches: readonly Match[], beats: (rule: Rule, other: Rule) => boolean): Match[] {
  return matches.filter((match) => !matches.some(({ rule }) => beats(rule, match.rule)));
}

/** The matches of one message that speak. `inRun` holds the ids of the rules that fit anywhere in its run. */
export function speakingAmong(matches: readonly Match[], inRun: ReadonlySet<string>): Match[] {
  const isPresent = (ids: readonly string[]): boolean => ids.some((id) => inRun.has(id));
  const fitting = matches.filter(
    ({ rule: { when } }) => (!when?.alongside || isPresent(when.alongside)) && !isPresent(when?.without ?? []),
  );
  if (fitting.length < 2) return fitting;
  return unbeaten(unbeaten(unbeaten(fitting, overrides), amongEquals(isSpecialCase)), amongEquals(isSurer));
}
