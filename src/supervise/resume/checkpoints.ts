import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { isHistory, isWeightsOrOptimizer } from "../../checkpoint/history.js";
import { type Checkpoint, findNewestSound } from "../../checkpoint/index.js";
import { seriesOf } from "../../checkpoint/listing.js";
import { entriesOf, isCheckpointName } from "../../checkpoint/names.js";
import { outlineOf } from "../../checkpoint/outline.js";
import { attempted, reasonFor } from "../../errors.js";
import { shapeOf } from "../../parse/record.js";
import { parseJson } from "../../python/json.js";
import { type Counted, type Counters, countersOf } from "./counters.js";
import { isFolder, NOT_STATE, timeOf } from "./places.js";
import { isOptimizerAlone, lacksOptimizer } from "./wholeness.js";

/** A sound checkpoint. */
export interface Saved extends Counters, Counted {
  time: number;
}

export interface Choice {
  saved: Saved | null;
  /** What is wrong with each newer one. */
  rejected: string[];
  /** The newest that lacks nothing but the optimizer's state. */
  weightsOnly?: string;
}

/** "absent" for a job that was seen to have none. */
export type OptimizerState = "needed" | "absent" | "not-needed";

/** What is wrong, or else what `check` read, which is nothing for JSON and text. */
type Verdict = { read?: Checkpoint } | string;

const LARGEST_TEXT = 64 << 20;
/** State that `check` passes over in a folder. */
const OTHER_STATE = /\.(?:json|pkl|pickle|npz)$/;

/** Below this many bytes, the digits of a few numbers can halve a file's size. */
const SMALLEST_COMPARED = 64;

/** Free text has no end mark, so only the save before it shows how it should end. */
function isCutShort(text: string, previous: string | undefined): boolean {
  if (previous === undefined || isFolder(previous) || statSync(previous).size > LARGEST_TEXT) return false;
  const before = readFileSync(previous, "latin1");
  const lacksLineEnd = before.endsWith("\n") && !text.endsWith("\n");
  return lacksLineEnd || (before.length >= SMALLEST_COMPARED && text.length < 0.6 * before.length);
}

/** In free text, a value goes by the last word before it. */
function holdsLostValue(text: string): boolean {
  let label = "";
  for (const [word] of text.matchAll(/(?<![\w.])[a-z_][\w.]*/gi)) {
    if (!/^(?:nan|inf)$/i.test(word)) label = word;
    else if (/nan/i.test(word) && !isHistory(label)) return true;
  }
  return false;
}

async function lostValueIn(path: string): Promise<string | undefined> {
  const name = (await outlineOf(path))?.lostValue;
  return name === undefined ? undefined : `${path} holds NaN${name && ` in ${name}`}`;
}

