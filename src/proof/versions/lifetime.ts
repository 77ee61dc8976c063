// Which releases of which package have the thing that is missing.
import { CALLABLES, CLASSES, type Release } from "../../environment/releases/format.js";
import { parentOf, topOf } from "../../environment/releases/modules.js";
import type { Block, Row, Table } from "../../environment/releases/table.js";
import { isOlder } from "../../environment/versions.js";
import { type Complaint, type ComplaintOf, callingLibrary } from "./complaint.js";
import { knownSuccessor } from "./successors.js";

export interface Lifetime {
  package: string;
  releases: Release[];
  /** Places in `releases`, in order. Empty for what no release has. */
  has: number[];
  /** "`Trainer`'s keyword `tokenizer`". */
  subject: string;
  /** The change to the code that suits the releases after its last. */
  edit?: string;
  goneIn?: string;
  /** For a method that the package calls with a new argument: the override that lacks it. */
  override?: { method: string; keyword: string };
  /** Whether only its name ties it to the package. */
  isGuess?: boolean;
  /** Whether the error may well have another cause. */
  isWeak?: boolean;
}

const MOST_STEPS = 6;
/** A name of this length is unlikely to be chosen twice by chance. */
const TELLING = 14;
const union = (rows: readonly Row[]): number[] =>
  [...new Set(rows.flatMap(({ releases }) => releases))].sort((a, b) => a - b);

function lifetime(table: Table, owner: string, key: string, subject: string, rows: Row[], edit?: string): Lifetime {
  const releases = table.packages.get(owner)?.releases ?? [];
  const known = knownSuccessor(owner, key);
  const { goneIn } = known ?? {};
  const has = goneIn ? releases.flatMap(({ series }, index) => (isOlder(series, goneIn) ? index : [])) : union(rows);
  return { package: owner, releases, has, subject, edit: known?.edit ?? edit, goneIn };
}

/** Follows a name from move to move, as far as the release at `target`. */
function importEdit(
  table: Table,
  owner: string,
  from: { module: string; name: string },
  target: number,
): string | undefined {
  let { module, name } = from;
  for (let step = 0; step < MOST_STEPS; step++) {
    const row = table.blocks(owner, module)[0]?.row(name);
    const isThere = row ? row.releases.includes(target) : table.packageOf(topOf(module)) !== owner;
    if (step > 0 && isThere) {
      return module === from.module
        ? `write \`${name}\` for \`${from.name}\``
        : `import it from where it is now: \`from ${module} import ${name}${name === from.name ? "" : ` as ${from.name}`}\``;
    }
    if (!row?.successor) return undefined;
    [module = "", name = ""] = row.successor.split(":");
  }
  return undefined;
}

/** The release that the code has to suit: the installed one, or else the newest. */
export type Target = (owner: string) => number;

function ofImport(table: Table, complaint: ComplaintOf<"module" | "name">, target: Target): Lifetime[] {
  const { kind, module, name } = complaint;
  const owner = table.packageOf(topOf(module));
  if (!owner) return [];
  const path = kind === "module" ? module : `${module}.${name}`;
  const [block] = table.blocks(owner, module);
  const row = name === undefined ? undefined : block?.row(name);
  const rows = [...table.blocks(owner, path), ...(kind === "name" && row ? [row] : [])];
  const edit = name === undefined ? undefined : importEdit(table, owner, { module, name }, target(owner));
  const life = lifetime(table, owner, path, `\`${path}\``, rows, edit);
  // Where the module around it was absent, the error would have been another.
  const around = kind === "name" ? block : table.blocks(owner, parentOf(module))[0];
  const isConstant = !life.goneIn && around?.releases.every((release) => life.has.includes(release));
  return [isConstant ? { ...life, has: life.releases.map((_, place) => place) } : life];
}

/** The blocks of a class and of its bases. A base is taken from the same package, or else from any. */
export function lineage(table: Table, start: Block, partOf: (type: string) => Block[]): Block[] {
  const blocks = [start];
  for (const { note, package: owner } of blocks) {
    for (const base of blocks.length < 20 ? note.split(",").filter(Boolean) : []) {
      const candidates = partOf(base).filter(
        ({ key, package: other }) => !blocks.some((seen) => seen.key === key && seen.package === other),
      );
      const needed = table.packages.get(owner)?.releases.at(-1)?.requires ?? {};
      const found =
        candidates.find((each) => each.package === owner) ??
        candidates.find((each) => each.package in needed) ??
        (candidates.length === 1 ? candidates[0] : undefined);
      if (found) blocks.push(found);
    }
  }
  return blocks;
}

