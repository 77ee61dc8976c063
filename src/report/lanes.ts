import { constants } from "node:os";
import type { Analysis } from "../diagnose/analyse.js";
import { EMPTY } from "../sources/index.js";
import { NO_ORIGIN } from "../text/prefixes.js";
import { rosterOf, unseenRanks } from "../verdict/hangs/roster.js";
import { blamesPeers, isLaunchers, isStop, liveFailures, type Observation } from "../verdict/observation.js";
import { remarksOn } from "../verdict/remarks.js";
import type { Lane, LaneRole } from "./result.js";

/** A stray number in a log can claim any number of ranks. */
const MOST_UNSEEN = 16_384;

function exitText(code: number): string {
  const signal = Object.entries(constants.signals).find(([, number]) => number === -code)?.[0];
  return signal ?? `exit code ${code}`;
}

function roleOf(observation: Observation): LaneRole {
  if (isStop(observation)) return "stopped";
  return observation.meaning.role === "cascade" || blamesPeers(observation) ? "victim" : "failed";
}

/** The first failure that each rank printed itself, in the order printed. */
function firstWords({ timeline, verdict }: Analysis): Map<number, Observation> {
  const exitLines = new Set(timeline.logs.flatMap(({ file, run }) => run.exits.map(({ line }) => `${file}:${line}`)));
  const words = new Map<number, Observation>();
  for (const observation of [...(verdict.first ? [verdict.first] : []), ...liveFailures(timeline)]) {
    const isOwn = !isLaunchers(observation) && !exitLines.has(`${observation.log.file}:${observation.record.line}`);
    if (isOwn && observation.rank !== null && !words.has(observation.rank)) words.set(observation.rank, observation);
  }
  return words;
}

/** What became of each rank. None for a job that did not fail, or that shows no second rank. */
export function lanesOf(analysis: Analysis): Lane[] {
  const { timeline, verdict, files } = analysis;
  if (!verdict.fault) return [];
  const emptyLogs = files.skipped.filter(({ reason }) => reason === EMPTY).map(({ file }) => file);
  const roster = rosterOf(timeline, emptyLogs);
  const lanes = new Map<number, Lane>();
  const laneOf = (rank: number, host: string | null = null): Lane => {
    const lane = lanes.get(rank) ?? { rank, host, role: "quiet", turn: null, said: null, exit: null, step: null };
    lanes.set(rank, lane);
    lane.host ??= host;
    return lane;
  };
  for (const rank of unseenRanks(roster).slice(0, MOST_UNSEEN)) laneOf(rank).role = "unseen";
  for (const rank of roster.present) laneOf(rank);
  for (const { run, ranks } of timeline.logs) {
    const ownStep = { origin: NO_ORIGIN, step: run.progress.position?.step ?? null };
    for (const { origin, step } of [ownStep, ...run.progress.ranks]) {
      const { rank, host } = ranks.resolve(origin);
      if (rank !== null) laneOf(rank, host).step = step;
    }
  }
  let turn = 0;
  const { rank: guilty, ranks: alike, host } = verdict.fault;
  const firsts = new Set(guilty === null ? alike : [guilty, ...alike]);
  for (const [rank, observation] of firstWords(analysis)) {
    const said = remarksOn([observation])[0]?.summary ?? null;
    Object.assign(laneOf(rank, observation.host), {
      role: roleOf(observation),
      said,
      turn: firsts.has(rank) ? 0 : ++turn,
    });
  }
  for (const { rank, host: exitHost, code } of roster.exits) {
    if (rank === null || code === null) continue;
    const lane = laneOf(rank, exitHost);
    lane.exit = exitText(code);
    if (lane.role === "quiet" && code !== 0) lane.role = code < 0 ? "stopped" : "failed";
  }
  for (const rank of firsts) Object.assign(laneOf(rank, rank === guilty ? host : null), { role: "first", turn: 0 });
  return lanes.size > 1 ? [...lanes.values()].sort((a, b) => a.rank - b.rank) : [];
}
