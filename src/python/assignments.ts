// Assignment and `del`, whose targets may also be items and attributes.
import { deleteItem, setItem } from "./containers.js";
import { evaluate } from "./expressions.js";
import { Unsupported } from "./limits.js";
import { attempt, originOf, part, type Scope } from "./scope.js";
import type { Syntax } from "./syntax.js";
import { bindNames, SEQUENCES, setVariable } from "./targets.js";
import { Dict, isContainer, PythonError, type Slot, Unknown, type Value } from "./values.js";

/** Runs `change` on the container and key that `a[k]` or `a.k` names. If it cannot be followed, `a` is unknown. */
function changeItem(target: Syntax, scope: Scope, change: (container: Value, key: Value) => void): void {
  const isAttribute = target.type === "attribute";
  const container = evaluate(part(target, isAttribute ? "object" : "value"), scope);
  const failure = attempt(target, scope, () => {
    const key = isAttribute ? part(target, "attribute").text : evaluate(part(target, "subscript"), scope);
    if (isAttribute && container instanceof Dict && !container.isConfig) {
      throw new PythonError("AttributeError", `a plain dict has no attribute '${key}'`);
    }
    change(container, key);
  });
  if (failure instanceof Unknown && isContainer(container)) container.spoiled ??= failure;
}

export function assign(target: Syntax, slot: Slot, scope: Scope): void {
  const { doubt } = scope.run;
  bindNames(target, slot, scope, (item, given) =>
    changeItem(item, scope, (container, key) =>
      setItem(container, key, doubt ? { value: doubt, origin: given.origin } : given),
    ),
  );
}

export function remove(target: Syntax, scope: Scope): void {
  const origin = originOf(target, scope);
  const { doubt } = scope.run;
  if (SEQUENCES.has(target.type)) for (const child of target.children) remove(child, scope);
  else if (target.type !== "identifier") {
    changeItem(target, scope, (container, key) => {
      if (!doubt) deleteItem(container, key, origin);
      else if (container instanceof Dict) setItem(container, key, { value: doubt, origin });
      else throw new Unsupported();
    });
  } else if (doubt) setVariable(target.text, { value: doubt, origin }, scope);
  else scope.variables.delete(target.text);
}
