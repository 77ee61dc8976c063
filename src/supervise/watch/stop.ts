import type { WatcherNote } from "../../runs/format.js";
import type { JobProcess } from "../job/processes.js";

/** A watcher's decision to end the job. */
export interface Stop {
  observation: WatcherNote;
  /** SIGKILL where a handler that saves on SIGTERM would write a worthless state over a good one. */
  signal: "SIGTERM" | "SIGKILL";
  /** Whether a checkpoint that is being written is finished first. */
  waitsForSave: boolean;
}

export interface RunningJob {
  processes(): JobProcess[];
  stop(stop: Stop): void;
  ended: AbortSignal;
}
