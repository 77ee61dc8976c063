// The checks on MMSegmentation's heads and losses.
import { join } from "node:path";
import type { Finding } from "../../../causes/finding.js";
import type { Config } from "../../../config/config.js";
import type { ConfigNode } from "../../../config/node.js";
import { findPackage } from "../../../config/packages.js";
import { isFile, readSource } from "../../../config/source.js";
import { keyOf, problem } from "../../review.js";
import { batchSize, type SplitDataset } from "../config/splits.js";
import type { CountedHead } from "./classes.js";

export const DEFAULT_IGNORE_INDEX = 255;

export interface SegmentationHead extends CountedHead {
  head: ConfigNode;
  ignoreIndex: number | undefined;
  losses: ConfigNode[];
  /** It has one output channel. */
  isBinary: boolean;
  /** It lies within another head, as K-Net's do, and follows that one's settings. */
  isInner: boolean;
}

const HAS_SOFTMAX_BY_DEFAULT = /^(?:FCN|PSP|UPer|Segformer|\w*ASPP)Head$/;
const POOLS_TO_ONE_PIXEL = /^(?:PSPHead|UPerHead|ASPPHead|DepthwiseSeparableASPPHead)$/;

/** The heads that learn from the masks, or undefined if one of them is unknown. */
export function segmentationHeads(root: ConfigNode): SegmentationHead[] | undefined {
  const tops = ["decode_head", "auxiliary_head"].flatMap((key) => root.get("model").get(key).each());
  // STDCHead learns boundaries, which are two classes on any dataset.
  const dicts = tops.filter((top) => top.type !== "STDCHead").flatMap((top) => [...top.walk()]);
  const heads = dicts.filter((node) => tops.includes(node) || (node.isDict && /_head(?:\.\d+)?$/.test(node.key)));
  const counted = heads.filter((head) => !head.get("num_classes").isAbsent);
  if (counted.some((head) => head.get("num_classes").integer() === undefined)) return undefined;
  return counted.map((head) => {
    const node = head.get("num_classes");
    const count = node.integer() ?? 0;
    const losses = head.get("loss_decode").each();
    const isBinary = count === 1 || head.get("out_channels").integer() === 1;
    const ignoreIndex = head.get("ignore_index").integer(DEFAULT_IGNORE_INDEX);
    return { node, head, losses, ignoreIndex, isBinary, isInner: !tops.includes(head), classes: isBinary ? 2 : count };
  });
}

function usesSoftmax({ head, losses }: SegmentationHead): boolean {
  const isSoftmax = (loss: ConfigNode): boolean =>
    loss.type === "CrossEntropyLoss" && loss.get("use_sigmoid").flag(false) === false;
  return losses.some(isSoftmax) || (head.get("loss_decode").isAbsent && HAS_SOFTMAX_BY_DEFAULT.test(head.type ?? ""));
}

function channelFindings(entry: SegmentationHead): Finding[] {
  const { head, node } = entry;
  const channels = head.get("out_channels");
  const fix =
    "for two classes write num_classes=2; for one channel add out_channels=1 and use_sigmoid=True in the loss";
  if (entry.isBinary && usesSoftmax(entry)) {
    const message = `${keyOf(head)} has one channel and a softmax loss: label 0 gives a loss of exactly 0, and label 1 is out of range`;
    const at = [channels.integer() === 1 ? channels : node];
    return [
      problem({ rule: "one-channel-softmax", severity: "error", cause: "data.label-out-of-range", message, at, fix }),
    ];
  }
  // The heads that predict masks and classes apart use out_channels for the width of their features.
  const isFeatureWidth = (entry.losses.length === 0 && !usesSoftmax(entry)) || entry.isInner;
  if (isFeatureWidth || [undefined, 1, node.integer()].includes(channels.integer())) return [];
  const message = `${keyOf(channels)} must be 1 or equal num_classes`;
  return [problem({ rule: "out-channels-mismatch", severity: "error", message, at: [channels, node], fix })];
}

function weightFindings({ head, node, losses, isBinary }: SegmentationHead): Finding[] {
  const count = node.integer() ?? 0;
  const perPixel = losses.filter((loss) => !loss.get("loss_name").text()?.startsWith("loss_cls"));
  // MaskFormer classifies whole masks, and has one more class for "no object".
  const wanted: [ConfigNode, number][] = [
    ...perPixel.map((loss): [ConfigNode, number] => [loss.get("class_weight"), count]),
    ...(/Mask2?Former/.test(head.type ?? "")
      ? [[head.get("loss_cls.class_weight"), count + 1] as [ConfigNode, number]]
      : []),
  ];
  return wanted.flatMap(([weights, needed]) => {
    const length = weights.length();
    if (length === undefined || length === needed || isBinary) return [];
    const message = `${keyOf(weights)} has ${length} weights, but num_classes=${count} needs ${needed}`;
    const fix = `list ${needed} weights`;
    return [problem({ rule: "class-weight-length", severity: "error", message, at: [weights, node], fix })];
  });
}

