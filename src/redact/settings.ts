// A name together with its value.
import { matchAt } from "../text/matches.js";
import { type Name, SHORTEST_VALUE } from "./key-names.js";
import type { Lead } from "./leads.js";
import { lineBefore } from "./seams.js";
import { fieldAt, isCode, type Value, valueAt } from "./value-at.js";
import { looksIssued, looksLikePassword } from "./values.js";

/** `user:password@host` or `user/password@host`, without a scheme. */
const LOGIN = /^([\w.-]{1,80}[:/])(?!\/)(\S{1,256})@[\w/([]/;
const REST_OF_LINE = /["'`]?[,;\]})]{0,3}[ \t]{0,200}(?:$|[│|#\\]|<\/|--)/my;
/** What follows a value that is in truth the next key. */
const NEXT_KEY = /[bu]?\\?["']?[\w.-]{1,80}\\?["']?(?::(?:\s|$)| {1,40}[:=] |=[^=\s]|(?<=[A-Z]{2})=)/y;

/** A name with what follows it. */
export interface Setting extends Name, Lead {
  value: Value;
}

export const isFlag = ({ key, value }: Setting): boolean =>
  key.startsWith("-") && !/^-|^[A-Z_]+$/.test(value.text) && !/\b(?:use|no)[_-]/.test(key);

export const isSigned = ({ link }: Lead): boolean => link === "sign" || link === "field";

export function after(text: string, { start, text: value }: Value): string {
  return text.slice(start + value.length, start + value.length + 2);
}

export function isSourceCode(text: string, { key, end, offset, value }: Setting): boolean {
  return !value.quoted && isCode(value.text, key, text.slice(end, offset), after(text, value));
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

/** Nothing if what follows is the next setting, or a line of its own. */
export function settingOf(text: string, name: Name, lead: Lead): Setting | undefined {
  const { key, start, end } = name;
  const { offset, link, isOnLaterLine } = lead;
  const isTight = offset === end + 1 && text[end] === "=";
  const field = isTight && /^(?:pwd|password)$/i.test(key) ? fieldAt(text, start, offset) : undefined;
  const whole =
    field ??
    valueAt(text, offset, text[end] === "/" || (isTight && (text[start - 1] === "?" || text[start - 1] === "&")));
  if (whole.text.length < SHORTEST_VALUE && name.trust !== "sure") return undefined;
  const isDetached = isOnLaterLine || !isSigned(lead) || (text[end] === "=" && text[end + 1] === " ");
  if (isDetached && matchAt(NEXT_KEY, text, offset) && !text.endsWith("== ", offset)) return undefined;
  if (isOnLaterLine && link !== "field" && !whole.quoted) {
    const isAlone = matchAt(REST_OF_LINE, text, whole.start + whole.text.length);
    const isAwaited =
      link === "sign" ||
      key.startsWith("-") ||
      !/\w/.test(lineBefore(text, start)) ||
      name.trust === "sure" ||
      looksLikePassword(whole.text);
    if (!isAlone || !isAwaited) return undefined;
  }
  const value = /ugi$/i.test(key)
    ? passwordOfUgi(whole)
    : name.trust === "connection"
      ? secretOfConnection(text, whole)
      : whole;
  return value && { start, end, key, trust: name.trust, offset, link, isOnLaterLine, value };
}
