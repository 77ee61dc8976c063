// PyTorch's flight recorder keeps each rank's latest collectives. The format: c10d/FlightRecorderDetail.hpp.
import { basename } from "node:path";
import { InputError } from "../errors.js";
import { loadPickle, PickleError } from "../python/pickle.js";
import { withFileSource } from "../text/byte-source.js";
import { decodeText } from "../text/encoding.js";
import { sized } from "../text/sizes.js";
import type { Frame } from "./record.js";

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
  name: string;
  /** Its latest collectives, oldest first. Sends and receives are left out. */
  collectives: Collective[];
  isWaiting: boolean;
}

/** The end of one rank's dump. Its size does not depend on the dump's. */
export interface Dump {
  file: string;
  rank: number;
  groups: GroupTrace[];
  /** The call of its oldest unfinished operation, outermost first. */
  stack: Frame[];
}

/** The global ranks of each group, by the group's name. */
export type Members = Map<string, number[]>;

type Fields = Record<string, unknown>;

const LARGEST_DUMP = 256 * 2 ** 20;
/** How many collectives are kept on each side of the first unfinished one. */
const WINDOW = 16;
const MOST_FRAMES = 40;
const LONGEST_TEXT = 200;
const PICKLE_MARK = 0x80;
const RANK_IN_NAME = /(?<!\d)(\d+)(?:\.[a-z]\w{1,6})?$/i;

const isFields = (value: unknown): value is Fields => typeof value === "object" && value !== null;
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const textOf = (value: unknown): string => (isFields(value) ? "" : String(value ?? "").slice(0, LONGEST_TEXT));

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

function collectiveOf(entry: Fields): Collective {
  const types = listOf(entry.input_dtypes).map(textOf);
  const inputs = listOf(entry.input_sizes)
    .slice(0, 8)
    .map((shape, index) => `${types[index] ?? ""}[${listOf(shape).slice(0, 8).map(textOf).join(", ")}]`);
  return {
    sequence: Number(textOf(entry.collective_seq_id ?? entry.seq_id)),
    operation: operationOf(entry),
    inputs: inputs.join(" "),
    isFinished: isFinished(entry),
  };
}

function traceOf(name: string, entries: readonly Fields[]): GroupTrace {
  // The operations of one coalesced collective share its number, and the last of them stands for all.
  const bySequence = new Map(
    entries.filter(isCollective).map((entry) => [entry.collective_seq_id ?? entry.seq_id, entry]),
  );
  const all = [...bySequence.values()];
  const unfinished = all.findIndex((entry) => !isFinished(entry));
  const middle = unfinished < 0 ? all.length : unfinished;
  const collectives = all.slice(Math.max(0, middle - WINDOW), middle + WINDOW).map(collectiveOf);
  return { name, collectives, isWaiting: !entries.every(isFinished) };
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
    .reverse();
}

function addMembers(config: unknown, members: Members): void {
  for (const [name, group] of Object.entries(isFields(config) ? config : {})) {
    if (members.has(name) || !isFields(group)) continue;
    const text = typeof group.ranks === "string" ? group.ranks : listOf(group.ranks).map(textOf).join();
    const ranks = text.match(/\d+/g);
    if (ranks) members.set(name, ranks.map(Number));
  }
}

/** Reads a dump, pickle or JSON, and adds its groups to `members`. Throws InputError if it is damaged. */
export function readDump(file: string, members: Members): Dump {
  const rank = RANK_IN_NAME.exec(basename(file))?.[1] ?? /rank\D?(\d+)(?!.*rank\D?\d)/i.exec(file)?.[1];
  if (rank === undefined) throw new InputError(`${file}: its name does not end in a rank`);
  const content = parse(file);
  // PyTorch 2.2 dumps a bare list. Later versions leave out "entries" when there are none.
  const root = Array.isArray(content) ? { entries: content } : isFields(content) ? content : {};
  const entries = listOf(root.entries).filter((entry): entry is Fields => isFields(entry) && "profiling_name" in entry);
  if (entries.length === 0 && !("pg_config" in root)) throw new InputError(`${file}: holds no collectives`);
  addMembers(root.pg_config, members);
  const byGroup = new Map<string, Fields[]>();
  for (const entry of entries) {
    const name = textOf(listOf(entry.process_group)[0] ?? entry.pg_id);
    const own = byGroup.get(name) ?? [];
    byGroup.set(name, own);
    own.push(entry);
  }
  const groups = [...byGroup].map(([name, own]) => traceOf(name, own));
  return { file, rank: Number(rank), groups, stack: stackOf(entries.find((entry) => !isFinished(entry))) };
}
