import { posix } from "node:path";
import type { Collection } from "./collection.js";
import { MOST_ARCHIVE_MEMBERS, tooMany } from "./limits.js";
import type { MemberFilter } from "./members.js";
import { byName, isToolFolder, kindOfName, type NameKind } from "./names.js";
import { type LogSource, NotALog } from "./source.js";

/** Members whose names do not tell; an archived dataset can have millions. */
const MOST_UNSURE_MEMBERS = 5000;

function partsOf(path: string): string[] {
  return path.split("/").filter((part) => part !== "" && part !== ".");
}

function kindOfMember(path: string): NameKind {
  return partsOf(path).slice(0, -1).some(isToolFolder) ? "other" : kindOfName(posix.basename(path));
}

/** The order in which a folder is walked: its files, then its subfolders. */
function inFolderOrder(a: string, b: string): number {
  const [left, right] = [partsOf(a), partsOf(b)];
  const depth = left.findIndex((part, index) => part !== right[index]);
  if (depth < 0) return left.length - right.length;
  const isFolder = (parts: string[]): number => Number(parts.length > depth + 1);
  return isFolder(left) - isFolder(right) || byName(left[depth] ?? "", right[depth] ?? "");
}

/** Adds the logs in an archive, chosen as in a folder. */
export async function searchArchive(archive: LogSource, form: "zip" | "tar", found: Collection): Promise<void> {
  const nameOf = (path: string): string => [archive.name, ...partsOf(path)].join("/");
  const skip = (path: string, reason: string): void => found.skip(nameOf(path), reason);
  let [count, unsure] = [0, 0];
  const wanted: MemberFilter = (path) => {
    if (++count > MOST_ARCHIVE_MEMBERS) throw new NotALog(tooMany(MOST_ARCHIVE_MEMBERS, "files"));
    const kind = kindOfMember(path);
    if (kind === "archive") skip(path, "is an archive in an archive; unpack the outer one");
    if (kind === "other" || kind === "archive") return false;
    if (kind !== "log" && ++unsure === MOST_UNSURE_MEMBERS + 1) skip("", "looks like data; not every file was opened");
    return kind === "log" || unsure <= MOST_UNSURE_MEMBERS;
  };
  const members = await (form === "zip"
    ? (await import("./zip.js")).zipMembers(archive, wanted, skip)
    : (await import("./tar.js")).tarMembers(archive, wanted, skip, found.spool));
  for (const { path, ...member } of members.sort((a, b) => inFolderOrder(a.path, b.path))) {
    await found.consider({ ...member, name: nameOf(path), root: archive.root }, kindOfMember(path));
  }
}
