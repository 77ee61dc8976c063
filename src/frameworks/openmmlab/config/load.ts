// Puts a config and its bases together as mmengine's and mmcv's Config.fromfile do.
import { dirname, join, resolve } from "node:path";
import type { Finding } from "../../../causes/finding.js";
import { type Config, ConfigError, placeOf } from "../../../config/config.js";
import { rootNode } from "../../../config/node.js";
import { applyOptions } from "../../../config/options.js";
import { findPackage } from "../../../config/packages.js";
import { encodingFinding, isFile, joinPath, readSource, syntaxError } from "../../../config/source.js";
import { parseMapping } from "../../../config/yaml.js";
import { Exhausted, startConfig, startTask } from "../../../python/limits.js";
import type { Run, Scope } from "../../../python/scope.js";
import { moduleScope, runModule } from "../../../python/statements.js";
import { descendants, field, type Parse, pythonParser, type Syntax } from "../../../python/syntax.js";
import {
  Callable,
  Dict,
  deepCopy,
  Imported,
  List,
  mapContainer,
  type Origin,
  PythonError,
  type Slot,
  Unknown,
  type Value,
} from "../../../python/values.js";
import { listed } from "../../../text/words.js";
import { mergeConfigs } from "./merge.js";
import { idleOverrides } from "./overrides.js";
import { expandTemplates, resolveReferences } from "./templates.js";

const BASE = "_base_";
const RESERVED = ["filename", "text", "pretty_text"];
const MOST_FILES = 200;

interface Loading {
  parse: Parse;
  /** The files that are being loaded, outermost first. */
  chain: string[];
  filesLeft: number;
  /** For each file, the top-level names that it reads. */
  used: Map<string, Set<string>>;
  findings: Finding[];
}

/** A copy that later files cannot change. A value too large or too deep to copy is unknown. */
export function boundedCopy(name: string, slot: Slot, copy = (value: Value): Value => deepCopy(value, true)): Slot {
  try {
    return { ...slot, value: copy(slot.value) };
  } catch (error) {
    if (!(error instanceof Exhausted)) throw error;
    startTask();
    return { ...slot, value: new Unknown(`${name}, which is too large`, slot.origin) };
  }
}

function run(statements: Syntax[], scope: Scope, base?: Dict): void {
  try {
    runModule(statements, scope);
  } catch (error) {
    if (!(error instanceof PythonError)) throw error;
    const name = error.type === "NameError" ? /'(.+)'/.exec(error.detail)?.[1] : undefined;
    const fix =
      name && base?.entries.has(name) ? `a base's variables are not inherited: write {{_base_.${name}}}` : undefined;
    throw new ConfigError(error.origin ?? { file: scope.run.file, line: null }, error.message, fix);
  }
}

/** The variables that become the config's keys. `withImports` keeps what a lazy config hands on to its children. */
function keysOf({ variables, run }: Scope, withImports: boolean, copy?: (value: Value) => Value): Dict {
  const dict = Object.assign(new Dict(new Map(), true), { open: run.hiddenNames });
  startTask();
  for (const [name, slot] of variables) {
    const isKey = name !== BASE && !name.startsWith("__") && (withImports || !isDefinition(slot));
    if (isKey) dict.entries.set(name, boundedCopy(name, slot, copy));
  }
  return dict;
}

function isDefinition({ value, reads }: Slot): boolean {
  return value instanceof Callable || (value instanceof Imported && !reads);
}

function withScope(value: Value, scope: string, origin: Origin): Value {
  if (value instanceof Dict && value.entries.has("type")) {
    if ((value.entries.get("_scope_")?.value ?? null) === null) value.entries.set("_scope_", { value: scope, origin });
    return value;
  }
  const isContainer = value instanceof Dict || value instanceof List;
  return isContainer ? mapContainer(value, (item) => withScope(item, scope, origin)) : value;
}

function openDict(text: string, origin: Origin): Dict {
  return Object.assign(new Dict(new Map(), true), { open: new Unknown(text, origin) });
}

