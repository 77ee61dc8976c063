// Puts the ranks' flight-recorder dumps side by side, one process group at a time.
import type { Collective, Dump, GroupTrace, Members } from "../../parse/flight-recorder.js";
import { campsOf, holdsEveryRank } from "./hang.js";
import { ranksBelow } from "./roster.js";

/** One rank's part in one group. */
export interface Member {
  rank: number;
  dump: Dump;
  collectives: Collective[];
  /** The number of the last collective that it entered. Null where its dump does not tell. */
  last: number | null;
}

export interface ProcessGroup {
  name: string;
  /** Global ranks, in the group's own order. Empty where no dump lists them. */
  ranks: number[];
  members: Map<number, Member>;
  /** Ranks of the group that left no dump. */
  missing: number[];
}

interface Seen {
  dump: Dump;
  trace: GroupTrace;
}

/** How far a rank has come in a group of which its dump holds no collective, by its counters against a peer's. */
function lastByCounters(dump: Dump, peer: Seen | undefined): number | null {
  const ids = Object.keys(dump.enqueued).join();
  if (ids === "") return dump.groups.length === 0 ? 0 : null;
  if (!peer) return null;
  const { id, last } = peer.trace;
  // Each rank numbers its own groups. The numbers agree between ranks that have the same ones.
  const isSameId = id === "0" || ids === Object.keys(peer.dump.enqueued).join();
  if (!isSameId || last === null || dump.groups.some((other) => other.id === id)) return null;
  const lead = (dump.enqueued[id] ?? Number.NaN) - (peer.dump.enqueued[id] ?? Number.NaN);
  return Number.isNaN(lead) ? null : last + lead;
}

/** The groups in which any rank recorded something, by key. */
export function processGroups(dumps: readonly Dump[], listed: Members): Map<string, ProcessGroup> {
  const byRank = new Map(dumps.map((dump) => [dump.rank, dump]));
  const world = ranksBelow(dumps.reduce((most, { rank }) => Math.max(most, rank + 1), 0));
  const traces = dumps.flatMap((dump) => dump.groups.map((trace): Seen => ({ dump, trace })));
  const groups = campsOf(traces, ({ trace }) => trace.key).map((seen): [string, ProcessGroup] => {
    const { key = "", name = "" } = seen[0]?.trace ?? {};
    const own = new Map(seen.map(({ dump, trace }) => [dump.rank, trace]));
    // Some versions list no ranks for the default group.
    const ranks = listed.get(key) ?? (name === "0" ? world : []);
    const everyone = [...new Set([...ranks, ...own.keys()])];
    const peer = seen.find(({ trace }) => !trace.hasTransfers);
    const members = everyone.flatMap((rank): [number, Member][] => {
      const dump = byRank.get(rank);
      const { collectives = [], last = null } = own.get(rank) ?? {};
      return dump ? [[rank, { rank, dump, collectives, last: last ?? lastByCounters(dump, peer) }]] : [];
    });
    return [key, { name, ranks, members: new Map(members), missing: everyone.filter((rank) => !byRank.has(rank)) }];
  });
  return new Map(groups);
}

/** The number of the last collective before a rank's first unfinished one. */
export function finishedThrough({ collectives, last }: Member): number {
  const unfinished = collectives.find(({ isFinished }) => !isFinished);
  return unfinished ? unfinished.sequence - 1 : (last ?? 0);
}

/** The last collective that every rank entered, as far as their dumps tell. */
export function enteredByAll({ members }: ProcessGroup): number {
  return [...members.values()].reduce((least, { last }) => Math.min(least, last ?? Infinity), Infinity);
}

/** One rank finished a collective that needs another, which has not even entered it: the job moved on between dumps. */
export function hasMovedOn(group: ProcessGroup): boolean {
  const slowest = enteredByAll(group);
  return [...group.members.values()].some((member) => {
    const ahead = finishedThrough(member) - slowest;
    const loose = member.collectives.filter(
      ({ sequence, operation, isFinished }) => isFinished && sequence > slowest && !holdsEveryRank(operation),
    );
    return ahead > loose.length;
  });
}
