import { SeriesBuilder } from "../../series/builder.js";
import type { Series } from "../../series/series.js";
import { matchesIn } from "../../text/matches.js";
import type { Line, Moment } from "../record.js";
import type { Term } from "./losses.js";
import type { Progress } from "./progress-line.js";

const FIGURE =
  /(?<![\w/.-])((?:actor\/)?(?:lr|entropy)|learning[ _]rate|reward|critic\/score\/mean|time|(?:max_)?mem(?:ory)?)['"]?[:= ]{1,3}['"[]?(?:np\.float\d\d\()?(-?\d+(?:\.\d*)?(?:e[-+]?\d+)?)(?![\d:])/gi;
/** A small learning rate that was printed with too few decimals. Lightning's tqdm bar would give it an exponent. */
const ROUNDED_TO_ZERO = /^0\.00+$/;
const PACE = /[ ,](\d+\.\d+) ?(s\/it|it\/s)/;
/** Ultralytics names its learning rate only once. */
const ZERO_RATE = /optimizer:.{1,20}\(lr=0\.0,/;
/** Lines between a loss and the repaint of its bar. */
const REPAINT_REACH = 20;
const MOST_TERMS = 8;

interface Report {
  figures: Term[];
  /** Tells a loss of each step from one of each epoch, which may have the same name. */
  group: string;
  step: number | null;
  epoch: number | null;
  line: number;
  awaitsStep: boolean;
}

function paceIn(text: string): Term[] {
  const [, rate, unit] = PACE.exec(text) ?? [];
  return Number(rate) > 0 ? [{ name: "step_time", value: unit === "s/it" ? Number(rate) : 1 / Number(rate) }] : [];
}

function figuresIn(text: string, { losses: { total, terms, gradientNorm } }: Progress): Term[] {
  const others = matchesIn(text, FIGURE).flatMap(([, name = "", value = ""]) =>
    ROUNDED_TO_ZERO.test(value) && /^l|lr$/i.test(name) && !text.includes("v_num=")
      ? []
      : { name, value: Number(value) },
  );
  const all = [...(total ? [total] : terms.slice(0, MOST_TERMS)), ...(gradientNorm ? [gradientNorm] : []), ...others];
  return all.filter(({ name }, index) => all.findIndex((other) => other.name === name) === index);
}

/** Makes a Series of the metric lines that are read anyway, from the first process that prints a loss. */
export class PrintedSeries {
  private readonly builder = new SeriesBuilder();
  private lane: string | null = null;
  private reports = 0;
  /** The latest report waits, since a bar may be painted again or tell its step. */
  private held: Report | null = null;
  private constants: Term[] = [];
  private totalSteps: number | null = null;

  observe(lane: string, progress: Progress, line: Line, { step, epoch }: Moment, wentBack: boolean): void {
    const { losses, isBar } = progress;
    const { held } = this;
    if (losses.terms.length === 0 && !losses.gradientNorm) {
      if (!held?.awaitsStep || !isBar) return;
      if (line.number - held.line <= REPAINT_REACH) held.step = step;
      held.figures.push(...paceIn(line.text));
      held.awaitsStep = false;
      return;
    }
    if (!losses.total && progress.step === null && progress.epoch === null) return;
    this.lane ??= lane;
    if (lane !== this.lane) return;
    const group = `${isBar} ${progress.step === null} `;
    if (!(isBar && held?.group === group && held.step === step && held.epoch === epoch)) this.release();
    const totalSteps = progress.totalSteps ?? this.totalSteps;
    if (wentBack || totalSteps !== (this.totalSteps ?? totalSteps)) this.builder.markBreak(this.reports, false);
    this.totalSteps = totalSteps;
    const figures = [...figuresIn(line.text, progress), ...(isBar ? paceIn(line.text) : []), ...this.constants];
    this.held = { figures, group, step, epoch, line: line.number, awaitsStep: progress.step === null };
  }

  /** A figure that may stand on a line of its own. */
  observeAside({ name, value }: Term, { number, moment: { step, epoch } }: Line): void {
    this.builder.add(name, value, { at: this.reports, step, epoch, line: number });
  }

  notice(text: string, isProgress: boolean): void {
    if (this.reports === 0 && ZERO_RATE.test(text)) this.constants = [{ name: "lr", value: 0 }];
    // The first lines show the kind of training, and a long log must stay cheap.
    if (isProgress && this.reports < 200) this.builder.notice(text);
  }

  get soFar(): Series {
    return this.builder.build();
  }

  build(): Series {
    this.release();
    return this.builder.build();
  }

  private release(): void {
    if (!this.held) return;
    const { figures, group, step, epoch, line } = this.held;
    const place = { at: this.reports++, step, epoch, line };
    for (const { name, value } of figures) this.builder.add(name, value, place, group);
    this.held = null;
  }
}
