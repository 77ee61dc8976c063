import type { Finding } from "../../../causes/finding.js";
import type { ConfigNode } from "../../../config/node.js";
import { isFile, isFolder, joinPath } from "../../../config/source.js";
import { FILE_MISSING, isLocalPath, problem } from "../../review.js";
import type { SplitDataset } from "../config/splits.js";

/** A dataset's path joined to its `data_root`. Null when it is not set; undefined when it is unknown or remote. */
export function dataPath({ node: dataset }: SplitDataset, node: ConfigNode): string | null | undefined {
  if (node.isUnset) return null;
  const root = dataset.get("data_root");
  const [folder, path] = [root.isUnset ? "" : root.text(), node.text()];
  if (folder === undefined || path === undefined) return undefined;
  if (path === "" && /(?:ann_file|split)$/.test(node.key)) return null;
  const joined = joinPath(folder, path) || ".";
  const isRemote = ["backend_args", "file_client_args"].some(
    (key) => !/^(?:disk|local)$/.test(dataset.get(`${key}.backend`).text("disk") ?? ""),
  );
  return isLocalPath(joined) && !isRemote ? joined : undefined;
}

const NAMES_A_FILE =
  /^(?:load_from|resume_from|model\.(?:.*\.)?(?:pretrained|init_cfg\.checkpoint|class_weight)|val_evaluator\.(?:\d+\.)?ann_file)$/;

/** Weights and other single files that the config names. The datasets' own paths are tested by their scans. */
export function missingFileFindings(root: ConfigNode): Finding[] {
  const missing = [...root.walk()].filter((node) => {
    const path = NAMES_A_FILE.test(node.key) ? node.text() : undefined;
    // A name without an extension may be a model hub's.
    return (
      path !== undefined &&
      /\.\w+$/.test(path) &&
      !path.startsWith("~") &&
      isLocalPath(path) &&
      !isFile(path) &&
      !isFolder(path)
    );
  });
  if (missing.length === 0) return [];
  return [
    problem({
      rule: FILE_MISSING,
      severity: "error",
      cause: "data.missing-file",
      message:
        missing.length === 1
          ? `${missing[0]?.text()} does not exist`
          : `${missing.length} files that the config names do not exist`,
      at: missing,
      fix: "correct the path; a relative one starts from the working directory, not from the config",
    }),
  ];
}
