// Which checkpoint a config resumes from, and what its heads must look like in there.
import { join } from "node:path";
import type { ConfigNode } from "../../../config/node.js";
import { isFile, readSource } from "../../../config/source.js";
import type { ExpectedHead, Resumption } from "../../framework.js";
import { keyOf } from "../../review.js";
import { detectionHeads } from "./detection.js";
import { segmentationHeads } from "./segmentation-heads.js";

function expected(node: ConfigNode, layer: string, outputs: number): ExpectedHead {
  const tensor = `${node.path.slice(1, -1).join(".")}.${layer}.weight`;
  return { tensor, outputs, because: `${keyOf(node)} is ${node.integer()}`, at: node.origin };
}

function expectedHeads(root: ConfigNode): ExpectedHead[] {
  const forPixels = (segmentationHeads(root) ?? []).map(({ node, classes, isBinary }) =>
    expected(node, "conv_seg", isBinary ? 1 : classes),
  );
  const forObjects = detectionHeads(root).flatMap(({ node, classes }) => {
    const head = root.get(node.path.slice(0, -1).join("."));
    if (head.type === "FCNMaskHead") return expected(node, "conv_logits", classes);
    // An R-CNN's classifier has one more output, for the background.
    const isPlainRcnn = /^Shared\w+BBoxHead$/.test(head.type ?? "") && head.get("loss_cls").type !== "SeesawLoss";
    return isPlainRcnn ? expected(node, "fc_cls", classes + 1) : [];
  });
  return [...forPixels, ...forObjects];
}

function resumedFile(root: ConfigNode): string | undefined {
  if (root.get("resume").flag() !== true) return root.get("resume_from").text();
  const pointer = join(root.get("work_dir").text() ?? "", "last_checkpoint");
  return root.get("load_from").text() ?? (isFile(pointer) ? readSource(pointer).text.trim() : undefined);
}

export function resumptionOf(root: ConfigNode): Resumption {
  const from = resumedFile(root);
  return { from, weights: from ? undefined : root.get("load_from").text(), heads: expectedHeads(root) };
}
