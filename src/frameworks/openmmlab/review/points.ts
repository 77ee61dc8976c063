// MMDetection3D and Det3D: from a config to the point clouds of each split, and the checks on its tasks.
import type { Finding } from "../../../causes/finding.js";
import type { Config } from "../../../config/config.js";
import type { ConfigNode } from "../../../config/node.js";
import type { PointCloudSpec } from "../../../dataset/spec.js";
import { combined, keyOf, notChecked, problem, type Review, type ReviewOptions, settingOf } from "../../review.js";
import { type SplitDataset, transformOf } from "../config/splits.js";
import { headCountFindings, splitClasses } from "./classes.js";
import { detectionHeads } from "./detection.js";
import { dataPath } from "./paths.js";

const DEFAULT_LOAD_DIM = 6;

/** Det3D's head counts a task's names, while its preprocessing slices the anchors by `num_class`. */
function taskFindings(root: ConfigNode): Finding[] {
  const tasks = root.get("model.bbox_head.tasks").each();
  const wrong = tasks.find((task) => {
    const [declared, named] = [task.get("num_class").integer(), task.get("class_names").length()];
    return declared !== undefined && named !== undefined && declared !== named;
  });
  if (!wrong) return [];
  const [declared, names] = [wrong.get("num_class"), wrong.get("class_names")];
  return [
    problem({
      rule: "task-class-count",
      severity: "error",
      message: `${keyOf(declared)} is ${declared.integer()}, but that task names ${names.length()}`,
      at: [declared, names],
      fix: `set num_class to ${names.length()}`,
    }),
  ];
}

function splitReview(split: SplitDataset, options: ReviewOptions): Partial<Review> {
  const { node, isEngine } = split;
  const isDet3D = !node.get("root_path").isAbsent;
  const info = node.get(isDet3D ? "info_path" : "ann_file");
  if (info.isUnset) return {};
  const loader = transformOf(split, "LoadPointsFromFile");
  const infoFile = isEngine ? dataPath(split, info) : info.text();
  const root = node.get(isDet3D ? "root_path" : "data_root").text("");
  if (!isDet3D && !loader) return { findings: [notChecked(split.name, "it loads no point clouds", node)] };
  if (!infoFile?.endsWith(".pkl") || root === undefined) {
    return { findings: [notChecked(split.name, "its info file is unknown or no pickle", node)] };
  }
  const classes = splitClasses(split, undefined, options);
  const dimensions = loader?.get("load_dim");
  const spec: PointCloudSpec = {
    kind: "points",
    name: split.name,
    role: split.role,
    origin: info.origin,
    infoFile,
    root,
    pointsPrefix: node.get(isEngine ? "data_prefix.pts" : "pts_prefix").text(),
    dimensions: dimensions ? settingOf(dimensions, dimensions.integer(DEFAULT_LOAD_DIM)) : null,
    classNames: settingOf(classes.node, classes.names),
  };
  return { specs: [spec] };
}

export function reviewPoints({ root }: Config, splits: SplitDataset[], options: ReviewOptions): Review {
  const train = splits.find(({ role }) => role === "train");
  // A second stage only refines boxes, and may have a single class.
  const heads = detectionHeads(root).filter(({ node }) => !node.key.includes("roi_head"));
  const counts = headCountFindings(heads, train && splitClasses(train, undefined, options));
  return combined([
    { findings: [...taskFindings(root), ...counts] },
    ...splits.map((split) => splitReview(split, options)),
  ]);
}
