// What the job would have inherited without us. Node resets every signal at its start and again for each child, so the
// launchers (cli/before-node.sh and the wheel's) hand over which were ignored, and a shell ignores them again.
import { readFileSync } from "node:fs";
import { constants } from "node:os";
import { basename } from "node:path";
import { attempted } from "../../errors.js";
import { pathOfDescriptor, processInfo, signalsIn } from "./processes.js";

const ODD_NAME = /^\d|\W/;

/** `node firstfault.cjs` passes no launcher. Then only the traces of nohup, and of `&` in a script, are left to go by. */
function tracedSignals(): NodeJS.Signals[] {
  if (process.stdout.isTTY) return [];
  const proc = (path: string): string => attempted(() => readFileSync(`/proc/${path}`, "latin1")) ?? "";
  const lacksInput = (pid: number): boolean => pathOfDescriptor(pid, 0) === "/dev/null";
  const { pid, ppid } = process;
  const isInScript = /^(?:[^\0]*\/)?\w{0,2}sh\0/.test(proc(`${ppid}/cmdline`));
  if (isInScript && processInfo(pid)?.group === processInfo(ppid)?.group && lacksInput(pid) && !lacksInput(ppid))
    return ["SIGHUP", "SIGINT", "SIGQUIT"];
  const parentIgnoresIt = /^SigIgn:\s*\w*[13579bdf]$/m.test(proc(`${ppid}/status`));
  // GNU nohup replaces a terminal's input with /dev/null, opened for writing.
  const cannotRead = lacksInput(pid) && /^flags:\s*\d*1$/m.test(proc("self/fdinfo/0"));
  return basename(process.env._ ?? "") === "nohup" || parentIgnoresIt || cannotRead ? ["SIGHUP"] : [];
}

let ignored: readonly NodeJS.Signals[] = [];

/** Puts this process back as it was started. The sooner, the shorter the time in which an ignored signal ends it. */
export function restoreInheritance(): void {
  const { FIRSTFAULT_IGNORED_SIGNALS: mask, FIRSTFAULT_ODD_VARIABLES: odd } = process.env;
  ignored = mask ? signalsIn(mask) : tracedSignals();
  for (const signal of ignored) process.on(signal, () => {});
  for (const entry of odd ? odd.split("\x01") : []) {
    const at = entry.indexOf("=");
    if (at > 0) process.env[entry.slice(0, at)] ??= entry.slice(at + 1);
  }
  delete process.env.FIRSTFAULT_IGNORED_SIGNALS;
  delete process.env.FIRSTFAULT_ODD_VARIABLES;
}

export const isIgnored = (signal: NodeJS.Signals): boolean => ignored.includes(signal);

/** The command that starts `command` with the same signals ignored, under the same process id. */
export function ignoringAlike(command: readonly string[], env: NodeJS.ProcessEnv): readonly string[] {
  if (ignored.length === 0) return command;
  const odd = Object.entries(env).flatMap(([name, value]) => (ODD_NAME.test(name) ? `${name}=${value}` : []));
  const script = `trap '' ${ignored.map((signal) => constants.signals[signal]).join(" ")}; exec "$@"`;
  return ["/bin/sh", "-c", script, "firstfault", ...(odd.length > 0 ? ["/usr/bin/env", "--", ...odd] : []), ...command];
}
