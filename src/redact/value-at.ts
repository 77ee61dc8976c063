// Where a value ends, and whether it is one at all.
import { matchAt } from "../text/matches.js";
import { groupSpan } from "./span.js";

const OPENING = /[bufr]?(\\{0,3}(?:"""|'''|["'`‘“«「])|&quot;|&#3[49];|%2[27])/y;
const CLOSING: Record<string, string> = { "‘": "’", "“": "”", "«": "»", "「": "」" };
const SCHEME = /(?:Bearer|Basic|Token|ApiKey|Key|OAuth|Negotiate|NTLM) /iy;
const LONGEST = 4096;
// A quote or a backslash between two letters is a part of it.
const BARE = /[^\s"'`’”\\，。；│]{1,4096}(?:(?:(?<![[(=,:{])["'`]|\\(?![nrt]))(?=\w)[^\s"'`’”\\]{1,256}){0,4}/y;
// Where a bare value gives way to the next setting, or to what encloses it.
const BARE_END = /[,;&][\w.-]{1,40}=|<\/|(?<!\[REDACTED)[,;.)\]}]{1,4}$|\):$|\]\]>/;
// A field of an ODBC, ADO.NET or JDBC string ends at a semicolon alone, and braces protect even that.
const FIELD_START = /(?<==[^;\r\n]{0,200}; ?)/y;
const FIELD =
  /\{(?![a-z_.]{1,40}\})((?:[^}\r\n]|\}\}){1,256})\}|([^\s;"'{$][^;"'\r\n]{0,127})(?=;(?: ?[A-Za-z][\w ]{0,30}=|["']|$))/dmy;

export interface Value {
  start: number;
  text: string;
  quoted: boolean;
  closed: boolean;
}

function quotedValue(text: string, start: number, opening: string): Value {
  const closing = CLOSING[opening] ?? opening;
  const limit = Math.min(text.length, start + LONGEST);
  for (let end = start; end < limit && text[end] !== "\n" && text[end] !== "\r"; end++) {
    if (text.startsWith(closing, end)) return { start, text: text.slice(start, end), quoted: true, closed: true };
    if (text[end] === "\\") end++;
  }
  return { start, text: matchAt(BARE, text, start)?.[0] ?? "", quoted: true, closed: false };
}

export function valueAt(text: string, offset: number, inQuery: boolean): Value {
  const opening = matchAt(OPENING, text, offset);
  const inside = offset + (opening?.[0].length ?? 0);
  const start = inside + (matchAt(SCHEME, text, inside)?.[0].length ?? 0);
  if (opening) return quotedValue(text, start, opening[1] as string);
  const run = matchAt(BARE, text, start)?.[0] ?? "";
  const end = run.search(inQuery ? /[&#,;)\]>]|[.:]$/ : BARE_END);
  return { start, text: end < 0 ? run : run.slice(0, end), quoted: false, closed: false };
}

/** Source code in a traceback: `token=hf_token,`, `password = cfg.password`, `api_key=os.environ[...]`. */
export function isCode(value: string, key: string, separator: string, after: string): boolean {
  if (/^(?:[A-Za-z_][\w.]{2,80}[([](?:[\w.]{0,60}(?:$|[=()[\]])|[*{])|[[({]{1,2}[a-z_]{0,40}$)/.test(value)) {
    return !/^[^([]*\d[^([]*\d/.test(value) || value.includes(".");
  }
  if (!/^[A-Za-z_][\w.]*$/.test(value) || /\d\D{0,8}\d/.test(value)) return false;
  if (/^(?:self|args|cfg|conf|config|opts?|os|settings|torch)\./.test(value)) return true;
  if (separator.endsWith(" = ") && /\D[._]\D/.test(value)) return true;
  const isVariable = /(?:^|[_.])(?:token|key|password|secret|pwd|auth)$/i.test(value);
  return isVariable && (/^[,)}]/.test(after) || separator.endsWith(" = ") || key.endsWith(`.${value}`));
}

/** The value of a field in a connection string. */
export function fieldAt(text: string, keyStart: number, offset: number): Value | undefined {
  const field = matchAt(FIELD_START, text, keyStart) && matchAt(FIELD, text, offset);
  if (!field) return undefined;
  const { start, end } = groupSpan(field, field[1] ? 1 : 2);
  return { start, text: text.slice(start, end), quoted: true, closed: true };
}
