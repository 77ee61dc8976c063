const ROW = 256;
export const BETWEEN_WORDS = 0;
const IN_OTHER_WORD = ROW;
const SPACE = 32;

/** Follows each run of ASCII letters in a text, to tell when one is a known word. */
export class WholeWords {
  /** At a row plus a byte: the next row, or the complement of the number of the word that this byte ends. */
  readonly steps: Int32Array;
  private freeRow = 0;

  constructor(words: ReadonlyMap<string, number>) {
    this.steps = new Int32Array((2 + [...words.keys()].join("").length) * ROW);
    this.addRow();
    this.addRow();
    for (const [word, number] of words) {
      if (!/^[A-Za-z]+$/.test(word)) throw new RangeError(`"${word}" is not a word of ASCII letters`);
      const row = Buffer.from(word).reduce((from, letter) => this.rowAfter(from + letter), BETWEEN_WORDS);
      for (const [from, to] of [
        [0, 65],
        [91, 97],
        [123, ROW],
      ] as const)
        this.steps.fill(~number, row + from, row + to);
    }
  }

  /** The number of rows. */
  get size(): number {
    return this.numberOf(this.freeRow);
  }

  numberOf(row: number): number {
    return row / ROW;
  }

  /** The word that a text ends with if it ends in this row. */
  endingAt(row: number): number | undefined {
    const step = this.steps[row + SPACE] as number;
    return step < 0 ? ~step : undefined;
  }

  private rowAfter(cell: number): number {
    if (this.steps[cell] === IN_OTHER_WORD) this.steps[cell] = this.addRow();
    return this.steps[cell] as number;
  }

  private addRow(): number {
    const row = this.freeRow;
    this.freeRow += ROW;
    this.steps.fill(IN_OTHER_WORD, row + 65, row + 91).fill(IN_OTHER_WORD, row + 97, row + 123);
    return row;
  }
}
