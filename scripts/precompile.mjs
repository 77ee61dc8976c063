// Runs the scripts of `diagnose` on a few logs, and saves what V8 compiled for them.
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import v8 from "node:v8";
import { Script } from "node:vm";

const LOGS = [
  "../examples/four-ranks.log",
  "../test/fixtures/lab/torch-key-error/train.log",
  "../test/fixtures/lab/mmseg-mask-value/train.log",
  "../test/fixtures/lab/paddleseg-mask-value/train.log",
];

// The build leaves this file only until the code is saved.
const url = new URL("../dist/precompiled.cjs", import.meta.url);
const require = createRequire(url);
const { cacheOf, runDiagnose } = require("./precompiled.cjs");
const scripts = {};
function scriptOf(name) {
  const filename = fileURLToPath(new URL(`${name}.cjs`, url));
  scripts[name] ??= new Script(readFileSync(filename, "latin1"), { filename });
  return scripts[name];
}
// The code is loaded under V8's default flags, and is of use only if it was saved under them.
v8.setFlagsFromString = () => {};

for (const log of LOGS) {
  process.exitCode = 0;
  process.argv.splice(2, Infinity, "diagnose", fileURLToPath(new URL(log, import.meta.url)));
  runDiagnose(scriptOf, require);
  // Node tells of an empty event loop again only if something has been in it since.
  setImmediate(() => {});
  await once(process, "beforeExit");
  // Each is a failed run, so 1 is the code of a diagnosis that worked.
  if (process.exitCode !== 1) throw new Error(`diagnose did not work on ${log}`);
}
for (const [name, script] of Object.entries(scripts)) writeFileSync(cacheOf(name), script.createCachedData());
process.exitCode = 0;