function loadExisting(file: string, named: string, origin: Origin, loading: Loading, lazy = false): Dict {
  if (!isFile(file)) throw new ConfigError(origin, `the base ${named} does not exist (looked for ${file})`);
  if (loading.chain.includes(resolve(file))) throw new ConfigError(origin, `the base ${named} includes itself`);
  if (loading.filesLeft-- <= 0) throw new ConfigError(origin, `the config includes over ${MOST_FILES} bases`);
  return loadFile(file, loading, lazy);
}

function loadBase({ value: name, origin }: Slot, loading: Loading): Dict {
  if (name instanceof Unknown) return openDict(name.text, name.origin);
  if (typeof name !== "string") throw new ConfigError(origin, "_base_ must be a path or a list of paths");
  const [, scope, path] = /^(\w+)::(.*)$/.exec(name) ?? [];
  if (scope === undefined || path === undefined) {
    const file = joinPath(dirname(origin.file), name);
    // Through a linked folder, ".." leads elsewhere than its spelling says.
    return loadExisting(isFile(join(file)) ? join(file) : file, name, origin, loading);
  }
  const folder = findPackage(scope, origin.file);
  if (!folder) return openDict(`${name} (the package ${scope} was not found; activate its environment)`, origin);
  const installed = join(folder, ".mim", "configs", path);
  const inCheckout = join(folder, "..", "configs", path);
  const base = loadExisting(!isFile(installed) && isFile(inCheckout) ? inCheckout : installed, name, origin, loading);
  return withScope(base, scope, origin) as Dict;
}

function loadBases(names: Slot | undefined, loading: Loading): Dict {
  const all = new Dict(new Map(), true);
  for (const name of names?.value instanceof List ? names.value.items : names ? [names] : []) {
    const base = loadBase(name, loading);
    const shared = [...base.entries].filter(([key]) => all.entries.has(key));
    const [first] = shared;
    if (first) {
      const places = [all.entries.get(first[0]) ?? first[1], first[1]].map((slot) => placeOf(slot.origin));
      const reason = `two bases define ${listed(shared.slice(0, 5).map(([key]) => String(key)))} (${listed(places)})`;
      throw new ConfigError(name.origin, reason, "a key may come from one base only");
    }
    startTask();
    for (const [key, slot] of base.entries) all.entries.set(key, boundedCopy(String(key), slot));
    all.open ??= base.open;
  }
  return all;
}

function newScope(file: string, loading: Loading, importModule?: Run["importModule"]): Scope {
  const scope = moduleScope(file, importModule);
  scope.variables.set("__file__", { value: resolve(file), origin: { file, line: null } });
  loading.used.set(file, scope.run.used);
  return scope;
}

function assignsBase(statement: Syntax): boolean {
  const [expression] = statement.children;
  return expression?.type === "assignment" && field(expression, "left")?.text === BASE;
}

function loadClassic(statements: Syntax[], file: string, loading: Loading): Dict {
  const scope = newScope(file, loading);
  const isLiteral = (statement: Syntax): boolean =>
    [...descendants(statement)].filter(({ type }) => type === "identifier").length === 1;
  const early = statements.filter((statement) => assignsBase(statement) && isLiteral(statement));
  run(early.slice(0, 1), scope);
  const base = loadBases(scope.variables.get(BASE), loading);
  scope.variables.set(BASE, { value: base, origin: { file, line: null } });
  run(
    statements.filter((statement) => !early.includes(statement)),
    scope,
    base,
  );
  // mmcv reads _base_ only after the file has run, so there it may be computed.
  const final = scope.variables.get(BASE);
  const named = final && final.value !== base ? loadBases(final, loading) : base;
  const inherited = named.spoiled ? Object.assign(new Dict(), { open: named.spoiled }) : named;
  startTask();
  // The file may have changed the base, even into something that contains itself.
  for (const [key, slot] of inherited.entries) inherited.entries.set(key, boundedCopy(String(key), slot));
  const own = keysOf(scope, false, (value) => deepCopy(resolveReferences(deepCopy(value), inherited, file), true));
  own.entries.delete("_deprecation_");
  return mergeConfigs(own, inherited);
}

