// Where a job's checkpoints lie.
import { lstatSync, readdirSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import picomatch from "picomatch";
import { isCheckpoint, listCheckpoints, newestFirst } from "../../checkpoint/index.js";
import { type Command, type Setting, settingsOf } from "../../config/command-line.js";
import { attempted } from "../../errors.js";
import { runFolderOf } from "../../runs/read.js";

const OUTPUT_SETTING =
  /(?:^|\.)(?:o|(?:out|output|outputs|work|save|ckpt|ckpts|checkpoint|checkpoints|run|exp|log|result|results|default_root)_?(?:dir|folder|root)|out|output|output_path|save|save_path|checkpoints|ckpts)$/;
const UNFINISHED = /\.(?:tmp|temp|part|partial|lock)$/;
export const NOT_STATE = /^\.|^attempt-|tfevents|\.(?:log|out|err|csv|png|jpe?g)$/;
const DEEPEST = 8;
const MOST_ENTRIES = 200_000;

export const isFolder = (path: string): boolean => attempted(() => statSync(path).isDirectory()) === true;

export function liesIn(path: string, folder: string): boolean {
  return relative(resolve(folder), resolve(path)).split(sep)[0] !== "..";
}

/** The arguments that by their names say where the job writes. */
export function outputSettings(command: Command): Setting[] {
  return settingsOf(command).filter(({ name }) => OUTPUT_SETTING.test(name));
}

/** When a file, or any file directly in a folder, was last written. */
export function timeOf(path: string): number {
  const own = (each: string): number => {
    const stats = attempted(() => statSync(each));
    // A copy can carry a time from the future, but cannot set that of its last change.
    return stats ? Math.min(stats.mtimeMs, stats.ctimeMs) : 0;
  };
  const inside = isFolder(path) ? (attempted(() => readdirSync(path)) ?? []) : [];
  return inside.reduce((latest, name) => Math.max(latest, own(join(path, name))), own(path));
}

/** The regular files of a checkpoint, which may be one itself. */
export function filesIn(path: string, depth = DEEPEST): { path: string; size: number }[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.isFile() ? [{ path, size: stats.size }] : [];
  return depth === 0 ? [] : readdirSync(path).flatMap((name) => filesIn(join(path, name), depth - 1));
}

/** The folder to search, and the pattern below it. A folder that exists is itself, even if named "run[1]" or "a (copy)". */
export function splitGlob(glob: string): { base: string; rest: string } {
  const names = glob.replace(/(?<=.)\/+$/, "").split("/");
  const plain = names.findLastIndex((_, index) => isFolder(`${names.slice(0, index + 1).join("/")}/`)) + 1;
  // As in a shell, parentheses group only in forms such as @(a|b).
  const pattern = names.slice(plain).join("/");
  const escaped = /[?*+@!]\(/.test(pattern) ? pattern : pattern.replace(/(?<!\\)[()|]/g, "\\$&");
  const firstWild = escaped.split("/").findIndex((name) => picomatch.scan(name).isGlob || /[*?]/.test(name));
  const cut = firstWild < 0 ? names.length : plain + firstWild;
  const unescaped = names.slice(plain, cut).map((name) => name.replace(/\\(.)/g, "$1"));
  return {
    base: [...names.slice(0, plain), ...unescaped].join("/") || (glob.startsWith("/") ? "/" : ""),
    rest: escaped
      .split("/")
      .slice(cut - plain)
      .join("/"),
  };
}

export function globMatcher(glob: string): (path: string) => boolean {
  const { base, rest } = splitGlob(glob);
  const matches = picomatch(rest || "**");
  return (path) => liesIn(path, base) && matches(relative(resolve(base), resolve(path)) || "itself");
}

function expand(glob: string): string[] {
  if (attempted(() => lstatSync(glob))) return expandPlain(glob);
  const { base, rest } = splitGlob(glob);
  if (!rest) return [];
  const matches = globMatcher(glob);
  let budget = MOST_ENTRIES;
  const below = (folder: string, depth: number): string[] =>
    (attempted(() => readdirSync(folder || ".")) ?? []).flatMap((name) => {
      const path = join(folder, name);
      if (budget-- < 0) return [];
      return matches(path) ? path : depth > 1 && isFolder(path) ? below(path, depth - 1) : [];
    });
  return below(base, rest.includes("**") ? DEEPEST : rest.split("/").length);
}

/** A path without wildcards is one checkpoint, or a folder of them. */
function expandPlain(path: string): string[] {
  if (!isFolder(path) || attempted(() => isCheckpoint(path))) return [path];
  const known = inFolder(path);
  const numbered = readdirSync(path).filter((name) => /\d/.test(name) && !NOT_STATE.test(name));
  return known.length > 0 ? known : numbered.map((name) => join(path, name));
}

export function inFolder(folder: string): string[] {
  return isFolder(folder) ? (attempted(() => listCheckpoints(folder)) ?? []) : [];
}

/** Newest first, each once, and none of a run folder's own copies. */
export function tidied(paths: readonly string[]): string[] {
  const distinct = new Map(paths.map((path) => [resolve(path), path]));
  const isOurs = (path: string): boolean =>
    /(?:^|\/)\.held-\w/.test(path) || [path, dirname(path)].some((each) => attempted(() => runFolderOf(each)));
  return newestFirst([...distinct.values()].filter((path) => !UNFINISHED.test(path) && !isOurs(path)));
}

export function matching(glob: string): string[] {
  return tidied(expand(glob));
}

/** The checkpoints in the folder that a glob searches, whether or not it matches them. */
export function besideGlob(glob: string): string[] {
  return tidied(inFolder(splitGlob(glob).base));
}
