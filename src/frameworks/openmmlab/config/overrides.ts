// Overrides that do nothing. Each file is evaluated alone, so a new value for a base's variable reaches none of the
// dicts that the base built from it.
import type { Finding } from "../../../causes/finding.js";
import { placeOf } from "../../../config/config.js";
import type { ConfigNode } from "../../../config/node.js";
import { OPTIONS_ORIGIN } from "../../../config/options.js";
import { chainOf, toText } from "../../../config/values.js";
import { clipped, counted } from "../../../text/words.js";

// The keys that a training run reads. Other top-level names are only variables.
const IN_EFFECT =
  /^(?:model|data|optim_wrapper|optimizer|param_scheduler|runner|(?:train|val)_(?:dataloader|evaluator|cfg))$/;
// Even a file that uses its new value for some keys must not leave these with the old one.
const MUST_AGREE = /^(?:num_classes|classes|class_names?|metainfo)$/;

function shown(node: ConfigNode): string {
  return clipped(toText(node.value ?? null, 60), 60);
}

/** For each variable, the places in effect that were computed from a value that it no longer has. */
function stalePlaces(root: ConfigNode): Map<string, ConfigNode[]> {
  const stale = new Map<string, ConfigNode[]>();
  const sections = root.children().filter((section) => IN_EFFECT.test(section.key));
  for (const node of sections.flatMap((section) => [...section.walk()])) {
    for (const { name, slot } of node.slot?.reads ?? []) {
      const variable = root.child(name);
      const overridden = chainOf(variable.slot?.overrode).some(({ origin }) => origin === slot.origin);
      if (!overridden || variable.isUnknown || variable.origin.file === slot.origin.file) continue;
      if (toText(variable.value ?? null) === toText(slot.value) || IN_EFFECT.test(name)) continue;
      const places = stale.get(name) ?? [];
      if (places.at(-1) !== node) places.push(node);
      stale.set(name, places);
    }
  }
  return stale;
}

function staleFinding(variable: ConfigNode, places: ConfigNode[]): Finding {
  return {
    rule: "override-without-effect",
    severity: "warning",
    cause: "config.invalid",
    message:
      `${variable.key} is set anew in ${placeOf(variable.origin)}, but ${counted(places.length, "key")} ` +
      `${places.length === 1 ? "keeps" : "keep"} the value that a base made from its own ${variable.key}`,
    count: places.length,
    examples: places.map((node) => ({ ...node.origin, detail: `${node.key} = ${shown(node)}` })),
    fix: [`set ${places[0]?.key}${places.length > 1 ? " and the others" : ""} directly`],
  };
}

function editDistanceIsSmall(a: string, b: string): boolean {
  let start = 0;
  while (start < a.length && a[start] === b[start]) start++;
  let end = 0;
  while (end < Math.min(a.length, b.length) - start && a.at(-1 - end) === b.at(-1 - end)) end++;
  return Math.min(a.length, b.length) > 3 && Math.max(a.length, b.length) - start - end <= 2;
}

/** An option creates whatever key it names, so a typing error passes in silence. */
function misspeltOptions(root: ConfigNode): Finding[] {
  return [...root.walk()].flatMap((parent) => {
    const children = parent.isDict ? parent.children() : [];
    const created = children.filter((child) => child.origin === OPTIONS_ORIGIN && !child.slot?.overrode);
    return created.flatMap((node): Finding[] => {
      const name = node.path.at(-1) ?? "";
      const meant = children.find(
        (other) => !created.includes(other) && editDistanceIsSmall(name, other.path.at(-1) ?? ""),
      );
      if (!meant) return [];
      const message = `--cfg-options creates the key ${node.key}, and leaves ${meant.key} as it was`;
      const fix = [`if that was a typing error, write ${meant.key}`];
      const examples = [meant.origin];
      return [
        { rule: "option-misspelt", severity: "warning", cause: "config.invalid", message, count: 1, examples, fix },
      ];
    });
  });
}

/** `used` holds, for each file, the top-level names that it reads. */
export function idleOverrides(root: ConfigNode, used: Map<string, Set<string>>): Finding[] {
  const stale = [...stalePlaces(root)].flatMap(([name, places]) => {
    const variable = root.child(name);
    const isUsed = used.get(variable.origin.file)?.has(name) === true;
    const idle = isUsed ? places.filter(({ path }) => MUST_AGREE.test(path.at(-1) ?? "")) : places;
    return idle.length > 0 ? [staleFinding(variable, idle)] : [];
  });
  return [...stale, ...misspeltOptions(root)];
}
