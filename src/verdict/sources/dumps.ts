// Flight-recorder dumps show every rank, so they say more of a hang than the logs can.
import { statSync } from "node:fs";
import { InputError } from "../../errors.js";
import { type Dump, type Members, readDump } from "../../parse/flight-recorder.js";
import type { OnProgress } from "../../read/read-logs.js";
import type { SkippedFile } from "../../sources/index.js";
import { counted } from "../../text/words.js";
import { rankList } from "../culprit.js";
import { type Ending, ending, type Known, type Told } from "../ending.js";
import { faultAt } from "../fault-place.js";
import { compareDumps } from "../hangs/from-dumps.js";
import { DESYNC, doubtOf, hangOf, PEER_LOST, type Reading, UNDECIDED } from "../hangs/hang.js";
import { isTimeout } from "../hangs/waits.js";
import { blamesPeers } from "../observation.js";

const MOST_NOTES = 3;

/** One dump at a time, keeping the newest of each rank. */
function readDumps(
  paths: readonly string[],
  onProgress?: OnProgress,
): { dumps: Dump[]; members: Members; damage: SkippedFile[] } {
  const modified = new Map(paths.map((path) => [path, statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0]));
  const newestFirst = paths.toSorted((a, b) => (modified.get(b) ?? 0) - (modified.get(a) ?? 0));
  const [byRank, members] = [new Map<number, Dump>(), new Map<string, number[]>()];
  const damage: SkippedFile[] = [];
  for (const [index, file] of newestFirst.entries()) {
    onProgress?.(`reading ${file}`, index / paths.length);
    try {
      const dump = readDump(file, members);
      const held = byRank.get(dump.rank);
      // The JSON form of the same dump has no stacks.
      if (!held || (held.file.endsWith(".json") && dump.stack.length > 0 && isSameEnd(held, dump)))
        byRank.set(dump.rank, dump);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      damage.push({ file, reason: error.message.replace(`${file}: `, "") });
    }
  }
  return { dumps: [...byRank.values()].sort((a, b) => a.rank - b.rank), members, damage };
}

const isSameEnd = (a: Dump, b: Dump): boolean => JSON.stringify(a.groups) === JSON.stringify(b.groups);

function endingOf(reading: Reading, dumps: readonly Dump[], { first, timeline }: Known): Ending {
  const { guilty, evidence } = hangOf(reading);
  // A victim that gave up is a lost peer to the others. The rank that they waited for was alive to write its dump.
  if (dumps.some(({ rank }) => guilty.includes(rank))) evidence.push(doubtOf(PEER_LOST, reading));
  const isWeaker = reading.strength === "possible" || (reading.cause === DESYNC && guilty.length === 0);
  // A log of one rank names that rank for want of another, with no evidence.
  if (first?.guilty?.length && first.evidence.length > 0 && isWeaker)
    return { ...first, evidence: [...first.evidence, ...evidence] };
  const notes = guilty.length === 0 && first?.notes?.includes(UNDECIDED) ? [UNDECIDED] : [];
  const [quote = { file: "", line: null, text: "" }] = reading.where;
  const place = faultAt(quote, timeline, { stack: dumps.find(({ file }) => file === quote.file)?.stack ?? [] });
  return { ...(first ?? ending("waitedForPeers", { place })), kind: "silent", guilty, evidence, notes };
}

/** Whether the logs leave room for a hang: they neither reach the end, nor show a failure of the job's own. */
function mayHang({ first, hasFinished }: Known): boolean {
  if (!first) return !hasFinished;
  const { observation } = first;
  return observation !== null && (blamesPeers(observation) || observation.meaning.suggestions[0]?.cause === DESYNC);
}

export function flightRecorder(paths: readonly string[], known: Known, onProgress?: OnProgress): Told {
  if (!mayHang(known)) {
    const reason = "is a flight-recorder dump, and the logs show no hang";
    return { endings: [], files: { read: [], skipped: paths.map((file) => ({ file, reason })) } };
  }
  const { dumps, members, damage } = readDumps(paths, onProgress);
  const [damaged] = damage;
  if (damaged && dumps.length + known.timeline.logs.length === 0)
    throw new InputError(`${damaged.file}: ${damaged.reason}`);
  const message = known.first?.observation;
  const { reading, missing } = compareDumps(dumps, members, message ? isTimeout(message) : false);
  return {
    endings: reading ? [endingOf(reading, dumps, known)] : [],
    notes: [
      ...damage.slice(0, MOST_NOTES).map(({ file, reason }) => `the dump ${file} could not be used: ${reason}`),
      ...(missing.length > 0 ? [`there is no flight-recorder dump of ${rankList(missing)}`] : []),
      ...(reading || dumps.length === 0 ? [] : [`no hang shows in ${counted(dumps.length, "flight-recorder dump")}`]),
    ],
    files: { read: dumps.map(({ file }) => ({ file, lines: 0 })), skipped: damage },
  };
}
