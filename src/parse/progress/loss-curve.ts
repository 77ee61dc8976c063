export interface LossPoint {
  line: number;
  step: number | null;
  epoch: number | null;
  /** Null where the loss was not finite. */
  loss: number | null;
}

const MOST_POINTS = 512;
const RECENT_POINTS = 16;

/** Evenly thinned losses, with the latest ones in full. */
export class LossCurve {
  private kept: LossPoint[] = [];
  private readonly recent: LossPoint[] = [];
  private spacing = 0;

  add(point: LossPoint): void {
    this.recent.push(point);
    const oldest = this.recent.length > RECENT_POINTS ? this.recent.shift() : undefined;
    if (!oldest) return;
    const last = this.kept.at(-1);
    if (last && oldest.line - last.line < this.spacing && (oldest.loss === null) === (last.loss === null)) return;
    this.kept.push(oldest);
    if (this.kept.length < MOST_POINTS) return;
    this.kept = this.kept.filter((_, index) => index % 2 === 0);
    this.spacing = (oldest.line - (this.kept[0]?.line ?? 0)) / this.kept.length;
  }

  get points(): LossPoint[] {
    return [...this.kept, ...this.recent];
  }
}
