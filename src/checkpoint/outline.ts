// What a checkpoint says of itself in its index. No tensor's values are read, so it is quick at any size.
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { isFolder } from "../config/source.js";
import { parseJson } from "../python/json.js";
import { dictOf, isCount, PyObject } from "../python/pickle/values.js";
import { type ByteSource, openFileSource } from "../text/byte-source.js";
import type { Progress } from "./contents.js";
import { progressBy, progressOf, readCheckpointPickle } from "./formats/pickled.js";
import { LEADING_PICKLES } from "./formats/torch-legacy.js";
import { readIndex } from "./formats/torch-zip.js";
import { readMember, zipMembers } from "./formats/zip-archive.js";
import { isHistory, isWeightsOrOptimizer } from "./history.js";
import { entriesOf } from "./names.js";
import { HEAD_BYTES, signatureOf } from "./signature.js";

export interface Outline {
  progress: Progress;
  hasOptimizer: boolean;
  /** The keys of a plain number that is NaN, and that is weights or optimizer state as far as they tell. */
  lostValue?: string;
  /** Of a file from torch.save: what its pickle would import, and the SHA-256 of that pickle. */
  pickle?: { globals: ReadonlySet<string>; digest: string };
}

const LARGEST_JSON = 64 << 20;
const DEEPEST_VALUE = 100;
const DEEPEST_FOLDER = 2;
/** A file or folder that holds an optimizer's state. */
export const OPTIMIZER_FILE = /optim|(?:^|[._-])opt(?:[._-]|$)|\.pdopt$/i;
const OPTIMIZER_KEY =
  /(?:^|[._])(?:optim|optimi[sz]ers?\d*|opt_state|adamw?|exp_avg|momentum_buffer|moment\d)(?:[._]|$)|^(?:opt|momentum|velocity)(?:\.|$)/i;
/** Settings name the optimizer too, and a trainer's loops count its steps. */
const SETTINGS = /^(?:\w*(?:args|config|cfg|hparams|hyper_parameters|settings|options)|meta|loops|callbacks)(?:\.|$)/;

export function namesOptimizer(name: string): boolean {
  return OPTIMIZER_KEY.test(name) && !SETTINGS.test(name);
}

/** The parts of a pickled or JSON value. Those of a list or an object have no name of their own. */
function* partsOf(value: object): Generator<[unknown, unknown]> {
  if (value instanceof PyObject) {
    yield* dictOf(value) ?? [];
    for (const part of [value.state, value.items]) yield [null, part];
  } else if (value instanceof Map) yield* value;
  else if (Array.isArray(value)) for (const item of value) yield [null, item];
  else if (Object.getPrototypeOf(value) === Object.prototype) yield* Object.entries(value);
}

function survey(root: unknown, isTorch: boolean): Omit<Outline, "progress"> {
  const seen = new Set<object>();
  /** The names of all values, with whether any under that name is NaN. */
  const names = new Map<string, boolean>();
  const visit = (value: unknown, name: string, depth: number): void => {
    if (typeof value === "number" || value instanceof PyObject) names.set(name, names.get(name) || Number.isNaN(value));
    if (value === null || typeof value !== "object" || seen.has(value) || depth > DEEPEST_VALUE) return;
    seen.add(value);
    for (const [key, part] of partsOf(value))
      visit(part, typeof key === "string" ? (name ? `${name}.${key}` : key) : name, depth + 1);
  };
  visit(root, "", 0);
  const all = [...names.keys()];
  const lost = all.filter((name) => names.get(name) && !isHistory(name));
  return {
    // Plain SGD has no tensors to save, but every optimizer of PyTorch has its param_groups.
    hasOptimizer: all.some((name) => (isTorch ? /(?:^|\.)param_groups\./.test(name) : namesOptimizer(name))),
    // Where the weights can be told by name, nothing else is taken for them.
    lostValue: all.some(isWeightsOrOptimizer) ? lost.find(isWeightsOrOptimizer) : lost[0],
  };
}

async function ofTorchZip(source: ByteSource): Promise<Outline | undefined> {
  const index = (await zipMembers(source)).find(({ name }) => /^[^/]*\/data\.pkl$/.test(name));
  if (!index) return undefined;
  const { value, globals } = await readIndex(index);
  const hash = createHash("sha256");
  await readMember(index, (chunk) => hash.update(chunk));
  return { ...survey(value, true), progress: progressOf(value), pickle: { globals, digest: hash.digest("hex") } };
}

function ofPickle(source: ByteSource, isTorch: boolean): Outline {
  let offset = 0;
  for (let index = 0; isTorch && index < LEADING_PICKLES; index++) offset = readCheckpointPickle(source, offset).end;
  const { value } = readCheckpointPickle(source, offset);
  return { ...survey(value, isTorch), progress: progressOf(value) };
}

function ofJson(source: ByteSource): Outline {
  const root = parseJson(source.read(0, source.size).toString());
  const count = (key: string): number | undefined => {
    const value = key.split(".").reduce<unknown>((inner, part) => Object(inner)[part], root);
    return isCount(value) ? value : undefined;
  };
  return { ...survey(root, false), progress: progressBy(count) };
}

async function ofFile(path: string): Promise<Outline | undefined> {
  const source = openFileSource(path);
  try {
    const head = source.read(0, HEAD_BYTES);
    const signature = signatureOf(head);
    if (signature === "zip") return await ofTorchZip(source);
    if (signature === "pickle" || signature === "pytorch-legacy") return ofPickle(source, signature !== "pickle");
    const isJson = !signature && source.size <= LARGEST_JSON && /^\s*[{[]/.test(head.toString("latin1"));
    return isJson ? ofJson(source) : undefined;
  } finally {
    source.close();
  }
}

async function ofFolder(folder: string, depth: number): Promise<Outline> {
  const { files, folders } = entriesOf(folder);
  const index = join(folder, ".metadata");
  const hasOptimizer =
    [...files, ...folders].some((name) => OPTIMIZER_FILE.test(name) && !SETTINGS.test(name)) ||
    // torch.distributed.checkpoint flattens the keys, and lists them here.
    (existsSync(index) && readFileSync(index).includes("param_groups"));
  const outline: Outline = { progress: {}, hasOptimizer };
  for (const name of [...files, ...(depth < DEEPEST_FOLDER ? folders : [])]) {
    const isSettled = outline.hasOptimizer && !name.endsWith(".json");
    if (isSettled || SETTINGS.test(name) || name.endsWith(".distcp")) continue;
    const part = await outlineOf(join(folder, name), depth + 1);
    outline.hasOptimizer ||= part?.hasOptimizer === true;
    outline.progress.step ??= part?.progress.step;
  }
  const [, named] = /(?:checkpoint|iter|step)[-_=]?(\d+)$/.exec(basename(folder)) ?? [];
  if (named) outline.progress.step = Number(named);
  return outline;
}

/** Undefined for a format without an index that we read, and for a file that is damaged or still being written. */
export function outlineOf(path: string, depth = 0): Promise<Outline | undefined> {
  return (isFolder(path) ? ofFolder(path, depth) : ofFile(path)).catch(() => undefined);
}
