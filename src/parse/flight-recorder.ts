// PyTorch's flight recorder keeps each rank's latest collectives. The format: c10d/FlightRecorderDetail.hpp.
import { createHash } from "node:crypto";
import { basename } from "node:path";
import { InputError } from "../errors.js";
import { loadPickle, PickleError } from "../python/pickle.js";
import { withFileSource } from "../text/byte-source.js";
import { decodeText } from "../text/encoding.js";
import { sized } from "../text/sizes.js";
import { classified, type Frame } from "./stacks/frame.js";

export interface Collective {
  sequence: number;
  /** Such as "all_reduce". */
  operation: string;
  /** The shapes and types of its inputs. */
  inputs: string;
  isFinished: boolean;
}

/** What one rank did in one process group. */
export interface GroupTrace {
  /** Its key in `Members`. Groups that were split from one parent may share a name, so the key holds the ranks too. */
  key: string;
  name: string;
  /** The number under which this rank counts the group's work. */
  id: string;
  /** Its collectives around the first unfinished one, oldest first. */
  collectives: Collective[];
  /** The number of the last collective that the rank entered, if the dump holds any. */
  last: number | null;
  hasTransfers: boolean;
}

/** A send or a receive. */
export interface Transfer {
  direction: "send" | "recv";
  /** The other end's place in the group, which is not its global rank. */
  peer: number;
}

/** An operation that a rank began and did not finish, and the key of its group. */
export type Pending = { group: string } & ({ collective: Collective } | { transfer: Transfer });

/** The end of one rank's dump. Its size does not depend on the dump's. */
export interface Dump {
  file: string;
  rank: number;
  /** The keys of all groups that it lists, used or not. */
  memberOf: string[];
  groups: GroupTrace[];
  /** Its oldest unfinished operations, in the order of their calls. */
  pending: Pending[];
  endsInTransfer: boolean;
  /** How much it has enqueued, by `GroupTrace.id`. A dump may leave out all finished entries, but never this. */
  enqueued: Record<string, number>;
  /** The call of its oldest unfinished operation, outermost first. */
  stack: Frame[];
}

/** The global ranks of each group, in the group's own order, by its key. */
export type Members = Map<string, number[]>;

type Fields = Record<string, unknown>;

const LARGEST_DUMP = 256 * 2 ** 20;
/** How many collectives are kept on each side of the first unfinished one. */
const WINDOW = 16;
const MOST_FRAMES = 40;
const LONGEST_TEXT = 200;
const TRANSFER = /^(?:send|recv) \d+(?:->|<-)(\d+)$/;
const PICKLE_MARK = 0x80;
const RANK_IN_NAME = /(?<!\d)(\d+)(?:\.[a-z]\w{1,6})?$/i;

const isFields = (value: unknown): value is Fields => typeof value === "object" && value !== null;
const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : {});
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const textOf = (value: unknown): string => (isFields(value) ? "" : String(value ?? "").slice(0, LONGEST_TEXT));
/** The JSON form writes some numbers as text. */
const numberOf = (value: unknown): number => Number.parseInt(textOf(value), 10);

function parse(file: string): unknown {
  const bytes = withFileSource(file, (source) => {
    if (source.size > LARGEST_DUMP) throw new InputError(`${file}: is larger than ${sized(LARGEST_DUMP)}`);
    return source.read(0, source.size);
  });
  try {
    if (bytes[0] === PICKLE_MARK) return loadPickle(bytes);
    return JSON.parse(decodeText(bytes).text);
  } catch (error) {
    if (error instanceof PickleError) throw new InputError(`${file}: ${error.message}`, { cause: error });
    if (error instanceof SyntaxError) throw new InputError(`${file}: is cut short or is not JSON`, { cause: error });
    throw error;
  }
}

// Gloo, and NCCL's coalesced operations, are retired without ever being marked as completed.
const isFinished = ({ state, retired }: Fields): boolean => state === "completed" || retired === true;
const operationOf = ({ profiling_name }: Fields): string => textOf(profiling_name).replace(/^\w+:/, "");
const isCollective = (entry: Fields): boolean => entry.is_p2p !== true && !/^(?:send|recv)/.test(operationOf(entry));
const sequenceOf = (entry: Fields): number => numberOf(entry.collective_seq_id ?? entry.seq_id ?? 0);
const nameOf = (entry: Fields): string => textOf(listOf(entry.process_group)[0]) || textOf(entry.pg_id);

/** The sends and receives of a batch have no state of their own. A last entry, "coalesced", holds it for all. */
function withBatchesSettled(entries: readonly Fields[]): Fields[] {
  const batchOf = (entry: Fields): string => `${nameOf(entry)} ${sequenceOf(entry)} ${textOf(entry.p2p_seq_id)}`;
  const isEnd = (entry: Fields): boolean => operationOf(entry) === "coalesced";
  const ends = new Map(entries.filter(isEnd).map((entry) => [batchOf(entry), entry]));
  const batches = new Set(entries.filter((entry) => !isCollective(entry) && !isEnd(entry)).map(batchOf));
  return entries.flatMap((entry): Fields[] => {
    if (isEnd(entry)) return batches.has(batchOf(entry)) ? [] : [entry];
    const end = isCollective(entry) ? undefined : ends.get(batchOf(entry));
    return [end && isFinished(end) ? { ...entry, retired: true } : entry];
  });
}

