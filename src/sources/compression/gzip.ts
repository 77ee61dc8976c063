import { createGunzip, createInflateRaw } from "node:zlib";
import { errorCode } from "../../errors.js";
import type { Chunks } from "../source.js";
import { CUT_SHORT, DAMAGED, slices } from "./slices.js";

// Each slice is a trip to another thread, so a long file goes on in larger ones.
const LARGE_SLICE = 32 << 10;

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