function batchNormFindings(heads: readonly SegmentationHead[], root: ConfigNode): Finding[] {
  const batch = batchSize(root);
  const normalised = heads.find(({ head }) => {
    const scales = head.get("pool_scales");
    const poolsToOne = scales.isAbsent || scales.children().some((scale) => scale.integer() === 1);
    return (
      POOLS_TO_ONE_PIXEL.test(head.type ?? "") &&
      poolsToOne &&
      /^(?:Sync)?BN(?:2d)?$/.test(head.get("norm_cfg").type ?? "")
    );
  })?.head;
  if (batch.integer() !== 1 || !normalised) return [];
  const isSynced = normalised.get("norm_cfg").type === "SyncBN";
  return [
    problem({
      rule: "batch-norm-on-one-sample",
      severity: isSynced ? "note" : "error",
      cause: "model.batchnorm-single-sample",
      message: `${normalised.type} pools each image to one pixel, which batch norm refuses in a batch of one${isSynced ? "; SyncBN helps only on two or more GPUs" : ""}`,
      at: [batch, normalised.get("norm_cfg")],
      fix: `set ${batch.key} to 2 or more, or use norm_cfg=dict(type='GN', num_groups=32)`,
    }),
  ];
}

export function headFindings(heads: readonly SegmentationHead[], root: ConfigNode): Finding[] {
  return [...heads.flatMap(channelFindings), ...heads.flatMap(weightFindings), ...batchNormFindings(heads, root)];
}

/** Padding writes labels, so its value must be one that every head takes. */
export function paddingFindings(heads: readonly SegmentationHead[], root: ConfigNode, train: SplitDataset): Finding[] {
  const preprocessor = root.get("model.data_preprocessor");
  const pads = ["size", "size_divisor"].some((key) => !preprocessor.get(key).isUnset);
  const padders = train.transforms.filter(({ type }) => /^(?:Pad|RandomRotate|RandomMosaic)$/.test(type ?? ""));
  const varies = train.transforms.some((step) => step.type === "RandomRotate" || !step.get("ratio_range").isUnset);
  return [...(pads ? [preprocessor] : []), ...padders].flatMap((padder) => {
    const node = padder
      .get("seg_pad_val")
      .or(padder.get("pad_val").isDict ? padder.get("pad_val.seg") : padder.get("seg_pad_val"));
    const value = node.integer(DEFAULT_IGNORE_INDEX);
    const refusing = heads.find(
      ({ classes, ignoreIndex }) =>
        value !== undefined && ignoreIndex !== undefined && value !== ignoreIndex && (value >= classes || value < 0),
    );
    if (!refusing) return [];
    const ignoreIndex = refusing.head.get("ignore_index");
    return problem({
      rule: "pad-value-out-of-range",
      // Images of one size are never padded, so the default value may never be written.
      severity: varies || value !== DEFAULT_IGNORE_INDEX ? "error" : "warning",
      cause: "data.label-out-of-range",
      message: `padding writes the label ${value}, which is neither a class nor ${keyOf(ignoreIndex)} (${refusing.ignoreIndex})`,
      at: [node, ignoreIndex],
      fix: `set ${node.key} to ${refusing.ignoreIndex}`,
    });
  });
}

/** Some releases, 1.2.2 among them, look up every pixel's class weight, ignored pixels included. */
export function weightLookupFinding(heads: readonly SegmentationHead[], config: Config): Finding | undefined {
  const weights = heads
    .flatMap((head) => (head.isBinary ? [] : head.losses))
    .filter((loss) => loss.type === "CrossEntropyLoss" && loss.get("use_sigmoid").flag(false) === false)
    .map((loss) => loss.get("class_weight"))
    .filter((node) => node.length() === heads[0]?.classes || node.text() !== undefined);
  const folder = weights.length > 0 ? findPackage("mmseg", config.file) : undefined;
  const file = folder && join(folder, "models", "losses", "cross_entropy_loss.py");
  if (!file || !isFile(file) || !/^[^#\n]*class_weight\[cls\] for cls in label\b/m.test(readSource(file).text))
    return undefined;
  return problem({
    rule: "class-weight-with-ignored-pixels",
    severity: "warning",
    cause: "kernel.defect",
    message:
      "the installed MMSegmentation looks up a class weight for ignored and padded pixels too, which is out of range",
    at: weights,
    fix: `remove class_weight, or leave out the ignored labels where ${file} computes label_weights`,
  });
}
