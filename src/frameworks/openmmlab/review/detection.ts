// MMDetection 2.x and 3.x, and MMYOLO: from a config to the annotations of each split, and the checks on its heads.
import { dirname } from "node:path";
import type { Finding } from "../../../causes/finding.js";
import type { Config } from "../../../config/config.js";
import type { ConfigNode } from "../../../config/node.js";
import { joinPath } from "../../../config/source.js";
import type { DatasetSpec } from "../../../dataset/spec.js";
import { combined, notChecked, problem, type Review, type ReviewOptions, settingOf } from "../../review.js";
import { DatasetClasses } from "../config/dataset-class.js";
import { type SplitDataset, splitValue, transformOf } from "../config/splits.js";
import {
  type CountedHead,
  headCountFindings,
  namingFindings,
  splitAgreementFindings,
  splitClasses,
} from "./classes.js";
import { dataPath } from "./paths.js";
import type { ReviewedSplit } from "./segmentation-masks.js";
import { customTransform } from "./transforms.js";

// The heads that classify objects. Those for proposals, semantics and identities count other things.
const CLASSIFIES =
  /^model\.(?:detector\.)?(?:roi_head\.)?(?:pts_)?(?:bbox|mask|mask_iou|point)_head(?:\.\d+|\.head_module)?$/;
// These match text, so their class count is a number of tokens.
const GROUNDS_TEXT = /GroundingDINO|VLFusion|YOLOWorld/;

export function detectionHeads(root: ConfigNode): CountedHead[] {
  return [...root.get("model").walk()].flatMap((head) => {
    const node = head.get("num_classes");
    const classes = node.integer();
    const isExempt = GROUNDS_TEXT.test(head.type ?? "") || head.get("class_agnostic").flag(false) !== false;
    return CLASSIFIES.test(head.key) && classes !== undefined && !isExempt ? [{ node, classes }] : [];
  });
}

function annotationFile({ split }: ReviewedSplit): string | null | undefined {
  return dataPath(split, splitValue(split, "ann_file"));
}

/** The spec, or why there is none. */
function specOf(
  part: ReviewedSplit,
  head: CountedHead | undefined,
  train: ReviewedSplit | undefined,
): DatasetSpec | string {
  const { split, type, classes } = part;
  if (!type || type.customLoader)
    return `firstfault does not know how ${split.node.type ?? "its dataset"} reads labels`;
  const prefixKey = split.isEngine ? `data_prefix.${type.layout === "coco" ? "img" : "sub_data_root"}` : "img_prefix";
  const file = annotationFile(part);
  const prefix = dataPath(split, splitValue(split, prefixKey));
  if (!file || prefix === undefined) return "its paths are unknown or remote";
  const common = {
    name: split.name,
    role: split.role,
    origin: splitValue(split, "ann_file").origin,
    // Without the names, it is unknown which categories become labels.
    customTransform: customTransform(split) ?? (classes.names ? undefined : classes.node.key),
    classNames: settingOf(classes.node, classes.names),
    classes: head ? settingOf(head.node, head.classes) : null,
  };
  if (type.layout === "coco") {
    const withMasks = split.role === "train" && transformOf(split, "LoadAnnotations")?.get("with_mask").flag() === true;
    const trainFile = (split.role !== "train" && train?.type?.layout === "coco" && annotationFile(train)) || undefined;
    return { ...common, kind: "coco", file, imageDir: prefix, withMasks, trainFile };
  }
  const under = (key: string, fallback: string): string =>
    joinPath(prefix ?? dirname(dirname(dirname(file))), split.node.get(key).text() ?? fallback);
  const [annotations, imageDir] = [under("ann_subdir", "Annotations"), under("img_subdir", "JPEGImages")];
  return { ...common, kind: "voc", annotations, imageDir, stemFile: file };
}

/** The evaluator names its annotation file apart from the dataset, and keeps a base's when only the dataset's is set. */
function evaluatorFindings(root: ConfigNode, parts: ReviewedSplit[]): Finding[] {
  const [val, ...more] = parts.filter(({ split }) => split.role === "val");
  const evaluator = root.get("val_evaluator");
  const [scored, loaded] = [evaluator.get("ann_file").text(), val && annotationFile(val)];
  const plain = (path: string): string => path.replace(/(?:^|(?<=\/))\.?\/+/g, "");
  if (!val || more.length > 0 || evaluator.type !== "CocoMetric" || val.type?.layout !== "coco") return [];
  if (!scored || !loaded || plain(scored) === plain(loaded)) return [];
  return [
    problem({
      rule: "evaluator-annotations-differ",
      severity: "warning",
      message: `validation loads ${loaded}, but is scored against ${scored}`,
      at: [evaluator.get("ann_file"), val.split.node.get("ann_file")],
      fix: `set val_evaluator.ann_file to ${loaded}`,
    }),
  ];
}

export async function reviewDetection(config: Config, splits: SplitDataset[], options: ReviewOptions): Promise<Review> {
  const { root } = config;
  const types = new DatasetClasses(config, "mmdet", options.readsFiles);
  const parts: ReviewedSplit[] = [];
  for (const split of splits) {
    const type = await types.of(split.node);
    parts.push({ split, type, classes: splitClasses(split, type, options) });
  }
  const heads = detectionHeads(root);
  const [smallest] = heads.toSorted((a, b) => a.classes - b.classes);
  const [train, val] = ["train", "val"].map((role) => parts.find(({ split }) => split.role === role));
  // A panoptic dataset also names the stuff classes, which no object head predicts.
  const namesObjects = train?.type !== undefined && !train.type.customLoader;
  const hasHook = root
    .get("custom_hooks")
    .each()
    .some((hook) => hook.type === "NumClassCheckHook");
  const isUnseen = train !== undefined && !train.type && !/Panoptic/.test(train.split.node.type ?? "");
  const counts = headCountFindings(heads, namesObjects || isUnseen ? train.classes : undefined, hasHook);
  const findings = [
    ...counts.map((finding): Finding => (isUnseen ? { ...finding, severity: "warning" } : finding)),
    ...(heads.length > 0 ? splitAgreementFindings(train?.classes, val?.classes) : []),
    ...parts.flatMap(({ split, type }) => namingFindings(split, type, options)),
    ...evaluatorFindings(root, parts),
  ];
  const reviews = parts.map((part): Partial<Review> => {
    const spec = specOf(part, smallest, train);
    return typeof spec === "string"
      ? { findings: [notChecked(part.split.name, spec, part.split.node)] }
      : { specs: [spec] };
  });
  return combined([{ findings }, ...reviews]);
}
