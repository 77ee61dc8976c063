// A checkpoint that is a folder: every part must be there, and sound.
import { basename, join, resolve } from "node:path";
import * as v from "valibot";
import type { Listing } from "../frameworks/framework.js";
import { absent, numbersIn } from "../frameworks/numbered-files.js";
import { CHECKPOINT_LAYOUTS } from "../frameworks/registry.js";
import { ranges } from "../text/words.js";
import { Damage } from "./contents.js";
import { addDistributed } from "./distributed.js";
import type { Inspection } from "./inspection.js";
import { entriesOf, isCheckpointName, SHARD_INDEX, WEIGHTS } from "./names.js";
import type { CheckpointFormat } from "./report.js";

/** Ranks' and components' folders lie inside a checkpoint, as in checkpoint-500/global_step500. */
const DEEPEST = 2;
const TORCH_DISTRIBUTED_PART = /^__\d+_\d+\.distcp$/;

/** Without an index, the shards' own names say how many there are. */
function missingShards({ files }: Listing): string[] {
  const [count] = numbersIn(files, /-\d+-of-(\d+)\./);
  if (count === undefined || files.some((file) => SHARD_INDEX.test(file))) return [];
  const present = numbersIn(files, /-(\d+)-of-\d+\./);
  const missing = absent(present, present.includes(0) ? 0 : 1, count);
  if (missing.length > 0) return [`shard ${ranges(missing)} of ${count}`];
  return files.some((file) => WEIGHTS.test(file)) ? ["the index of its shards"] : [];
}

async function addStatedProgress(inspection: Inspection, { path, files }: Listing): Promise<void> {
  for (const { file, step, epoch } of CHECKPOINT_LAYOUTS.flatMap(({ progress }) => progress ?? [])) {
    if (!files.includes(file)) continue;
    const state = await inspection.json(
      join(path, file),
      v.object({ [step]: v.number(), [epoch]: v.nullish(v.number()) }),
    );
    inspection.addProgress({ step: state?.[step] ?? undefined, epoch: state?.[epoch] ?? undefined });
  }
}

async function addFiles(inspection: Inspection, { path: folder, name, files }: Listing): Promise<void> {
  // The folder's name comes before a schedule's own count, which may differ from the step.
  inspection.addProgress({ step: numbersIn([name], /(?:checkpoint|iter|step)[-_=]?(\d+)$/)[0] });
  for (const file of files) {
    if (SHARD_INDEX.test(file)) await inspection.addShards(join(folder, file));
    // Paddle's distributed checkpoints share the suffix, and are plain pickles.
    else if (isCheckpointName(file) || /^\d+_\d+\.distcp$/.test(file)) await inspection.addFile(join(folder, file));
  }
}

function lacks(inspection: Inspection, folder: string, what: string): void {
  inspection.damaged(folder, new Damage("checkpoint-incomplete", `lacks ${what}`));
}

function listingOf(path: string): Listing {
  const { files, folders } = entriesOf(path);
  const hasWeights = files.some((file) => WEIGHTS.test(file) || SHARD_INDEX.test(file));
  return { path, name: basename(resolve(path)), files, folders, hasWeights };
}

async function addFolder(inspection: Inspection, folder: string, depth: number): Promise<CheckpointFormat> {
  const listing = listingOf(folder);
  const has = (pattern: RegExp): boolean => listing.files.some((file) => pattern.test(file));
  const isDistributed = has(TORCH_DISTRIBUTED_PART);
  const layout = isDistributed ? undefined : CHECKPOINT_LAYOUTS.find(({ recognises }) => recognises(listing));
  await addStatedProgress(inspection, listing);
  await addFiles(inspection, listing);
  if (isDistributed) await addDistributed(inspection, folder, listing.files);
  for (const inner of depth < DEEPEST ? listing.folders : [])
    await addFolder(inspection, join(folder, inner), depth + 1);

  const missing = [...missingShards(listing), ...(layout?.missing(listing, inspection.progress.ranks) ?? [])];
  for (const what of missing) lacks(inspection, folder, what);
  if (missing.length === 0) inspection.findings.push(...(layout?.remarks?.(listing) ?? []));
  return layout?.format ?? (isDistributed ? "torch-distributed" : has(SHARD_INDEX) ? "sharded" : "folder");
}

export async function inspectFolder(inspection: Inspection, folder: string): Promise<CheckpointFormat> {
  const format = await addFolder(inspection, folder, 0);
  if (inspection.isEmpty) lacks(inspection, folder, "any saved weights");
  return format;
}
