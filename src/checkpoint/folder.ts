// A checkpoint that is a folder: every part must be there, and sound.
import { basename, join, resolve } from "node:path";
import * as v from "valibot";
import type { Finding } from "../causes/finding.js";
import { ranges } from "../text/words.js";
import { Damage } from "./contents.js";
import { addDistributed } from "./distributed.js";
import type { Inspection } from "./inspection.js";
import { entriesOf, isCheckpointName, SHARD_INDEX, WEIGHTS } from "./names.js";
import type { CheckpointFormat } from "./report.js";

/** Ranks' and components' folders lie inside a checkpoint, as in checkpoint-500/global_step500. */
const DEEPEST = 2;
const MOST_PARTS = 100_000;
const TORCH_DISTRIBUTED_PART = /^__\d+_\d+\.distcp$/;
const TrainerState = v.object({ global_step: v.number(), epoch: v.nullish(v.number()) });

function absent(present: readonly number[], first: number, count: number): number[] {
  const known = new Set(present);
  return Array.from({ length: Math.min(count, MOST_PARTS) }, (_, index) => first + index).filter(
    (number) => !known.has(number),
  );
}

const numbersIn = (files: readonly string[], pattern: RegExp): number[] =>
  files.flatMap((file) => pattern.exec(file)?.slice(1, 2).map(Number) ?? []);

interface Listing {
  name: string;
  files: string[];
  folders: string[];
}

/** Without an index, the shards' own names say how many there are. */
function missingShards({ files }: Listing): string[] {
  const [count] = numbersIn(files, /-\d+-of-(\d+)\./);
  if (count === undefined || files.some((file) => SHARD_INDEX.test(file))) return [];
  const present = numbersIn(files, /-(\d+)-of-\d+\./);
  const missing = absent(present, present.includes(0) ? 0 : 1, count);
  if (missing.length > 0) return [`shard ${ranges(missing)} of ${count}`];
  return files.some((file) => WEIGHTS.test(file)) ? ["the index of its shards"] : [];
}

function missingRanks({ files }: Listing, ranks: number | undefined): string[] {
  if (!files.some((file) => file.endsWith("_model_states.pt"))) return ["its model_states file"];
  return ["optim", "model"].flatMap((kind) => {
    const present = numbersIn(files, new RegExp(`zero_pp_rank_(\\d+)_mp_rank_\\d+_${kind}_states`));
    const missing = present.length > 0 ? absent(present, 0, ranks ?? Math.max(...present)) : [];
    return missing.length > 0 ? [`the ${kind}_states file of rank ${ranges(missing)}`] : [];
  });
}

/** PaddleSeg's best_model has no optimizer on purpose. */
function missingPaddleFiles({ name, files }: Listing): string[] {
  const needed = /^iter_\d+$/.test(name) ? ["model.pdparams", "model.pdopt"] : ["model.pdparams"];
  return needed.filter((file) => !files.includes(file));
}

const hasWeights = ({ files }: Listing): boolean => files.some((file) => WEIGHTS.test(file) || SHARD_INDEX.test(file));

/** DeepSpeed and FSDP keep weights and optimizer in files of their own. */
function keepsStateElsewhere({ files, folders }: Listing): boolean {
  return folders.length > 0 || files.some((file) => /fsdp|^rank\d|^optimizer\.bin/.test(file));
}

const optimizerFilesAbsent = ({ files }: Listing): string[] =>
  ["optimizer.pt", "scheduler.pt"].filter((name) => !files.includes(name));

/** Trainer writes the weights, then the optimizer and the scheduler, and trainer_state.json last. */
function missingTrainerFiles(listing: Listing): string[] {
  if (!listing.files.includes("trainer_state.json")) return ["trainer_state.json, which is written last"];
  if (keepsStateElsewhere(listing)) return [];
  if (!hasWeights(listing)) return ["the model's weights"];
  const [missing, alsoMissing] = optimizerFilesAbsent(listing);
  return missing && !alsoMissing ? [`${missing}, without which Trainer restores neither optimizer nor scheduler`] : [];
}

function weightsOnly(folder: string): Finding {
  return {
    rule: "checkpoint-weights-only",
    severity: "warning",
    cause: null,
    message: `${basename(folder)} has no optimizer state, so a resumed run starts with a fresh optimizer`,
    count: 1,
    examples: [{ file: folder, line: null }],
    fix: ["turn save_only_model off to save it"],
  };
}

function formatOf(listing: Listing): CheckpointFormat {
  const has = (pattern: RegExp): boolean => listing.files.some((file) => pattern.test(file));
  if (has(TORCH_DISTRIBUTED_PART)) return "torch-distributed";
  if (has(/_(?:model|optim)_states\.pt$/)) return "deepspeed";
  if (has(/^model\.pd(?:params|opt)$/)) return "paddle";
  const isTrainers =
    has(/^(?:trainer_state\.json|training_args\.bin)$/) || (has(/^optimizer\.pt$/) && hasWeights(listing));
  if (/^checkpoint-\d+$/.test(listing.name) && isTrainers && !has(/\.pd[a-z]+$/)) return "huggingface";
  return has(SHARD_INDEX) ? "sharded" : "folder";
}

const MISSING_PARTS: Partial<Record<CheckpointFormat, (listing: Listing, ranks?: number) => string[]>> = {
  deepspeed: missingRanks,
  paddle: missingPaddleFiles,
  huggingface: missingTrainerFiles,
};

async function addFiles(inspection: Inspection, folder: string, { name, files }: Listing): Promise<void> {
  if (files.includes("trainer_state.json")) {
    const state = await inspection.json(join(folder, "trainer_state.json"), TrainerState);
    inspection.addProgress({ step: state?.global_step, epoch: state?.epoch ?? undefined });
  }
  // The folder's name is the step for PaddleSeg, and a schedule's own count may differ from it.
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

async function addFolder(inspection: Inspection, folder: string, depth: number): Promise<CheckpointFormat> {
  const listing = { ...entriesOf(folder), name: basename(resolve(folder)) };
  const format = formatOf(listing);
  await addFiles(inspection, folder, listing);
  if (format === "torch-distributed") await addDistributed(inspection, folder, listing.files);
  for (const inner of depth < DEEPEST ? listing.folders : [])
    await addFolder(inspection, join(folder, inner), depth + 1);

  const missing = [...missingShards(listing), ...(MISSING_PARTS[format]?.(listing, inspection.progress.ranks) ?? [])];
  for (const what of missing) lacks(inspection, folder, what);
  const hasNoOptimizer =
    format === "huggingface" && !keepsStateElsewhere(listing) && optimizerFilesAbsent(listing).length > 1;
  if (hasNoOptimizer && missing.length === 0) inspection.findings.push(weightsOnly(folder));
  return format;
}

export async function inspectFolder(inspection: Inspection, folder: string): Promise<CheckpointFormat> {
  const format = await addFolder(inspection, folder, 0);
  if (inspection.isEmpty) lacks(inspection, folder, "any saved weights");
  return format;
}
