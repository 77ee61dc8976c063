import { mkdtempSync, readFileSync, realpathSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { classified, type Frame } from "../../parse/stacks/frame.js";
import { PRIVATE_FILE } from "../../runs/write.js";
import { type JobProcess, openFilesOf, sendSignal, variablesOf } from "../job/processes.js";

/** Where one Python process stands. */
export interface Stack {
  pid: number;
  parent: number;
  rank: number | null;
  /** Outermost first. Empty if the process did not answer. */
  frames: Frame[];
  /** As ps shows it. */
  state: string;
}

const RANK_VARIABLES = ["RANK", "PADDLE_TRAINER_ID", "OMPI_COMM_WORLD_RANK", "PMI_RANK", "LOCAL_RANK", "SLURM_PROCID"];
const FRAME = /^ {2}File "(.*)", line (\d+|\?+) in (.*)$/gm;
const POLL_MS = 15;
const ANSWER_POLLS = 100;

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

  constructor() {
    writeFileSync(this.file, "", PRIVATE_FILE);
  }

  async collect(processes: readonly JobProcess[]): Promise<Stack[]> {
    const stacks: Stack[] = [];
    const listening = processes.filter(({ pid }) => openFilesOf(pid).some(({ path }) => path === this.file));
    // One at a time, since an answer does not say whose it is.
    for (const { pid, parent, state } of listening.toSorted((a, b) => a.pid - b.pid)) {
      this.clear();
      const frames = /[TtD]/.test(state) ? [] : framesIn(await this.ask(pid));
      stacks.push({ pid, parent, state, frames, rank: this.announced.get(pid) ?? rankInVariables(pid) });
    }
    return stacks;
  }

  close(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }

  private clear(): void {
    const announcements = readFileSync(this.file, "latin1").matchAll(/^process (\d+) is rank (\d+)$/gm);
    for (const [, pid, rank] of announcements) this.announced.set(Number(pid), Number(rank));
    truncateSync(this.file);
  }

  private async ask(pid: number): Promise<string> {
    sendSignal(pid, "SIGURG");
    let answer = "";
    for (let poll = 0; poll < ANSWER_POLLS; poll++) {
      await sleep(POLL_MS);
      const sofar = readFileSync(this.file, "latin1");
      if (sofar === answer && answer.endsWith("\n")) break;
      answer = sofar;
    }
    return answer;
  }
}
