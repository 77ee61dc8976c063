import type { Chunks } from "../source.js";
import type { ExportFormat } from "./format.js";
import { type LogRecord, objectIn, recordOf, strayLine } from "./record.js";

/** The first may be the tail of a record, or the command that printed the file. */
const OPENING_LINES = 3;
/** With fewer records it is a plain log, which is read in place. */
const MOST_LINES_PER_RECORD = 50;
const LONGEST_LINE = 16 << 20;
const CUT_IN_MESSAGE = /"(?:message|msg|line|log|textPayload)": ?"(?:[^"\\]|\\[^u]|\\u\w{4})*(?=(?:\\u?\w{0,3})?$)/;

function recordIn(line: string): LogRecord | undefined {
  const object = objectIn(line);
  return object && recordOf(object);
}

/** A file that was cut, or is still growing, ends in the middle of a record. */
function lastRecordIn(line: string): LogRecord {
  const cut = line.length < 1 << 16 ? CUT_IN_MESSAGE.exec(line) : null;
  return recordIn(line) ?? (cut && recordIn(`${line.slice(0, cut.index)}${cut[0]}"}`)) ?? strayLine(line);
}

async function* records(chunks: Chunks): AsyncGenerator<LogRecord[]> {
  const decoder = new TextDecoder();
  let rest = "";
  for await (const chunk of chunks) {
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = rest + lines[0];
    rest = (lines.at(-1) as string).length > LONGEST_LINE ? "" : (lines.pop() as string);
    yield lines.map((line) => recordIn(line) ?? strayLine(line));
  }
  if (rest) yield [lastRecordIn(rest)];
}

/** One record a line. Other lines, such as a traceback that went straight to stderr, are kept. */
export function jsonLines(head: string): ExportFormat | undefined {
  const lines = head.trimStart().split("\n");
  if (!lines.slice(0, OPENING_LINES).some(recordIn)) return undefined;
  const sample = lines.flatMap((line) => recordIn(line) ?? []);
  return lines.length > MOST_LINES_PER_RECORD * sample.length ? undefined : { sample, records };
}
