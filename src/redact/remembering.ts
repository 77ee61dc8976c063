const MOST_REMEMBERED = 2000;
const LONGEST_REMEMBERED = 80;

/** For a question about a word, since a flood asks about the same few again and again. */
export function remembering<T extends string | boolean | null>(answer: (word: string) => T): (word: string) => T {
  const answers = new Map<string, T>();
  return (word) => {
    const known = answers.get(word);
    if (known !== undefined) return known;
    const result = answer(word);
    if (answers.size >= MOST_REMEMBERED) answers.clear();
    // The copy lets go of the block of text that the word is a slice of.
    if (word.length <= LONGEST_REMEMBERED) answers.set(Buffer.from(word).toString(), result);
    return result;
  };
}
