import type { HistoryFile } from "../histories/formats.js";

/** Where a log's bytes are. */
export type Origin =
  /** A file, or with `start` and `length` a member of a zip. A path that is not UTF-8 is kept as bytes. */
  | { kind: "file"; path: string | Uint8Array; start?: number; length?: number; deflated?: boolean }
  /** A range of the private temporary file that a tar, an export or a pipe was copied to. Every thread can read it. */
  | { kind: "spool"; descriptor: number; start: number; length: number }
  /** A named pipe, or standard input if `path` is null. It can be read only once, so once opened it is `text`. */
  | { kind: "pipe"; path: string | null; text?: Chunks }
  | { kind: "memory"; bytes: Uint8Array };

/** One log. Unless it is a pipe, it is plain data and can be sent to a worker thread. */
export interface LogSource {
  /** What to call it: the path as the user would type it, "archive.zip/dir/x.log", or "stdin". */
  name: string;
  /** Bytes as stored, before decompression. */
  size: number | null;
  /** Milliseconds since 1970. */
  modified: number | null;
  /** The argument that it came from. */
  root: string;
  /** For a rotated file, the name of the older part that it continues, which comes directly before it in the list. */
  continues?: string;
  /** What was unusual about the file that it was unpacked from. */
  notes?: string[];
  origin: Origin;
}

export interface SkippedFile {
  file: string;
  reason: string;
}

export interface FoundLogs {
  logs: LogSource[];
  skipped: SkippedFile[];
  /** Paths of files that may be PyTorch flight-recorder dumps. */
  others: string[];
  histories?: HistoryFile[];
  /** Frees the temporary file that tar members and exports were unpacked to. Call it once the logs have been read. */
  close(): void;
}

/** The reason given for a log without any text. A rank that wrote nothing is evidence. */
export const EMPTY = "is empty";

/** Bytes in order. A chunk is valid only until the next one is asked for. */
export type Chunks = AsyncIterable<Buffer>;

export function memorySource(content: string | Uint8Array, name = "text"): LogSource {
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  return { name, size: bytes.length, modified: null, root: name, origin: { kind: "memory", bytes } };
}

/** Why a file cannot be read as a log, in words that fit after its name. */
export class NotALog extends Error {
  constructor(
    reason: string,
    /** What it is instead, where the caller can do something with that. */
    readonly form?: "zip" | "tar" | "dump" | "pickle",
  ) {
    super(reason);
  }
}
