import { matchesIn } from "../text/matches.js";
import { isFile, isNoise } from "./noise.js";
import type { Span } from "./span.js";
import { isDistinctive, looksRandom } from "./values.js";
import { isKnownWord, isOfTheTrade } from "./vocabulary.js";

// A log of signed URLs has a new secret on every line. So that they crowd out no other, each form has its own room.
const MOST_OF_A_FORM = 2000;
/** From this many on, there may be more of a form than were read or kept. Any word of that form then counts as one. */
const FLOOD = 100;
const WORD = /[^\s"'`=&,;:()[\]{}<>]{6,4096}={0,2}/g;
const PLAIN_WORD = /^[A-Za-z][a-z]{5,}$/;
const ANCHOR = 6;
/** A part of a long random secret, as clipping a line leaves it, is removed from this length on. */
const SHORTEST_PART = 12;
const LONG_MATCH = 32;
const MOST_SHARING_AN_ANCHOR = 16;

/** Five bits for each character, so that the hash forgets all but the last six. */
function rolled(hash: number, character: number): number {
  return ((hash << 5) ^ character) & 0x3fffffff;
}

function codeAt(text: string, at: number): number {
  const code = text.charCodeAt(at);
  return (code ^ (code >> 5)) & 31;
}

function slotOf(hash: number): number {
  return Math.imul(hash, 0x9e3779b1) >>> 16;
}

function spellings(secret: string): string[] {
  const unescaped = secret.replace(/%([2-7][\da-f])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  const escaped = secret.replace(/[!#$&+,/:;=?@]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`);
  return [secret, unescaped, escaped, secret.replace(/\\(.)/g, "$1")];
}

/** Equal for secrets from one source: their kinds of characters and their rough length. There are a few hundred. */
function formOf(secret: string): string {
  const kinds = [/[a-z]/, /[A-Z]/, /\d/, /[^A-Za-z\d]/].map((kind) => Number(kind.test(secret))).join("");
  const spelling = /^[\da-f-]+$/i.test(secret) ? "hex" : isNoise(secret, 6) ? "random" : "words";
  return `${spelling} ${kinds} ${Math.round(2 * Math.log2(secret.length))}`;
}

/** The secrets seen so far, and a search for them that takes the same time however many they are. */
export class KnownSecrets {
  readonly values = new Set<string>();
  private readonly anchors = new Map<number, { secret: string; offset: number; shortest: number }[]>();
  private readonly slots = new Uint8Array(1 << 16);
  private readonly forms = new Map<string, number>();
  private readonly floods = new Set<string>();

  /** With `isWary` it also finds what is less sure: a secret that is a plain word, and the lookalikes of a flood. */
  constructor(private readonly isWary: boolean) {}

  add(found: string): void {
    for (const spelling of new Set(spellings(found))) {
      const isOwnWord = this.isWary && PLAIN_WORD.test(spelling) && !isKnownWord(spelling);
      if (this.values.has(spelling) || !(isDistinctive(spelling) || isOwnWord)) continue;
      const form = formOf(spelling);
      const count = (this.forms.get(form) ?? 0) + 1;
      if (count > MOST_OF_A_FORM) continue;
      this.forms.set(form, count);
      // Words without a digit, and numbers, are what every message is made of.
      if (count === FLOOD && this.isWary && !/^words \d\d0|^hex 001/.test(form)) this.floods.add(form);
      // A slice would keep the whole block of text that it came from alive.
      const secret = Buffer.from(spelling).toString();
      this.values.add(secret);
      const lastOffset = looksRandom(secret, 20) ? Math.min(secret.length - ANCHOR, 96) : 0;
      const shortest = lastOffset > 0 ? SHORTEST_PART : secret.length;
      for (let offset = 0; offset <= lastOffset; offset += ANCHOR) this.addAnchor(secret, offset, shortest);
      this.addAnchor(secret, secret.length - ANCHOR, shortest);
    }
  }

  private addAnchor(secret: string, offset: number, shortest: number): void {
    let hash = 0;
    for (let at = offset; at < offset + ANCHOR; at++) hash = rolled(hash, codeAt(secret, at));
    const sharing = this.anchors.get(hash) ?? [];
    if (sharing.length < MOST_SHARING_AN_ANCHOR) sharing.push({ secret, offset, shortest });
    this.anchors.set(hash, sharing);
    this.slots[slotOf(hash)] = 1;
  }

  findIn(text: string): Span[] {
    const spans: Span[] = [];
    if (this.values.size === 0) return spans;
    for (let at = 0, hash = 0, covered = 0; at < text.length; at++) {
      hash = rolled(hash, codeAt(text, at));
      if (this.slots[slotOf(hash)] === 0 || at < covered) continue;
      for (const { secret, offset, shortest } of this.anchors.get(hash) ?? []) {
        const span = commonRun(text, at + 1 - ANCHOR, secret, offset);
        const length = span.end - span.start;
        // A run of zeros is part of many a key, and of many an address in a stack.
        const isPart = length >= shortest && new Set(text.slice(span.start, span.end)).size > ANCHOR;
        if (length === secret.length ? isDistinctive(secret) || standsAlone(text, span) : isPart) spans.push(span);
        // Every anchor inside a long match would otherwise measure it again.
        if (length >= LONG_MATCH) covered = Math.max(covered, span.end);
      }
    }
    return spans;
  }

  /** The words that have the form of a flood of secrets. */
  lookalikesIn(text: string): Span[] {
    if (this.floods.size === 0) return [];
    return matchesIn(text, WORD).flatMap(({ 0: found, index: start }) => {
      const word = found.replace(/\.$/, "");
      return this.floods.has(formOf(word)) && !isFile(word) && (isNoise(word, 6) || !isOfTheTrade(word))
        ? { start, end: start + word.length }
        : [];
    });
  }
}

function standsAlone(text: string, { start, end }: Span): boolean {
  return !/\w/.test(text.charAt(start - 1) + text.charAt(end));
}

/** How far the text agrees with the secret around the place where `at` meets `offset`. */
function commonRun(text: string, at: number, secret: string, offset: number): Span {
  const shift = at - offset;
  let [from, to] = [offset, offset];
  while (from > 0 && text[shift + from - 1] === secret[from - 1]) from--;
  while (to < secret.length && text[shift + to] === secret[to]) to++;
  return { start: shift + from, end: shift + to };
}
