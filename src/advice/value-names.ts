import { SETTING_NAMES } from "./settings.js";

const OF_THE_RUN = [
  // The user's innermost line, where a change is made.
  "place",
  // The line that raised, which may be a library's. `value` and `source` are from it.
  "site",
  "step",
  "ranks",
  "row",
  "rowNumber",
  "rows",
  "named",
  "package",
  // The library that the failing line belongs to or calls by name.
  "library",
  // The package that raised, or else the run's framework.
  "framework",
  "value",
  "method",
] as const;
const OF_MEMORY = ["asked", "total", "free", "held", "idle", "allowed", "othersHold", "others"] as const;

export type RunValues = Record<(typeof OF_THE_RUN)[number], string | undefined>;
export type MemoryValues = Partial<Record<(typeof OF_MEMORY)[number], string>>;

/** What any cure may put between braces, besides the groups of its own patterns. */
export const VALUE_NAMES: string[] = [...SETTING_NAMES, ...OF_THE_RUN, ...OF_MEMORY];
