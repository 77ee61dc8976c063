// Follows imports from outline to outline, in a release's wheel or among the installed packages.
import type { ClassOutline, Outline, Signature } from "./outline.js";

export interface Module {
  outline: Outline;
  isPackage: boolean;
}

/** Where a name is defined. The module may be one that cannot be read. */
export interface Definition {
  module: string;
  name: string;
}

const LONGEST_CHAIN = 20;

export const parentOf = (module: string): string => module.slice(0, Math.max(0, module.lastIndexOf(".")));
export const topOf = (module: string): string => module.split(".", 1)[0] ?? module;
export const lastOf = (module: string): string => module.slice(module.lastIndexOf(".") + 1);

export class Modules {
  private readonly names = new Map<string, Set<string>>();

  constructor(readonly read: (module: string) => Module | undefined) {}

  /** The module that an import in `importer` means. */
  absolute(importer: string, written: string): string {
    const rest = written.replace(/^\.+/, "");
    if (rest === written) return written;
    let base = importer;
    for (let up = written.length - rest.length - Number(this.read(importer)?.isPackage); up > 0; up--)
      base = parentOf(base);
    return [base, rest].filter(Boolean).join(".");
  }

  /** All that `from module import NAME` finds, but for submodules. */
  namesOf(module: string): Set<string> {
    const known = this.names.get(module);
    if (known) return known;
    const names = new Set<string>();
    // Set first, since modules import each other.
    this.names.set(module, names);
    const outline = this.read(module)?.outline;
    if (!outline) return names;
    const { functions, classes, imports, variables, all, starImports } = outline;
    for (const own of [functions.keys(), classes.keys(), imports.keys(), variables, all?.names ?? []])
      for (const name of own) names.add(name);
    for (const star of starImports) for (const name of this.starred(this.absolute(module, star))) names.add(name);
    return names;
  }

  private starred(module: string): string[] {
    const { all, imports } = this.read(module)?.outline ?? {};
    if (all?.isWhole) return all.names;
    // A computed __all__ may hold any name of the package's own.
    const isOwn = (name: string): boolean =>
      !all || ["", topOf(module)].includes(topOf(imports?.get(name)?.module ?? ""));
    return [...(all?.names ?? []), ...[...this.namesOf(module)].filter((name) => !name.startsWith("_") && isOwn(name))];
  }

  definitionOf(module: string, name: string, steps = 0): Definition {
    const outline = this.read(module)?.outline;
    if (!outline || steps > LONGEST_CHAIN || outline.classes.has(name) || outline.functions.has(name))
      return { module, name };
    const imported = outline.imports.get(name);
    if (imported?.name) return this.definitionOf(this.absolute(module, imported.module), imported.name, steps + 1);
    const stars = imported || outline.variables.has(name) ? [] : outline.starImports;
    const source = stars.map((star) => this.absolute(module, star)).findLast((star) => this.namesOf(star).has(name));
    return source ? this.definitionOf(source, name, steps + 1) : { module, name };
  }

  /** What an expression such as `nn.Linear` means in a module. */
  resolve(module: string, dotted: string): Definition {
    const [first = "", ...rest] = dotted.split(".");
    let found = this.definitionOf(module, first);
    for (const name of rest) {
      const imported = this.read(found.module)?.outline.imports.get(found.name);
      found = this.definitionOf(imported && !imported.name ? imported.module : `${found.module}.${found.name}`, name);
    }
    return found;
  }

  /** The shortest way to import a definition: from the outermost package that passes it on. */
  publicHomeOf({ module, name }: Definition): string {
    let home = module;
    for (let parent = parentOf(module); parent; parent = parentOf(parent))
      if (this.namesOf(parent).has(name) && this.definitionOf(parent, name).module === module) home = parent;
    return home;
  }

  /** A class and those of its bases that can be read, nearest first. */
  lineageOf(definition: Definition, steps = 0): (Definition & { outline: ClassOutline })[] {
    const outline = this.read(definition.module)?.outline.classes.get(definition.name);
    if (!outline || steps > LONGEST_CHAIN) return [];
    const bases = outline.bases
      .map((base) => this.resolve(definition.module, base))
      .filter(({ module, name }) => module !== definition.module || name !== definition.name);
    return [{ ...definition, outline }, ...bases.flatMap((base) => this.lineageOf(base, steps + 1))];
  }

  /** Of a function, or of a class's method. */
  signatureOf(definition: Definition, method: string): Signature | undefined {
    const lineage = this.lineageOf(definition);
    if (lineage.length === 0) return this.read(definition.module)?.outline.functions.get(definition.name);
    const isGenerated = ({ fields }: ClassOutline): boolean => method === "__init__" && fields !== undefined;
    const nearest = lineage.find(({ outline }) => outline.methods.has(method) || isGenerated(outline))?.outline;
    const fields = lineage.flatMap(({ outline }) => outline.fields ?? []);
    return nearest && (nearest.methods.get(method) ?? { keywords: fields, takesAnyKeyword: false });
  }
}
