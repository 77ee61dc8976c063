import type { Quote } from "../../causes/evidence.js";
import type { Collective, Dump, Members } from "../../parse/flight-recorder.js";
import { grouped } from "../../text/words.js";
import { rankList } from "../culprit.js";
import { ranksIn } from "./differences.js";
import { areFew, campsOf, DESYNC, minorityOf, needsEqualSizes, type Reading, STRAGGLER, TRANSPORT } from "./hang.js";
import { hasMovedOn, type ProcessGroup, processGroups } from "./process-groups.js";
import { type Wait, type WaitGraph, waitGraph } from "./wait-graph.js";

/** One rank's call of one collective. */
interface Call extends Collective {
  rank: number;
  file: string;
  name: string;
}

type Verdict = Pick<Reading, "cause" | "strength" | "guilty">;

const MOST_TOLD = 2;

const callOf = (collective: Collective, { rank, file }: Dump, { name }: ProcessGroup): Call => ({
  ...collective,
  rank,
  file,
  name,
});
const callsIn = (group: ProcessGroup): Call[] =>
  [...group.members.values()].flatMap(({ collectives, dump }) => collectives.map((each) => callOf(each, dump, group)));
const callText = ({ operation, inputs }: Call): string => `${operation}(${inputs})`;
const placeText = ({ sequence, name }: Pick<Call, "sequence" | "name">): string =>
  `collective ${grouped(sequence)} of group ${name}`;
const sorted = (ranks: Iterable<number>): number[] => [...new Set(ranks)].sort((a, b) => a - b);

function quoteOf(call: Call): Quote {
  const state = call.isFinished ? "finished" : "unfinished";
  return { file: call.file, line: null, text: `rank ${call.rank}, ${placeText(call)}: ${callText(call)}, ${state}` };
}

/** The first collective that the ranks of a group called in different ways. */
function mismatch(group: ProcessGroup, isKnownHang: boolean): Reading | null {
  const bySequence = campsOf(callsIn(group), ({ sequence }) => String(sequence));
  for (const calls of bySequence.sort(([a], [b]) => (a?.sequence ?? 0) - (b?.sequence ?? 0))) {
    const camps = campsOf(calls, (call) => (needsEqualSizes(call.operation) ? callText(call) : call.operation));
    const [[usual] = [], [other] = []] = camps;
    if (!usual || !other || (!isKnownHang && calls.every(({ isFinished }) => isFinished))) continue;
    const told = camps
      .slice(0, 3)
      .flatMap((camp) => (camp[0] ? `${rankList(ranksIn(camp))} called ${callText(camp[0])}` : []));
    return {
      cause: DESYNC,
      strength: calls.some(({ isFinished }) => !isFinished) ? "confirmed" : "likely",
      guilty: ranksIn(minorityOf(camps)),
      because: `the flight recorder shows that as ${placeText(usual)}, ${told.join(", and ")}`,
      where: [quoteOf(other), quoteOf(usual)],
    };
  }
  return null;
}

function operationText({ call, group }: Wait): string {
  if ("collective" in call) return placeText({ sequence: call.collective.sequence, name: group.name });
  const { direction, peer } = call.transfer;
  return `${direction === "send" ? "a send to" : "a receive from"} rank ${group.ranks[peer]} in group ${group.name}`;
}

const enteredText = (wait: Wait): string => `${rankList(sorted(wait.arrived))} entered ${operationText(wait)}`;

function quotesOf(wait: Wait): Quote[] {
  const { call, group, waiters } = wait;
  return waiters
    .slice(0, 1)
    .map((dump) =>
      "collective" in call
        ? quoteOf(callOf(call.collective, dump, group))
        : { file: dump.file, line: null, text: `rank ${dump.rank}, ${operationText(wait)}, unfinished` },
    );
}

function reading(where: Quote[], facts: readonly string[], verdict: Verdict): Reading {
  return { ...verdict, because: `the flight recorder shows that ${facts.join("; ")}`, where };
}

