import type { Cause } from "./catalogue/cause.js";
import { CHECKPOINT } from "./catalogue/checkpoint.js";
import { DATA } from "./catalogue/data.js";
import { DISTRIBUTED } from "./catalogue/distributed.js";
import { ENVIRONMENT } from "./catalogue/environment.js";
import { GPU } from "./catalogue/gpu.js";
import { MEMORY } from "./catalogue/memory.js";
import { MODEL } from "./catalogue/model.js";
import { PROGRAM } from "./catalogue/program.js";
import { SCHEDULER } from "./catalogue/scheduler.js";
import { SYSTEM } from "./catalogue/system.js";
import type { CauseId } from "./ids.js";

export type { Cause };

/** What each cause means and what to do about it. After a change, `npm run docs` rewrites docs/causes.md. */
export const CATALOGUE: Record<CauseId, Cause> = {
  ...DATA,
  ...MODEL,
  ...MEMORY,
  ...SYSTEM,
  ...ENVIRONMENT,
  ...GPU,
  ...DISTRIBUTED,
  ...PROGRAM,
  ...SCHEDULER,
  ...CHECKPOINT,
};

/** Those of the `open` causes that may be no more than a symptom of `cause`. */
export function surfacingAs(cause: CauseId, open: readonly CauseId[]): CauseId[] {
  return (CATALOGUE[cause].surfacesAs ?? []).filter((symptom) => open.includes(symptom));
}
