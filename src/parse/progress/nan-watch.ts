import { SUMMED_LOSS } from "../../series/names.js";
import type { Origin } from "../../text/prefixes.js";
import type { Line, Moment } from "../record.js";
import { type Losses, readLosses, type Term } from "./losses.js";

/** Non-finite values that the run had not recovered from when its log ended. */
export interface NanStreak {
  line: number;
  text: string;
  origin: Origin;
  moment: Moment;
  /** The first term that went. */
  term: string;
  /** How many metric lines were read in the streak. */
  length: number;
  /** Whether it lasted long enough to call the run lost. */
  persists: boolean;
  /** Whether the loss itself is lost, and has never come back from that. At the end of a run, once is enough. */
  isFirstLoss: boolean;
  /** The finite losses before it, oldest first. */
  before: number[];
  lowest: number | null;
}

interface Watch {
  streak: NanStreak | null;
  /** The term whose return to a finite value ends the streak. */
  decidedBy: string;
  /** Lines of the streak on which the loss itself was lost, and not only the gradient norm. */
  lostLosses: number;
  longestRecovered: number;
  recent: number[];
  lowest: number | null;
  lastPlace: string;
}

const RECENT_LOSSES = 6;
const LOST_LOSSES_NEEDED = 2;
// Mixed precision overflows now and then by design, and on every step while its scale first comes down.
const LOST_GRADIENTS_NEEDED = 10;
const LOST_GRADIENTS_NEEDED_AT_START = 40;
const SCALE_SETTLES_BY = 1000;
const COLLAPSED_SCALE = 1e-6;
const CALM_LINES_NEEDED = 5;
const OVERFLOWS_AT_FLOOR_NEEDED = 10;
/** Lines between a loss and the repaint of its bar: a warning, or the pieces of a line that a collector cut. */
const REPAINT_REACH = 20;

const isLost = (term: Term | null): boolean => term !== null && !Number.isFinite(term.value);

/** A part that is NaN beside a finite total never reached the weights. */
export function lostLoss({ terms, total, gradientNorm }: Losses): Term | null {
  const decisive = total ?? terms.find(isLost) ?? null;
  // Hugging Face's Trainer filters NaN out of the loss that it logs, which leaves 0.0.
  return isLost(decisive) ? decisive : decisive?.value === 0 && isLost(gradientNorm) ? gradientNorm : null;
}

/** Whether a line reports a loss or a gradient norm that is not finite. */
export function reportsNonFinite(text: string): boolean {
  const losses = readLosses(text);
  return lostLoss(losses) !== null || isLost(losses.gradientNorm);
}

function persists({ streak, lostLosses, longestRecovered }: Watch): boolean {
  if (!streak || streak.length <= 2 * longestRecovered) return false;
  const isUnderWay = streak.before.length > 0 || (streak.moment.step ?? 0) > SCALE_SETTLES_BY;
  const gradientsNeeded = isUnderWay ? LOST_GRADIENTS_NEEDED : LOST_GRADIENTS_NEEDED_AT_START;
  return lostLosses >= LOST_LOSSES_NEEDED || streak.length >= gradientsNeeded;
}

function startStreak(line: Line, term: string, before: number[] = [], lowest: number | null = null): NanStreak {
  const { number, text, origin, moment } = line;
  return { line: number, text, origin, moment, term, length: 0, persists: false, isFirstLoss: false, before, lowest };
}

/** Follows each rank's loss, gradient norm and loss scale, to tell a run that is lost from one that stumbled. */
export class NanWatch {
  private readonly watches = new Map<string, Watch>();
  private collapse: NanStreak | null = null;
  private isAtFloor = false;
  private scale = 0;
  /** How often the scale has fallen since it last rose, and the finite losses since it last overflowed at its floor. */
  private falls = 0;
  private calmLines = 0;

