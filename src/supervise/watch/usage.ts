// What a process has used so far, as Linux counts it.
import { readFileSync } from "node:fs";
import { attempted } from "../../errors.js";

export interface Usage {
  /** Seconds, of all threads and of the children that have ended. */
  cpu: number;
  mainCpu: number;
  pageFaults: number;
  /** Bytes read from storage, or written to anything. */
  bytes: number;
  mainWritten: number;
  /** How often the main thread has gone to sleep. */
  mainSleeps: number;
}

const TICKS_PER_SECOND = 100;

export const NO_USAGE: Usage = { cpu: 0, mainCpu: 0, pageFaults: 0, bytes: 0, mainWritten: 0, mainSleeps: 0 };

export function usageOf(pid: number): Usage | undefined {
  const read = (name: string): string => attempted(() => readFileSync(`/proc/${pid}/${name}`, "latin1")) ?? "";
  const [stat, mainStat, io] = [read("stat"), read(`task/${pid}/stat`), read("io")];
  if (!stat || !mainStat) return undefined;
  // By their numbers in proc(5).
  const fields = (text: string, ...numbers: number[]): number => {
    const values = text.slice(text.lastIndexOf(")") + 2).split(" ");
    return numbers.reduce((sum, number) => sum + Number(values[number - 3]), 0);
  };
  const named = (text: string, name: string): number =>
    Number(new RegExp(`^${name}:\\s*(\\d+)`, "m").exec(text)?.[1] ?? 0);
  return {
    cpu: fields(stat, 14, 15, 16, 17) / TICKS_PER_SECOND,
    mainCpu: fields(mainStat, 14, 15) / TICKS_PER_SECOND,
    pageFaults: fields(stat, 10, 12),
    bytes: named(io, "read_bytes") + named(io, "wchar"),
    mainWritten: named(read(`task/${pid}/io`), "wchar"),
    mainSleeps: named(read("status"), "voluntary_ctxt_switches"),
  };
}

/** `total`, with what was used between two readings. */
export function withUsed(total: Usage, from: Usage, to: Usage): Usage {
  const sum = { ...total };
  for (const key of Object.keys(sum) as (keyof Usage)[]) sum[key] += to[key] - from[key];
  return sum;
}
