// Whether one rule fits one message.
import type { Phase } from "../causes/evidence.js";
import { type Frame, withoutCallWrappers, zoneOf } from "../parse/stacks/frame.js";
import { clipped, shellWord } from "../text/words.js";
import { regexOf } from "./pattern.js";
import type { Conditions, FrameTest, Rule } from "./rule.js";
import { withinTimeLimit } from "./time-limit.js";

/** What a rule may know of a message. */
export interface Subject {
  message: string;
  type: string | null;
  frames: readonly Frame[];
  nativeFrames: readonly string[];
  phase: Phase | null;
  trained: boolean;
}

export interface Match {
  rule: Rule;
  values: Record<string, string | undefined>;
  /** It fits only what a damaged message may have said. */
  isRepaired?: boolean;
}

const NEAR_FRAMES = 3;
const CALLS_THE_MODEL = /\bmodule(?:_to_run)?\(\*input|\._run_ddp_forward\(/;
const LONGEST_VALUE = 240;
/** A line that reports something the program went on from. An exception is never one, and NCCL calls its errors "WARN". */
const WARNING =
  /^(?![\w.:]{0,120}(?:Error|Exception)\b)[^\n]{0,600}?(?:(?<!NCCL )\bWARN(?:ING)?\b|[Ww]arning\b|\b[Rr]etrying\b|[Ww]ill retry|[Ss]kipp|\b[Ii]gnor(?:ing|ed)\b|[Ff]all(?:ing)? ?back|[Dd]isabling|attempting to recover|[Ii]f you (?:see|get|encounter))|Ignoring this choice/;

const fits = (pattern: string | undefined, text: string): boolean =>
  pattern === undefined || regexOf(pattern).test(text);
const holdsAny = (text: string, parts: readonly string[]): boolean => parts.some((part) => text.includes(part));
const allows = <T>(allowed: readonly T[] | undefined, value: T | null): boolean =>
  allowed === undefined || (value !== null && allowed.includes(value));

function frameFits(test: FrameTest, frame: Frame): boolean {
  if (!allows(test.zone, frame.zone) || !allows(test.owner, frame.owner) || !allows(test.package, frame.package))
    return false;
  const path = frame.path.replaceAll("\\", "/");
  return (
    fits(test.path, path) &&
    fits(test.function, frame.function) &&
    fits(test.source, frame.source) &&
    [path, frame.function, frame.source].some((text) => fits(test.mentions, text))
  );
}

/** The standard library, an attribute's look-up and a parallel wrapper's call of the model have no will of their own. */
function raisesForCaller({ owner, package: name, function: called, source }: Frame): boolean {
  return owner === "standard" || called.endsWith("__getattr__") || (name === "torch" && CALLS_THE_MODEL.test(source));
}

function stackFits(when: Conditions, { frames, nativeFrames }: Subject): boolean {
  const inAny = (tests: FrameTest[], among: readonly Frame[]): boolean =>
    tests.some((test) => among.some((frame) => frameFits(test, frame)));
  const inStack = (tests: FrameTest[]): boolean =>
    inAny(tests, frames) ||
    tests.some(({ mentions }) => mentions !== undefined && nativeFrames.some((frame) => fits(mentions, frame)));
  if ((when.frame && !inStack(when.frame)) || (when.noFrame && inStack(when.noFrame))) return false;
  if (when.notLastFrame && inAny(when.notLastFrame, frames.slice(-1))) return false;
  if (!(when.zone || when.owner || when.nearFrame || when.lastFrame)) return true;
  const working = withoutCallWrappers(frames);
  const raiser = working.findLast((frame) => !raisesForCaller(frame));
  return (
    allows(when.zone, zoneOf(frames)) &&
    allows(when.owner, raiser?.owner ?? null) &&
    (!when.nearFrame || inAny(when.nearFrame, working.slice(-NEAR_FRAMES))) &&
    (!when.lastFrame || inAny(when.lastFrame, working.slice(-1)))
  );
}

function conditionsHold(when: Conditions, subject: Subject): boolean {
  const { type, message, phase, trained } = subject;
  if (when.raised !== undefined && when.raised !== (type !== null)) return false;
  if (when.exception && (type === null || !fits(when.exception, type))) return false;
  if (!allows(when.phase, phase) || (when.trained ?? trained) !== trained) return false;
  return stackFits(when, subject) && !(when.warning === false && WARNING.test(message));
}

function matchPatterns(rule: Rule, subject: Subject): Match | null {
  const { message } = subject;
  if (rule.when && !conditionsHold(rule.when, subject)) return null;
  const found = rule.pattern === undefined ? undefined : regexOf(rule.pattern).exec(message);
  if (found === null || (rule.unless !== undefined && fits(rule.unless, message))) return null;
  return { rule, values: { ...found?.groups } };
}

/** A rule without keywords passes. */
export function keywordFits({ keyword }: Rule, message: string): boolean {
  return keyword.length === 0 || holdsAny(message, keyword);
}

/** Tests all that one message can decide. What depends on the rest of the run is left to `speakingAmong`. */
export function matchRule(rule: Rule, subject: Subject): Match | null {
  const { message } = subject;
  if (!keywordFits(rule, message)) return null;
  if (rule.required && !holdsAny(message.toLowerCase(), rule.required)) return null;
  const hasPatterns = (rule.pattern ?? rule.unless ?? rule.when) !== undefined;
  return rule.team && hasPatterns
    ? withinTimeLimit(rule.team, () => matchPatterns(rule, subject))
    : matchPatterns(rule, subject);
}

/** Puts the matched values into a rule's text. Null when the text needs a value that the message lacks. */
export function fill(template: string, { values }: Match): string | null {
  let complete = true;
  const text = template.replace(/\{(\w+)(:sh)?\}/g, (whole, name: string, forShell?: string) => {
    if (!(name in values)) return whole;
    const value = values[name];
    if (value === undefined) complete = false;
    return forShell ? shellWord(value ?? "") : clipped(value ?? "", LONGEST_VALUE);
  });
  return complete ? text : null;
}
