// The table's files, as scripts/releases writes them: Brotli-compressed text, searched without being parsed.
//
//   #KEY <tab> PACKAGE <tab> SPANS <tab> NOTE      a module, a class or a callable
//   NAME <tab> SPANS <tab> SUCCESSOR               a name in it; without spans, there for as long as the key is
//
// Spans count a package's releases from 0: "3-7,9-12". index.json lists the releases.

/** The last patch of a series of releases, which stands for them all. */
export interface Release {
  version: string;
  /** The first version of the series, and the day on which it came out. */
  series: string;
  day: string;
  /** The newest minor version of Python 3 that it has a wheel for, or 0 where any will do. */
  python: number;
  /** What it asks of other packages in the table. */
  requires?: Record<string, string>;
}

export interface PackageEntry {
  /** Its top-level modules. */
  modules: string[];
  releases: Release[];
}

export type TableIndex = Record<string, PackageEntry>;

/** The name under which Python's own library stands in the table. */
export const PYTHON = "python";
/** The key, among a package's modules, of what it imports from others: rows are "module:name" and "module:". */
export const USES = "(uses)";
/** The note of a module that may have names which its source does not show. */
export const DYNAMIC = "dynamic";

/** One file for each package holds its modules. These two hold all packages, since errors name neither's package. */
export const CLASSES = "classes";
export const CALLABLES = "callables";

export const fileOf = (part: string): string => `${part}.br`;

export function releasesIn(spans: string): number[] {
  return spans.split(",").flatMap((span) => {
    const [first = 0, last = first] = span.split("-").map(Number);
    return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
  });
}
