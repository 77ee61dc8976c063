import { assign, remove } from "./assignments.js";
import { importedValue } from "./builtins.js";
import { spoil } from "./containers.js";
import { evaluate, evaluateCall, evaluateSlot } from "./expressions.js";
import { defineFunction } from "./functions.js";
import { Exhausted, spend, startTask, Unsupported } from "./limits.js";
import { callMethod } from "./methods.js";
import { binary } from "./operators.js";
import { attempt, doubtfully, originOf, part, type Run, type Scope, unknownAt } from "./scope.js";
import { descendants, field, fields, type Syntax } from "./syntax.js";
import { setVariable } from "./targets.js";
import { Imported, isTrue, itemsOf, List, PythonError, type Slot, Unknown, type Value } from "./values.js";

/** How a block ended early. */
type Exit = { kind: "break" | "continue" } | { kind: "return"; value: Value } | undefined;

const WITHOUT_EFFECT = /^(?:pass|assert|future_import)_statement$/;

function runAssignment(node: Syntax, scope: Scope): Slot | undefined {
  const right = field(node, "right");
  const slot = right?.type === "assignment" ? runAssignment(right, scope) : right && evaluateSlot(right, scope, node);
  if (slot) assign(part(node, "left"), slot, scope);
  return slot;
}

function runAugmentedAssignment(node: Syntax, scope: Scope): void {
  const [left, right] = [evaluate(part(node, "left"), scope), evaluateSlot(part(node, "right"), scope)];
  const operator = part(node, "operator").type.slice(0, -1);
  const origin = originOf(node, scope);
  // A list grows in place, so every other name for it sees the change.
  const extendsList = operator === "+" && left instanceof List && !left.isTuple;
  const value = attempt(node, scope, () => {
    if (!extendsList) return binary(operator, left, right.value);
    return callMethod(left, "extend", { args: [right], keywords: new Map(), origin }, scope.run.doubt) ?? left;
  });
  if (extendsList && value instanceof Unknown) left.spoiled ??= value;
  assign(part(node, "left"), { value, origin }, scope);
}

function runExpression(node: Syntax, scope: Scope): void {
  if (node.type === "assignment") runAssignment(node, scope);
  else if (node.type === "augmented_assignment") runAugmentedAssignment(node, scope);
  else if (node.type === "call") evaluateCall(node, scope, true);
  else evaluate(node, scope);
}

function importedNames(node: Syntax): { name: string; alias: string | undefined }[] {
  return fields(node, "name").map((child) => ({
    name: (field(child, "name") ?? child).text,
    alias: field(child, "alias")?.text,
  }));
}

function runImport(node: Syntax, scope: Scope): void {
  for (const { name, alias } of importedNames(node)) {
    const [root = name] = name.split(".");
    setVariable(alias ?? root, { value: new Imported(alias ? name : root), origin: originOf(node, scope) }, scope);
  }
}

function runImportFrom(node: Syntax, scope: Scope): void {
  const module = part(node, "module_name").text;
  const origin = originOf(node, scope);
  const source = scope.run.importModule?.(module, origin);
  if (node.children.some((child) => child.type === "wildcard_import")) {
    if (source instanceof Map) for (const [name, slot] of source) setVariable(name, slot, scope);
    else scope.run.hiddenNames ??= source ?? unknownAt(node, scope);
  }
  for (const { name, alias } of importedNames(node)) {
    const slot =
      source instanceof Map ? source.get(name) : { value: source ?? importedValue(`${module}.${name}`), origin };
    if (!slot) throw new PythonError("ImportError", `${module} does not define '${name}'`);
    setVariable(alias ?? name, slot, scope);
  }
}

/** Runs blocks that may or may not be reached. If one may leave early, all that follows is in doubt too. */
function runInDoubt(blocks: Syntax[], scope: Scope, doubt: Unknown): Exit {
  const exits = doubtfully(scope, doubt, () => blocks.map((block) => runBlock(block, scope)));
  // A function's variables take no doubt of their own, so its result has to.
  if (scope.parent) return { kind: "return", value: doubt };
  if (exits.some(Boolean)) scope.run.doubt ??= doubt;
  return undefined;
}

function blocksIn(clauses: Syntax[]): Syntax[] {
  return clauses.flatMap((clause) => clause.children.filter((child) => child.type === "block"));
}

function truth(condition: Syntax, scope: Scope): boolean | Unknown {
  return attempt(condition, scope, () => isTrue(evaluate(condition, scope)));
}

function runIf(node: Syntax, scope: Scope): Exit {
  const clauses = [node, ...fields(node, "alternative")];
  for (const [index, clause] of clauses.entries()) {
    const holds = clause.type === "else_clause" || truth(part(clause, "condition"), scope);
    if (holds instanceof Unknown) return runInDoubt(blocksIn(clauses.slice(index)), scope, holds);
    if (holds) return runBlock(part(clause, clause.type === "else_clause" ? "body" : "consequence"), scope);
  }
  return undefined;
}

/** `advance` prepares the next round, and tells whether there is one. */
function runLoop(node: Syntax, scope: Scope, advance: () => boolean | Unknown): Exit {
  const otherwise = fields(node, "alternative");
  for (let more = advance(); more !== false; more = advance()) {
    if (more instanceof Unknown) return runInDoubt(blocksIn([node, ...otherwise]), scope, more);
    const exit = runBlock(part(node, "body"), scope);
    if (exit?.kind === "return") return exit;
    if (exit?.kind === "break") return undefined;
  }
  return otherwise[0] && runBlock(part(otherwise[0], "body"), scope);
}

