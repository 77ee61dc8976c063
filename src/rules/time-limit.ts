// The built-in patterns are tested for backtracking. A team's are not, so V8 interrupts one that takes too long.
import { type Context, createContext, Script } from "node:vm";
import type { TeamOrigin } from "./rule.js";

/** In microseconds, for all the messages of one diagnosis. */
const RULE_LIMIT = 2e6;
/** Once the rules have taken this long together, each gets only the short limit. */
const SHARED_LIMIT = 4e6;
const SHORT_LIMIT = 1e5;
const GIVEN_UP = 2 ** 30;

let sandbox: { context: Context; script: Script } | undefined;

export function newClock(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
}

export function ranOutOfTime({ spent }: TeamOrigin): boolean {
  return Atomics.load(spent, 0) >= GIVEN_UP;
}

/** What `match` gives, or null once the rule has used up its time, on this thread or another. */
export function withinTimeLimit<T>(origin: TeamOrigin, match: () => T | null): T | null {
  if (ranOutOfTime(origin)) return null;
  const { spent, spentByAll } = origin;
  const left = (Atomics.load(spentByAll, 0) < SHARED_LIMIT ? RULE_LIMIT : SHORT_LIMIT) - Atomics.load(spent, 0);
  const charge = (microseconds: number): void => {
    for (const clock of [spent, spentByAll]) Atomics.add(clock, 0, microseconds);
  };
  sandbox ??= { context: createContext(), script: new Script("match()") };
  sandbox.context.match = (): T | null => {
    const start = performance.now();
    const result = match();
    charge(1000 * (performance.now() - start));
    return result;
  };
  try {
    if (left > 0) return sandbox.script.runInContext(sandbox.context, { timeout: Math.ceil(left / 1000) });
  } catch {
    // It was interrupted, or its backtracking filled the stack.
    charge(left);
  }
  Atomics.store(spent, 0, GIVEN_UP);
  return null;
}
