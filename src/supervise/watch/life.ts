// Looks for signs of life in a job that prints nothing. In doubt the job is alive, since a stop would lose its work.
import { type JobProcess, openFilesOf } from "../job/processes.js";
import type { StackCollector } from "./stacks.js";
import { Trail } from "./trail.js";
import { NO_USAGE, type Usage, usageOf, withUsed } from "./usage.js";
import { isInCollective, isLoading } from "./waits.js";

/** Each lies above what a hung job's heartbeats and trackers use. */
const BUSY_CORES = 0.1;
const BYTES_PER_SECOND = 20_000;
const PAGE_FAULTS_PER_SECOND = 250;

const GPU_DEVICE = /^\/dev\/(?:nvidia\d|kfd)/;
const COLLECTIVE_CALL = /(?:barrier|all_?(?:reduce|gather)|all_?to_?all|reduce_scatter|bcast)\w*\(/i;
const LOCK_CALL = /(?:\b|_)(?:wait|lock|acquire|synchronize)\(/i;
const THREAD_WAIT = /\/(?:threading|selectors)\.py$/;

/** One process, over one stretch of silence. */
class Vitals {
  readonly trail: Trail;
  private used = NO_USAGE;
  private last: Usage | undefined;
  private looks = 0;
  private looksRunning = 0;
  private looksInPython = 0;
  /** How many looks found that the main thread had woken by itself, from a sleep or from a wait for the disk. */
  private wakings = 0;
  private diskWakings = 0;

  constructor(readonly pid: number) {
    this.trail = new Trail(pid);
  }

  async look(process: JobProcess, collector: StackCollector | undefined): Promise<void> {
    const { last } = this;
    const now = usageOf(this.pid);
    if (!now) return;
    if (last) this.used = withUsed(this.used, last, now);
    const hasWoken = last !== undefined && now.mainSleeps > last.mainSleeps;
    this.looks++;
    if (process.state === "R") this.looksRunning++;
    if (hasWoken) this.wakings++;
    if (hasWoken && process.state === "D") this.diskWakings++;
    // A thread that has not run is where it was, and is spared the signal.
    const mayHaveMoved = this.trail.latest.length === 0 || hasWoken || process.state === "R";
    const answer = mayHaveMoved ? await collector?.stackOf(process) : undefined;
    if (answer?.ranPython && process.state === "R") this.looksInPython++;
    this.trail.add(mayHaveMoved ? (answer?.frames ?? []) : this.trail.latest);
    // The answer has woken it and made it write.
    const after = answer && usageOf(this.pid);
    this.last = after ? { ...after, cpu: now.cpu, mainCpu: now.mainCpu, pageFaults: now.pageFaults } : now;
  }

  /** Whether it has moved data, or taken steps that its stack is too quick to show. */
  hasAdvanced(seconds: number): boolean {
    const { trail, used } = this;
    if (used.bytes > BYTES_PER_SECOND * seconds || this.diskWakings > this.looks / 4) return true;
    if (trail.latest.length === 0 || trail.polls()) return false;
    // A late answer is a write too, and shows that the thread has come back from the GPU or another long call.
    if (used.mainWritten > 0 || this.looksInPython > this.looks / 2) return true;
    return this.wakings > 0 && trail.advancesByWaking;
  }

  /** Whether it uses the CPU for more than to spin, as collectives, locks, polling loops and waits for a GPU do. */
  computes(seconds: number): boolean {
    const { trail, used } = this;
    if (isInCollective(trail.latest) || COLLECTIVE_CALL.test(trail.line)) return false;
    const isLeftToThreads = trail.polls() || THREAD_WAIT.test(trail.latest.at(-1)?.path ?? "");
    const usesGpu = openFilesOf(this.pid).some(({ path }) => GPU_DEVICE.test(path));
    const takesMemory = used.pageFaults > PAGE_FAULTS_PER_SECOND * seconds;
    if (usesGpu && !takesMemory && (!isLeftToThreads || isLoading(trail.latest))) return false;
    if (isLeftToThreads || LOCK_CALL.test(trail.line)) return used.cpu - used.mainCpu > BUSY_CORES * seconds;
    // On a crowded machine, a busy process gets little time.
    return used.cpu > BUSY_CORES * seconds || this.looksRunning > this.looks / 2;
  }
}

/** A job, over one stretch of silence. */
export class LifeSigns {
  private readonly vitals = new Map<string, Vitals>();
  private readonly began = performance.now();

  constructor(private readonly collector: StackCollector | undefined) {}

  /** Looks at the processes once more. Returns whether one's stack has moved on. */
  async look(processes: readonly JobProcess[]): Promise<boolean> {
    for (const process of processes) {
      const vitals = this.vitals.get(process.identity) ?? new Vitals(process.pid);
      this.vitals.set(process.identity, vitals);
      await vitals.look(process, this.collector);
      if (vitals.trail.hasMoved(false)) return true;
    }
    return false;
  }

  get hasAdvanced(): boolean {
    return [...this.vitals.values()].some((each) => each.trail.hasMoved(true) || each.hasAdvanced(this.seconds));
  }

  /** A process whose use of the CPU is its only sign of life. */
  get computing(): Pick<Vitals, "pid" | "trail"> | undefined {
    return [...this.vitals.values()].find((each) => each.computes(this.seconds));
  }

  private get seconds(): number {
    return (performance.now() - this.began) / 1000;
  }
}
