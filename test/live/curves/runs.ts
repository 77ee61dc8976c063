import { join } from "node:path";
import { filesUnder } from "../lab/run.js";

/** The cause that each kind of run must get. */
export const CAUSES = {
  healthy: undefined,
  masked: "training.not-learning",
  frozen: "training.not-learning",
  "zero-rate": "training.not-learning",
  diverged: "training.diverged",
  nan: "numeric.non-finite",
} as const;

export type Kind = keyof typeof CAUSES;

const ALL = Object.keys(CAUSES) as Kind[];

/** Ultralytics logs no gradient norm, by which the other kinds are told. */
export const KINDS: Record<string, Kind[]> = {
  trainer: ALL,
  lightning: ALL,
  ultralytics: ["healthy", "zero-rate", "diverged"],
};

const SOURCE = /^train\.log$|tfevents|-\d{8}_\d{6}-[^/]+\/run-[^/]+\.wandb$|checkpoint-40\/trainer_state\.json$|\.csv$/;

/** The log and each history of the run in `folder`, any of which must be enough for the verdict. */
export function sourcesIn(folder: string): string[] {
  const files = filesUnder(folder);
  const tracked = files.flatMap((file) => /^mlruns\/\d+\/\w{32}(?=\/meta\.yaml$)/.exec(file)?.[0] ?? []);
  return [...files.filter((file) => SOURCE.test(file)), ...tracked].map((path) => join(folder, path));
}
