// Secrets that a name gives away.
import { matchAt } from "../text/matches.js";
import { isPasswordName, type Name, nextName, SHORTEST_VALUE, type Trust, trustIn } from "./key-names.js";
import { type Lead, leadAfter } from "./leads.js";
import { lineBefore, secretsBelow, secretsUnder } from "./members.js";
import { secretsNear } from "./nearby.js";
import { isFile, isNoise } from "./noise.js";
import { type Doubt, groupSpan, type SecretSpan } from "./span.js";
import { fieldAt, isCode, type Value, valueAt } from "./value-at.js";
import {
  isPath,
  isPlaceholder,
  looksChosen,
  looksIssued,
  looksLikePassword,
  looksLikePin,
  looksRandom,
} from "./values.js";
import { isKnownWord, isOfTheTrade } from "./vocabulary.js";

/** `user:password@host` or `user/password@host`, without a scheme. */
const LOGIN = /^([\w.-]{1,80}[:/])(?!\/)(\S{1,256})@[\w/([]/;
const PHRASE = /[^\s:=()#│|]{1,40}(?: (?!-)[\p{L}\d!?'_$@&*-]{1,40}){1,24}(?=[.,;]?(?: {0,200}(?:$|[│|#])))/muy;
const REST_OF_LINE = /["'`]?[,;\]})]{0,3}[ \t]{0,200}(?:$|[│|#\\]|<\/|-)/my;
/** What follows a value that is in truth the next key. */
const NEXT_KEY = /[bu]?\\?["']?[\w.-]{1,80}\\?["']?(?::(?:\s|$)| {1,40}[:=] |=[^=\s]|(?<=[A-Z]{2})=)/y;
/** Like a variable, a path, a tag or a call, but spelled as a password. */
const ONLY_LOOKS_HARMLESS =
  /^\$[a-z]+[A-Z]|^\$[A-Z]?[a-z]+$|^\/[^/]{5,64}$|^[/<{[](?=.{0,64}\d)[^\s_]{5,64}$|^[a-z]{0,20}\d\w{0,20}\(|^default$/;
/** A string or a line that is joined to the value. */
const SEQUEL = /\\\r?\n([^\s"']{1,999})|["']\s{0,60}\+?\s{0,60}["']([^\s"']{1,999})["'](?! ?:)/dy;
const VALUE_LATER = /\r?\n {1,20}[^\n]{0,160}?_value=["']([^"'\n]{1,256})/dy;
/** The value before its name, as where keys are sorted backwards. */
const VALUE_FIRST = /[Vv]alue["']? ?[:=] ?["']?([^\s"',]{4,200})["']?,?\s{1,60}["']?(?:name|key)["']? ?[:=] ?["']?$/d;

/** A name with what follows it. */
interface Setting extends Name, Lead {
  value: Value;
}

/** Hadoop's "user,password" without the user, who is no secret. */
function passwordOfUgi(value: Value): Value | undefined {
  const user = /^[\w.@-]+,/.exec(value.text)?.[0];
  return user ? { ...value, start: value.start + user.length, text: value.text.slice(user.length) } : undefined;
}

/** The password in a connection string, or the whole if it is opaque. URLs and `password=` have rules of their own. */
function secretOfConnection(text: string, value: Value): Value | undefined {
  const [, user = "", password] = LOGIN.exec(value.text) ?? [];
  if (password) return { start: value.start + user.length, text: password, quoted: true, closed: true };
  const isOpaque = !/[:@]|=[^=]/.test(value.text) && text[value.start + value.text.length] !== ";";
  return isOpaque && looksIssued(value.text) ? value : undefined;
}

function isSecret(value: Value, trust: Trust): boolean {
  if (isPlaceholder(value.text) || isPath(value.text)) return false;
  if (trust === "pin") return looksLikePin(value.text);
  if (trust === "issued" && looksIssued(value.text)) return true;
  if (trust === "issued" && /[_./]/.test(value.text)) return false;
  if (trust !== "perhaps" && trust !== "issued") return trust !== "likely" || looksRandom(value.text, 8);
  return (
    looksRandom(value.text, 20) &&
    /^(?:[a-f\d]{32}|[a-f\d]{40}|[a-f\d]{64}|[A-Z\d]{20})$|[a-z]\d*[A-Z]/.test(value.text)
  );
}

const isFlag = ({ key, value }: Setting): boolean =>
  key.startsWith("-") && !/^-|^[A-Z_]+$/.test(value.text) && !/\b(?:use|no)[_-]/.test(key);

const isSigned = ({ link }: Lead): boolean => link === "sign" || link === "field";

/** Without a sign between them, only a flag's value or an odd-looking one can be told from the next word of prose. */
function trustWithoutSign(trust: Trust, setting: Setting): Trust | undefined {
  const { key, value, link } = setting;
  if (isFlag(setting) && (value.quoted || /passw/i.test(key) || /[^a-z]|^.{12}/.test(value.text))) return trust;
  // In prose, "pin" is a verb.
  if (trust === "pin") return /PIN|_/.test(key) && /^\d{4,12}$/.test(value.text) ? trust : undefined;
  if (trust === "connection") return trust;
  // A pair from os.environ.items(), unless it is the next in a list of names.
  if (link === "list")
    return trust === "sure" && /^[A-Z_]+$/.test(key) && /^(?=.*[a-z]).*\d/.test(value.text) ? trust : "perhaps";
  if (trust === "perhaps" || trust === "issued" || /[=:(][^=]/.test(value.text)) return undefined;
  if (/passw(?:or)?d$/i.test(key) && /^(?=.*\d)(?=.*[a-z])\S{6,}$/i.test(value.text)) return trust;
  return trust === "sure" ? "likely" : "perhaps";
}

/** A person may have made the secret up from words. Then its place has to tell. */
function trustByPlace(text: string, { trust, key, start, value }: Setting): Trust {
  const isGrant = trust === "likely" && /(?:token|auth(?:orization)?|(?<![a-z])(?:[as]k|jwt|pw))$/i.test(key);
  const isInQuery = /[?&]/.test(text[start - 1] ?? "");
  const followsScheme = text[value.start - 1] === " " && /(?:bearer|basic) $/i.test(text.slice(start, value.start));
  if (isInQuery && /sig/i.test(key)) return value.text.length >= 8 ? "sure" : "likely";
  if (trust === "perhaps" && /key$/i.test(key) && (isInQuery || key.startsWith("-"))) return "issued";
  if (isGrant && (isInQuery || followsScheme) && value.text.length >= 8) return "sure";
  return isGrant && looksChosen(value.text) ? "sure" : trust;
}

function after(text: string, { start, text: value }: Value): string {
  return text.slice(start + value.length, start + value.length + 2);
}

function isSourceCode(text: string, { key, end, offset, value }: Setting): boolean {
  return !value.quoted && isCode(value.text, key, text.slice(end, offset), after(text, value));
}

function isCertain(text: string, setting: Setting): boolean {
  const { key, value, link, end, offset } = setting;
  const isMessage =
    !value.quoted &&
    text.slice(end, offset).includes(":") &&
    /^[A-Za-z][a-z]*$/.test(value.text) &&
    /^ \w/.test(after(text, value)) &&
    !/^[A-Z\d]+_[A-Z\d_]+$/.test(key);
  if (isMessage || isSourceCode(text, setting) || (link === "list" && !value.quoted)) return false;
  const placed = trustByPlace(text, setting);
  const isBelow = setting.isOnLaterLine && link !== "field" && !key.startsWith("-");
  const trust =
    isSigned(setting) && !isBelow ? placed : trustWithoutSign(key.startsWith("-") ? placed : setting.trust, setting);
  return trust !== undefined && isSecret(value, trust);
}

/** Whether a value that was not taken for a secret is also not known to be harmless. */
function doubtAbout(text: string, setting: Setting): Doubt | undefined {
  const { key, trust, value, link } = setting;
  const word = value.text;
  const isPassword = trust !== "perhaps" && isPasswordName(key);
  const isSet = isSigned(setting) || isFlag(setting);
  if (isPassword && isSet && ONLY_LOOKS_HARMLESS.test(word) && !/(?<!_)PWD$/.test(key) && !word.includes("."))
    return "possible";
  if (
    word.length < SHORTEST_VALUE ||
    isPlaceholder(word) ||
    isPath(word) ||
    /^-|^[[{(<]|^[A-Z\d]+_[A-Z\d_]+$/.test(word)
  )
    return undefined;
  if (trust === "connection" || trust === "pin" || isFile(word)) return undefined;
  if (isSourceCode(text, setting) && (/[.([]/.test(word) || trustIn(word) || !isPassword)) return undefined;
  if (isNoise(word, 10) && !isOfTheTrade(word) && !/[=:(][^=]/.test(word))
    return isSet ? "likely" : trust === "sure" ? "possible" : undefined;
  if (isKnownWord(word.replace(/[!?:]$/, "")) || trustIn(word) === "sure") return undefined;
  const isNumber = /^[\d.,:/%e+-]+[A-Za-z/]{0,6}$/.test(word);
  if (isNumber)
    return /^\d{4,20}$/.test(word) &&
      (trust === "sure" || (isSet && /^\d{6}/.test(word) && !/s$/i.test(key) && trust === "likely"))
      ? "possible"
      : undefined;
  if (
    trust !== "sure" &&
    !isPassword &&
    (isOfTheTrade(word) || (trust === "perhaps" && isOfTheTrade(key)) || /special|extra_id/.test(word))
  )
    return undefined;
  if (trust === "perhaps" || trust === "issued") {
    const isKey = /key$|salt$/i.test(key) && isSet;
    return isKey &&
      (key.length > 3 || /[?&]/.test(text.charAt(setting.start - 1)) || trust === "issued" || looksLikePassword(word))
      ? "possible"
      : undefined;
  }
  if (isSet) return looksLikePassword(word) && (trust === "sure" || isPassword) ? "likely" : "possible";
  if (link === "list") {
    const isInRow = text[setting.end] === "," && text[setting.end + 1] !== " " && !/[)=]/.test(after(text, value));
    return (value.quoted &&
      !trustIn(word) &&
      (trust === "sure" || looksLikePassword(word) || /^["']\)/.test(after(text, value)))) ||
      (isInRow && trust === "sure")
      ? "possible"
      : undefined;
  }
  // In prose, "secret" and "token" come before all kinds of words.
  const isLabel = /[_.]|[a-z][A-Z]|^[A-Z]{4}/.test(key) || /[\t│|]| {2}/.test(text.slice(setting.end, setting.offset));
  const isTold =
    isLabel || value.quoted || (isPassword && (trust === "sure" || /user/i.test(lineBefore(text, setting.start))));
  return isTold && (value.quoted || !/[=:(]/.test(word)) ? "possible" : undefined;
}

/** Nothing if what follows is the next setting, or a line of its own. */
function settingOf(text: string, name: Name, lead: Lead): Setting | undefined {
  const { key, start, end } = name;
  const { offset, link, isOnLaterLine } = lead;
  const isTight = offset === end + 1 && text[end] === "=";
  const field = isTight && /^(?:pwd|password)$/i.test(key) ? fieldAt(text, start, offset) : undefined;
  const whole = field ?? valueAt(text, offset, isTight && (text[start - 1] === "?" || text[start - 1] === "&"));
  if (whole.text.length < SHORTEST_VALUE && name.trust !== "sure") return undefined;
  const isDetached = isOnLaterLine || !isSigned(lead) || (text[end] === "=" && text[end + 1] === " ");
  if (isDetached && matchAt(NEXT_KEY, text, offset) && !text.endsWith("== ", offset)) return undefined;
  if (isOnLaterLine && link !== "field" && !whole.quoted) {
    const isAlone = matchAt(REST_OF_LINE, text, whole.start + whole.text.length);
    const isAwaited =
      link === "sign" || key.startsWith("-") || !/\w/.test(lineBefore(text, start)) || text.endsWith('name="', start);
    if (!isAlone || !isAwaited) return undefined;
  }
  const value = /ugi$/i.test(key)
    ? passwordOfUgi(whole)
    : name.trust === "connection"
      ? secretOfConnection(text, whole)
      : whole;
  return value && { start, end, key, trust: name.trust, offset, link, isOnLaterLine, value };
}

/** A password of several words, without quotes, reaches to the end of its line. */
function phraseOf(text: string, setting: Setting): SecretSpan | undefined {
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
function valueLater(text: string, { key, end }: Name): SecretSpan[] {
  const match = matchAt(VALUE_LATER, text, end);
  return match ? [{ ...groupSpan(match), label: key, doubt: "possible" }] : [];
}

function valueBefore(text: string, { key, start }: Name): SecretSpan[] {
  const from = Math.max(0, start - 300);
  const match = VALUE_FIRST.exec(text.slice(from, start));
  const [begin = 0, end = 0] = match?.indices?.[1] ?? [];
  // In a list of pairs, that value belongs to the name before.
  const isTaken = /(?:name|key)["']? ?[:=][^\n{}]{1,100}\s{0,60}["']?$/.test(
    text.slice(from, from + (match?.index ?? 0)),
  );
  return match && !isTaken ? [{ start: from + begin, end: from + end, label: key, doubt: "possible" }] : [];
}

function secretsOfSetting(text: string, setting: Setting): SecretSpan[] {
  const { start, text: value, closed } = setting.value;
  const isSure = isCertain(text, setting);
  const doubt = isSure ? undefined : doubtAbout(text, setting);
  const own = { start, end: start + value.length, label: setting.key.replace(/^-+/, ""), closed, doubt };
  const phrase = phraseOf(text, setting);
  const sequel = isSure ? matchAt(SEQUEL, text, own.end) : null;
  const rest: SecretSpan[] = sequel
    ? [{ ...groupSpan(sequel, sequel[1] ? 1 : 2), label: own.label, doubt: "possible" }]
    : [];
  return [...(isSure || doubt ? [own] : []), ...(phrase ? [phrase] : []), ...rest];
}

/** A folder, a closing tag, or a variable that is used and not set. */
function isMere(text: string, { start, end, trust }: Name): boolean {
  if (text[start - 1] === "$") return !/^ {0,20}(?:=|->|: )/.test(text.slice(end, end + 22));
  return (
    text[end] === "/" ||
    text.endsWith("</", start) ||
    (trust === "cue" && /[\w.][/\\]$/.test(text.slice(start - 2, start)) && text[end] !== ":")
  );
}

function secretsOf(text: string, name: Name, onlyOwnValue: boolean): SecretSpan[] {
  const { key, trust, end } = name;
  if (isMere(text, name)) return [];
  if (trust === "cue") return onlyOwnValue ? [] : secretsNear(text, name);
  const lead = leadAfter(text, end);
  const setting = lead && settingOf(text, name, lead);
  const value = setting?.value.text ?? "";
  const isPlural = /(?<!s)s$/i.test(key);
  const spans = setting && !(isPlural && value.includes(",")) ? secretsOfSetting(text, setting) : [];
  if (onlyOwnValue) return spans;
  const isDirect = lead?.link === "sign" && !lead.isOnLaterLine && !/[[{(]/.test(text.slice(end, lead.offset + 1));
  if (!isDirect || isPlural || /\w[[{(]/.test(value)) spans.push(...secretsUnder(text, name));
  if (spans.some(({ doubt }) => !doubt)) return spans;
  // What follows the sign may only be the start of a message, or the user.
  const goesOn = !isDirect || (setting && !isPlaceholder(value) && (isKnownWord(value) || /cred|auth/i.test(key)));
  if (!goesOn) return spans;
  const below = trust === "sure" || trust === "likely" ? secretsBelow(text, name) : [];
  return [
    ...spans,
    ...below,
    ...(trust === "sure" ? [...valueBefore(text, name), ...valueLater(text, name)] : []),
    ...secretsNear(text, name),
  ];
}

export function keyedSecrets(text: string, onlyOwnValue = false): SecretSpan[] {
  const spans: SecretSpan[] = [];
  for (let name = nextName(text, 0); name; ) {
    const found = secretsOf(text, name, onlyOwnValue);
    const [own] = found;
    for (const span of found) spans.push(span);
    // A name inside a secret is none.
    name = nextName(text, own && !own.doubt && found.length === 1 ? Math.max(own.end, name.end) : name.end);
  }
  return spans;
}
