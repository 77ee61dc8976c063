// Who waits for whom. A rank runs its operations in order, so it waits in its oldest unfinished one, and whatever it
// has queued behind that does not count as entered.
import type { Collective, Dump, Pending, Transfer } from "../../parse/flight-recorder.js";
import { campsOf, holdsEveryRank } from "./hang.js";
import { enteredByAll, finishedThrough, type Member, type ProcessGroup } from "./process-groups.js";

/** One collective, send or receive in which ranks wait. */
export interface Wait {
  group: ProcessGroup;
  /** The call of the first of `waiters`. */
  call: Pending;
  waiters: Dump[];
  /** The ranks that have arrived, whether they still wait or not. */
  arrived: number[];
  /** The ranks that it needs and that have not. */
  awaited: number[];
  /** Those that it needs and that left no dump. */
  missing: number[];
}

/** A rank whose collective never finished, although a peer finished it. Its GPU has failed or stands still. */
export interface Overtaken {
  dump: Dump;
  group: ProcessGroup;
  collective: Collective;
}

export interface WaitGraph {
  waits: Wait[];
  /** The ranks that wait in nothing. */
  idle: Set<number>;
  overtaken: Overtaken[];
}

type Attendance = Pick<Wait, "arrived" | "awaited" | "missing">;
type Groups = ReadonlyMap<string, ProcessGroup>;
/** The operations in which each rank waits. */
type Current = ReadonlyMap<number, Pending[]>;

/** Sends and receives that follow each other run side by side. */
function oldestPending({ pending }: Dump): Pending[] {
  const firstCollective = pending.findIndex((call) => "collective" in call);
  return firstCollective < 0 ? pending : pending.slice(0, Math.max(1, firstCollective));
}

/** Gloo retires a collective that timed out, so a dump made in an exception handler shows none as unfinished. */
function timedOut({ groups }: Dump, slowest: ReadonlyMap<string, number>): Pending[] {
  return groups.flatMap(({ key, collectives }) => {
    const collective = collectives.find(({ sequence }) => sequence > (slowest.get(key) ?? Infinity));
    return collective ? { group: key, collective } : [];
  });
}

function collectiveWait(group: ProcessGroup, key: string, { sequence }: Collective, current: Current): Attendance {
  const hasArrived = (member: Member): boolean =>
    (member.last ?? 0) >= sequence &&
    (finishedThrough(member) >= sequence ||
      (current.get(member.rank) ?? []).some(
        (call) => call.group === key && "collective" in call && call.collective.sequence === sequence,
      ));
  const members = [...group.members.values()];
  return {
    arrived: members.filter(hasArrived).map(({ rank }) => rank),
    awaited: members.filter((member) => !hasArrived(member)).map(({ rank }) => rank),
    missing: group.missing,
  };
}

function transferWait(
  group: ProcessGroup,
  key: string,
  rank: number,
  { direction, peer: place }: Transfer,
  current: Current,
): Attendance | null {
  const peer = group.ranks[place];
  if (peer === undefined) return null;
  const answers = (call: Pending): boolean =>
    call.group === key &&
    "transfer" in call &&
    call.transfer.direction !== direction &&
    group.ranks[call.transfer.peer] === rank;
  const calls = current.get(peer);
  if (!calls) return { arrived: [rank], awaited: [], missing: [peer] };
  return calls.some(answers)
    ? { arrived: [rank, peer], awaited: [], missing: [] }
    : { arrived: [rank], awaited: [peer], missing: [] };
}

function waitsOf(dumps: readonly Dump[], groups: Groups, current: Current): Wait[] {
  const calls = dumps.flatMap((dump) => (current.get(dump.rank) ?? []).map((call) => ({ dump, call })));
  const shared = campsOf(calls, ({ dump, call }) =>
    JSON.stringify([call.group, "collective" in call ? call.collective.sequence : [dump.rank, call.transfer]]),
  );
  return shared.flatMap((camp) => {
    const [first] = camp;
    const group = first && groups.get(first.call.group);
    if (!group) return [];
    const { dump, call } = first;
    const ranks =
      "collective" in call
        ? collectiveWait(group, call.group, call.collective, current)
        : transferWait(group, call.group, dump.rank, call.transfer, current);
    return ranks ? { group, call, waiters: camp.map((each) => each.dump), ...ranks } : [];
  });
}

function overtakenOf(dumps: readonly Dump[], groups: Groups): Overtaken[] {
  // Only a collective that all entered can have ended well. One that timed out is retired too.
  const finished = new Map(
    [...groups].map(([key, group]) => {
      const members = [...group.members.values()];
      const entered = members.reduce((least, { last }) => Math.min(least, last ?? 0), Infinity);
      const furthest = members.reduce((most, member) => Math.max(most, finishedThrough(member)), 0);
      return [key, Math.min(entered, furthest)];
    }),
  );
  return dumps.flatMap((dump) =>
    dump.pending
      .flatMap((call, index): Overtaken[] => {
        const group = groups.get(call.group);
        if (!group || !("collective" in call) || call.collective.sequence > (finished.get(call.group) ?? 0)) return [];
        return index === 0 || holdsEveryRank(call.collective.operation)
          ? [{ dump, group, collective: call.collective }]
          : [];
      })
      .slice(0, 1),
  );
}

/** `isKnownHang` says that the logs report a timeout. */
export function waitGraph(dumps: readonly Dump[], groups: Groups, isKnownHang: boolean): WaitGraph {
  const slowest = new Map([...groups].map(([key, group]) => [key, enteredByAll(group)]));
  const current: Current = new Map(
    dumps.map((dump) => [
      dump.rank,
      dump.pending.length === 0 && isKnownHang ? timedOut(dump, slowest) : oldestPending(dump),
    ]),
  );
  return {
    waits: waitsOf(dumps, groups, current),
    idle: new Set(dumps.filter(({ rank }) => current.get(rank)?.length === 0).map(({ rank }) => rank)),
    overtaken: overtakenOf(dumps, groups),
  };
}
