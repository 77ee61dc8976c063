import { Dict, Imported, List, type Origin, type Slot, settled, Unknown, type Value } from "../python/values.js";

/**
 * A place in a config, which may hold a value, nothing, or something unknown. The readers give undefined for all but
 * a value of their type. Their `fallback` is the framework's default, and so applies only to a key that is absent.
 */
export class ConfigNode {
  readonly value: Value | undefined;

  constructor(
    readonly slot: Slot | undefined,
    /** Where the value is set; for an absent key, where its parent is. */
    readonly origin: Origin,
    readonly path: readonly string[] = [],
  ) {
    this.value = slot && settled(slot.value);
  }

  get key(): string {
    return this.path.join(".");
  }

  get isAbsent(): boolean {
    return this.value === undefined;
  }

  get isUnknown(): boolean {
    return this.value instanceof Unknown;
  }

  /** Absent or None. */
  get isUnset(): boolean {
    return this.value === undefined || this.value === null;
  }

  get isDict(): boolean {
    return this.value instanceof Dict;
  }

  /** The registered name in `type`, without its scope or module: "scope.PSPHead" and the class itself are PSPHead. */
  get type(): string | undefined {
    const { value } = this.get("type");
    const name = value instanceof Imported ? value.name : value;
    return typeof name === "string" ? name.slice(name.lastIndexOf(".") + 1) : undefined;
  }

  /** Follows a dotted path. Digits index lists. */
  get(path: string): ConfigNode {
    return path.split(".").reduce<ConfigNode>((node, key) => node.child(key), this);
  }

  child(key: string): ConfigNode {
    const slot = childSlot(this.value, key);
    const unknown = this.value instanceof Dict ? this.value.open : this.value;
    const found = slot ?? (unknown instanceof Unknown ? { value: unknown, origin: unknown.origin } : undefined);
    return new ConfigNode(found, found?.origin ?? this.origin, [...this.path, key]);
  }

  /** This node, or `other` if this key is absent. */
  or(other: ConfigNode): ConfigNode {
    return this.isAbsent ? other : this;
  }

  /** A dict's entries or a list's items. */
  children(): ConfigNode[] {
    const { value } = this;
    const entries =
      value instanceof Dict ? [...value.entries] : value instanceof List ? [...value.items.entries()] : [];
    return entries.map(([key, slot]) => new ConfigNode(slot, slot.origin, [...this.path, String(key)]));
  }

  /** For a key that takes one thing or a list of them. */
  each(): ConfigNode[] {
    return this.value instanceof List ? this.children() : this.isUnset ? [] : [this];
  }

  /** This node and all below it, outermost first. */
  *walk(): Generator<ConfigNode> {
    yield this;
    for (const child of this.children()) yield* child.walk();
  }

  text(fallback?: string): string | undefined {
    return this.isAbsent ? fallback : typeof this.value === "string" ? this.value : undefined;
  }

  integer(fallback?: number): number | undefined {
    return this.isAbsent ? fallback : typeof this.value === "bigint" ? Number(this.value) : undefined;
  }

  flag(fallback?: boolean): boolean | undefined {
    return this.isAbsent ? fallback : typeof this.value === "boolean" ? this.value : undefined;
  }

  /** The number of items, if this is a list or tuple. */
  length(): number | undefined {
    return this.value instanceof List ? this.value.items.length : undefined;
  }

  /** A list or tuple of nothing but strings. */
  texts(): string[] | undefined {
    const items = this.value instanceof List ? this.value.items.map((item) => item.value) : undefined;
    return items?.every((item) => typeof item === "string") ? items : undefined;
  }
}

export function childSlot(value: Value | undefined, key: string): Slot | undefined {
  const index = /^-?\d+$/.test(key) ? Number(key) : undefined;
  if (value instanceof List) return index === undefined ? undefined : value.items.at(index);
  if (!(value instanceof Dict)) return undefined;
  return value.entries.get(key) ?? (index === undefined ? undefined : value.entries.get(BigInt(key)));
}

export function rootNode(value: Value, file: string): ConfigNode {
  const origin = { file, line: null };
  return new ConfigNode({ value, origin }, origin);
}
