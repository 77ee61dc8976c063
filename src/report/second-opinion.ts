// `diagnose --ask`: hands a brief to a command that the user named, and takes its reply as text.
import { type ChildProcess, spawn } from "node:child_process";
import { reasonFor } from "../errors.js";
import { cleaned } from "../text/clean.js";
import { clipped } from "../text/words.js";

/** Not firstfault's words, and not checked. */
export interface SecondOpinion {
  /** What the command printed, up to where it ended or was stopped. */
  reply: string;
  /** Why that may be no whole reply. */
  error: string | null;
}

const LONGEST_REPLY = 64 << 10;
const KEPT_OF_STDERR = 4 << 10;
/** A helper that the command left running can hold its output open for ever. */
const DRAIN_MS = 1000;
const INTERRUPTS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const HAS_PROCESS_GROUPS = process.platform !== "win32";

/** The shell with all that it started. */
function kill(child: ChildProcess): void {
  try {
    if (HAS_PROCESS_GROUPS && child.pid) process.kill(-child.pid, "SIGKILL");
    else child.kill();
  } catch {
    // It has just ended by itself.
  }
}

function textOf(bytes: Buffer): string {
  return cleaned(bytes)
    .toString()
    .replace(/\r\n?/g, "\n")
    .replace(/^\s*\n/, "")
    .trimEnd();
}

function failureOf({ exitCode, signalCode }: ChildProcess, stderr: Buffer): string | null {
  if (exitCode === 0) return null;
  const lastLine = textOf(stderr).split("\n").at(-1)?.trim();
  const how = signalCode ? `was ended by ${signalCode}` : `exited with ${exitCode}`;
  return `the command ${how}${lastLine ? `: ${clipped(lastLine, 300)}` : ""}`;
}

/** Runs `command` in the shell with `brief` on its standard input. Whatever it does, this resolves within the time limit. */
export function ask(command: string, brief: string, seconds: number): Promise<SecondOpinion> {
  return new Promise((resolve) => {
    const child = spawn(command, { shell: true, detached: HAS_PROCESS_GROUPS });
    let [stdout, stderr] = [Buffer.alloc(0), Buffer.alloc(0)];
    const finish = (error: string | null): void => {
      clearTimeout(timer);
      for (const signal of INTERRUPTS) process.off(signal, interrupt);
      child.removeAllListeners("exit").unref();
      for (const stream of child.stdio) stream?.destroy();
      const reply = textOf(stdout.subarray(0, LONGEST_REPLY));
      resolve({ reply, error: error ?? (reply === "" ? "the command printed nothing" : null) });
    };
    const stop = (why: string): void => {
      kill(child);
      finish(`the command was stopped, as ${why}`);
    };
    const interrupt = (): void => stop("firstfault was interrupted");
    const ended = (): void => finish(failureOf(child, stderr));
    let timer = setTimeout(() => stop(`it took over ${seconds} s; --ask-timeout gives it longer`), seconds * 1000);
    for (const signal of INTERRUPTS) process.on(signal, interrupt);
    child.on("error", (error) => finish(`the command could not start: ${reasonFor(error)}`));
    child.on("close", ended).on("exit", () => {
      clearTimeout(timer);
      timer = setTimeout(ended, DRAIN_MS);
    });
    child.stdout.on("data", (chunk: Buffer) => {
      stdout = Buffer.concat([stdout, chunk]);
      if (stdout.length > LONGEST_REPLY) stop("it printed over 64 KB");
    });
    child.stderr.on("data", (chunk: Buffer) => {
      stderr = Buffer.concat([stderr, chunk]).subarray(-KEPT_OF_STDERR);
    });
    // It need not read the brief.
    child.stdin.on("error", () => {}).end(brief);
  });
}
