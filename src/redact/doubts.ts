// What is not surely a secret, yet not known to be harmless either. Removing it by mistake costs a word.
import { matchAt } from "../text/matches.js";
import { isPasswordName, isPlural, type Name, SHORTEST_VALUE, type Trust, trustIn } from "./key-names.js";
import { isFile, isNoise } from "./noise.js";
import { lineBefore } from "./seams.js";
import { after, isFlag, isSigned, isSourceCode, type Setting } from "./settings.js";
import { type Doubt, groupSpan, type SecretSpan } from "./span.js";
import { doubtOf, isPath, isPlaceholder, looksLikePassword } from "./values.js";
import { isKnownWord, isOfTheTrade, isVariableName } from "./vocabulary.js";

const PHRASE = /[^\s:=()#│|]{1,40}(?: (?!-)[\p{L}\d!?'_$@&*-]{1,40}){1,24}(?=[.,;]?(?: {0,200}(?:$|[│|#])))/muy;
/** Like a variable, a path, a tag or a call, but spelled as a password. */
const ONLY_LOOKS_HARMLESS =
  /^\$[a-z]+[A-Z]|^\$[A-Z]?[a-z]+$|^\/[^/]{5,64}$|^[/<{[](?=.{0,64}\d)[^\s_]{5,64}$|^[a-z]{0,20}\d\w{0,20}\(|^default$/;
/** A string or a line that is joined to the value, or what it became. */
const SEQUEL = /(?:\\\r?\n| (?:->|=>|→) )([^\s"']{1,999})|["']\s{0,60}\+?\s{0,60}["']([^\s"']{1,999})["'](?! ?:)/dy;
const VALUE_LATER = /\r?\n {1,20}[^\n]{0,160}?_value=["']([^"'\n]{1,256})/dy;
/** The value before its name, as where keys are sorted backwards. */
const VALUE_FIRST = /[Vv]alue["']? ?[:=] ?["']?([^\s"',]{4,200})["']?,?\s{1,60}["']?(?:name|key)["']? ?[:=] ?["']?$/d;
const NUMBER = /^[\d.,:/%e+-]+[A-Za-z/]{0,6}$/;

const isOfPassword = ({ key, trust }: Setting): boolean => trust !== "perhaps" && isPasswordName(key);

/** A stand-in, a path, a flag, a variable, a word of a message, or source code. */
function isNoValue(text: string, setting: Setting): boolean {
  const { text: word, quoted } = setting.value;
  if (word.length < SHORTEST_VALUE || isPlaceholder(word) || isPath(word) || isFile(word)) return true;
  if (/^[-[{(<]/.test(word) || isVariableName(word) || trustIn(word) === "sure") return true;
  if (isKnownWord(word.replace(/[!?:]$/, ""))) return true;
  if (quoted) return false;
  if (/^[A-Za-z_.]+\)?[[(]/.test(word)) return true;
  return isSourceCode(text, setting) && (word.includes(".") || trustIn(word) !== undefined || !isOfPassword(setting));
}

/** "recipe_id", "coco/bbox_mAP", "ResNet50V2Backbone", "float16". */
function namesSomething(word: string, trust: Trust): boolean {
  if (/special|extra_id/.test(word)) return true;
  if (/^[a-z]{1,30}(?:[_.][a-z]{1,30}){1,20}$/.test(word))
    return trust === "perhaps" || word.split(/[_.]/).some(isKnownWord);
  return isOfTheTrade(word) && !/^[A-Za-z]{1,30}(?:\d{3,12}|\d[a-z]{3,12})$|^test-/.test(word);
}

/** After "key" there mostly stands the key of a dictionary. */
function mayBeKey(text: string, { key, start, end, trust, value }: Setting): boolean {
  if (!/key$|salt$/i.test(key) || isOfTheTrade(key)) return false;
  if (!value.quoted && text.startsWith(" = ", end) && /^[A-Za-z_]+$/.test(value.text)) return false;
  const isInSentence = key.length === 3 && /[A-Za-z] $/.test(text.slice(start - 2, start));
  return !isInSentence || trust === "issued" || looksLikePassword(value.text);
}

/** The next item or word may be the value, or just the next one. */
function mayBeValue(text: string, setting: Setting): boolean {
  const { key, trust, value, link, start, end, offset } = setting;
  if (link === "list") {
    const isInRow = offset === end + 1 && !/=/.test(after(text, value));
    const endsPair = /^["']\)/.test(after(text, value));
    return value.quoted
      ? !trustIn(value.text) && (trust === "sure" || endsPair || looksLikePassword(value.text))
      : isInRow && (trust === "sure" || text[end] === "/");
  }
  if (!value.quoted && /[=:(]/.test(value.text)) return false;
  // In prose, "secret", "token" and "pass" come before all kinds of words.
  const isLabel = /[_.]|[a-z][A-Z]|^[A-Z]{4}/.test(key) || /[\t\n│|]| {2}/.test(text.slice(end, offset));
  if (/^[Pp]ass$/.test(key) && !isLabel) return /user/i.test(lineBefore(text, start));
  return isLabel || value.quoted || isOfPassword(setting);
}

export function doubtAbout(text: string, setting: Setting): Doubt | undefined {
  const { key, trust } = setting;
  const word = setting.value.text;
  const isSet = isSigned(setting) || isFlag(setting);
  const isPassword = isOfPassword(setting);
  if (isPassword && isSet && !/(?<!_)PWD$/.test(key) && !word.includes(".") && ONLY_LOOKS_HARMLESS.test(word))
    return "possible";
  if (isPassword && isFlag(setting) && trust === "sure" && /^[a-z]{4,30}$/.test(word) && !isPlaceholder(word))
    return "possible";
  if (trust === "connection" || trust === "pin" || isNoValue(text, setting)) return undefined;
  if (text[setting.end] === "/") return isPassword || isNoise(word) || looksLikePassword(word) ? "possible" : undefined;
  if (NUMBER.test(word)) {
    const isCounter =
      isPlural(key) || (trust !== "sure" && (!isSet || word.length < 6 || (trust === "perhaps" && !isFlag(setting))));
    return /^\d{4,20}$/.test(word) && !isCounter ? "possible" : undefined;
  }
  if (isNoise(word, 10) && !isOfTheTrade(word) && !/[=:(][^=]/.test(word) && (isSet || trust === "sure"))
    return isSet ? "likely" : "possible";
  if (trust !== "sure" && !isPassword && namesSomething(word, trust)) return undefined;
  if (trust === "perhaps" || trust === "issued")
    return isSet && mayBeKey(text, setting) ? (isFlag(setting) ? doubtOf(word) : "possible") : undefined;
  return isSet || mayBeValue(text, setting) ? doubtOf(word) : undefined;
}

export function sequelOf(text: string, { end, label }: SecretSpan): SecretSpan[] {
  const match = matchAt(SEQUEL, text, end);
  return match ? [{ ...groupSpan(match, match[1] ? 1 : 2), label, doubt: "possible" }] : [];
}

/** A password of several words, without quotes, reaches to the end of its line. */
export function phraseOf(text: string, setting: Setting): SecretSpan | undefined {
  const { key, start, value } = setting;
  if (value.quoted || setting.trust !== "sure" || setting.link === "list" || after(text, value)[0] !== " ")
    return undefined;
  const [phrase] = matchAt(PHRASE, text, value.start) ?? [];
  const words = phrase?.split(" ") ?? [];
  if (!phrase || isPlaceholder(value.text) || words.filter(isKnownWord).length > words.length * 0.6) return undefined;
  const span = { start: value.start, end: value.start + phrase.length, label: key };
  const opensLine = /^[\s│-]*$/.test(lineBefore(text, start));
  const isOfWords = /phrase|mnemonic|words/i.test(key) || words.slice(1).every((word) => !isKnownWord(word));
  if (!isSigned(setting))
    return words.filter(isKnownWord).length < words.length / 3 && words.length > 2
      ? { ...span, doubt: "possible" }
      : undefined;
  if (opensLine && /^[a-z_]*pass/.test(key) && text[setting.end] === ":" && /^[A-Za-z]+$/.test(value.text)) return span;
  return opensLine || isOfWords ? { ...span, doubt: "possible" } : undefined;
}

/** A message that names a field on one line and its value on the next, as pydantic's does. */
export function valueLater(text: string, { key, end }: Name): SecretSpan[] {
  const match = matchAt(VALUE_LATER, text, end);
  return match ? [{ ...groupSpan(match), label: key, doubt: "possible" }] : [];
}

export function valueBefore(text: string, { key, start }: Name): SecretSpan[] {
  const from = Math.max(0, start - 300);
  const match = VALUE_FIRST.exec(text.slice(from, start));
  const [begin = 0, end = 0] = match?.indices?.[1] ?? [];
  // In a list of pairs, that value belongs to the name before.
  const isTaken = /(?:name|key)["']? ?[:=][^\n{}]{1,100}\s{0,60}["']?$/.test(
    text.slice(from, from + (match?.index ?? 0)),
  );
  return match && !isTaken ? [{ start: from + begin, end: from + end, label: key, doubt: "possible" }] : [];
}
