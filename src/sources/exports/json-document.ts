// JSON in which the records are the items of a list, wherever that lies, or are printed one after another.

import { JSONParser } from "@streamparser/json";
import { isObject } from "../../dataset/json.js";
import type { Chunks } from "../source.js";
import type { ExportFormat } from "./format.js";
import { type LogRecord, recordOf } from "./record.js";

/** A paste may have a comment, a command or Markdown's fence before the JSON. */
const PREAMBLE = /^(?:[^\n]*\n){0,3}?(?=\s*[[{]\s*[[{"\]])/;
const ENDS_AS_JSON = /(?:^|\n)\s*(?:[[\]{}"][^\n]*|```)\s*$/;
const NO_RESULTS = /^\[\s*\]$|^\{[^[]*"(?:events|results?|hits|data|entries)": ?\[\s*\].*\}$/s;

/** `path` leads to the list, and `owner` is the object that holds it, as far as it has been read. */
type OnItem = (item: unknown, path: string, owner: unknown) => boolean;

/** Calls `onItem` for each object or list that is an item of a list or stands alone. True lets go of the item. */
function itemParser(onItem: OnItem): JSONParser {
  const parser = new JSONParser({ separator: "" });
  parser.onValue = ({ value, parent, stack }): void => {
    if (typeof value !== "object" || isObject(parent)) return;
    const path = stack.map(({ key }) => (typeof key === "string" ? key : "*")).join(".");
    if (onItem(value, path, stack.at(-1)?.value)) parent?.pop();
  };
  return parser;
}

function recordIn(item: unknown, owner: unknown): LogRecord | undefined {
  const { stream, labels, logStream } = isObject(owner) ? owner : ({} as Record<string, unknown>);
  if (isObject(item)) return recordOf((logStream ?? labels) ? { logStream, labels, ...item } : item);
  if (!Array.isArray(item)) return undefined;
  // Loki gives a stream's labels once, and then pairs of a time and a line.
  if (isObject(stream) && typeof item[0] === "string") return recordOf({ stream, time: item[0], message: item[1] });
  // A row of CloudWatch Logs Insights is a list of fields.
  const cells = item.flatMap((cell) => (isObject(cell) && "field" in cell ? [[cell.field, cell.value]] : []));
  return recordOf(Object.fromEntries(cells));
}

async function* records(chunks: Chunks, notes: string[], wanted: string, start: number): AsyncGenerator<LogRecord[]> {
  const batch: LogRecord[] = [];
  const parser = itemParser((item, path, owner) => {
    const record = path === wanted ? recordIn(item, owner) : undefined;
    if (record) batch.push(record);
    return path === wanted;
  });
  let isDamaged = false;
  parser.onError = (): void => {
    isDamaged = true;
  };
  let toSkip = start;
  for await (const chunk of chunks) {
    parser.write(chunk.subarray(toSkip));
    toSkip = Math.max(0, toSkip - chunk.length);
    yield batch.splice(0);
    if (isDamaged) break;
  }
  if (!isDamaged) parser.end();
  if (isDamaged) notes.push("the JSON is cut short or damaged; read as far as it goes");
}

export function jsonDocument(head: string): ExportFormat | undefined {
  const preamble = PREAMBLE.exec(head)?.[0];
  if (preamble === undefined) return undefined;
  const lists = new Map<string, LogRecord[]>();
  const parser = itemParser((item, path, owner) => {
    const record = recordIn(item, owner);
    if (record) lists.set(path, [...(lists.get(path) ?? []), record]);
    return false;
  });
  let isValid = true;
  parser.onError = (): void => {
    isValid = false;
  };
  parser.write(head.slice(preamble.length));
  // The envelope, and lists inside a record, may have messages too.
  const timed = (list: LogRecord[]): number => list.filter(({ time }) => time).length;
  const [best] = [...lists].sort(([a, left], [b, right]) => timed(right) - timed(left) || a.length - b.length);
  const isEmpty = isValid && NO_RESULTS.test(head.trim());
  // A log may begin with a config or an answer in JSON, and go on as text.
  const isExport =
    best && (timed(best[1]) > 1 ? isValid || ENDS_AS_JSON.test(head.trimEnd()) : isValid && preamble === "");
  if (!isExport && !isEmpty) return undefined;
  const [path = "", sample = []] = best ?? [];
  return { sample, records: (chunks, notes) => records(chunks, notes, path, Buffer.byteLength(preamble)) };
}