function runFor(node: Syntax, scope: Scope): Exit {
  const origin = originOf(node, scope);
  const items = attempt(node, scope, () => itemsOf(evaluate(part(node, "right"), scope), origin));
  let index = 0;
  return runLoop(node, scope, () => {
    const item = items instanceof Unknown ? items : items[index++]?.value;
    if (item !== undefined) assign(part(node, "left"), { value: item, origin }, scope);
    return items instanceof Unknown ? items : item !== undefined;
  });
}

function runWith(node: Syntax, scope: Scope): Exit {
  const clause = part(node, 0);
  for (const alias of descendants(clause)) {
    if (alias.field !== "alias") continue;
    assign(part(alias, 0), { value: unknownAt(clause, scope), origin: originOf(clause, scope) }, scope);
  }
  return runBlock(part(node, "body"), scope);
}

function runBody(body: Syntax, scope: Scope): Value {
  const exit = runBlock(body, scope);
  return exit?.kind === "return" ? exit.value : (scope.run.doubt ?? null);
}

function define(node: Syntax, value: Value, scope: Scope): void {
  setVariable(part(node, "name").text, { value, origin: originOf(node, scope) }, scope);
}

/** A function that declares globals is not followed, so they are unknown once it has been called. */
function forgetGlobals(node: Syntax, scope: Scope): Exit {
  if (!scope.parent) return undefined;
  const value = unknownAt(node, scope);
  let module = scope;
  while (module.parent) module = module.parent;
  for (const { text } of node.children) setVariable(text, { value, origin: value.origin }, module);
  return { kind: "return", value };
}

function execute(node: Syntax, scope: Scope): Exit {
  switch (node.type) {
    case "expression_statement":
      for (const child of node.children) runExpression(child, scope);
      return undefined;
    case "import_statement":
      return void runImport(node, scope);
    case "import_from_statement":
      return void runImportFrom(node, scope);
    case "delete_statement":
      return void remove(part(node, 0), scope);
    case "function_definition":
      return void define(node, defineFunction(node, scope, { evaluateSlot, runBody }), scope);
    case "class_definition":
    case "decorated_definition":
      return void define(field(node, "definition") ?? node, unknownAt(node, scope), scope);
    case "if_statement":
      return runIf(node, scope);
    case "for_statement":
      return runFor(node, scope);
    case "while_statement":
      return runLoop(node, scope, () => truth(part(node, "condition"), scope));
    case "with_statement":
      return runWith(node, scope);
    case "try_statement":
      return runInDoubt(blocksIn([node, ...node.children.slice(1)]), scope, unknownAt(node, scope));
    case "global_statement":
      return forgetGlobals(node, scope);
    case "break_statement":
    case "continue_statement":
      return { kind: node.type === "break_statement" ? "break" : "continue" };
    case "return_statement":
      return { kind: "return", value: node.children[0] ? evaluate(node.children[0], scope) : null };
    default:
      // A `raise` guards against another machine's circumstances as often as against this file's.
      if (WITHOUT_EFFECT.test(node.type) || node.type === "raise_statement") return undefined;
      throw new Unsupported();
  }
}

/** Makes unknown whatever a statement that could not be followed may have assigned or changed. */
function forget(statement: Syntax, scope: Scope, by: Unknown): void {
  const namesIn = (node: Syntax): Syntax[] => [...descendants(node)].filter(({ type }) => type === "identifier");
  const whole = statement.children[0];
  const plainTarget = whole?.type === "assignment" && statement.type === "expression_statement" && field(whole, "left");
  for (const { text } of namesIn(plainTarget || statement)) spoil(scope.variables.get(text)?.value, by);
  for (const node of descendants(statement)) {
    const target = /assignment$|^for_statement$/.test(node.type) ? field(node, "left") : undefined;
    if (!target || /subscript|attribute/.test(target.type)) continue;
    for (const { text } of namesIn(target)) setVariable(text, { value: by, origin: by.origin }, scope);
  }
}

function runStatement(node: Syntax, scope: Scope): Exit {
  spend();
  const exit = attempt(node, scope, () => execute(node, scope));
  if (!(exit instanceof Unknown)) return exit;
  forget(node, scope, exit);
  return scope.parent && { kind: "return", value: exit };
}

export function runBlock(block: Syntax, scope: Scope): Exit {
  for (const statement of block.children) {
    const exit = runStatement(statement, scope);
    if (exit) return exit;
  }
  return undefined;
}

export function moduleScope(file: string, importModule?: Run["importModule"]): Scope {
  return { run: { file, reads: [], used: new Set(), depth: 0, importModule }, variables: new Map() };
}

/** Evaluates top-level statements into `scope`. Throws a PythonError where Python is certain to raise. */
export function runModule(statements: readonly Syntax[], scope: Scope): void {
  for (const statement of statements) {
    startTask();
    try {
      runStatement(statement, scope);
    } catch (error) {
      // A RangeError is JavaScript's own limit on the stack or on a string.
      if (!(error instanceof Exhausted || error instanceof RangeError)) throw error;
      forget(statement, scope, unknownAt(statement, scope));
    }
    scope.run.doubt = undefined;
  }
}
