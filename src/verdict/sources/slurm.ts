// Slurm's record says how a job ended, which its log may not show. It never unseats a fault that came before.
import { constants } from "node:os";
import type { Evidence } from "../../causes/evidence.js";
import type { CauseId } from "../../causes/ids.js";
import type { JobRecord, Standing, Step } from "../../slurm/record.js";
import { sized } from "../../text/sizes.js";
import { shellWord } from "../../text/words.js";
import { type Ending, type EndingSource, ending, type Known } from "../ending.js";
import { type Exit, failedExit, placed } from "./command.js";

interface Stop {
  cause: CauseId;
  because: string;
}

/** The states in which Slurm itself names the cause. */
const STOPS: Record<string, Stop> = {
  TIMEOUT: { cause: "scheduler.time-limit", because: "Slurm ended the job at its time limit" },
  DEADLINE: { cause: "scheduler.time-limit", because: "the job could not finish before its deadline" },
  OUT_OF_MEMORY: { cause: "memory.host-oom", because: "Slurm saw the job go over its limit of host memory" },
  NODE_FAIL: { cause: "scheduler.node-failure", because: "Slurm lost one of the job's nodes" },
  BOOT_FAIL: { cause: "scheduler.node-failure", because: "one of the job's nodes did not boot" },
  PREEMPTED: { cause: "scheduler.interrupted", because: "Slurm gave the job's nodes to another job" },
  CANCELLED: { cause: "scheduler.interrupted", because: "the job was cancelled" },
};

/** Slurm also signals the steps that still run when a script ends, but not with these. */
const CRASH_SIGNALS = ["SIGILL", "SIGABRT", "SIGBUS", "SIGFPE", "SIGSEGV"];

export const endedBadly = ({ state }: Standing): boolean => state === "FAILED" || state in STOPS;
export const hasEnded = (job: Standing): boolean => job.state === "COMPLETED" || endedBadly(job);

function signalName(signal: number): string {
  return Object.entries(constants.signals).find(([, number]) => number === signal)?.[0] ?? `signal ${signal}`;
}

function exitText({ exitCode, signal }: Standing): string {
  if (signal > 0) return `ended by ${signalName(signal)}`;
  return exitCode > 0 ? `exit code ${exitCode}` : "";
}

/** The last step, if it crashed. A script that goes on after srun, if only to print a line, hides that. */
function crashedStep({ steps, state }: JobRecord): Step | undefined {
  const step = state === "COMPLETED" || state === "FAILED" ? steps.at(-1) : undefined;
  const hasCrashed =
    step &&
    (/^(?:FAILED|OUT_OF_MEMORY|NODE_FAIL|TIMEOUT)$/.test(step.state) ||
      CRASH_SIGNALS.includes(signalName(step.signal)));
  return hasCrashed ? step : undefined;
}

/** "job 81234 TIMEOUT on node07, ran 01:00:12 of 01:00:00, memory 3.1 GiB of 8G" */
export function recordText(job: JobRecord): string {
  const { id, state, cancelledBy, nodes, failedNode, elapsed, timeLimit, peakMemory, requestedMemory } = job;
  const step = crashedStep(job);
  const peak = peakMemory && `peak memory ${sized(peakMemory)}${requestedMemory ? ` of ${requestedMemory}` : ""}`;
  const parts = [
    `job ${id} ${state}${cancelledBy ? ` by user ${cancelledBy}` : ""}${nodes ? ` on ${nodes}` : ""}`,
    failedNode && `lost ${failedNode}`,
    exitText(job),
    step && `step ${step.id} ${step.state in STOPS && step.signal === 0 ? step.state : exitText(step)}`,
    nodes && elapsed && `ran ${elapsed}${timeLimit ? ` of ${timeLimit}` : ""}`,
    peak || (requestedMemory && `asked for ${requestedMemory} of memory`),
  ];
  return parts.filter(Boolean).join(", ");
}

const onlyNode = ({ nodes }: JobRecord): string | null => (nodes && !/[[,]/.test(nodes) ? nodes : null);

/** The record in the form that `run` keeps of a command, so that an exit status means the same from both. */
function exitOf(job: JobRecord, status: number): Exit {
  const text = recordText(job);
  const quote = { file: job.source, line: 1, text };
  return { status, text, quote, received: [], stopped: null, hang: null, lastLine: "", isUnderSlurm: false };
}

function stopEvidence(job: JobRecord, { cause, because }: Stop): Evidence {
  const lost = cause === "scheduler.node-failure" ? (job.failedNode ?? onlyNode(job)) : null;
  const isOutOfMemory = cause === "memory.host-oom";
  const fix = [
    ...(lost ? [`resubmit with --exclude=${shellWord(lost)}, and tell the cluster's administrators`] : []),
    ...(isOutOfMemory ? ["raise --mem, or lower the number of loader workers; this is RAM, not GPU memory"] : []),
  ];
  const where = [{ file: job.source, line: null, text: recordText(job) }];
  return { cause, stance: "supports", strength: "confirmed", where, because, fix };
}

/** A user or a clock ends a job that has already failed, too. Lost memory or a lost node is a fault in itself. */
function stopEnding(job: JobRecord, stop: Stop, known: Known): Ending {
  const isFault = stop.cause === "memory.host-oom" || stop.cause === "scheduler.node-failure";
  const told = { ...placed(exitOf(job, 1), known), host: job.failedNode, evidence: [stopEvidence(job, stop)] };
  return ending(isFault ? "lostItsHost" : "endedByScheduler", told);
}

function endingsOf(job: JobRecord, known: Known): Ending[] {
  if (!hasEnded(job)) return [];
  const step = crashedStep(job);
  // A batch script's status is that of its last command, so a 0 does not clear the log.
  if (job.state === "COMPLETED" && (!step || (known.hasFinished && !known.first))) return [ending("completed")];
  const stop = STOPS[job.state] ?? (step?.state === "CANCELLED" ? undefined : STOPS[step?.state ?? ""]);
  if (stop) return [stopEnding(job, stop, known)];
  const { exitCode, signal } = step ?? job;
  return failedExit(exitOf(job, signal > 0 ? 128 + signal : exitCode || 1), known);
}

export function slurmRecord(job: JobRecord): EndingSource {
  return (known) => ({ endings: endingsOf(job, known), hostOf: () => (endedBadly(job) ? onlyNode(job) : null) });
}