/** Scripts also save their state as JSON or text, which `check` has no reason to read. Null for any other file. */
async function judgeText(path: string, previous: string | undefined): Promise<Verdict | null> {
  const { size } = statSync(path);
  if (isFolder(path) || size === 0 || size > LARGEST_TEXT) return null;
  const text = readFileSync(path, "latin1");
  if (/^\s*[{[]/.test(text) && attempted(() => parseJson(text)) !== undefined) return (await lostValueIn(path)) ?? {};
  if (/[^\t\n\r -~\x80-\xff]/.test(text) || /\.(?:pth?|ckpt|safetensors|pd\w+|pkl|np[yz])$/.test(path)) return null;
  if (holdsLostValue(text) && !path.endsWith(".json")) return `${path} holds NaN`;
  if (attempted(() => JSON.parse(text)) !== undefined) return {};
  if (/^\s*[{[]/.test(text) || path.endsWith(".json")) return `${path} is not complete, valid JSON`;
  return isCutShort(text, previous) ? `${path} looks cut short, beside ${previous}` : {};
}

function partsOf(folder: string): string[] {
  return entriesOf(folder).files.filter((name) => !NOT_STATE.test(name));
}

/** A script's own folder has no index, so only the one before it shows which files belong there. */
async function problemInFolder(
  folder: string,
  previous: string | undefined,
  hasTensors: boolean,
): Promise<string | null> {
  const parts = partsOf(folder);
  const expected = previous === undefined ? [] : partsOf(previous);
  const alike = (names: string[], name: string): number =>
    names.filter((each) => shapeOf(each) === shapeOf(name)).length;
  const missing = expected.find((name) => !parts.includes(name) && alike(parts, name) < alike(expected, name));
  if (missing) return `${folder} lacks ${missing}, which ${previous} has`;
  for (const name of parts.filter((each) => OTHER_STATE.test(each))) {
    const path = join(folder, name);
    const lost = (await outlineOf(path))?.lostValue;
    // Beside tensors, and in a file of metrics, plain numbers are history unless their keys say otherwise.
    const isRecords = hasTensors || isHistory(name.replace(OTHER_STATE, ""));
    if (lost !== undefined && isRecords && !isWeightsOrOptimizer(lost)) continue;
    const verdict = await judge(path, undefined);
    if (typeof verdict === "string") return verdict;
  }
  return null;
}

/** `previous` is the save before it in the same series. */
async function judge(path: string, previous: string | undefined): Promise<Verdict> {
  const asText = await judgeText(path, previous);
  if (asText) return asText;
  const { sound, rejected } = await findNewestSound(previous && isFolder(path) ? [path, previous] : [path]);
  const report = rejected[0] ?? sound;
  if (!report) return `${path} cannot be read`;
  const read = report.checkpoint;
  const { format, epoch, bytes } = read;
  const hasTensors = Object.keys(read.tensors).length > 0;
  const error = report.findings.find(({ severity }) => severity === "error");
  // To `check`, a folder without a framework's files holds no checkpoint at all.
  const isHomemade =
    format === "folder" && bytes === 0 && !partsOf(path).some(isCheckpointName) && partsOf(path).length > 0;
  if (error && !isHomemade) return error.message;
  if (format === "folder") return (await problemInFolder(path, previous, hasTensors)) ?? { read };
  // Of a format that we cannot read, only the size can show that it was cut short.
  if (format === "unknown" && previous && bytes < 0.9 * statSync(previous).size) {
    return `${path} is much smaller than the one before it`;
  }
  // Beside tensors, a plain NaN is a metric. With none, the plain numbers are the weights.
  const lost = hasTensors || isFolder(path) ? undefined : await lostValueIn(path);
  return lost ?? (epoch === -1 ? `${path} is the stripped result of a finished run` : { read });
}

/** The first of `all`, which come newest first, that is complete, undamaged and free of NaN. */
export async function chooseCheckpoint(all: readonly string[], optimizer: OptimizerState = "needed"): Promise<Choice> {
  const paths = all.filter((path) => !isOptimizerAlone(path));
  const rejected: string[] = [];
  let weightsOnly: { path: string; read?: Checkpoint } | undefined;
  for (const [index, path] of paths.entries()) {
    // A whole series of weights alone is not worth reading.
    const isAlike = weightsOnly && seriesOf(weightsOnly.path) === seriesOf(path);
    if (isAlike && (await lacksOptimizer(path, weightsOnly?.read, paths))) continue;
    const previous = paths.slice(index + 1).find((other) => seriesOf(other) === seriesOf(path));
    const verdict = await judge(path, previous).catch((error) => `${path}: ${reasonFor(error)}`);
    if (typeof verdict === "string") {
      rejected.push(verdict);
      continue;
    }
    const { progress } = (await outlineOf(path)) ?? {};
    const saved = { path, time: timeOf(path), progress, ...countersOf(path, progress) };
    // Without an optimizer in the job, only its other checkpoints can show that one lacks something.
    const read = optimizer === "absent" ? undefined : verdict.read;
    if (optimizer === "not-needed" || !(await lacksOptimizer(path, read, paths))) return { saved, rejected };
    weightsOnly ??= { path, read };
    rejected.push(`${path} has no optimizer state`);
  }
  return { saved: null, rejected, weightsOnly: weightsOnly?.path };
}

/** A script may write the checkpoint that it resumed from again, which is no progress. */
export function isSameSave(a: Saved, b: Saved | null): boolean {
  return (
    a.path === b?.path && ((a.step ?? a.epoch) !== null ? a.step === b.step && a.epoch === b.epoch : a.time === b.time)
  );
}
