import { basename } from "node:path";
import { withoutExtension } from "../dataset/files.js";
import { filesOf } from "./bare-specs.js";
import { hintIn } from "./layout/names.js";
import { surveyFolder } from "./layout/survey.js";
import { readTree } from "./layout/tree.js";
import type { PlacedSubject } from "./subject.js";

/**
 * The pictures to leave out of a folder that the user calls one of masks. Pixels alone never exclude one: the masks
 * must be set apart by name, or be the partners of JPEGs.
 */
export async function picturesBesideMasks(folder: string): Promise<Set<string>> {
  const { parts, others } = await surveyFolder(readTree(folder), { expectsLabels: true, isWorkFolder: false });
  const masks = parts.filter(({ kind }) => kind === "masks");
  const images = parts.filter(({ kind }) => kind === "images").flatMap(filesOf);
  if (masks.length === 0) return new Set();
  const isSetApart = ({ marker, path }: PlacedSubject): boolean =>
    Boolean(marker) || (path !== folder && hintIn(basename(path))?.holds === "masks");
  if (masks.every(isSetApart)) return new Set([...others, ...images]);
  const stems = new Set(masks.flatMap(filesOf).map(withoutExtension));
  return new Set(images.filter((path) => /\.jpe?g$/i.test(path) && stems.has(withoutExtension(path))));
}
