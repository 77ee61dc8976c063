import type { Scenario } from "../scenario.js";
import { LAUNCHERS } from "./launchers.js";
import { MMSEG } from "./mmseg.js";
import { PADDLE } from "./paddle.js";
import { PYTORCH } from "./pytorch.js";
import { RAY } from "./ray.js";
import { TORCHRUN_JOBS } from "./torchrun.js";
import { TRAINERS } from "./trainers.js";

export const SCENARIOS: Scenario[] = [
  ...TORCHRUN_JOBS,
  ...LAUNCHERS,
  ...TRAINERS,
  ...PYTORCH,
  ...MMSEG,
  ...PADDLE,
  ...RAY,
];
