import type { Certainty, Evidence, Quote } from "../../causes/evidence.js";
import type { CauseId } from "../../causes/ids.js";
import type { Observation } from "../observation.js";

export const STRAGGLER = "distributed.straggler";
export const DESYNC = "distributed.desync";
export const TRANSPORT = "distributed.network";
export const PEER_LOST = "distributed.peer-lost";

const RIVALS: CauseId[] = [STRAGGLER, DESYNC, TRANSPORT, PEER_LOST, "scheduler.interrupted", "scheduler.time-limit"];

export const UNDECIDED = "the logs do not show which rank held up the others";

/** What comparing the ranks shows. */
export interface Hang {
  /** The ranks at fault. Empty when the comparison does not show them. */
  guilty: number[];
  evidence: Evidence[];
  /** A record that says more than the first to be printed, such as that of the guilty rank. */
  witness?: Observation;
  notes: string[];
}

export interface Reading {
  cause: CauseId;
  strength: Certainty;
  guilty: number[];
  because: string;
  where: Quote[];
  witness?: Observation;
}

export function doubtOf(cause: CauseId, { where, because }: Reading): Evidence {
  return { cause, stance: "excludes", strength: "possible", where, because };
}

/** A reading that is at least likely also speaks against the other reasons for a hang. */
export function hangOf(reading: Reading): Hang {
  const { cause, strength, guilty, because, where, witness } = reading;
  const rivals = strength === "possible" ? [] : RIVALS;
  const doubts = rivals.filter((rival) => rival !== cause).map((rival) => doubtOf(rival, reading));
  return { guilty, witness, notes: [], evidence: [{ cause, stance: "supports", strength, where, because }, ...doubts] };
}

/** Items with the same key, the largest camp first. */
export function campsOf<T>(items: Iterable<T>, keyOf: (item: T) => string): T[][] {
  const camps = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const camp = camps.get(key) ?? [];
    camps.set(key, camp);
    camp.push(item);
  }
  return [...camps.values()].sort((a, b) => b.length - a.length);
}

/** Those outside the largest camp, provided that it holds more than half. */
export function minorityOf<T>([largest = [], ...others]: readonly T[][]): T[] {
  const rest = others.flat();
  return largest.length > rest.length ? rest : [];
}

/** Whether so few of the ranks are absent that their absence means something. */
export function areFew(absent: number, present: number): boolean {
  return absent === 1 ? present >= 1 : absent > 0 && absent * 3 <= present;
}

const plain = (operation: string): string => operation.toLowerCase().replace(/[^a-z]/g, "");

/** No rank finishes these before every rank has joined. The root of a broadcast, say, can move on. */
export function holdsEveryRank(operation: string): boolean {
  return /allreduce|allgather|reducescatter|barrier/.test(plain(operation));
}

/** In all-to-all, gather and scatter the sizes may differ from rank to rank. */
export function needsEqualSizes(operation: string): boolean {
  return /^(?:allreduce|broadcast|reduce|allgatherbase|allgather|reducescatterbase)$/.test(plain(operation));
}
