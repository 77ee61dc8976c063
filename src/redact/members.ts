// Several secrets under one name: in brackets, in an indented block, in a section, or in a table's column.
import { matchAt, matchesIn } from "../text/matches.js";
import { describes, isPlural, type Name } from "./key-names.js";
import { isNoise } from "./noise.js";
import { lineBefore, prefixAt } from "./seams.js";
import type { SecretSpan, Span } from "./span.js";
import { doubtOf, isPath, isPlaceholder, looksIssued, looksLikePassword } from "./values.js";
import { isKnownWord, isOfTheTrade, isVariableName } from "./vocabulary.js";

const LONGEST = 4000;
const OPENING =
  /\\?["']?\]?(?: {0,20}(?:=>|[:=]) ?| (?=\{))?(?:[A-Za-z]{0,20}([[{(])|(?=[ \t]{0,200}\r?\n)|(?=[^\s,]{1,200},\S))/y;
const ITEM =
  /(?:"([^"\n]{0,999})"|'([^'\n]{0,999})'|([^\s"',:=[\]{}()]{1,999}={0,2}(?![^\s,\]})])|[^\s"',:=[\]{}()]{1,999}))( {0,20}[:=])?/dg;
const DELIMITER = /[,;\t|│┃]| {2}/;
const HEADING = /user|name|login|account|host|server|service|mail|role|database|env|provider|\bid\b/i;

/** The lines after the one that holds an offset, without their prefixes. */
function* linesAfter(text: string, offset: number): Generator<[line: string, start: number]> {
  const window = text.slice(offset, offset + LONGEST);
  for (let end = window.indexOf("\n"); end >= 0 && end + 1 < window.length; ) {
    const start = end + 1 + prefixAt(window, end + 1).length;
    end = window.indexOf("\n", start);
    yield [window.slice(start, end < 0 ? undefined : end).replace(/\r$/, ""), offset + start];
  }
}

function bracketed(text: string, start: number): Span {
  let end = start;
  for (let depth = 1; depth > 0 && end < Math.min(text.length, start + LONGEST); end++)
    depth += "[{(".includes(text.charAt(end)) ? 1 : "]})".includes(text.charAt(end)) ? -1 : 0;
  // One that is never closed ends with its line, unless the text was cut short.
  const isClosed =
    "]})".includes(text.charAt(end - 1)) || (end === text.length && /^\r?\n/.test(text.slice(start, start + 2)));
  return { start, end: isClosed ? end : start + text.slice(start, end).search(/\n|$/) };
}

