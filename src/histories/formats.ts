import { basename, join } from "node:path";
import type { History } from "../series/history.js";
import { openFileSource } from "../text/byte-source.js";
import { statOf } from "../text/files.js";

export interface HistoryFile {
  /** For MLflow, the run's folder. */
  file: string;
  format: History["format"];
  /** The argument that it came from. */
  root: string;
}

const NAMES: [History["format"], RegExp][] = [
  ["tensorboard", /\.tfevents\b(?!.*\.(?:gz|zip|profile-empty)$)/],
  ["wandb", /\.wandb$/],
  ["trainer-state", /trainer_state.*\.json$/],
  ["csv", /^(?:metrics|results).*\.csv$/],
  ["mmengine", /^scalars\.json$/],
];

export const formatByName = (name: string): History["format"] | undefined =>
  NAMES.find(([, pattern]) => pattern.test(name))?.[0];

/** Any script may write a results.csv. */
function hasLossColumn(file: string): boolean {
  const source = openFileSource(file);
  const [header = ""] = source
    .read(0, 1 << 16)
    .toString()
    .split("\n");
  source.close();
  return /(?:^|,)\W{0,40}(?:epoch|step)\W{0,40}(?:,|$)/.test(header) && /loss/i.test(header);
}

export function historyFormatOf(file: string): History["format"] | undefined {
  const format = formatByName(basename(file));
  return format === "csv" && !hasLossColumn(file) ? undefined : format;
}

export function isMlflowRun(folder: string): boolean {
  return statOf(join(folder, "meta.yaml")) !== undefined && statOf(join(folder, "metrics"))?.isDirectory() === true;
}
