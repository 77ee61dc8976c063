import { KnownSecrets } from "./known-secrets.js";
import { type KnownNames, Pseudonyms } from "./pseudonyms.js";
import { SeamedText } from "./seams.js";
import { findSecrets, type Secret } from "./secrets.js";
import { openKeyBlock } from "./shapes.js";
import type { Replacement, Span } from "./span.js";

export const REDACTED = "[REDACTED]";
/** As much of the text on either side as a cut secret and its key can take up. */
export const CONTEXT = 4096;

/**
 * Each removes more than the one before.
 * - secrets: what is surely one. For the user's own data, such as a config or a command, which must stay usable
 * - suspects: also what may be one. For text from a log, which may get posted
 * - identities: also users, hosts and addresses
 */
export type RedactionMode = "secrets" | "suspects" | "identities";

/** What a redactor has learnt, as plain data. It holds the secrets themselves: keep it out of every result. */
export interface Learnt {
  secrets: string[];
  names: KnownNames;
}

/** Where a text gives secrets away by itself, whatever has been learnt. */
export interface Finds {
  likely: Span[];
  possible: Span[];
}

/** Learns the secrets and names in a text, and then rewrites that text or any other. */
export class Redactor {
  private readonly secrets: KnownSecrets;
  private readonly names = new Pseudonyms();
  private previous = "";
  /** Whether `rewrite` has taken something out. */
  hasRemoved = false;

  constructor(private readonly mode: RedactionMode) {
    this.secrets = new KnownSecrets(mode !== "secrets");
  }

  get learnt(): Learnt {
    return { secrets: [...this.secrets.values], names: this.names.known };
  }

  get secretsKnown(): number {
    return this.secrets.values.size;
  }

  merge({ secrets, names }: Learnt): void {
    for (const secret of secrets) this.secrets.add(secret);
    this.names.merge(names);
  }

  /**
   * Takes the next line or lines, with their launcher's prefixes still on. Returns what the secrets in them are called,
   * such as "HF_TOKEN" or "URL password", which is safe to show.
   */
  learn(lines: string): string[] {
    const text = this.previous + lines;
    const seamed = new SeamedText(text);
    const found = findSecrets(seamed, this.mode === "secrets" ? "certain" : "likely");
    this.remember(text, found);
    const own = found.filter(({ pieces }) => pieces.some(({ end }) => end > this.previous.length));
    if (this.mode === "identities") this.names.learn(seamed.apart);
    const keyBlock = openKeyBlock(text);
    const lastLine = Math.max(text.lastIndexOf("\n", text.length - 2) + 1, text.length - CONTEXT);
    this.previous = text.slice(keyBlock < 0 ? lastLine : keyBlock) + (/[\r\n]$/.test(text) ? "" : "\n");
    return this.labelsOf(own);
  }

  /** Learns from a text as `rewrite` will see it, so that one search serves both. */
  survey(text: string, before: string, after: string): { labels: string[]; finds: Finds } {
    const whole = before + text + after;
    const [from, to] = [before.length, before.length + text.length];
    const seamed = new SeamedText(whole);
    const found = this.search(seamed);
    // The edges of the context may cut a word, and so make a secret of it.
    const own = found.filter(
      ({ doubt, pieces }) => doubt !== "possible" && pieces.some(({ start, end }) => end > from && start < to),
    );
    this.remember(whole, own);
    if (this.mode === "identities") {
      const lineStart = before.lastIndexOf("\n") + 1;
      this.names.learn(seamed.apart.slice(lineStart, to));
    }
    return { labels: this.labelsOf(own), finds: findsOf(found) };
  }

  private search(seamed: SeamedText): Secret[] {
    return findSecrets(seamed, this.mode === "secrets" ? "certain" : "possible");
  }

  private remember(text: string, found: Secret[]): void {
    for (const { pieces } of found) {
      const parts = pieces.map(({ start, end }) => text.slice(start, end));
      for (const secret of [parts.join(""), ...parts]) this.secrets.add(secret);
    }
  }

  private labelsOf(found: Secret[]): string[] {
    const labels = new Set(found.filter(({ doubt }) => !doubt).map(({ label }) => label));
    return [...labels].map((label) => this.rewrite(label));
  }

  /**
   * `before` and `after` are the text around it, which may hold the key of a secret or the rest of one. `surveyed` is
   * what `survey` found in the very same three.
   */
  rewrite(text: string, before = "", after = "", surveyed?: Finds): string {
    const seamed = new SeamedText(before + text + after);
    const finds = surveyed ?? findsOf(this.search(seamed));
    const secrets = merged([
      ...finds.likely,
      ...[...seamed.joints, ...seamed.paragraphs].flatMap((joint) =>
        this.secrets.findIn(joint.text).flatMap((span) => joint.piecesOf(span)),
      ),
      // What looks like a prefix can be a secret's end: "abc123: invalid key".
      ...this.secrets.findIn(seamed.apart),
    ]);
    const names = this.mode === "identities" ? this.names.replacementsIn(blanked(seamed.apart, secrets)) : [];
    // A pseudonym hides a doubtful word as well, and keeps hosts apart.
    const renamed = new Map(names.map(({ start, end }) => [start, end]));
    const possible = [...finds.possible, ...this.secrets.lookalikesIn(seamed.apart)];
    const gone = merged([...secrets, ...possible.filter(({ start, end }) => (renamed.get(start) ?? 0) < end)]);
    this.hasRemoved ||= gone.length > 0;
    const replacements = [...gone.map((span) => ({ ...span, text: REDACTED })), ...outside(gone, names)];
    return replaced(text, replacements, before.length);
  }
}

/** Bare offsets, which keep no text alive. */
function findsOf(found: Secret[]): Finds {
  const finds: Finds = { likely: [], possible: [] };
  for (const { doubt, pieces } of found)
    for (const { start, end } of pieces) finds[doubt === "possible" ? doubt : "likely"].push({ start, end });
  return finds;
}

function merged(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const { start, end } of spans.sort((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else result.push({ start, end });
  }
  return result;
}

/** The names that overlap none of the secrets, which are in order. */
function outside(secrets: Span[], names: Replacement[]): Replacement[] {
  let next = 0;
  return names
    .sort((a, b) => a.start - b.start)
    .filter(({ start, end }) => {
      while ((secrets[next]?.end ?? Number.POSITIVE_INFINITY) <= start) next++;
      return (secrets[next]?.start ?? end) >= end;
    });
}

/** Hides the secrets without moving anything, so that no name is found that overlaps one. */
function blanked(text: string, secrets: Span[]): string {
  const stars = secrets.map((span) => ({ ...span, text: "*".repeat(span.end - span.start) }));
  return replaced(text, stars, 0);
}

/** The offsets count from `shift` characters before the text. Of two that overlap, the earlier or longer one wins. */
function replaced(text: string, replacements: Replacement[], shift: number): string {
  let [result, done] = ["", Number.NEGATIVE_INFINITY];
  for (const replacement of replacements.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const [start, end] = [replacement.start - shift, replacement.end - shift];
    if (start < done || start >= text.length) continue;
    // One that starts before the text has been written with the text before.
    if (start >= 0) result += text.slice(Math.max(done, 0), start) + replacement.text;
    done = end;
  }
  return result + text.slice(Math.max(done, 0));
}
