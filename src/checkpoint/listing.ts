import { lstatSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isFolder } from "../config/source.js";
import { InputError } from "../errors.js";
import { entriesOf, isCheckpointFolder, isCheckpointName, WEIGHTS } from "./names.js";

/** Deep enough for lightning_logs/version_0/checkpoints and runs/detect/train/weights. */
const DEEPEST = 4;
const MOST_FOLDERS = 2000;
const STILL_SAVING = /^tmp[-_]|\.(?:tmp|partial)$/;
const COMPANION = /^(?:optim|sched|rng_state|scaler|training_args|random_states)|-\d+-of-\d+\.|\.(?:pdopt|pdema)$/;

/** Whether it is a part of a checkpoint that cannot be resumed from alone. */
export const isCompanion = (path: string): boolean => COMPANION.test(basename(path));

interface Search {
  withCompanions: boolean;
  foldersLeft: number;
}

function collect(folder: string, depth: number, search: Search): string[] {
  const { files, folders } = entriesOf(folder);
  const inside = (name: string): string[] => {
    const path = join(folder, name);
    try {
      if (isCheckpointFolder(path)) return [path];
      return depth < DEEPEST && search.foldersLeft-- > 0 ? collect(path, depth + 1, search) : [];
    } catch (error) {
      // Somebody else's folder holds none of this run's checkpoints.
      if (error instanceof InputError) return [];
      throw error;
    }
  };
  const wanted = (name: string): boolean => !STILL_SAVING.test(name) && (search.withCompanions || !isCompanion(name));
  return [
    ...files.filter((name) => isCheckpointName(name) && wanted(name)).map((name) => join(folder, name)),
    ...folders.filter((name) => wanted(name) && !/^(?:site-packages|node_modules)$/.test(name)).flatMap(inside),
  ];
}

/** The numbers in a name that count steps or epochs. */
export const COUNTER =
  /(?<=(?:step|iter|iteration|checkpoint|ckpt|epoch|ep|model)[-_=]?)\d+(?!\d|\.\d)|(?<=^|[-_])\d+(?=(?:\.[a-z]+)*$)/gi;

/** Checkpoints whose names differ only in their numbers form a series. */
export function seriesOf(path: string): string {
  return join(dirname(path), basename(path).replace(/\d+(?:\.\d+)?/g, "#"));
}

interface Dated {
  path: string;
  time: number;
  counters: number[];
}

function dated(path: string): Dated {
  const time = (statSync(path, { throwIfNoEntry: false }) ?? lstatSync(path, { throwIfNoEntry: false }))?.mtimeMs ?? 0;
  return { path, time, counters: [...basename(path).matchAll(COUNTER)].map(([digits]) => Number(digits)) };
}

function byCounters(a: Dated, b: Dated): number {
  return (
    b.counters
      .map((counter, index) => counter - (a.counters[index] ?? counter))
      .find((difference) => difference !== 0) ?? 0
  );
}

/**
 * By the time of saving; but within a series the number decides, as it does for the trainers, because copying changes
 * times. The best model and final weights come last: they mostly lack the optimizer.
 */
export function newestFirst(paths: readonly string[]): string[] {
  const byTime = paths.map(dated).sort((a, b) => b.time - a.time);
  const series = new Map<string, Dated[]>();
  for (const each of byTime) series.set(seriesOf(each.path), [...(series.get(seriesOf(each.path)) ?? []), each]);
  for (const members of series.values()) members.sort(byCounters);
  const ordered = byTime.map(({ path }) => series.get(seriesOf(path))?.shift()?.path ?? path);
  const isExport = (path: string): boolean =>
    /best/i.test(basename(path)) || WEIGHTS.test(basename(path).replace(/\.index\.json$/, ""));
  return [...ordered.filter((path) => !isExport(path)), ...ordered.filter(isExport)];
}

/** A link such as latest.pth gives way to the checkpoint that it points to. */
function withoutAliases(paths: string[]): string[] {
  const isLink = (path: string): boolean => lstatSync(path).isSymbolicLink();
  const originals = new Set(paths.filter((path) => !isLink(path)).map((path) => realpathSync(path)));
  return paths.filter(
    (path) => !isLink(path) || !statSync(path, { throwIfNoEntry: false }) || !originals.has(realpathSync(path)),
  );
}

/** The checkpoints in and below a folder, newest first. None of them is opened. */
export function listCheckpoints(folder: string, { withCompanions = false } = {}): string[] {
  if (isFolder(folder) && isCheckpointFolder(resolve(folder))) return [folder];
  return newestFirst(withoutAliases(collect(folder, 0, { withCompanions, foldersLeft: MOST_FOLDERS })));
}
