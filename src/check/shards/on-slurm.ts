// Spreads a check over a Slurm job array. Its folder lasts until the result is whole, so a second call carries on.

import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { assetPath } from "../../assets.js";
import { textOf } from "../../environment/machine/files.js";
import { fileError, InputError } from "../../errors.js";
import { literalPattern, submitArray, unfinishedTasks, waitForArray } from "../../slurm/array.js";
import { namesIn } from "../../text/files.js";
import { counted, ranges, shellWord } from "../../text/words.js";
import { type CheckOptions, type CheckResult, scanPlan } from "../check.js";
import { type Outline, outlineCheck } from "../plan.js";
import { digestOf, readShard, type ShardFile, shardName } from "./file.js";
import { listingOf, lostNumbers, resultOfShards } from "./merge.js";
import { argumentsOf, fingerprintOf, shardCommand } from "./scan.js";

export interface SlurmCheckOptions extends CheckOptions {
  count: number;
  /** Where the shards go, in a folder of their own. Every node must see it. */
  out?: string;
  /** More options for sbatch. */
  sbatch?: readonly string[];
  /** Hears what was submitted and what was kept. */
  onNews?: (text: string) => void;
}

interface Work {
  folder: string;
  count: number;
  fingerprint: string;
}

const DEFAULT_HOME = ".firstfault";
/** Holds the id of the latest array. */
const JOB_FILE = "job";
const TASK = '"$SLURM_ARRAY_TASK_ID"';
/** No plan is long enough to give this shard an item, so it only lists. */
const EMPTY_SHARD = { index: Number.MAX_SAFE_INTEGER - 1, count: Number.MAX_SAFE_INTEGER };

const fileOf = ({ folder, count }: Work, number: number): string => join(folder, shardName(number, count));
const logOf = (folder: string, number: number | string): string => join(folder, `shard-${number}.log`);
const shardsText = (numbers: readonly number[]): string => `shard${numbers.length > 1 ? "s" : ""} ${ranges(numbers)}`;

function soundShards(work: Work): ShardFile[] {
  // Listing the folder also makes NFS drop its memory that a file was absent.
  const names = new Set(namesIn(work.folder));
  return lostNumbers([], work.count).flatMap((number) => {
    const shard = names.has(shardName(number, work.count)) ? readShard(fileOf(work, number)) : null;
    const isOurs = shard && !("reason" in shard) && shard.fingerprint === work.fingerprint && shard.number === number;
    return isOurs ? shard : [];
  });
}

/** Those of an earlier call that still describe the data. */
async function currentShards(work: Work, outline: Outline): Promise<ShardFile[]> {
  const shards = soundShards(work);
  if (shards.length === 0) return [];
  const listing = listingOf(await scanPlan(outline, { shard: EMPTY_SHARD, jobs: 1 }));
  return shards.filter(({ tallies }) => listingOf(tallies) === listing);
}

function wait({ count }: Work, job: string, { onProgress }: SlurmCheckOptions): Promise<void> {
  return waitForArray(job, (states) => {
    const running = states.filter((state) => state !== "PENDING").length;
    const text = `job ${job}: ${counted(running, "shard")} running, ${states.length - running} waiting`;
    onProgress?.(text, 1 - states.length / count);
  });
}

async function waitForEarlierArray(work: Work, options: SlurmCheckOptions): Promise<void> {
  const job = textOf(join(work.folder, JOB_FILE));
  if (!job || !/^\d+$/.test(job) || (await unfinishedTasks(job)).length === 0) return;
  options.onNews?.(`waiting for job ${job}, which was submitted earlier`);
  await wait(work, job, options);
}

async function submit(work: Work, numbers: number[], args: string[], options: SlurmCheckOptions): Promise<string> {
  const { folder, count } = work;
  const { jobs, sbatch = [] } = options;
  const out = `${shellWord(folder)}/${shardName(TASK, count)}`;
  const program = [process.execPath, assetPath("firstfault.cjs")].map(shellWord).join(" ");
  for (const number of numbers) rmSync(fileOf(work, number), { force: true });
  const job = await submitArray({
    name: "firstfault-check",
    tasks: ranges(numbers).replaceAll(" ", ""),
    script: `exec ${program} ${shardCommand(args, TASK, count, out)}`,
    output: logOf(literalPattern(resolve(folder)), "%a"),
    options: [...(jobs ? [`--cpus-per-task=${jobs}`] : []), ...sbatch],
  });
  writeFileSync(join(folder, JOB_FILE), job);
  return job;
}

function lossError(work: Work, job: string, lost: readonly number[]): InputError {
  const [first = 1] = lost;
  const log = textOf(logOf(work.folder, first));
  const said = log?.trim().split("\n").at(-1);
  const why =
    log === undefined
      ? `shard ${first} left no log: it never started, or its node does not see ${resolve(work.folder)} (choose another with --out)`
      : `${logOf(work.folder, first)} ${said ? `ends: ${said}` : "is empty"}`;
  const lines = [
    `job ${job} did not deliver ${shardsText(lost)} of ${work.count}, so there is no result yet`,
    why,
    `for Slurm's record: firstfault diagnose --job ${job}_${first}`,
    "run this command again to resubmit only what is lost",
  ];
  return new InputError(lines.join("\n  "));
}

function makeFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw fileError(folder, error);
  }
}

/** Gives what `check` gives, from a job array. Throws InputError if a shard is lost. */
export async function checkOnSlurm(paths: readonly string[], options: SlurmCheckOptions): Promise<CheckResult> {
  const { count, out = DEFAULT_HOME, onNews } = options;
  const outline = await outlineCheck(paths, options);
  const fingerprint = fingerprintOf(outline, options);
  const args = argumentsOf(paths, options);
  // The first shard also holds the config's findings, so a config that has changed starts afresh.
  const folder = join(out, `check-${digestOf([outline, args, count, process.cwd()]).slice(0, 12)}`);
  const work = { folder, count, fingerprint };
  await waitForEarlierArray(work, options);
  makeFolder(folder);
  const kept = await currentShards(work, outline);
  if (kept.length > 0) {
    onNews?.(
      `keeping ${shardsText(kept.map(({ number }) => number))} from ${folder}; if files were edited since, remove it`,
    );
  }
  const wanted = lostNumbers(kept, count);
  let shards = kept;
  if (wanted.length > 0) {
    const job = await submit(work, wanted, args, options);
    onNews?.(
      `submitted ${shardsText(wanted)} of ${count} as job ${job}; after Ctrl-C it goes on, and this command picks it up`,
    );
    await wait(work, job, options);
    shards = soundShards(work);
    if (shards.length < count) throw lossError(work, job, lostNumbers(shards, count));
  }
  const result = resultOfShards(shards);
  rmSync(folder, { recursive: true, force: true });
  return result;
}
