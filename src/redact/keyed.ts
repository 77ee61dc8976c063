// Secrets that a name gives away.
import { isCertain } from "./certainty.js";
import { doubtAbout, phraseOf, sequelOf, valueBefore, valueLater } from "./doubts.js";
import { isPlural, type Name, nextName } from "./key-names.js";
import { leadAfter } from "./leads.js";
import { secretsBelow, secretsUnder } from "./members.js";
import { literalsNear, secretsNear } from "./nearby.js";
import { type Setting, settingOf } from "./settings.js";
import type { SecretSpan } from "./span.js";
import { isPlaceholder } from "./values.js";
import { isKnownWord } from "./vocabulary.js";

function secretsOfSetting(text: string, setting: Setting): SecretSpan[] {
  const { start, text: value, closed } = setting.value;
  const isSure = isCertain(text, setting);
  const doubt = isSure ? undefined : doubtAbout(text, setting);
  const own = { start, end: start + value.length, label: setting.key.replace(/^-+/, ""), closed, doubt };
  const phrase = phraseOf(text, setting);
  return [...(isSure || doubt ? [own] : []), ...(phrase ? [phrase] : []), ...(isSure ? sequelOf(text, own) : [])];
}

/** A closing tag, a subscript, a variable that is used and not set, or a folder called "user". */
function isMere(text: string, { start, end, trust }: Name): boolean {
  if (text[start - 1] === "$") return !/^ {0,20}(?:=|->|: |\r?\n)/.test(text.slice(end, end + 22));
  if (text.endsWith("</", start) || (text.startsWith("[key]", start - 1) && text[end + 1] === " ")) return true;
  return trust === "cue" && text[end] !== ":" && /[/\\]/.test(text.charAt(start - 1) + text.charAt(end));
}

function secretsOf(text: string, name: Name, onlyOwnValue: boolean): SecretSpan[] {
  const { key, trust, end } = name;
  if (isMere(text, name)) return [];
  if (trust === "cue") return onlyOwnValue ? [] : secretsNear(text, name);
  const lead = leadAfter(text, end);
  const setting = lead && settingOf(text, name, lead);
  const value = setting?.value.text ?? "";

  const spans = setting && !(isPlural(key) && value.includes(",")) ? secretsOfSetting(text, setting) : [];
  if (onlyOwnValue || text[end] === "/") return spans;
  spans.push(...literalsNear(text, name));
  const isDirect = lead?.link === "sign" && !lead.isOnLaterLine && !/[[{(]/.test(text.slice(end, lead.offset + 1));
  if (!isDirect || isPlural(key) || /\w[[{(]/.test(value)) spans.push(...secretsUnder(text, name));
  if (spans.some(({ doubt }) => !doubt)) return spans;
  // What follows the sign may only be the start of a message, or the user.
  const goesOn =
    !isDirect ||
    (setting &&
      trust !== "perhaps" &&
      !setting.value.quoted &&
      !isPlaceholder(value) &&
      (isKnownWord(value) || /cred|auth/i.test(key)));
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
    name = nextName(
      text,
      own && !own.doubt && found.every(({ start, doubt }) => doubt || start === own.start)
        ? Math.max(own.end, name.end)
        : name.end,
    );
  }
  return spans;
}
