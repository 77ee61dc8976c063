// Puts a config and its bases together as PaddleSeg's cvlibs/config.py does.
import { dirname, join, resolve } from "node:path";
import type { Finding } from "../../causes/finding.js";
import { type Config, ConfigError } from "../../config/config.js";
import { rootNode } from "../../config/node.js";
import { OPTIONS_ORIGIN, splitOption, withValueAt } from "../../config/options.js";
import { encodingFinding, isFile, joinPath, readSource } from "../../config/source.js";
import { layered } from "../../config/values.js";
import { parseMapping, parseYaml } from "../../config/yaml.js";
import { evaluate } from "../../python/expressions.js";
import { startConfig } from "../../python/limits.js";
import { moduleScope } from "../../python/statements.js";
import { descendants, pythonParser } from "../../python/syntax.js";
import { Dict, List, type Slot, type Value } from "../../python/values.js";
import type { DumpedConfig } from "../framework.js";

const INHERITED = "_inherited_";
const MOST_FILES = 200;
const LITERAL =
  /^(?:integer|float|true|false|none|string\w*|list|tuple|expression_list|dictionary|pair|unary_operator|-)$/;

function merge(own: Dict, base: Dict): Dict {
  const inherits = own.entries.get(INHERITED)?.value;
  if (inherits === false || inherits === 0n)
    return new Dict(new Map([...own.entries].filter(([key]) => key !== INHERITED)));
  const result = new Dict(new Map(base.entries));
  for (const [key, slot] of own.entries) {
    const under = base.entries.get(key);
    const merges = slot.value instanceof Dict && under?.value instanceof Dict;
    result.entries.set(key, layered(merges ? { ...slot, value: merge(slot.value, under.value) } : slot, under));
  }
  return result;
}

interface Loading {
  findings: Finding[];
  filesLeft: number;
}

function loadFile(file: string, chain: string[], loading: Loading): Dict {
  const { text, encoding } = readSource(file);
  if (!encoding.startsWith("utf-8")) loading.findings.push(encodingFinding(file, encoding, "PaddleSeg"));
  const own = parseMapping(text, file);
  const named = own.entries.get("_base_");
  own.entries.delete("_base_");
  const bases: Slot[] = named?.value instanceof List ? named.value.items : named ? [named] : [];
  return bases.reduce((config, { value, origin }) => {
    if (typeof value !== "string") throw new ConfigError(origin, "_base_ must be a path or a list of paths");
    const base = join(joinPath(dirname(file), value));
    if (!isFile(base)) throw new ConfigError(origin, `the base ${value} does not exist (looked for ${base})`);
    if (chain.includes(resolve(base))) throw new ConfigError(origin, `the base ${value} includes itself`);
    if (loading.filesLeft-- <= 0) throw new ConfigError(origin, `the config includes over ${MOST_FILES} bases`);
    return merge(config, loadFile(base, [...chain, resolve(base)], loading));
  }, own);
}

/** `--opts` takes a Python literal, and anything else as a string. */
async function optionValue(text: string): Promise<Value> {
  const { module, error } = (await pythonParser())(text);
  const parts = module.children.length === 1 && !error ? (module.children[0]?.children ?? []) : [];
  if (parts.length === 0 || parts.some((part) => [...descendants(part)].some(({ type }) => !LITERAL.test(type)))) {
    return text;
  }
  if (/^0\d+$/.test(text) || text.includes("\\")) return text;
  startConfig();
  const scope = moduleScope(OPTIONS_ORIGIN.file);
  const items = parts.map((part) => ({ value: evaluate(part, scope), origin: OPTIONS_ORIGIN }));
  return items.length > 1 ? new List(items, true) : (items[0]?.value ?? null);
}

export async function loadPaddleSeg(file: string, options: readonly string[]): Promise<Omit<Config, "format">> {
  const loading: Loading = { findings: [], filesLeft: MOST_FILES };
  let value: Value = loadFile(file, [resolve(file)], loading);
  for (const [path, text] of options.map(splitOption)) {
    const parent = path.slice(0, -1).join(".");
    if (parent && !rootNode(value, file).get(parent).isDict) {
      throw new ConfigError(OPTIONS_ORIGIN, `${path.join(".")} cannot be set: the config has no section ${parent}`);
    }
    value = withValueAt(value, path, await optionValue(text));
  }
  return { file, root: rootNode(value, file), findings: loading.findings };
}

export function readYamlDump({ text, file, line }: DumpedConfig): Dict {
  try {
    const value = parseYaml(text, file, line);
    return value instanceof Dict ? value : new Dict();
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    return new Dict();
  }
}
