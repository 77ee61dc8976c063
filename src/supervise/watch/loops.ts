// Reads from a Python file's indentation which loop a line lies in, and whether that loop only waits.

export interface Loop {
  /** The lines that it spans, from 1. */
  first: number;
  last: number;
  /** "idle" only tests and sleeps, "counted" goes through items or counts its rounds, and "open" is any other. */
  kind: "idle" | "counted" | "open";
}

const HEADER = /^(?:async\s+)?(for|while)\b/;
const DEFINITION = /^(?:async\s+)?(?:def|class)\b/;
/** Blank lines, comments and closing brackets say nothing about nesting. */
const NO_STATEMENT = /^(?:$|[#)\]}])/;
const IDLE_STATEMENT =
  /^(?:$|[#)\]}]|\.\.\.|(?:pass|continue|break|return|raise|if|elif|else|try|except|finally)\b|(?:await\s+)?[\w.]*(?:sleep|sched_yield)\()/;
const WAY_OUT = /\b(?:break|return)\b/;
const TEST_FOR_END = /^if\b[^\n]*:\s*(?:break|return)\b/;

const indentOf = (line: string): number => line.length - line.trimStart().length;

function kindOf(header: string, body: readonly string[]): Loop["kind"] {
  const isFor = HEADER.exec(header)?.[1] === "for";
  const onlyWaits = body.every((statement) => IDLE_STATEMENT.test(statement));
  if (onlyWaits && (!isFor || body.some((statement) => WAY_OUT.test(statement)))) return "idle";
  // Under `while True`, the count is tested in the body.
  const exits = body.filter((statement, index) => TEST_FOR_END.test(`${statement}\n${body[index + 1]}`));
  const names = new Set([header, ...exits].join(" ").match(/[\w.]+/g));
  return isFor || body.some((statement) => names.has(/^([\w.]+)\s*[-+]=/.exec(statement)?.[1] ?? ""))
    ? "counted"
    : "open";
}

function loopFrom(lines: readonly string[], index: number): Loop {
  const line = lines[index] ?? "";
  const isInside = (text: string): boolean => NO_STATEMENT.test(text.trim()) || indentOf(text) > indentOf(line);
  let end = index + 1;
  while (end < lines.length && isInside(lines[end] ?? "")) end++;
  // A statement may follow the colon on the same line. Colons in brackets belong to the header.
  const code = line.trim().replace(/\s+#.*/, "");
  const colon = code.replace(/\([^()]*\)|\[[^[\]]*\]/g, (inside) => " ".repeat(inside.length)).search(/:(?!=)|$/);
  const [header, inline] = [code.slice(0, colon), code.slice(colon + 1)];
  const body = [...inline.split(";"), ...lines.slice(index + 1, end)].map((statement) => statement.trim());
  return { first: index + 1, last: end, kind: kindOf(header, body) };
}

/** The innermost loop around a line, within its function. */
export function loopAround(lines: readonly string[], lineNumber: number): Loop | undefined {
  let indent = Number.POSITIVE_INFINITY;
  for (let index = lineNumber - 1; index >= 0 && indent > 0; index--) {
    const line = lines[index] ?? "";
    const statement = line.trim();
    if (NO_STATEMENT.test(statement) || indentOf(line) >= indent) continue;
    if (HEADER.test(statement)) return loopFrom(lines, index);
    if (DEFINITION.test(statement)) return undefined;
    indent = indentOf(line);
  }
  return undefined;
}
