// Secrets in sentences and commands, which have no syntax to go by: a word that is odd, near one that tells.
import { matchesIn } from "../text/matches.js";
import { isPasswordName, type Name } from "./key-names.js";
import { isLabelledHarmless, isNoise } from "./noise.js";
import type { SecretSpan } from "./span.js";
import {
  isPlaceholder,
  looksLikeJoinedWords,
  looksLikePassword,
  looksLikeStrongPassword,
  looksRandom,
} from "./values.js";
import { isKnownWord } from "./vocabulary.js";

const WORD = /\S{1,300}/g;
const ENCLOSED = /^[[({<*]{0,3}(?:[bu]?\\?(["'`‘“]))?(.{1,300}?)(?:\\?["'`’”])?[\])}>*]{0,3}[.,;:]{0,2}$/d;
/** The key of another setting, whose value is not this name's. */
const SETTING = /^[[({]?(?:["'][\w.-]{1,60}["']:|-{0,2}[\w.-]{1,60}=(?!=?$))/;
const USER_BEFORE = /^[\w.@\\-]{1,60}[:/%](?!\/)/;
const INTRODUCES = /^(?:is|was|to|as|be|are|by|now|ist|est|es|[=>/-]{1,2})$|:$/i;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const WINDOW = 240;
/** How many words away a secret may stand: [before, after]. */
const REACH = { password: [6, 12], sure: [3, 8], likely: [1, 4], cue: [0, 6], other: [0, 2] } as const;

interface Word {
  start: number;
  text: string;
  isQuoted: boolean;
  /** It is the second of a pair such as `user:password`. */
  isPaired: boolean;
  endsClause: boolean;
}

function wordAt(raw: string, start: number, next: string): Word | undefined {
  const match = ENCLOSED.exec(raw);
  const [, quote, inner = ""] = match ?? [];
  const user = USER_BEFORE.exec(inner)?.[0] ?? "";
  if (!match || user === inner) return undefined;
  return {
    start: start + (match.indices?.[2]?.[0] ?? 0) + user.length,
    text: inner.slice(user.length),
    isQuoted: quote !== undefined,
    isPaired: user !== "" && !user.endsWith("/"),
    endsClause: /[.,;)]$/.test(raw) || /^(?:|and|but|for|on|in|at|[(│|-].*)$/.test(next),
  };
}

type Strength = keyof typeof REACH;

function strengthOf({ key, trust }: Name): Strength {
  if (trust === "sure") return isPasswordName(key) ? "password" : "sure";
  if (trust === "pin") return "likely";
  return trust === "likely" || trust === "cue" ? trust : "other";
}

/** `previous` is the word before it, if it follows the name. */
function judged(text: string, word: Word, name: Name, previous: string | undefined): SecretSpan | undefined {
  const { start, text: value } = word;
  const span = { start, end: start + value.length, label: name.key };
  const strength = strengthOf(name);
  if (value.length < 4 || /^-{1,2}[a-z]/.test(value) || isPlaceholder(value) || isKnownWord(value)) return undefined;
  const isSure = strength === "password" || strength === "sure";
  const isKey =
    UUID.test(value) || (/^[\w+/=~.-]+$/.test(value) && !/^\W|\.[a-z]{2,12}$/.test(value) && isNoise(value));
  if (isKey && !isLabelledHarmless(text, span) && !/[/]\w+[/]/.test(value)) {
    const isLogin =
      /(?:wandb|swanlab)[ .]login$/.test(text.slice(Math.max(0, name.end - 13), name.end)) && !UUID.test(value);
    const isCertain = previous !== undefined && (isSure || isLogin) && looksRandom(value, 20) && !UUID.test(value);
    if (isCertain) return span;
    if (strength !== "other" || !UUID.test(value)) return { ...span, doubt: isSure ? "likely" : "possible" };
  }
  if (isKey || strength === "other") return undefined;
  const isIntroduced = previous !== undefined && INTRODUCES.test(previous);
  // "User" is a word of every chat, and so asks for more.
  const isOfUser = /user|account/i.test(name.key) && strength === "cue";
  if (isOfUser && !/^[^\d\s]{2}.*\d/.test(value) && !looksLikeJoinedWords(value) && !(word.isPaired && previous === ""))
    return undefined;
  if (looksLikePassword(value)) {
    const isUser = /^user(?:name)?$|^account$/i.test(previous ?? "") && !word.isPaired;
    if (isUser || (/^user|^account/i.test(name.key) && previous === "" && !word.isPaired)) return undefined;
    return { ...span, doubt: isSure && (isIntroduced || looksLikeStrongPassword(value)) ? "likely" : "possible" };
  }
  const isWordOrNumber = /^[\p{L}\d_-]{4,64}!?$/u.test(value) && !/^-|^[A-Z\d]+_[A-Z\d_]+$/.test(value);
  const isStated =
    isIntroduced &&
    (word.isQuoted || word.endsClause) &&
    (isSure || name.trust === "pin" || /^identified$/i.test(name.key));
  const isQuotedBefore = previous === undefined && word.isQuoted && strength === "password";
  const isSecondOfPair = word.isPaired && /\D/.test(value) && previous !== undefined;
  return isWordOrNumber && (isStated || isQuotedBefore || isSecondOfPair) ? { ...span, doubt: "possible" } : undefined;
}

function secretsAfter(text: string, name: Name, reach: number): SecretSpan[] {
  const [line = ""] = text.slice(name.end, name.end + WINDOW).split(/[\r\n]/, 1);
  // What is joined to the name is no word of its own.
  const words = matchesIn(
    line.replace(/^[^\s(=]{0,80}[(=]?/, (joined) => " ".repeat(joined.length)),
    WORD,
  );
  const spans: SecretSpan[] = [];
  for (const [at, { 0: raw, index }] of words.slice(0, reach).entries()) {
    const word = SETTING.test(raw) ? undefined : wordAt(raw, name.end + index, words[at + 1]?.[0] ?? "");
    const previous = words[at - 1]?.[0] ?? /^[:=]\w+/.exec(line)?.[0] ?? "";
    const isOfOtherSetting = /^--\w|["']:$|^=$/.test(previous) && !/^--(?:relogin|value|data)/.test(previous);
    const span = word && !isOfOtherSetting && judged(text, word, name, previous);
    if (span) spans.push(span);
  }
  return spans;
}

function secretsBefore(text: string, name: Name, reach: number): SecretSpan[] {
  const window = text.slice(Math.max(0, name.start - WINDOW), name.start);
  const line = window.slice(Math.max(window.lastIndexOf("\n"), window.lastIndexOf("\r")) + 1);
  return matchesIn(line, WORD)
    .slice(-reach)
    .flatMap(({ 0: raw, index }) => {
      const word =
        SETTING.test(raw) || raw.endsWith(":") ? undefined : wordAt(raw, name.start - line.length + index, "");
      return (word && judged(text, word, name, undefined)) ?? [];
    });
}

/** For a name that has no value of its own. */
export function secretsNear(text: string, name: Name): SecretSpan[] {
  const [before, after] = REACH[strengthOf(name)];
  return [...(before > 0 ? secretsBefore(text, name, before) : []), ...secretsAfter(text, name, after)];
}
