import type { Series } from "../../series/series.js";
import type { Origin } from "../../text/prefixes.js";
import type { Line, Moment } from "../record.js";
import { readLossScale } from "./losses.js";
import { announcedPhase, plannedEpochs, savedEpoch } from "./milestones.js";
import { type NanStreak, NanWatch } from "./nan-watch.js";
import { PrintedSeries } from "./printed-series.js";
import { type Progress, readProgress } from "./progress-line.js";

export interface Position {
  line: number;
  step: number | null;
  totalSteps: number | null;
  epoch: number | null;
  totalEpochs: number | null;
}

export interface RankPosition {
  origin: Origin;
  step: number | null;
  line: number;
}

export interface RunProgress {
  /** The run's last moment. */
  moment: Moment;
  /** The last training step. */
  position: Position | null;
  lastAdvanceLine: number;
  /** The last time that training went back to an earlier step, as it does after a restart. */
  wentBack: { line: number; advances: number } | null;
  /** Whether the last planned step was logged. */
  isComplete: boolean;
  /** The line that announced the end, if no training followed it. */
  endLine: number | null;
  ranks: RankPosition[];
  series: Series;
  nan: NanStreak | null;
}

/** The lines that count the same thing, such as one progress bar. */
interface Counter {
  furthest: Progress;
  stride: number;
  /** Whether several unlabelled ranks print it. */
  isShared: boolean;
  /** The number of gaps when it was last read. */
  gaps: number;
}

const BEFORE_TRAINING: Moment = { advances: 0, step: null, epoch: null, phase: null, trained: false };
/** The Trainer's closing line holds a loss, and Lightning's is glued to its bar. */
const ENDS_BESIDE_LOSS = /train_runtime|`Trainer.fit` stopped/;
const MOST_LAG = 3;
const MOST_COUNTERS = 64;
const MOST_LANES = 20_000;

const lossOf = ({ losses }: Progress): number | undefined => (losses.total ?? losses.terms[0])?.value;

/** Positive when `next` lies after `previous`. Without counters, any other loss is a step forward. */
function direction(previous: Progress, next: Progress): number {
  const byEpoch = (next.epoch ?? 0) - (previous.epoch ?? 0);
  if (byEpoch !== 0 || next.step !== null) return byEpoch || (next.step ?? 0) - (previous.step ?? 0);
  return lossOf(next) === lossOf(previous) ? 0 : 1;
}

/** Follows how far one run has come. */
export class ProgressTracker {
  moment = BEFORE_TRAINING;
  readonly nanWatch = new NanWatch();
  private position: Position | null = null;
  /** Whether the position comes from lines that report a loss, which outrank bars that do not. */
  private positionHasLoss = false;
  /** Whether more than a bare bar has shown that the run trains. */
  private isSurelyTraining = false;
  private stepsRepeat = false;
  private lastLossHadNoStep = false;
  private lastAdvanceLine = 0;
  private wentBack: RunProgress["wentBack"] = null;
  private endLine: number | null = null;
  private plannedEpochs: number | null = null;
  private readonly counters = new Map<string, Counter>();
  private readonly ranks = new Map<string, RankPosition>();
  private readonly printed = new PrintedSeries();
  private gaps = 0;

  get rankCount(): number {
    return this.ranks.size;
  }

  /** Without the latest report, which may yet change. */
  get seriesSoFar(): Series {
    return this.printed.soFar;
  }

  /** Says that metric lines were left out here, so the next one need not follow on the last. */
  skip(): void {
    this.gaps++;
  }

  read(line: Line): void {
    const scale = readLossScale(line.text);
    if (scale !== null) this.nanWatch.observeScale(scale, line);
    if (scale !== null) this.printed.observeAside({ name: "loss scale", value: scale }, line);
    const progress = readProgress(line.text);
    this.printed.notice(line.text, progress !== null);
    if (progress?.losses.validation) this.printed.observeAside(progress.losses.validation, line);
    if (progress) this.readProgress(progress, line);
    if (!progress?.losses.terms.length || ENDS_BESIDE_LOSS.test(line.text)) this.readMilestone(line);
  }

  summary(): RunProgress {
    const { moment, position, lastAdvanceLine, wentBack, endLine } = this;
    const ranks = [...this.ranks.values()];
    const isComplete = this.isComplete();
    return {
      moment,
      position,
      lastAdvanceLine,
      wentBack,
      isComplete,
      endLine,
      ranks,
      series: this.printed.build(),
      nan: this.nanWatch.streak,
    };
  }

  private isComplete(): boolean {
    if (!this.position) return false;
    const { step, totalSteps, epoch, totalEpochs } = this.position;
    const stepsDone = step !== null && step === totalSteps;
    if (totalEpochs !== null) return epoch === totalEpochs && (stepsDone || totalSteps === null);
    // Where steps start again with each epoch, the last step of one proves nothing.
    return stepsDone && !this.stepsRepeat;
  }

  private readMilestone(line: Line): void {
    this.plannedEpochs = plannedEpochs(line.text) ?? this.plannedEpochs;
    const phase = announcedPhase(line.text);
    if (!phase) return;
    const savedLast = this.plannedEpochs !== null && savedEpoch(line.text) === this.plannedEpochs;
    if (phase === "teardown" || savedLast) this.endLine = line.number;
    this.moment = { ...this.moment, phase };
  }

