import { SeriesBuilder } from "../series/builder.js";
import type { History } from "../series/history.js";
import { TOTAL_LOSS } from "../series/names.js";

export interface Row {
  step: number;
  epoch?: number | null;
  line?: number;
  /** In seconds. */
  time?: number;
}

/** Hugging Face's Trainer logs this once, when it has finished. */
const CLOSING_METRIC = /(?:^|\/)train_runtime$/;
/** Beside it stands the mean over the whole run, under a name that Lightning's users give to each step's loss. */
const CLOSING_MEAN = /(?:^|\/)train_loss$/;

/** A history while its files are being read. */
export class Draft {
  readonly series = new SeriesBuilder();
  totalSteps: number | null = null;
  totalEpochs: number | null = null;
  end: History["end"] = null;
  /** The loss by whose times the steps are clocked. */
  private clock: { name: string; step: number; time: number } | null = null;
  private closedAt: number | null = null;
  private isNewFile = false;

  add(name: string, value: number, { step, epoch = null, line, time }: Row): void {
    if (!this.series.track(name)) {
      if (CLOSING_METRIC.test(name)) [this.closedAt, this.end] = [step, { kind: "finished", text: name }];
      return;
    }
    if (step === this.closedAt && CLOSING_MEAN.test(name)) return;
    const place = { at: step, step, epoch, line: line ?? null };
    this.series.add(name, value, place);
    if (time === undefined || (this.clock ? name !== this.clock.name : !TOTAL_LOSS.test(name))) return;
    const { clock } = this;
    if (clock && this.isNewFile && step > clock.step) this.series.markBreak(step, true);
    else if (clock && step > clock.step) this.series.add("step_time", (time - clock.time) / (step - clock.step), place);
    if (this.closedAt !== null) [this.closedAt, this.end] = [null, null];
    this.clock = { name, step, time };
    this.isNewFile = false;
  }

  /** Takes the numbers among the values of one report. */
  addAll(values: Iterable<[string, unknown]>, row: Row): void {
    for (const [name, value] of values) if (typeof value === "number") this.add(name, value, row);
  }

  startFile(): void {
    this.isNewFile = true;
  }
}

/** As Python, Go or a spreadsheet writes it. Null if it is no number. */
export function numberIn(text: string): number | null {
  const word = text.trim().replace(/^"|"$/g, "");
  if (/^[-+]?(?:nan|inf(?:inity)?)$/i.test(word)) return /nan/i.test(word) ? Number.NaN : Number.POSITIVE_INFINITY;
  return word === "" || Number.isNaN(Number(word)) ? null : Number(word);
}
