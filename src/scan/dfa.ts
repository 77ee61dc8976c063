import { grown } from "../text/typed-arrays.js";

// A row holds the state's first match, then one entry for each column.
const MATCH_CELL = 0;
/** The column of all bytes that no pattern holds. */
const OTHER_BYTES = 1;
const FIRST_ROWS = 1024;
/** Rows take memory only once they are used, while each outgrown table lingers. */
const GROWTH = 8;
const UNBUILT = 1 << 29;
export const NO_MATCH = -1;

/** A prefix of some patterns. It gets a row in the table when a text first reaches it. */
interface Prefix {
  patterns: number[];
  length: number;
  /** The row of the longest proper suffix of this prefix's parent, or -1 if the parent is the root. */
  parentFallback: number;
  entry?: number;
}

/**
 * An Aho-Corasick automaton over bytes. Rows are built as the text reaches them, so starting costs next to nothing and
 * the table holds only the few states that a log really visits.
 *
 * A table entry is the next row's offset; or its complement if a pattern ends there; or, below `-UNBUILT`, the
 * number of a prefix that has no row yet. A search therefore tests only for a negative value.
 */
export class Dfa {
  /** For each pattern, the next shorter or equal one that ends wherever it does, or NO_MATCH. */
  readonly nextMatch: Int32Array;
  /** It is replaced as it grows, which `rowAt` may cause. */
  table: Int32Array;
  /** For each byte, its place in a row. */
  readonly columns = new Uint16Array(256).fill(OTHER_BYTES);
  private readonly width: number;
  private readonly prefixes: Prefix[] = [];
  private freeRow: number;

  /** Each character of a pattern stands for one byte. */
  constructor(private readonly patterns: readonly string[]) {
    const bytes = Buffer.from(patterns.join(""), "latin1");
    let width = OTHER_BYTES + 1;
    for (let byte = 0; byte < 256; byte++) if (bytes.includes(byte)) this.columns[byte] = width++;
    this.width = this.freeRow = width;
    this.table = new Int32Array(FIRST_ROWS * width);
    this.nextMatch = new Int32Array(patterns.length);
    this.table[MATCH_CELL] = NO_MATCH;
    const all = patterns.map((_, index) => index).filter((index) => patterns[index] !== "");
    this.fillRow(0, { patterns: all, length: 0, parentFallback: -1 }, -1);
  }

  /** The longest pattern that ends in a row, or NO_MATCH. */
  firstMatch(row: number): number {
    return this.table[row + MATCH_CELL] as number;
  }

  numberOf(row: number): number {
    return row / this.width;
  }

  /** The row that a cell leads to, for a cell whose entry is negative. */
  rowAt(cell: number): number {
    return rowOf(this.entryAt(cell));
  }

  private entryAt(cell: number): number {
    const entry = this.table[cell] as number;
    return ~entry < UNBUILT ? entry : this.resolve(cell);
  }

  private resolve(cell: number): number {
    const prefix = this.prefixes[~(this.table[cell] as number) - UNBUILT] as Prefix;
    prefix.entry ??= this.addRow(prefix, cell % this.width);
    this.table[cell] = prefix.entry;
    return prefix.entry;
  }

  private addRow(prefix: Prefix, column: number): number {
    const fallback = prefix.parentFallback < 0 ? 0 : rowOf(this.entryAt(prefix.parentFallback + column));
    const row = this.freeRow;
    this.freeRow += this.width;
    if (this.freeRow > this.table.length) this.table = grown(this.table, GROWTH * this.table.length);
    this.table.copyWithin(row, fallback, fallback + this.width);
    this.fillRow(row, prefix, fallback);
    return this.table[row + MATCH_CELL] === NO_MATCH ? row : ~row;
  }

  /** Adds a prefix's own matches and continuations to those that its row inherited. */
  private fillRow(row: number, { patterns, length }: Prefix, fallback: number): void {
    const { table, prefixes } = this;
    const firstChild = prefixes.length;
    // Every start runs this some ten thousand times, before V8 has done away with the cost of iterators.
    for (let at = 0; at < patterns.length; at++) {
      const index = patterns[at] as number;
      const pattern = this.patterns[index] as string;
      if (pattern.length === length) {
        this.nextMatch[index] = table[row + MATCH_CELL] as number;
        table[row + MATCH_CELL] = index;
        continue;
      }
      const cell = row + (this.columns[pattern.charCodeAt(length)] as number);
      const child = ~(table[cell] as number) - UNBUILT;
      if (child >= firstChild) prefixes[child]?.patterns.push(index);
      else {
        table[cell] = ~(UNBUILT + prefixes.length);
        prefixes.push({ patterns: [index], length: length + 1, parentFallback: fallback });
      }
    }
  }
}

function rowOf(entry: number): number {
  return entry < 0 ? ~entry : entry;
}
