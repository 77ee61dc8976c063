/** A longer line counts as several. */
const LINE_BYTES = 200;

/** How many lines may be read for one purpose: `most` at first, and `perBlock` more for each block, up to `most`. */
export class Allowance {
  private left: number;

  constructor(
    private readonly most: number,
    private readonly perBlock: number,
  ) {
    this.left = most;
  }

  get isSpent(): boolean {
    return this.left < 1;
  }

  earn(): void {
    this.left = Math.min(this.left + this.perBlock, this.most);
  }

  /** Pays for one line, if anything is left. */
  spend(bytes = 0): boolean {
    if (this.isSpent) return false;
    this.left -= Math.max(1, bytes / LINE_BYTES);
    return true;
  }
}
