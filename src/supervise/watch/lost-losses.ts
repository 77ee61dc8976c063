import { lostLoss } from "../../parse/progress/nan-watch.js";
import type { Reading } from "./course.js";

/** Counts non-finite losses in a row. A step counts once, however many ranks or repaints show it. */
export class LostLosses {
  private readonly streaks = new Map<string, Set<string>>();
  private lines = 0;

  /** Returns the length of the streak that this line is part of. */
  count({ progress, lane }: Reading): number {
    const { losses, epoch, step, isBar } = progress;
    if (losses.terms.length === 0) return 0;
    if (!lostLoss(losses)) {
      this.streaks.delete(lane);
      return 0;
    }
    const streak = this.streaks.get(lane) ?? new Set();
    this.streaks.set(lane, streak);
    return streak.add(step === null && !isBar ? `line ${this.lines++}` : `${epoch} ${step}`).size;
  }
}
