import type { Series } from "../series.js";
import { diverged, jumpAtResume } from "./diverged.js";
import { climbingGpuMemory, climbingHostMemory, collapsedPolicy, fallingLossScale, slowingSteps } from "./drifts.js";
import { flatLoss, noGradient, zeroLearningRate, zeroLoss } from "./not-learning.js";
import type { Check, Trouble } from "./trouble.js";

/** In each row, the first that fits explains the rest. */
const CHECKS: Check[][] = [
  [zeroLoss, noGradient, zeroLearningRate, jumpAtResume, diverged, flatLoss, collapsedPolicy],
  [fallingLossScale],
  [slowingSteps],
  [climbingHostMemory, climbingGpuMemory],
];

export function troublesIn(series: Series, hasEnded: boolean): Trouble[] {
  return CHECKS.flatMap((row) => {
    const found = row.flatMap((check) => check(series, hasEnded) ?? []);
    return found.find(({ isCertain }) => isCertain) ?? found[0] ?? [];
  });
}
