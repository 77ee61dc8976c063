// This file is built as CommonJS, which starts sooner than a module.
import { existsSync } from "node:fs";
import { cacheOf, compiledScript, runDiagnose } from "./precompiled.js";
import { needsRelaunch, refusal, relaunch } from "./relaunch.js";

/** The readers of data are large, and are left out of the precompiled code. */
const READS_DATA = /^--(?:config|data|model)(?:=|$)/;

function start([name, ...args]: string[]): void {
  if (name === "diagnose" && !args.some((arg) => READS_DATA.test(arg)) && existsSync(cacheOf("diagnose"))) {
    // All is written by then, and Node would take the heap apart for nothing.
    process.on("beforeExit", () => process.exit());
    runDiagnose(compiledScript, require);
  } else void import("./main.js");
}

const reason = refusal();
if (reason) {
  process.stderr.write(`firstfault: ${reason}\n`);
  process.exitCode = 2;
} else if (needsRelaunch(process.argv[2])) void relaunch();
else start(process.argv.slice(2));
