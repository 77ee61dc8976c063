import { setFlagsFromString } from "node:v8";

/**
 * Tunes V8 for reading logs. The flags hold for the whole process, so only commands set them. Call it once the code
 * is loaded, since V8 drops compiled code that was saved under other flags.
 */
export function tuneForLogs(): void {
  // By default each of some hundred patterns is compiled twice: for an interpreter, and at its second use for the CPU.
  setFlagsFromString("--no-regexp-tier-up");
  // Later versions have other collectors and compilers, and complain of flags that they lack.
  if (!process.versions.node.startsWith("20.")) return;
  // The code that reads single lines runs too little to repay optimising it early, or copying it into its callers.
  setFlagsFromString("--interrupt-budget=300000");
  setFlagsFromString("--max-inlined-bytecode-size=60");
  // Little survives a collection, so a larger nursery would only take memory.
  setFlagsFromString("--semi-space-growth-factor=1");
}
