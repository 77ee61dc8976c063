// Installed packages, from the metadata that pip, uv, conda and setuptools leave beside them.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { entriesIn, namesIn, unlessUnreadable } from "../../text/files.js";
import { normalisedName } from "../versions.js";
import { textOf } from "./files.js";
import { type DeclaredRequirement, requirementsIn } from "./requirements.js";

export interface Distribution {
  name: string;
  version: string;
  /** The entry of sys.path that holds it. */
  site: string;
  metadata: string;
  /** For an editable install, the folder that it is built in. */
  sourceTree?: string;
}

const NATIVE = /\.(?:so(?:\.\d+)*|pyd)$/;
const DEEPEST = 7;
const MOST_ENTRIES = 20_000;
/** A folder with more entries than this holds data, not code. */
const LARGEST_CODE_FOLDER = 1000;
const NOT_IMPORTED = /^(?:\.|__pycache__$|build$|dist$|node_modules$|site-packages$|data$|work_dirs$|wandb$)/;

function editableTree(site: string, metadata: string): string | undefined {
  if (!metadata.endsWith(".dist-info")) return existsSync(join(site, "setup.py")) ? site : undefined;
  const origin = textOf(join(metadata, "direct_url.json")) ?? "";
  const url = /"editable":\s*true/.test(origin) ? /"url":\s*"(file:[^"]+)"/.exec(origin)?.[1] : undefined;
  return url && unlessUnreadable(() => fileURLToPath(url));
}

function distributionAt(site: string, entry: string): Distribution[] {
  if (!/\.(?:dist|egg)-info$|^EGG-INFO$/.test(entry)) return [];
  const metadata = join(site, entry);
  // Only a development install or an egg leaves its version out of the folder's name.
  const [, name, version] =
    /^([^-]+)-(\d[^-]*?)(?:-py.*)?\.\w+-info$/.exec(entry) ??
    /^Name: (\S+)\s+Version: (\S+)/m.exec(textOf(join(metadata, "PKG-INFO")) ?? "") ??
    [];
  // pip leaves folders such as "~orch-2.1.0.dist-info" behind when it is interrupted.
  if (!name || !version || name.startsWith("~")) return [];
  return [{ name: normalisedName(name), version, site, metadata, sourceTree: editableTree(site, metadata) }];
}

/** By name. As for Python, the first on the path wins. */
export function readDistributions(paths: readonly string[]): Map<string, Distribution> {
  const distributions = new Map<string, Distribution>();
  for (const distribution of paths.flatMap((site) => namesIn(site).flatMap((entry) => distributionAt(site, entry)))) {
    if (!distributions.has(distribution.name)) distributions.set(distribution.name, distribution);
  }
  return distributions;
}

/** The compiled files below a folder, nearest first. Other environments and big data folders are passed over. */
export function nativeFilesBelow(root: string): string[] {
  const files: string[] = [];
  const queue = [{ folder: root, depth: 0 }];
  let seen = 0;
  for (const { folder, depth } of queue) {
    if (seen > MOST_ENTRIES) break;
    const entries = entriesIn(folder);
    if (depth > 0 && entries.some(({ name }) => name === "pyvenv.cfg" || name === "conda-meta")) continue;
    seen += Math.min(entries.length, LARGEST_CODE_FOLDER);
    for (const entry of entries) {
      const path = join(folder, entry.name);
      if (NATIVE.test(entry.name) && !entry.isDirectory()) files.push(path);
      const mayHoldCode =
        entry.isDirectory() && entries.length <= LARGEST_CODE_FOLDER && !NOT_IMPORTED.test(entry.name);
      if (mayHoldCode && depth < DEEPEST) queue.push({ folder: path, depth: depth + 1 });
    }
  }
  return files.sort();
}

/** The compiled files that an installer recorded, with the size that each had then. */
export function recordedNativeFiles({ site, metadata }: Distribution): Map<string, number> | undefined {
  const record = textOf(join(metadata, "RECORD"));
  const rows = record?.matchAll(/^"?(.*\.(?:so(?:\.\d+)*|pyd))"?,[^,\n]*,(\d*)\r?$/gm);
  return rows && new Map([...rows].map(([, path = "", size]) => [resolve(site, path), Number(size)]));
}

export function nativeFilesOf(distribution: Distribution): string[] {
  const { site, metadata, sourceTree } = distribution;
  const recorded = [...(recordedNativeFiles(distribution)?.keys() ?? [])];
  if (sourceTree) return [...new Set([...recorded, ...nativeFilesBelow(sourceTree)])];
  if (existsSync(join(metadata, "RECORD"))) return recorded.filter(existsSync);
  const modules = textOf(join(metadata, "top_level.txt"))?.split(/\s+/).filter(Boolean) ?? [
    distribution.name.replaceAll("-", "_"),
  ];
  const loose = namesIn(site).filter((name) => NATIVE.test(name) && modules.includes(name.split(".")[0] ?? ""));
  return [
    ...loose.map((name) => join(site, name)),
    ...modules.flatMap((module) => nativeFilesBelow(join(site, module))),
  ];
}

export function requirementsOf({ metadata }: Distribution): DeclaredRequirement[] {
  return requirementsIn(textOf(join(metadata, "METADATA")) ?? "");
}

/** The version ranges that a package declares, by name. Those of extras, and names with several ranges, are left out. */
export function declaredRanges(distribution: Distribution): Map<string, string> {
  const ranges = requirementsOf(distribution)
    .filter(({ range, marker }) => range && !marker.includes("extra"))
    .map(({ name, range }) => [name, range] as const);
  return new Map(ranges.filter(([name]) => ranges.filter(([other]) => other === name).length === 1));
}

/** The distributions that install a top-level module. */
export function providersOf(module: string, distributions: ReadonlyMap<string, Distribution>): Distribution[] {
  const namesake = distributions.get(normalisedName(module));
  if (namesake) return [namesake];
  return [...distributions.values()].filter(({ metadata }) => {
    const listed = textOf(join(metadata, "top_level.txt"))?.split(/\s+/).includes(module);
    return listed ?? new RegExp(`^${module}(?:/__init__)?\\.py,`, "m").test(textOf(join(metadata, "RECORD")) ?? "");
  });
}