/** The rows of a name in the first package of a lineage that ever had it. */
function inLineage(blocks: readonly Block[], name: string): { home: Block; rows: Row[] } | undefined {
  const home = blocks.find((block) => block.row(name));
  const rows = blocks.flatMap((block) => (block.package === home?.package ? (block.row(name) ?? []) : []));
  return home && { home, rows };
}

/** The latest successor, if the release at `target` has it. */
function renamed(blocks: readonly Block[], name: string, target: number): string | undefined {
  let current = name;
  for (let step = 0; step < MOST_STEPS; step++) {
    const next = inLineage(blocks, current)?.rows.find(({ successor }) => successor)?.successor;
    if (!next) return undefined;
    // A keyword that has never changed has no row.
    if (inLineage(blocks, next)?.rows.some(({ releases }) => releases.includes(target)) ?? true) return next;
    current = next;
  }
  return undefined;
}

/** Where several packages have an Encoder or a ResNet, projects have their own too. */
export function isCommonType(table: Table, type: string): boolean {
  if (/^(?:Trainer|Tensor|DataFrame|Series|ndarray)$/.test(type)) return false;
  const owners = new Set(table.blocks(CLASSES, type).map((block) => block.package.replace("pytorch-", "")));
  return owners.size >= (/^[A-Z][a-z]*$|^[A-Z]+$/.test(type) ? 2 : 3);
}

/** Projects and models' own code derive from a package's classes. A long name that one package has is a lead. */
function ofUnknownClass(table: Table, name: string): Lifetime[] {
  const holders = name.length >= TELLING && name.includes("_", 3) ? table.holders(CLASSES, name) : [];
  const bases = holders.filter(({ key }) => /^(?:PreTrained|Pretrained|Base)|(?:Mixin|Base)$/.test(key));
  const [first] = bases.sort((a, b) => b.releases.length - a.releases.length);
  if (!first || bases.some((each) => each.package !== first.package)) return [];
  const rows = [first.row(name) ?? []].flat();
  const life = lifetime(table, first.package, `${first.key}.${name}`, `\`${first.key}.${name}\``, rows);
  return life.has.length < life.releases.length ? [{ ...life, isWeak: true }] : [];
}

function ofAttribute(table: Table, { type, name }: ComplaintOf<"attribute">, target: Target): Lifetime[] {
  const classes = (each: string): Block[] => table.blocks(CLASSES, each);
  if (classes(type).length === 0) return ofUnknownClass(table, name);
  return classes(type).flatMap((block) => {
    const blocks = lineage(table, block, classes);
    const known = blocks.find((each) => knownSuccessor(each.package, `${each.key}.${name}`));
    const found = inLineage(blocks, name) ?? (known && { home: known, rows: [] });
    if (!found) return [];
    const owner = found.home.package;
    const now = renamed(blocks, name, target(owner));
    const life = lifetime(
      table,
      owner,
      `${known?.key ?? type}.${name}`,
      `\`${type}.${name}\``,
      found.rows,
      now && `write \`${now}\` for \`${name}\``,
    );
    // Where the class itself was absent, the error would have been another.
    const isConstant = owner === block.package && block.releases.every((release) => life.has.includes(release));
    const isCommon = isCommonType(table, type) || type === "Trainer";
    return isConstant ? [] : { ...life, isGuess: isCommon && name.length < TELLING, isWeak: isCommon };
  });
}

/** TRL's trainers handed their settings over to classes such as SFTConfig. */
function movedToConfig(table: Table, { key, package: owner }: Block, name: string, target: number): string | undefined {
  const config = key.replace(/Trainer\.__init__$/, "Config");
  const blocks = table.blocks(CALLABLES, `${config}.__init__`).filter((block) => block.package === owner);
  const row = blocks[0]?.row(name);
  const now = row?.releases.includes(target) ? name : renamed(blocks, name, target);
  return now && `pass ${now === name ? `\`${name}\`` : `\`${name}\` as \`${now}\``} to \`${config}\` instead`;
}

