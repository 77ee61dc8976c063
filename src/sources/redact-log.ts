import { InputError } from "../errors.js";
import { type RedactionSummary, redactStream } from "../redact/stream.js";
import { findLogs } from "./find.js";
import { readLog } from "./read.js";
import { rereadableSource } from "./rereadable.js";
import type { LogSource } from "./source.js";
import { Spool } from "./spool.js";

export interface RedactedLog extends RedactionSummary {
  /** What was unusual about the input, each as "name: remark". */
  notes: string[];
}

/** Reads the logs one after the other. Several are headed by their names, as `tail` heads them. */
async function readAll(
  logs: LogSource[],
  onBytes: (bytes: Uint8Array) => Promise<void>,
  onProgress: (bytes: number) => void,
): Promise<string[]> {
  const notes: string[] = [];
  let done = 0;
  for (const [index, log] of logs.entries()) {
    if (logs.length > 1) await onBytes(Buffer.from(`${index > 0 ? "\n" : ""}==> ${log.name} <==\n`));
    const result = await readLog(log, onBytes, (bytes) => onProgress(done + bytes));
    notes.push(...result.notes.map((note) => `${log.name}: ${note}`));
    done += log.size ?? 0;
  }
  return notes;
}

/**
 * Writes a log without its secrets, and with pseudonyms for users, hosts and addresses. `path` is anything that
 * `diagnose` reads, or "-" for standard input. `write` may return a promise to slow the output down.
 */
export async function redactLog(
  path: string,
  write: (text: string) => unknown,
  onProgress?: (fraction: number) => void,
): Promise<RedactedLog> {
  const found = await findLogs([path], { withHistories: false });
  const spool = new Spool();
  try {
    if (found.logs.length === 0) throw new InputError(`${path}: holds no text to redact, only flight-recorder dumps`);
    const logs: LogSource[] = [];
    for (const log of found.logs) logs.push(await rereadableSource(log, spool));
    const total = logs.reduce((sum, { size }) => sum + (size ?? 0), 0);
    let notes: string[] = [];
    let passes = 0;
    const summary = await redactStream(async (onBytes) => {
      notes = await readAll(logs, onBytes, (bytes) => onProgress?.((passes + bytes / total) / 2));
      passes++;
    }, write);
    return { ...summary, notes: [...notes, ...found.skipped.map(({ file, reason }) => `${file}: skipped: ${reason}`)] };
  } finally {
    spool.close();
    found.close();
  }
}
