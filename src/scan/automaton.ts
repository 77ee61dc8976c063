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

const NOT_ASCII = /[^ -~]/;

function asBytes(text: string): string {
  return NOT_ASCII.test(text) ? Buffer.from(text).toString("latin1") : text;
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
  /** The list that was given may name a keyword many times. These arrays know it by its first place. */
  private readonly flags: Int32Array;
  /** Whether it adds to the hash of a line. */
  private readonly isHashed: Uint8Array;
  private readonly laterPlaces = new Map<number, number[]>();
  private readonly dfa: Dfa;
  private readonly words: WholeWords;

  constructor(private readonly keywords: readonly Keyword[]) {
    const all: Keyword[] = [
      ...keywords,
      ...PASTED_COLOUR_STARTS.map((text) => ({ text, flags: COLOURED, incidental: true })),
    ];
    const patterns = new Array<string>(all.length).fill("");
    const words = new Map<string, number>();
    const parts = new Map<string, number>();
    this.flags = new Int32Array(all.length);
    this.isHashed = new Uint8Array(all.length);
    for (let place = 0; place < all.length; place++) {
      const { text, flags, wholeWord, incidental } = all[place] as Keyword;
      const firstPlaces = wholeWord ? words : parts;
      const first = firstPlaces.get(text) ?? place;
      this.flags[first] = (this.flags[first] as number) | flags;
      if (!incidental) this.isHashed[first] = 1;
      if (first < place) this.laterPlaces.set(first, [...(this.laterPlaces.get(first) ?? []), place]);
      else {
        firstPlaces.set(text, place);
        if (!wholeWord) patterns[place] = asBytes(text);
      }
    }
    this.dfa = new Dfa(patterns);
    this.words = new WholeWords(words);
  }

  /** The places of the keywords that a text holds, each once, in the order in which they first end. */
  find(text: string): number[] {
    const bytes = Buffer.from(text);
    const search = this.advanced(newSearch(), bytes, 0, bytes.length);
    const places: number[] = [];
    for (const first of this.keywordsAtEnd(search)) places.push(first, ...(this.laterPlaces.get(first) ?? []));
    return places.filter((place) => place < this.keywords.length);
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
      if (this.isHashed[index]) hash = (hash + hashOf(index)) | 0;
    }
    return { flags, hash };
  }

  private keywordsAtEnd({ word, found }: Search): readonly number[] {
    const last = this.words.endingAt(word);
    return last === undefined ? found : including(found, last);
  }
}
