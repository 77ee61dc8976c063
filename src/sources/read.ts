import { fileError } from "../errors.js";
import { unicodeEncodingOf } from "../text/encoding.js";
import { peek, storedBytes } from "./chunks.js";
import { unwrapped, unwrapperFor } from "./container-records.js";
import { documentFormOf, documentOutput } from "./documents.js";
import type { ExportFormat } from "./exports/format.js";
import { checkExpansion } from "./limits.js";
import { type Compression, compressionOf, isKnownBinary, MAGIC_BYTES, mayBeExport, whyNotALog } from "./sniff.js";
import { type Chunks, EMPTY, type LogSource, NotALog, type Origin } from "./source.js";

const HEAD = 32 << 10;
/** A gzipped log in a zip, gzipped again by a download. */
const MOST_LAYERS = 3;

async function* counted(chunks: Chunks, onTotal: (bytes: number) => void): Chunks {
  let total = 0;
  for await (const chunk of chunks) {
    total += chunk.length;
    onTotal(total);
    yield chunk;
  }
}

async function* expanded(chunks: Chunks, format: Compression | "deflate", notes: string[]): Chunks {
  if (format === "xz") yield* (await import("./compression/xz.js")).unxz(chunks, notes);
  else if (format === "bzip2") yield* (await import("./compression/bzip2.js")).bunzip2(chunks, notes);
  else if (format === "zstd") yield* (await import("./compression/zstd.js")).unzstd(chunks, notes);
  else yield* (await import("./compression/gzip.js")).inflated(chunks, format, notes);
}

/** The bytes under every layer of compression. `onProgress` hears how many of the stored bytes have been read. */
export async function plainBytes(
  origin: Origin,
  notes: string[],
  onProgress?: (bytes: number) => void,
): Promise<Chunks> {
  let stored = 0;
  let chunks = counted(storedBytes(origin), (total) => {
    stored = total;
    onProgress?.(total);
  });
  for (let layer = 0, isInXz = false; layer < MOST_LAYERS; layer++) {
    const peeked = await peek(chunks, MAGIC_BYTES);
    const isDeflated = layer === 0 && origin.kind === "file" && origin.deflated;
    const format = isDeflated ? "deflate" : compressionOf(peeked.head.toString("latin1"));
    // The xz library decodes one stream at a time, so a second would wait for ever.
    if (!format || (format === "xz" && isInXz)) return peeked.chunks;
    isInXz ||= format === "xz";
    chunks = counted(expanded(peeked.chunks, format, notes), (total) => checkExpansion(stored, total));
  }
  return chunks;
}

/** A log that was truncated under a running job starts with a hole, which says nothing about what follows. */
async function afterHole(source: Chunks): ReturnType<typeof peek> {
  const hole = Buffer.alloc(HEAD / 2);
  async function* rest(): Chunks {
    let inHole = true;
    for await (let chunk of source) {
      while (inHole && chunk.subarray(0, hole.length).equals(hole.subarray(0, chunk.length)) && chunk.length > 0) {
        chunk = chunk.subarray(hole.length);
      }
      inHole &&= chunk.length === 0;
      yield chunk;
    }
  }
  return peek(rest(), HEAD);
}

async function* decoded(chunks: Chunks, encoding: string): Chunks {
  const decoder = new TextDecoder(encoding);
  for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
}

export interface OpenLog {
  /** The first bytes as a Latin-1 string, before records or documents are unwrapped. */
  head: string;
  /** Whether it is a container's records, a notebook or an error file. */
  wrapped: boolean;
  /** For an export, whose `text` is still JSON or CSV. */
  exported?: ExportFormat;
  text: Chunks;
  close(): Promise<unknown>;
}

/** Works out a log's form from its first bytes. Throws NotALog, or the file system's error. */
export async function openLog(origin: Origin, notes: string[], onProgress?: (bytes: number) => void): Promise<OpenLog> {
  let peeked = await peek(await plainBytes(origin, notes, onProgress), HEAD);
  if (peeked.head.length === HEAD && peeked.head.readInt32LE(0) === 0) peeked = await afterHole(peeked.chunks);
  let head = peeked.head.toString("latin1");
  const encoding = isKnownBinary(head) ? "utf-8" : unicodeEncodingOf(peeked.head);
  if (encoding !== "utf-8") {
    peeked = await peek(decoded(peeked.chunks, encoding === "utf-8-bom" ? "utf-8" : encoding), HEAD);
    head = peeked.head.toString("latin1");
  }
  const { chunks, close } = peeked;
  const refusal = whyNotALog(head, head.length < HEAD);
  if (refusal) {
    await close();
    const isUnreadable = refusal.message === EMPTY && notes.length > 0;
    throw isUnreadable ? new NotALog("is compressed, and too short or too damaged to yield any text") : refusal;
  }
  const form = documentFormOf(head);
  if (form) return { head, wrapped: true, text: documentOutput(chunks, form, notes), close };
  const unwrap = unwrapperFor(head);
  if (unwrap) return { head, wrapped: true, text: unwrapped(chunks, unwrap), close };
  const exported = mayBeExport(head) ? (await import("./exports/recognise.js")).exportFormatOf(head) : undefined;
  if (exported?.sample.length === 0) {
    await close();
    throw new NotALog("is an export without any records; widen the query");
  }
  return { head, wrapped: false, exported, text: chunks, close };
}

/**
 * Delivers a log as plain text, with the line numbers that `grep -n` gives the decompressed file. The bytes are valid
 * only during `onBytes`, which may return a promise to slow the reading down. `onProgress` counts towards
 * `source.size`. The notes tell the user what was unusual, such as compressed data that is cut short.
 */
export async function readLog(
  source: LogSource,
  onBytes: (bytes: Uint8Array) => unknown,
  onProgress?: (storedBytes: number) => void,
): Promise<{ notes: string[] }> {
  const notes: string[] = [];
  let inCaller = false;
  try {
    for await (const chunk of (await openLog(source.origin, notes, onProgress)).text) {
      inCaller = true;
      if (chunk.length > 0) await onBytes(chunk);
      inCaller = false;
    }
  } catch (error) {
    throw inCaller ? error : fileError(source.name, error);
  }
  return { notes: [...(source.notes ?? []), ...notes] };
}
