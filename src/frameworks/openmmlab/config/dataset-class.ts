// What a dataset class says about its labels: read from its source, or else from the table of released classes.

import type { Config } from "../../../config/config.js";
import { ConfigNode } from "../../../config/node.js";
import { evaluate } from "../../../python/expressions.js";
import { Exhausted, startConfig, startTask } from "../../../python/limits.js";
import type { Scope } from "../../../python/scope.js";
import { moduleScope, runModule } from "../../../python/statements.js";
import { descendants, field, pythonParser, type Syntax } from "../../../python/syntax.js";
import { Dict, listOf, PythonError, type Slot, Unknown, type Value } from "../../../python/values.js";
import { type BuiltinDataset, builtinDataset, type DatasetPackage } from "./builtin-datasets.js";
import { type ClassSource, findClassSource } from "./class-search.js";
import { boundedCopy } from "./load.js";

export interface DatasetClass {
  layout: BuiltinDataset["layout"];
  /** The class names. Absent for a class that leaves them to the config. */
  classes: ConfigNode;
  /** Also known where the names are not. */
  classCount: number | undefined;
  palette: ConfigNode;
  /** The names are those of the release, since the installed source was not found. */
  isAssumed: boolean;
  /** What the constructor hands on when the config says nothing. */
  defaults: Map<string, Value>;
  /** The class that lists or loads its samples in a way of its own. */
  customLoader?: string;
}

const CONSTRUCTOR_KEYS = ["img_suffix", "seg_map_suffix", "reduce_zero_label"];
const LOADS_SAMPLES =
  /^(?:load_\w+|parse_data_info|_parse_ann_info|get_(?:ann_info|data_info|label_map|gt_seg_map\w*|classes_and_palette)|pre_pipeline|prepare_\w+|__getitem__|full_init)$/;
const CHANGES_LOADING =
  /\bself\.(?:label_map|reduce_zero_label|\w+_suffix|ann_dir|img_dir|img_infos|data_list|cat2label)\s*=[^=]/;
