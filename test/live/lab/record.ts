import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { mustRun } from "../support/commands.js";
import type { PythonEnvironment } from "../support/environments.js";
import { filesUnder } from "./run.js";

export const RECORDINGS = fileURLToPath(new URL("../../fixtures/lab", import.meta.url));

/** Each file of the recording `name`, with its bytes. */
export function recordedFiles(name: string): [file: string, bytes: Buffer][] {
  const folder = join(RECORDINGS, name);
  return filesUnder(folder).map((file) => [file, readFileSync(join(folder, file))]);
}

type Renames = [from: string | RegExp, to: string][];

const PICKLE_START = "\x80\x02";

/** Replaces the recording `name` by the logs in `project`, with this machine's paths made neutral. */
export async function record(name: string, project: string, environment: PythonEnvironment): Promise<void> {
  const basePrefix = await mustRun([environment.python, "-c", "import sys; print(sys.base_prefix, end='')"]);
  const renames: Renames = [
    [join(project, "tmp"), "/tmp"],
    [project, "/home/user/project"],
    ...(environment.overlay ? ([[environment.overlay, "/opt/venv/lib/python3.11/site-packages"]] as Renames) : []),
    [dirname(environment.bin), "/opt/venv"],
    [`${basePrefix}/lib/python`, "/usr/lib/python"],
    [`${homedir()}/`, "/home/user/"],
    // Lightning prints links to its other packages.
    [/https:\/\/[\w.]+\/project\//g, "https://example.org/project/"],
  ];
  const logs = join(project, "logs");
  rmSync(join(RECORDINGS, name), { recursive: true, force: true });
  for (const file of filesUnder(logs)) {
    // Latin-1 keeps every byte as it is.
    const content = readFileSync(join(logs, file), "latin1");
    const neutral = content.startsWith(PICKLE_START) ? renameInPickle(content, renames) : rename(content, renames);
    const target = join(RECORDINGS, name, file);
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, neutral, "latin1");
  }
}

function rename(text: string, renames: Renames): string {
  return renames.reduce((result, [from, to]) => result.replaceAll(from, to), text);
}

/** PyTorch pickles a string as "X", its length in four bytes, and its text, so a renamed path needs a new length. */
function renameInPickle(pickle: string, renames: Renames): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the zero bytes are part of the length
  return pickle.replace(/X(.)\x00\x00\x00(\/[ -~]+)/gs, (_, length: string, rest: string) => {
    const path = rename(rest.slice(0, length.charCodeAt(0)), renames);
    return `X${String.fromCharCode(path.length)}\0\0\0${path}${rest.slice(length.charCodeAt(0))}`;
  });
}
