import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { randomName } from "../../runs/write.js";
import { ignoringAlike, isIgnored } from "./inheritance.js";
import type { Outputs } from "./outputs.js";
import { Family, type JobProcess, MARK_VARIABLE, processInfo, sendSignal } from "./processes.js";
import { type Signals, statusAfter } from "./signals.js";

export interface Launch {
  command: readonly string[];
  env: NodeJS.ProcessEnv;
  readsInput: boolean;
}

export interface Exit {
  /** As a shell gives it. */
  status: number;
  signal: NodeJS.Signals | null;
}

export interface Patience {
  graceMs: number;
  /** While this holds, nothing is killed. */
  isSaving(processes: readonly JobProcess[]): boolean;
}

const POLL_MS = 100;
/** A process that waits in a driver does not die even of SIGKILL, and we cannot wait for ever. */
const KILL_ROUNDS = 100;

/** One run of a command, with every process that it starts. */
export class Job {
  readonly exited: Promise<Exit>;
  private readonly family: Family;
  /** The processes that a signal has reached already. */
  private readonly told = new Set<string>();
  private hasExited = false;

  private constructor(
    child: ChildProcess,
    private readonly pid: number,
    mark: string,
    private readonly outputs: Outputs,
    private readonly signals: Signals,
  ) {
    this.family = new Family(pid, mark, outputs.paths);
    this.exited = once(child, "exit").then(([code, signal]): Exit => {
      this.hasExited = true;
      return { status: signal ? statusAfter(signal) : code, signal };
    });
    signals.tie({ pid, mark });
    signals.onSignal = (signal, wasShared): void => this.passOn(signal, wasShared);
    for (const stream of [process.stdout, process.stderr]) stream.on("resize", this.resize);
  }

  /** Rejects with the system's error if the command cannot be started. */
  static async start({ command, env, readsInput }: Launch, outputs: Outputs, signals: Signals): Promise<Job> {
    const [program = "", ...args] = ignoringAlike(command, env);
    const mark = randomName();
    // A wrapper around this one must still find its own mark.
    const marks = [env[MARK_VARIABLE], mark].filter(Boolean).join(",");
    const child = spawn(program, args, {
      env: { ...env, [MARK_VARIABLE]: marks },
      stdio: [readsInput ? "inherit" : "ignore", ...outputs.stdio],
    });
    if (child.pid === undefined) throw (await once(child, "error"))[0];
    return new Job(child, child.pid, mark, outputs, signals);
  }

  get processes(): JobProcess[] {
    return this.family.living();
  }

  /** Gives `signal` to each process that has had none, waits for them all, and kills those that stay. */
  async end(signal: NodeJS.Signals, patience: Patience): Promise<void> {
    const deadline = performance.now() + (signal === "SIGKILL" ? 0 : patience.graceMs);
    for (const { pid, identity, state } of this.processes) {
      if (!this.told.has(identity) && signal !== "SIGKILL") sendSignal(pid, signal);
      if (state === "T") sendSignal(pid, "SIGCONT");
      this.told.add(identity);
    }
    const isSpared = (left: JobProcess[]): boolean =>
      signal !== "SIGKILL" && (performance.now() < deadline || patience.isSaving(left));
    let left = this.processes;
    for (; left.length > 0 && isSpared(left); left = this.processes) await sleep(POLL_MS);
    for (let round = 0; left.length > 0 && round < KILL_ROUNDS; round++, left = this.processes) {
      for (const { pid } of left) sendSignal(pid, "SIGKILL");
      await sleep(POLL_MS);
    }
  }

  /** Lets go of the job. What still runs is left running. */
  release(): void {
    this.signals.tie();
    this.signals.onSignal = (): void => {};
    for (const stream of [process.stdout, process.stderr]) stream.off("resize", this.resize);
  }

  private passOn(signal: NodeJS.Signals, wasShared: boolean): void {
    const ownGroup = processInfo(process.pid)?.group;
    const processes = this.processes;
    const leader = this.hasExited ? undefined : processes.find(({ pid }) => pid === this.pid);
    // Commands such as `timeout` and `setsid` leave our group, and so miss what is sent to it.
    const hasLeft = ownGroup !== undefined && leader !== undefined && leader.group !== ownGroup;
    const inGroup = (group: number | undefined): JobProcess[] => processes.filter((each) => each.group === group);
    const targets = !wasShared ? (leader ? [leader] : []) : hasLeft ? inGroup(leader.group) : [];
    for (const { pid } of targets) sendSignal(pid, signal);
    if (isIgnored(signal)) return;
    for (const { identity } of [...targets, ...(wasShared ? inGroup(ownGroup) : [])]) this.told.add(identity);
  }

  /** The terminal's own SIGWINCH may reach the job before its size has changed, so it gets another. */
  private readonly resize = (): void => {
    if (this.outputs.resize()) for (const { pid } of this.processes) sendSignal(pid, "SIGWINCH");
  };
}
