// A report is plain data. Everything in it is redacted, and the renderers add only words of their own.

import type { Diagnosis } from "../advice/diagnosis.js";
import type { DatasetResult } from "../dataset/result.js";
import type { Row } from "../environment/rows.js";

/** Labelled facts, with where they were read. */
export interface Table {
  source: string;
  rows: Row[];
}

export interface Command {
  text: string;
  source: string;
}

/** A frame, or with `folded` the description of several that were left out. */
export interface StackEntry {
  text: string;
  source?: string;
  isOwn?: boolean;
  folded?: number;
}

/**
 * - first: it had the first fault
 * - failed: it had another error of its own, or exited with one
 * - victim: its error only follows from the failure
 * - stopped: it printed no error, and a signal ended it
 * - quiet: it printed no error
 * - unseen: it must exist, but the logs show nothing of it
 */
export type LaneRole = "first" | "failed" | "victim" | "stopped" | "quiet" | "unseen";

export interface Lane {
  rank: number;
  host: string | null;
  role: LaneRole;
  /** Its place in the fall: 0 for the first fault, then as the errors were printed. Null if it did not fall. */
  turn: number | null;
  /** What it printed. */
  said: string | null;
  /** How its launcher says that it ended. */
  exit: string | null;
  step: number | null;
}

export interface Curve {
  name: string;
  /** Lines stand in where steps are missing or start again with each epoch. */
  axis: "step" | "log line" | "report";
  points: { x: number; value: number | null; label: string }[];
  faultAt: number | null;
}

export interface ExcerptLine {
  line: number | null;
  kind: "fault" | "evidence" | "context" | "progress";
  rank: number | null;
  text: string;
}

/** Lines of one file in their order. Those between them are not part of the report. */
export interface Excerpt {
  file: string;
  lines: ExcerptLine[];
}

export interface Thumbnail {
  file: string;
  caption: string;
  width: number;
  height: number;
  /** In base 64. */
  png: string;
  /** Where to look, when the offending pixels are too few to catch the eye. */
  ring: { x: number; y: number } | null;
}

export interface Report {
  version: string;
  diagnosis: Diagnosis;
  /** Of the first fault, outermost first. */
  stack: StackEntry[];
  nativeStack: StackEntry[];
  command: Command | null;
  environments: Table[];
  config: Table | null;
  lanes: Lane[];
  curves: Curve[];
  excerpts: Excerpt[];
  datasets: Pick<DatasetResult, "name" | "summary" | "distribution">[];
  thumbnails: Thumbnail[];
}
