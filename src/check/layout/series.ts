// The kinds of picture that lie side by side in one folder: x.jpg and x.png, x.png and x_mask.png, img1 and gt1.
import { extensionOf, withoutExtension } from "../../dataset/files.js";
import { hintIn } from "./names.js";

export interface Series {
  /** The words that tell its names from the others', such as "mask". */
  marker: string;
  names: string[];
}

/** A rarer word belongs to a sample's own name. */
const LEAST_SHARE = 0.1;

const tokensOf = (name: string): string[] => withoutExtension(name).match(/\d+|[^\d\s._-]+/g) ?? [];

function markersAmong(names: readonly string[]): Set<string> {
  const counts = new Map<string, number>();
  for (const name of names) {
    for (const token of new Set(tokensOf(name)))
      if (!/^\d/.test(token)) counts.set(token, (counts.get(token) ?? 0) + 1);
  }
  const isMarker = ([token, count]: [string, number]): boolean =>
    count < names.length && count >= names.length * LEAST_SHARE && (count > 2 || hintIn(token) !== undefined);
  return new Set([...counts].filter(isMarker).map(([token]) => token));
}

/** `arePaired`: most samples have a file in more than one series. */
export function seriesAmong(names: readonly string[]): { series: Series[]; arePaired: boolean } {
  const markers = markersAmong(names);
  if (markers.size === 0 && new Set(names.map(extensionOf)).size === 1) {
    return { series: [{ marker: "", names: [...names] }], arePaired: false };
  }
  const series = new Map<string, Series>();
  const filesOfSample = new Map<string, number>();
  for (const name of names) {
    const tokens = tokensOf(name);
    const marker = tokens.filter((token) => markers.has(token)).join("_");
    const key = `${marker}.${extensionOf(name)}`;
    const own = series.get(key) ?? { marker, names: [] };
    series.set(key, own);
    own.names.push(name);
    const sample = tokens.filter((token) => !markers.has(token)).join("_");
    filesOfSample.set(sample, (filesOfSample.get(sample) ?? 0) + 1);
  }
  const paired = [...filesOfSample.values()].reduce((total, count) => total + (count > 1 ? count : 0), 0);
  return { series: [...series.values()], arePaired: series.size > 1 && paired > names.length / 2 };
}
