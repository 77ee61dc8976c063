import { basename, dirname, join, resolve } from "node:path";
import { isFolder } from "../../config/source.js";
import { merge } from "../../dataset/index.js";
import type { Tally } from "../../dataset/result.js";
import { InputError } from "../../errors.js";
import { namesIn } from "../../text/files.js";
import { ranges, shellWord } from "../../text/words.js";
import { type CheckResult, resultOf } from "../check.js";
import { readShard, type ShardFile, shardName, type UnreadableFile, VERSION } from "./file.js";
import { shardCommand } from "./scan.js";

const MOST_COMMANDS = 10;

export const listingOf = (tallies: readonly Tally[]): string => tallies.map(({ digest }) => digest).join();

/** The numbers from 1 to `count` that no shard has. */
export function lostNumbers(shards: readonly ShardFile[], count: number): number[] {
  const present = new Set(shards.map(({ number }) => number));
  return Array.from({ length: count }, (_, index) => index + 1).filter((number) => !present.has(number));
}

function filesIn(path: string): string[] {
  if (!isFolder(path)) return [path];
  const names = namesIn(path).filter((name) => name.endsWith(".json") && !name.startsWith("."));
  if (names.length === 0) throw new InputError(`${path}: the folder holds no .json files`);
  return names.map((name) => join(path, name));
}

function difference(shard: ShardFile, model: ShardFile): string | null {
  if (shard.version !== model.version) return `was written by another release of firstfault than ${model.file}`;
  if (shard.count !== model.count) return `is one of ${shard.count} shards, and ${model.file} one of ${model.count}`;
  if (shard.fingerprint !== model.fingerprint) return `checked other paths, options or configs than ${model.file}`;
  if (listingOf(shard.tallies) === listingOf(model.tallies)) return null;
  return `saw another list of files than ${model.file}: the dataset changed between them`;
}

/** The shard that most others agree with, so that the odd one gets the blame. */
function typicalOf(shards: readonly ShardFile[]): ShardFile | undefined {
  const kindOf = ({ version, count, fingerprint, tallies }: ShardFile): string =>
    `${version} ${count} ${fingerprint} ${listingOf(tallies)}`;
  const sizes = new Map<string, number>();
  for (const shard of shards) sizes.set(kindOf(shard), (sizes.get(kindOf(shard)) ?? 0) + 1);
  return shards.toSorted((a, b) => (sizes.get(kindOf(b)) ?? 0) - (sizes.get(kindOf(a)) ?? 0))[0];
}

function repeats(shards: readonly ShardFile[]): string[] {
  const firsts = new Map(shards.toReversed().map((shard) => [shard.number, shard]));
  return shards.flatMap((shard) => {
    const first = firsts.get(shard.number);
    return first === shard
      ? []
      : `shard ${shard.number} is repeated, in ${first?.file} and ${shard.file}; give it once`;
  });
}

/** Names a shard's file as its fellows are named, so that the same `merge` finds it. */
function fileFor(number: number, fellows: readonly ShardFile[], model: ShardFile): string {
  const pieces = basename(model.file).split(/(\d+)/);
  const nameWith = (at: number, value: number): string => {
    const width = pieces[at]?.startsWith("0") ? pieces[at].length : 0;
    return pieces.with(at, String(value).padStart(width, "0")).join("");
  };
  const at = pieces.findIndex((_, index) =>
    fellows.every((each) => basename(each.file) === nameWith(index, each.number)),
  );
  return join(dirname(model.file), at < 0 ? shardName(number, model.count) : nameWith(at, number));
}

function losses(shards: readonly ShardFile[], model: ShardFile): string[] {
  const { count, args, folder } = model;
  const lost = lostNumbers(shards, count);
  if (lost.length === 0) return [];
  const isHere = folder === process.cwd();
  const commands = lost.slice(0, MOST_COMMANDS).map((number) => {
    const file = fileFor(number, shards, model);
    return `  firstfault ${shardCommand(args, String(number), count, shellWord(isHere ? file : resolve(file)))}`;
  });
  const which = lost.length === 1 ? `shard ${lost[0]} of ${count} is` : `shards ${ranges(lost)} of ${count} are`;
  const release = model.version === VERSION ? "" : "with the release that wrote the others ";
  return [
    `${which} missing; run ${release}${isHere ? "" : `from ${folder} `}only:`,
    ...commands,
    ...(lost.length > MOST_COMMANDS ? ["  and the others likewise"] : []),
  ];
}

/** The result of a whole set of shards. */
export function resultOfShards(shards: readonly ShardFile[]): CheckResult {
  const plan = shards.find(({ number }) => number === 1)?.plan;
  if (!plan) throw new InputError("the first shard holds no plan");
  const tallies = plan.specs.map((_, index) => merge(shards.flatMap((shard) => shard.tallies[index] ?? [])));
  return resultOf(plan, tallies);
}

/**
 * Joins the shard files in `paths`, which may be folders, into what a single check gives. Throws InputError, and
 * says what to run again, unless each shard of one check is there exactly once.
 */
export function mergeShards(paths: readonly string[]): CheckResult {
  const files = paths.flatMap(filesIn).map(readShard);
  const readable = files.filter((file): file is ShardFile => !("reason" in file));
  const model = typicalOf(readable);
  const refused = files.flatMap((file): UnreadableFile[] => {
    const reason = "reason" in file ? file.reason : model && difference(file, model);
    return reason ? [{ file: file.file, reason }] : [];
  });
  const shards = readable.filter((shard) => model && !difference(shard, model));
  const problems = [
    ...refused.map(({ file, reason }) => `${file}: ${reason}`),
    ...repeats(shards),
    ...(model ? losses(shards, model) : []),
  ];
  if (problems.length > 0) throw new InputError(["the shards do not make one whole check", ...problems].join("\n  "));
  return resultOfShards(shards);
}
