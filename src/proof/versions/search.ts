// Where else on this machine a module lies. No other interpreter is started.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { textOf } from "../../environment/machine/files.js";
import type { Installation } from "../../environment/machine/installation.js";
import { entriesIn, namesIn, pathList } from "../../text/files.js";
import { moduleIn } from "./machine.js";

const MOST_FOLDERS = 2000;
const DEEPEST = 4;
/** A folder with more entries than this holds data, not code. */
const LARGEST_CODE_FOLDER = 300;
const NOT_CODE = /^(?:\.|__pycache__$|build$|node_modules$|wandb$|work_dirs$)/;

const inside = (folder: string): string[] =>
  namesIn(folder)
    .slice(0, LARGEST_CODE_FOLDER)
    .map((name) => join(folder, name));
const isEnvironment = (folder: string): boolean =>
  ["pyvenv.cfg", "conda-meta"].some((mark) => existsSync(join(folder, mark)));

function sitesOf(prefix: string): string[] {
  const versions = namesIn(join(prefix, "lib")).filter((name) => name.startsWith("python3"));
  return [...versions.map((name) => join(prefix, "lib", name, "site-packages")), join(prefix, "Lib", "site-packages")];
}

/** The interpreters that have it: those on PATH, conda's, and environments beside this one or in the working folder. */
export function interpretersWith(module: string, { prefix, paths, shell }: Installation): string[] {
  const conda = textOf(join(shell.env.HOME ?? homedir(), ".conda", "environments.txt"))?.split(/\r?\n/) ?? [];
  const nearby = [...inside(shell.cwd), ...inside(dirname(prefix)), ...inside(join(prefix, "envs"))].filter(
    isEnvironment,
  );
  return [...new Set([...pathList(shell.env.PATH).map(dirname), ...nearby, ...conda.filter(Boolean)])]
    .filter((other) => sitesOf(other).some((site) => !paths.includes(site) && moduleIn(site, module)))
    .flatMap(
      (other) =>
        ["bin/python", "bin/python3", "Scripts/python.exe", "python.exe"]
          .map((name) => join(other, name))
          .find(existsSync) ?? [],
    );
}

export interface InProject {
  /** The folder that holds it, or whose setup.py builds it. */
  folder: string;
  isUnbuilt: boolean;
}

/** The nearest place below `root` that has the module, or a build script or Cython file for it. */
export function inProject(module: string, root: string): InProject | undefined {
  const queue = [{ folder: root, depth: 0 }];
  for (const { folder, depth } of queue) {
    const entries = entriesIn(folder);
    const names = entries.map(({ name }) => name);
    if (entries.length > LARGEST_CODE_FOLDER || (depth > 0 && isEnvironment(folder))) continue;
    const isPackage = names.includes(module) && namesIn(join(folder, module)).some((name) => name.endsWith(".py"));
    if (names.includes(`${module}.py`) || (isPackage && !existsSync(join(folder, module, "setup.py"))))
      return { folder, isUnbuilt: false };
    const setup = names.includes("setup.py") ? (textOf(join(folder, "setup.py")) ?? "") : "";
    if (
      setup.includes("Extension") &&
      new RegExp(`(?:Extension|extension)\\(\\s*(?:name\\s*=\\s*)?["'](?:[\\w.]*\\.)?${module}["']`, "i").test(setup)
    )
      return { folder, isUnbuilt: true };
    for (const entry of depth < DEEPEST && queue.length < MOST_FOLDERS ? entries : [])
      if (entry.isDirectory() && !NOT_CODE.test(entry.name))
        queue.push({ folder: join(folder, entry.name), depth: depth + 1 });
  }
  return undefined;
}
