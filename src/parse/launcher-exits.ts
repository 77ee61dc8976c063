import { constants } from "node:os";
import type { Origin } from "../text/prefixes.js";
import { NO_ORIGIN } from "../text/prefixes.js";
import type { Line } from "./record.js";

/** A launcher's word on how one of its processes ended. */
export interface Exit {
  launcher: string;
  line: number;
  text: string;
  origin: Origin;
  /** Negative for a signal. */
  code: number | null;
  /** Whether the launcher named this process as the one that failed first. */
  blamed: boolean;
  advances: number;
}

/** The codes of exits by a signal. The numbers are Linux's, wherever the log is read. */
export const SIGABRT = -6;
export const SIGBUS = -7;
export const SIGKILL = -9;
export const SIGSEGV = -11;
export const SIGTERM = -15;

interface Report {
  launcher: string;
  keyword: string;
  /** Groups: rank, localRank, task or a list of tasks, and host; code or signal. */
  pattern: RegExp;
}

// DeepSpeed and the old torch.distributed.launch print the command of their last process whichever one failed.
const REPORTS: Report[] = [
  {
    launcher: "torchrun",
    keyword: "failed (exitcode",
    pattern: /exitcode: (?<code>-?\d+)\) local_rank: (?<localRank>\d+)/,
  },
  {
    launcher: "mp.spawn",
    keyword: " terminated with ",
    pattern: /process (?<localRank>\d+) terminated with (?:signal (?<signal>\w+)|exit code (?<code>\d+))/,
  },
  {
    launcher: "Lightning",
    keyword: "Child process with PID",
    pattern: /rank: (?<rank>\d+)\] Child process with PID \d+ terminated with code (?<code>-?\d+)/,
  },
  {
    launcher: "mpirun",
    keyword: "noticed that process rank",
    pattern: /rank (?<task>\d+) with PID \d+ on node (?<host>\S+) exited on(?: signal (?<signal>\d+))?/,
  },
  { launcher: "mpirun", keyword: "Process name: [", pattern: /Process name: \[[^\s]{1,80},(?<task>\d+)\](?:\s|$)/ },
  {
    launcher: "srun",
    keyword: "srun: error: ",
    pattern:
      /error: (?:(?<host>[\w.-]+)|\S{1,200}): tasks? (?<tasks>\d[\d,-]{0,200}): (?:Exited with exit code (?<code>\d+)|(?<signal>[A-Z][a-z]+))/,
  },
  {
    launcher: "Paddle's launcher",
    keyword: "Container rank ",
    pattern: /Container rank (?<rank>\d+) status failed(?:.{0,1500} code (?<code>-?\d+))?/,
  },
  { launcher: "Paddle's launcher", keyword: "the trainer process with rank", pattern: /with rank=\[(?<rank>\d+)/ },
];

const SUMMARY_FIELD = /^\s*(host|rank|exitcode) *: (\S+)(?: \(local_rank: (\d+)\))?/;
const RAY_WORKER = /pid=(\d{1,9})\) world_rank=(\d{1,9})/;
const SRUN_SIGNALS: Record<string, number> = {
  Killed: 9,
  Out: 9,
  Segmentation: 11,
  Aborted: 6,
  Bus: 7,
  Terminated: 15,
};
const MOST_EXITS = 20_000;
const MOST_TASKS_OF_A_NODE = 256;

export const EXIT_KEYWORDS = [
  ...REPORTS.map(({ keyword }) => keyword),
  ...[") world_rank=", "Root Cause (first", "host      :", "host :", "(local_rank: ", "exitcode  :", "exitcode :"],
];

function signalNumber(name: string): number | undefined {
  const signals: Partial<Record<string, number>> = constants.signals;
  return /^\d+$/.test(name) ? Number(name) : (signals[name] ?? SRUN_SIGNALS[name]);
}

const numberOrNull = (text: string | undefined): number | null => (text === undefined ? null : Number(text));

