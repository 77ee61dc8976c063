import { withoutCompression } from "./names.js";
import type { LogSource } from "./source.js";

// logrotate and Python's logging count backwards from 1, or append a date; a kubelet appends a date and a time.
const ROTATED =
  /^(.+\.(?:log|out|err|txt)|.*(?:syslog|messages|dmesg))(?:\.(\d{1,3})|[.-](20\d\d-?\d\d-?\d\d[\d_-]{0,9}))?$/s;

interface RotatedFile {
  log: LogSource;
  /** 0 for the file that is being written. */
  count: number;
  date: string;
  suffixed: boolean;
}

function oldestFirst(a: RotatedFile, b: RotatedFile): number {
  return Number(b.suffixed) - Number(a.suffixed) || b.count - a.count || (a.date < b.date ? -1 : 1);
}

/** The name that a rotated file had while it was written. */
export function nameBeforeRotation(name: string): string | undefined {
  const [, stem, count, date] = ROTATED.exec(withoutCompression(name)) ?? [];
  return (count ?? date) ? stem : undefined;
}

/** Launchers number the files of ranks in the same way, but from 0 and with no file that lacks a number. */
function isRotation(parts: RotatedFile[], hasEmptyCurrent: boolean): boolean {
  const current = parts.filter(({ suffixed }) => !suffixed).length + Number(hasEmptyCurrent);
  const ages = new Set(parts.map(({ count, date }) => date || count));
  return (
    current === 1 && ages.size === parts.length && !parts.some((part) => part.suffixed && !part.date && !part.count)
  );
}

/** Puts the parts of each rotated log together, oldest first, and marks them as continuing one another. */
export function withRotationsJoined(logs: LogSource[], emptyFiles: ReadonlySet<string>): LogSource[] {
  const families = new Map<string, RotatedFile[]>();
  for (const log of logs) {
    const [, stem = log.name, count, date = ""] = ROTATED.exec(withoutCompression(log.name)) ?? [];
    const family = families.get(stem) ?? [];
    family.push({ log, count: Number(count ?? 0), date, suffixed: count !== undefined || date !== "" });
    families.set(stem, family);
  }
  return [...families].flatMap(([stem, parts]) => {
    if (!isRotation(parts, emptyFiles.has(stem))) return parts.map(({ log }) => log);
    const ordered = parts.sort(oldestFirst).map(({ log }) => log);
    return ordered.map((log, index) => (index === 0 ? log : { ...log, continues: ordered[index - 1]?.name }));
  });
}
