// The functions that a config defines for itself, with `def` or `lambda`.
import { deeper, Unsupported } from "./limits.js";
import { innerScope, part, type Scope } from "./scope.js";
import { field, type Syntax } from "./syntax.js";
import { type Call, Callable, Dict, List, type Slot, type Value } from "./values.js";

// Each call takes a few dozen frames of JavaScript's stack.
const DEPTH_OF_A_CALL = 4;

interface Parameter {
  name: string;
  collects: "args" | "keywords" | null;
  fallback?: Slot;
}

/** How to compute a parameter's default, and the body: an expression for `lambda`, a block for `def`. */
interface Evaluator {
  evaluateSlot(node: Syntax, scope: Scope, place: Syntax): Slot;
  runBody(body: Syntax, scope: Scope): Value;
}

function parameter(node: Syntax, scope: Scope, { evaluateSlot }: Evaluator): Parameter {
  const fallback = field(node, "value");
  const [, stars = "", name = ""] = /^(\**)\s*([\p{L}\p{N}_]*)/u.exec(node.text) ?? [];
  const collects = stars === "" ? null : stars === "*" ? "args" : "keywords";
  return { name, collects, fallback: fallback && evaluateSlot(fallback, scope, node) };
}

function bind(parameters: Parameter[], { args, keywords, origin }: Call, { variables }: Scope): void {
  const [positional, named] = [[...args], new Map(keywords)];
  for (const { name, collects, fallback } of parameters) {
    if (collects) {
      const value = collects === "args" ? new List(positional.splice(0), true) : new Dict(new Map(named));
      variables.set(name, { value, origin });
      if (collects === "keywords") named.clear();
      continue;
    }
    const slot = positional.shift() ?? named.get(name) ?? fallback;
    if (!slot) throw new Unsupported();
    variables.set(name, slot);
    named.delete(name);
  }
  if (positional.length > 0 || named.size > 0) throw new Unsupported();
}

export function defineFunction(node: Syntax, outer: Scope, evaluator: Evaluator): Callable {
  const parameters = (field(node, "parameters")?.children ?? [])
    .filter((child) => child.type !== "positional_separator")
    .map((child) => parameter(child, outer, evaluator));
  const body = part(node, "body");
  const { run } = outer;
  return new Callable((call) => {
    const scope = innerScope(outer);
    bind(parameters, call, scope);
    const { depth, doubt } = run;
    run.depth = deeper(depth) + DEPTH_OF_A_CALL;
    try {
      return evaluator.runBody(body, scope);
    } finally {
      Object.assign(run, { depth, doubt });
    }
  });
}
