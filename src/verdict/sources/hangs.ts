// Finds the rank that the others waited for, by comparing what each of them printed.
import type { Evidence } from "../../causes/evidence.js";
import { SIGABRT } from "../../parse/launcher-exits.js";
import { rankList } from "../culprit.js";
import { ranksCutShort } from "../cut-short.js";
import type { EndingSource } from "../ending.js";
import { absentRanks, arrivedLast, lateRanks, leftEarly, unnamedWaiters } from "../hangs/absences.js";
import {
  behindInCounters,
  byGroup,
  differentPlaces,
  differentWork,
  ranksIn,
  type WorkWait,
  workText,
} from "../hangs/differences.js";
import { DESYNC, type Hang, hangOf, type Reading, STRAGGLER, TRANSPORT, UNDECIDED } from "../hangs/hang.js";
import { type Roster, rosterOf, tableOf, withGroupOf } from "../hangs/roster.js";
import { namedAsLate, oddFingerprint } from "../hangs/stated.js";
import { isCutOff, isTimeout, statusesIn, type Wait, waitsIn } from "../hangs/waits.js";
import {
  blamesPeers,
  isStop,
  liveFailures,
  matchesRule,
  type Observation,
  quoteOf,
  type Timeline,
} from "../observation.js";

const HOST_OOM = "memory.host-oom";

/** Every rank waits in the same collective. That is certain only if the log says how many ranks there are. */
function nobodyMissing(groups: readonly WorkWait[][], waiting: number, roster: Roster): Reading | null {
  const [group = []] = groups;
  const [wait] = group;
  if (!wait || group.length !== waiting || waiting < 2) return null;
  const size = wait.work.groupSize ?? roster.size;
  if (size === null ? tableOf(roster.exits).length === 0 : size !== waiting) return null;
  const who = size === null ? "every rank in these logs" : `all ${size} ranks`;
  const because = `${who} entered ${workText(wait.work)}, and it still did not finish`;
  const strength = size === null ? "possible" : "likely";
  return { cause: TRANSPORT, strength, guilty: [], because, where: [quoteOf(wait.observation)] };
}

/** A rank that was stopped before it could report its wait looks late. If another waits apart, either may be at fault. */
function lateOrAstray(late: Reading, waits: readonly Wait[]): Reading {
  const astray = differentPlaces(waits, false);
  if (late.cause !== STRAGGLER || !astray?.guilty.length) return late;
  return { ...late, strength: "possible", guilty: [], because: `${late.because}, but ${astray.because}` };
}

function compareRanks(
  first: Observation,
  observations: readonly Observation[],
  known: Roster,
  timeline: Timeline,
): Reading | null {
  const [waits, statuses] = [waitsIn(observations), statusesIn(observations)];
  const groups = byGroup(waits, statuses);
  const roster = withGroupOf(groups[0]?.[0]?.work.groupSize ?? 0, known);
  const unfinished = statuses.filter(({ enqueued, completed }) => enqueued > Math.max(completed, 0));
  const waiting = new Set([
    ...ranksIn([...waits, ...unfinished]),
    ...unnamedWaiters(observations, roster),
    ...ranksCutShort(timeline),
  ]);
  const { silent, unseen } = absentRanks(waiting, roster);
  const isAbsent = silent.length + unseen.length > 0;
  // Ranks set up a communicator together, so all had arrived at a first collective that times out.
  const isFirstCollective = groups.length > 0 && groups.flat().every(({ work }) => work.sequence === 1);
  const late = isFirstCollective ? null : lateRanks(first, waiting, roster, timeline);
  const differs = (isRankAbsent: boolean): Reading | undefined =>
    groups.flatMap((group) => differentWork(group, isRankAbsent) ?? [])[0];
  return (
    differs(true) ??
    namedAsLate(observations) ??
    behindInCounters(statuses, new Set(ranksIn(waits))) ??
    (groups.length === 0 ? differentPlaces(waits, isAbsent) : null) ??
    (late && groups.length === 0 ? lateOrAstray(late, waits) : late) ??
    differs(false) ??
    (isAbsent ? null : (nobodyMissing(groups, waiting.size, roster) ?? arrivedLast(waits)))
  );
}

