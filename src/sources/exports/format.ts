import type { Chunks } from "../source.js";
import type { LogRecord } from "./record.js";

/** How one file holds its records, as its first bytes showed. */
export interface ExportFormat {
  /** The records among those bytes. None if the query matched nothing. */
  sample: LogRecord[];
  /** All records, a batch at a time. Damage ends them, with a note. */
  records(chunks: Chunks, notes: string[]): AsyncIterable<LogRecord[]>;
}
