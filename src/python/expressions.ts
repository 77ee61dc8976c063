import { builtin, importedValue, libraryFunction } from "./builtins.js";
import { entry, getItem, sliced, spoil } from "./containers.js";
import { converted, formatted } from "./format.js";
import { defineFunction } from "./functions.js";
import { spend, spendOnText, Unsupported } from "./limits.js";
import { decodeEscapes, numberLiteral } from "./literals.js";
import { callMethod, mayChange } from "./methods.js";
import { binary, compare, unary } from "./operators.js";
import { attempt, innerScope, originOf, part, type Scope } from "./scope.js";
import { field, fields, type Syntax } from "./syntax.js";
import { bindNames } from "./targets.js";
import {
  asKey,
  asText,
  type Call,
  Callable,
  Dict,
  entriesOf,
  Imported,
  isContainer,
  isTrue,
  itemsOf,
  known,
  List,
  PythonError,
  type Slot,
  setEntry,
  settled,
  Unknown,
  type Value,
} from "./values.js";

const MOST_READS = 8;

function variable(node: Syntax, scope: Scope): Value {
  const name = node.text;
  for (let holder: Scope | undefined = scope; holder; holder = holder.parent) {
    const slot = holder.variables.get(name);
    if (!slot) continue;
    if (!holder.parent) {
      scope.run.used.add(name);
      if (scope.run.reads.length < MOST_READS) scope.run.reads.push({ name, slot });
    }
    return slot.value;
  }
  const value = builtin(name) ?? scope.run.hiddenNames;
  if (value === undefined) throw new PythonError("NameError", `name '${name}' is not defined`);
  return value;
}

function interpolated(node: Syntax, scope: Scope): string {
  const spec = field(node, "format_specifier");
  if (spec?.children.length || /=\s*(?:[!:][^=]*)?\}$/.test(node.text)) throw new Unsupported();
  const value = converted(evaluate(part(node, "expression"), scope), field(node, "type_conversion")?.text);
  return formatted(value, spec?.text.slice(1) ?? "");
}

function stringLiteral(node: Syntax, scope: Scope): string {
  const prefix = part(node, 0).text.toLowerCase();
  if (prefix.includes("b")) throw new Unsupported();
  spendOnText(node.text.length);
  const pieces = node.children.slice(1, -1).map((piece) => {
    if (piece.type === "interpolation") return interpolated(piece, scope);
    const text = prefix.includes("f") ? piece.text.replace(/([{}])\1/g, "$1") : piece.text;
    return prefix.includes("r") ? text : decodeEscapes(text);
  });
  return pieces.join("");
}

function elements(nodes: Syntax[], scope: Scope): Slot[] {
  return nodes.flatMap((node) =>
    node.type === "list_splat"
      ? itemsOf(evaluate(part(node, 0), scope), originOf(node, scope))
      : [evaluateSlot(node, scope)],
  );
}

function addPair(dict: Dict, node: Syntax, scope: Scope): void {
  if (node.type === "pair") {
    setEntry(dict, asKey(evaluate(part(node, "key"), scope)), evaluateSlot(part(node, "value"), scope, node));
  } else for (const [key, slot] of entriesOf(evaluate(part(node, 0), scope))) setEntry(dict, key, slot);
}

function dictionary(node: Syntax, scope: Scope): Dict {
  const dict = new Dict();
  for (const child of node.children) addPair(dict, child, scope);
  return dict;
}

/** Calls `emit` for each round of a comprehension's `for` and `if` clauses. */
function comprehend([clause, ...rest]: Syntax[], scope: Scope, emit: () => void): void {
  if (!clause) emit();
  else if (clause.type === "if_clause") {
    if (isTrue(evaluate(part(clause, 0), scope))) comprehend(rest, scope, emit);
  } else {
    for (const item of itemsOf(evaluate(part(clause, "right"), scope), originOf(clause, scope))) {
      bindNames(part(clause, "left"), item, scope);
      comprehend(rest, scope, emit);
    }
  }
}

function comprehension(node: Syntax, outer: Scope): Value {
  const scope = innerScope(outer);
  const body = part(node, "body");
  const result = body.type === "pair" ? new Dict() : new List([]);
  comprehend(node.children.slice(1), scope, () => {
    if (result instanceof Dict) addPair(result, body, scope);
    else result.items.push(evaluateSlot(body, scope));
  });
  return result;
}

function attributeOf(object: Value, name: string): Value {
  const target = known(object);
  if (target instanceof Imported) return importedValue(`${target.name}.${name}`);
  if (!(target instanceof Dict)) throw new Unsupported();
  if (!target.isConfig) throw new PythonError("AttributeError", `a plain dict has no attribute '${name}'`);
  const slot = entry(target, name);
  if (!slot) throw new PythonError("AttributeError", `the base has no key '${name}' there`);
  return slot.value;
}

/** The start, stop and step of `a:b:c`. The grammar leaves out the absent ones, so the colons tell which is which. */
function sliceBounds(node: Syntax, scope: Scope): Value[] {
  const bounds: Value[] = [null, null, null];
  let [index, end] = [0, 0];
  for (const child of node.children) {
    const start = child.offset - node.offset;
    index += node.text.slice(end, start).split(":").length - 1;
    bounds[index] = evaluate(child, scope);
    end = start + child.text.length;
  }
  return bounds;
}

function subscript(node: Syntax, scope: Scope): Value {
  const container = known(evaluate(part(node, "value"), scope));
  const index = part(node, "subscript");
  if (fields(node, "subscript").length > 1) throw new Unsupported();
  if (index.type === "slice") return sliced(container, sliceBounds(index, scope), originOf(node, scope));
  const key = evaluate(index, scope);
  // An unset variable is unknown rather than an error: the job may run in another environment than this one.
  if (container instanceof Imported && container.name === "os.environ") return known(process.env[asText(key)]);
  return getItem(container, key, originOf(node, scope)).value;
}