function ofCallable(table: Table, start: Block, name: string, target: Target): Lifetime[] {
  const blocks = lineage(table, start, (base) => table.blocks(CALLABLES, `${base}.__init__`));
  const found = inLineage(blocks, name);
  if (!found) return [];
  const owner = found.home.package;
  const callable = (owner === start.package ? start : found.home).key.replace(/^\.|\.__init__$/, "");
  const now = renamed(blocks, name, target(owner));
  const edit = now ? `write \`${now}\` for \`${name}\`` : movedToConfig(table, start, name, target(owner));
  const life = lifetime(table, owner, `${callable}(${name})`, `\`${callable}(${name}=...)\``, found.rows, edit);
  const [type = "", method = ""] = start.key.split(".");
  const isCommon = type ? isCommonType(table, type) : !method.includes("_");
  // A project's own class of that name would hardly lack the very keyword that this one renamed.
  const isTelling = name.length >= TELLING || (now !== undefined && type !== "" && name.includes("_"));
  return [{ ...life, isGuess: isCommon && !isTelling }];
}

/** The library calls a method of its own class with an argument that it has added, and a subclass lacks it. */
function ofOverride(table: Table, complaint: ComplaintOf<"keyword">): Lifetime[] {
  const { callable, name, types, caller } = complaint;
  const owner = table.packageOf(callingLibrary(complaint) ?? "");
  if (!owner || !caller || callable === "__init__" || callable === "forward") return [];
  const blocks = table
    .blocks(CALLABLES, `*.${callable}`)
    .filter((block) => block.package === owner && block.key[0] !== ".");
  const added = blocks.flatMap((block) =>
    block.names().flatMap((keyword) => {
      const row = block.row(keyword);
      const [first = 0] = row?.releases ?? [];
      return row && first > (block.releases[0] ?? 0) ? { block, keyword, row, first } : [];
    }),
  );
  const passed: string[] = caller.source.match(/\w+/g) ?? [];
  const fitting = added.filter(({ keyword }) => (name ? keyword === name : passed.includes(keyword)));
  const candidates = fitting.length > 0 || name || added.length > 1 ? fitting : added;
  // Subclasses in the package itself follow their base, which is the one that has lived longest.
  const [best] = candidates.sort((a, b) => b.block.releases.length - a.block.releases.length || b.first - a.first);
  if (!best) return [];
  const life = lifetime(table, owner, "", `\`${best.block.key}(${best.keyword}=...)\``, [best.row]);
  return [{ ...life, override: { method: [types[0], callable].filter(Boolean).join("."), keyword: best.keyword } }];
}

function ofKeyword(table: Table, complaint: ComplaintOf<"keyword">, target: Target): Lifetime[] {
  const { types, callable, name, isQualified } = complaint;
  const keys = types.length > 0 ? types.map((type) => `${type}.${callable}`) : [`.${callable}`];
  const among = (blocks: Block[]): Lifetime[] =>
    name ? blocks.flatMap((block) => ofCallable(table, block, name, target)) : [];
  const own = among(keys.flatMap((key) => table.blocks(CALLABLES, key)));
  if (own.length > 0) return own;
  const override = ofOverride(table, complaint);
  if (override.length > 0 || !name || !name.includes("_", 3)) return override;
  const blocks = table.blocks(CALLABLES, `*.${callable}`).filter((block) => block.row(name));
  // Many projects derive their own arguments from these.
  const inherited = among(blocks.filter(({ key }) => key === "TrainingArguments.__init__" && name.length >= TELLING));
  const changed = inherited.filter(({ has, releases }) => has.length < releases.length);
  if (isQualified) return changed;
  // An old Python names no class, so only a long keyword that one package has is a lead.
  const others = among(blocks.slice(0, 20)).sort((a, b) => b.has.length - a.has.length);
  const isTelling = name.length >= TELLING && new Set(others.map((life) => life.package)).size === 1;
  return [...changed, ...others.slice(0, 1).map((life) => ({ ...life, isGuess: !isTelling, isWeak: true }))];
}

/** One for each package that may be meant. */
export function lifetimesOf(table: Table, complaint: Complaint, target: Target): Lifetime[] {
  if (complaint.kind === "attribute") return ofAttribute(table, complaint, target);
  if (complaint.kind === "keyword") return ofKeyword(table, complaint, target);
  return ofImport(table, complaint, target);
}

/** The submodule that a missing attribute names, if it is there whenever its package is: it only was not imported. */
export function unimportedSubmodule(
  table: Table,
  { package: owner }: Lifetime,
  complaint: Complaint,
): string | undefined {
  if (complaint.kind !== "name" || complaint.how !== "attribute" || complaint.name.startsWith("_")) return undefined;
  const path = `${complaint.module}.${complaint.name}`;
  const [parent, child] = [complaint.module, path].map((module) => table.blocks(owner, module)[0]);
  if (!child || child.releases.length !== parent?.releases.length) return undefined;
  // A package that imports the name itself has it without being asked.
  return parent.row(complaint.name)?.releases.length === parent.releases.length ? undefined : path;
}
