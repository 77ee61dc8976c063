import { dirname } from "node:path";
import { attemptOf, fileOrigin } from "../../parse/file-origin.js";
import { shapeOf } from "../../parse/record.js";
import { exitsOf, knownRanks, type ProcessExit } from "../culprit.js";
import type { Observation, Timeline } from "../observation.js";
import { matchesRule } from "../observation.js";

/** Who took part in the job, as far as the logs tell. */
export interface Roster {
  /** The ranks whose output, or lack of it, these logs would show. */
  present: Set<number>;
  /** The number of ranks, where a line states it. */
  size: number | null;
  /** Whether a launcher's table or a log for each rank shows that a rank without an error really printed none. */
  showsSilence: boolean;
  exits: ProcessExit[];
  /** The launcher's lines on stopping the remaining processes. */
  stops: Observation[];
  /** How many of the processes that torchrun stopped its table leaves out, as older versions do. */
  unlisted: number;
}

const MOST_RANKS = 1 << 18;

export const ranksBelow = (count: number): number[] =>
  Array.from({ length: Math.min(count, MOST_RANKS) }, (_, rank) => rank);

function statedSize({ observations }: Timeline): number | null {
  const sizes = observations
    .flatMap(({ meaning }) => meaning.matches.filter(({ rule }) => rule.id === "collectives/world-size"))
    .map(({ values: { size, peers } }) => (peers ? Number(peers) + 1 : Number(size)));
  return sizes.length > 0 ? sizes.reduce((a, b) => Math.max(a, b)) : null;
}

/** A rank that printed nothing leaves an empty file among those of the others. */
function ranksOfEmptyLogs({ logs }: Timeline, emptyLogs: readonly string[]): number[] {
  const kindOf = (file: string): string => `${attemptOf(file)} ${shapeOf(dirname(file))}`;
  const owned = logs.filter(({ ranks }) => ranks.owner !== null);
  const kinds = new Set(owned.map(({ file }) => kindOf(file)));
  const isOneNode = owned.every(({ file, ranks }) => (fileOrigin(file).localRank ?? ranks.owner) === ranks.owner);
  return emptyLogs
    .filter((file) => kinds.has(kindOf(file)))
    .map(fileOrigin)
    .flatMap(({ rank, localRank, task }) => rank ?? (isOneNode ? (localRank ?? task) : null) ?? []);
}

export function tableOf(exits: readonly ProcessExit[]): ProcessExit[] {
  return exits.filter(({ launcher, origin }) => launcher === "torchrun" && origin.rank !== null);
}

const countOf = (observations: readonly Observation[]): number =>
  observations.reduce((sum, { count }) => sum + count, 0);

function unlistedStops(stops: readonly Observation[], table: readonly ProcessExit[]): number {
  const signalled = stops.filter(({ record }) => record.message.includes("closing signal SIGTERM"));
  const isListed = ({ record }: Observation): boolean => {
    const pid = /process (\d+)/.exec(record.message)?.[1];
    return table.some(({ text }) => text.includes(`(pid: ${pid})`));
  };
  return signalled.some(isListed) ? 0 : countOf(signalled);
}

export function rosterOf(timeline: Timeline, emptyLogs: readonly string[]): Roster {
  const exits = exitsOf(timeline);
  const table = tableOf(exits);
  const stops = timeline.observations.filter(
    (each) => !each.wasOutlived && matchesRule(each, "launchers/stopping-other-ranks"),
  );
  const unlisted = unlistedStops(stops, table);
  const isOneLauncher =
    table.filter(({ blamed }) => blamed).length === 1 && table.every(({ origin }) => origin.rank === origin.localRank);
  const listed = isOneLauncher && unlisted > 0 ? table.length + unlisted : 0;
  // mp.spawn prints one error, and stops the other processes.
  const spawned = countOf(stops.filter(({ record }) => record.message.includes("via signal SIGTERM")));
  const launched = ranksBelow(Math.max(listed, spawned && spawned + 1));
  const present = new Set([...knownRanks(timeline), ...ranksOfEmptyLogs(timeline, emptyLogs), ...launched]);
  const showsSilence =
    table.length > 0 ||
    timeline.logs.some(({ ranks }) => ranks.owner !== null) ||
    timeline.logs.some(({ run }) => run.startedRanks.length > 0);
  return { present, size: statedSize(timeline), showsSilence, exits, stops, unlisted };
}

/** A group that is larger than the ranks in the logs shows that the job has at least so many. */
export function withGroupOf(groupSize: number, roster: Roster): Roster {
  const isLarger = groupSize > (roster.size ?? 0) && [...roster.present].every((rank) => rank < groupSize);
  return isLarger ? { ...roster, size: groupSize } : roster;
}

/** Ranks that must exist, since higher ones do, but of which the logs show nothing. */
export function unseenRanks({ present, size }: Roster): number[] {
  const highest = [...present].reduce((a, b) => Math.max(a, b), -1);
  return ranksBelow(Math.max(size ?? 0, highest + 1)).filter((rank) => !present.has(rank));
}
