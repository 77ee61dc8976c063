import type { Evidence } from "../causes/evidence.js";
import type { Finding } from "../causes/finding.js";
import type { Config } from "../config/config.js";
import type { DatasetResult } from "../dataset/result.js";
import type { DatasetSpec } from "../dataset/spec.js";

/** What a check of the config, the data, the environment or other runs adds to a verdict. */
export interface Proof {
  evidence?: Evidence[];
  findings?: Finding[];
  /** For the reader: how two configs differ, say, or why a question stays open. */
  notes?: string[];
  next?: string[];
  /** Whether it is the very rerun that would otherwise be the next step. */
  isRerun?: true;
  basis?: Basis;
}

/** What a proof rested on, for a report to show. The config still holds its secrets. */
export interface Basis {
  /** As the run had it. */
  config: Config;
  secrets: string[];
  scans: { spec: DatasetSpec; result: DatasetResult }[];
}
