import type { Example } from "../../causes/finding.js";
import type { Environment, Gpu } from "../../environment/facts.js";
import { capabilityOf } from "../../environment/tables/gpus.js";
import { compareVersions } from "../../environment/versions.js";
import { clipped } from "../../text/words.js";
import { type Dump, environmentOf } from "./versions-facts.js";
import { LISTED_KEYWORDS, readListed } from "./versions-listed.js";
import { PRINTED_KEYWORDS, type Raised, readPrinted } from "./versions-printed.js";

/** A line of a dump that matters holds one of these. */
export const VERSION_KEYWORDS: string[] = [...new Set([...PRINTED_KEYWORDS, ...LISTED_KEYWORDS])];

// How many lines may lie between two facts of one dump. PyTorch's prints the whole of lscpu before its packages.
const LIST_GAP = 4;
const PRINTED_GAP = 12;
const PACKAGE_LIST_GAP = 80;
const LONGEST_LINE = 4000;
const LONGEST_QUOTE = 160;
const MOST_DUMPS = 32;

function gpuOf({ gpu, capability }: Raised, at: Example): Gpu[] {
  // Paddle once wrote 7.0 as 70.
  const stated = capability?.replace(/^(\d+)(\d)$/, "$1.$2");
  const name = gpu?.trim();
  const known = stated ?? (name && capabilityOf(name));
  // "GPU 0: 45% busy" has the shape of a name, but no maker's word.
  if (!known && !/NVIDIA|GeForce|Tesla|Quadro/.test(name ?? "")) return [];
  return [{ name: name ?? "the GPU", capability: known, at }];
}

function dumpOf(statement: Raised, printed: boolean, at: Example): Dump {
  const entries = Object.entries(statement).filter(([key]) => key !== "gpu" && key !== "capability");
  return {
    printed,
    at,
    facts: new Map(entries.map(([key, value]) => [key, { value, at }])),
    gpus: gpuOf(statement, at),
  };
}

function agree(left: string, right: string): boolean {
  if (!/^\d/.test(left) || !/^\d/.test(right)) return left === right;
  return compareVersions(left, right) === 0 && (left === right || !left.includes("+") || !right.includes("+"));
}

function factsDiffer(left: Dump, right: Dump): boolean {
  return [...right.facts].some(([key, { value }]) => !agree(left.facts.get(key)?.value ?? value, value));
}

function gpusDiffer(left: Dump, right: Dump): boolean {
  const shared = left.gpus.some((gpu) => right.gpus.some(({ capability }) => capability === gpu.capability));
  return [left, right].every(({ gpus }) => gpus.some(({ capability }) => capability)) && !shared;
}

function absorb(dump: Dump, other: Dump): Dump {
  dump.printed ||= other.printed;
  for (const [key, stated] of other.facts) {
    if (stated.value.length > (dump.facts.get(key)?.value.length ?? 0)) dump.facts.set(key, stated);
  }
  for (const gpu of other.gpus) {
    const isSame = ({ name, capability }: Gpu): boolean =>
      name === gpu.name || (capability !== undefined && capability === gpu.capability);
    const index = dump.gpus.findIndex(isSame);
    if (index < 0) dump.gpus.push(gpu);
    else if (/\.\.\.$|^the GPU$/.test(dump.gpus[index]?.name ?? "") && gpu.name !== "the GPU") dump.gpus[index] = gpu;
  }
  return dump;
}

function continues(dump: Dump, next: Dump, gap: number, isPackageList: boolean): boolean {
  if (factsDiffer(dump, next)) return false;
  if (dump.printed) return gap <= (isPackageList ? PACKAGE_LIST_GAP : PRINTED_GAP);
  // Several ranks print the same line, but a person who names a thing again has begun another list.
  const repeats = [...next.facts.keys()].some((key) => dump.facts.has(key)) || gpusDiffer(dump, next);
  return gap <= LIST_GAP && !repeats;
}

function splitIntoDumps(lines: readonly { line: number; text: string }[], file: string): Dump[] {
  const dumps: Dump[] = [];
  let lastLine = 0;
  for (const { line, text: whole } of lines) {
    const text = whole.slice(0, LONGEST_LINE);
    const printed = readPrinted(text);
    const statement = printed ?? readListed(text);
    if (!statement) continue;
    const isPackageList = /^\[(?:pip3?|conda)\]/.test(text);
    // conda's cudatoolkit is a set of run-time libraries, not the compiler that the dump has already named.
    if (isPackageList) delete statement.toolkit;
    const next = dumpOf(statement, printed !== undefined, { file, line, detail: clipped(text.trim(), LONGEST_QUOTE) });
    if (next.facts.size + next.gpus.length === 0) continue;
    const dump = dumps.at(-1);
    if (dump && continues(dump, next, line - lastLine, isPackageList)) absorb(dump, next);
    else dumps.push(next);
    lastLine = line;
  }
  return dumps;
}

/**
 * One job prints its versions in several places: nvidia-smi first, the framework later, every rank again. They are one
 * environment if nothing contradicts that. A typed list shows that the text is a thread, where each dump is someone's own.
 */
function isOneJob(dumps: readonly Dump[]): boolean {
  const merged: Dump = { printed: false, at: { file: "", line: null }, facts: new Map(), gpus: [] };
  return (
    dumps.every((dump) => {
      const isTypedList = !dump.printed && dump.facts.size + dump.gpus.length > 1;
      return !isTypedList && !factsDiffer(merged, dump) && !gpusDiffer(merged, dump) && absorb(merged, dump);
    }) && merged.printed
  );
}

/** The environments that these lines describe, each once, in the order of the file. */
export function readVersionDumps(lines: readonly { line: number; text: string }[], file: string): Environment[] {
  const dumps = splitIntoDumps(lines, file);
  const distinct = new Map<string, Environment>();
  for (const dump of isOneJob(dumps) ? [dumps.reduce(absorb)] : dumps) {
    const environment = environmentOf(dump);
    const { python, gpus, driver, toolkit, frameworks, packages } = environment;
    if (!(python || gpus || driver || toolkit || frameworks.length > 0 || Object.keys(packages).length > 0)) continue;
    const identity = JSON.stringify(environment, (key, value) => (key === "at" ? undefined : value));
    if (!distinct.has(identity) && distinct.size < MOST_DUMPS) distinct.set(identity, environment);
  }
  return [...distinct.values()];
}
