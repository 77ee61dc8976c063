import { ProgressTracker } from "../../parse/progress/tracker.js";
import type { WatcherNote } from "../../runs/format.js";
import { diverged, riseBeforeLoss } from "../../series/judge/diverged.js";
import { troublesIn } from "../../series/judge/judge.js";
import { lossesOf } from "../../series/series.js";
import { NO_ORIGIN } from "../../text/prefixes.js";
import type { Reading } from "./course.js";

/** A log that has ended shows that nothing more came. A job that runs gets longer to recover. */
const REPORTS_TO_RECOVER = 20;
/** The curves are judged each time that the readings have grown by this share. */
const GROWTH = 0.02;
const MOST_READINGS_BETWEEN = 200;

/** Judges the curves of a running job. */
export class RuinWatch {
  private readonly tracker = new ProgressTracker();
  private readings = 0;
  private nextLook = 0;
  private hasTold = false;
  /** When each reading that was followed by a look came, oldest first. */
  private times: { line: number; time: number }[] = [];

  /** Returns the ruin once, as soon as it is certain. */
  read({ text, lane }: Reading): WatcherNote | null {
    const { tracker } = this;
    tracker.read({ number: ++this.readings, text, lane, origin: NO_ORIGIN, stamped: false, moment: tracker.moment });
    if (this.readings < this.nextLook) return null;
    this.nextLook = this.readings + Math.min(MOST_READINGS_BETWEEN, GROWTH * this.readings);
    if (this.times.push({ line: this.readings, time: Date.now() }) > 4096)
      this.times = this.times.filter((_, index) => index % 2 === 0);
    const ruin = this.hasTold ? null : this.ruin();
    this.hasTold ||= ruin !== null;
    return ruin;
  }

  /** The last time at which the loss had not yet begun a rise that it has not come back from, if it did. */
  get divergedAfter(): number | null {
    const series = this.tracker.seriesSoFar;
    const onset = (diverged(series, false)?.from ?? (this.tracker.nanWatch.hasStreak ? riseBeforeLoss(series) : null))
      ?.line;
    if (!onset) return null;
    const before = lossesOf(series).findLast(({ line }) => (line ?? 0) < onset)?.line ?? 0;
    return (this.times.findLast(({ line }) => line <= before) ?? this.times[0])?.time ?? null;
  }

  private ruin(): WatcherNote | null {
    const noted = { certainty: "confirmed", rank: null, stack: [] } satisfies Partial<WatcherNote>;
    const lost = this.tracker.nanWatch.streak;
    if (lost?.persists && lost.length >= REPORTS_TO_RECOVER)
      return {
        ...noted,
        cause: "numeric.non-finite",
        text: `${lost.term} has not been finite for ${lost.length} reports`,
      };
    const series = this.tracker.seriesSoFar;
    const trouble = troublesIn(series, false).find(({ isCertain }) => isCertain);
    if (!trouble) return null;
    const { cause, facts, fix, from } = trouble;
    const isFresh = lossesOf(series).filter(({ at }) => at >= from.at).length < REPORTS_TO_RECOVER;
    return cause === "training.diverged" && isFresh ? null : { ...noted, cause, text: facts[0], fix };
  }
}
