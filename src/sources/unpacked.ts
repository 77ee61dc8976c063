import { fileError } from "../errors.js";
import { openLog } from "./read.js";
import { type Chunks, type LogSource, NotALog } from "./source.js";
import type { Spool } from "./spool.js";

function asOpened(source: LogSource, text: Chunks, notes: string[]): LogSource {
  return source.origin.kind === "pipe" ? { ...source, notes, origin: { ...source.origin, text } } : source;
}

/** The streams of an export, or else the log itself. A pipe is left open. */
export async function unpacked(source: LogSource, spool: Spool): Promise<LogSource[]> {
  const notes: string[] = [];
  const { exported, text, close } = await openLog(source.origin, notes);
  if (exported) return (await import("./exports/unpack.js")).unpackExport(source, text, exported, notes, spool);
  if (source.origin.kind !== "pipe") await close();
  return [asOpened(source, text, notes)];
}

/** The same for a source that was not probed. One that is no log is kept, and says why when it is read. */
export async function unpackedOrRefused(source: LogSource, spool: Spool): Promise<LogSource[]> {
  try {
    return await unpacked(source, spool);
  } catch (error) {
    if (!(error instanceof NotALog)) throw fileError(source.name, error);
    const text: Chunks = { [Symbol.asyncIterator]: () => ({ next: () => Promise.reject(error) }) };
    return [{ ...source, origin: { kind: "pipe", path: null, text } }];
  }
}
