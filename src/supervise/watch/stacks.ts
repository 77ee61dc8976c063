import { mkdtempSync, readFileSync, realpathSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { attempted } from "../../errors.js";
import { classified, type Frame } from "../../parse/stacks/frame.js";
import { PRIVATE_FILE } from "../../runs/write.js";
import { type JobProcess, openFilesOf, processInfo, sendSignal, signalsIn, variablesOf } from "../job/processes.js";
import { usageOf } from "./usage.js";

/** Where one Python process stands. */
export interface Stack {
  pid: number;
  parent: number;
  /** Only where the stacks come from several. */
  host?: string;
  rank: number | null;
  /** Outermost first. Empty if the process did not answer. */
  frames: Frame[];
  /** As ps shows it. */
  state: string;
}

interface Answer {
  frames: Frame[];
  /** Whether the interpreter itself answered, which it cannot while it stays in native code. */
  ranPython: boolean;
}

export const RANK_VARIABLES = [
  "RANK",
  "PADDLE_TRAINER_ID",
  "OMPI_COMM_WORLD_RANK",
  "PMI_RANK",
  "LOCAL_RANK",
  "SLURM_PROCID",
];
const FRAME = /^ {2}File "(.*)", line (\d+|\?+) in (.*)$/gm;
const POLL_MS = 15;
const ANSWER_POLLS = 100;
/** A thread that sleeps or runs this long after the signal, without an answer, is in native code. */
const NATIVE_POLLS = 5;
const NATIVE_CPU_SECONDS = 0.04;
const NO_ANSWER = { frames: [], ranPython: false };
const MOST_KEPT_BYTES = 1 << 17;

/** faulthandler writes what is not ASCII as escapes. */
function unescaped(text: string): string {
  const character = (code: string): string => String.fromCodePoint(Number.parseInt(code.slice(2), 16));
  return text.replace(/\\(?:x[\da-f]{2}|u[\da-f]{4}|U000[\da-f]{5})/g, character);
}

function framesIn(answer: string): Frame[] {
  const frames = [...answer.matchAll(FRAME)].map(([, path = "", line, name = ""]) => ({
    path: unescaped(path),
    line: Number(line) || null,
    function: unescaped(name),
    source: "",
  }));
  return frames.map(classified).reverse();
}

/** Whether one of the masks in a process's status, such as that of its handlers, holds a signal. */
function holdsSignal(pid: number, mask: "SigCgt" | "ShdPnd", signal: NodeJS.Signals): boolean {
  const status = attempted(() => readFileSync(`/proc/${pid}/status`, "latin1")) ?? "";
  return signalsIn(new RegExp(`^${mask}:\\s*(\\w+)`, "m").exec(status)?.[1] ?? "").includes(signal);
}

function rankInVariables(pid: number): number | null {
  const variables = variablesOf(pid);
  // A value that the wrapper has too was not set by the job's launcher.
  const own = RANK_VARIABLES.map((name) => (variables.get(name) === process.env[name] ? "" : variables.get(name)));
  const rank = own.find((value) => /^\d+$/.test(value ?? ""));
  return rank === undefined ? null : Number(rank);
}

/** Asks a job's Python processes for their stacks, which stacks.py has them append to one file. */
export class StackCollector {
  private readonly folder = realpathSync(mkdtempSync(join(tmpdir(), "firstfault-")));
  readonly file = join(this.folder, "stacks.log");
  private readonly announced = new Map<number, number>();
  /** Where the next answer begins. */
  private start = 0;

  constructor() {
    writeFileSync(this.file, "", PRIVATE_FILE);
  }

  async collect(processes: readonly JobProcess[]): Promise<Stack[]> {
    const stacks: Stack[] = [];
    // One at a time, since an answer does not say whose it is.
    for (const each of processes.toSorted((a, b) => a.pid - b.pid)) {
      const stack = await this.stackOf(each);
      if (stack) stacks.push(stack);
    }
    return stacks;
  }

  /** Undefined for a process that does not listen, such as one that is no Python. */
  async stackOf({ pid, parent, state }: JobProcess): Promise<(Stack & Answer) | undefined> {
    if (!openFilesOf(pid).some(({ path }) => path === this.file)) return undefined;
    this.clear();
    const answer = /[TtD]/.test(state) ? NO_ANSWER : await this.ask(pid);
    return { pid, parent, state, ...answer, rank: this.announced.get(pid) ?? rankInVariables(pid) };
  }

  close(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }

  private clear(): void {
    const text = readFileSync(this.file, "latin1");
    // A rank that announces itself between the reading and the truncation would be lost, so that is done seldom.
    this.start = text.length > MOST_KEPT_BYTES ? 0 : text.length;
    if (this.start < text.length) truncateSync(this.file);
    for (const [, pid, rank] of text.matchAll(/process (\d+) is rank (\d+)$/gm))
      this.announced.set(Number(pid), Number(rank));
  }

  private get appended(): string {
    return readFileSync(this.file, "latin1").slice(this.start);
  }

  private async ask(pid: number): Promise<Answer> {
    const answered = new RegExp(`process ${pid} is at(.*)\n`);
    sendSignal(pid, "SIGURG");
    let told: { poll: number; cpu: number } | undefined;
    for (let poll = 0; poll < ANSWER_POLLS; poll++) {
      await sleep(POLL_MS);
      const [state, cpu] = [processInfo(pid)?.state, usageOf(pid)?.mainCpu];
      const answer = answered.exec(this.appended)?.[1];
      if (answer !== undefined) return { frames: framesIn(answer.replaceAll("\t", "\n")), ranPython: true };
      if (cpu === undefined || !holdsSignal(pid, "SigCgt", "SIGXFSZ")) break;
      if (!holdsSignal(pid, "ShdPnd", "SIGURG")) told ??= { poll, cpu };
      // One that has not answered may only lack a turn on the CPU.
      const isNative = told && (state === "S" ? poll > told.poll + NATIVE_POLLS : cpu > told.cpu + NATIVE_CPU_SECONDS);
      if (isNative) return { frames: await this.askInNativeCode(pid), ranPython: false };
    }
    return NO_ANSWER;
  }

  private async askInNativeCode(pid: number): Promise<Frame[]> {
    sendSignal(pid, "SIGXFSZ");
    let answer = "";
    for (let poll = 0; poll < ANSWER_POLLS; poll++) {
      await sleep(POLL_MS);
      const sofar = this.appended.replace(/process \d+ is .*\n/g, "");
      if (sofar === answer && answer.endsWith("\n")) break;
      answer = sofar;
    }
    return framesIn(answer);
  }
}
