// The names on the left side of an assignment or a `for`.
import { Unsupported } from "./limits.js";
import { attempt, part, type Scope } from "./scope.js";
import type { Syntax } from "./syntax.js";
import { itemsOf, List, overriding, type Slot, Unknown } from "./values.js";

type AssignItem = (target: Syntax, slot: Slot) => void;

export const SEQUENCES = new Set(["pattern_list", "tuple_pattern", "list_pattern", "expression_list", "tuple", "list"]);

export function setVariable(name: string, slot: Slot, scope: Scope): void {
  // A comprehension's or a function's own variables are as certain as their values.
  const doubt = scope.parent ? undefined : scope.run.doubt;
  const next = doubt ? { value: doubt, origin: slot.origin } : slot;
  scope.variables.set(name, overriding(next, scope.variables.get(name)));
}

function unpack(target: Syntax, slot: Slot, scope: Scope, assignItem?: AssignItem): void {
  const { children } = target;
  const star = children.findIndex((child) => child.type === "list_splat_pattern");
  const items = attempt(target, scope, () => {
    const all = itemsOf(slot.value, slot.origin);
    if (star < 0 ? all.length !== children.length : all.length < children.length - 1) throw new Unsupported();
    if (star < 0) return all;
    const starred = all.splice(star, all.length - children.length + 1);
    return all.toSpliced(star, 0, { value: new List(starred), origin: slot.origin });
  });
  for (const [index, child] of children.entries()) {
    const value = items instanceof Unknown ? items : (items[index]?.value ?? null);
    bindNames(index === star ? part(child, 0) : child, { ...slot, value }, scope, assignItem);
  }
}

/** `assignItem` takes the targets that are no names, such as `a[k]`. */
export function bindNames(target: Syntax, slot: Slot, scope: Scope, assignItem?: AssignItem): void {
  if (target.type === "identifier") setVariable(target.text, slot, scope);
  else if (SEQUENCES.has(target.type)) unpack(target, slot, scope, assignItem);
  else if (assignItem) assignItem(target, slot);
  else throw new Unsupported();
}
