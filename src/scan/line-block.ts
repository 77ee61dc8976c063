import type { Segments } from "./segments.js";

/**
 * A run of segments, valid only during the scanner's callback. A segment ends at \n, \r\n or a lone \r. Blank lines
 * are segments; the nothing between two \r is not.
 */
export class LineBlock {
  readonly count: number;
  /** For each segment, the OR of its keywords' flags, or 0. */
  readonly flags: Int32Array;
  /** No segment has a flag that this lacks. */
  readonly allFlags: number;
  /** For each segment, a hash of the set of keywords that it holds, or 0. */
  readonly hashes: Int32Array;

  /** `nearEnd` says that this is the last block, which holds at least the last 512 KB. */
  constructor(
    private readonly segments: Segments,
    private readonly firstLine: number,
    readonly nearEnd: boolean,
  ) {
    this.count = segments.count;
    this.flags = segments.flags;
    this.allFlags = segments.allFlags;
    this.hashes = segments.hashes;
  }

  /** As `grep -n` counts. */
  lineNumber(index: number): number {
    return this.firstLine + (this.segments.lineOffsets[index] as number);
  }

  /** Decoded, without colour codes and without its line end. */
  text(index: number): string {
    return this.bytesAround(index).toString("utf8", this.segments.starts[index], this.segments.ends[index]);
  }

  /** In bytes. */
  length(index: number): number {
    return (this.segments.ends[index] as number) - (this.segments.starts[index] as number);
  }

  /** A hash of a segment's first bytes, up to `most`, that leaves out the digits. */
  shape(index: number, most: number): number {
    const bytes = this.bytesAround(index);
    const start = this.segments.starts[index] as number;
    const end = start + Math.min(this.length(index), most);
    let hash = 0;
    for (let at = start; at < end; at++) {
      const byte = bytes[at] as number;
      if (byte > 57 || byte < 48) hash = ((hash << 5) + hash + byte) | 0;
    }
    return hash;
  }

  private bytesAround(index: number): Buffer {
    const { pieces, firstOfPiece } = this.segments;
    let piece = firstOfPiece.length - 1;
    while ((firstOfPiece[piece] as number) > index) piece--;
    return pieces[piece] as Buffer;
  }
}
