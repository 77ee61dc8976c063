import { Redactor } from "./redactor.js";
import { wordSet } from "./span.js";

type Change = (text: string, key: string) => string;

function mapStrings(value: unknown, key: string, change: Change): unknown {
  if (typeof value === "string") return change(value, key);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, key, change));
  if (typeof value !== "object" || value === null || Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, mapStrings(item, name, change)]));
}

/**
 * A copy of plain data with every string value rewritten. The redactor first learns from the data itself, where a
 * field's name counts as a key: `{ api_key: "..." }`, `{ host: "..." }`. The fields named in `kept` stay as they are.
 */
export function redactData<T>(value: T, redactor: Redactor, kept?: ReadonlySet<string>): T {
  // Quotes in the text would end a quoted value early, so such a text stands on its own.
  const around = (text: string, key: string): [string, string] => (/["\n]/.test(text) ? ["", ""] : [`${key}="`, '"']);
  // Ranks and records repeat most of their texts.
  const onceUnlessKept = (change: Change): Change => {
    const results = new Map<string, string>();
    return (text, key) => {
      const result = kept?.has(key) ? text : (results.get(`${key}\0${text}`) ?? change(text, key));
      results.set(`${key}\0${text}`, result);
      return result;
    };
  };
  const learn: Change = (text, key) => {
    const [before, after] = around(text, key);
    redactor.learn(`${before}${text}${after}\n \n`);
    return text;
  };
  mapStrings(value, "", onceUnlessKept(learn));
  return mapStrings(
    value,
    "",
    onceUnlessKept((text, key) => redactor.rewrite(text, ...around(text, key))),
  ) as T;
}

/** The strings in the named fields of plain data, at any depth. */
export function stringsIn(value: unknown, fields: ReadonlySet<string>): string[] {
  const strings = new Set<string>();
  mapStrings(value, "", (text, key) => {
    if (fields.has(key)) strings.add(text);
    return text;
  });
  return [...strings];
}

/** The fields of a result that hold one of a fixed set of words. A user may be called "likely". */
export const FIXED_FIELDS = wordSet(
  "id cause rule outcome certainty retry severity phase kind handling role unit owner zone rules",
);

/** Without the secrets that the value itself gives away. */
export function withoutOwnSecrets<T>(value: T): T {
  return redactData(value, new Redactor("secrets"));
}
