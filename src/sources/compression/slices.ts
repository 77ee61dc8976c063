import type { Chunks } from "../source.js";

export const CUT_SHORT = "the compressed data is cut short; read as far as it goes";
export const DAMAGED = "the compressed data is damaged; read up to shortly before the damage";
// Input goes in slices, which bounds what one of them can expand to, and what is lost next to damage.
export const SLICE = 4 << 10;
const LONG_FILE = 1 << 20;

export async function* slices(chunks: Chunks, laterSize = SLICE): AsyncGenerator<Buffer, void> {
  let total = 0;
  for await (const chunk of chunks) {
    const size = total < LONG_FILE ? SLICE : laterSize;
    total += chunk.length;
    for (let at = 0; at < chunk.length; at += size) yield Buffer.from(chunk.subarray(at, at + size));
  }
}
