import { PASTED_COLOUR_STARTS } from "../text/clean.js";
import { Dfa, NO_MATCH } from "./dfa.js";
import { BETWEEN_WORDS, WholeWords } from "./whole-words.js";

export interface Keyword {
  text: string;
  flags: number;
  /** It is all ASCII letters, and no other may stand directly before or after it. */
  wholeWord?: boolean;
  /** Lines with and without it are of one kind: it stays out of their hashes. */
  incidental?: boolean;
}

/** How far the search of a line has come. */
export interface Search {
  row: number;
  word: number;
  /** The distinct keywords so far, in the order in which they first ended. */
  found: readonly number[];
}

/** The flag of a line that may hold colour codes without their ESC. */
export const COLOURED = 1 << 29;

export const newSearch = (): Search => ({ row: 0, word: BETWEEN_WORDS, found: [] });

function asBytes(text: string): string {
  return /[^ -~]/.test(text) ? Buffer.from(text).toString("latin1") : text;
}

function hashOf(keyword: number): number {
  const mixed = Math.imul(keyword + 1, 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b);
}

function including(found: readonly number[], keyword: number): readonly number[] {
  return found.includes(keyword) ? found : [...found, keyword];
}

/** Finds many case-sensitive keywords at once. */
export class KeywordAutomaton {
  /** These arrays have an entry for each distinct keyword. */
  private readonly flags: number[] = [];
  /** What it adds to the hash of a line. */
  private readonly hashes: number[] = [];
  /** Its places in the list that was given, which may name it many times. */
  private readonly places: number[][] = [];
  private readonly dfa: Dfa;
  private readonly words: WholeWords;

  constructor(keywords: readonly Keyword[]) {
    const patterns: string[] = [];
    const words = new Map<string, number>();
    const parts = new Map<string, number>();
    const indexOf = (text: string, wholeWord?: boolean): number => {
      const indexes = wholeWord ? words : parts;
      const known = indexes.get(text);
      if (known !== undefined) return known;
      indexes.set(text, patterns.length);
      this.flags.push(0);
      this.hashes.push(0);
      this.places.push([]);
      return patterns.push(wholeWord ? "" : asBytes(text)) - 1;
    };
    keywords.forEach(({ text, flags, wholeWord, incidental }, place) => {
      const index = indexOf(text, wholeWord);
      this.places[index]?.push(place);
      this.flags[index] = (this.flags[index] as number) | flags;
      if (!incidental) this.hashes[index] = hashOf(index);
    });
    for (const text of PASTED_COLOUR_STARTS) {
      const index = indexOf(text);
      this.flags[index] = (this.flags[index] as number) | COLOURED;
    }
    this.dfa = new Dfa(patterns);
    this.words = new WholeWords(words);
  }

  /** The places of the keywords that a text holds, each once, in the order in which they first end. */
  find(text: string): number[] {
    const bytes = Buffer.from(text);
    const search = this.advanced(newSearch(), bytes, 0, bytes.length);
    const places: number[] = [];
    for (const index of this.keywordsAtEnd(search)) places.push(...(this.places[index] as number[]));
    return places;
  }

  /** A search after `bytes[from, to)` too. If they add no keyword, `found` is the same array. */
  advanced(search: Search, bytes: Uint8Array, from: number, to: number): Search {
    const { dfa, words } = this;
    const { columns, nextMatch } = dfa;
    const { steps } = words;
    let { row, word, found } = search;
    for (let at = from; at < to; at++) {
      const byte = bytes[at] as number;
      const cell = row + (columns[byte] as number);
      word = steps[word + byte] as number;
      row = dfa.table[cell] as number;
      if ((word | row) >= 0) continue;
      if (word < 0) {
        found = including(found, ~word);
        word = BETWEEN_WORDS;
      }
      if (row >= 0) continue;
      row = dfa.rowAt(cell);
      for (let index = dfa.firstMatch(row); index !== NO_MATCH; index = nextMatch[index] as number)
        found = including(found, index);
    }
    return { row, word, found };
  }

  /** A small number that is the same for two searches if they stand at the same place, whatever they have found. */
  placeOf({ row, word }: Search): number {
    return this.dfa.numberOf(row) * this.words.size + this.words.numberOf(word);
  }

  /** For a line that ends where the search stands: the OR of its keywords' flags, and a hash of their set. */
  marksOf(search: Search): { flags: number; hash: number } {
    let flags = 0;
    let hash = 0;
    for (const index of this.keywordsAtEnd(search)) {
      flags |= this.flags[index] as number;
      hash = (hash + (this.hashes[index] as number)) | 0;
    }
    return { flags, hash };
  }

  private keywordsAtEnd({ word, found }: Search): readonly number[] {
    const last = this.words.endingAt(word);
    return last === undefined ? found : including(found, last);
  }
}
