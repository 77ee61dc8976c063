// Runs the built command for each request on descriptor 3, and answers with its exit code on descriptor 4.
import { once } from "node:events";
import { readFileSync, readSync, writeSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

const BIN = fileURLToPath(new URL("../../dist/firstfault.cjs", import.meta.url));
// Node runs a module only once, so the command's own file is made a function, which gets main.js under a new name.
const body = readFileSync(BIN, "utf8").replace(/^#!.*/, "").replace('import("./main.js")', "importMain()");
const start = new Function("require", "__filename", "importMain", body);
// `diagnose` leaves by this once it has ended, and this process has to stay.
process.exit = () => {};

/** `run` takes a file that is 20 ms old for one that its job may have written. No new process starts that soon. */
const BEFORE_RUN_MS = 50;
const EMITTERS = [process, process.stdout, process.stderr];
const buffer = Buffer.alloc(1 << 16);

/** Waits for a line of JSON. Undefined once the tests have ended. */
function nextRequest() {
  let line = Buffer.alloc(0);
  while (line.at(-1) !== 10) {
    const length = readSync(3, buffer);
    if (length === 0) return undefined;
    line = Buffer.concat([line, buffer.subarray(0, length)]);
  }
  return JSON.parse(line);
}

const listeners = () =>
  EMITTERS.flatMap((emitter) =>
    emitter.eventNames().flatMap((event) => emitter.listeners(event).map((listener) => ({ emitter, event, listener }))),
  );

async function perform({ args, cwd, env }, number) {
  process.chdir(cwd);
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  process.argv.splice(1, Infinity, BIN, ...args);
  process.exitCode = 0;
  const earlier = new Set(listeners().map(({ listener }) => listener));
  // A command has ended when nothing is left that would keep its own process alive.
  const ended = once(process, "beforeExit");
  const importMain = () => import(`../../dist/main.js?${number}`);
  setTimeout(() => start(createRequire(BIN), BIN, importMain), args[0] === "run" ? BEFORE_RUN_MS : 0);
  await ended;
  for (const { emitter, event, listener } of listeners().filter(({ listener }) => !earlier.has(listener))) {
    emitter.off(event, listener);
    if (event === "exit") listener(process.exitCode);
  }
  return process.exitCode;
}

for (let number = 0, request = nextRequest(); request; number++, request = nextRequest())
  writeSync(4, Buffer.of(await perform(request, number)));