/** A dump of only the active entries lacks the end of each finished batch, but its counters still tell. */
function withoutStaleTransfers(entries: Fields[], status: Fields): Fields[] {
  if (entries.some(isFinished)) return entries;
  const lastOf = new Map(entries.map((entry) => [entry.pg_id, entry]));
  return entries.filter((entry) => {
    const { last_enqueued_collective: enqueued, last_completed_collective: completed } = fieldsOf(
      status[textOf(entry.pg_id)],
    );
    const last = lastOf.get(entry.pg_id) ?? entry;
    // NCCL numbers collectives and transfers apart, and its counters hold whichever came last.
    const countsTransfers =
      textOf(last.profiling_name).startsWith("nccl:") &&
      !isCollective(last) &&
      numberOf(completed) <= numberOf(enqueued);
    return isCollective(entry) || !(countsTransfers && numberOf(entry.p2p_seq_id) <= numberOf(completed));
  });
}

function collectiveOf(entry: Fields): Collective {
  const types = listOf(entry.input_dtypes).map(textOf);
  const inputs = listOf(entry.input_sizes)
    .slice(0, 8)
    .map((shape, index) => `${types[index] ?? ""}[${listOf(shape).slice(0, 8).map(textOf).join(", ")}]`);
  return {
    sequence: sequenceOf(entry),
    operation: operationOf(entry),
    inputs: inputs.join(" "),
    isFinished: isFinished(entry),
  };
}

function traceOf(key: string, name: string, entries: readonly Fields[]): GroupTrace {
  // The operations of one coalesced collective share its number, and the last of them stands for all.
  const bySequence = new Map(entries.filter(isCollective).map((entry) => [sequenceOf(entry), entry]));
  const all = [...bySequence.values()];
  const unfinished = all.findIndex((entry) => !isFinished(entry));
  const middle = unfinished < 0 ? all.length : unfinished;
  const collectives = all.slice(Math.max(0, middle - WINDOW), middle + WINDOW).map(collectiveOf);
  const last = all.at(-1);
  return {
    key,
    name,
    id: textOf(entries[0]?.pg_id),
    collectives,
    last: last ? sequenceOf(last) : null,
    hasTransfers: !entries.every(isCollective),
  };
}

function pendingOf(group: string, entry: Fields): Pending {
  if (isCollective(entry)) return { group, collective: collectiveOf(entry) };
  // A receive from any rank names no peer.
  const peer = Number(TRANSFER.exec(operationOf(entry))?.[1] ?? -1);
  return { group, transfer: { direction: operationOf(entry).startsWith("send") ? "send" : "recv", peer } };
}

function stackOf(entry: Fields | undefined): Frame[] {
  return listOf(entry?.frames)
    .slice(0, MOST_FRAMES)
    .filter(isFields)
    .map(({ filename, line, name }) => ({
      path: textOf(filename),
      line: typeof line === "number" ? line : null,
      function: textOf(name),
      source: "",
    }))
    .map(classified)
    .reverse();
}

/** Adds the groups that `config` lists to `members`, and returns their keys by name. */
function addMembers(config: unknown, members: Members): Map<string, string> {
  const keys = new Map<string, string>();
  for (const [name, group] of Object.entries(fieldsOf(config))) {
    const { ranks: listed } = fieldsOf(group);
    const ranks = (typeof listed === "string" ? listed : listOf(listed).map(textOf).join()).match(/\d+/g);
    if (!ranks) continue;
    const key = `${textOf(name)} ${createHash("sha256").update(ranks.join()).digest("base64")}`;
    keys.set(textOf(name), key);
    if (!members.has(key)) members.set(key, ranks.map(Number));
  }
  return keys;
}

function enqueuedOf(status: Fields): Dump["enqueued"] {
  const countOf = (counters: unknown): number => numberOf(fieldsOf(counters).last_enqueued_collective);
  return Object.fromEntries(Object.entries(status).map(([id, counters]) => [id, countOf(counters)]));
}

/** Reads a dump, pickle or JSON, and adds its groups to `members`. Throws InputError if it is damaged. */
export function readDump(file: string, members: Members): Dump {
  const rank = RANK_IN_NAME.exec(basename(file))?.[1] ?? /rank\D?(\d+)(?!.*rank\D?\d)/i.exec(file)?.[1];
  if (rank === undefined) throw new InputError(`${file}: its name does not end in a rank`);
  const content = parse(file);
  // PyTorch 2.2 dumps a bare list. Later versions leave out "entries" when there are none.
  const root = Array.isArray(content) ? { entries: content } : fieldsOf(content);
  const recorded = listOf(root.entries).filter(
    (entry): entry is Fields => isFields(entry) && "profiling_name" in entry,
  );
  if (recorded.length === 0 && !("pg_config" in root)) throw new InputError(`${file}: holds no collectives`);
  const keys = addMembers(root.pg_config, members);
  const keyOf = (name: string): string => keys.get(name) ?? name;
  const status = fieldsOf(root.pg_status);
  const entries = withoutStaleTransfers(withBatchesSettled(recorded), status);
  const byName = new Map<string, Fields[]>();
  for (const entry of entries) {
    const own = byName.get(nameOf(entry)) ?? [];
    byName.set(nameOf(entry), own);
    own.push(entry);
  }
  const unfinished = entries.filter((entry) => !isFinished(entry)).slice(0, WINDOW);
  return {
    file,
    rank: Number(rank),
    memberOf: [...keys.values()],
    groups: [...byName].map(([name, own]) => traceOf(keyOf(name), name, own)),
    pending: unfinished.map((entry) => pendingOf(keyOf(nameOf(entry)), entry)),
    endsInTransfer: !entries.slice(-1).every(isCollective),
    enqueued: enqueuedOf(status),
    stack: stackOf(unfinished[0]),
  };
}
