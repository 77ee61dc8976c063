// Secrets in sentences and commands, which have no syntax to go by: a word that is odd, near one that tells.
import { matchesIn } from "../text/matches.js";
import { isPasswordName, type Name, SHORTEST_VALUE, trustIn } from "./key-names.js";
import { isLabelledHarmless, isNoise } from "./noise.js";
import { lineBefore } from "./seams.js";
import { type Doubt, groupSpan, type SecretSpan } from "./span.js";
import {
  doubtOf,
  isPlaceholder,
  looksLikeJoinedWords,
  looksLikePassword,
  looksLikeStrongPassword,
  looksRandom,
} from "./values.js";
import { isKnownWord, isOfTheTrade, isVariableName } from "./vocabulary.js";

/** A word, or a short string in quotes. */
const WORD = /[[({]?(["'])[^\s"'][^"']{0,80}\1[^\s\w]{0,4}(?!\S)|\S{1,300}/g;
const ENCLOSED = /^[[({<*]{0,3}(?:[bu]?\\?(["'`‘“]))?(.{1,300}?)(?:\\?["'`’”])?[\])}>*]{0,3}[.,;:]{0,2}$/d;
/** The key of another setting, whose value is not this name's. */
const SETTING = /^[[({]?(?:["'][\w.-]{1,60}["']:|-{0,2}[\w.-]{1,60}=(?!=?$))/;
const USER_BEFORE = /^[\w.@\\-]{1,60}[:/%](?!\/)/;
const INTRODUCES = /^(?:is|was|to|as|be|are|by|now|ist|est|es|[=>/-]{1,2})$|:$/i;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const LITERAL = /(["'>])([\p{L}\d!@#$%^&*./-]{4,64})(?:(?<=["'][^"']{4,64})\1(?! ?:)|<\/)/gu;
const [WINDOW, STATEMENT] = [240, 80];
/** How many words away a secret may stand: [before, after]. */
const REACH = { password: [6, 12], sure: [3, 10], likely: [1, 4], cue: [0, 6], other: [0, 2] } as const;

interface Word {
  start: number;
  text: string;
  /** Quotes or brackets set it off. */
  isSetOff: boolean;
  /** It is the second of a pair such as `user:password`. */
  isPaired: boolean;
  endsClause: boolean;
  /** "… as the password", "… is the password". */
  isSubject: boolean;
}

function wordAt(raw: string, start: number, next: string): Word | undefined {
  const match = ENCLOSED.exec(raw);
  const [, quote, inner = ""] = match ?? [];
  const user = USER_BEFORE.exec(inner)?.[0] ?? "";
  if (!match || user === inner) return undefined;
  return {
    start: start + (match.indices?.[2]?.[0] ?? 0) + user.length,
    text: inner.slice(user.length),
    isSetOff: quote !== undefined || /^\(.*\)\W?$/.test(raw),
    isPaired: user !== "" && !user.endsWith("/"),
    isSubject: next === "as" || next === "is",
    endsClause: /[.,;)"]$/.test(raw) || /^(?:|and|but|for|on|in|at|as|[(│|-].*)$/.test(next),
  };
}

type Strength = keyof typeof REACH;

function strengthOf({ key, trust }: Name): Strength {
  if (trust === "sure") return isPasswordName(key) ? "password" : "sure";
  if (/^pw$/i.test(key)) return "password";
  if (trust === "pin") return "likely";
  return trust === "likely" || trust === "cue" ? trust : "other";
}

/** A word with the name that it stands near. `previous` is the word before it, or undefined if the name comes later. */
interface Neighbour extends Word {
  name: Name;
  strength: Strength;
  previous: string | undefined;
}

type Verdict = Doubt | "certain" | undefined;

const isSure = ({ strength }: Neighbour): boolean => strength === "password" || strength === "sure";

function ofMachineMade(text: string, word: Neighbour): Verdict {
  const { start, text: value, name, previous } = word;
  if (isLabelledHarmless(text, { start, end: start + value.length }) || /\/\w{1,300}\//.test(value)) return undefined;
  if (UUID.test(value) && word.strength === "other")
    return previous === "" && /key$/i.test(name.key) ? "possible" : undefined;
  if (UUID.test(value)) return isSure(word) ? "likely" : "possible";
  const isLogin = /(?:wandb|swanlab)[ .]login$/.test(text.slice(Math.max(0, name.end - 13), name.end));
  if (previous !== undefined && (isSure(word) || isLogin) && looksRandom(value, 20)) return "certain";
  return isSure(word) ? "likely" : "possible";
}

function ofChosen(word: Neighbour): Verdict {
  const { text: value, name, previous, isPaired } = word;
  const isUsersName = /^user(?:name)?$|^account$/i.test(previous || (previous === "" ? name.key : "")) && !isPaired;
  // "User" is a word of every chat, and so asks for more.
  const isTooPlain =
    /user|account/i.test(name.key) && !isSure(word) && !/\d/.test(value) && !looksLikeJoinedWords(value);
  if (isUsersName || isTooPlain) return undefined;
  const isTold = word.strength === "password" || (isSure(word) && INTRODUCES.test(previous ?? ""));
  return isTold || looksLikeStrongPassword(value) ? doubtOf(value) : "possible";
}

/** A word that could be any word counts where the sentence points at it. */
function ofPlain(word: Neighbour): Verdict {
  const { text: value, name, strength, previous, isSetOff, endsClause } = word;
  if (!/^[\p{L}\d_ -]{4,80}!?$/u.test(value) || value.startsWith("-") || isVariableName(value)) return undefined;
  if (value.split(/[ -]/).some(isKnownWord)) return undefined;
  if (previous === undefined) return strength === "password" && (isSetOff || word.isSubject) ? "possible" : undefined;
  if (word.isPaired && /\D/.test(value) && (previous === "" || !/user|account/i.test(name.key))) return "possible";
  if (name.trust === "pin")
    return /^\d{4,8}$/.test(value) && (previous === "" || INTRODUCES.test(previous)) && name.key !== "pin"
      ? "possible"
      : undefined;
  // A protocol's command, with a user and a password.
  if (/^(?:AUTH|LOGIN)$/.test(name.key)) return endsClause && !isKnownWord(previous) ? "possible" : undefined;
  const isLogin = /(?:^|[._])(?:login|identified)$/i.test(name.key);
  if (isLogin) return (isSetOff && previous !== "") || (previous === "/" && endsClause) ? "possible" : undefined;
  if (strength === "likely")
    return /^(?:is|was)$/.test(previous) && endsClause && !word.isSubject ? "possible" : undefined;
  if (!isSure(word)) return undefined;
  const isPointedAt =
    INTRODUCES.test(previous) || (strength === "password" && !isKnownWord(previous)) || /^\d$/.test(previous);
  return isSetOff || (isPointedAt && endsClause) ? "possible" : undefined;
}

function judged(text: string, word: Word, name: Name, previous: string | undefined): SecretSpan[] {
  const { start, text: value } = word;
  if (value.length < SHORTEST_VALUE || /^-{1,2}[a-z]/.test(value) || isPlaceholder(value) || isKnownWord(value))
    return [];
  const neighbour = { ...word, name, strength: strengthOf(name), previous };
  const isMachineMade =
    UUID.test(value) || (/^\w[\w+/=~.-]*$/.test(value) && !/\.[a-z]{2,12}$/.test(value) && isNoise(value));
  if (!isMachineMade && neighbour.strength === "other") return [];
  const verdict = isMachineMade
    ? ofMachineMade(text, neighbour)
    : looksLikePassword(value)
      ? ofChosen(neighbour)
      : ofPlain(neighbour);
  return verdict
    ? [{ start, end: start + value.length, label: name.key, doubt: verdict === "certain" ? undefined : verdict }]
    : [];
}

/** "The seed phrase is witch collapse practice". */
function phraseAfter(line: string, name: Name): SecretSpan[] {
  const match = /^ (?:is|was):? ([a-z]{2,20}(?: [a-z]{2,20}){2,23})\.? {0,200}$/d.exec(line);
  const words = match?.[1]?.split(" ") ?? [];
  if (!match || words.filter(isKnownWord).length >= words.length / 3) return [];
  const { start, end } = groupSpan(match);
  return [{ start: name.end + start, end: name.end + end, label: name.key, doubt: "possible" }];
}

function secretsAfter(text: string, name: Name, reach: number): SecretSpan[] {
  const [line = ""] = text.slice(name.end, name.end + WINDOW).split(/[\r\n]/, 1);
  // What is joined to the name is no word of its own.
  const words = matchesIn(
    line.replace(/^[^\s(=]{0,80}[(=]?/, (joined) => " ".repeat(joined.length)),
    WORD,
  );
  const spans = name.trust === "sure" ? phraseAfter(line, name) : [];
  for (const [at, { 0: raw, index }] of words.slice(0, reach).entries()) {
    const word = SETTING.test(raw) ? undefined : wordAt(raw, name.end + index, words[at + 1]?.[0] ?? "");
    const previous = words[at - 1]?.[0] ?? /^[:=]\w+/.exec(line)?.[0] ?? "";
    const isOfOtherSetting =
      /^--\w|^["'][\w.-]{1,60}["']:$/.test(previous) && !/^--(?:relogin|value|data)/.test(previous);
    if (word && !isOfOtherSetting) spans.push(...judged(text, word, name, previous));
  }
  return spans;
}

function secretsBefore(text: string, name: Name, reach: number): SecretSpan[] {
  const window = text.slice(Math.max(0, name.start - WINDOW), name.start);
  const line = window.slice(Math.max(window.lastIndexOf("\n"), window.lastIndexOf("\r")) + 1);
  return matchesIn(line, WORD)
    .slice(-reach)
    .flatMap(({ 0: raw, index }, at, words) => {
      const word =
        SETTING.test(raw) || raw.endsWith(":")
          ? undefined
          : wordAt(raw, name.start - line.length + index, words[at + 1]?.[0] ?? "");
      return word ? judged(text, word, name, undefined) : [];
    });
}

/** The other literals in a statement or an element about a password: a fallback, a second argument, an attribute. */
export function literalsNear(text: string, name: Name): SecretSpan[] {
  const isTelling = name.trust === "sure" || /^(?:cred|auth|pass$)|-token$/i.test(name.key);
  if (!isTelling || name.key.startsWith("-")) return [];
  const head = lineBefore(text, name.start).slice(-STATEMENT).split("; ").at(-1) ?? "";
  const [tail = ""] = text.slice(name.start, name.end + STATEMENT).split(/[\r\n]|; /, 1);
  const line = head + tail;
  return matchesIn(line, LITERAL).flatMap((match) => {
    const [, , value = ""] = match;
    const [, key] =
      /([\w-]{1,60})["']?(?:=|: ?|(?<=-[\w-]{1,60}["']), )[bu]?$/.exec(
        line.slice(Math.max(0, match.index - 70), match.index),
      ) ?? [];
    const isOfOther = key !== undefined && !/^(?:default|content|phrase|text)$/.test(key);
    const isName = isKnownWord(value) || isVariableName(value) || isOfTheTrade(value) || trustIn(value) !== undefined;
    if (isOfOther || isName || isPlaceholder(value) || /[./]|^-|^[\d-]+$|^root$/.test(value)) return [];
    const start = name.start - head.length + match.index + 1;
    return { start, end: start + value.length, label: name.key, doubt: "possible" };
  });
}

/** For a name that has no value of its own. */
export function secretsNear(text: string, name: Name): SecretSpan[] {
  const [before, after] = REACH[strengthOf(name)];
  return [...(before > 0 ? secretsBefore(text, name, before) : []), ...secretsAfter(text, name, after)];
}
