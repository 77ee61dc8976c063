// Python's own library, from the typeshed stubs in mypy's wheels. Each Python takes the newest that still describes it.
import { type Snapshot, snapshotsIn } from "./cache.js";

const PYTHONS: [minor: number, day: string, mypy: string][] = [
  [7, "2018-06-27", "1.4.1"],
  [8, "2019-10-14", "1.14.1"],
  [9, "2020-10-05", "1.18.2"],
  [10, "2021-10-04", "1.18.2"],
  [11, "2022-10-24", "1.18.2"],
  [12, "2023-10-02", "1.18.2"],
  [13, "2024-10-07", "1.18.2"],
  [14, "2025-10-07", "1.18.2"],
];
const ROOT = "mypy/typeshed/stdlib/";

/** Undefined where the platform decides. */
function holds(condition: string, minor: number): boolean | undefined {
  const clauses = condition.split(" and ").map((clause) => {
    const [, operator, bound] = /^sys\.version_info (>=|<) \(3, (\d+)[\d, ]*\)$/.exec(clause) ?? [];
    return operator ? minor >= Number(bound) === (operator === ">=") : undefined;
  });
  return clauses.includes(false) && !condition.includes(" or ") ? false : clauses.every(Boolean) || undefined;
}

export function stubFor(source: string, minor: number): string {
  const isSettled = new Map<number, boolean>();
  let skipBelow = Number.POSITIVE_INFINITY;
  const kept = source.split("\n").filter((line) => {
    const indent = line.search(/\S/);
    if (indent < 0 || indent > skipBelow) return false;
    skipBelow = Number.POSITIVE_INFINITY;
    const [, keyword, condition = ""] = /^ *(if|elif|else) ?([^:]*):\s*(?:#.*)?$/.exec(line) ?? [];
    if (!keyword) return true;
    const wasSettled = keyword !== "if" && isSettled.get(indent) === true;
    const isTaken = wasSettled ? false : holds(condition, minor);
    isSettled.set(indent, wasSettled || isTaken === true);
    if (isTaken === false) skipBelow = indent;
    return true;
  });
  return kept.join("\n");
}

export function pythonSnapshots(mypyFolder: string): Snapshot[] {
  const wheels = [...snapshotsIn(mypyFolder)];
  return PYTHONS.map(([minor, day, mypy]) => {
    const stubs = wheels.find(({ release }) => release.version === mypy)?.files;
    if (!stubs) throw new Error(`mypy ${mypy} is not in ${mypyFolder}`);
    const lives = [...(stubs.get(`${ROOT}VERSIONS`)?.text() ?? "").matchAll(/^([\w.]+): 3\.(\d+)-(?:3\.(\d+))?/gm)];
    const absent = lives
      .filter(([, , first, last = minor]) => minor < Number(first) || minor > Number(last))
      .map(([, module]) => `${module}.`);
    const files: Snapshot["files"] = new Map();
    for (const [path, { id, text }] of stubs) {
      const inner = path.slice(ROOT.length);
      const isAbsent = ["_typeshed.", "typing_extensions.", "mypy_extensions.", ...absent].some((module) =>
        inner.replaceAll("/", ".").startsWith(module),
      );
      if (path.startsWith(ROOT) && !isAbsent)
        files.set(inner, { id: `${id}@${minor}`, text: () => stubFor(text(), minor) });
    }
    return { release: { version: `3.${minor}`, series: `3.${minor}`, day, python: 0 }, files };
  });
}
