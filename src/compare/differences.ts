import type { Outcome } from "../verdict/results.js";
import type { Difference } from "./result.js";

/** What one run's logs say of its environment or its config. Empty when they say nothing. */
export type Settings = ReadonlyMap<string, string>;

/**
 * The keys whose values differ, first those that set the failed runs apart from those that finished.
 * `absent` stands for a key that a run lacks although it lists others; without it, such a value is unknown.
 */
export function differencesIn(
  all: readonly Settings[],
  outcomes: readonly Outcome[],
  absent: string | null = null,
): Difference[] {
  const keys = new Set(all.flatMap((settings) => [...settings.keys()]));
  return [...keys]
    .flatMap((key) => {
      const values = all.map((settings) => settings.get(key) ?? (settings.size > 0 ? absent : null));
      if (new Set(values.filter((value) => value !== null)).size < 2) return [];
      const of = (outcome: Outcome): string[] =>
        values.flatMap((value, run) => (outcomes[run] === outcome && value !== null ? value : []));
      const [failed, finished] = [of("failed"), of("finished")];
      const setsFailuresApart =
        failed.length > 0 && finished.length > 0 && !failed.some((value) => finished.includes(value));
      return { key, values, setsFailuresApart };
    })
    .sort((a, b) => Number(b.setsFailuresApart) - Number(a.setsFailuresApart));
}
