import { quantityOf, regimeShownBy, SUM_OF_TERMS, SUMMED_LOSS, TOTAL_LOSS } from "./names.js";
import type { Place, Quantity, Series, Track } from "./series.js";
import { TrackBuilder } from "./track.js";

const MOST_NAMES = 4096;
const MOST_RIVALS = 12;
const MOST_BREAKS = 16;

const longestFirst = (tracks: Track[]): Track[] => tracks.sort((a, b) => b.count - a.count);
const isAllZero = ({ streak, count }: Track): boolean => streak.kind === "zero" && streak.length === count;

function sumOf(terms: readonly Track[]): Track | null {
  const sum = new TrackBuilder(SUM_OF_TERMS);
  const values = terms.map(({ points }) => new Map(points.map(({ at, value }) => [at, value])));
  for (const point of terms[0]?.points ?? []) {
    if (values.every((term) => term.has(point.at)))
      sum.add({ ...point, value: values.reduce((total, term) => total + (term.get(point.at) ?? 0), 0) });
  }
  return sum.build();
}

/** A total that was given once, in a summary, is no curve. */
function chooseLoss(tracks: Track[]): { loss: Track | undefined; isWholeLoss: boolean } {
  const [longest] = tracks;
  const total = tracks.find(({ name, count }) => TOTAL_LOSS.test(name) && (count > 1 || count === longest?.count));
  const whole = total ?? sumOf(tracks.filter(({ name, count }) => SUMMED_LOSS.test(name) && count === longest?.count));
  return { loss: whole ?? longest, isWholeLoss: whole !== null };
}

/** Takes metrics by any name, and keeps the best track for each quantity. Its memory is bounded. */
export class SeriesBuilder {
  private readonly byName = new Map<string, TrackBuilder | null>();
  private readonly rivals = new Map<Quantity, TrackBuilder[]>();
  private regime: Series["regime"] = "supervised";
  private readonly breaks: Series["breaks"] = [];

  /** Null for a metric that is not kept. Those of one name but another `group` are kept apart. */
  track(name: string, group = ""): TrackBuilder | null {
    const key = group + name;
    const known = this.byName.get(key);
    if (known !== undefined) return known;
    this.notice(name);
    const quantity = quantityOf(name);
    const rivals = (quantity && this.rivals.get(quantity)) || [];
    const room = TOTAL_LOSS.test(name) ? 2 * MOST_RIVALS : MOST_RIVALS;
    const track = quantity && rivals.length < room ? new TrackBuilder(name) : null;
    if (quantity && track) this.rivals.set(quantity, [...rivals, track]);
    if (track || this.byName.size < MOST_NAMES) this.byName.set(key, track);
    return track;
  }

  /** A track that goes back to an earlier place goes on from there. */
  add(name: string, value: number, { at, step, epoch, line }: Place, group = ""): void {
    const track = this.track(name, group);
    if (!track) return;
    if (at < (track.last?.at ?? at)) {
      track.rewind(at);
      if (track.count > 0 && this.rivals.get("loss")?.includes(track)) this.markBreak(at, true);
    }
    track.add({ at, step, epoch, line, value });
  }

  notice(text: string): void {
    if (this.regime === "supervised") this.regime = regimeShownBy(text) ?? this.regime;
  }

  markBreak(at: number, isResume: boolean): void {
    if (this.breaks.at(-1)?.at !== at && this.breaks.push({ at, isResume }) > MOST_BREAKS) this.breaks.shift();
  }

  build(): Series {
    const built = (quantity: Quantity): Track[] =>
      longestFirst((this.rivals.get(quantity) ?? []).flatMap((track) => track.build() ?? []));
    const tracks: Series["tracks"] = {};
    for (const quantity of this.rivals.keys()) {
      const rivals = built(quantity);
      // One group of parameters may be held still while the others learn.
      tracks[quantity] = rivals.find((track) => !isAllZero(track)) ?? rivals[0];
    }
    const { loss, isWholeLoss } = chooseLoss(built("loss"));
    return { tracks: { ...tracks, loss }, regime: this.regime, isWholeLoss, breaks: [...this.breaks] };
  }
}
