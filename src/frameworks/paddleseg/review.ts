// PaddleSeg: from a config to the masks of each split, and the checks that its own start-up makes or lacks.
import type { Finding } from "../../causes/finding.js";
import type { Config } from "../../config/config.js";
import type { ConfigNode } from "../../config/node.js";
import { joinPath } from "../../config/source.js";
import { binaryIfOne } from "../../dataset/masks/labels.js";
import type { MaskSpec, Setting } from "../../dataset/spec.js";
import { listed } from "../../text/words.js";
import { combined, foreignConfig, notChecked, problem, type Review, type ReviewOptions, settingOf } from "../review.js";

const REQUIRED = ["batch_size", "iters", "train_dataset", "optimizer", "lr_scheduler", "loss", "model"];
const IGNORE_INDEX = 255;
const BUILTIN_CLASSES = new Map([
  ["Cityscapes", 19],
  ["PascalVOC", 21],
  ["ADE20K", 150],
  ["CocoStuff", 171],
  ["PascalContext", 60],
  ...["OpticDiscSeg", "DRIVE", "STARE", "HRF", "CHASEDB1", "EG1800", "SUPERVISELY", "PPHumanSeg14K"].map(
    (name): [string, number] => [name, 2],
  ),
]);
const STOCK_TRANSFORM =
  /^(?:Random(?:HorizontalFlip|VerticalFlip|PaddingCrop|CenterCrop|Noise|Blur|Rotation|ScaleAspect|Distort|Affine)|Resize(?:ByLong|ByShort|RangeScaling|StepScaling)?|LimitLong|Normalize|Padding|PaddingByAspectRatio|ScalePadding|AddEdgeLabel)$/;

function datasetClasses(dataset: ConfigNode): Setting<number> | null {
  const builtin = BUILTIN_CLASSES.get(dataset.type ?? "");
  const node = dataset.get("num_classes");
  return builtin === undefined ? settingOf(node, node.integer()) : settingOf(dataset.get("type"), builtin);
}

function lossesOf(root: ConfigNode): ConfigNode[] {
  return root
    .get("loss.types")
    .each()
    .flatMap((loss) => (loss.type === "MixedLoss" ? loss.get("losses").each() : [loss]));
}

function requiredFindings(root: ConfigNode): Finding[] {
  const missing = REQUIRED.filter((key) => root.get(key).isAbsent);
  if (missing.length === 0) return [];
  // A file without a model is a base for others; the first two keys may come from the command line.
  const isWhole = !missing.includes("model") && !missing.includes("train_dataset");
  const severity = isWhole && missing.some((key) => key !== "batch_size" && key !== "iters") ? "error" : "note";
  const message = `PaddleSeg needs ${listed(missing)} to train`;
  return [{ ...problem({ rule: "required-key-missing", severity, message, at: [] }), examples: [root.origin] }];
}

function classCountFindings(root: ConfigNode): Finding[] {
  const places = [root.get("model.num_classes"), root.get("train_dataset"), root.get("val_dataset")].flatMap(
    (node, index) => {
      const setting = index === 0 ? settingOf(node, node.integer()) : datasetClasses(node);
      return setting ?? [];
    },
  );
  if (new Set(places.map(({ value }) => value)).size < 2) return [];
  const said = places.map(({ key, value }) => `${key} ${key.endsWith("type") ? "has" : "is"} ${value}`);
  return [
    problem({
      rule: "class-count-mismatch",
      severity: "error",
      message: `the class counts differ: ${listed(said)}`,
      at: places.map(({ key }) => root.get(key)),
      fix: "give the model and both datasets the same num_classes",
    }),
  ];
}

function lossFindings(root: ConfigNode): Finding[] {
  const findings: Finding[] = [];
  const [types, coef] = [root.get("loss.types"), root.get("loss.coef")];
  if (![undefined, 1, coef.length()].includes(types.length()) && coef.length() !== undefined) {
    const message = `loss.types has ${types.length()} entries and loss.coef has ${coef.length()}`;
    const fix = "list one loss, or one for each coefficient";
    findings.push(problem({ rule: "loss-count-mismatch", severity: "error", message, at: [types, coef], fix }));
  }
  const classes = datasetClasses(root.get("train_dataset"))?.value;
  const ignored = root.get("train_dataset.ignore_index");
  for (const loss of lossesOf(root)) {
    const [weight, own] = [loss.get("weight"), loss.get("ignore_index")];
    if (loss.type === "CrossEntropyLoss" && classes !== undefined && ![undefined, classes].includes(weight.length())) {
      const message = `${weight.key} has ${weight.length()} weights for ${classes} classes`;
      findings.push(
        problem({
          rule: "class-weight-length",
          severity: "error",
          message,
          at: [weight],
          fix: `list ${classes} weights`,
        }),
      );
    }
    const wanted = ignored.integer(IGNORE_INDEX);
    if (wanted !== undefined && ![undefined, wanted].includes(own.integer())) {
      const message = `${own.key} is ${own.integer()}, but the dataset's is ${wanted}`;
      const fix = "give the dataset and every loss the same ignore_index";
      const severity = ignored.isAbsent ? "warning" : "error";
      findings.push(problem({ rule: "loss-ignore-index-mismatch", severity, message, at: [own, ignored], fix }));
    }
  }
  return findings;
}

