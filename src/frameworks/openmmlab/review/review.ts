import type { Config } from "../../../config/config.js";
import type { ConfigNode } from "../../../config/node.js";
import { combined, foreignConfig, notChecked, type Review, type ReviewOptions } from "../../review.js";
import { type SplitDataset, splitDatasets, type Task, taskOf } from "../config/splits.js";
import { reviewDetection } from "./detection.js";
import { missingFileFindings } from "./paths.js";
import { reviewPoints } from "./points.js";
import { reviewSegmentation } from "./segmentation.js";

type Reviewer = (config: Config, splits: SplitDataset[], options: ReviewOptions) => Partial<Review> | Promise<Review>;

const REVIEWERS: Record<Task, Reviewer> = {
  segmentation: reviewSegmentation,
  detection: reviewDetection,
  points: reviewPoints,
  other: ({ root }) => ({
    findings: [notChecked("the data", "this is no config for segmentation, detection or point clouds", root)],
  }),
};

const SECTION =
  /^(?:model|data|optim_wrapper|(?:train|val|test)_(?:dataloader|pipeline|cfg)|(?:log|lr)_config|default_hooks)$/;

/** A script has a `model` too, but it is no dict. Behind a base that was not found, anything may be set. */
function isOpenMMLab(root: ConfigNode): boolean {
  const isSection = (node: ConfigNode): boolean =>
    SECTION.test(node.key) && node.children().some(({ isDict }) => isDict);
  const isComponent = (node: ConfigNode): boolean => node.each().some(({ type }) => type !== undefined);
  return !root.get("default_scope").isAbsent || root.children().some((node) => isSection(node) || isComponent(node));
}

export async function reviewOpenMMLab(config: Config, options: ReviewOptions): Promise<Review> {
  if (options.readsFiles && !isOpenMMLab(config.root)) {
    return foreignConfig("it sets no model, data or schedule", config.root);
  }
  const splits = splitDatasets(config.root);
  const task = taskOf(config.root, splits);
  const lacksData = task !== "other" && splits.length === 0;
  return combined([
    await REVIEWERS[task](config, splits, options),
    { findings: lacksData ? [notChecked("the data", "the config names no dataset", config.root)] : [] },
    { findings: options.readsFiles ? missingFileFindings(config.root) : [] },
  ]);
}
