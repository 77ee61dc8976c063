// Which of the checkpoints in a folder were saved together, and which only repeat one another at an earlier step.
import { basename, dirname, join, relative } from "node:path";
import { isFolder } from "../config/source.js";
import { COUNTER, isCompanion, listCheckpoints } from "./listing.js";
import { SHARD_INDEX } from "./names.js";

export interface SavedPart {
  path: string;
  /** Equal for the same part of a run's saves, at any step. */
  role: string;
}

/** What was written at one step: a file for each rank, a generator and its discriminator, weights and optimizer. */
export interface Save {
  /** The one to name comes first. */
  parts: SavedPart[];
  /** The next older save that has one of the same roles. */
  previous: Save | undefined;
  /** Its name counts steps, or says that it is the last or the best: it is one of a run's checkpoints. */
  isOfARun: boolean;
}

const RANK = /(?<=(?<![a-z])(?:rank|[tpdm]p|shard|part|gpu|node|worker|consolidated)[-_=.]?)\d+/gi;
/** Numbers that tell runs apart, not steps. */
const TRIAL = /(?<=(?<![a-z])(?:fold|seed|run|trial|split|stage|v)[-_=]?)\d+/gi;
const SCORE = /\d+\.\d+(?!\d)|(?<==)\d+/g;
const OF_A_RUN = /best|last|latest|final|(?:step|iter|checkpoint|ckpt|epoch)[-_=]?\d/i;

/** Its numbers, except those that count steps, are spelt so that COUNTER passes over them. */
function withOnlyCounters(path: string): string {
  const fixed = (digits: string): string => `(${[...digits].join(" ")})`;
  const name = basename(path).replace(RANK, fixed).replace(TRIAL, fixed);
  // A pipeline numbers its components, as in text_encoder_2.
  return isFolder(path) && !OF_A_RUN.test(name) ? name.replace(/(?<=_)\d$/, fixed) : name;
}

function roleOf(path: string): string {
  return join(dirname(path), withOnlyCounters(path).replace(SCORE, "#").replace(COUNTER, "#"));
}

function saveKey(path: string): string {
  const name = withOnlyCounters(path);
  const counters = /best/i.test(name) ? null : name.replace(/\d+\.\d+/g, "").match(COUNTER);
  const trials = basename(path).match(TRIAL) ?? [];
  const own = counters ? `${counters.map(Number)} ${trials}` : basename(path).replace(RANK, "#");
  return join(dirname(path).replace(RANK, "#"), own);
}

/** Such a part is read with its index, or with its weights. */
function isReadWithAnother(path: string, all: ReadonlySet<string>, indexed: ReadonlySet<string>): boolean {
  if (/-\d+-of-\d+\./.test(basename(path))) return indexed.has(dirname(path));
  return path.endsWith(".pdopt") && all.has(path.replace(/\.pdopt$/, ".pdparams"));
}

function partOrder(a: string, b: string): number {
  return Number(isCompanion(a)) - Number(isCompanion(b)) || a.localeCompare(b, "en", { numeric: true });
}

function groupsIn(folder: string): string[][] {
  const all = new Set(listCheckpoints(folder, { withCompanions: true }));
  const indexed = new Set([...all].filter((path) => SHARD_INDEX.test(path)).map(dirname));
  const paths = [...all].filter((path) => !isReadWithAnother(path, all, indexed));
  const groups = new Map<string, string[]>();
  for (const path of [...paths.filter((one) => !isCompanion(one)), ...paths.filter(isCompanion)]) {
    const key = saveKey(path);
    groups.set(key, [...(groups.get(key) ?? []), path]);
  }
  return [...groups.values()].map((group) => group.sort(partOrder));
}

/** The saves in and below a folder, newest first. None of them is opened. */
export function listSaves(folder: string): Save[] {
  const latest = new Map<string, Save>();
  const oldestFirst = groupsIn(folder)
    .reverse()
    .map((paths): Save => {
      const parts = paths.map((path) => ({ path, role: roleOf(path) }));
      const previous = parts.map(({ role }) => latest.get(role)).find(Boolean);
      const isNamedSo = paths.some((path) => OF_A_RUN.test(relative(folder, path)));
      const isOfARun = !paths.every(isCompanion) && (isNamedSo || previous !== undefined);
      if (previous && isOfARun) previous.isOfARun = true;
      const save = { parts, previous, isOfARun };
      for (const { role } of parts) latest.set(role, save);
      return save;
    });
  return oldestFirst.reverse();
}

/** The parts that the save before has for ranks that this one lacks. */
export function lostRanks({ parts, previous }: Save): SavedPart[] {
  const forAnyRank = ({ path }: SavedPart): string => roleOf(path.replace(RANK, "0"));
  const [roles, kinds] = [new Set(parts.map(({ role }) => role)), new Set(parts.map(forAnyRank))];
  return previous?.parts.filter((part) => !roles.has(part.role) && kinds.has(forAnyRank(part))) ?? [];
}
