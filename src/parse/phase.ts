import type { Phase } from "../causes/evidence.js";
import type { LogRecord } from "./record.js";
import type { Zone } from "./stacks/frame.js";

/** A loop that saves or validates is itself called from training, so the order matters. */
const PHASES: [Phase, Zone[]][] = [
  ["checkpoint", ["save"]],
  ["validation", ["evaluation"]],
  ["training", ["step", "backward"]],
];
/** These run for every batch, in training and in validation. */
const RUNS_A_BATCH: (Zone | null)[] = ["forward", "loss", "optimizer"];
const FETCHES_A_BATCH = /^(?:_next_data|__next__|fetch|_worker_loop)$/;
const SETS_UP = /^(?:__init__|load_state_dict)$/;
const TEARDOWN = /^(?:__del__|destroy_process_group|_exit_function|_shutdown_workers)$/;

/** The stack knows better than the last line of progress, which may be a whole logging interval old. */
export function phaseOf({ frames, moment, message }: LogRecord): Phase | null {
  const [fromStack] =
    PHASES.find(([, zones]) => frames.some(({ zone }) => zone !== null && zones.includes(zone))) ?? [];
  if (fromStack) return fromStack;
  if (moment.trained && frames.some((frame) => TEARDOWN.test(frame.function))) return "teardown";
  // Saving is over long before the next line of progress.
  if (moment.phase === "checkpoint" && frames.length > 0) return "training";
  if (moment.phase !== null) return moment.phase;
  const inBatch = frames.findIndex(({ zone, function: name }) =>
    zone === "data" ? FETCHES_A_BATCH.test(name) : RUNS_A_BATCH.includes(zone),
  );
  // Making a model or an optimizer passes through the same files as using one.
  if (
    inBatch >= 0 &&
    !frames.slice(0, inBatch + 1).some(({ zone, function: name }) => zone === "import" || SETS_UP.test(name))
  )
    return "training";
  return frames.length > 0 || /unrecognized arguments|: error: /.test(message) ? "startup" : null;
}
