// Finds a job's checkpoints: where it is said to save, and where it was seen to write.
import { existsSync } from "node:fs";
import { basename, dirname, relative } from "node:path";
import { isCheckpointFolder, isCheckpointName } from "../../checkpoint/names.js";
import { outlineOf } from "../../checkpoint/outline.js";
import { settingsOf } from "../../config/command-line.js";
import { attempted } from "../../errors.js";
import { trainerOf } from "../../frameworks/registry.js";
import type { JobFacts } from "../../frameworks/trainer.js";
import type { RunOptions } from "../options.js";
import { type Hints, type Sorted, type Span, sortByOwner, wasWrittenSince } from "./ownership.js";
import { filesIn, inFolder, isFolder, liesIn, matching, outputSettings, splitGlob, tidied } from "./places.js";
import { innerOf } from "./shell.js";

export interface Found {
  /** Newest first. */
  paths: string[];
  /** Whether they lie where the job is known to save, rather than merely near it. */
  isOwnPlace: boolean;
}

type Where = Pick<RunOptions, "checkpoints">;
type History = JobFacts & { spans: readonly Span[] };

const NAMED_LIKE_STATE = /(?:ckpt|checkpoint|snapshot|last|state|step|epoch|iter).*\.(?:json|pkl|pickle)$/i;
/** Saves that `check` does not take for checkpoints, or whose content need not say how far training had come. */
const NAMED_LIKE_A_MODEL =
  /(?<![a-z])(?:ckpt|checkpoint|snapshot|model|weights|last|latest|step|epoch|iter)(?![a-z]).*\.(?:pkl|pickle|joblib|npz|h5|hdf5|keras|msgpack|pth?)$/i;
/** Where pretrained weights are downloaded to. They often hold the step and the optimizer of their own training. */
const IN_CACHE = /(?:^|\/)(?:\.?cache|hub|pretrain(?:ed)?(?:_models?)?|downloads?)\//i;
/** A job may have written a whole dataset as .pt files. */
const MOST_OPENED = 100;

const shortest = (path: string): string => (liesIn(path, ".") ? relative(".", path) : path);

/** The job as the training program sees it, from inside `sh -c`. */
export function unwrapped({ command, output }: JobFacts): JobFacts {
  return { command: innerOf(command)?.words ?? command, output };
}

function ownFolders(job: JobFacts): string[] {
  const known = trainerOf(job)?.folder(job);
  return known === undefined ? outputSettings(job.command).map(({ value }) => value) : [shortest(known)];
}

export function findCheckpoints(facts: JobFacts, { checkpoints }: Where): Found {
  if (checkpoints !== undefined) return { paths: matching(checkpoints), isOwnPlace: true };
  const job = unwrapped(facts);
  const own = ownFolders(job);
  const paths = tidied(own.flatMap(inFolder));
  if (paths.length > 0 || (trainerOf(job)?.folder(job) !== undefined && own.some(isFolder)))
    return { paths, isOwnPlace: true };
  const named = settingsOf(job.command).map(({ value }) => value);
  return { paths: tidied([".", ...named].flatMap(inFolder)), isOwnPlace: false };
}

function hintsOf(facts: JobFacts, { checkpoints }: Where): Hints {
  const job = unwrapped(facts);
  const { base, rest } = checkpoints === undefined ? { base: undefined, rest: "" } : splitGlob(checkpoints);
  const folders = base === undefined ? ownFolders(job) : [base || "."];
  return { words: job.command, output: job.output, folders, pattern: rest };
}

export function sorted(paths: readonly string[], job: History, where: Where): Sorted {
  return sortByOwner(paths, job.spans, hintsOf(job, where));
}

/** What the job was seen to write that by its name may be a checkpoint, newest first. */
function seenWritten(spans: readonly Span[]): string[] {
  const files = spans.flatMap(({ written }) => written.files());
  const mayBeState = (name: string): boolean =>
    isCheckpointName(name) || NAMED_LIKE_STATE.test(name) || name.endsWith(".distcp");
  const present = files
    .filter((path) => mayBeState(basename(path)) && !IN_CACHE.test(shortest(path)))
    .slice(-MOST_OPENED)
    .filter(existsSync);
  const whole = (path: string): string => (attempted(() => isCheckpointFolder(dirname(path))) ? dirname(path) : path);
  return tidied(present.map((path) => shortest(whole(path))));
}

/** The state of training that the job wrote anywhere at all. Cached data counts no steps. */
export async function savedAnywhere(job: History): Promise<string[]> {
  const saves: string[] = [];
  for (const path of sorted(seenWritten(job.spans), job, {}).own) {
    const { hasOptimizer, progress } = (await outlineOf(path)) ?? {};
    if (hasOptimizer || (progress?.step ?? progress?.epoch) !== undefined) saves.push(path);
  }
  return saves;
}

/** A file in the job's own folders that it wrote, and that only its name shows to be saved work. */
export function possibleSave(job: History): string | undefined {
  const folders = [".", ...ownFolders(unwrapped(job))];
  const named = job.spans
    .flatMap(({ written }) => written.files())
    .filter((path) => NAMED_LIKE_A_MODEL.test(basename(path)) && folders.some((folder) => liesIn(path, folder)))
    .map(shortest)
    .filter((path) => !IN_CACHE.test(path));
  return sorted(tidied(named.slice(-MOST_OPENED).filter(existsSync)), job, {}).own[0];
}

export function savesOfLatestAttempt(job: History, where: Where): string[] {
  const spans = job.spans.slice(-1);
  const { paths } = findCheckpoints(job, where);
  const all = where.checkpoints === undefined ? tidied([...paths, ...seenWritten(spans)]) : paths;
  // A folder also changes while it is deleted, and when an evaluation leaves its results in it.
  const isRewritten = (path: string): boolean => {
    const [largest] = attempted(() => filesIn(path))?.sort((a, b) => b.size - a.size) ?? [];
    return largest !== undefined && spans.every((span) => wasWrittenSince(largest.path, span));
  };
  return sorted(all, { ...job, spans }, where).own.filter(isRewritten);
}
