import { ZSTDDecoder } from "zstddec/stream";
import { NO_ROOM_FOR_WASM } from "../../address-space.js";
import type { Chunks } from "../source.js";
import { CUT_SHORT, DAMAGED, SLICE, slices } from "./slices.js";

export async function* unzstd(chunks: Chunks, notes: string[]): Chunks {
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
