import type { Frame } from "../../parse/stacks/frame.js";
import { isUserFrame } from "../../parse/stacks/frame.js";
import { isLaunchers, type Observation } from "../observation.js";

/** A collective as NCCL's watchdog describes it. */
export interface Work {
  sequence: number;
  operation: string;
  elements: number | null;
  /** The size of its group, where an all-gather or a reduce-scatter gives that away. */
  groupSize: number | null;
}

/** How far one rank had come in one process group. */
export interface Status {
  rank: number;
  observation: Observation;
  group: string;
  /** The work that timed out, if this line reports one. */
  failed: number | null;
  enqueued: number;
  completed: number;
}

/** A rank that was in a collective when the job ended. */
export interface Wait {
  rank: number;
  observation: Observation;
  work: Work | null;
  /** Its number within the group of `work`. */
  groupRank: number | null;
}

const TIMEOUT =
  /Watchdog caught|before timing out|NCCL timeout in|Timed out waiting \d+ms|Read timeout|monitoredBarrier|pair closure|Socket Timeout|wait timeout after|[Tt]imeout at NCCL work|detected by watchdog|dump signal|timeout signal/;
/** Every rank is told to dump, the late one too. */
const DUMP_SIGNAL = /(?:dump|timeout) signal|global timeout/;
const CUT_OFF =
  /(?:closed|reset) by (?:remote )?peer|Broken pipe|Socket (?:unexpectedly )?closed|communicator was aborted/;
const WORK = /SeqNum=(\d+),\s+OpType=(\w+)(?:,\s+NumelIn=(\d+),\s+NumelOut=(\d+))?/;
const GROUP_RANK = /\[Rank (\d+)\] (?:Watchdog|Work)/;
// "[PG 1 Rank 0]" in PyTorch 2.3, "[PG 0 (default_pg) Rank 0]" in 2.4, then "[PG ID 2 PG GUID 7(tp) Rank 0]".
const GROUP = /\[PG (?:ID \d+ PG GUID )?(\w+) ?(?:\([^)]{0,80}\))? ?Rank \d+\]/;
const COUNTERS = /[Ll]ast enqueued (?:NCCL )?work: (-?\d+), last completed (?:NCCL )?work: (-?\d+)/;
const FAILED_WORK = /(?:at (?:NCCL )?work|work sequence id): (\d+)/;
const DDP_FRAME = /torch[\\/](?:nn[\\/]parallel[\\/]distributed|autograd[\\/]\w+)\.py$/;
const C10D_FRAME = /distributed_c10d\.py$/;

export const isTimeout = ({ record }: Observation): boolean => TIMEOUT.test(record.message);

export const isCutOff = ({ record }: Observation): boolean => CUT_OFF.test(record.message);

/** "[Rank 1]" inside a message counts within a group, so the name of a rank's own file outranks it. */
function globalRank({ rank, record, log }: Observation): number | null {
  return record.lane === "" ? (log.ranks.owner ?? rank) : rank;
}

function workIn(message: string): Work | null {
  const [, sequence, operation, input, output] = WORK.exec(message) ?? [];
  if (!operation) return null;
  const [fewer, more] = [Math.min(Number(input), Number(output)), Math.max(Number(input), Number(output))];
  const isSpread = /ALLGATHER|REDUCE_?SCATTER/.test(operation) && more > fewer && more % fewer === 0;
  const elements = input === undefined ? null : Number(input);
  return { sequence: Number(sequence), operation, elements, groupSize: isSpread ? more / fewer : null };
}

export function statusesIn(observations: readonly Observation[]): Status[] {
  return observations.flatMap((observation) => {
    const { message } = observation.record;
    const [, enqueued, completed] = COUNTERS.exec(message) ?? [];
    const [rank, failed] = [globalRank(observation), FAILED_WORK.exec(message)?.[1]];
    if (enqueued === undefined || rank === null) return [];
    const group = GROUP.exec(message)?.[1] ?? "";
    // PyTorch 2.3 prints an uninitialised number until the first collective has completed.
    const done = Number(completed) > Number(enqueued) ? -1 : Number(completed);
    return {
      rank,
      observation,
      group,
      failed: failed ? Number(failed) : null,
      enqueued: Number(enqueued),
      completed: done,
    };
  });
}

/** One wait for each rank that says it was waiting: the one that tells most. */
export function waitsIn(observations: readonly Observation[]): Wait[] {
  const waits = new Map<number, Wait>();
  const detail = ({ work, observation }: Wait): number => (work ? 2 : Number(observation.record.frames.length > 0));
  for (const observation of observations) {
    const { message } = observation.record;
    const rank = globalRank(observation);
    const isWaiting = (isTimeout(observation) && !DUMP_SIGNAL.test(message)) || isCutOff(observation);
    if (rank === null || !isWaiting || isLaunchers(observation)) continue;
    const groupRank = GROUP_RANK.exec(message)?.[1];
    const wait = { rank, observation, work: workIn(message), groupRank: groupRank ? Number(groupRank) : null };
    const held = waits.get(rank);
    if (!held || detail(wait) > detail(held)) waits.set(rank, wait);
  }
  return [...waits.values()];
}

/** Where a stack waits. Gloo prints no sequence numbers, so this is all there is to compare. */
export interface Place {
  /** Equal for ranks that are in the same call. */
  key: string;
  operation: string;
  text: string;
}

export function placeOf(frames: readonly Frame[]): Place | null {
  const call = frames.find(({ path }) => C10D_FRAME.test(path));
  const own = frames.filter(isUserFrame);
  if (!call && frames.some(({ path }) => DDP_FRAME.test(path))) {
    // DDP's broadcast of buffers lets some ranks through to the backward pass, so the two are one place.
    const operation = frames.some((frame) => /backward/.test(frame.function)) ? "all_reduce" : "broadcast";
    return { key: "DDP", operation, text: "DDP's training step" };
  }
  const last = own.at(-1);
  if (!last) return null;
  const name = (path: string): string => path.replace(/^.*[\\/]/, "");
  const operation = call?.function ?? "";
  const key = `${operation} ${own.map(({ path, line }) => `${name(path)}:${line}`).join()}`;
  return { key, operation, text: `${operation || last.function} at ${name(last.path)}:${last.line}` };
}
