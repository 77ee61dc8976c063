// What a job writes its output into. Node's own child pipes are sockets, which `> /dev/stderr` cannot open.
import { execFileSync } from "node:child_process";
import { closeSync, constants, mkdtempSync, openSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { type OnReadOpts, Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ReadStream } from "node:tty";
import { attempted } from "../../errors.js";

export interface Channel {
  /** It does not block. */
  readEnd: number;
  writeEnd: number;
  /** Starts reading. The stream owns `readEnd` from then on. */
  read(onread: OnReadOpts): Socket;
  /** Only a terminal has a size. */
  resize?: () => void;
}

interface PtyAddon {
  open(columns: number, rows: number): { master: number; slave: number };
  resize(master: number, columns: number, rows: number): void;
}

const PIPE_HOMES = [tmpdir(), "/dev/shm", "/tmp", "."];

function pipeIn(home: string): Channel {
  const folder = mkdtempSync(join(home, "firstfault-"));
  try {
    const path = join(folder, "pipe");
    execFileSync("mkfifo", [path], { stdio: "ignore", env: { PATH: `/usr/bin:/bin:${process.env.PATH}` } });
    const readEnd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const options = { fd: readEnd, readable: true, writable: false };
    const read = (onread: OnReadOpts): Socket => new Socket(Object.assign(options, { onread }));
    return { readEnd, writeEnd: openSync(path, constants.O_WRONLY), read };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Undefined where no pipe can be made. */
export function openPipe(): Channel | undefined {
  for (const home of PIPE_HOMES) {
    const pipe = attempted(() => pipeIn(home));
    if (pipe) return pipe;
  }
  return undefined;
}

/** The package's own classes would read from the job's end, and make the job the leader of a new session. */
function loadPtyAddon(): PtyAddon {
  return createRequire(import.meta.url)("@lydell/node-pty/requireBinary.js").requireBinary("pty.node");
}

/**
 * A pseudo-terminal for output alone. Input, Ctrl-C and Ctrl-Z reach the job from the real terminal, as they would
 * without us. Undefined where the optional package is missing.
 */
export function openTerminal(real: NodeJS.WriteStream): Channel | undefined {
  const addon = attempted(loadPtyAddon);
  const pair = attempted(() => addon?.open(real.columns, real.rows));
  if (!addon || !pair) return undefined;
  const { master, slave } = pair;
  try {
    // The real terminal turns LF into CR LF, and it should not happen twice.
    execFileSync("stty", ["-opost"], { stdio: [slave, "ignore", "ignore"] });
  } catch {
    for (const end of [master, slave]) closeSync(end);
    return undefined;
  }
  return {
    readEnd: master,
    writeEnd: slave,
    read: (onread): Socket => new ReadStream(master, Object.assign({ readable: true }, { onread })),
    resize: (): void => attempted(() => addon.resize(master, real.columns, real.rows)),
  };
}
