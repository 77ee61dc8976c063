import type { Finding } from "../causes/finding.js";

/** A file's format; "sharded", "torch-distributed", "folder" or "unknown"; or that of a framework's layout. */
export type CheckpointFormat = string;

/** What a checkpoint holds, as far as it could be read. */
export interface Checkpoint {
  path: string;
  format: CheckpointFormat;
  bytes: number;
  step: number | null;
  epoch: number | null;
  /** By the keys that lead to each, joined by dots: "state_dict.decode_head.conv_seg.weight". */
  tensors: Record<string, { shape: number[]; dtype: string }>;
}

export interface CheckpointReport {
  checkpoint: Checkpoint;
  findings: Finding[];
  /** The files that were opened. */
  files: string[];
}

export interface CheckpointOptions {
  /** Called as the reading goes on, with the file and the share of it that is done. */
  onProgress?: (file: string, fraction: number) => void;
}
