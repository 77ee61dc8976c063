// MMSegmentation 0.x and 1.x: the checks between a config's datasets and its heads.
import type { Finding } from "../../../causes/finding.js";
import type { Config } from "../../../config/config.js";
import { listed } from "../../../text/words.js";
import { combined, type Hazard, keyOf, notChecked, problem, type Review, type ReviewOptions } from "../../review.js";
import { DatasetClasses } from "../config/dataset-class.js";
import { type SplitDataset, transformOf } from "../config/splits.js";
import { headCountFindings, namingFindings, splitAgreementFindings, splitClasses } from "./classes.js";
import {
  DEFAULT_IGNORE_INDEX,
  headFindings,
  paddingFindings,
  type SegmentationHead,
  segmentationHeads,
  weightLookupFinding,
} from "./segmentation-heads.js";
import { argument, maskReview, type ReviewedSplit, reducesZero } from "./segmentation-masks.js";
import { customTransform } from "./transforms.js";

function reductionFindings(part: ReviewedSplit): Finding[] {
  const { node, isEngine, role } = part.split;
  const own = transformOf(part.split, "LoadAnnotations")?.get("reduce_zero_label");
  const [inTransform, inDataset] = [own?.flag(isEngine ? undefined : false), argument(part, "reduce_zero_label")];
  if (!own || inTransform === undefined || typeof inDataset !== "boolean" || inTransform === inDataset) return [];
  if (!isEngine && role !== "train") return [];
  const [yes, no] = inTransform ? ["LoadAnnotations", "the dataset"] : ["the dataset", "LoadAnnotations"];
  const outcome = isEngine ? "which fails an assertion" : "so training and evaluation number the classes differently";
  const configured = node.get("reduce_zero_label");
  return [
    problem({
      rule: "reduce-zero-label-mismatch",
      severity: isEngine && role !== "test" && !(configured.isAbsent && part.type?.isAssumed) ? "error" : "warning",
      message: `reduce_zero_label is on in ${yes} and off in ${no}, ${outcome}`,
      at: [own, configured],
      fix: "give both the same reduce_zero_label",
    }),
  ];
}

function selectionFindings(part: ReviewedSplit): Finding[] {
  const { split, type, classes } = part;
  if (!type || type.customLoader) return [];
  const all = type.classes.texts();
  const foreign = all && classes.inConfig ? (classes.names ?? []).filter((name) => !all.includes(name)) : [];
  if (foreign.length > 0) {
    const message = `${split.node.type} takes only a subset of its own classes, and lacks ${listed(foreign.slice(0, 5))}`;
    const fix = `use type='${split.isEngine ? "BaseSegDataset" : "CustomDataset"}', which takes any names`;
    return [problem({ rule: "classes-not-a-subset", severity: "error", message, at: [classes.node], fix })];
  }
  const palette = split.node.get("metainfo.palette").or(type.palette);
  const [colours = 0, count] = [palette.length(), classes.count];
  const selects = classes.inConfig && !type.classes.isUnset;
  if (!split.isEngine || colours === 0 || count === undefined || colours === count || (selects && colours > count))
    return [];
  const message = `the palette has ${colours} colours for ${count} classes`;
  const fix = "list one colour for each class, or leave the palette out";
  return [problem({ rule: "palette-length", severity: "error", message, at: [palette, classes.node], fix })];
}

/** The values in a file that reach the loss as `label`. */
function rawValuesOf(label: number, train: ReviewedSplit): number[] {
  if (reducesZero(train) !== true) return [label];
  return label === DEFAULT_IGNORE_INDEX ? [0, label] : [label + 1];
}

function ignoreHazards(heads: readonly SegmentationHead[], train: ReviewedSplit): Hazard[] {
  const [main] = heads;
  const label = main?.ignoreIndex;
  if (!main || label === undefined) return [];
  const others = heads.filter(
    ({ ignoreIndex, isInner }) => ignoreIndex !== undefined && ignoreIndex !== label && !isInner,
  );
  if (others.length === 0) return [];
  const finding = problem({
    rule: "ignore-index-mismatch",
    severity: "warning",
    cause: "data.label-out-of-range",
    message: `${keyOf(main.head)} ignores the label ${label}, but ${listed(others.map(({ head }) => keyOf(head)))} does not`,
    at: [main, ...others].map(({ head }) => head.get("ignore_index")),
    fix: "give every head the same ignore_index",
  });
  return [{ finding, rawValues: others.some(({ classes }) => label >= classes) ? rawValuesOf(label, train) : [] }];
}

function datasetIgnoreFindings([main]: readonly SegmentationHead[], { split }: ReviewedSplit): Finding[] {
  const node = split.node.get("ignore_index");
  const label = node.integer();
  if (label === undefined || main?.ignoreIndex === undefined || label === main.ignoreIndex) return [];
  const message = `the dataset's ignore_index (${label}) never reaches the loss, which ignores ${main.ignoreIndex}`;
  const at = [node, main.head.get("ignore_index")];
  return [
    problem({
      rule: "dataset-ignore-index",
      severity: "warning",
      message,
      at,
      fix: `set ignore_index=${label} in every head`,
    }),
  ];
}

function trainingReview(
  config: Config,
  heads: SegmentationHead[],
  train: ReviewedSplit,
  options: ReviewOptions,
): Partial<Review> {
  const lookup = options.readsFiles ? weightLookupFinding(heads, config) : undefined;
  return {
    findings: [...paddingFindings(heads, config.root, train.split), ...datasetIgnoreFindings(heads, train)],
    hazards: [
      ...ignoreHazards(heads, train),
      ...(lookup
        ? [{ finding: lookup, rawValues: rawValuesOf(heads[0]?.ignoreIndex ?? DEFAULT_IGNORE_INDEX, train) }]
        : []),
    ],
  };
}

export async function reviewSegmentation(
  config: Config,
  splits: SplitDataset[],
  options: ReviewOptions,
): Promise<Review> {
  const types = new DatasetClasses(config, "mmseg", options.readsFiles);
  const parts: ReviewedSplit[] = [];
  for (const split of splits) {
    const type = await types.of(split.node);
    parts.push({ split, type, classes: splitClasses(split, type, options) });
  }
  const heads = segmentationHeads(config.root);
  const [train, val] = ["train", "val"].map((role) => parts.find(({ split }) => split.role === role));
  // An open-vocabulary model learns one set of classes and is tested on another.
  const isOpenVocabulary = !config.root.get("model.text_encoder").isAbsent;
  const isRemapped = train && (customTransform(train.split) ?? train.type?.customLoader) !== undefined;
  const counts = headCountFindings(heads ?? [], isOpenVocabulary ? undefined : train?.classes);
  const findings = [
    ...counts.map((finding): Finding => (isRemapped ? { ...finding, severity: "warning" } : finding)),
    ...headFindings(heads ?? [], config.root),
    ...(heads?.length === 0 ? [notChecked("the model", "no head has a num_classes", config.root.get("model"))] : []),
    ...(isOpenVocabulary ? [] : splitAgreementFindings(train?.classes, val?.classes)),
    ...parts.flatMap((part) => [
      ...namingFindings(part.split, part.type, options),
      ...selectionFindings(part),
      ...reductionFindings(part),
    ]),
  ];
  return combined([
    { findings },
    train && heads ? trainingReview(config, heads, train, options) : {},
    ...parts.map((part) => maskReview(part, isOpenVocabulary ? [] : heads, options)),
  ]);
}
