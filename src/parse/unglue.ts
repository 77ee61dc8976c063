import { matchesIn } from "../text/matches.js";
import { stripPrefixes, type Unprefixed } from "../text/prefixes.js";
import { ERROR_NAME } from "./stacks/exception-line.js";

const LINE_START = new RegExp(
  [
    String.raw`(?<header>(?:Original |C\+\+ )?Traceback \(most recent call last\))`,
    String.raw`(?<frame>File ["“][^"”]{1,400}["”], line \d)`,
    String.raw`(?<exception>(?<![\w.])[\w.]{0,120}?${ERROR_NAME}(?::|\s*$))`,
    String.raw`terminate called |what\(\):|frame #\d+: |Exception raised from |Fatal Python error: `,
    "(?:Current t|T)hread 0x",
    "During handling of the above|The above exception was the direct",
  ].join("|"),
  "g",
);
const MAY_HOLD_STACK = /File ["“]|Traceback \(|terminate called |frame #\d|Fatal Python/;
const RANK_PREFIX = /\[(?:rank\d+|default\d+|\d+,\d+)\](?:<std\w+>)?:/g;
const LOGGER_START =
  /\[?\d{4}[-/]\d\d[-/]\d\d[ T]\d\d:\d\d:\d\d|\d\d\/\d\d \d\d:\d\d:\d\d|\[?[EWI]\d{4} \d\d:\d\d|\{'loss'|slurmstepd: |srun: /g;
/** Quick to search for. A time at the very start is the line's own. */
const MAY_HOLD_LOGGER = /:(?<=.{12}\d[ T]\d\d:)|'loss'|stepd: |srun: /;
/** What may stand before a line's own start: another prefix, or Slurm's words before a time. */
const CONTINUES = /(?:\]|>):$|\bAT $/;
const COUNTER = /(?:epoch|iter(?:ation)?|step)(?=(?:\(\w+\))?[ :=[]{1,6}\d)/i;
const LEAD_END = /[:|\]>=-] ?['"]?$/;
const LONGEST_LEAD = 60;
const LONG_LINE = 400;
const WINDOW = 2000;
const WINDOW_OVERLAP = 400;

/** Whether what stands before a traceback is a whole message, and not a logger's lead or the type that IPython prints. */
function isLineOfItsOwn(text: string, headerAt: number): boolean {
  const lead = text.slice(0, headerAt).trim();
  return lead.length > LONGEST_LEAD && !LEAD_END.test(lead.slice(-3)) && text.includes("last):", headerAt);
}

/** Cuts a stack whose newlines were lost. */
function splitStack(text: string): string[] {
  if (!MAY_HOLD_STACK.test(text)) return [text];
  const source = /Traceback \(most recent call last\):\\n/.test(text) ? text.replaceAll("\\n", " ") : text;
  const pieces: string[] = [];
  let start = 0;
  let previous: "none" | "stack" | "other" = "none";
  for (const { index, groups } of matchesIn(source, LINE_START)) {
    // Only the exception that ends a stack starts a line: others are part of a message.
    if (groups?.exception && previous !== "stack") continue;
    if (previous !== "none" || (groups?.header && isLineOfItsOwn(source, index))) {
      pieces.push(source.slice(start, index));
      start = index;
    }
    previous = groups?.frame || groups?.header ? "stack" : "other";
  }
  return [...pieces, source.slice(start)];
}

/** Cuts a long run of metric lines before each repeat of its first counter. */
function splitMetrics(text: string): string[] {
  const word = text.length > LONG_LINE ? COUNTER.exec(text)?.[0] : undefined;
  if (word === undefined) return [text];
  if (text.split(word, 4).length < 4) return [text];
  const pieces = text.split(new RegExp(String.raw`(?<![A-Za-z_])(?=${word}(?:\(\w+\))?[ :=[]{1,6}\d)`));
  return pieces.length > 3 ? pieces : [text];
}

/** Patterns only ever see text of a bounded length. */
function windows(text: string): string[] {
  const pieces = [text.slice(0, WINDOW)];
  for (let start = WINDOW; start < text.length; start += WINDOW - WINDOW_OVERLAP) {
    pieces.push(text.slice(start - WINDOW_OVERLAP, start - WINDOW_OVERLAP + WINDOW));
  }
  return pieces;
}

function splitBefore(text: string, start: RegExp): string[] {
  const pieces: string[] = [];
  let from = 0;
  for (const { index } of matchesIn(text, start)) {
    const before = text.slice(Math.max(from, index - 4), index);
    if (index === from || (CONTINUES.test(before) && (start !== RANK_PREFIX || before.endsWith(":")))) continue;
    pieces.push(text.slice(from, index));
    from = index;
  }
  return [...pieces, text.slice(from)];
}

function splitProcesses(raw: string): Unprefixed[] {
  const first = stripPrefixes(raw);
  if (raw.length <= LONG_LINE && !first.text.includes("[")) return [first];
  const parts =
    first.text.includes("]:") || first.text.includes(">:") ? splitBefore(first.text, RANK_PREFIX) : [first.text];
  const [own = "", ...glued] = parts.flatMap((part) =>
    part.length > LONG_LINE && MAY_HOLD_LOGGER.test(part) ? splitBefore(part, LOGGER_START) : part,
  );
  return glued.length === 0 ? [first] : [{ ...first, text: own }, ...glued.map(stripPrefixes)];
}

/** The lines that one physical line stands for: usually itself, but pastes lose newlines and ranks interleave. */
export function logicalLines(raw: string): Unprefixed[] {
  const lines = splitProcesses(raw);
  if (raw.length <= LONG_LINE && !MAY_HOLD_STACK.test(raw)) return lines;
  return lines.flatMap((line) =>
    splitStack(line.text)
      .flatMap(splitMetrics)
      .flatMap(windows)
      .map((text) => ({ ...line, text })),
  );
}
