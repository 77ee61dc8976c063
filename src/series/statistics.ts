import type { Point, Track } from "./series.js";

export const finitePoints = (track: Track | undefined): Point[] =>
  track?.points.filter(({ value }) => Number.isFinite(value)) ?? [];

export const valuesOf = (points: readonly Point[]): number[] => points.map(({ value }) => value);

/** NaN when there are none, which fails every comparison. */
export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? Number.NaN) + (sorted[sorted.length >> 1] ?? Number.NaN)) / 2;
}

export const levelOf = (points: readonly Point[]): number => median(valuesOf(points));

/** The standard deviation from one point to the next, which neither a trend nor a spike inflates. */
export function noiseOf(points: readonly Point[]): number {
  return median(points.slice(1).map(({ value }, index) => Math.abs(value - (points[index] as Point).value))) / 0.954;
}

/** The levels of so many equal parts. */
export function levelsOf(points: readonly Point[], parts: number): number[] {
  const cut = (part: number): number => Math.round((part * points.length) / parts);
  return Array.from({ length: parts }, (_, part) => levelOf(points.slice(cut(part), cut(part + 1))));
}

/** Whether the last third lies below the first third, or below the very first values, by more than noise explains. */
export function hasFallen(points: readonly Point[]): boolean {
  const [early = 0, , late = 0] = levelsOf(points, 3);
  const [noise, least] = [noiseOf(points), 0.01 * Math.abs(early)];
  const error = (1.25 * noise * Math.SQRT2) / Math.sqrt(points.length / 3);
  const opening = levelOf(points.slice(0, 3));
  return early - late > Math.max(least, 2.5 * error) || opening - late > Math.max(least, 3 * noise);
}
