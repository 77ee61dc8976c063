// Tells random characters from names, by which of the two would spell a text in fewer bits.

/**
 * What a letter costs after another in the words of programs: half bits, in base 36. Row and column 0 are a word's
 * edge. Printed by scripts/letter-pairs.mjs.
 */
const PAIRS = `
o897899bb9fd99aa8d878acbfhg aj989iebkakd697i9l685ccgecj 76dbd6eeg7ch5ce8dj98c8iekci 86hbf6hh7ao89fg5ekab69hkjel
39feb4fej6hkcffaekc9daghgfk 59g86cbcidlk9a7fbe669gcfagj 77fef77fk5nk7de6eg9b98jffbo 39gff6fba8ojacabck79eahjlgk
55fff5egh6mhdce6dh9b9agejck cab89aaakkkg9947bib87kaoeo9 66hdf4leh8hclhd6blg9b6cllll 4aefd4fef7kg9fbdbje7ddbaidl
66heb5ffk5og7eh7dlgaaaejk8n 65ahf5hgi7ohc9e76kh9e9fihgn 68g887b6g9hddfc9dif76cbijgl acb99fcbibhd884a9l5998bafjj
76hee6hgb8nh7fg79l698aiikbn 6aecbdegeemabcbice99d2echmj 66gba4ecj7ndeac7dob89cdgmco 3bjag7fia8meddfaagf969gendk
58ibf5hj95mkdef8fk79bbighbm a989b9ccnaoj785f8o776jimili 65eed3fek5fjdcf9ffgcdljijki 65idc6id85ofcf87fg89elfekii
4bf8e7cee7ofbccd5jdb6gfhdck 2decgaegoaojca9b7lc9aeiejje 76edj2gfd8jicnnbenndjfenhdb`.replace(/\s/g, "");

const PART = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
/** Sizes and number formats, as kernels are named by them. */
const MEASURE = /(?<=\d)x(?=\d)|(?:bf|fp|tf|[fisu])(?:16|32|64)|e\dm\d|E\dM\d|[HD]to[HD]/g;
/** In bits. */
const [NEW_PART, DIGIT, INITIAL, LETTER_OF_A_WORD] = [3, 4, 6, 4];

function bitsOfWord(word: string): number {
  let [halves, previous] = [0, 0];
  for (let at = 0; at <= word.length; at++) {
    const letter = at < word.length ? word.charCodeAt(at) & 31 : 0;
    halves += Number.parseInt(PAIRS.charAt(previous * 27 + letter), 36);
    previous = letter;
  }
  return halves / 2;
}

function bitsOfPart(part: string): number {
  if (part.charCodeAt(0) <= 57) return DIGIT * part.length;
  const bits = bitsOfWord(part);
  // Programs reuse their words, so one that spells well is likelier than its letters say.
  if (part.length >= 4 && bits <= LETTER_OF_A_WORD * (part.length + 1)) return bits - part.length;
  // An acronym is no word, but it is short.
  return part.length <= 4 ? Math.min(bits, 2 + INITIAL * part.length) : bits;
}

export function readsAsWord(letters: string): boolean {
  return (
    /^[A-Za-z][a-z]{2,24}$/.test(letters) && bitsOfWord(letters) <= (LETTER_OF_A_WORD + 0.5) * (letters.length + 1)
  );
}

/** How many bits speak for a run of letters and digits being random. A name gets less than 0. */
export function randomness(run: string): number {
  const bare = run.replace(MEASURE, "");
  const alphabet = (/[a-z]/.test(bare) ? 26 : 0) + (/[A-Z]/.test(bare) ? 26 : 0) + (/\d/.test(bare) ? 10 : 0);
  if (alphabet <= 10) return 0;
  const asName = (bare.match(PART) ?? []).reduce((bits, part) => bits + NEW_PART + bitsOfPart(part), -NEW_PART);
  return asName - bare.length * Math.log2(alphabet);
}
