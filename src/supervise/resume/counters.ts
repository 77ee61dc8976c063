// How far training had come at a save.
import { basename, dirname, join, resolve } from "node:path";
import type { Progress } from "../../checkpoint/contents.js";

export interface Counters {
  step: number | null;
  epoch: number | null;
  /** The number in its name, which may count steps or epochs. */
  number: number | null;
}

export const NAMED_COUNTER = /(?<=(?<![a-z])(?:step|iter|iteration|checkpoint|ckpt|epoch|ep)[-_=]?)\d+/gi;
/** As in model_5.pt or 500.pt. The numbers in resnet50.pt, last_2.pt and seed_1.pt tell jobs apart instead. */
const LAST_NUMBER =
  /(?<=^|[-_=]|model)(?<!(?:seed|fold|trial|run|job|task|version|exp|lr|size|last|latest|final)[-_=])\d+(?=(?:\.[a-z]\w*)*$)/i;
const TIME = /(?<!\d)20\d\d-?[01]\d-?[0-3]\d(?:[T_ -]?\d\d[:_-]?\d\d(?:[:_-]?\d\d)?)?(?!\d)/g;
const METRIC = /(?:(?:val|train|eval)[-_]?)?(?:loss|acc|m?iou|map|score|f1|dice|auc)[-_=]?-?\d+(?:\.\d+)?(?:e-?\d+)?/gi;

/** Lightning adds -v1 where a name is taken. */
function plainName(path: string): string {
  return basename(path)
    .replace(/-v\d+(?=\.ckpt$)/, "")
    .replace(METRIC, "#")
    .replace(TIME, "#");
}

/** Equal for the saves that one job makes one after another. */
export function lineOf(path: string): string {
  const [name, folder] = [plainName(path), resolve(dirname(path))];
  const counted = [NAMED_COUNTER, LAST_NUMBER]
    .map((counter) => name.replace(counter, "#"))
    .find((each) => each !== name);
  // As in step_5/model.pt. Any other number in a folder's name is a setting.
  return counted ? join(folder, counted) : join(dirname(folder), basename(folder).replace(NAMED_COUNTER, "#"), name);
}

/** What the checkpoint says of itself goes before what its name says. */
export function countersOf(path: string, { step, epoch }: Progress = {}): Counters {
  const found = (pattern: RegExp): number | null => {
    const digits = plainName(path).match(pattern)?.at(-1);
    return digits === undefined ? null : Number(digits);
  };
  return {
    step: step ?? found(/(?:step|iter|iteration)s?[-_=]?(\d+)/i),
    epoch: epoch ?? found(/(?<![a-z])ep(?:och)?[-_=]?(\d+)/i),
    number: found(NAMED_COUNTER) ?? found(LAST_NUMBER),
  };
}

export const isCounted = ({ step, epoch, number }: Counters): boolean => (step ?? epoch ?? number) !== null;

/** A checkpoint with what it says of itself, which is nothing while it is being written. */
export interface Counted {
  path: string;
  progress?: Progress;
}

/**
 * Positive if `a` is further than `b`, and null if they have no counter in common. A name is compared only with a name,
 * since it may count other things than the content does.
 */
export function lead(a: Counted, b: Counted): number | null {
  const between = (mine: Partial<Counters>, theirs: Partial<Counters>): number | null => {
    const differences = (["epoch", "step", "number"] as const).map(
      (key) => (mine[key] ?? Number.NaN) - (theirs[key] ?? Number.NaN),
    );
    return differences.find(Boolean) ?? (differences.includes(0) ? 0 : null);
  };
  const isOneSeries = basename(lineOf(a.path)) === basename(lineOf(b.path));
  const byName = isOneSeries ? between(countersOf(a.path), countersOf(b.path)) : null;
  const byContent = between(a.progress ?? {}, b.progress ?? {});
  if (byName !== null && byName > 0) return byName;
  // Names may go round, as ckpt_0 and ckpt_1 do, so content that counts is waited for.
  return between(b.progress ?? {}, b.progress ?? {}) === null ? byName : byContent;
}
