import { execFile } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import * as v from "valibot";
import { attempted, errorCode, InputError, reasonFor } from "../errors.js";
import { classified, type Frame } from "../parse/stacks/frame.js";
import { variablesOf } from "../supervise/job/processes.js";

const TIMEOUT_MS = 10_000;
const LONGEST_OUTPUT = 1 << 26;

const Threads = v.array(
  v.object({
    thread_name: v.nullish(v.string()),
    frames: v.array(v.object({ name: v.string(), filename: v.string(), line: v.number() })),
  }),
);

const NOT_INSTALLED =
  "py-spy was not found, on PATH or in the job's environment; run `pip install py-spy` in either. The job may go on meanwhile";
const NOT_PERMITTED =
  'py-spy may not read the job\'s memory. Run this as root (`sudo env PATH="$PATH" firstfault attach ...`), or have ' +
  "kernel.yama.ptrace_scope set to 0; a container needs --cap-add SYS_PTRACE. `firstfault run --hang-timeout` needs none of these";

/** The job's own is taken only from a job of this user, since another user could put any program there. */
function pySpyFor(pid: number): string {
  const isOwn = attempted(() => statSync(`/proc/${pid}`).uid) === process.getuid?.();
  const folders = (isOwn ? (variablesOf(pid).get("PATH") ?? "") : "")
    .split(":")
    .filter((each) => dirname(each) !== ".");
  return folders.map((folder) => join(folder, "py-spy")).find(existsSync) ?? "py-spy";
}

/** The main thread's, outermost first, without pausing the process. Empty if it could not be read this time. */
export async function framesOf(pid: number): Promise<Frame[]> {
  const options = { timeout: TIMEOUT_MS, killSignal: "SIGKILL", maxBuffer: LONGEST_OUTPUT } as const;
  try {
    const { stdout } = await promisify(execFile)(
      pySpyFor(pid),
      ["dump", "--json", "--nonblocking", "--pid", `${pid}`],
      options,
    );
    const threads = v.parse(Threads, JSON.parse(stdout));
    // Python lists its newest thread first.
    const main = threads.find((thread) => thread.thread_name === "MainThread") ?? threads.at(-1);
    const frames = (main?.frames ?? []).map(({ name, filename, line }) =>
      classified({ path: filename, line: line || null, function: name.slice(name.lastIndexOf(".") + 1), source: "" }),
    );
    return frames.reverse();
  } catch (error) {
    if (errorCode(error) === "ENOENT") throw new InputError(NOT_INSTALLED);
    if (/permission denied|not permitted/i.test(reasonFor(error))) throw new InputError(NOT_PERMITTED);
    return [];
  }
}