function lazyBaseFile(module: string, origin: Origin): string | undefined {
  const [, dots = "", name = ""] = /^(\.*)(.*)$/s.exec(module) ?? [];
  const parts = name.split(".");
  const root = dots
    ? join(dirname(origin.file), "../".repeat(dots.length - 1))
    : findPackage(parts.shift() ?? "", origin.file);
  return root && `${join(root, ...parts)}.py`;
}

/** A config whose bases are imported under `with read_base():`. Nothing merges; assignment replaces. */
function loadLazy(statements: Syntax[], file: string, loading: Loading, asBase: boolean): Dict {
  const imports = statements.filter(readsBase).flatMap((block) => field(block, "body")?.children ?? []);
  const bases = new Set(imports.map((statement) => field(statement, "module_name")?.text));
  const scope = newScope(file, loading, (module, origin) => {
    if (!bases.has(module)) return undefined;
    const path = lazyBaseFile(module, origin);
    if (!path) return new Unknown(`${module} (its package was not found; activate its environment)`, origin);
    const base = loadExisting(path, module, origin, loading, true);
    scope.run.hiddenNames ??= base.open;
    return new Map([...base.entries].map(([key, slot]) => [String(key), slot]));
  });
  run(statements, scope);
  return keysOf(scope, asBase);
}

function readsBase(statement: Syntax): boolean {
  return statement.type === "with_statement" && /\bread_base\(/.test(statement.children[0]?.text ?? "");
}

function loadText(text: string, file: string, loading: Loading, asLazyBase: boolean): Dict {
  if (/\.(?:json|ya?ml)$/i.test(file)) {
    const own = parseMapping(expandTemplates(text, file), file);
    const base = loadBases(own.entries.get(BASE), loading);
    own.entries.delete(BASE);
    return mergeConfigs(resolveReferences(own, base, file) as Dict, base);
  }
  const isLazy = asLazyBase || /^with\s+(?:\w+\.)*read_base\(/m.test(text);
  const { module, error } = loading.parse(isLazy ? text : expandTemplates(text, file));
  if (error) throw syntaxError(text, { file, line: error.line }, `SyntaxError: ${error.reason}`);
  if (!isLazy) return loadClassic(module.children, file, loading);
  const mixed = module.children.find(assignsBase);
  if (mixed) throw new ConfigError({ file, line: mixed.line }, "_base_ and read_base() cannot be mixed in one chain");
  return loadLazy(module.children, file, loading, asLazyBase);
}

function loadFile(file: string, loading: Loading, asLazyBase: boolean): Dict {
  const { text, encoding } = readSource(file);
  // Det3D imports a config as a module, and Python's importer skips a byte-order mark.
  const isLoadable = encoding === "utf-8" || (encoding === "utf-8-bom" && /^from det3d\b/m.test(text));
  if (!isLoadable) loading.findings.push(encodingFinding(file, encoding, "OpenMMLab's config loader"));
  loading.chain.push(resolve(file));
  const dict = loadText(text, file, loading, asLazyBase);
  loading.chain.pop();
  return dict;
}

export async function loadOpenMMLab(file: string, options: readonly string[]): Promise<Omit<Config, "format">> {
  if (readSource(file).text.trim() === "") throw new ConfigError({ file, line: null }, "the file is empty");
  const parse = await pythonParser();
  const loading: Loading = { parse, chain: [], filesLeft: MOST_FILES, used: new Map(), findings: [] };
  startConfig();
  const merged = loadFile(file, loading, false);
  for (const key of RESERVED) {
    const slot = merged.entries.get(key);
    if (slot) throw new ConfigError(slot.origin, `the name ${key} is reserved in a config`, "rename the variable");
  }
  const root = rootNode(applyOptions(merged, options), file);
  return { file, root, findings: [...loading.findings, ...idleOverrides(root, loading.used)] };
}
