// The curves of one run, whether its log printed them or its trainer wrote them to a history.

export type Quantity =
  | "loss"
  | "validationLoss"
  | "gradientNorm"
  | "learningRate"
  | "lossScale"
  | "reward"
  | "entropy"
  /** In any one unit. */
  | "stepTime"
  | "gpuMemory"
  /** Of the process, in MB. */
  | "hostMemory"
  | "hostMemoryPercent"
  | "diskPercent";

export interface Place {
  /** Orders the points of all tracks: the step in a history, and the number of the report in a log. */
  at: number;
  step: number | null;
  epoch: number | null;
  line: number | null;
}

export interface Point extends Place {
  value: number;
}

/** The values that end a track and are all zero, all non-finite, or neither. It is exact, however thin the track. */
export interface Streak {
  kind: "zero" | "lost" | "live";
  from: Point;
  length: number;
}

export interface Track {
  name: string;
  /** The first and the last ones in full, and an even sample between them. */
  points: Point[];
  count: number;
  streak: Streak;
}

export interface Series {
  tracks: Partial<Record<Quantity, Track>>;
  /** In reinforcement learning and between adversaries, a loss need not fall. */
  regime: "supervised" | "reinforcement" | "adversarial";
  /** Whether the loss is the one that is minimised, and not only some of its terms. */
  isWholeLoss: boolean;
  /** The latest places where a counter started again, or the run was resumed. */
  breaks: { at: number; isResume: boolean }[];
}

export const NO_SERIES: Series = { tracks: {}, regime: "supervised", isWholeLoss: false, breaks: [] };

export const lossesOf = ({ tracks }: Series): Point[] => tracks.loss?.points ?? [];

/** Ranks that print the same steps run a little apart. A counter that starts again falls much further. */
export function countsThrough(points: readonly Place[]): boolean {
  return points.every(({ step, epoch }, index) => {
    const before = points[index - 1];
    return step !== null && (epoch === before?.epoch ? step >= (before.step ?? 0) / 2 : step > (before?.step ?? -1));
  });
}
