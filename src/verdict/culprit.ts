import { type Exit, SIGABRT, SIGTERM } from "../parse/launcher-exits.js";
import { fingerprint } from "../parse/record-store.js";
import { NO_ORIGIN } from "../text/prefixes.js";
import { clipped, ranges } from "../text/words.js";
import { ranksCutShort } from "./cut-short.js";
import { tracebackOf } from "./log-evidence.js";
import {
  blamesPeers,
  isLaunchers,
  isStop,
  liveFailures,
  type Observation,
  sharesCause,
  type Timeline,
} from "./observation.js";
import { finalExits } from "./outliving.js";
import type { Process } from "./ranks.js";

export interface Culprit extends Process {
  /** Every rank that printed the first fault. */
  ranks: number[];
  notes: string[];
  next: string[];
}

export type ProcessExit = Exit & Process;

const LONGEST_RANK_LIST = 80;
const RANKS_PER_HOST = 16;

const ranksOf = (processes: readonly Process[]): number[] =>
  [...new Set(processes.flatMap(({ rank }) => rank ?? []))].sort((a, b) => a - b);

export const rankList = (ranks: readonly number[]): string =>
  `${ranks.length === 1 ? "rank" : "ranks"} ${clipped(ranges(ranks), LONGEST_RANK_LIST)}`;

export function exitsOf({ logs }: Timeline): ProcessExit[] {
  return logs.flatMap(({ run, ranks }) => finalExits(run).map((exit) => ({ ...exit, ...ranks.resolve(exit.origin) })));
}

/** Every rank that the logs show, in any way. */
export function knownRanks(timeline: Timeline): number[] {
  const inParts = timeline.logs.flatMap(({ run, ranks }) => [
    { rank: ranks.owner, host: null },
    ...run.startedRanks.map((rank) => ({ rank, host: null })),
    ...run.progress.ranks.map(({ origin }) => ranks.resolve(origin)),
  ]);
  return ranksOf([...inParts, ...timeline.observations, ...exitsOf(timeline)]);
}

/** Gaps in a set of logs that has a file for each rank. */
function missingLogs({ logs }: Timeline): number[] {
  const owners = new Set(logs.flatMap(({ ranks }) => ranks.owner ?? []));
  const all = Array.from({ length: Math.min(Math.max(0, ...owners), 2 * owners.size) }, (_, rank) => rank);
  const missing = all.filter((rank) => !owners.has(rank));
  return owners.size > 1 && missing.length <= owners.size ? missing : [];
}

const only = <T>(items: readonly T[]): T | undefined => (items.length === 1 ? items[0] : undefined);

/** The rank that the launcher's report points to once the victims are left out. */
function rankFromExits(exits: readonly ProcessExit[], victims: readonly Observation[]): number | undefined {
  const victimRanks = new Set(ranksOf(victims));
  const failed = exits.filter(({ code, rank }) => code !== SIGTERM && rank !== null && !victimRanks.has(rank));
  const killed = failed.filter(({ code }) => code !== null && code < 0 && code !== SIGABRT);
  const hasUnnamedVictims = victims.some(({ rank }) => rank === null);
  return (
    only(ranksOf(failed)) ??
    only(ranksOf(killed)) ??
    (hasUnnamedVictims ? undefined : (failed.find(({ blamed }) => blamed)?.rank ?? undefined))
  );
}

/** A rank that is killed outright prints nothing, while all its peers complain. */
function silentRank(timeline: Timeline, victims: readonly Observation[]): number | undefined {
  const complained = new Set(ranksOf(victims));
  const silent = [...knownRanks(timeline), ...missingLogs(timeline)].filter((rank) => !complained.has(rank));
  const rank = only([...new Set(silent)]);
  // A launcher also stops victims before they can complain.
  const wasStopped = exitsOf(timeline).some((exit) => exit.rank === rank && exit.code === SIGTERM);
  return complained.size >= (wasStopped ? 3 : 1) ? rank : undefined;
}