/** "0-2,5" gives 0, 1, 2 and 5. */
function tasksIn(list: string): number[] {
  const tasks: number[] = [];
  for (const [, from, to = from] of list.matchAll(/(\d{1,9})(?:-(\d{1,9}))?/g))
    for (let task = Number(from); task <= Number(to) && tasks.length < MOST_TASKS_OF_A_NODE; task++) tasks.push(task);
  return tasks;
}

/** Reads what launchers say about their processes. */
export class ExitReader {
  readonly exits: Exit[] = [];
  /** The entry of torchrun's closing table that is being read. */
  private entry: Origin = NO_ORIGIN;
  private inRootCause = false;
  private readonly rayRanks = new Map<string, number>();

  /** The process whose traceback torchrun's table quotes next. */
  get quoted(): Origin {
    return this.entry;
  }

  get startedRanks(): number[] {
    return [...this.rayRanks.values()];
  }

  /** Ray labels lines with a process id, and says once which rank each one is. */
  withKnownRank(line: Line): Line {
    const rank =
      this.rayRanks.size > 0 && line.origin.rank === null
        ? this.rayRanks.get(line.lane.slice(line.lane.lastIndexOf("/") + 1))
        : undefined;
    return rank === undefined ? line : { ...line, origin: { ...line.origin, rank } };
  }

  read(line: Line): void {
    const [, pid, rank] = RAY_WORKER.exec(line.text) ?? [];
    if (pid && this.rayRanks.size < MOST_EXITS) this.rayRanks.set(pid, Number(rank));
    if (line.text.includes("Root Cause (first")) this.inRootCause = true;
    const field = SUMMARY_FIELD.exec(line.text);
    if (field) this.readTableField(field, line);
    for (const { launcher, keyword, pattern } of field ? [] : REPORTS) {
      const groups = line.text.includes(keyword) ? pattern.exec(line.text)?.groups : undefined;
      if (!groups) continue;
      const origin = {
        rank: numberOrNull(groups.rank),
        localRank: numberOrNull(groups.localRank),
        task: numberOrNull(groups.task) ?? line.origin.task,
        host: groups.host ?? line.origin.host,
      };
      const signal = groups.signal === undefined ? undefined : signalNumber(groups.signal);
      const code = signal === undefined ? numberOrNull(groups.code) : -signal;
      if (groups.tasks === undefined) this.add(line, { launcher, origin, code, blamed: launcher !== "torchrun" });
      else this.addTasks(line, tasksIn(groups.tasks), { launcher, origin, code });
    }
  }

  /** Tasks that srun reports together, and those that follow them, are not singled out. */
  private addTasks(line: Line, tasks: readonly number[], exit: Pick<Exit, "launcher" | "origin" | "code">): void {
    const last = this.exits.at(-1);
    const followsGroup = last?.launcher === exit.launcher && !last.blamed && last.advances === line.moment.advances;
    const blamed = tasks.length === 1 && !followsGroup;
    for (const task of tasks) this.add(line, { ...exit, origin: { ...exit.origin, task }, blamed });
  }

  private readTableField([, name, value = "", localRank]: RegExpExecArray, line: Line): void {
    if (name === "host") this.entry = { ...NO_ORIGIN, task: line.origin.task, host: value };
    if (name === "rank" && localRank) this.entry = { ...this.entry, rank: Number(value), localRank: Number(localRank) };
    if (name !== "exitcode" || this.entry.rank === null) return;
    this.add(line, { launcher: "torchrun", origin: this.entry, code: Number(value), blamed: this.inRootCause });
    this.inRootCause = false;
  }

  private add({ number, text, moment }: Line, exit: Omit<Exit, "line" | "text" | "advances">): void {
    if (this.exits.length === MOST_EXITS) this.exits.splice(0, MOST_EXITS / 2);
    this.exits.push({ line: number, text: text.trim().slice(0, 300), advances: moment.advances, ...exit });
  }
}
