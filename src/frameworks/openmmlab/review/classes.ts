// The class names of a split, and the heads' class counts against them.
import type { Finding } from "../../../causes/finding.js";
import type { ConfigNode } from "../../../config/node.js";
import { isFile, readSource } from "../../../config/source.js";
import { counted, listed } from "../../../text/words.js";
import { keyOf, problem, type ReviewOptions, TOO_FEW_CLASSES } from "../../review.js";
import type { DatasetClass } from "../config/dataset-class.js";
import type { SplitDataset } from "../config/splits.js";

export interface SplitClasses {
  /** Where the names come from: the config, or the dataset's class. */
  node: ConfigNode;
  names: string[] | undefined;
  count: number | undefined;
  inConfig: boolean;
  isAssumed: boolean;
}

export interface CountedHead {
  /** The head's `num_classes`. */
  node: ConfigNode;
  /** How many labels it can tell apart. */
  classes: number;
}

function configuredNames({ node, isEngine }: SplitDataset): ConfigNode {
  return isEngine ? node.get("metainfo.classes") : node.get("classes").or(node.get("class_names"));
}

export function splitClasses(
  split: SplitDataset,
  type: DatasetClass | undefined,
  options: ReviewOptions,
): SplitClasses {
  const node = configuredNames(split);
  if (node.isUnset && type) {
    const { classes, classCount, isAssumed } = type;
    return { node: classes, names: classes.texts(), count: classCount, inConfig: false, isAssumed };
  }
  const file = node.text();
  const fromFile = file !== undefined && options.readsFiles && isFile(file);
  const names = fromFile ? readSource(file).text.replace(/\n$/, "").split("\n") : node.texts();
  return { node, names, count: names?.length ?? node.length(), inConfig: !node.isUnset, isAssumed: false };
}

/** Class names that are written in a way that the dataset does not take. */
export function namingFindings(split: SplitDataset, type: DatasetClass | undefined, options: ReviewOptions): Finding[] {
  const node = configuredNames(split);
  const text = node.text();
  if (text !== undefined && (options.readsFiles ? !isFile(text) : !/[./]/.test(text))) {
    const message = `the class names are the string "${text}", which is taken for the path of a file that does not exist`;
    const fix = `a single name needs its comma: ('${text}',)`;
    return [problem({ rule: "classes-not-a-list", severity: "error", message, at: [node], fix })];
  }
  const misplaced = split.isEngine ? split.node.get("metainfo.CLASSES").or(split.node.get("classes")) : undefined;
  if (!type || type.customLoader || !node.isAbsent || misplaced?.length() === undefined) return [];
  const message = `${misplaced.key} is not where this version looks for class names`;
  const fix = "write metainfo=dict(classes=(...)), in lower case";
  return [problem({ rule: "classes-misplaced", severity: "warning", message, at: [misplaced], fix })];
}

function described(heads: readonly CountedHead[]): string {
  return listed(heads.map(({ node }) => `${keyOf(node)} is ${node.integer()}`));
}

function disagreement(heads: readonly CountedHead[]): Finding[] {
  if (new Set(heads.map((head) => head.classes)).size < 2) return [];
  return [
    problem({
      rule: "heads-disagree",
      severity: "warning",
      cause: "data.label-out-of-range",
      message: `the heads learn from the same labels, but ${described(heads)}`,
      at: heads.map((head) => head.node),
      fix: "give every head the same num_classes",
    }),
  ];
}

/** `mustMatch`: the framework itself refuses a head with more classes than names. */
export function headCountFindings(
  heads: readonly CountedHead[],
  classes: SplitClasses | undefined,
  mustMatch = false,
): Finding[] {
  if (classes?.count === undefined) return disagreement(heads);
  const { count, node, isAssumed } = classes;
  const source = `${keyOf(node)} ${isAssumed ? "are" : "names"} ${isAssumed ? count : counted(count, "class", "classes")}`;
  const caveat = isAssumed ? ", unless the installed class was edited" : "";
  const finding = (wrong: CountedHead[], kind: Pick<Finding, "rule" | "severity" | "cause">): Finding[] => {
    if (wrong.length === 0) return [];
    const orName = classes.inConfig ? "" : ", or name your own classes in the dataset's settings";
    const fix = `set ${listed(wrong.map((head) => keyOf(head.node)))} to ${count}${orName}`;
    const at = [...wrong.map((head) => head.node), ...(isAssumed ? [] : [node])];
    return [problem({ ...kind, message: `${described(wrong)}, but ${source}${caveat}`, at, fix })];
  };
  const fewer = heads.filter((head) => head.classes < count);
  const more = heads.filter((head) => head.classes > count && head.node.integer() !== count);
  return [
    ...finding(fewer, { rule: TOO_FEW_CLASSES, severity: "error", cause: "data.label-out-of-range" }),
    ...finding(more, {
      rule: "head-too-many-classes",
      severity: mustMatch ? "error" : "warning",
      cause: "config.invalid",
    }),
  ];
}

/** Labels are positions in the list of names, so the splits must list the same. */
export function splitAgreementFindings(train: SplitClasses | undefined, val: SplitClasses | undefined): Finding[] {
  if (!train?.names || !val?.names || !(train.inConfig || val.inConfig)) return [];
  if (train.names.join("\n") === val.names.join("\n")) return [];
  return [
    problem({
      rule: "split-classes-differ",
      severity: "warning",
      message: `training and validation name different classes: ${keyOf(train.node)} against ${keyOf(val.node)}`,
      at: [train.node, val.node],
      fix: "give both datasets the same names, in the same order",
    }),
  ];
}