function guiltyRank(first: Observation, timeline: Timeline, victims: readonly Observation[]): number | null {
  const exits = exitsOf(timeline);
  if (first.meaning.role === "cascade") {
    const own = only(exits.filter(({ line }) => line === first.record.line));
    const cutShort = ranksCutShort(timeline);
    if (!blamesPeers(first) && !(victims.length + cutShort.length > 0 && isStop(first)))
      return own?.rank ?? rankFromExits(exits, victims) ?? first.rank ?? silentRank(timeline, victims) ?? null;
    const killed = exits.filter(({ code }) => (code ?? 0) < 0);
    const rank =
      rankFromExits(victims.some(({ rank }) => rank === null) ? killed : exits, victims) ??
      silentRank(timeline, victims);
    // Its complaint may be missing only because its traceback was cut short.
    return rank === undefined || cutShort.includes(rank) ? null : rank;
  }
  const bearer = tracebackOf(first, timeline);
  const related = liveFailures(timeline).find(
    (observation) =>
      observation.rank !== null && observation.meaning.role !== "cascade" && sharesCause(first, observation),
  );
  return first.rank ?? bearer.rank ?? related?.rank ?? rankFromExits(exits, victims) ?? null;
}

function hostOf(rank: number | null, timeline: Timeline): string | null {
  const processes = [...timeline.observations, ...exitsOf(timeline)];
  const own = processes.find((process) => process.rank === rank && process.host !== null);
  const file = timeline.logs.find(({ ranks }) => rank !== null && ranks.owner === rank);
  return own?.host ?? file?.ranks.resolve(NO_ORIGIN).host ?? null;
}

function blameNotes(guilty: readonly number[], timeline: Timeline): string[] {
  const blamed = exitsOf(timeline).filter((exit) => exit.blamed && exit.rank !== null && exit.launcher !== "srun");
  const [wrong] = blamed;
  if (!wrong || guilty.length === 0 || blamed.some(({ rank }) => guilty.includes(rank ?? -1))) return [];
  return [`${wrong.launcher} named rank ${wrong.rank}, a victim`];
}

function notesOn(guilty: readonly number[], timeline: Timeline): string[] {
  const missing = missingLogs(timeline);
  return [
    ...blameNotes(guilty, timeline),
    ...(missing.length > 0 ? [`no log was given for ${rankList(missing)}`] : []),
  ];
}

/** The culprit of a hang, whose ranks were found by comparing them all. Several may share a host. */
export function namedCulprit(ranks: number[], timeline: Timeline): Culprit {
  const hosts = new Set(ranks.slice(0, RANKS_PER_HOST + 1).map((rank) => hostOf(rank, timeline)));
  return {
    rank: only(ranks) ?? null,
    host: only([...hosts]) ?? null,
    ranks,
    notes: notesOn(ranks, timeline),
    next: [],
  };
}

/** Names the rank behind the first fault, which need not be the one that printed it. */
export function findCulprit(first: Observation, timeline: Timeline): Culprit {
  const live = liveFailures(timeline);
  const victims = live.filter(
    (observation) =>
      blamesPeers(observation) &&
      observation.record.type !== null &&
      (observation !== first || first.meaning.role === "cascade"),
  );
  const rank = guiltyRank(
    first,
    timeline,
    victims.filter((observation) => !isLaunchers(observation)),
  );
  const own = fingerprint(first.record);
  const same = first.meaning.role === "cascade" ? [] : live.filter(({ record }) => fingerprint(record) === own);
  const ranks = ranksOf([...same, { rank, host: null }]);
  const host = (rank === first.rank ? first.host : null) ?? hostOf(rank, timeline);
  const needsLog = first.meaning.role === "cascade" && (blamesPeers(first) || first.meaning.suggestions.length === 0);
  const wanted = rank === null ? "the rank that failed first" : `rank ${rank}`;
  return {
    rank,
    host: rank === null && victims.length > 0 ? null : host,
    ranks,
    notes: notesOn(ranks, timeline),
    next: needsLog
      ? [
          `these lines only follow from a failure: find the error of ${wanted}, above them or in its own log, and \`dmesg -T\` on its host`,
        ]
      : [],
  };
}
