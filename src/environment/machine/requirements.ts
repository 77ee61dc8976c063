import { normalisedName } from "../versions.js";

export interface DeclaredRequirement {
  name: string;
  /** A PEP 440 specifier, or empty. */
  range: string;
  /** The condition under which it holds, or empty. */
  marker: string;
}

/** The Requires-Dist lines of a package's METADATA. */
export function requirementsIn(metadata: string): DeclaredRequirement[] {
  const lines = metadata.matchAll(
    /^Requires-Dist: ([\w.-]+) ?(?:\[[^\]\n]*\])? ?\(?([<>=!~][^;)\r\n]*)?[^;\n]*;?(.*)/gm,
  );
  return [...lines].map(([, name = "", range = "", marker = ""]) => ({
    name: normalisedName(name),
    range: range.replaceAll(" ", ""),
    marker: marker.trim(),
  }));
}