  /** `place` is the same for repaints of one progress bar. */
  observe(lane: string, losses: Losses, line: Line, place: string): void {
    const watch = this.watchOf(lane);
    const loss = lostLoss(losses);
    const lost = loss ?? (isLost(losses.gradientNorm) ? losses.gradientNorm : null);
    if (!lost) {
      if (++this.calmLines > CALM_LINES_NEEDED && this.scale >= COLLAPSED_SCALE) this.collapse = null;
      this.observeFinite(watch, losses);
      return;
    }
    if (watch.streak && place === watch.lastPlace) return;
    watch.streak ??= startStreak(line, (losses.terms.find(isLost) ?? lost).name, [...watch.recent], watch.lowest);
    watch.streak.length++;
    const isWholeLoss = loss !== null && (loss === losses.total || SUMMED_LOSS.test(loss.name));
    watch.streak.isFirstLoss ||= isWholeLoss && watch.longestRecovered === 0;
    watch.decidedBy = lost.name;
    watch.lastPlace = place;
    // With the loss scale at its floor, no overflow is left to blame on the scale.
    if (loss || this.isAtFloor) watch.lostLosses++;
  }

  observeScale(scale: number, line: Line): void {
    this.falls = scale < this.scale ? this.falls + 1 : scale > this.scale ? 0 : this.falls;
    this.isAtFloor = scale <= 1;
    const overflowsAtFloor = this.isAtFloor && /overflow/i.test(line.text);
    this.scale = scale;
    if (scale > 0 && (scale < COLLAPSED_SCALE || overflowsAtFloor)) {
      this.collapse ??= startStreak(line, "loss scale");
      this.collapse.length++;
      this.calmLines = 0;
      const keepsFalling = scale < 1 && this.falls >= OVERFLOWS_AT_FLOOR_NEEDED;
      this.collapse.persists =
        scale < COLLAPSED_SCALE || keepsFalling || this.collapse.length >= OVERFLOWS_AT_FLOOR_NEEDED;
    } else if (scale > 1) {
      this.collapse = null;
    }
  }

  get hasStreak(): boolean {
    return [...this.watches.values()].some(({ streak }) => streak !== null);
  }

  /** Hugging Face's Trainer logs a loss with no step, and paints its bar again right after. */
  dateStreak(lane: string, step: number | null, line: number): void {
    const streak = this.watches.get(lane)?.streak;
    if (streak && streak.length === 1 && line - streak.line <= REPAINT_REACH)
      streak.moment = { ...streak.moment, step };
  }

  /** Whether more non-finite lines could change nothing. */
  get isSettled(): boolean {
    return [...this.watches.values()].some((watch) => (watch.streak?.length ?? 0) > 100 && persists(watch));
  }

  /** The earliest streak that is still going, a persistent one before any other. */
  get streak(): NanStreak | null {
    const streaks = [...this.watches.values()].flatMap((watch) =>
      watch.streak ? { ...watch.streak, persists: persists(watch) } : [],
    );
    if (this.collapse?.persists) streaks.push(this.collapse);
    return streaks.sort((a, b) => Number(b.persists) - Number(a.persists) || a.line - b.line)[0] ?? null;
  }

  private observeFinite(watch: Watch, { terms, total, gradientNorm }: Losses): void {
    if (watch.streak && [...terms, gradientNorm].some((term) => term?.name === watch.decidedBy)) {
      watch.longestRecovered = Math.max(watch.longestRecovered, Math.min(watch.streak.length, 20));
      watch.streak = null;
      watch.lostLosses = 0;
    }
    const value = (total ?? terms[0])?.value;
    if (value === undefined || watch.streak || (!total && watch.recent.length > 0 && terms.length === 1)) return;
    watch.lowest = Math.min(watch.lowest ?? value, value);
    if (watch.recent.push(value) > RECENT_LOSSES) watch.recent.shift();
  }

  private watchOf(lane: string): Watch {
    let watch = this.watches.get(lane);
    if (!watch) {
      watch = {
        streak: null,
        decidedBy: "",
        lostLosses: 0,
        longestRecovered: 0,
        recent: [],
        lowest: null,
        lastPlace: "",
      };
      this.watches.set(lane, watch);
    }
    return watch;
  }
}
