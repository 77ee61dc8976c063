import type { Brief } from "../advice/diagnosis.js";
import type { Retry } from "../causes/evidence.js";
import type { Recurrence } from "../proof/recurrence/pattern.js";
import type { RankedCause, Reach } from "../verdict/results.js";

export interface ComparedRun extends Brief {
  reach: Reach | null;
  /** Every host that its logs show. */
  hosts: string[];
  /** The framework and the CUDA version, where its logs print them. */
  versions: string | null;
}

export interface Difference {
  key: string;
  /** One for each run, in their order. Null where a run's logs do not show it. */
  values: (string | null)[];
  /** Whether no failed run has the value of a run that finished. */
  setsFailuresApart: boolean;
}

/** The runs' losses at the same steps. */
export interface Overlay {
  steps: number[];
  /** For each run, its loss from each of those steps to the next. Null where it logged none. */
  losses: (number | "lost" | null)[][];
  /** The step from which they differ for good. */
  partAt: number | null;
  shareSteps: boolean;
}

export interface Comparison extends Omit<Recurrence, "evidence"> {
  schemaVersion: 1;
  runs: ComparedRun[];
  /** Best first, over all failed runs. Empty when their failures are unrelated. */
  causes: RankedCause[];
  retry: Retry | null;
  overlay: Overlay | null;
  differences: { environment: Difference[]; config: Difference[] };
  notes: string[];
}
