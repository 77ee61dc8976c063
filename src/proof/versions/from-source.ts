// What the installed source says of a missing name, for any package at all.

import type { Distribution } from "../../environment/machine/distributions.js";
import { type Definition, lastOf, parentOf, topOf } from "../../environment/releases/modules.js";
import { nearestTo } from "../../environment/releases/nearest.js";
import { namesIn } from "../../text/files.js";
import type { Complaint } from "./complaint.js";
import type { Machine } from "./machine.js";

export interface Inspection {
  /** The module that lacks it, or that defines the class or function which does. */
  module: string;
  distribution?: Distribution;
  name: string;
  /** Such as "has no `gears.Box`". */
  lack: string;
  /** Whether the source has it after all. */
  isThere: boolean;
  /** Whether it inherits nothing. */
  isStandalone: boolean;
  nearest?: string;
  /** The imports that work in this release. */
  movedTo?: string[];
}

/** A name with more definitions than this is a helper that each module has for itself. */
const MOST_HOMES = 7;

/** The class or function as the calling file sees it, or else the only one of that name in the packages involved. */
function definitionFor(machine: Machine, { caller, frames }: Complaint, name: string): Definition | undefined {
  const { modules } = machine;
  const isReal = ({ module, name: own }: Definition): boolean => {
    const outline = modules.read(module)?.outline;
    return outline !== undefined && (outline.classes.has(own) || outline.functions.has(own));
  };
  const module = caller && machine.moduleOf(caller);
  const written =
    new RegExp(`\\b(?:\\w{1,80}\\.){0,6}${name}\\b`).exec(caller?.source.slice(0, 1000) ?? "")?.[0] ?? name;
  const seen = module ? [modules.resolve(module, written), modules.resolve(module, name)].find(isReal) : undefined;
  if (seen) return seen;
  const imported = [...((module && modules.read(module)?.outline.imports.values()) || [])].map((each) =>
    topOf(each.module),
  );
  const tops = new Set([...frames.flatMap((frame) => frame.package ?? []).reverse(), ...imported]);
  const found = [...tops]
    .filter((top) => top && machine.distributionOf(top))
    .slice(0, 8)
    .flatMap((top) => machine.definitionsIn(top, name));
  return found.length === 1 ? found[0] : undefined;
}

function movedTo(machine: Machine, module: string, name: string | undefined): string[] {
  const definitions = name ? machine.definitionsIn(topOf(module), name) : [];
  const homes = new Set(definitions.map((each) => `from ${machine.modules.publicHomeOf(each)} import ${each.name}`));
  return homes.size <= MOST_HOMES ? [...homes] : [];
}

function submodulesOf(machine: Machine, module: string): string[] {
  return namesIn(machine.locate(module) ?? "").flatMap((entry) => /^(?!__)\w+/.exec(entry)?.[0] ?? []);
}

type Seen = Pick<Inspection, "module" | "name" | "lack" | "movedTo"> & { names: string[]; hasBases?: boolean };

function look(machine: Machine, complaint: Complaint): Seen | undefined {
  const { modules } = machine;
  if (complaint.kind === "module") {
    const [module, name] = [parentOf(complaint.module), lastOf(complaint.module)];
    if (!machine.locate(module)) return undefined;
    const moved = movedTo(machine, module, complaint.name);
    return {
      module,
      name,
      lack: `has no \`${complaint.module}\``,
      names: submodulesOf(machine, module),
      movedTo: moved,
    };
  }
  const { name } = complaint;
  if (!name) return undefined;
  if (complaint.kind === "name") {
    const { module, how } = complaint;
    if (!modules.read(module)) return undefined;
    const names = [...modules.namesOf(module), ...submodulesOf(machine, module)];
    const moved = names.includes(name) || how === "pickle" ? undefined : movedTo(machine, module, name);
    return { module, name, lack: `has no \`${module}.${name}\``, names, movedTo: moved };
  }
  const owner = complaint.kind === "attribute" ? complaint.type : (complaint.types[0] ?? complaint.callable);
  const definition = owner === "__init__" ? undefined : definitionFor(machine, complaint, owner);
  if (!definition) return undefined;
  const { module } = definition;
  const hasBases = Boolean(modules.lineageOf(definition)[0]?.outline.bases.length);
  if (complaint.kind === "attribute") {
    const names = modules
      .lineageOf(definition)
      .flatMap(({ outline }) => [...outline.methods.keys(), ...outline.attributes]);
    return { module, name, lack: `has no \`${owner}.${name}\``, names, hasBases };
  }
  const signature = modules.signatureOf(definition, complaint.callable);
  const callable = [owner, "__init__"].includes(complaint.callable) ? owner : `${owner}.${complaint.callable}`;
  // One that takes any keyword is not the one that refused it.
  if (!signature || signature.takesAnyKeyword) return undefined;
  return { module, name, lack: `has no keyword \`${name}\` for \`${callable}\``, names: signature.keywords, hasBases };
}

export function inspect(machine: Machine, complaint: Complaint): Inspection | undefined {
  const seen = look(machine, complaint);
  if (!seen) return undefined;
  const { names, hasBases, ...rest } = seen;
  const distribution = machine.distributionOf(seen.module);
  return {
    ...rest,
    distribution,
    isStandalone: !hasBases,
    isThere: names.includes(seen.name),
    nearest: seen.movedTo?.length ? undefined : nearestTo(seen.name, names),
  };
}
