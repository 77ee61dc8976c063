import { listFiles } from "../files.js";
import { isPictureName } from "../images/content.js";
import type { PairedFolders } from "../spec.js";

export type Suffixes = Pick<PairedFolders, "imageSuffix" | "maskSuffix">;

function imagesUnder(folder: string): string[] {
  return listFiles(folder, { onUnreadable: () => undefined }).filter(isPictureName);
}

/** The endings that all names share, shortest first: ".png", "_mask.png". */
function sharedEndings(names: readonly string[]): string[] {
  const [first = ""] = names;
  return [...first.matchAll(/[._-](?=[^/]*$)/g)]
    .map(({ index }) => first.slice(index))
    .filter((ending) => names.every((name) => name.endsWith(ending)))
    .reverse();
}

/**
 * The suffixes that pair two folders, for a dataset class whose source does not say. A folder with several kinds of
 * mask for each image, as Cityscapes has, leaves the choice to the class and gives nothing.
 */
export function inferSuffixes(imageDir: string, maskDir: string): Suffixes | undefined {
  if (imageDir === maskDir) return undefined;
  const [images, masks] = [imagesUnder(imageDir), imagesUnder(maskDir)];
  const present = new Set(masks);
  const pairsMost = ({ imageSuffix, maskSuffix }: Suffixes): boolean =>
    images.filter((name) => present.has(name.slice(0, -imageSuffix.length) + maskSuffix)).length >
    Math.max(images.length, masks.length) / 2;
  const maskSuffixes = sharedEndings(masks);
  return sharedEndings(images)
    .flatMap((imageSuffix) => maskSuffixes.map((maskSuffix) => ({ imageSuffix, maskSuffix })))
    .find(pairsMost);
}
