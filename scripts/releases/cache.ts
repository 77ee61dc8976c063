// Reads the releases that download.py has cached.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inflateRawSync } from "node:zlib";
import type { Release } from "../../src/environment/releases/format.js";

/** One release's files. Equal ids mean equal text. */
export interface Snapshot {
  release: Release;
  files: Map<string, { id: string; text: () => string }>;
}

export function* snapshotsIn(folder: string): Generator<Snapshot> {
  const members = readFileSync(join(folder, "members"));
  const releases: Release[] = JSON.parse(readFileSync(join(folder, "releases.json"), "utf8"));
  for (const release of releases) {
    const listing: { files: Record<string, [number, number] | null> } = JSON.parse(
      readFileSync(join(folder, `${release.version}.json`), "utf8"),
    );
    const files: Snapshot["files"] = new Map();
    for (const [path, place] of Object.entries(listing.files)) {
      const [start, length] = place ?? [-1, 0];
      const text = (): string =>
        length === 0 ? "" : inflateRawSync(members.subarray(start, start + length)).toString("latin1");
      files.set(path, { id: String(start), text });
    }
    yield { release, files };
  }
}
