// What makes a cause more probable in an OpenMMLab config, without being wrong in itself.
import type { Evidence } from "../../causes/evidence.js";
import type { Config } from "../../config/config.js";
import { counted } from "../../text/words.js";
import { builtinDataset } from "./config/builtin-datasets.js";
import { splitDatasets } from "./config/splits.js";

/** Labels that nobody else has trained on are the usual reason for a bad index in a segmentation loss. */
function ownDatasetEvidence({ root }: Config): Evidence[] {
  const dataset = splitDatasets(root).find(({ role }) => role === "train")?.node;
  const classes = root.get("model.decode_head.num_classes");
  const isOwn = dataset?.type !== undefined && builtinDataset("mmseg", dataset.type)?.classes === undefined;
  if (!isOwn || classes.integer() === undefined) return [];
  const where = [{ ...classes.origin, text: `num_classes=${classes.integer()}` }];
  const because = `the config trains ${counted(classes.integer() ?? 0, "class", "classes")} on a custom dataset (${dataset.type}), whose masks the log does not show`;
  return [{ cause: "data.label-out-of-range", stance: "supports", strength: "possible", where, because }];
}

/** mmcv's single-process training moves the model to `gpu_ids[0]`, while some kernels launch on the current device. */
function deviceEvidence({ root }: Config): Evidence[] {
  const ids = root.get("gpu_ids");
  const id = ids.length() === 1 ? ids.get("0").integer() : undefined;
  if (!id) return [];
  return [
    {
      cause: "kernel.wrong-device",
      stance: "supports",
      strength: "possible",
      where: [{ ...ids.origin, text: `gpu_ids = [${id}]` }],
      because: `the config has gpu_ids = [${id}], so this single process trains on another GPU than cuda:0`,
      test: `run with CUDA_VISIBLE_DEVICES=${id} and gpu_ids = [0]; if the crash goes away, a kernel ran on the wrong GPU`,
    },
  ];
}

export function suspicionsIn(config: Config, isDataRead: boolean): Evidence[] {
  return [...(isDataRead ? [] : ownDatasetEvidence(config)), ...deviceEvidence(config)];
}
