// Compares the ranks that wait with each other.
import { counted, grouped } from "../../text/words.js";
import { rankList } from "../culprit.js";
import { quoteOf } from "../observation.js";
import { campsOf, DESYNC, holdsEveryRank, minorityOf, needsEqualSizes, type Reading, STRAGGLER } from "./hang.js";
import { type Place, placeOf, type Status, type Wait, type Work } from "./waits.js";

export type WorkWait = Wait & { work: Work };
type PlacedWait = Wait & { place: Place };

/** These are numbered apart from collectives, and differ between ranks by design. */
const POINT_TO_POINT = /SEND|RECV|COALESCED$/;
const SHOWN_CAMPS = 3;

export const ranksIn = (items: readonly { rank: number }[]): number[] =>
  items.map(({ rank }) => rank).sort((a, b) => a - b);

export function workText({ sequence, operation, elements }: Work): string {
  return `collective ${grouped(sequence)} (${operation}${elements === null ? "" : `, ${counted(elements, "element")}`})`;
}

/** The waits of each process group. A group is left out where the log does not show which waits belong to it. */
export function byGroup(waits: readonly Wait[], statuses: readonly Status[]): WorkWait[][] {
  const labels = new Map(statuses.map(({ rank, failed, group }) => [`${rank} ${failed}`, group]));
  const known = waits.filter((wait): wait is WorkWait => !!wait.work && !POINT_TO_POINT.test(wait.work.operation));
  const labelOf = ({ rank, work }: WorkWait): string | undefined => labels.get(`${rank} ${work.sequence}`);
  const isGlobal = ({ rank, groupRank }: Wait): boolean => (groupRank ?? rank) === rank;
  const distinct = new Set(known.flatMap((wait) => labelOf(wait) ?? []));
  const isOneGroup = distinct.size <= 1 && known.every(isGlobal);
  const groups = campsOf(known, (wait) => (isOneGroup ? "" : (labelOf(wait) ?? `rank ${wait.rank}`)));
  // PyTorch 2.3 gives sibling groups the same label, and then two ranks have the same number.
  return groups.filter((group) => new Set(group.map(({ groupRank, rank }) => groupRank ?? rank)).size === group.length);
}

function desync<T extends Wait>(camps: readonly T[][], describe: (wait: T) => string): Reading {
  const odd = minorityOf(camps);
  const shown = camps.slice(0, SHOWN_CAMPS).flatMap((camp) => (camp[0] ? { camp, wait: camp[0] } : []));
  const texts = shown.map(({ camp, wait }) => `${rankList(ranksIn(camp))} in ${describe(wait)}`);
  return {
    cause: DESYNC,
    strength: "likely",
    guilty: ranksIn(odd),
    because: `the ranks wait in different collectives: ${texts.join("; ")}`,
    where: shown.map(({ wait }) => quoteOf(wait.observation)).reverse(),
    witness: odd[0]?.observation,
  };
}

function workKey({ work: { sequence, operation, elements } }: WorkWait): string {
  return `${sequence} ${operation} ${needsEqualSizes(operation) ? elements : ""}`;
}

/** With a rank absent, only a difference that its absence cannot explain counts. */
export function differentWork(group: readonly WorkWait[], isRankAbsent: boolean): Reading | null {
  const camps = campsOf(group, workKey);
  const sequences = new Set(group.map(({ work }) => work.sequence));
  const differs = isRankAbsent ? camps.length > sequences.size : camps.length > 1;
  return differs ? desync(camps, ({ work }) => workText(work)) : null;
}

export function placedWaits(waits: readonly Wait[]): PlacedWait[] {
  return waits.flatMap((wait) => {
    const place = placeOf(wait.observation.record.frames);
    return place ? { ...wait, place } : [];
  });
}

/** Ranks that wait for an absent one can be spread over several calls, but not over two that hold every rank. */
export function differentPlaces(waits: readonly Wait[], isRankAbsent: boolean): Reading | null {
  const placed = placedWaits(waits);
  const camps = campsOf(placed, ({ place }) => place.key);
  const holding = new Set(placed.map(({ place }) => place.operation).filter(holdsEveryRank));
  const differs = camps.length > 1 && (!isRankAbsent || holding.size > 1);
  return differs ? desync(camps, ({ place }) => place.text) : null;
}

/** Ranks whose own counters show that they never enqueued the collective in which others of their group wait. */
export function behindInCounters(statuses: readonly Status[], waiting: ReadonlySet<number>): Reading | null {
  for (const group of campsOf(statuses, (status) => status.group)) {
    const latest = [...new Map(group.map((status) => [status.rank, status])).values()];
    const stuck = latest.filter(({ enqueued, completed }) => enqueued > Math.max(completed, 0));
    const wanted = stuck.reduce((least, { completed }) => Math.min(least, Math.max(completed, 0) + 1), Infinity);
    const behind = latest.filter(({ enqueued, rank }) => enqueued < wanted && !waiting.has(rank));
    const [[waiter], [idler]] = [stuck, behind];
    if (!waiter || !idler) continue;
    const where = [quoteOf(idler.observation), quoteOf(waiter.observation)];
    const because = `${rankList(ranksIn(stuck))} enqueued collective ${grouped(wanted)}, and ${rankList(ranksIn(behind))} never did`;
    const isOwnIdea = stuck.length * 3 <= behind.length;
    return isOwnIdea
      ? { cause: DESYNC, strength: "likely", guilty: ranksIn(stuck), because, where }
      : { cause: STRAGGLER, strength: "likely", guilty: ranksIn(behind), because, where };
  }
  return null;
}
