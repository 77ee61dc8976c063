import { setTimeout as sleep } from "node:timers/promises";

/** A look that is slow, as over many processes or a network's disk, is made so much less often. */
const REST_PER_WORK = 50;
const LONGEST_REST_MS = 10_000;

/** Calls `look` until it returns true or `ended` aborts. */
export async function repeat(
  everyMs: number,
  ended: AbortSignal,
  look: () => boolean | Promise<boolean>,
): Promise<void> {
  while (!ended.aborted) {
    const began = performance.now();
    if (await look()) return;
    const rest = Math.min(Math.max(everyMs, (performance.now() - began) * REST_PER_WORK), LONGEST_REST_MS);
    await sleep(rest, null, { signal: ended }).catch(() => {});
  }
}