function block(text: string, name: Name): Span[] {
  const head = lineBefore(text, name.start);
  const isSection = head.trim() === "[";
  if (!isSection && !/^["']?:/.test(text.slice(name.end, name.end + 2))) return [];
  // After a logger's words, the block is indented from the start of the line.
  const margin = /^[\s"'-]*$/.test(head) ? head.length : head.search(/\S/);
  if (margin < head.length && !isSection && name.trust === "perhaps") return [];
  const lines: Span[] = [];
  for (const [line, start] of linesAfter(text, name.end)) {
    const indent = line.search(/\S/);
    const isInside = isSection ? /^[\w.-]{1,60} ?=/.test(line) : indent > margin || line.startsWith("- ", margin);
    if (!isInside) break;
    lines.push({ start, end: start + line.length });
  }
  return lines;
}

function membersIn(text: string, { start, end }: Span, name: Name): SecretSpan[] {
  const spans: SecretSpan[] = [];
  let key = "";
  for (const item of matchesIn(text.slice(start, end), ITEM)) {
    const group = [1, 2, 3].find((each) => item[each] !== undefined) ?? 3;
    const [value = "", [from = 0, to = 0] = []] = [item[group], item.indices?.[group]];
    const span = { start: start + from, end: start + to, label: name.key };
    const isCandidate =
      !item[4] &&
      value.length >= 4 &&
      !isPlaceholder(value) &&
      !isPath(value) &&
      !(describes(key) && text[name.start - 1] !== "[");
    // A tokenizer's tokens are words in a list, and a checkpoint's keys are names.
    const mayBeWord =
      name.trust === "sure" ||
      (name.trust === "likely" && (key !== "" || /cred|auth/i.test(name.key))) ||
      (key !== "" && /^keys$/i.test(name.key));
    const isName =
      isKnownWord(value) ||
      (isOfTheTrade(value) && !looksLikePassword(value)) ||
      isVariableName(value) ||
      /^-|^[\d.e-]+$/.test(value);
    const isCode =
      group === 3 &&
      /^[a-z_.]+$/.test(value) &&
      ((text[start - 1] === "(" && !text.endsWith("Secret(", start)) || /[_.]/.test(value));
    if (isCandidate && isNoise(value, 10) && !(name.trust === "perhaps" && isOfTheTrade(value))) {
      const isCertain = value.length >= 20 && looksIssued(value) && name.trust !== "perhaps";
      spans.push(isCertain ? span : { ...span, doubt: "possible" });
    } else if (
      isCandidate &&
      !isName &&
      !isCode &&
      (mayBeWord || (name.trust === "likely" && looksLikePassword(value)))
    )
      spans.push({ ...span, doubt: doubtOf(value) });
    key = item[4] ? value : "";
  }
  return spans;
}

export function secretsUnder(text: string, name: Name): SecretSpan[] {
  const opening = matchAt(OPENING, text, name.end);
  if (!opening) return [];
  // The arguments of a function.
  if (
    /^\w{0,20}\($/.test(opening[0]) &&
    !/^[bu]?["']/.test(text.slice(name.end + opening[0].length, name.end + opening[0].length + 2))
  )
    return [];
  const start = name.end + opening[0].length;
  const [rest = ""] = /^\S{0,2000}/.exec(text.slice(start, start + 2000)) ?? [];
  const isList = isPlural(name.key) && /[:=]/.test(opening[0]);
  const inLine = isList ? [{ start, end: start + rest.length }] : [];
  const parts = opening[1] ? [bracketed(text, start)] : rest ? inLine : block(text, name);
  return parts.flatMap((part) => membersIn(text, part, name));
}

function cellsIn(line: string, delimiter: string): RegExpExecArray[] {
  if (delimiter === "  ") return matchesIn(line, /\S(?:\S| (?=\S)){0,400}/g);
  return matchesIn(`${line}${delimiter}`, /(?<![^,;\t|│┃])[^,;\t|│┃]{0,400}[,;\t|│┃]/g);
}

/** The cells below a name that heads a column. */
export function secretsBelow(text: string, name: Name): SecretSpan[] {
  const [tail = ""] = text.slice(name.end, name.end + 200).split(/[\r\n]/, 1);
  if (!/^"? ?(?:[,;\t|│┃ ]|$)/.test(tail) || /[=:()]/.test(tail)) return [];
  const head = lineBefore(text, name.start);
  const [delimiter] = DELIMITER.exec((head + name.key + tail).trim().replace(/ {1,200}(?=[|│┃])/g, "")) ?? [];
  if (!delimiter || !HEADING.test(`${head} ${tail}`) || /[=:()\d]/.test(head + tail)) return [];
  const headings = cellsIn(head + name.key + tail, delimiter);
  const column = headings.findLastIndex(({ index }) => index <= head.length);
  if (headings.some(([heading]) => heading.trim().split(/ +/).length > 4)) return [];
  const spans: SecretSpan[] = [];
  for (const [line, start] of linesAfter(text, name.end)) {
    if (/^[^\p{L}\d]+$/u.test(line)) continue;
    const cells = cellsIn(line, delimiter);
    const cell = cells[column];
    if (!cell || cells.length !== headings.length) break;
    const padded = delimiter === "  " ? cell[0] : cell[0].slice(0, -1);
    const value = padded.trim().replace(/^"(.*)"$/, "$1");
    const from = start + cell.index + padded.indexOf(value);
    if (!isPlaceholder(value) && !/^[\d.]{1,3}$/.test(value))
      spans.push({ start: from, end: from + value.length, label: name.key, doubt: doubtOf(value) });
  }
  return spans;
}
