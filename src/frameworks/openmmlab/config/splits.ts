import type { ConfigNode } from "../../../config/node.js";

export type Role = "train" | "val" | "test";

/** One dataset of a split, with its wrappers taken off. */
export interface SplitDataset {
  role: Role;
  /** "the train split", or "part 2 of the train split". */
  name: string;
  node: ConfigNode;
  /** mmengine's `train_dataloader` rather than mmcv's `data.train`. */
  isEngine: boolean;
  /** Its own transforms and those of its wrappers, nested ones included. */
  transforms: ConfigNode[];
  /** Which item to take where mmcv's `img_dir` or `ann_file` is a list of several. */
  index: number;
}

export type Task = "segmentation" | "detection" | "points" | "other";

const ROLES: Role[] = ["train", "val", "test"];

function transformsIn(pipeline: ConfigNode): ConfigNode[] {
  if (pipeline.length() !== undefined) return pipeline.children().flatMap(transformsIn);
  if (pipeline.isUnset) return [];
  // Albu's inner transforms are Albumentations' own.
  return [pipeline, ...(pipeline.type === "Albu" || !pipeline.isDict ? [] : transformsIn(pipeline.get("transforms")))];
}

type Unwrapped = Pick<SplitDataset, "node" | "transforms" | "index">;

function unwrap(node: ConfigNode, outer: ConfigNode[]): Unwrapped[] {
  if (node.length() !== undefined) return node.children().flatMap((child) => unwrap(child, outer));
  if (!node.isDict) return node.isUnset ? [] : [{ node, transforms: outer, index: 0 }];
  const transforms = [...transformsIn(node.get("pipeline")), ...outer];
  const inner = node.children().find((child) => /^datasets?$/.test(child.path.at(-1) ?? "") && !child.text());
  if (inner) return unwrap(inner, transforms);
  const length = node.get("img_dir").length() ?? node.get("ann_file").length() ?? 1;
  return Array.from({ length }, (_, index) => ({ node, transforms, index }));
}

export function splitDatasets(root: ConfigNode): SplitDataset[] {
  const isEngine = ROLES.some((role) => root.get(`${role}_dataloader.dataset`).isDict);
  return ROLES.flatMap((role) => {
    const parts = unwrap(root.get(isEngine ? `${role}_dataloader.dataset` : `data.${role}`), []);
    return parts.map((part, index) => ({
      ...part,
      role,
      isEngine,
      name: `${parts.length > 1 ? `part ${index + 1} of ` : ""}the ${role} split`,
    }));
  });
}

/** A dataset's key, or the item of it that belongs to this part. */
export function splitValue({ node, index }: SplitDataset, key: string): ConfigNode {
  const value = node.get(key);
  return value.length() === undefined ? value : value.child(String(index));
}

export function transformOf({ transforms }: SplitDataset, type: string): ConfigNode | undefined {
  return transforms.find((transform) => transform.type === type);
}

export function taskOf(root: ConfigNode, splits: readonly SplitDataset[]): Task {
  const scope = root.get("default_scope").text();
  const has = (node: ConfigNode, ...keys: string[]): boolean =>
    keys.some((key) => !node.get(key).isUnset && !node.get(key).isUnknown);
  const types = splits.flatMap(({ transforms }) => transforms.map((transform) => transform.type ?? ""));
  const isDet3D = splits.some(({ node }) => has(node, "info_path")) || has(root, "model.bbox_head.tasks");
  if (scope === "mmdet3d" || isDet3D || types.some((type) => /^LoadPoint|3D$/.test(type))) return "points";
  if (scope !== undefined && !/^mm(?:seg|det|yolo)$/.test(scope)) return "other";
  const model = root.get("model");
  if (scope === "mmseg" || has(model, "decode_head")) return "segmentation";
  if (scope !== undefined || has(model, "bbox_head", "roi_head", "mask_head")) return "detection";
  if (splits.some(({ node }) => has(node, "ann_dir", "data_prefix.seg_map_path"))) return "segmentation";
  return types.some((type) => type === "PackDetInputs") || (types.includes("LoadAnnotations") && !model.isDict)
    ? "detection"
    : "other";
}

/** The batch size of one GPU in training. */
export function batchSize(root: ConfigNode): ConfigNode {
  const keys = ["train_dataloader.batch_size", "data.train_dataloader.samples_per_gpu", "data.imgs_per_gpu"];
  return keys.map((key) => root.get(key)).find((node) => !node.isAbsent) ?? root.get("data.samples_per_gpu");
}
