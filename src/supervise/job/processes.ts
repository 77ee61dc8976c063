// Finds a job's processes. Linux's /proc shows them all; elsewhere, ps shows those whose parents still live.

import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { constants } from "node:os";
import { attempted } from "../../errors.js";

/** Every process of a job inherits this variable, which outlasts a new session and the death of a parent. */
export const MARK_VARIABLE = "FIRSTFAULT_ATTEMPT";

export interface JobProcess {
  pid: number;
  parent: number;
  group: number;
  /** R, S, D, T and so on, as ps shows it. */
  state: string;
  /** Tells a process from a later one with the same id. */
  identity: string;
}

const HAS_PROC = existsSync("/proc/self/stat");

export function processInfo(pid: number): JobProcess | undefined {
  const stat = attempted(() => readFileSync(`/proc/${pid}/stat`, "latin1"));
  if (!stat) return undefined;
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const [state = "", parent, group] = fields;
  return { pid, parent: Number(parent), group: Number(group), state, identity: `${pid} ${fields[19]}` };
}

function listedByPs(): JobProcess[] {
  const table = attempted(() => execFileSync("ps", ["-A", "-o", "pid=,ppid=,pgid=,state="], { encoding: "utf8" }));
  return [...(table ?? "").matchAll(/(\d+) +(\d+) +(\d+) +(\w)/g)].map(([, pid = "", parent, group, state = ""]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    state,
    identity: pid,
  }));
}

export function livingProcesses(): JobProcess[] {
  const ids = HAS_PROC ? readdirSync("/proc").map(Number).filter(Number.isInteger) : [];
  const all = HAS_PROC ? ids.flatMap((pid) => processInfo(pid) ?? []) : listedByPs();
  return all.filter(({ pid, state }) => state !== "Z" && pid !== process.pid);
}

/** The variables that a process was started with. */
export function variablesOf(pid: number): Map<string, string> {
  const entries = attempted(() => readFileSync(`/proc/${pid}/environ`, "utf8").split("\0")) ?? [];
  return new Map(entries.map((entry) => [entry.slice(0, entry.indexOf("=")), entry.slice(entry.indexOf("=") + 1)]));
}

export function pathOfDescriptor(pid: number, descriptor: number | string): string | undefined {
  return attempted(() => readlinkSync(`/proc/${pid}/fd/${descriptor}`));
}

export function openFilesOf(pid: number): { path: string; isWritable: () => boolean }[] {
  return (attempted(() => readdirSync(`/proc/${pid}/fd`)) ?? []).map((descriptor) => ({
    path: pathOfDescriptor(pid, descriptor) ?? "",
    isWritable: (): boolean =>
      /^flags:\s*\d*[12]$/m.test(attempted(() => readFileSync(`/proc/${pid}/fdinfo/${descriptor}`, "latin1")) ?? ""),
  }));
}

/** The signals in a mask as /proc writes it. */
export function signalsIn(mask: string): NodeJS.Signals[] {
  const bits = Number.parseInt(mask.slice(-8), 16);
  const names = Object.keys(constants.signals) as NodeJS.Signals[];
  return names.filter((name) => (bits >>> (constants.signals[name] - 1)) & 1);
}

export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  attempted(() => process.kill(pid, signal));
}

export function withDescendants(roots: readonly JobProcess[], all: readonly JobProcess[]): JobProcess[] {
  const members = new Set(roots);
  // A set's loop also visits what is added during it.
  for (const member of members) for (const each of all) if (each.parent === member.pid) members.add(each);
  return [...members];
}

/** The processes that one command has led to. */
export class Family {
  private readonly known = new Set<string>();

  /** `outputs` are the paths of the pipes or the terminal that only this job writes to. */
  constructor(
    leader: number,
    private readonly mark: string,
    private readonly outputs: readonly string[],
  ) {
    this.known.add(processInfo(leader)?.identity ?? String(leader));
  }

  living(): JobProcess[] {
    const all = livingProcesses();
    const recognised = all.filter((each) => this.isMember(each));
    const members = withDescendants(recognised, all);
    for (const { identity } of members) this.known.add(identity);
    return members;
  }

  private isMember({ pid, identity }: JobProcess): boolean {
    if (this.known.has(identity) || variablesOf(pid).get(MARK_VARIABLE)?.includes(this.mark)) return true;
    return [1, 2].some((descriptor) => this.outputs.includes(pathOfDescriptor(pid, descriptor) ?? "none"));
  }
}
