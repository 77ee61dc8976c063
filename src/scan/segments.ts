import { cleanedInPlace, withoutPastedColours } from "../text/clean.js";
import { grown } from "../text/typed-arrays.js";
import { COLOURED } from "./automaton.js";
import { ROUND } from "./line-ends.js";
import { type LineTable, UNKNOWN } from "./line-table.js";

const LF = 10;

/** A block's text. Each piece holds whole segments, and is small enough to stay in the processor's cache. */
export interface BlockText {
  pieces: readonly Buffer[];
  /** Whether its first line began in the block before. */
  startsInLine: boolean;
}

/** A block cut at every \n, \r\n and lone \r. */
export interface Segments {
  count: number;
  /** These have an entry for each segment. Offsets count from the start of its piece, and lines from the block's. */
  flags: Int32Array;
  hashes: Int32Array;
  starts: Int32Array;
  ends: Int32Array;
  lineOffsets: Int32Array;
  /** The cleaned pieces, and the number of the first segment of each. */
  pieces: Buffer[];
  firstOfPiece: number[];
  allFlags: number;
  newlines: number;
  /** Whether the line after the last newline has had a segment. */
  lineIsOpen: boolean;
}

/** Finds the segments of one block after another. It overwrites their text, and uses the same memory for each. */
export class SegmentFinder {
  private readonly found: Segments = {
    count: 0,
    flags: new Int32Array(0),
    hashes: new Int32Array(0),
    starts: new Int32Array(0),
    ends: new Int32Array(0),
    lineOffsets: new Int32Array(0),
    pieces: [],
    firstOfPiece: [],
    allFlags: 0,
    newlines: 0,
    lineIsOpen: false,
  };

  constructor(private readonly table: LineTable) {}

  find({ pieces, startsInLine }: BlockText): Segments {
    const { found } = this;
    Object.assign(found, {
      count: 0,
      pieces: [],
      firstOfPiece: [],
      allFlags: 0,
      newlines: 0,
      lineIsOpen: startsInLine,
    });
    for (const piece of pieces) {
      found.firstOfPiece.push(found.count);
      found.pieces.push(this.addPiece(cleanedInPlace(piece)));
    }
    return found;
  }

  /** Returns the bytes that the new segments refer to. */
  private addPiece(bytes: Buffer): Buffer {
    const { lineIsOpen, count, newlines } = this.found;
    const plain = this.split(bytes) & COLOURED ? withoutPastedColours(bytes) : bytes;
    if (plain === bytes) return bytes;
    Object.assign(this.found, { lineIsOpen, count, newlines });
    this.split(plain);
    return plain;
  }

  /** Returns the OR of the new segments' flags. */
  private split(bytes: Buffer): number {
    const { table, found } = this;
    let allFlags = 0;
    for (let from = 0, start = 0; from < bytes.length; from += ROUND) {
      let used = table.scan(bytes.subarray(from, from + ROUND), from === start);
      if (from + ROUND >= bytes.length) {
        // The end of the text ends a segment too.
        table.ends[used++] = bytes.length - from;
        table.ends[used++] = UNKNOWN;
      }
      this.reserve(found.count + used / 2);
      allFlags |= this.addSegments(bytes, from, start, used);
      if (used > 0) start = from + (table.ends[used - 2] as number) + 1;
    }
    found.allFlags |= allFlags;
    return allFlags;
  }

  /** Adds those that the table found in a round that began at `from`. The first starts at `first`. */
  private addSegments(bytes: Buffer, from: number, first: number, used: number): number {
    const { table, found } = this;
    const { flags, hashes, starts, ends, lineOffsets } = found;
    const { ends: lineEnds, flags: flagsOfRow, hashes: hashOfRow } = table;
    let { count, newlines, lineIsOpen } = found;
    let allFlags = 0;
    for (let at = 0, start = first; at < used; at += 2) {
      const end = from + (lineEnds[at] as number);
      const isNewline = end < bytes.length && bytes[end] === LF;
      if (end > start || (isNewline && !lineIsOpen)) {
        let row = lineEnds[at + 1] as number;
        if (row === UNKNOWN) row = table.follow(bytes, start, end);
        const own = flagsOfRow[row] as number;
        allFlags |= own;
        flags[count] = own & ~COLOURED;
        hashes[count] = hashOfRow[row] as number;
        starts[count] = start;
        ends[count] = end;
        lineOffsets[count++] = newlines;
        lineIsOpen = true;
      }
      if (isNewline) {
        newlines++;
        lineIsOpen = false;
      }
      start = end + 1;
    }
    found.count = count;
    found.newlines = newlines;
    found.lineIsOpen = lineIsOpen;
    return allFlags;
  }

  private reserve(segments: number): void {
    const { found } = this;
    if (found.flags.length >= segments) return;
    for (const column of ["flags", "hashes", "starts", "ends", "lineOffsets"] as const)
      found[column] = grown(found[column], 2 * segments);
  }
}
