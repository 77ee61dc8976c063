import { SETTING, TOTAL_LOSS, VALIDATION } from "../../series/names.js";
import { matchAt, matchesIn } from "../../text/matches.js";

export interface Term {
  name: string;
  value: number;
}

export interface Losses {
  /** The training losses in the order printed. */
  terms: Term[];
  /** The total among them, where one is named as such. */
  total: Term | null;
  gradientNorm: Term | null;
  /** The first validation loss. */
  validation: Term | null;
  /** Where the first of them starts. */
  index: number;
}

const VALUE = String.raw`[-+]?(?:\d+(?:\.\d*)?(?:e[-+]?\d+)?|\.\d+|nan|inf(?:inity)?)(?![a-z])`;
const TERM = new RegExp(
  String.raw`(loss[\w./-]{0,40}|g(?:rad(?:ient)?[ _-]?)?norm)(?: ?\([\w .]{1,12}\))?(?:['"\]]?[\s:=]{1,12})(?:is |value: )?['"[(]?(?:tensor\(\[?|array\(\[?|np\.float\d\d\()?(${VALUE})`,
  "gi",
);
const QUALIFIER = /^(?:val\w*|test|eval\w*|dev|best|min\w*|lowest|lm|total|train\w*)$/i;
/** Looks back for the start of the name, and for the word before it. */
const NAME_BEFORE = /(?<=(?:([\w./-]{1,48}) )?([\w./-]{0,48}))/y;
// Ultralytics and YOLOv5 print bare columns: epoch, memory, then the losses.
const YOLO_ROW = /^\s*\d+\/\d+ +[\d.]+G((?: +(?:nan|inf|[\d.]+(?:e[-+]\d+)?)){3,9}):/;

function toNumber(text: string): number {
  const value = Number(text);
  return !Number.isFinite(value) && /inf/i.test(text) ? Number.POSITIVE_INFINITY : value;
}

function yoloLosses(text: string): Term[] | null {
  const columns = YOLO_ROW.exec(text)?.[1]?.trim().split(/ +/).slice(0, -2);
  return columns?.map((column, index) => ({ name: `loss column ${index + 1}`, value: toNumber(column) })) ?? null;
}

/** What comes before "loss" at `index` in its name: "decode." in "decode.loss_ce", "val " in "val loss". */
function nameBefore(text: string, index: number): string {
  const [, word = "", start = ""] = matchAt(NAME_BEFORE, text, index) ?? [];
  return QUALIFIER.test(word) ? `${word} ${start}` : start;
}

/** Finds the losses and the gradient norm on a line, leaving out settings such as `loss_weight`. */
export function readLosses(text: string): Losses {
  const losses: Losses = {
    terms: yoloLosses(text) ?? [],
    total: null,
    gradientNorm: null,
    validation: null,
    index: -1,
  };
  for (const found of matchesIn(text, TERM)) {
    const start = nameBefore(text, found.index);
    const term = { name: start + found[1], value: toNumber(found[2] ?? "") };
    if (SETTING.test(term.name)) continue;
    if (losses.index < 0) losses.index = found.index - start.length;
    if (VALIDATION.test(term.name)) losses.validation ??= term;
    else if (/norm$/i.test(term.name)) losses.gradientNorm ??= term;
    else losses.terms.push(term);
  }
  losses.total = losses.terms.findLast((term) => TOTAL_LOSS.test(term.name)) ?? null;
  return losses;
}

const LOSS_SCALE =
  /(?:reducing (?:loss scale )?to|setting loss scale to|loss[ _]scale)[:= ]{1,4}(\d[\d.]*(?:e[-+]?\d+)?)/gi;

/** The last mixed-precision loss scale that a line names. */
export function readLossScale(text: string): number | null {
  const value = text.includes("cale") ? matchesIn(text, LOSS_SCALE).at(-1)?.[1] : undefined;
  return value === undefined ? null : Number.parseFloat(value);
}