function callArguments(node: Syntax, scope: Scope): Call {
  const call: Call = { args: [], keywords: new Map(), origin: originOf(node, scope) };
  const addKeyword = (name: string, slot: Slot): void => {
    if (call.keywords.has(name)) {
      const error = new PythonError("SyntaxError", `the argument '${name}' is given twice`);
      throw Object.assign(error, { origin: slot.origin });
    }
    call.keywords.set(name, slot);
  };
  for (const child of node.type === "argument_list" ? node.children : [node]) {
    if (child.type === "keyword_argument") {
      addKeyword(part(child, "name").text, evaluateSlot(part(child, "value"), scope, child));
    } else if (child.type === "dictionary_splat") {
      for (const [key, slot] of entriesOf(evaluate(part(child, 0), scope))) addKeyword(asText(key), slot);
    } else for (const slot of elements([child], scope)) call.args.push(slot);
  }
  return call;
}

/** `forEffect`: the result is thrown away, so a function that cannot be followed is there to change its arguments. */
export function evaluateCall(node: Syntax, scope: Scope, forEffect = false): Value {
  const callee = part(node, "function");
  const method = callee.type === "attribute" ? part(callee, "attribute").text : null;
  const target = evaluate(method === null ? callee : part(callee, "object"), scope);
  const call = attempt(node, scope, () => callArguments(part(node, "arguments"), scope));
  if (method !== null && !(target instanceof Imported)) {
    let done = false;
    const result = attempt(node, scope, () => {
      const value = call instanceof Unknown ? call : callMethod(known(target), method, call, scope.run.doubt);
      done = !(call instanceof Unknown);
      return value;
    });
    if (!done && result instanceof Unknown && isContainer(target) && mayChange(method)) target.spoiled ??= result;
    return result;
  }
  if (call instanceof Unknown) return forEffect ? known(call) : call;
  const named = method === null ? target : attributeOf(target, method);
  const callable = named instanceof Imported ? libraryFunction(named.name) : named;
  const result = attempt(node, scope, () => {
    if (callable instanceof Callable) return callable.call(call);
    throw new Unsupported();
  });
  if (forEffect && result instanceof Unknown) {
    for (const slot of [...call.args, ...call.keywords.values()]) spoil(slot.value, result);
  }
  if (
    result instanceof Unknown &&
    named instanceof Imported &&
    /^builtins\.(?:exec|globals|locals|vars)$/.test(named.name)
  ) {
    scope.run.hiddenNames ??= result;
  }
  return result;
}

function comparison(node: Syntax, scope: Scope): boolean {
  const operands = node.children.filter((child) => child.field !== "operators");
  let left = evaluate(part(node, 0), scope);
  return fields(node, "operators").every((operator, index) => {
    const [previous, right] = [left, evaluate(operands[index + 1] ?? operator, scope)];
    left = right;
    return compare(operator.type, previous, right);
  });
}

function compute(node: Syntax, scope: Scope): Value {
  const value = (name: string | number): Value => evaluate(part(node, name), scope);
  switch (node.type) {
    case "none":
      return null;
    case "true":
    case "false":
      return node.type === "true";
    case "integer":
    case "float":
      return numberLiteral(node.text);
    case "string":
      return stringLiteral(node, scope);
    case "concatenated_string":
      return node.children.map((child) => asText(evaluate(child, scope))).join("");
    case "identifier":
      return variable(node, scope);
    case "list":
    case "tuple":
    case "expression_list":
      return new List(elements(node.children, scope), node.type !== "list");
    case "dictionary":
      return dictionary(node, scope);
    case "list_comprehension":
    case "dictionary_comprehension":
    case "generator_expression":
      return comprehension(node, scope);
    case "parenthesized_expression":
      return value(0);
    case "attribute":
      return attributeOf(value("object"), part(node, "attribute").text);
    case "subscript":
      return subscript(node, scope);
    case "call":
      return evaluateCall(node, scope);
    case "lambda":
      return defineFunction(node, scope, { evaluateSlot, runBody: evaluate });
    case "unary_operator":
      return unary(part(node, "operator").type, value("argument"));
    case "binary_operator":
      return binary(part(node, "operator").type, value("left"), value("right"));
    case "not_operator":
      return !isTrue(value("argument"));
    case "boolean_operator": {
      const left = value("left");
      return isTrue(left) === (part(node, "operator").type === "or") ? left : value("right");
    }
    case "comparison_operator":
      return comparison(node, scope);
    case "conditional_expression":
      return value(isTrue(value(1)) ? 0 : 2);
    case "named_expression": {
      const slot = evaluateSlot(part(node, "value"), scope);
      bindNames(part(node, "name"), slot, scope);
      return slot.value;
    }
    default:
      throw new Unsupported();
  }
}

export function evaluate(node: Syntax, scope: Scope): Value {
  spend();
  return settled(attempt(node, scope, () => compute(node, scope)));
}

/** The value with its origin, which is the line of `place`, and the variables that it came from. */
export function evaluateSlot(node: Syntax, scope: Scope, place = node): Slot {
  const outer = scope.run.reads;
  const reads: typeof outer = [];
  scope.run.reads = reads;
  try {
    const value = evaluate(node, scope);
    // An argument of a call, such as len(classes), is read on behalf of the call's own slot.
    if (place === node) outer.push(...reads.slice(0, Math.max(0, MOST_READS - outer.length)));
    return { value, origin: originOf(place, scope), ...(reads.length > 0 && { reads }) };
  } finally {
    scope.run.reads = outer;
  }
}
