import { InputError } from "../errors.js";
import { defaultJobs, mostThreads } from "../jobs.js";
import { type LogSummary, withRotations } from "../parse/read-log.js";
import type { Rule } from "../rules/rule.js";
import type { LogSource, SkippedFile } from "../sources/index.js";
import { LogQueue, type Reading } from "./log-queue.js";

/** `fraction` is the share of the work that is done, where the total is known. */
export type OnProgress = (activity: string, fraction?: number) => void;

export interface ReadLogs {
  logs: LogSummary[];
  skipped: SkippedFile[];
}

/** A thread takes about as long to start and warm up as this much takes to read. */
const BYTES_TO_PAY_FOR_A_THREAD = 100e6;
/** A short log is read line by line, which costs as much as skimming this many bytes. */
const BYTES_FOR_EACH_LOG = 200e3;
/** Up to this size, all logs are read in full detail. Above it they share the detail of two. */
const SMALL_TOTAL = 32e6;
const LEAST_DETAIL = 1 / 32;

/** NaN if one is a pipe. */
function sizeOf(sources: readonly LogSource[]): number {
  return sources.reduce((sum, { size }) => sum + (size ?? Number.NaN), 0);
}

function threadsFor(logs: readonly LogSource[][], bytes: number, jobs: number | undefined): number {
  const isOnDisk = logs.flat().every(({ origin }) => origin.kind === "file" || origin.kind === "spool");
  const worthStarting = Math.floor((bytes + logs.length * BYTES_FOR_EACH_LOG) / BYTES_TO_PAY_FOR_A_THREAD);
  return isOnDisk ? Math.min(jobs ?? Math.min(defaultJobs(), worthStarting), logs.length) : 1;
}

function sorted(logs: readonly LogSource[][], readings: Reading[]): ReadLogs {
  const summaries: LogSummary[] = [];
  const skipped: SkippedFile[] = [];
  for (const reading of readings.sort((a, b) => a.index - b.index)) {
    const { name = "", root } = logs[reading.index]?.at(-1) ?? {};
    if ("summary" in reading) summaries.push(reading.summary);
    else if (name === root || logs.length === 1) throw new InputError(reading.refusal);
    else skipped.push({ file: name, reason: reading.refusal.replace(`${name}: `, "") });
  }
  return { logs: summaries, skipped };
}

/** Reads every log. One that fails part-way is skipped, unless it was asked for by name. */
export async function readLogs(
  sources: readonly LogSource[],
  rules: readonly Rule[],
  { jobs: asked, onProgress }: { jobs?: number; onProgress?: OnProgress } = {},
): Promise<ReadLogs> {
  const jobs = asked === undefined ? undefined : Math.min(asked, mostThreads());
  const logs = withRotations(sources);
  const total = sizeOf(sources);
  const detail = total > SMALL_TOTAL ? Math.max(LEAST_DETAIL, Math.min(1, 2 / logs.length)) : 1;
  const queue = LogQueue.of(logs, rules, detail);
  const report = (name: string): void =>
    onProgress?.(`reading ${name}`, total > 0 ? queue.bytesRead / total : undefined);
  const threads = threadsFor(logs, total, jobs);
  if (threads <= 1) return sorted(logs, await queue.read(report));
  const { readOnThreads } = await import("./log-threads.js");
  return sorted(logs, await readOnThreads(queue, threads, report));
}
