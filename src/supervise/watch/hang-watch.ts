import { setTimeout as sleep } from "node:timers/promises";
import { isUserFrame } from "../../parse/stacks/frame.js";
import type { WatcherNote } from "../../runs/format.js";
import type { JobProcess } from "../job/processes.js";
import { LifeSigns } from "./life.js";
import type { Stack, StackCollector } from "./stacks.js";
import { explainWaits, frameText, stackLines } from "./waits.js";

export interface Watched {
  processes(): JobProcess[];
  /** Whether the job is silent for a reason that we know: our own reader is slow, or it was told to stop. */
  isExcused(): boolean;
  /** A checkpoint that the job has open for writing. */
  openSave(): string | null;
  /** A checkpoint that was written to within the last `ms`. */
  recentSave(ms: number): string | null;
  say(message: string): void;
  report(hang: WatcherNote, stacks: string[]): void;
  /** Left out, a silent job goes on. */
  stop?: (hang: WatcherNote) => void;
}

const LONGEST_TICK_MS = 1000;
/** As shares of the timeout: the silence after which a job is looked at, and the time from one look to the next. */
const FIRST_LOOK = 1 / 10;
const NEXT_LOOK = 1 / 100;

/** Reports a job that shows no sign of life for the whole timeout, with every rank's stack. */
export class HangWatch {
  /** The present standstill, once it has been reported. */
  hang: WatcherNote | null = null;
  /** The time since the last sign of life, less that before the first look. */
  private stillMs = 0;
  private lookMs = 0;
  /** How long the standstill must have lasted for the next verdict on it. */
  private dueMs = 0;
  private life: LifeSigns | undefined;
  private hasWaitedForSave = false;
  /** What has been said since the job last printed. */
  private readonly said = new Set<string>();

  constructor(
    private readonly timeoutMs: number,
    private readonly collector: StackCollector | undefined,
    private readonly job: Watched,
  ) {
    this.beginAgain();
  }

  heard(): void {
    this.beginAgain();
    this.said.clear();
  }

  async watch(until: AbortSignal): Promise<void> {
    const tick = Math.min(this.timeoutMs / 20, LONGEST_TICK_MS);
    // Ticks are counted rather than the clock read, so time spent suspended by Ctrl-Z or Slurm is no silence. They vary,
    // so that the looks do not keep step with the job's own loop.
    while (await sleep(tick * (0.25 + 1.5 * Math.random()), true, { signal: until }).catch(() => false)) {
      if (this.job.isExcused()) continue;
      this.stillMs += tick;
      if (this.hasWaitedForSave && this.job.openSave()) this.dueMs = this.stillMs + this.timeoutMs;
      // The job may end during a look, and take the file of stacks with it.
      if (this.stillMs >= this.lookMs) await this.look(until).catch((error) => until.aborted || Promise.reject(error));
    }
  }

  private beginAgain(): void {
    this.stillMs = -FIRST_LOOK * this.timeoutMs;
    this.lookMs = 0;
    this.dueMs = this.timeoutMs;
    this.life = undefined;
    this.hang = null;
    this.hasWaitedForSave = false;
  }

  private async look(until: AbortSignal): Promise<void> {
    this.life ??= new LifeSigns(this.collector);
    const { life } = this;
    const isOver = (): boolean => until.aborted || life !== this.life;
    this.lookMs = this.stillMs + NEXT_LOOK * this.timeoutMs;
    if (await life.look(this.job.processes())) return this.beginAgain();
    if (isOver() || this.stillMs < this.dueMs) return;
    if (life.hasAdvanced || this.isComputing(life)) return this.beginAgain();
    if (this.hang && this.waitsForSave()) return;
    const stacks = (await this.collector?.collect(this.job.processes())) ?? [];
    if (!isOver()) this.onStandstill(stacks);
  }

  private isComputing({ computing }: LifeSigns): boolean {
    if (!computing) return false;
    const frame = computing.trail.latest.findLast(isUserFrame) ?? computing.trail.latest.at(-1);
    const where = frame ? ` in ${frameText(frame)}` : "";
    if (this.isNews("computing"))
      this.job.say(`${this.silence}, but process ${computing.pid} is busy${where}, so it is not taken for a hang`);
    return true;
  }

  private onStandstill(stacks: readonly Stack[]): void {
    const hang = explainWaits(stacks, this.silence);
    if (this.isNews(hang.text)) this.job.report(hang, stackLines(stacks));
    this.hang = hang;
    if (!this.job.stop) this.dueMs = Number.POSITIVE_INFINITY;
    else if (!this.waitsForSave()) this.job.stop(hang);
  }

  private isNews(subject: string): boolean {
    return this.said.size < this.said.add(subject).size;
  }

  private waitsForSave(): boolean {
    const saving = this.job.openSave() ?? this.job.recentSave(this.timeoutMs);
    if (!saving) return false;
    if (!this.hasWaitedForSave) this.job.say(`not stopping the job while ${saving} is being written`);
    this.hasWaitedForSave = true;
    this.dueMs = this.stillMs + this.timeoutMs / 4;
    return true;
  }

  private get silence(): string {
    return `no output for ${this.timeoutMs / 1000} s`;
  }
}
