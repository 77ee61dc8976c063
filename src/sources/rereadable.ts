import { fileError } from "../errors.js";
import { storedBytes } from "./chunks.js";
import type { LogSource } from "./source.js";
import type { Spool } from "./spool.js";

/** A source that gives the same bytes each time: a pipe is copied to the spool, and a file stops at its known size. */
export async function rereadableSource(source: LogSource, spool: Spool): Promise<LogSource> {
  const { origin, size } = source;
  if (origin.kind === "file") return { ...source, origin: { length: size ?? undefined, ...origin } };
  if (origin.kind !== "pipe") return source;
  const start = spool.size;
  try {
    for await (const chunk of storedBytes(origin)) spool.append(chunk);
  } catch (error) {
    throw fileError(source.name, error);
  }
  return { ...source, size: spool.size - start, origin: spool.range(start, spool.size - start) };
}
