const IGNORES_CASE = "(?i)";

const compiled = new Map<string, RegExp>();

/** Most patterns are never needed, so each is compiled at its first use. */
export function regexOf(source: string): RegExp {
  let regex = compiled.get(source);
  if (!regex) {
    regex = source.startsWith(IGNORES_CASE) ? new RegExp(source.slice(IGNORES_CASE.length), "i") : new RegExp(source);
    compiled.set(source, regex);
  }
  return regex;
}