const SETS_NAMES =
  /\bself\.(?:CLASSES|METAINFO)\b[^=\n]*=[^=]|\b(?:classes|metainfo)\s*=\s*(?!None|classes|metainfo|\s)|\[['"]classes['"]\]\s*=/;
const DEEPEST_INHERITANCE = 8;

function tolerantly(action: () => void): void {
  try {
    startTask();
    action();
  } catch (error) {
    if (!(error instanceof PythonError || error instanceof Exhausted)) throw error;
  }
}

/** The defaults of `__init__`, and the values that it fixes in its call of the parent's. */
function constructorDefaults(method: Syntax, outer: Scope): Map<string, Value> {
  const scope: Scope = { run: outer.run, variables: new Map(), parent: outer };
  const defaults = new Map<string, Value>();
  for (const node of descendants(method)) {
    const [name = "", value] = [field(node, "name")?.text, field(node, "value")];
    if (!value || !CONSTRUCTOR_KEYS.includes(name)) continue;
    tolerantly(() => {
      const slot = { value: evaluate(value, scope), origin: { file: scope.run.file, line: node.line } };
      defaults.set(name, slot.value);
      if (node.type !== "keyword_argument") scope.variables.set(name, slot);
    });
  }
  return defaults;
}

interface Declared {
  parents: string[];
  attributes: Map<string, Slot>;
  defaults: Map<string, Value>;
  loadsSamples: boolean;
  /** Set when the constructor comes up with the class names itself. */
  namesInCode: Unknown | undefined;
}

async function readClass(name: string, { file, text }: ClassSource): Promise<Declared | undefined> {
  const { module, error } = (await pythonParser())(text);
  const unwrapped = (node: Syntax): Syntax => field(node, "definition") ?? node;
  const definition = module.children.map(unwrapped).findLast((node) => field(node, "name")?.text === name);
  if (!definition || error) return undefined;
  const scope = moduleScope(file);
  scope.run.hiddenNames = new Unknown(`a name that ${file} gets from elsewhere`, { file, line: null });
  const members = (field(definition, "body")?.children ?? []).map(unwrapped);
  const runAssignments = (nodes: Syntax[]): void => {
    for (const node of nodes) if (node.type === "expression_statement") tolerantly(() => runModule([node], scope));
  };
  startConfig();
  runAssignments(module.children.filter((node) => node.offset < definition.offset));
  const constants = new Map(scope.variables);
  runAssignments(members);
  const attributes = [...scope.variables].filter(([key, slot]) => constants.get(key) !== slot);
  const methods = members.filter((node) => node.type === "function_definition");
  const init = methods.find((method) => field(method, "name")?.text === "__init__");
  return {
    parents: (field(definition, "superclasses")?.children ?? []).map((parent) => parent.text.replace(/^.*\./s, "")),
    attributes: new Map(attributes.map(([key, slot]) => [key, boundedCopy(key, slot)])),
    namesInCode:
      init && SETS_NAMES.test(init.text) ? new Unknown(`${name}.__init__`, { file, line: init.line }) : undefined,
    defaults: init ? constructorDefaults(init, scope) : new Map(),
    loadsSamples:
      methods.some((method) => LOADS_SAMPLES.test(field(method, "name")?.text ?? "")) ||
      CHANGES_LOADING.test(init?.text ?? ""),
  };
}

function fromTable(name: string, { layout, classes, defaults }: BuiltinDataset, at: ConfigNode): DatasetClass {
  const { origin } = at;
  startConfig();
  const names =
    typeof classes === "number" ? new Unknown(`${name}'s names`, origin) : classes && listOf(classes, origin);
  return {
    layout,
    classes: new ConfigNode(names ? { value: names, origin } : undefined, origin, [`${name}'s default classes`]),
    classCount: typeof classes === "number" ? classes : classes?.length,
    palette: new ConfigNode(undefined, origin),
    isAssumed: classes !== undefined,
    defaults: new Map(Object.entries(defaults ?? {})),
  };
}

function derived(name: string, parent: DatasetClass, { attributes, defaults, namesInCode }: Declared): DatasetClass {
  const attribute = (key: string): ConfigNode => {
    const slot = attributes.get(key);
    return new ConfigNode(slot, slot?.origin ?? parent.classes.origin, [name, key]);
  };
  const metainfo = attribute("METAINFO");
  const hasMetainfo = metainfo.value instanceof Dict ? metainfo.value.entries.size > 0 : !metainfo.isAbsent;
  const [declared, palette] = hasMetainfo
    ? [metainfo.get("classes"), metainfo.get("palette")]
    : [attribute("CLASSES"), attribute("PALETTE")];
  const classes = namesInCode
    ? new ConfigNode({ value: namesInCode, origin: namesInCode.origin }, namesInCode.origin, [`${name}'s classes`])
    : declared;
  const own = classes.isUnset ? {} : { classes, classCount: classes.length(), palette, isAssumed: false };
  return { ...parent, ...own, defaults: new Map([...parent.defaults, ...defaults]) };
}

/** Describes dataset classes for one config. Without `readsFiles`, as for a dump, it knows only the released ones. */
export class DatasetClasses {
  private readonly known = new Map<string, DatasetClass | undefined>();

  constructor(
    private readonly config: Config,
    private readonly owner: DatasetPackage,
    private readonly readsFiles: boolean,
  ) {}

  /** The class that a dataset's `type` names, unless its format is unknown. */
  async of(dataset: ConfigNode): Promise<DatasetClass | undefined> {
    const name = dataset.type;
    if (name === undefined) return undefined;
    if (!this.known.has(name)) this.known.set(name, await this.describe(name, dataset.get("type"), 0));
    return this.known.get(name);
  }

  private async describe(name: string, at: ConfigNode, depth: number): Promise<DatasetClass | undefined> {
    const builtin = builtinDataset(this.owner, name);
    const searches = this.readsFiles && depth < DEEPEST_INHERITANCE && (!builtin || builtin.classes !== undefined);
    const source = searches ? findClassSource(name, this.owner, this.config, !builtin) : undefined;
    const declared = source && (await readClass(name, source));
    if (builtin) return declared ? derived(name, fromTable(name, builtin, at), declared) : fromTable(name, builtin, at);
    const parentName = declared?.parents.at(-1);
    const parent = parentName && (await this.describe(parentName, at, depth + 1));
    if (!declared || !parent) return undefined;
    const isCustom = declared.loadsSamples || declared.parents.length > 1;
    return { ...derived(name, parent, declared), ...(isCustom && { customLoader: name }) };
  }
}
