// Python source as statements. A full parser is a hundred times slower, and the table reads gigabytes.

export interface LogicalLine {
  indent: number;
  start: number;
  end: number;
}

const [TAB, NEWLINE, RETURN, SPACE, QUOTE, HASH, APOSTROPHE, BACKSLASH] = [9, 10, 13, 32, 34, 35, 39, 92];
const BRACKETS = new Int8Array(128);
for (const bracket of "([{") BRACKETS[bracket.charCodeAt(0)] = 1;
for (const bracket of ")]}") BRACKETS[bracket.charCodeAt(0)] = -1;

function isEscaped(source: string, at: number): boolean {
  let before = at;
  while (source.charCodeAt(before - 1) === BACKSLASH) before--;
  return (at - before) % 2 === 1;
}

/** The place after the string that opens at `start`. One that is not closed ends with its line. */
function stringEnd(source: string, start: number): number {
  const quote = source.charCodeAt(start);
  if (source.charCodeAt(start + 1) === quote && source.charCodeAt(start + 2) === quote) {
    const triple = quote === QUOTE ? '"""' : "'''";
    let end = source.indexOf(triple, start + 3);
    while (end >= 0 && isEscaped(source, end)) end = source.indexOf(triple, end + 1);
    return end < 0 ? source.length : end + 3;
  }
  for (let at = start + 1; at < source.length; at++) {
    const code = source.charCodeAt(at);
    if (code === quote) return at + 1;
    if (code === NEWLINE) return at;
    if (code === BACKSLASH) at += source.charCodeAt(at + 1) === RETURN ? 2 : 1;
  }
  return source.length;
}

function lineEnd(source: string, from: number): number {
  const end = source.indexOf("\n", from);
  return end < 0 ? source.length : end;
}

export function logicalLines(source: string): LogicalLine[] {
  const lines: LogicalLine[] = [];
  for (let at = 0; at < source.length; at++) {
    const margin = at;
    while (source.charCodeAt(at) === SPACE || source.charCodeAt(at) === TAB) at++;
    const start = at;
    for (let depth = 0; at < source.length; ) {
      const code = source.charCodeAt(at);
      if (code === NEWLINE && depth <= 0) break;
      if (code === QUOTE || code === APOSTROPHE) at = stringEnd(source, at);
      else if (code === HASH) at = lineEnd(source, at);
      else if (code === BACKSLASH) at = lineEnd(source, at) + 1;
      else {
        if (code < 128) depth += BRACKETS[code] ?? 0;
        at++;
      }
    }
    const first = source.charCodeAt(start);
    if (at > start && first !== HASH && first !== RETURN) lines.push({ indent: start - margin, start, end: at });
  }
  return lines;
}

/** A statement on one line, without comments, and with every string emptied that is not a name. */
export function codeOf(source: string, { start, end }: LogicalLine): string {
  const text = source.slice(start, end);
  const special = /["'#]/g;
  let [code, from] = ["", 0];
  for (let found = special.exec(text); found; found = special.exec(text)) {
    code += text.slice(from, found.index);
    from = found[0] === "#" ? lineEnd(text, found.index) : stringEnd(text, found.index);
    const content = text.slice(found.index + 1, from - 1);
    if (found[0] !== "#") code += /^\w+$/.test(content) ? `"${content}"` : '""';
    special.lastIndex = from;
  }
  return (code + text.slice(from)).replace(/[\s\\]{2,}|[\t\r\n\\]/g, " ").trim();
}

/** What stands between the commas of the bracket that opens at `open`. */
export function itemsIn(code: string, open: number): string[] {
  const items: string[] = [];
  for (let [at, from, depth] = [open, open + 1, 0]; at < code.length; at++) {
    depth += BRACKETS[code.charCodeAt(at)] ?? 0;
    if (depth > 1 || (depth === 1 && code[at] !== ",")) continue;
    items.push(code.slice(from, at).trim());
    from = at + 1;
    if (depth === 0) break;
  }
  return items.filter(Boolean);
}