  private readProgress(progress: Progress, line: Line): void {
    const activity = progress.activity === "unlabelled" ? this.unlabelledActivity(progress) : progress.activity;
    const moved = this.move(progress, activity, line);
    const advances = this.moment.advances + (moved > 0 ? 1 : 0);
    if (moved > 0) this.lastAdvanceLine = line.number;
    if (activity !== "training") {
      const phase = activity === "validation" ? activity : this.moment.phase;
      this.moment = { ...this.moment, advances, phase };
      return;
    }
    // A summary may give the last loss once more, and the last step may be relayed late.
    if (
      moved > 0 &&
      (progress.step ?? progress.epoch) !== null &&
      (progress.step === null || progress.step !== progress.totalSteps)
    )
      this.endLine = null;
    this.isSurelyTraining ||= progress.activity === "training";
    if (moved < 0 && this.isSurelyTraining) this.wentBack = { line: line.number, advances };
    const { step, epoch } = this.place(progress, line);
    // A bar that is painted again as it closes does not mean that training has resumed.
    const phase = moved === 0 && progress.isBar ? (this.moment.phase ?? "training") : "training";
    this.moment = { advances, step, epoch, phase, trained: this.moment.trained || step !== 0 || !progress.isBar };
    this.observeRank(progress, line);
    this.printed.observe(laneOf(progress, line), progress, line, this.moment, moved < 0);
    // A bare bar that ran through with no loss beside it may as well have loaded the data.
    if (!this.isSurelyTraining && step === progress.totalSteps) this.moment = { ...BEFORE_TRAINING, advances };
  }

  /** A second bar inside an unfinished one is the evaluation loop. */
  private unlabelledActivity({ totalSteps }: Progress): Progress["activity"] {
    const { position } = this;
    if (position?.totalSteps == null || position.totalSteps === totalSteps) return "training";
    return this.positionHasLoss || position.step !== position.totalSteps ? "validation" : "training";
  }

  private move(progress: Progress, activity: string, line: Line): number {
    const counted = progress.step === null ? progress.losses.terms[0]?.name : progress.totalSteps;
    const key = `${activity} ${progress.isBar} ${counted} ${progress.epoch === null}`;
    const counter = this.counters.get(key);
    if (!counter) {
      if (this.counters.size >= MOST_COUNTERS) this.counters.clear();
      this.counters.set(key, { furthest: progress, stride: 1, isShared: false, gaps: this.gaps });
      return 0;
    }
    const moved = direction(counter.furthest, progress);
    const followsOn = counter.gaps === this.gaps;
    counter.gaps = this.gaps;
    if (moved < 0 && this.lagsBehind(progress, counter, line)) return 0;
    if (moved === 0 && followsOn && !progress.isBar) counter.isShared = true;
    if (moved > 0 && followsOn) counter.stride = moved;
    counter.furthest = progress;
    return moved;
  }

  /** Ranks report a little out of step with each other, which is no restart. */
  private lagsBehind(progress: Progress, { furthest, stride, isShared }: Counter, line: Line): boolean {
    if (progress.step === null || furthest.step === null || progress.epoch !== furthest.epoch) return false;
    const own = this.ranks.get(laneOf(progress, line));
    const isLabelled = line.lane !== "" || (line.origin.rank ?? progress.rank) !== null;
    if (isLabelled) return progress.step > (own?.step ?? -1);
    return isShared && furthest.step - progress.step <= MOST_LAG * stride;
  }

  private place(progress: Progress, line: Line): Position {
    const last = this.position;
    const hasLoss = progress.losses.terms.length > 0;
    const countsSteps =
      progress.step !== null && (hasLoss || !this.positionHasLoss || progress.totalSteps === last?.totalSteps);
    if (countsSteps) this.positionHasLoss ||= hasLoss;
    if (countsSteps && progress.epoch !== null) this.stepsRepeat = !/\biter: |global.step/i.test(line.text);
    const startsEpoch = progress.epoch !== null && progress.epoch !== last?.epoch && progress.totalEpochs !== null;
    const steps = countsSteps ? progress : startsEpoch && !hasLoss ? { step: 0, totalSteps: last?.totalSteps } : last;
    this.position = {
      line: line.number,
      step: steps?.totalSteps == null && !countsSteps && startsEpoch ? null : (steps?.step ?? null),
      totalSteps: steps?.totalSteps ?? null,
      epoch: progress.epoch ?? last?.epoch ?? null,
      totalEpochs: progress.totalEpochs ?? last?.totalEpochs ?? this.plannedEpochs,
    };
    return this.position;
  }

  private observeRank(progress: Progress, line: Line): void {
    const lane = laneOf(progress, line);
    if (this.ranks.size >= MOST_LANES && !this.ranks.has(lane)) return;
    const origin =
      line.origin.rank === null && progress.rank !== null ? { ...line.origin, rank: progress.rank } : line.origin;
    const { step, epoch } = this.moment;
    this.ranks.set(lane, { origin, step, line: line.number });
    const loss = lossOf(progress);
    if (progress.isBar && this.lastLossHadNoStep) this.nanWatch.dateStreak(lane, step, line.number);
    this.lastLossHadNoStep = loss !== undefined && progress.step === null;
    if (loss === undefined && !progress.losses.gradientNorm) return;
    const place = progress.isBar ? `${epoch} ${step}` : `${line.number} ${step}`;
    this.nanWatch.observe(lane, progress.losses, { ...line, origin, moment: this.moment }, place);
  }
}

function laneOf(progress: Progress, line: Line): string {
  return `${line.lane} ${line.origin.rank ?? progress.rank ?? ""}`;
}
