// MMSegmentation 0.x and 1.x: from a dataset in a config to the masks that it reads, and how it reads them.
import type { Finding } from "../../../causes/finding.js";
import { binaryIfOne } from "../../../dataset/masks/labels.js";
import { inferSuffixes, type Suffixes } from "../../../dataset/masks/suffixes.js";
import type { MaskSpec } from "../../../dataset/spec.js";
import { notChecked, problem, type Review, type ReviewOptions, settingOf } from "../../review.js";
import type { DatasetClass } from "../config/dataset-class.js";
import { type SplitDataset, splitValue, transformOf } from "../config/splits.js";
import type { SplitClasses } from "./classes.js";
import { dataPath } from "./paths.js";
import { DEFAULT_IGNORE_INDEX, type SegmentationHead } from "./segmentation-heads.js";
import { customTransform, resizesBoth } from "./transforms.js";

export interface ReviewedSplit {
  split: SplitDataset;
  /** Undefined for a class whose source was not found. */
  type: DatasetClass | undefined;
  classes: SplitClasses;
}

/** A constructor's argument: from the config, or else from the class. */
export function argument({ split, type }: ReviewedSplit, key: string): unknown {
  const node = split.node.get(key);
  return node.isAbsent ? type?.defaults.get(key) : node.value;
}

/** In 0.x, training obeys the transform alone, and evaluation the dataset alone. In 1.x the transform follows. */
export function reducesZero(part: ReviewedSplit): unknown {
  const own = transformOf(part.split, "LoadAnnotations")?.get("reduce_zero_label");
  if (!part.split.isEngine && part.split.role === "train") return own?.isUnset === false ? own.value : false;
  return argument(part, "reduce_zero_label") ?? own?.value ?? false;
}

// What the base classes take. Any other key feeds code of the dataset's own.
const BASE_ARGUMENT =
  /^(?:type|pipeline|data_root|data_prefix|img_dir|ann_dir|ann_file|split|\w+_suffix|classes|palette|metainfo|test_mode|ignore_index|reduce_zero_label|\w+_args|gt_seg_map_loader_cfg|filter_cfg|indices|serialize_data|lazy_init|max_refetch|_scope_)$/;

/** Names in the config select from the names of a class that has its own. The others are ignored. */
function labelMapOf({ type, classes }: ReviewedSplit): Record<number, number> | undefined {
  const [all, chosen] = [type?.classes.texts(), classes.inConfig ? classes.names : undefined];
  if (!all || !chosen || all.join("\n") === chosen.join("\n") || chosen.some((name) => !all.includes(name)))
    return undefined;
  return Object.fromEntries(
    all.map((name, id) => [id, chosen.includes(name) ? chosen.indexOf(name) : DEFAULT_IGNORE_INDEX]),
  );
}

function suffixesOf(
  part: ReviewedSplit,
  imageDir: string,
  maskDir: string | null,
  options: ReviewOptions,
): Suffixes | undefined {
  if (part.type?.customLoader) return undefined;
  const seen = !part.type && maskDir !== null && options.readsFiles ? inferSuffixes(imageDir, maskDir) : undefined;
  const imageSuffix = argument(part, "img_suffix") ?? seen?.imageSuffix;
  const maskSuffix = argument(part, "seg_map_suffix") ?? seen?.maskSuffix;
  return typeof imageSuffix === "string" && typeof maskSuffix === "string" ? { imageSuffix, maskSuffix } : undefined;
}

/** Where the masks lie, or why that cannot be told. */
function listingOf(part: ReviewedSplit, options: ReviewOptions): MaskSpec["listing"] | string {
  const { split } = part;
  const keys = split.isEngine
    ? ["data_prefix.img_path", "data_prefix.seg_map_path", "ann_file"]
    : ["img_dir", "ann_dir", "split"];
  const [imageDir, maskDir, stemFile] = keys.map((key) => dataPath(split, splitValue(split, key)));
  const leavesPipelineOut = split.transforms.length === 0 && split.role !== "test";
  const loadsMasks =
    transformOf(split, "LoadAnnotations") || leavesPipelineOut || (!split.isEngine && split.role === "val");
  if (imageDir === undefined || maskDir === undefined || stemFile === undefined)
    return "its paths are unknown or remote";
  if (!loadsMasks && split.role === "train" && !customTransform(split)) return "its pipeline has no LoadAnnotations";
  const suffixes = imageDir === null ? undefined : suffixesOf(part, imageDir, maskDir, options);
  if (imageDir === null || !suffixes) {
    return maskDir === null
      ? `firstfault cannot tell how ${split.node.type ?? "its dataset"} finds its masks`
      : { kind: "bare", path: maskDir };
  }
  const masks = loadsMasks || split.role === "train" ? maskDir : null;
  return { kind: "folders", imageDir, maskDir: masks, ...suffixes, ...(stemFile && { stemFile }) };
}

