import type { Series } from "./series.js";

/** What a trainer wrote down of one run, beside its log. */
export interface History {
  format: "tensorboard" | "trainer-state" | "wandb" | "csv" | "mmengine" | "mlflow";
  /** The file that stands for it, and all that it was read from. */
  file: string;
  files: string[];
  /** The folder that is this run's alone. */
  home: string;
  /** Milliseconds since 1970. */
  modified: number;
  series: Series;
  totalSteps: number | null;
  totalEpochs: number | null;
  /** Null where it does not say, as most formats never do. */
  end: { kind: "finished" | "failed" | "stopped"; text: string } | null;
}
