import { trustIn } from "./key-names.js";
import { isNoise } from "./noise.js";
import { Redactor } from "./redactor.js";
import { wordSet } from "./span.js";

/** For an item of a list, `above` holds the lines before it: the items so far, after the field before the list. */
type Change = (text: string, key: string, above: string) => string;

const LONGEST_ABOVE = 500;

function mapStrings(value: unknown, key: string, change: Change, above = ""): unknown {
  if (typeof value === "string") return change(value, key, above);
  if (Array.isArray(value)) {
    let lines = above;
    return value.map((item) => {
      const changed = mapStrings(item, key, change, lines);
      lines = typeof item === "string" ? `${lines}${item}\n`.slice(-LONGEST_ABOVE) : "";
      return changed;
    });
  }
  if (typeof value !== "object" || value === null || Object.getPrototypeOf(value) !== Object.prototype) return value;
  const fields = Object.entries(value);
  return Object.fromEntries(
    fields.map(([name, item], index) => {
      const previous: unknown = fields[index - 1]?.[1];
      const heading = Array.isArray(item) && typeof previous === "string" ? `${previous}\n`.slice(-LONGEST_ABOVE) : "";
      return [name, mapStrings(item, name, change, heading)];
    }),
  );
}

/** What to put before and after a text, so that the rules see it as a log would show it. */
function surroundings(text: string, key: string, above: string): [string, string] {
  // A field called "key" names a setting.
  if (key === "key" && /^[A-Za-z_.]+$/.test(text) && !isNoise(text)) return ["", ""];
  // Quotes in the text would end a quoted value early.
  const isValue = !/["\n]/.test(text) && (trustIn(key) !== undefined || (above === "" && !text.includes(" ")));
  return isValue ? [`${key}="`, '"'] : [above, ""];
}

/**
 * A copy of plain data with every string value rewritten. The redactor first learns from the data itself, where a
 * field's name counts as a key: `{ api_key: "..." }`, `{ host: "..." }`. The fields named in `kept` stay as they are.
 */
export function redactData<T>(value: T, redactor: Redactor, kept?: ReadonlySet<string>): T {
  // Ranks and records repeat most of their texts.
  const onceUnlessKept = (change: (text: string, before: string, after: string) => string): Change => {
    const results = new Map<string, string>();
    return (text, key, above) => {
      if (kept?.has(key)) return text;
      const [before, after] = surroundings(text, key, above);
      const result = results.get(`${before}\0${text}`) ?? change(text, before, after);
      results.set(`${before}\0${text}`, result);
      return result;
    };
  };
  const learn = onceUnlessKept((text, before, after) => {
    redactor.learn(`${before}${text}${after}\n \n`);
    return text;
  });
  mapStrings(value, "", learn);
  const rewrite = onceUnlessKept((text, before, after) => redactor.rewrite(text, before, after));
  return mapStrings(value, "", rewrite) as T;
}

/** The strings of plain data in their order, less those in the named fields. */
export function stringsIn(value: unknown, skipped: ReadonlySet<string>): string[] {
  const strings: string[] = [];
  mapStrings(value, "", (text, key) => {
    if (!skipped.has(key)) strings.push(text);
    return text;
  });
  return strings;
}

/** The fields of a result that hold one of a fixed set of words. A user may be called "likely". */
export const FIXED_FIELDS = wordSet(
  "id cause rule outcome certainty retry severity phase kind handling role unit owner zone rules",
);

/** Without the secrets that the value itself gives away. */
export function withoutOwnSecrets<T>(value: T): T {
  return redactData(value, new Redactor("secrets"));
}