/** PyYAML reads a number with an exponent and no dot as text. */
function textNumberFindings(root: ConfigNode): Finding[] {
  const at = ["lr_scheduler", "optimizer"]
    .flatMap((key) => [...root.get(key).walk()])
    .filter((node) => /^\d+(?:\.\d*)?e[-+]?\d+$/i.test(node.text() ?? ""));
  if (at.length === 0) return [];
  const message = `YAML reads ${at[0]?.text()} as text, not as a number`;
  return [
    problem({
      rule: "number-read-as-text",
      severity: "warning",
      message,
      at,
      fix: "write it with a dot and a sign, as in 1.0e-3",
    }),
  ];
}

function paddingFindings(root: ConfigNode): Finding[] {
  const dataset = root.get("train_dataset");
  const [classes, ignored] = [datasetClasses(dataset)?.value, dataset.get("ignore_index").integer(IGNORE_INDEX)];
  return dataset
    .get("transforms")
    .each()
    .filter(({ type }) => /^(?:RandomPaddingCrop|Padding|RandomRotation|RandomAffine)$/.test(type ?? ""))
    .flatMap((transform) => {
      const node = transform.get("label_padding_value");
      const value = node.integer(IGNORE_INDEX);
      if (value === undefined || classes === undefined || ignored === undefined || value === ignored || value < classes)
        return [];
      return problem({
        rule: "pad-value-out-of-range",
        severity: node.isAbsent ? "warning" : "error",
        cause: "data.label-out-of-range",
        message: `padding writes the label ${value}, which is neither a class nor the ignore_index (${ignored})`,
        at: [node],
        fix: `set ${node.key} to ${ignored}`,
      });
    });
}

function listingOf(dataset: ConfigNode): MaskSpec["listing"] | undefined {
  const [root, mode] = [dataset.get("dataset_root").text(), dataset.get("mode").text("train")?.toLowerCase()];
  if (root === undefined || mode === undefined) return undefined;
  const folders = (images: string, imageSuffix: string, masks: string, maskSuffix: string): MaskSpec["listing"] => ({
    kind: "folders",
    imageDir: joinPath(root, images),
    imageSuffix,
    maskDir: joinPath(root, masks),
    maskSuffix,
  });
  if (dataset.type === "Cityscapes") {
    return folders(`leftImg8bit/${mode}`, "_leftImg8bit.png", `gtFine/${mode}`, "_gtFine_labelTrainIds.png");
  }
  if (dataset.type === "ADE20K") {
    const folder = mode === "train" ? "training" : "validation";
    return folders(`images/${folder}`, ".jpg", `annotations/${folder}`, ".png");
  }
  const [file, separator] = [dataset.get(`${mode}_path`).text(), dataset.get("separator").text(" ")];
  return dataset.type === "Dataset" && file && separator ? { kind: "list", file, root, separator } : undefined;
}

function splitReview(root: ConfigNode, role: "train" | "val"): Partial<Review> {
  const dataset = root.get(`${role}_dataset`);
  if (dataset.isUnset) return {};
  const name = `the ${role} split`;
  const listing = listingOf(dataset);
  if (!listing)
    return {
      findings: [notChecked(name, `firstfault cannot tell where ${dataset.type || "it"} has its masks`, dataset)],
    };
  const losses = lossesOf(root).map((loss) => loss.type ?? "");
  const custom = dataset
    .get("transforms")
    .each()
    .find(({ type }) => !STOCK_TRANSFORM.test(type ?? ""));
  // Older releases let a model with fewer classes than its dataset start training.
  const outputs = root.get("model.num_classes");
  const counts = [datasetClasses(dataset), settingOf(outputs, outputs.integer())].flatMap((count) => count ?? []);
  const [classes = null] = counts.toSorted((a, b) => a.value - b.value);
  const spec: MaskSpec = {
    kind: "masks",
    name,
    role,
    origin: dataset.get(`${role}_path`).or(dataset.get("dataset_root")).origin,
    customTransform: custom && (custom.type ?? custom.key),
    listing,
    loadsFirstPage: true,
    // One channel with a binary loss takes the labels 0 and 1.
    classes: losses.includes("BCELoss") ? binaryIfOne(classes) : classes,
    ignoreIndex: dataset.get("ignore_index").integer(IGNORE_INDEX) ?? null,
    reduceZeroLabel: dataset.type === "ADE20K" || undefined,
    multiLabel:
      losses.some((type) => type.startsWith("MultiLabel")) || custom?.type === "AddMultiLabelAuxiliaryCategory",
  };
  return { specs: [spec] };
}

export function reviewPaddleSeg({ root }: Config, { readsFiles }: ReviewOptions): Review {
  const components = [...REQUIRED, "val_dataset"].map((key) => root.get(key));
  if (readsFiles && root.get("iters").isAbsent && !components.some((node) => node.type !== undefined)) {
    return foreignConfig("it names no model, dataset or optimizer by type", root);
  }
  const findings = [
    ...(readsFiles ? requiredFindings(root) : []),
    ...[classCountFindings, lossFindings, textNumberFindings, paddingFindings].flatMap((check) => check(root)),
  ];
  return combined([{ findings }, splitReview(root, "train"), splitReview(root, "val")]);
}
