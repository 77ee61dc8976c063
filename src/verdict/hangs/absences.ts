// Finds the ranks that did not wait.

import { SIGABRT, SIGKILL, SIGTERM } from "../../parse/launcher-exits.js";
import { grouped } from "../../text/words.js";
import { rankList } from "../culprit.js";
import type { Observation, Timeline } from "../observation.js";
import { quoteOf } from "../observation.js";
import { ranksIn } from "./differences.js";
import { areFew, DESYNC, PEER_LOST, type Reading, STRAGGLER } from "./hang.js";
import { type Roster, tableOf, unseenRanks } from "./roster.js";
import { isCutOff, isTimeout, type Wait, waitsIn } from "./waits.js";

/** A gap in the numbers of fewer waiters than this is as likely to be a cut in the log. */
const WAITERS_AROUND_A_GAP = 3;
const LOOPBACK_PEER = /\[(?:127\.[\d.]+|::1)\]/;

/** Before PyTorch 2.2 a traceback names no rank, but the launcher says which ranks ended by themselves. */
export function unnamedWaiters(observations: readonly Observation[], { exits }: Roster): number[] {
  const unnamed = observations.filter(
    (observation) => observation.rank === null && (isTimeout(observation) || isCutOff(observation)),
  );
  const failed = exits.flatMap(({ rank, code }) => (rank !== null && code === 1 ? rank : []));
  // Without a timeout, one of those may instead be a rank that died without a word.
  const areAllTold = unnamed.reduce((sum, { count }) => sum + count, 0) >= failed.length;
  return areAllTold || unnamed.some(isTimeout) ? failed : [];
}

/** The ranks that show no sign of having waited: silent ones, and those of which the logs show nothing at all. */
export function absentRanks(waiting: ReadonlySet<number>, roster: Roster): { silent: number[]; unseen: number[] } {
  // The watchdog aborts its process, so such a rank waited even if its lines were cut.
  const aborted = new Set(roster.exits.filter(({ code }) => code === SIGABRT).map(({ rank }) => rank));
  const silent = [...roster.present].filter((rank) => !waiting.has(rank) && !aborted.has(rank));
  return { silent: silent.sort((a, b) => a - b), unseen: unseenRanks(roster) };
}

/** Of several silent ranks, those that had logged an earlier step than every other rank. */
function earliestOf(silent: readonly number[], { logs }: Timeline): { ranks: number[]; step: number } | null {
  const steps = new Map<number, number>();
  for (const { run, ranks } of logs) {
    for (const { origin, step } of run.progress.ranks) {
      const { rank } = ranks.resolve(origin);
      if (rank !== null && step !== null) steps.set(rank, step);
    }
  }
  const step = [...steps.values()].reduce((a, b) => Math.min(a, b), Infinity);
  const ranks = [...steps].filter(([, own]) => own === step).map(([rank]) => rank);
  const isTelling = silent.every((rank) => steps.has(rank)) && areFew(ranks.length, steps.size - ranks.length);
  return isTelling && ranks.every((rank) => silent.includes(rank)) ? { ranks, step } : null;
}

function suspectsAmong(waiting: ReadonlySet<number>, roster: Roster): number[] {
  const { silent, unseen } = absentRanks(waiting, roster);
  const all = [...silent, ...unseen].sort((a, b) => a - b);
  const isWhole = roster.size !== null || (roster.showsSilence && unseen.length === 0);
  if (areFew(all.length, waiting.size) && (isWhole || waiting.size >= WAITERS_AROUND_A_GAP)) return all;
  // Whole nodes may be missing from the logs, while one rank of this node stands out.
  return unseen.length >= roster.present.size && silent.length === 1 && waiting.size >= WAITERS_AROUND_A_GAP
    ? silent
    : [];
}

/** The few ranks that were somewhere else while the rest waited. */
export function lateRanks(
  first: Observation,
  waiting: ReadonlySet<number>,
  roster: Roster,
  timeline: Timeline,
): Reading | null {
  const earliest = earliestOf(absentRanks(waiting, roster).silent, timeline);
  const guilty = earliest?.ranks ?? suspectsAmong(waiting, roster);
  if (guilty.length === 0) return null;
  const where = [quoteOf(first)];
  const waited = `${rankList([...waiting])} waited`;
  const died = roster.exits.find(
    ({ rank, code }) => guilty.includes(rank ?? -1) && code !== null && code !== SIGTERM && code !== SIGKILL,
  );
  if (died) {
    const because = `${waited} for rank ${died.rank}, which ended with exit code ${died.code} and no message`;
    return { cause: PEER_LOST, strength: "likely", guilty, because, where };
  }
  const sign = earliest ? `stopped first, after step ${grouped(earliest.step)}` : "reported no wait";
  return { cause: STRAGGLER, strength: "likely", guilty, because: `${waited}; ${rankList(guilty)} ${sign}`, where };
}

/** A rank that arrives after the others have given up finds their connections closed. So may a victim. */
export function arrivedLast(waits: readonly Wait[]): Reading | null {
  const [late, another] = waits.filter(({ observation }) => !isTimeout(observation));
  if (!late || another || waits.length <= WAITERS_AROUND_A_GAP) return null;
  const because = `every rank timed out but rank ${late.rank}, which found the others gone`;
  return { cause: STRAGGLER, strength: "possible", guilty: [late.rank], because, where: [quoteOf(late.observation)] };
}

/** torchrun's table lists every rank that failed or was stopped, so one that it lacks had exited with 0. */
export function leftEarly(observations: readonly Observation[], roster: Roster): Reading | null {
  const complaints = observations.filter(isCutOff);
  const [witness] = complaints;
  const table = tableOf(roster.exits);
  const waiting = new Set([...ranksIn(waitsIn(observations)), ...unnamedWaiters(observations, roster)]);
  const listed = new Set(table.map(({ rank }) => rank));
  const isWhole = table.filter(({ blamed }) => blamed).length === 1 && roster.unlisted === 0;
  const areVictims = table.every(({ rank, code }) => waiting.has(rank ?? -1) || code === SIGTERM);
  if (!witness || !isWhole || !areVictims || ![...waiting].every((rank) => listed.has(rank))) return null;
  if (table.some(({ origin }) => origin.rank !== origin.localRank)) return null;
  const highest = table.reduce((most, { rank }) => Math.max(most, rank ?? 0), 0);
  const isOneHost = complaints.some(({ record }) => LOOPBACK_PEER.test(record.message));
  const gaps = [...roster.present, ...unseenRanks(roster)].filter(
    (rank) => !listed.has(rank) && (rank < highest || isOneHost),
  );
  // A peer on this host hung up, yet the table holds only victims, and one fewer than jobs usually have.
  const beyond = isOneHost && listed.size > 1 && listed.size % 2 === 1 ? [highest + 1] : [];
  const guilty = gaps.length > 0 ? gaps : beyond;
  if (listed.size < 2 || !areFew(guilty.length, listed.size)) return null;
  const because = `${rankList(guilty)} exited without an error while ${rankList([...waiting])} still had a collective to finish`;
  return { cause: DESYNC, strength: "likely", guilty, because, where: [quoteOf(witness)], witness };
}