/** A rank that reports a timeout is a victim, and is named only when the logs know of no other. */
function undecided(first: Observation, roster: Roster): Hang {
  const isAlone = roster.present.size <= 1 && roster.stops.length === 0;
  const notes = isAlone ? [] : [UNDECIDED];
  return { guilty: isAlone && first.rank !== null ? [first.rank] : [], evidence: [], notes };
}

/** The rank that receives a message of the wrong size aborts, but the sender may be the one that strayed. */
function wrongSize(observations: readonly Observation[], roster: Roster): Hang {
  const waits = waitsIn(observations);
  const reading = differentPlaces(waits, false);
  const receiver = roster.exits.find(({ code }) => code === SIGABRT)?.rank ?? null;
  // In Gloo's ring a rank receives from the next one, which settles a tie between the others.
  const sender = waits.find(({ rank }) => receiver !== null && rank === (receiver + 1) % roster.present.size);
  if (reading?.guilty.length === 0 && sender)
    return hangOf({ ...reading, guilty: [sender.rank], witness: sender.observation });
  if (reading) return hangOf(reading);
  const notes =
    receiver === null ? [] : [`rank ${receiver} received that message: either it or the sender is out of step`];
  return { guilty: [], evidence: [], notes };
}

function unseenNotes(roster: Roster): string[] {
  const { unseen } = absentRanks(roster.present, roster);
  return unseen.length > 0 && roster.size !== null
    ? [`the job has ${roster.size} ranks, and these logs show nothing of ${rankList(unseen)}`]
    : [];
}

/** torchrun follows an unheeded SIGTERM with SIGKILL, which in its table looks like the kernel's doing. */
function killedAfterHang(timeline: Timeline, emptyLogs: readonly string[]): Hang | null {
  const live = liveFailures(timeline);
  const wait = live.find((observation) => isTimeout(observation) && blamesPeers(observation));
  const kill = live.find(({ record }) => record.message.includes("forcefully exiting via"));
  const hang = wait && kill && readHang(wait, timeline, emptyLogs);
  if (!hang) return null;
  const because = "the launcher itself sent the SIGKILL, after the timeout";
  const doubt: Evidence = {
    cause: HOST_OOM,
    stance: "excludes",
    strength: "confirmed",
    where: [quoteOf(kill)],
    because,
  };
  return {
    ...hang,
    witness: hang.witness ?? wait,
    evidence: [...hang.evidence, { ...doubt, stance: "supports", strength: "possible" }, doubt],
  };
}

/** Compares the ranks when the first fault is a wait. Null when it is none. `emptyLogs` are the files without text. */
function readHang(first: Observation, timeline: Timeline, emptyLogs: readonly string[]): Hang | null {
  const cause = first.meaning.suggestions[0]?.cause;
  if (cause === HOST_OOM && first.meaning.role === "cascade") return killedAfterHang(timeline, emptyLogs);
  if (!blamesPeers(first) && !isStop(first) && cause !== DESYNC) return null;
  const observations = timeline.observations.filter(({ wasOutlived }) => !wasOutlived);
  const mismatch = oddFingerprint(observations);
  if (mismatch) return hangOf(mismatch);
  const roster = rosterOf(timeline, emptyLogs);
  if (matchesRule(first, "collectives/message-sizes-differ")) return wrongSize(observations, roster);
  if (isTimeout(first) && cause !== "distributed.rendezvous") {
    const reading = compareRanks(first, observations, roster, timeline);
    const hang = reading ? hangOf(reading) : undecided(first, roster);
    return { ...hang, notes: [...hang.notes, ...unseenNotes(roster)] };
  }
  const left = isCutOff(first) || isStop(first) ? leftEarly(observations, roster) : null;
  return left && hangOf(left);
}

export function hangInLogs(emptyLogs: readonly string[]): EndingSource {
  return ({ timeline, first }) => {
    const hang = first?.observation && readHang(first.observation, timeline, emptyLogs);
    if (!hang) return { endings: [] };
    const { guilty, notes, witness = first.observation } = hang;
    const evidence = [...first.evidence, ...hang.evidence];
    return { endings: [{ ...first, kind: "silent", rank: null, observation: witness, guilty, evidence, notes }] };
  };
}
