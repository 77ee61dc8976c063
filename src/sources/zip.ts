import { closeSync, openSync } from "node:fs";
import { fromFdPromise, type ZipFile } from "yauzl";
import { reasonFor } from "../errors.js";
import { decodeLine } from "../text/encoding.js";
import { pathOf } from "./chunks.js";
import { checkExpansion } from "./limits.js";
import type { Member, MemberFilter } from "./members.js";
import { type LogSource, NotALog } from "./source.js";

const [STORED, DEFLATED, BZIP2, ZSTD, XZ] = [0, 8, 12, 93, 95];

async function open(path: string | Uint8Array): Promise<ZipFile> {
  const descriptor = openSync(pathOf(path), "r");
  try {
    // Names are only shown, never written to, so "../" and the like need not be refused.
    return await fromFdPromise(descriptor, { decodeStrings: false });
  } catch (error) {
    closeSync(descriptor);
    throw new NotALog(`is a zip archive that is cut short or damaged (${reasonFor(error).split(".")[0]})`);
  }
}

/** Nothing is unpacked: a member is a range of the archive, which is inflated when it is read. */
export async function zipMembers(
  { origin, size }: LogSource,
  wanted: MemberFilter,
  skip: (path: string, reason: string) => void,
): Promise<Member[]> {
  if (origin.kind !== "file") throw new NotALog("is a zip archive; name it as a file");
  const zip = await open(origin.path);
  const members: Member[] = [];
  let expanded = 0;
  try {
    for await (const entry of zip.eachEntry()) {
      const path = decodeLine(entry.fileNameRaw).replaceAll("\\", "/");
      const { compressedSize: length, compressionMethod: method } = entry;
      if (/^[^/]+\/data\.pkl$/.test(path)) throw new NotALog("is a binary file (a PyTorch checkpoint), not a log");
      if (path.endsWith("/") || !wanted(path)) continue;
      if (entry.isEncrypted()) skip(path, "is encrypted");
      else if (![STORED, DEFLATED, BZIP2, ZSTD, XZ].includes(method))
        skip(path, `uses zip method ${method}; unpack it first`);
      else {
        expanded += entry.uncompressedSize;
        checkExpansion(size ?? 0, expanded);
        const { fileDataStart: start } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
        const range = { ...origin, start, length, deflated: method === DEFLATED };
        members.push({ path, size: length, modified: entry.getLastModDate().getTime(), origin: range });
      }
    }
  } finally {
    zip.close();
  }
  return members;
}
