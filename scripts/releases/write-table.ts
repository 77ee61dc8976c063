// Writes the table from the cache. A package is outlined again only if its releases or this program have changed.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, constants } from "node:zlib";
import { CALLABLES, CLASSES, fileOf, PYTHON, type TableIndex } from "../../src/environment/releases/format.js";
import { snapshotsIn } from "./cache.js";
import { type PackageTable, tableOf } from "./package.js";
import { pythonSnapshots } from "./typeshed.js";

const [packagesFile = "", cache = "", output = ""] = process.argv.slice(2);
const listed: Record<string, { modules: string[] }> = JSON.parse(readFileSync(packagesFile, "utf8"));
const program = readFileSync(process.argv[1] ?? "");

function remembered(folder: string, make: () => PackageTable): PackageTable {
  const key = createHash("sha256")
    .update(program)
    .update(readFileSync(join(folder, "releases.json")));
  const [file, digest] = [join(folder, "table.json"), key.update(Object.keys(listed).join()).digest("hex")];
  const kept: { digest: string; table: PackageTable } | undefined = existsSync(file)
    ? JSON.parse(readFileSync(file, "utf8"))
    : undefined;
  if (kept?.digest === digest) return kept.table;
  const table = make();
  writeFileSync(file, JSON.stringify({ digest, table }));
  console.log(`${folder}: outlined`);
  return table;
}

const { mypy, ...packages } = listed;
const covered = { packages: new Set(Object.keys(packages)), modules: new Set<string>() };
const python = remembered(join(cache, "mypy"), () => tableOf(PYTHON, pythonSnapshots(join(cache, "mypy")), covered));
for (const { modules } of [python, ...Object.values(packages)]) for (const each of modules) covered.modules.add(each);
const tables = new Map([[PYTHON, python]]);
for (const name of Object.keys(packages)) {
  const folder = join(cache, name);
  tables.set(
    name,
    remembered(folder, () => tableOf(name, snapshotsIn(folder), covered)),
  );
}

function write(part: string, text: string): void {
  const params = { [constants.BROTLI_PARAM_QUALITY]: 9, [constants.BROTLI_PARAM_LGWIN]: 24 };
  writeFileSync(join(output, fileOf(part)), brotliCompressSync(`\n${text}`, { params }));
}

rmSync(output, { recursive: true, force: true });
mkdirSync(output, { recursive: true });
const index: TableIndex = {};
for (const [name, { modules, releases, names }] of tables) {
  index[name] = { modules, releases };
  write(name, names);
}
write(CLASSES, [...tables.values()].map(({ classes }) => classes).join(""));
write(CALLABLES, [...tables.values()].map(({ callables }) => callables).join(""));
writeFileSync(join(output, "index.json"), `${JSON.stringify(index).replaceAll('{"version"', '\n{"version"')}\n`);
