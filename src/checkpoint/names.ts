// How the frameworks name checkpoints and their parts.
import { readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { isFolder } from "../config/source.js";
import { fileError } from "../errors.js";
import type { CheckpointLayout } from "../frameworks/framework.js";
import { CHECKPOINT_LAYOUTS } from "../frameworks/registry.js";
import { withFileSource } from "../text/byte-source.js";
import { HEAD_BYTES, impostorIn, isUnmistakable } from "./signature.js";

/** A lone .bin or .pkl may be anything, so only the names that trainers give them count. */
const CHECKPOINT_FILE =
  /\.(?:pth?|pth\.tar|ckpt|safetensors|pdparams|pdopt|pdema)$|^(?:pytorch_model|diffusion_pytorch_model|adapter_model|optimizer|scheduler|training_args)[\w.-]*\.bin$|^random_states_\d+\.pkl$/i;
export const SHARD_INDEX = /\.(?:safetensors|bin|pdparams)\.index(?:\.\w+)?\.json$/i;
export const WEIGHTS =
  /^(?:model|model_state|pytorch_model|diffusion_pytorch_model|adapter_model)(?:\.[a-z]\w*)?(?:-\d+-of-\d+)?\.(?:safetensors|bin|pdparams)$/;
const STEP_FOLDER = /(?:checkpoint|ckpt|iter|step|epoch)[-_=]?\d+(?:\.ckpt)?$|^\d+$/i;

/** The visible entries of a folder, in natural order. Links are followed; one that leads nowhere counts as a file. */
export function entriesOf(folder: string): { files: string[]; folders: string[] } {
  try {
    const entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !name.startsWith("."));
    const padded = (name: string): string => name.replace(/\d+/g, (digits) => digits.padStart(12, "0"));
    const sorted = entries
      .map((entry) => ({ entry, key: padded(entry.name) }))
      .sort((a, b) => (a.key < b.key ? -1 : 1));
    const [files, folders]: [string[], string[]] = [[], []];
    for (const { entry } of sorted) {
      const leadsToFolder = entry.isSymbolicLink() ? isFolder(join(folder, entry.name)) : entry.isDirectory();
      (leadsToFolder ? folders : files).push(entry.name);
    }
    return { files, folders };
  } catch (error) {
    throw fileError(folder, error);
  }
}

export function isCheckpointName(name: string): boolean {
  return CHECKPOINT_FILE.test(name) || SHARD_INDEX.test(name);
}

/** Whether the file makes its folder one checkpoint. */
const isMarker = (name: string): boolean =>
  name.endsWith(".distcp") || CHECKPOINT_LAYOUTS.some(({ markers }) => markers?.test(name));
const layoutNamed = (folder: string): CheckpointLayout | undefined =>
  CHECKPOINT_LAYOUTS.find(({ folderName }) => folderName.test(folder));

export const isPart = (name: string): boolean => isCheckpointName(name) || isMarker(name);

function holdsSeries(names: readonly string[]): boolean {
  const counts = names.flatMap((name) => /(?:checkpoint|ckpt|iter|step|epoch)[-_=]?(\d+)/i.exec(name)?.[1] ?? []);
  return new Set(counts).size > 1;
}

/** Whether the folder is one checkpoint, rather than a place that holds several or none. */
export function isCheckpointFolder(folder: string): boolean {
  const name = basename(folder);
  const layout = layoutNamed(name);
  if (layout && !layout.isNameAmbiguous) return true;
  const { files, folders } = entriesOf(folder);
  // A run's folder may be named after its length, or hold the final weights beside its checkpoints.
  if (holdsSeries([...files.filter(isCheckpointName), ...folders])) return false;
  if (STEP_FOLDER.test(name)) {
    const isUnwritten = layout !== undefined && files.length + folders.length === 0;
    const holdsParts = (inner: string): boolean => entriesOf(join(folder, inner)).files.some(isPart);
    // A numbered folder is as often a run, with checkpoints of its own.
    if (!/^\d+$/.test(name)) return isUnwritten || files.some(isPart) || folders.some(holdsParts);
  }
  // A trainer's output folder holds the final weights beside its checkpoints.
  if (folders.some(layoutNamed)) return false;
  return files.some((file) => WEIGHTS.test(file) || SHARD_INDEX.test(file) || isMarker(file));
}

/** Whether `checkCheckpoint` is the check for this file or folder. It reads one listing or the first kilobyte. */
export function isCheckpoint(path: string): boolean {
  if (isFolder(path)) return isCheckpointFolder(resolve(path));
  if (isCheckpointName(basename(path))) return true;
  const head = withFileSource(path, (source) => source.read(0, HEAD_BYTES));
  // A failed download of weights under any name.
  return isUnmistakable(head) || (/\.bin$/i.test(path) && impostorIn(head)?.rule === "not-a-checkpoint");
}
