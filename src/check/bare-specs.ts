// What to scan for labels and images that no config describes.
import { dirname, join, resolve } from "node:path";
import type { DatasetSpec } from "../dataset/spec.js";
import { Recorder } from "../dataset/tally.js";
import { planSamples } from "../dataset/yolo/plan.js";
import type { PlacedSubject } from "./subject.js";

export function bareSpec({
  kind,
  path,
  role = "train",
  files,
  isWhole,
  marker,
  classFolders,
}: PlacedSubject): DatasetSpec | undefined {
  const split = { name: marker ? `${path} (names with "${marker}")` : path, role };
  const picked = isWhole || !files ? {} : { only: files };
  const masks = { ...split, kind: "masks", classes: null, ignoreIndex: 255 } as const;
  switch (kind) {
    case "masks":
      return { ...masks, listing: { kind: "bare", path, ...picked } };
    case "images":
      return { ...split, kind, listing: { kind: "bare", path, ...picked }, classFolders };
    case "mask-list":
      return { ...masks, listing: { kind: "list", file: path, root: dirname(path), separator: " " } };
    case "coco":
      return { ...split, kind, file: path, imageDir: null, classNames: null, classes: null };
    case "yolo":
      return { ...split, kind, listing: { kind: "labels", path, ...picked }, classes: null };
    case "voc":
      return { ...split, kind, annotations: path, ...picked, imageDir: null, classNames: null, classes: null };
    case "points":
      return { ...split, kind, infoFile: path, root: dirname(path), dimensions: null, classNames: null };
    default:
      return undefined;
  }
}

export function filesOf({ path, files = [] }: PlacedSubject): string[] {
  return files.map((name) => join(path, name));
}

/** The lists, images and labels that the splits of a dataset's own config lead to. */
export function filesNamedBy(specs: readonly DatasetSpec[]): Set<string> {
  const named = specs.flatMap((spec) => {
    if (spec.kind !== "yolo" || spec.listing.kind !== "images") return [];
    const samples = planSamples(spec, new Recorder(0));
    return [...spec.listing.sources, ...samples.flatMap(({ image = "", label }) => [image, label])];
  });
  return new Set(named.map((path) => resolve(path)));
}
