import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { errorCode } from "../errors.js";
import { asBuffer } from "../text/typed-arrays.js";
import type { Chunks, Origin } from "./source.js";

// Small enough to stay in the processor's cache until the scanner has copied it.
const CHUNK = 256 << 10;
const STDIN = 0;
const POLL_MS = 5;

export function pathOf(path: string | Uint8Array): string | Buffer {
  return typeof path === "string" ? path : Buffer.from(path);
}

function* readRange(descriptor: number, start: number, length: number): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(Math.min(CHUNK, length));
  for (let done = 0; done < length; ) {
    const count = readSync(descriptor, buffer, 0, Math.min(CHUNK, length - done), start + done);
    if (count === 0) return;
    done += count;
    yield buffer.subarray(0, count);
  }
}

async function* readPipe(descriptor: number): Chunks {
  const buffer = Buffer.allocUnsafe(CHUNK);
  for (let count = -1; count !== 0; ) {
    try {
      count = readSync(descriptor, buffer, 0, CHUNK, null);
    } catch (error) {
      // Windows reports the end as an error, and whoever shares the pipe may have made it non-blocking.
      if (errorCode(error) === "EOF") return;
      if (errorCode(error) !== "EAGAIN") throw error;
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      continue;
    }
    yield buffer.subarray(0, count);
  }
}

/** The bytes as they are stored. A file that is still growing is read up to the size that it has now. */
export async function* storedBytes(origin: Origin): Chunks {
  if (origin.kind === "memory") {
    for (let at = 0; at < origin.bytes.length; at += CHUNK) yield asBuffer(origin.bytes.subarray(at, at + CHUNK));
  } else if (origin.kind === "spool") yield* readRange(origin.descriptor, origin.start, origin.length);
  else if (origin.kind === "pipe" && origin.text) yield* origin.text;
  else if (origin.path === null) yield* readPipe(STDIN);
  else {
    const descriptor = openSync(pathOf(origin.path), "r");
    try {
      if (origin.kind === "pipe") yield* readPipe(descriptor);
      else yield* readRange(descriptor, origin.start ?? 0, origin.length ?? fstatSync(descriptor).size);
    } finally {
      closeSync(descriptor);
    }
  }
}

export interface Peeked {
  /** The first bytes; fewer than were asked for only if there are no more. */
  head: Buffer;
  /** Everything, the head included. */
  chunks: Chunks;
  /** Stops reading, for a caller that will not go through `chunks`. */
  close(): Promise<unknown>;
}

export async function peek(source: Chunks, size: number): Promise<Peeked> {
  const iterator = source[Symbol.asyncIterator]();
  const parts: Buffer[] = [];
  for (let length = 0; length < size; ) {
    const { done, value } = await iterator.next();
    if (done) break;
    parts.push(Buffer.from(value));
    length += value.length;
  }
  let first: Buffer | undefined = Buffer.concat(parts);
  const head = first.subarray(0, size);
  // Not a generator: that would add a step to every chunk, and would not pass on a return() that precedes next().
  const rest: AsyncIterator<Buffer> = {
    next: async (): Promise<IteratorResult<Buffer>> => {
      const value = first;
      first = undefined;
      return value ? { value } : iterator.next();
    },
    return: async (): Promise<IteratorResult<Buffer>> => (await iterator.return?.()) ?? { done: true, value: null },
  };
  return { head, chunks: { [Symbol.asyncIterator]: () => rest }, close: async () => rest.return?.() };
}
