// The part of the registry that every diagnosis loads, by the frameworks' ids. A profile imports nothing heavy.
import { axolotl } from "./axolotl/profile.js";
import type { Profile } from "./framework.js";
import { huggingface } from "./huggingface/profile.js";
import { llamafactory } from "./llamafactory/profile.js";
import { openmmlab } from "./openmmlab/profile.js";
import { paddleseg } from "./paddleseg/profile.js";
import { trl } from "./trl/profile.js";
import { ultralytics } from "./ultralytics/profile.js";

export const PROFILES: Record<string, Profile> = {
  openmmlab,
  paddleseg,
  ultralytics,
  huggingface,
  trl,
  llamafactory,
  axolotl,
};
