import { commandSecrets } from "./commands.js";
import { keyedSecrets } from "./keyed.js";
import { isNoise, randomStrings } from "./noise.js";
import type { Joint, SeamedText } from "./seams.js";
import { PRIVATE_KEY, shapedSecrets } from "./shapes.js";
import type { Doubt, Piece, SecretSpan, Span } from "./span.js";
import { unnamedPasswords } from "./unnamed.js";
import { looksRandom } from "./values.js";
import { isNewWord } from "./wraps.js";

/** A secret, in one piece or in those that it was cut into. */
export interface Secret {
  label: string;
  doubt: Doubt | undefined;
  pieces: Span[];
}

/** How much doubt a search allows. */
export type Depth = "certain" | Doubt;

/** `areLinesJoined` says that a word's neighbours may be those of another line. */
function spansIn(text: string, depth: Depth, areLinesJoined = false): SecretSpan[] {
  const named = [...keyedSecrets(text, areLinesJoined), ...shapedSecrets(text), ...commandSecrets(text)];
  if (depth === "certain") return named.filter(({ doubt }) => !doubt);
  const spans = [...named, ...unnamedPasswords(text)];
  return depth === "likely" ? spans.filter(({ doubt }) => doubt !== "possible") : [...spans, ...randomStrings(text)];
}

/** For text in which no keyword has shown a secret. It spares a short run the compiling of most patterns. */
export function hasSuspects(text: string): boolean {
  return [randomStrings, keyedSecrets, unnamedPasswords].some((search) => search(text).length > 0);
}

/** The usual keys have a known length, and nothing more is missing once they reach it. */
function isComplete(value: string): boolean {
  return /^(?:[a-f\d]{32}|[a-f\d]{40}|[a-f\d]{64}|[a-f\d]{8}-[a-f\d-]{27}|hf_\w{34}|gh._\w{36}|A[KS]IA\w{16})$/.test(
    value,
  );
}

/** The rest of a value without quotes, if the line after it starts with that rather than with something new. */
function continuation(text: string, head: Piece, next: Piece): Span | undefined {
  const start = text.slice(head.start, head.end);
  const [rest = ""] = /^[\w+/.~%-]*={0,2}(?![^\s"',;&)\]}])/.exec(text.slice(next.start, next.start + 4096)) ?? [];
  const isSetting = /^[A-Z_\d]+=$/.test(rest);
  const fits =
    isComplete(start + rest) || (next.prefix !== "" && !isComplete(start) && !isSetting && looksRandom(rest, 6));
  return rest && fits ? { start: next.start, end: next.start + rest.length } : undefined;
}

/** Joining lines makes false neighbours, so a secret counts across a seam only with a sign that it goes on. */
function acrossSeams({ apart }: SeamedText, joint: Joint, span: SecretSpan): Span[] {
  const pieces = joint.piecesOf(span);
  const [head, next] = pieces;
  if (!head || span.label === PRIVATE_KEY) return [];
  const value = joint.text.slice(span.start, span.end);
  if (span.closed && pieces.length <= 4 && (!/\s/.test(value) || (next?.prefix && !/ {2}|│|\.py:\d/.test(value))))
    return span.doubt && !next ? [] : pieces;
  const start = apart.slice(head.start, head.end);
  if (span.doubt && !isNoise(start, 6)) return [];
  const rest = next && continuation(apart, head, next);
  if (rest) return [head, rest];
  // The cut may have gone through the key instead.
  return !span.doubt && looksRandom(start, 16) ? [head] : [];
}

/** With the rest of a word that a console folded. */
function unfolded({ apart, folds }: SeamedText, pieces: Span[]): Span[] {
  const whole = [...pieces];
  for (let next = folds.get(pieces.at(-1)?.end ?? -1); next; ) {
    const [rest = ""] = /^[^\s"',;&@)}\]]*/.exec(apart.slice(next.start, next.end)) ?? [];
    if (!rest || isNewWord(rest)) break;
    whole.push({ start: next.start, end: next.start + rest.length });
    next = folds.get(next.start + rest.length);
  }
  return whole;
}

/** How far before a secret the words that give it away may stand. */
const LEAD = 400;

function inParagraph({ apart }: SeamedText, paragraph: Joint, span: SecretSpan, depth: Depth): Span[] {
  const pieces = paragraph.piecesOf(span);
  const [first, last] = [pieces[0], pieces.at(-1)];
  if (span.closed || !first || !last || first === last) return pieces;
  if (!isNewWord(apart.slice(last.start, last.end + 1))) return pieces;
  // The line was full by chance. What is left may have looked like a secret only with the next line's word glued on.
  const from = Math.max(0, span.start - LEAD);
  const alone = paragraph.text.slice(from, span.end - (last.end - last.start));
  return spansIn(alone, depth).some(({ end }) => from + end > span.start) ? pieces.slice(0, -1) : [];
}

/** Every secret that a text gives away by itself. */
export function findSecrets(seamed: SeamedText, depth: Depth): Secret[] {
  const secrets: Secret[] = [];
  const add = ({ label, doubt }: SecretSpan, pieces: Span[]): void => {
    if (pieces.length > 0) secrets.push({ label, doubt, pieces: unfolded(seamed, pieces) });
  };
  const whole = spansIn(seamed.apart, depth);
  for (const span of whole) add(span, [span]);
  const starts = new Set(whole.filter(({ doubt }) => !doubt).map(({ start }) => start));
  for (const joint of seamed.joints)
    for (const span of spansIn(joint.text, joint.hasPrefixes ? depth : "certain", true)) {
      const pieces = acrossSeams(seamed, joint, span);
      if (pieces.length > 1 || !starts.has(pieces[0]?.start ?? -1)) add(span, pieces);
    }
  for (const paragraph of seamed.paragraphs)
    for (const span of spansIn(paragraph.text, depth)) {
      // The lines may not belong together, which must raise no warning.
      const isSure = !span.doubt && (span.closed || isNoise(paragraph.text.slice(span.start, span.end), 16));
      if (isSure || depth === "possible")
        add(isSure ? span : { ...span, doubt: "possible" }, inParagraph(seamed, paragraph, span, depth));
    }
  return secrets;
}