/** The ranks at which the waits end: others wait for them, and they wait for nobody. */
function endsOfWaits(
  { waits, idle, overtaken }: WaitGraph,
  dumps: readonly Dump[],
  isKnownHang: boolean,
): Reading | null {
  const awaited = new Set(waits.flatMap((wait) => wait.awaited));
  // The dumps of a running job differ too, but then no few ranks stand out.
  const stuck =
    overtaken.length * 4 <= dumps.length || isKnownHang ? overtaken.filter(({ dump }) => awaited.has(dump.rank)) : [];
  const held = waits
    .map((wait) => ({ wait, late: wait.awaited.filter((rank) => idle.has(rank)) }))
    .filter(({ late }) => late.length > 0);
  if (held.length + stuck.length === 0) return null;
  // Several waits may end at the same ranks, and one of them tells it.
  const told = campsOf(held, ({ late }) => late.join())
    .flatMap((camp) => camp.slice(0, 1))
    .slice(0, MOST_TOLD);
  const calls = stuck.slice(0, MOST_TOLD).map(({ collective, dump, group }) => callOf(collective, dump, group));
  const facts = [
    ...told.map(
      ({ wait, late }) =>
        `${enteredText(wait)}, and ${rankList(sorted(late))} never ${"collective" in wait.call ? "did" : "answered"}`,
    ),
    ...calls.map(
      (call) => `rank ${call.rank} never finished ${placeText(call)}, which a peer did, as when its GPU fails`,
    ),
  ];
  const where = [...told.flatMap(({ wait }) => quotesOf(wait)), ...calls.map(quoteOf)];
  if (stuck.length === 0 && held.every(({ wait, late }) => wait.arrived.length * 3 <= late.length)) {
    return reading(where, facts, {
      cause: DESYNC,
      strength: "likely",
      guilty: sorted(held.flatMap(({ wait }) => wait.arrived)),
    });
  }
  const guilty = sorted([...held.flatMap(({ late }) => late), ...stuck.map(({ dump }) => dump.rank)]);
  const guiltyRanks = new Set(guilty);
  const victims = ranksIn(dumps.filter(({ rank }) => !guiltyRanks.has(rank) && !idle.has(rank)));
  const isChain = waits.some((wait) => wait.awaited.some((rank) => !guiltyRanks.has(rank)));
  const chain = isChain ? [`the waits of ${rankList(victims)} lead to ${rankList(guilty)}`] : [];
  // In a pipeline some rank always waits for another. And a transfer that timed out looks like one that ended well.
  const isSure = isKnownHang
    ? dumps.some(({ pending }) => pending.length > 0) ||
      !dumps.some(({ rank, endsInTransfer }) => endsInTransfer && guiltyRanks.has(rank))
    : held.some(({ wait }) => "collective" in wait.call);
  return reading(where, [...chain, ...facts], { cause: STRAGGLER, strength: isSure ? "likely" : "possible", guilty });
}

function missingDumps({ waits }: WaitGraph): Reading | null {
  const held = waits.filter(({ missing, arrived }) => areFew(missing.length, arrived.length));
  const [wait] = held;
  if (!wait) return null;
  const guilty = sorted(held.flatMap(({ missing }) => missing));
  return reading(quotesOf(wait), [enteredText(wait), `${rankList(guilty)} left no dump`], {
    cause: STRAGGLER,
    strength: "possible",
    guilty,
  });
}

function allEntered({ waits, overtaken }: WaitGraph, isKnownHang: boolean): Reading | null {
  const wait = waits.find(
    ({ arrived, awaited, missing }) => awaited.length + missing.length === 0 && arrived.length > 1,
  );
  if (!wait || (overtaken.length > 0 && !isKnownHang)) return null;
  const fact =
    "collective" in wait.call
      ? `all ${wait.arrived.length} ranks entered ${operationText(wait)} alike`
      : `rank ${wait.arrived[0]} entered ${operationText(wait)}, its peer answered`;
  return reading(quotesOf(wait), [`${fact}, and it still did not finish`], {
    cause: TRANSPORT,
    strength: isKnownHang ? "likely" : "possible",
    guilty: [],
  });
}

/** Every rank that is waited for waits itself, so the waits form a circle. */
function deadlock({ waits, overtaken }: WaitGraph): Reading | null {
  const [one, other] = waits;
  const waiting = new Set(waits.flatMap(({ waiters }) => ranksIn(waiters)));
  const isClosed = waits.every(
    ({ awaited, missing }) => missing.length === 0 && awaited.length > 0 && awaited.every((rank) => waiting.has(rank)),
  );
  if (!one || !other || !isClosed || overtaken.length > 0) return null;
  const guilty = waits.length === 2 ? minorityOf([ranksIn(one.waiters), ranksIn(other.waiters)]) : [];
  const fact = `the ranks wait for each other: ${enteredText(one)}, and ${enteredText(other)}`;
  return reading(quotesOf(one), [fact], { cause: DESYNC, strength: "likely", guilty });
}

/** Compares the ranks' dumps. `isKnownHang` says that the logs report a timeout. Null when they show no hang. */
export function compareDumps(
  dumps: readonly Dump[],
  members: Members,
  isKnownHang: boolean,
): { reading: Reading | null; missing: number[] } {
  const byKey = processGroups(dumps, members);
  const groups = [...byKey.values()];
  const dumped = new Set(ranksIn(dumps));
  const listed = [...new Set(dumps.flatMap(({ memberOf }) => memberOf))].flatMap((key) => members.get(key) ?? []);
  const missing = sorted([...listed, ...groups.flatMap((group) => group.missing)].filter((rank) => !dumped.has(rank)));
  const mismatched = groups.map((group) => mismatch(group, isKnownHang)).find(Boolean) ?? null;
  if (mismatched || (!isKnownHang && groups.some(hasMovedOn))) return { reading: mismatched, missing };
  const graph = waitGraph(dumps, byKey, isKnownHang);
  const found =
    endsOfWaits(graph, dumps, isKnownHang) ??
    (areFew(missing.length, dumps.length) ? missingDumps(graph) : null) ??
    allEntered(graph, isKnownHang) ??
    deadlock(graph);
  return { reading: found, missing };
}
