// The file that one shard of a check writes. Shards are numbered from 1, as people and schedulers number them.
import { createHash, randomBytes } from "node:crypto";
import {
  accessSync,
  closeSync,
  constants,
  fsyncSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import * as v from "valibot";
import type { Tally } from "../../dataset/result.js";
import { fileError, InputError, reasonFor } from "../../errors.js";
import { ownFileText, statOf } from "../../text/files.js";
import type { Plan } from "../plan.js";
import { upgradedPlan } from "./version-1.js";

const FORMAT = "firstfault-shard";
/** Raise it whenever a plan or a tally changes its shape or its meaning. */
export const VERSION = 2;
const LARGEST_FILE = 500_000_000;

export interface ShardContent {
  number: number;
  count: number;
  /** Of the configs, paths and options. That of the files listed is in each tally. */
  fingerprint: string;
  /** The arguments of `check` that all the shards share, and the folder that they count from. */
  args: string[];
  folder: string;
  /** Only the first shard reads the checkpoints, so it alone has the whole plan. */
  plan: Plan | null;
  tallies: Tally[];
}

export interface ShardFile extends ShardContent {
  file: string;
  version: number;
}

export interface UnreadableFile {
  file: string;
  reason: string;
}

const Envelope = v.object({
  format: v.literal(FORMAT),
  version: v.number(),
  checksum: v.unknown(),
  shard: v.unknown(),
});

export function digestOf(value: unknown): string {
  return createHash("sha256")
    .update(JSON.stringify(value ?? null))
    .digest("hex");
}

export const shardName = (number: number | string, count: number): string => `shard-${number}-of-${count}.json`;

function contentOf(file: string): Omit<ShardFile, "file"> | string {
  const stats = statOf(file);
  if (stats && (!stats.isFile() || stats.size > LARGEST_FILE)) return "is not a shard file";
  const text = ownFileText(file);
  if (text.trim() === "") return "is empty";
  const envelope = v.safeParse(Envelope, JSON.parse(text));
  if (!envelope.success) return "is not a shard file";
  const { version, checksum, shard } = envelope.output;
  if (version < 1 || version > VERSION) {
    return `is a shard of format ${version}, and this firstfault reads formats up to ${VERSION}`;
  }
  if (checksum !== digestOf(shard)) return "was changed after it was written";
  const content = shard as ShardContent;
  return { ...content, version, plan: version === 1 && content.plan ? upgradedPlan(content.plan) : content.plan };
}

export function readShard(file: string): ShardFile | UnreadableFile {
  try {
    const content = contentOf(file);
    return typeof content === "string" ? { file, reason: content } : { ...content, file };
  } catch (error) {
    return { file, reason: error instanceof SyntaxError ? "is cut short, or is not a shard file" : reasonFor(error) };
  }
}

/** What is left of a shard may be replaced. An annotation file that --out names by a slip may not. */
function mayBeReplaced(file: string): boolean {
  const stats = statOf(file);
  if (!stats) return true;
  if (!stats.isFile() || stats.size > LARGEST_FILE) return false;
  const head = ownFileText(file)
    .slice(0, 200)
    .replace(/[\s\0]/g, "");
  const start = `{"format":"${FORMAT}"`;
  return head.startsWith(start) || start.startsWith(head);
}

/** Fails before a long scan rather than after it. */
export function prepareToWrite(file: string): void {
  try {
    if (!mayBeReplaced(file)) throw new InputError(`${file}: exists and is not a shard file, so it is left alone`);
    mkdirSync(dirname(file), { recursive: true });
    accessSync(dirname(file), constants.W_OK);
  } catch (error) {
    throw fileError(file, error);
  }
}

/** A reader sees the whole file or none, even if the node dies. */
export function writeShard(file: string, shard: ShardContent): void {
  const text = `${JSON.stringify({ format: FORMAT, version: VERSION, checksum: digestOf(shard), shard })}\n`;
  const draft = join(dirname(file), `.shard-${randomBytes(6).toString("hex")}`);
  try {
    const descriptor = openSync(draft, "wx");
    try {
      writeFileSync(descriptor, text);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw fileError(file, error);
  }
}
