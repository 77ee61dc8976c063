import { type Losses, readLosses } from "./losses.js";

/** A line that holds none of these reports no progress. */
export const PROGRESS_KEYWORDS = [
  ...["loss", "Loss", "LOSS", "it/s", "s/it", "%|", "task/s", "poch", "POCH"],
  ...["Iter", "iter", "step", "Step", "STEP", "Batch ", "batch ", "lr=0.0, momentum"],
];

/** What a metric line or a progress bar says. */
export interface Progress {
  /** chore: downloading, loading or preparing. unlabelled: a bar that does not say. */
  activity: "training" | "validation" | "chore" | "unlabelled";
  step: number | null;
  totalSteps: number | null;
  epoch: number | null;
  totalEpochs: number | null;
  isBar: boolean;
  losses: Losses;
  /** The rank that a metric line names in its text. */
  rank: number | null;
}

interface Count {
  value: number;
  total: number | null;
  index: number;
  end: number;
}

const WHOLE = String.raw`\d{1,3}(?:,\d{3}){1,3}(?!\d)|\d{1,12}`;
const OUT_OF = String.raw`(?:\]? {0,3}(?:\/|of) {0,9}\[?(${WHOLE}))?`;
const AFTER_NAME = String.raw`(?:\((?:train|val|test)\))?['"]?[\s:=#[(]{1,12}`;
const GLOBAL_STEP = new RegExp(String.raw`\b(?:global[ _]steps?|num_updates)${AFTER_NAME}(${WHOLE})${OUT_OF}`, "i");
const STEP = new RegExp(
  String.raw`(?<![\w/]|per )(?:train[ _])?(?:steps?|iter(?:ation)?s?|itr|it|batch(?:_id|_idx)?|update)${AFTER_NAME}(${WHOLE})(?!\.?\d|[a-z])${OUT_OF}`,
  "i",
);
const EPOCH = new RegExp(String.raw`(?<![\w/]|per )epoch${AFTER_NAME}['"]?(\d{1,7}(?:\.\d+)?)${OUT_OF}`, "i");
const YOLO_EPOCH = /^\s*(\d+)\/(\d+) +[\d.]+G /;
const FRACTION = /(?<![\d/.:-])(\d{1,12}) {0,3}\/ {0,9}(\d{1,12})(?![\d/.])/;
const BARS = [
  // tqdm and its imitators, then mmcv's bar, then Keras and PaddleSeg.
  /(?:\||[━─╸╺] ) {0,3}(\d{1,12})\/(\d{1,12})[ \]]/,
  /\] (\d{1,12})\/(\d{1,12}), [\d.]+ task\/s/,
  /^\s*(\d{1,12})\/(\d{1,12}) (?:\[[=>.]{5}|━|- \d)/,
  /(?:^|\s)(\d{1,12})(?:it|batch) \[\d\d:/,
];
const VALIDATION_LABEL =
  /(?<![\w/.-])(?:val|valid|validat\w+|eval|evaluat\w+|test|testing|sanity|predict\w*|inference)(?![\w/.]|[:=] ?-?\d+\.)|task\/s|Class +Images|reader cost/i;
const TRAINING_LABEL =
  /(?<![\w/.-])(?:train(?:ing)?(?! (?:data|split|set|image|file|camera|view))|epochs?|steps?|iter\w*|batch(?:es)?)(?![\w/.])/i;
/** tqdm puts a colon between a bar's description and its share. */
const DESCRIBED = /\p{L}[^:]{0,40}: {1,3}(?:\d{1,3}%|\d{1,12}\w{1,10} \[)/u;
const CHORE_UNIT = /[\d?] ?(?:examples|files?|rows|shards?|docs|tok\w*|[kMG]?i?B)\/s/;
const CHORE_LABEL =
  /load|fetch|\bmap\b|filter|scann|cach|tokeniz|extract|generating|resolv|convert|writing|[kMG]i?B\/s/i;
const STARTS_WITH_COUNTER = /^\W{0,3}(?:rank\W{0,2}\d+\W{1,3})?(?:step|epoch|iter(?:ation)?)\W{1,3}\d/i;
const SETTINGS_DUMP = /Namespace\(|\bdict\(|^\s*(?:--|File ")/;
const RANK = /\brank[ :=]{1,2}(\d+)/i;

function countAt(pattern: RegExp, text: string): Count | null {
  const found = pattern.exec(text);
  if (!found?.[1]) return null;
  const total = found[2] ? Number(found[2].replaceAll(",", "")) : null;
  return { value: Number(found[1].replaceAll(",", "")), total, index: found.index, end: found.index + found[0].length };
}

function barOf(text: string): Count | null {
  if (!text.includes("/") && !text.includes(" [")) return null;
  for (const pattern of BARS) {
    const bar = countAt(pattern, text);
    if (bar) return bar;
  }
  return null;
}

/** "Epoch [3][50/700]" names its step by position only. */
function fractionAfter(epoch: Count | null, text: string): Count | null {
  const fraction = countAt(FRACTION, epoch ? text.slice(epoch.end, epoch.end + 32) : text.slice(0, 120));
  return fraction && fraction.value <= (fraction.total ?? 0) ? fraction : null;
}

function activityOf(text: string, losses: Losses, bar: Count | null): Progress["activity"] {
  const label = text.slice(0, losses.index >= 0 ? losses.index : undefined);
  const trains = losses.terms.length > 0;
  if (VALIDATION_LABEL.test(label) && !(trains && /\btrain/i.test(text.slice(label.length - 8)))) return "validation";
  if (trains) return "training";
  if (losses.validation) return "validation";
  if (!bar) return CHORE_LABEL.test(label) ? "chore" : "training";
  if (CHORE_LABEL.test(label) || CHORE_UNIT.test(text)) return "chore";
  if (TRAINING_LABEL.test(text.slice(0, bar.index))) return "training";
  // A bar that says what it is for, and says nothing of training, is for something else.
  return DESCRIBED.test(text.slice(0, bar.end + 2)) ? "chore" : "unlabelled";
}

/** A loss on a line with no counter must look measured, not set: "0.6931", but not "1.0". */
function looksMeasured({ terms, validation }: Losses): boolean {
  return validation !== null || terms.some(({ value }) => !Number.isFinite(value) || !Number.isInteger(value * 100));
}

export function rankNamedIn(text: string): number | null {
  const rank = RANK.exec(text)?.[1];
  return rank === undefined ? null : Number(rank);
}

export function readProgress(text: string): Progress | null {
  if (SETTINGS_DUMP.test(text)) return null;
  const losses = readLosses(text);
  const bar = barOf(text);
  const epoch = countAt(EPOCH, text) ?? countAt(YOLO_EPOCH, text);
  const hasLoss = losses.terms.length > 0 || losses.validation !== null;
  const named = countAt(GLOBAL_STEP, text) ?? bar ?? countAt(STEP, text);
  const step = named ?? (epoch || hasLoss ? fractionAfter(epoch, text) : null);
  const isCounted = step?.total != null || epoch?.total != null || STARTS_WITH_COUNTER.test(text);
  if (!bar && !isCounted && !(hasLoss && (step || epoch || looksMeasured(losses)))) return null;
  return {
    activity: activityOf(text, losses, bar),
    step: step?.value ?? null,
    totalSteps: step?.total ?? null,
    epoch: epoch?.value ?? null,
    totalEpochs: epoch?.total ?? null,
    isBar: bar !== null,
    losses,
    rank: rankNamedIn(text),
  };
}
