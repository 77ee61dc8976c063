// Files that are numbered by shard or by rank.
const MOST_PARTS = 100_000;

/** The `count` numbers from `first` on that are not present. */
export function absent(present: readonly number[], first: number, count: number): number[] {
  const known = new Set(present);
  return Array.from({ length: Math.min(count, MOST_PARTS) }, (_, index) => first + index).filter(
    (number) => !known.has(number),
  );
}

export const numbersIn = (files: readonly string[], pattern: RegExp): number[] =>
  files.flatMap((file) => pattern.exec(file)?.slice(1, 2).map(Number) ?? []);
