import { type Options, parse } from "csv-parse";
import { parse as parseAll } from "csv-parse/sync";
import type { Chunks } from "../source.js";
import { fieldAt } from "./fields.js";
import type { ExportFormat } from "./format.js";
import { type LogRecord, recordOf, strayLine } from "./record.js";

const DELIMITERS = [",", ";", "\t"];
/** A title, or Excel's "sep=", may stand above the header. */
const OPENING_LINES = 6;
const LARGEST_ROW = 16 << 20;
const LENIENT: Options = {
  record_delimiter: ["\r\n", "\n", "\r"],
  relax_quotes: true,
  relax_column_count: true,
  skip_records_with_error: true,
  max_record_size: LARGEST_ROW,
};

interface Header {
  /** Counted from 0. */
  line: number;
  delimiter: string;
  columns: string[];
  message: number;
}

function headerIn(text: string, line: number, delimiter: string): Header | undefined {
  const columns = text.split(delimiter).map((cell) => cell.trim().replace(/^"(.*)"$/, "$1"));
  const roles = columns.map((column) => (column.length < 100 ? fieldAt(column)?.role : undefined));
  const message = roles.includes("message") ? roles.indexOf("message") : roles.indexOf("content");
  const isHeader = message >= 0 && (roles.includes("time") || columns[message] === "@message");
  return isHeader ? { line, delimiter, columns, message } : undefined;
}

function recordsIn(row: string[], { columns, message, delimiter }: Header): LogRecord[] {
  if (row.every((cell) => cell.trim() === "") || row[message]?.trim() === columns[message]) return [];
  // Whoever wrote the file may have left a message's commas unquoted.
  const width = 1 + Math.max(0, row.length - columns.length);
  const cells = row.toSpliced(message, width, row.slice(message, message + width).join(delimiter));
  const record = row.length > message && recordOf(Object.fromEntries(columns.map((name, at) => [name, cells[at]])));
  return [record || strayLine(row.join(delimiter))];
}

async function* records(chunks: Chunks, notes: string[], header: Header): AsyncGenerator<LogRecord[]> {
  const batch: LogRecord[] = [];
  const parser = parse({ ...LENIENT, delimiter: header.delimiter, from_line: header.line + 2 });
  let isDamaged = false;
  parser.on("data", (row: string[]) => batch.push(...recordsIn(row, header)));
  parser.on("skip", () => {
    isDamaged = true;
  });
  const ended = new Promise((resolve) => parser.on("close", resolve).on("error", resolve));
  for await (const chunk of chunks) {
    await new Promise((resolve) => parser.write(Buffer.from(chunk), resolve));
    yield batch.splice(0);
  }
  parser.end();
  if ((await ended) || isDamaged)
    notes.push("the CSV is cut short or has a quote that is never closed; rows may be missing");
  yield batch;
}

export function csv(head: string): ExportFormat | undefined {
  const [header] = head
    .split(/\r\n?|\n/, OPENING_LINES)
    .flatMap((text, line) => DELIMITERS.flatMap((delimiter) => headerIn(text, line, delimiter) ?? []))
    .sort((a, b) => a.line - b.line || b.columns.length - a.columns.length);
  if (!header) return undefined;
  const rows = parseAll(head, { ...LENIENT, delimiter: header.delimiter, from_line: header.line + 2 }) as string[][];
  const sample = rows.flatMap((row) => recordsIn(row, header)).filter(({ stream }) => stream !== null);
  return sample.length > 0 || (rows.length === 0 && header.line === 0)
    ? { sample, records: (chunks, notes) => records(chunks, notes, header) }
    : undefined;
}
