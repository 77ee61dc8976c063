// Whether a setting surely holds a secret. That raises a warning, so a false one does harm.
import { isPlural, type Trust } from "./key-names.js";
import { isLabelledHarmless } from "./noise.js";
import { after, isFlag, isSigned, isSourceCode, type Setting } from "./settings.js";
import type { Value } from "./value-at.js";
import { isPath, isPlaceholder, looksChosen, looksIssued, looksLikePin, looksRandom } from "./values.js";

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

export function isCertain(text: string, setting: Setting): boolean {
  const { key, value, link, end, offset } = setting;
  const isMessage =
    !value.quoted &&
    text.slice(end, offset).includes(":") &&
    /^[A-Za-z][a-z]*$/.test(value.text) &&
    /^ \w/.test(after(text, value)) &&
    !/^[A-Z\d]+_[A-Z\d_]+$/.test(key);
  // Under a plural stands a variable or a count.
  const isName =
    !value.quoted && ((isPlural(key) && /^[A-Za-z_]+$|^[\d.,]+[kKMB]?$/.test(value.text)) || value.text === "#");
  if (isMessage || isName || isSourceCode(text, setting) || (link === "list" && !value.quoted)) return false;
  const span = { start: value.start, end: value.start + value.text.length };
  if (link === "gap" && !isFlag(setting) && isLabelledHarmless(text, span)) return false;
  const placed = trustByPlace(text, setting);
  const isBelow = setting.isOnLaterLine && link !== "field" && !key.startsWith("-");
  const trust =
    isSigned(setting) && !isBelow ? placed : trustWithoutSign(key.startsWith("-") ? placed : setting.trust, setting);
  return trust !== undefined && isSecret(value, trust);
}
