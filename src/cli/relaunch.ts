import type { ChildProcess, spawn } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { addressSpaceLimit, SMALL_WASM_FLAG } from "../address-space.js";

/** Enough for the Python parser, and a zstd decoder on each of four threads. */
const ROOMY_ADDRESS_SPACE = 64e9;
/** Node 20 takes 730,000 KiB as it starts, and aborts when the rest does not hold its threads and its heap. */
const LEAST_KIB = 1_200_000;
const WASM_SHARE = 1 / 16;
const WASM_PAGE = 65_536;

/** Why nothing can be done under this `ulimit -v`, if so. */
export function refusal(): string | undefined {
  const limit = addressSpaceLimit() / 1024;
  if (limit >= LEAST_KIB) return undefined;
  return `\`ulimit -v\` is ${limit} KiB, and Node needs ${LEAST_KIB} to run this; raise the limit, or run it in a job, as with srun`;
}

/** `run` is left alone, since a process between it and the terminal would change how signals reach the job. */
export function needsRelaunch(command: string | undefined): boolean {
  const hasFlag = [...process.execArgv, process.env.NODE_OPTIONS].join().includes(SMALL_WASM_FLAG);
  if (command === "run" || hasFlag || addressSpaceLimit() >= ROOMY_ADDRESS_SPACE) return false;
  return process.allowedNodeEnvironmentFlags.has(SMALL_WASM_FLAG);
}

/** Every open descriptor under its own number, since any path may lead to /dev/fd/N. */
function openDescriptors(): (number | "ignore")[] {
  const open = readdirSync("/proc/self/fd")
    .filter((name) => existsSync(`/proc/self/fd/${name}`))
    .map(Number);
  return Array.from({ length: Math.max(...open) + 1 }, (_, each) => (open.includes(each) ? each : "ignore"));
}

/** SIGKILL cannot be passed on. It closes the pipe to this shell, though, which then kills the child. */
function killIfOrphaned(child: ChildProcess, start: typeof spawn): void {
  const guard = start("/bin/sh", ["-c", 'read -r ended || kill -9 "$0"', String(child.pid)], {
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  // The command runs as well without its guard.
  for (const each of [guard, guard.stdin]) each.on("error", () => {});
  child.on("exit", () => guard.stdin.end("\n"));
}

/** Runs the same command in a Node whose WebAssembly fits the limit, and ends as that does. */
export async function relaunch(): Promise<void> {
  const { spawn } = await import("node:child_process");
  // V8 and glibc both set aside what they can get, which may leave nothing for the heap.
  const wasmPages = Math.floor((addressSpaceLimit() * WASM_SHARE) / WASM_PAGE);
  const env = { ...process.env, MALLOC_ARENA_MAX: "1" };
  const args = [SMALL_WASM_FLAG, `--wasm-max-mem-pages=${wasmPages}`, ...process.execArgv, ...process.argv.slice(1)];
  const child = spawn(process.execPath, args, { env, stdio: openDescriptors() });
  if (child.pid) killIfOrphaned(child, spawn);
  const signals = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;
  for (const signal of signals) process.on(signal, () => child.kill(signal));
  child.on("error", (error) => {
    process.stderr.write(`firstfault: cannot start Node again with ${SMALL_WASM_FLAG}: ${error.message}\n`);
    process.exitCode = 2;
  });
  child.on("exit", (code, signal) => {
    process.exitCode = code ?? 2;
    if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
  });
}
