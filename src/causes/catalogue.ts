import { type AdviceLine, textOf } from "./advice-line.js";
import type { Cause, Entry } from "./catalogue/cause.js";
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
import { TRAINING } from "./catalogue/training.js";
import type { CauseId } from "./ids.js";

export type { Cause };

/** What each cause means and what to do about it. After a change, `npm run docs` rewrites docs/causes.md. */
const ENTRIES: Record<CauseId, Entry> = {
  ...DATA,
  ...MODEL,
  ...TRAINING,
  ...MEMORY,
  ...SYSTEM,
  ...ENVIRONMENT,
  ...GPU,
  ...DISTRIBUTED,
  ...PROGRAM,
  ...SCHEDULER,
  ...CHECKPOINT,
};

export const CATALOGUE = Object.fromEntries(
  Object.entries(ENTRIES).map(([id, { otherTests, inManualOnly = [], ...entry }]) => [
    id,
    { ...entry, fix: [...inManualOnly, ...entry.fix.map(textOf)] },
  ]),
) as Record<CauseId, Cause>;

/** A cause's advice with its conditions, the best first. */
export function generalAdvice(id: CauseId): { fix: AdviceLine[]; tests: AdviceLine[] } {
  const { fix, test, otherTests = [] } = ENTRIES[id];
  return { fix, tests: [test, ...otherTests] };
}

/** Those of the `open` causes that may be no more than a symptom of `cause`. */
export function surfacingAs(cause: CauseId, open: readonly CauseId[]): CauseId[] {
  return (CATALOGUE[cause].surfacesAs ?? []).filter((symptom) => open.includes(symptom));
}
