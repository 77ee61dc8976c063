// Whether a sound checkpoint holds the whole state of training, or only the weights.
import { basename, dirname, join } from "node:path";
import { hasError } from "../../causes/finding.js";
import { type Checkpoint, checkCheckpoint } from "../../checkpoint/index.js";
import { entriesOf } from "../../checkpoint/names.js";
import { namesOptimizer, OPTIMIZER_FILE, outlineOf } from "../../checkpoint/outline.js";
import { isFolder } from "./places.js";

/** A script's own pickle or JSON may hold all its state under any names. */
const FREE_FORMATS = ["pickle", "zip", "tar", "unknown"];
/** So many other checkpoints are looked at to learn what this job saves. */
const MOST_COMPARED = 8;

const numbersIn = (name: string): string => (name.match(/\d+/g) ?? []).map(Number).join();
export const isBest = (path: string): boolean => /best/i.test(basename(path));
/** The other half of a pair such as model_5.pt and optimizer_5.pt. */
export const isOptimizerAlone = (path: string): boolean =>
  !isFolder(path) &&
  /^(?:optim|sched)|[._-](?:optim|optimizer|scheduler)(?:[._-]?\d+)?\.\w+$|\.(?:pd)?opt$/i.test(basename(path));

async function hasOptimizerBeside(path: string, isNewest: boolean): Promise<boolean> {
  const numbers = numbersIn(basename(path));
  const partner = entriesOf(dirname(path)).files.find((name) => {
    if (!OPTIMIZER_FILE.test(name) || name === basename(path) || isBest(name) !== isBest(path)) return false;
    // One that is overwritten at each save belongs to the last.
    return isOptimizerAlone(name) && (numbersIn(name) === "" ? isNewest : numbersIn(name) === numbers);
  });
  if (partner === undefined) return false;
  const file = join(dirname(path), partner);
  return (
    (await outlineOf(file)) !== undefined &&
    (file.endsWith(".json") || !hasError((await checkCheckpoint(file)).findings))
  );
}

/** `all` are the job's checkpoints, newest first. `read` is absent for JSON and text. */
export async function lacksOptimizer(
  path: string,
  read: Checkpoint | undefined,
  all: readonly string[],
): Promise<boolean> {
  const tensors = Object.keys(read?.tensors ?? {});
  if (tensors.some(namesOptimizer) || (await outlineOf(path))?.hasOptimizer) return false;
  if (!isFolder(path) && (await hasOptimizerBeside(path, isBest(path) || path === all[0]))) return false;
  if (read && tensors.length > 0 && !FREE_FORMATS.includes(read.format)) return true;
  const others = all.filter((other) => other !== path);
  if (isBest(path) && !others.every(isBest)) return true;
  for (const other of others.slice(0, MOST_COMPARED)) if ((await outlineOf(other))?.hasOptimizer) return true;
  return false;
}