/** What may change the labels between the file and the loss, in a way that firstfault cannot follow. */
function interference(part: ReviewedSplit, listing: MaskSpec["listing"]): string | undefined {
  const { split, type, classes } = part;
  const selectsUnseen = classes.inConfig && type?.classes.isUnset === false && !(type.classes.texts() && classes.names);
  const hasOwnArguments = !type && split.node.children().some(({ path }) => !BASE_ARGUMENT.test(path.at(-1) ?? ""));
  const isOpaque =
    listing.kind === "bare" || selectsUnseen || hasOwnArguments || typeof reducesZero(part) !== "boolean";
  return customTransform(split) ?? (isOpaque ? (type?.customLoader ?? split.node.type ?? split.node.key) : undefined);
}

/** Even a plain subclass renumbers: where the config selects among its names, or in 1.x where it reduces zero. */
function renumbering({ split, type, classes }: ReviewedSplit, count: number | undefined): MaskSpec["mayRenumber"] {
  const by = split.node.type;
  if (type || by === undefined || count === undefined) return undefined;
  if (classes.inConfig) return { by, upTo: DEFAULT_IGNORE_INDEX - 1 };
  const isStated = [split.node, transformOf(split, "LoadAnnotations")].some(
    (node) => node?.get("reduce_zero_label").isUnset === false,
  );
  return !isStated && (split.isEngine || split.role !== "train") ? { by, upTo: count } : undefined;
}

function unseenClassFindings({ split, type }: ReviewedSplit, { customTransform }: MaskSpec): Finding[] {
  if (type || customTransform || split.node.type === undefined) return [];
  const base = split.isEngine ? "BaseSegDataset" : "CustomDataset";
  return [
    problem({
      rule: "dataset-class-unknown",
      severity: "note",
      cause: null,
      message: `the source of ${split.node.type} was not found, so it is taken to read masks as ${base} does`,
      at: [split.node.get("type")],
      fix: "if it does more, run this in the environment and the folder that training starts in",
    }),
  ];
}

export function maskReview(
  part: ReviewedSplit,
  heads: readonly SegmentationHead[] | undefined,
  options: ReviewOptions,
): Partial<Review> {
  const { split, classes } = part;
  const listing = listingOf(part, options);
  if (typeof listing === "string") return { findings: [notChecked(split.name, listing, split.node)] };
  const [smallest] = (heads ?? []).toSorted((a, b) => a.classes - b.classes);
  const losses = (heads ?? []).flatMap((head) =>
    head.losses.length > 0 ? head.losses.map((loss) => loss.type) : [undefined],
  );
  const decoder = transformOf(split, "LoadAnnotations")?.get("imdecode_backend").text();
  const spec: MaskSpec = {
    kind: "masks",
    name: split.name,
    role: split.role,
    origin: split.node.get(split.isEngine ? "data_prefix" : "img_dir").origin,
    customTransform: interference(part, listing),
    listing,
    castsToByte: true,
    loadsFirstPage: decoder !== "tifffile",
    resizesBoth: split.role === "train" && resizesBoth(split),
    classes: smallest
      ? binaryIfOne(settingOf(smallest.node, smallest.node.integer() === 1 ? 1 : smallest.classes))
      : heads
        ? settingOf(classes.node, classes.count)
        : null,
    classNames: classes.names,
    ignoreIndex: heads?.[0] ? (heads[0].ignoreIndex ?? null) : DEFAULT_IGNORE_INDEX,
    reduceZeroLabel: reducesZero(part) === true,
    labelMap: labelMapOf(part),
    mayRenumber: renumbering(part, smallest?.classes),
    lossClampsLabels: losses.length > 0 && losses.every((type) => type === "DiceLoss" || type === "TverskyLoss"),
    decodedByOpenCv: decoder === "cv2",
  };
  return { specs: [spec], findings: unseenClassFindings(part, spec) };
}
