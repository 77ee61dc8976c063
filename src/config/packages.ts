// Finds Python packages by looking at files. No Python is started.
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { namesIn, pathList, unlessUnreadable } from "../text/files.js";
import { isFile, isFolder } from "./source.js";

export function ancestorsOf(path: string): string[] {
  const parent = dirname(resolve(path));
  return parent === resolve(path) ? [] : [parent, ...ancestorsOf(parent)];
}

function sitesUnder(prefix: string): string[] {
  const versioned = namesIn(join(prefix, "lib"))
    .filter((name) => name.startsWith("python3"))
    .flatMap((name) => ["site-packages", "dist-packages"].map((leaf) => join(prefix, "lib", name, leaf)));
  return [...versioned, join(prefix, "Lib", "site-packages")].filter(isFolder);
}

/** The site folders of the Python that `python` would start in this shell. */
function siteFolders(): string[] {
  const { VIRTUAL_ENV, CONDA_PREFIX, PATH } = process.env;
  const bin = pathList(PATH).find((folder) =>
    ["python", "python3", "python.exe"].some((name) => isFile(join(folder, name))),
  );
  const onPath = bin === undefined ? [] : [dirname(bin), bin, ...(bin === "/usr/bin" ? ["/usr/local"] : [])];
  const prefixes = [VIRTUAL_ENV ?? [], onPath, CONDA_PREFIX ?? [], join(homedir(), ".local")].flat();
  return [...new Set(prefixes)].flatMap(sitesUnder);
}

/** The checkouts that `pip install -e` has put on the path: lines of .pth files, and the paths in its finder modules. */
function editableRoots(site: string, name: string): string[] {
  return namesIn(site)
    .filter((entry) => /\.pth$|^__editable__.*finder\.py$/.test(entry) && isFile(join(site, entry)))
    .flatMap((entry) => {
      const text = unlessUnreadable(() => readFileSync(join(site, entry), "utf8")) ?? "";
      if (entry.endsWith(".pth")) return text.split(/\r?\n/).map((line) => resolve(site, line.trim()));
      return [...text.matchAll(/'(\w+)': '([^']+)'/g)].flatMap(([, key, path = ""]) =>
        key === name ? dirname(path) : [],
      );
    });
}

/** The folder of the package `name` that a run from here would import, or else of the checkout that holds `near`. */
export function findPackage(name: string, near: string): string | undefined {
  const within = (roots: string[]): string | undefined =>
    roots.map((root) => join(root, name)).find((folder) => isFile(join(folder, "__init__.py")));
  return (
    within([process.cwd(), ...pathList(process.env.PYTHONPATH)]) ??
    within(ancestorsOf(near)) ??
    within(siteFolders().flatMap((site) => [site, ...editableRoots(site, name)]))
  );
}
