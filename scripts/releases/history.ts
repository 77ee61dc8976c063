// In which releases each key, and each name within it, was there.

export class Spans {
  private readonly bounds: number[] = [];
  successor = "";

  get last(): number {
    return this.bounds.at(-1) ?? -2;
  }

  add(release: number): void {
    if (this.last >= release - 1) this.bounds[this.bounds.length - 1] = release;
    else this.bounds.push(release, release);
  }

  toString(): string {
    return this.bounds
      .map((bound, index) => (index % 2 ? "-" : ",") + bound)
      .join("")
      .slice(1);
  }
}

export interface Entry {
  spans: Spans;
  names: Map<string, Spans>;
  note: string;
  /** Where it was defined when it was last seen. */
  module: string;
  /** Those of its names that are written even if they never came or went. */
  keeps?: (name: string) => boolean;
}

/** A string cut from a file would keep the whole file in memory. */
export const copyOf = (text: string): string => Buffer.from(text).toString();

export class History {
  readonly entries = new Map<string, Entry>();

  /** `touched` collects the spans, so that a file which has not changed need not be looked up again. */
  add(key: string, module: string, names: Iterable<string>, release: number, touched: Spans[] = []): Entry {
    let entry = this.entries.get(key);
    if (!entry) {
      entry = { spans: new Spans(), names: new Map(), note: "", module };
      this.entries.set(copyOf(key), entry);
    }
    entry.module = module;
    entry.spans.add(release);
    touched.push(entry.spans);
    for (const name of names) {
      let spans = entry.names.get(name);
      if (!spans) {
        spans = new Spans();
        entry.names.set(copyOf(name), spans);
      }
      spans.add(release);
      touched.push(spans);
    }
    return entry;
  }

  /** Gives each name that `release` is the first to lack its successor. */
  follow(release: number, successorOf: (name: string, entry: Entry, key: string) => string | undefined): void {
    for (const [key, entry] of this.entries) {
      if (entry.spans.last < release - 1) continue;
      for (const [name, spans] of entry.names)
        if (spans.last === release - 1) spans.successor = copyOf(successorOf(name, entry, key) ?? "");
    }
  }

  text(owner: string): string {
    const lines = [...this.entries.keys()].sort().flatMap((key) => {
      const { spans, names, note, keeps } = this.entries.get(key) as Entry;
      const life = String(spans);
      const rows = [...names.keys()].sort().flatMap((name) => {
        const own = names.get(name) as Spans;
        const differs = String(own) !== life;
        return differs || keeps?.(name) ? `${name}\t${differs ? own : ""}\t${own.successor}`.trimEnd() : [];
      });
      return rows.length > 0 || keeps ? [`#${key}\t${owner}\t${life}\t${note}`.trimEnd(), ...rows] : [];
    });
    return lines.map((line) => `${line}\n`).join("");
  }
}
