// Where the dynamic loader would find a library, by the rules of ld.so(8).
import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { namesIn, pathList } from "../../text/files.js";
import { fromElf, type Linking } from "./elf.js";
import { targetOf, textOf } from "./files.js";
import type { Installation } from "./installation.js";

const SYSTEM_FOLDERS = ["/lib64", "/usr/lib64", "/lib", "/usr/lib"];

export interface Library extends Linking {
  path: string;
}

export function preloaded({ shell }: Installation): string[] {
  return shell.env.LD_PRELOAD?.split(/[ :]+/).filter(Boolean) ?? [];
}

export function libraryPath({ shell }: Installation): string[] {
  return pathList(shell.env.LD_LIBRARY_PATH).map((folder) => resolve(shell.cwd, folder));
}

/** The folders of NVIDIA's wheels, from which the frameworks load what the loader does not find. */
export function wheelFolders({ paths }: Installation): string[] {
  return paths.flatMap((path) => namesIn(join(path, "nvidia")).map((name) => join(path, "nvidia", name, "lib")));
}

/** A library's own search folders. $ORIGIN is that of the link or of its target, by how it was reached. */
export function ownFolders(path: string, folders: readonly string[]): string[] {
  const origins = [...new Set([path, targetOf(path) ?? path])].map(dirname);
  return folders.flatMap((folder) =>
    origins.map((origin) => resolve(folder.replace(/\$ORIGIN|\$\{ORIGIN\}/g, () => origin))),
  );
}

export type Locate = (name: string, wantedBy: Library) => string | undefined;

/** Errs towards finding, so that "missing" is certain. `loaded` are folders whose libraries Python has loaded already. */
export function createLocator(installation: Installation, loaded: readonly string[]): Locate {
  const shared = [
    ...libraryPath(installation),
    ...loaded,
    ...wheelFolders(installation),
    join(installation.prefix, "lib"),
    ...SYSTEM_FOLDERS,
  ];
  const cached =
    textOf("/etc/ld.so.cache")
      ?.split("\0")
      .filter((text) => text.startsWith("/")) ?? [];
  // A library that is loaded already answers to its soname, and old wheels put a hash in its file name only.
  const inMemory = [
    ...preloaded(installation),
    ...loaded.flatMap((folder) => namesIn(folder).map((name) => join(folder, name))),
  ];
  const known = new Map([
    ...cached.map((file) => [basename(file), file] as const),
    ...inMemory.map((file) => [fromElf(file, (elf) => elf.linking().soname), file] as const),
  ]);
  return (name, { path, rpath, runpath }): string | undefined =>
    [...ownFolders(path, [...rpath, ...runpath]), ...shared].map((folder) => resolve(folder, name)).find(existsSync) ??
    known.get(name);
}
