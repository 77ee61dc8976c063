import { statSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { attempted } from "../errors.js";

const SHORT_LOG_BYTES = 64 << 10;

/** As it is tuned, and as Node 20 has it. */
type Flag = readonly [string, string];

const switchedOff = (name: string): Flag => [`--no-${name}`, `--${name}`];
const changed = (name: string, from: number, to: number): Flag => [`--${name}=${to}`, `--${name}=${from}`];

/** By default each of some hundred patterns is compiled twice: for an interpreter, and at its second use for the CPU. */
const FOR_ALL_LOGS = [switchedOff("regexp-tier-up")];
/** Patterns and functions run too few times to repay making them quick, and garbage can wait for the end. */
const FOR_A_SHORT_LOG = [
  switchedOff("regexp-optimization"),
  changed("interrupt-budget", 67_584, 2_000_000),
  changed("semi-space-growth-factor", 2, 8),
];
const FOR_LONG_LOGS = [
  // The code that reads single lines runs too little to repay optimising it early, or copying it into its callers.
  changed("interrupt-budget", 67_584, 300_000),
  changed("max-inlined-bytecode-size", 460, 60),
  // Little survives a collection, so a larger nursery would only take memory.
  changed("semi-space-growth-factor", 2, 1),
  // And a collection is over before other threads have woken up to help.
  switchedOff("parallel-scavenge"),
  // V8 would let the heap grow fourfold before it clears away what long reading has left behind.
  changed("heap-growing-percent", 0, 100),
];

let flags: readonly Flag[] = [];

function isOneShortLog([path, ...others]: readonly string[]): boolean {
  const stats = path !== undefined && others.length === 0 ? attempted(() => statSync(path)) : undefined;
  return stats?.isFile() === true && stats.size < SHORT_LOG_BYTES;
}

/** Tunes V8 for reading logs. The flags hold for the whole process, so only commands set them. */
export function tuneForLogs(paths: readonly string[] = []): void {
  const bySize = isOneShortLog(paths) ? FOR_A_SHORT_LOG : FOR_LONG_LOGS;
  // Later versions have other collectors and compilers, and complain of flags that they lack.
  flags = process.versions.node.startsWith("20.") ? [...FOR_ALL_LOGS, ...bySize] : FOR_ALL_LOGS;
  for (const [tuned] of flags) setFlagsFromString(tuned);
}

/** V8 drops compiled code that was saved under other flags. */
export function untuned<T>(load: () => T): T {
  for (const [, usual] of flags) setFlagsFromString(usual);
  try {
    return load();
  } finally {
    for (const [tuned] of flags) setFlagsFromString(tuned);
  }
}
