import { constants } from "node:os";
import type { Analysis } from "../diagnose/analyse.js";
import { isStop } from "../diagnose/culprit.js";
import { type Event, isLaunchers, isSecondHand } from "../diagnose/event.js";
import { rosterOf, unseenRanks } from "../diagnose/hangs/roster.js";
import { remarksOn } from "../diagnose/remarks.js";
import { liveFailures } from "../diagnose/timeline.js";
import { NO_ORIGIN } from "../logs/record.js";
import { EMPTY } from "../sources/index.js";
import type { Lane, LaneRole } from "./result.js";

/** A stray number in a log can claim any number of ranks. */
const MOST_UNSEEN = 16_384;

function exitText(code: number): string {
  const signal = Object.entries(constants.signals).find(([, number]) => number === -code)?.[0];
  return signal ?? `exit code ${code}`;
}

function roleOf(event: Event): LaneRole {
  if (isStop(event)) return "stopped";
  return event.meaning.role === "cascade" || isSecondHand(event) ? "victim" : "failed";
}

/** The first failure that each rank printed itself, in the order printed. */
function firstWords({ timeline, judgement }: Analysis): Map<number, Event> {
  const exitLines = new Set(timeline.parts.flatMap(({ file, run }) => run.exits.map(({ line }) => `${file}:${line}`)));
  const words = new Map<number, Event>();
  for (const event of [...(judgement.first ? [judgement.first] : []), ...liveFailures(timeline)]) {
    const isOwn = !isLaunchers(event) && !exitLines.has(`${event.part.file}:${event.record.line}`);
    if (isOwn && event.rank !== null && !words.has(event.rank)) words.set(event.rank, event);
  }
  return words;
}

/** What became of each rank. None for a job that did not fail, or that shows no second rank. */
export function lanesOf(analysis: Analysis): Lane[] {
  const { timeline, judgement, files } = analysis;
  if (!judgement.fault) return [];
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
  for (const { run, ranks } of timeline.parts) {
    const ownStep = { origin: NO_ORIGIN, step: run.progress.position?.step ?? null };
    for (const { origin, step } of [ownStep, ...run.progress.ranks]) {
      const { rank, host } = ranks.resolve(origin);
      if (rank !== null) laneOf(rank, host).step = step;
    }
  }
  let turn = 0;
  const { rank: guilty, ranks: alike, host } = judgement.fault;
  const firsts = new Set(guilty === null ? alike : [guilty, ...alike]);
  for (const [rank, event] of firstWords(analysis)) {
    const said = remarksOn([event])[0]?.summary ?? null;
    Object.assign(laneOf(rank, event.host), { role: roleOf(event), said, turn: firsts.has(rank) ? 0 : ++turn });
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
