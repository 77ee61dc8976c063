import type { Point, Streak, Track } from "./series.js";

const IN_FULL = 64;
const MOST_BETWEEN = 512;

const kindOf = (value: number): Streak["kind"] => (value === 0 ? "zero" : Number.isFinite(value) ? "live" : "lost");

/** Keeps a bounded number of one metric's points. */
export class TrackBuilder {
  count = 0;
  private kept: Point[] = [];
  /** A ring, in which the oldest is at `next`. */
  private recent: Point[] = [];
  private next = 0;
  private stride = 1;
  private passed = 0;
  private streak: Streak | null = null;

  constructor(readonly name: string) {}

  get last(): Point | undefined {
    return this.recent.at(this.next - 1);
  }

  add(point: Point): void {
    this.count++;
    this.follow(point);
    if (this.recent.length < IN_FULL) {
      this.recent.push(point);
      return;
    }
    const oldest = this.recent[this.next] as Point;
    this.recent[this.next] = point;
    this.next = (this.next + 1) % IN_FULL;
    if (this.kept.length >= IN_FULL && ++this.passed % this.stride !== 0) return;
    if (this.kept.push(oldest) < IN_FULL + MOST_BETWEEN) return;
    this.kept = this.kept.filter((_, index) => index < IN_FULL || index % 2 === 1);
    this.stride *= 2;
  }

  /** Forgets the points from `at` on, which a resumed run is about to write anew. */
  rewind(at: number): void {
    const all = this.points();
    const points = all.filter((point) => point.at < at);
    if (points.length === all.length) return;
    const [from, to] = [all[0]?.at ?? 0, this.last?.at ?? 0];
    const share = ((points.at(-1)?.at ?? from) - from) / (to - from || 1);
    this.count = this.count === all.length ? points.length : Math.max(points.length, Math.round(this.count * share));
    [this.kept, this.recent, this.next] = [points.slice(0, -IN_FULL), points.slice(-IN_FULL), 0];
    if (points.length <= IN_FULL) this.stride = 1;
    this.streak = null;
    for (const point of points) this.follow(point);
  }

  build(): Track | null {
    const { name, count, streak } = this;
    return streak && { name, points: this.points(), count, streak: { ...streak } };
  }

  private points(): Point[] {
    return [...this.kept, ...this.recent.slice(this.next), ...this.recent.slice(0, this.next)];
  }

  private follow(point: Point): void {
    const kind = kindOf(point.value);
    if (this.streak?.kind === kind) this.streak.length++;
    else this.streak = { kind, from: point, length: 1 };
  }
}
