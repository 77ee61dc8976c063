import { matchesIn } from "../text/matches.js";
import { addressPseudonym, findAddresses } from "./addresses.js";
import { findNames, isNobodys, isSafeEverywhere, type NameKind } from "./names.js";
import type { Replacement } from "./span.js";

type Kind = NameKind | "domain" | "address";
/** Names by kind, in the order of their pseudonyms. */
export type KnownNames = Record<Kind, string[]>;

const KINDS: Kind[] = ["user", "host", "domain", "email", "address"];
/** Of each kind. Later ones are still replaced, but share the number 0. */
const MOST_NAMES = 65_000;
const MOST_PATTERNS = 2000;
const NOTHING = "(?:(?!))";
const LONGEST_HOST_LIST = 4096;

function escaped(name: string): string {
  return name.replace(/[^\p{L}\d_ -]/gu, "\\$&");
}

/** "a,node[08-10]" becomes a, node08, node09, node10. */
function hostsIn(list: string): string[] {
  return (list.match(/(?:[^,[]|\[[^\]]*\])+/g) ?? []).flatMap((item) => {
    const [, stem, spans, rest] = /^([^[]*)\[([^\]]*)\]([^[]*)$/.exec(item) ?? [];
    if (spans === undefined) return [item];
    return spans.split(",").flatMap((span) => {
      const [from = "", to = from] = span.split("-");
      const length = Math.min(Number(to) - Number(from) + 1, LONGEST_HOST_LIST);
      return Array.from({ length }, (_, step) => stem + String(Number(from) + step).padStart(from.length, "0") + rest);
    });
  });
}

/** Numbers users, hosts and addresses in the order in which they are met. */
export class Pseudonyms {
  private readonly numbers = Object.fromEntries(KINDS.map((kind) => [kind, new Map()])) as Record<
    Kind,
    Map<string, number>
  >;
  /** For each kind that can stand bare, a search for the names known of it. */
  private searches: [Kind, RegExp][] | undefined;

  get known(): KnownNames {
    return Object.fromEntries(KINDS.map((kind) => [kind, [...this.numbers[kind].keys()]])) as KnownNames;
  }

  merge(known: KnownNames): void {
    for (const kind of KINDS) for (const name of known[kind]) this.numberOf(kind, name);
    this.searches = undefined;
  }

  learn(text: string): void {
    this.stated(text);
    this.searches = undefined;
  }

  replacementsIn(text: string): Replacement[] {
    this.searches ??= this.buildSearches();
    const bare = this.searches.flatMap(([kind, search]) =>
      matchesIn(text, search).map(({ 0: name, index }) => this.replacement(kind, text, index, index + name.length)),
    );
    return [...this.stated(text), ...bare];
  }

  private stated(text: string): Replacement[] {
    return [
      ...findNames(text)
        .sort((a, b) => a.start - b.start)
        .map(({ kind, start, end }) => this.replacement(kind, text, start, end)),
      ...findAddresses(text, this.numbers.address).map(({ start, end }) =>
        this.replacement("address", text, start, end),
      ),
    ];
  }

  private replacement(kind: Kind, text: string, start: number, end: number): Replacement {
    return { start, end, text: this.pseudonym(kind, text.slice(start, end)) };
  }

  private pseudonym(kind: Kind, name: string): string {
    if (kind === "host")
      return hostsIn(name)
        .map((host) => this.hostPseudonym(host))
        .join(",");
    const number = this.numberOf(kind, name);
    if (kind === "address") return addressPseudonym(name, number);
    if (kind === "email") return `email-${number}@example.com`;
    return kind === "domain" ? `site-${number}.example` : `user-${number}`;
  }

  /** A host's short name and its full name keep their relation. */
  private hostPseudonym(host: string): string {
    const [short = "", ...domain] = host.split(".");
    if (domain.length === 1 && !/\d/.test(short)) return this.pseudonym("domain", host);
    const suffix = domain.length > 0 ? `.${this.pseudonym("domain", domain.join("."))}` : "";
    // In "registry.corp.example" the first word is no name on its own.
    return `host-${this.numberOf("host", domain.length > 0 && !/\d/.test(short) ? host : short)}${suffix}`;
  }

  private numberOf(kind: Kind, name: string): number {
    const numbers = this.numbers[kind];
    // The copy lets go of the block of text that the name is a slice of.
    if (!numbers.has(name) && numbers.size < MOST_NAMES) numbers.set(Buffer.from(name).toString(), numbers.size + 1);
    return numbers.get(name) ?? 0;
  }

  private buildSearches(): [Kind, RegExp][] {
    const { user, host, domain } = this.known;
    const anyOf = (patterns: string[]): string =>
      patterns.length > 0
        ? `(?:${[...new Set(patterns)].slice(0, MOST_PATTERNS).sort().reverse().join("|")})`
        : NOTHING;
    const domains = anyOf(domain.filter((name) => name.includes(".")).map(escaped));
    // Beside node07, node12 is a host too, even if the log never says so.
    const siblings = (name: string): string =>
      /^\D{3}/.test(name) ? escaped(name).replace(/\d/g, "\\d") : escaped(name);
    const hosts = anyOf(host.filter(isSafeEverywhere).map(siblings));
    // Slurm writes node07 and node08 as node[07-08].
    const stems = anyOf(
      host.filter(isSafeEverywhere).flatMap((name) => /^[\w-]{0,62}[A-Za-z_-](?=\d{1,9}$)/.exec(name)?.[0] ?? []),
    );
    const users = anyOf(user.filter(isSafeEverywhere).map(escaped));
    const folders = anyOf(user.filter((name) => !isNobodys(name) && /^\D{2,3}$/.test(name)).map(escaped));
    const word = (names: string): string => String.raw`(?<![A-Za-z\d](?<!\\[nt])|-packages[/\\])${names}(?![A-Za-z\d])`;
    const suffixes = anyOf(domain.map(escaped));
    const searches: [Kind, string, RegExp][] = [
      ["host", hosts, new RegExp(word(String.raw`${hosts}(?:\.${suffixes})?`), "g")],
      ["host", stems, new RegExp(word(String.raw`${stems}\d{0,9}\[\d{1,9}(?:[,-]\d{1,9}){1,500}\]`), "g")],
      ["host", domains, new RegExp(String.raw`(?<![\w.-])[A-Za-z\d][\w-]{0,62}\.${domains}(?![A-Za-z\d])`, "g")],
      ["domain", domains, new RegExp(word(domains), "g")],
      ["user", users, new RegExp(word(users), "g")],
      ["user", folders, new RegExp(`(?<=(?<!-packages)/)${folders}(?=/)`, "g")],
    ];
    return searches.filter(([, names]) => names !== NOTHING).map(([kind, , search]) => [kind, search]);
  }
}
