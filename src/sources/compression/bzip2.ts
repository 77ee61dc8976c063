// The package's stream expands all the blocks that it holds at once, so its decoder is driven here, block by block.
import bitIterator from "unbzip2-stream/lib/bit_iterator.js";
import bzip2 from "unbzip2-stream/lib/bzip2.js";
import type { Chunks } from "../source.js";
import { CUT_SHORT, DAMAGED } from "./slices.js";

const BYTES_PER_LEVEL = 100_000;
/** The decoder cannot wait for input, so more is kept ready than a block can take. */
const READY = 1 << 20;
const OUTPUT_CHUNK = 256 << 10;

class Decoder {
  private readonly waiting: Buffer[] = [];
  private bits: ReturnType<typeof bitIterator> | undefined;
  private supplied = 0;
  private table = new Int32Array(0);
  /** Null between streams. */
  private checksum: number | null = null;
  hasRunDry = false;

  get ready(): number {
    return this.supplied - (this.bits?.bytesRead ?? 0);
  }

  get isInStream(): boolean {
    return this.checksum !== null;
  }

  supply(chunk: Buffer): void {
    if (chunk.length > 0) this.waiting.push(Buffer.from(chunk));
    this.supplied += chunk.length;
  }

  /** Reads a block, or the end of a stream. */
  step(): Buffer[] {
    this.bits ??= bitIterator(() => this.nextInput());
    if (this.checksum === null) this.table = new Int32Array(BYTES_PER_LEVEL * bzip2.header(this.bits));
    const full: Buffer[] = [];
    let [output, filled] = [Buffer.allocUnsafe(OUTPUT_CHUNK), 0];
    const write = (byte: number): void => {
      output[filled++] = byte;
      if (filled < OUTPUT_CHUNK) return;
      full.push(output);
      [output, filled] = [Buffer.allocUnsafe(OUTPUT_CHUNK), 0];
    };
    this.checksum = bzip2.decompress(this.bits, write, this.table, this.table.length, this.checksum ?? 0);
    return [...full, output.subarray(0, filled)];
  }

  private nextInput(): Buffer {
    const chunk = this.waiting.shift();
    this.hasRunDry = !chunk;
    if (!chunk) throw new Error(CUT_SHORT);
    return chunk;
  }
}

export async function* bunzip2(chunks: Chunks, notes: string[]): Chunks {
  const decoder = new Decoder();
  const step = (): Buffer[] | undefined => {
    try {
      return decoder.step();
    } catch {
      notes.push(decoder.hasRunDry ? CUT_SHORT : DAMAGED);
      return undefined;
    }
  };
  for await (const chunk of chunks) {
    decoder.supply(chunk);
    while (decoder.ready > READY) {
      const block = step();
      if (!block) return;
      yield* block;
    }
  }
  while (decoder.ready > 0 || decoder.isInStream) {
    const block = step();
    if (!block) return;
    yield* block;
  }
}
