export const PHASES = ["startup", "training", "validation", "checkpoint", "teardown"] as const;
export type Phase = (typeof PHASES)[number];
