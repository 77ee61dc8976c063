// How far training had come at a save.
import { basename, dirname, join, resolve } from "node:path";
import type { Progress } from "../../checkpoint/contents.js";

export interface Counters {
  step: number | null;
  epoch: number | null;
  /** The number in its name, which may count steps or epochs. */
  number: number | null;
}

export const NAMED_COUNTER = /(?<=(?:step|iter|iteration|checkpoint|ckpt|epoch|ep|batch|update)s?[-_=]?)\d+/gi;
const LAST_NUMBER = /(?<!(?:seed|fold|trial|run|job|task|version|exp|lr)[-_=]?|[\d.])\d+(?=(?:\.[a-z]\w*)*$)/i;
const TIME = /(?<!\d)20\d\d-?[01]\d-?[0-3]\d(?:[T_ -]?\d\d[:_-]?\d\d(?:[:_-]?\d\d)?)?(?!\d)/g;
const METRIC = /(?:(?:val|train|eval)[-_]?)?(?:loss|acc|m?iou|map|score|f1|dice|auc)[-_=]?-?\d+(?:\.\d+)?(?:e-?\d+)?/gi;

/** Equal for the saves that one job makes one after another. Lightning adds -v1 where a name is taken. */
export function lineOf(path: string): string {
  const name = basename(path)
    .replace(/-v\d+(?=\.ckpt$)/, "")
    .replace(METRIC, "#")
    .replace(TIME, "#");
  const counted = name.replace(NAMED_COUNTER, "#");
  return join(
    resolve(dirname(path)).replace(NAMED_COUNTER, "#"),
    counted === name ? name.replace(LAST_NUMBER, "#") : counted,
  );
}

/** What the checkpoint says of itself goes before what its name says. */
export function countersOf(path: string, { step, epoch }: Progress = {}): Counters {
  const after = (pattern: RegExp): number | null => {
    const digits = pattern.exec(basename(path))?.[1];
    return digits === undefined ? null : Number(digits);
  };
  return {
    step: step ?? after(/(?:step|iter)\w*?[-_=]?(\d+)/i),
    epoch: epoch ?? after(/ep(?:och)?[-_=]?(\d+)/i),
    number: basename(lineOf(path)).includes("#") ? after(/(\d+)\D*$/) : null,
  };
}

export const isCounted = ({ step, epoch, number }: Counters): boolean => (step ?? epoch ?? number) !== null;

/** Positive if `a` is further than `b`, and null if they have no counter in common. Bare numbers compare only in one line. */
export function lead(a: Counters, b: Counters, isOneLine: boolean): number | null {
  const keys = isOneLine && (a.step ?? a.epoch) === null ? (["number"] as const) : (["epoch", "step"] as const);
  const differences = keys.flatMap((key) => (a[key] === null || b[key] === null ? [] : a[key] - b[key]));
  return differences.find((difference) => difference !== 0) ?? differences[0] ?? null;
}
