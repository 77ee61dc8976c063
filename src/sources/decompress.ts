import { createGunzip, createInflateRaw } from "node:zlib";
import { NO_ROOM_FOR_WASM } from "../address-space.js";
import { errorCode } from "../errors.js";
import type { Chunks } from "./source.js";

const CUT_SHORT = "the compressed data is cut short; read as far as it goes";
const DAMAGED = "the compressed data is damaged; read up to shortly before the damage";
// Input goes in slices, which bounds what one of them can expand to, and what is lost next to damage.
const SLICE = 4 << 10;
// Each slice of gzip is a trip to another thread, so a long file goes on in larger ones.
const LONG_FILE = 1 << 20;
const LARGE_SLICE = 32 << 10;

async function* slices(chunks: Chunks, laterSize = SLICE): AsyncGenerator<Buffer, void> {
  let total = 0;
  for await (const chunk of chunks) {
    const size = total < LONG_FILE ? SLICE : laterSize;
    total += chunk.length;
    for (let at = 0; at < chunk.length; at += size) yield Buffer.from(chunk.subarray(at, at + size));
  }
}

/** gzip, or the bare deflate of a zip member. */
export async function* inflated(chunks: Chunks, format: "gzip" | "deflate", notes: string[]): Chunks {
  const stream = (format === "gzip" ? createGunzip : createInflateRaw)({ chunkSize: 256 << 10 });
  // Iterating over the stream instead would drop what it has buffered when it fails.
  const output: Buffer[] = [];
  stream.on("data", (chunk: Buffer) => output.push(chunk));
  let failure: unknown;
  let wake = (): void => {};
  stream.on("error", (error) => {
    failure = error;
  });
  stream.on("close", () => wake());
  const feed = (slice: Buffer | null): Promise<void> =>
    new Promise((resolve) => {
      wake = resolve;
      if (stream.destroyed) resolve();
      else if (slice) stream.write(slice, () => resolve());
      else stream.end();
    });
  try {
    for await (const slice of slices(chunks, LARGE_SLICE)) {
      await feed(slice);
      yield* output.splice(0);
      if (stream.destroyed || stream.readableEnded) break;
    }
    await feed(null);
    yield* output.splice(0);
    if (failure) notes.push(errorCode(failure) === "Z_BUF_ERROR" ? CUT_SHORT : DAMAGED);
  } finally {
    stream.destroy();
  }
}

export async function* unzstd(chunks: Chunks, notes: string[]): Chunks {
  const { ZSTDDecoder } = await import("zstddec/stream");
  const decoder = new ZSTDDecoder();
  await decoder.init().catch((error: unknown) => {
    throw error instanceof RangeError ? new Error(`cannot be unpacked: ${NO_ROOM_FOR_WASM}`) : error;
  });
  // The decoder pulls its input synchronously, at most one slice for each step, so one is kept waiting for it.
  const input = slices(chunks);
  let waiting: Buffer | undefined;
  let idleSteps = 0;
  function* supply(): Generator<Buffer> {
    while (waiting) {
      const slice = waiting;
      waiting = undefined;
      idleSteps = 0;
      yield slice;
    }
  }
  const steps = decoder.decodeStreaming(supply());
  const step = (): Uint8Array | undefined => {
    try {
      const { done, value } = steps.next();
      idleSteps = value?.length === 0 ? idleSteps + 1 : 0;
      // On damaged data the decoder neither throws nor advances.
      if (idleSteps <= SLICE) return done ? undefined : value;
      notes.push(DAMAGED);
    } catch {
      notes.push(CUT_SHORT);
    }
    steps.return(undefined);
    return undefined;
  };
  try {
    for (;;) {
      waiting ??= (await input.next()).value ?? undefined;
      const bytes = step();
      if (!bytes) return;
      if (bytes.length > 0) yield Buffer.from(bytes.buffer);
    }
  } finally {
    // The decoder frees its memory only by running to its end.
    waiting = undefined;
    while (step());
    await input.return();
  }
}
