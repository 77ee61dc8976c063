import { InputError } from "../errors.js";
import { parseFloatingPoint, parseInteger } from "../python/literals.js";
import { Dict, List, type Origin, type Slot, settled, Unknown, type Value } from "../python/values.js";
import { ConfigError } from "./config.js";
import { childSlot } from "./node.js";

export const OPTIONS_ORIGIN: Origin = { file: "--cfg-options", line: null };

export function splitOption(option: string): [path: string[], text: string] {
  const equals = option.indexOf("=");
  if (equals < 1) throw new InputError(`--cfg-options: "${option}" is not KEY=VALUE`);
  return [option.slice(0, equals).split("."), option.slice(equals + 1)];
}

function splitAtCommas(text: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const character of text) {
    depth += Number("([".includes(character)) - Number(")]".includes(character));
    if (character === "," && depth === 0) parts.push("");
    else parts[parts.length - 1] += character;
  }
  if (depth !== 0) throw new InputError(`--cfg-options: the brackets in "${text}" do not match`);
  return parts.at(-1) === "" ? parts.slice(0, -1) : parts;
}

/** A value as `--cfg-options` writes it: quotes and spaces are dropped, and commas make a list. */
function optionValue(given: string): Value {
  const text = given.replace(/^['"]+|['"]+$/g, "").replaceAll(" ", "");
  const enclosed = /^\(.*\)$|^\[.*\]$/s.test(text);
  const parts = enclosed || text.includes(",") ? splitAtCommas(enclosed ? text.slice(1, -1) : text) : [text];
  if (parts[0] !== text) {
    const items = parts.map((part) => ({ value: optionValue(part), origin: OPTIONS_ORIGIN }));
    return new List(items, enclosed && text.startsWith("("));
  }
  if (/^(?:true|false)$/i.test(text)) return text.toLowerCase() === "true";
  return text === "None" ? null : (parseInteger(text) ?? parseFloatingPoint(text) ?? text);
}

/** A copy of `parent` with `value` at `path`. Missing dicts on the way are made. */
export function withValueAt(parent: Value | undefined, path: readonly string[], value: Value, at = 0): Value {
  const key = path[at];
  if (key === undefined) return value;
  const current = parent === undefined ? new Dict() : settled(parent);
  const previous = childSlot(current, key);
  const open = current instanceof Dict ? current.open : current instanceof Unknown ? current : undefined;
  const next = withValueAt(previous ? previous.value : open, path, value, at + 1);
  const slot: Slot =
    previous && at < path.length - 1
      ? { ...previous, value: next }
      : { value: next, origin: OPTIONS_ORIGIN, overrode: previous };
  if (current instanceof List && !current.isTuple && previous && /^\d+$/.test(key)) {
    return new List(current.items.with(Number(key), slot));
  }
  if (current instanceof Dict || current instanceof Unknown) {
    return Object.assign(new Dict(new Map(current instanceof Dict ? current.entries : []).set(key, slot)), { open });
  }
  const what = current instanceof List && !current.isTuple ? `has no item ${key}` : "is neither a dict nor a list";
  throw new ConfigError(OPTIONS_ORIGIN, `${path.join(".")} cannot be set: ${path.slice(0, at).join(".")} ${what}`);
}

export function applyOptions(root: Value, options: readonly string[]): Value {
  return options.map(splitOption).reduce((config, [path, text]) => withValueAt(config, path, optionValue(text)), root);
}
