// The default for text that may be posted: a long random-looking string goes, unless it is known to be harmless.
import { matchAt, matchesIn } from "../text/matches.js";
import { randomness, readsAsWord } from "./letters.js";
import type { SecretSpan, Span } from "./span.js";
import { isOfTheTrade } from "./vocabulary.js";

/** An equals sign before a value is none. */
const PADDING = /={1,2}(?![^\s"',;&)\]}<\\])/y;
const RUN = /[A-Za-z\d]+/g;
/** Most strings are names and numbers, which have neither a long run nor groups as a licence key has. */
const MAY_BE_NOISE = /[A-Za-z\d]{7}|(?:[A-Za-z\d]{4,7}-){3}[A-Za-z\d]{4}/;
const GROUPS = /(?<![A-Za-z\d])([A-Za-z\d]{4,7})(?:-[A-Za-z\d]{4,7}){3,15}(?![A-Za-z\d])/;
const UUID = /(?<![\da-f])[\da-f]{8}(?:[-_][\da-f]{4}){3}[-_][\da-f]{12}(?![\da-f])/gi;
const MANGLED = /(?<![A-Za-z\d])_Z(?:[NTSLG]|\d)(?=\w{0,12}?\d{1,2}[A-Za-z_]{2}|t)\w{4,4096}/g;
const ADDRESS = /^(?:0x[\da-f]{1,16}(?:u?l{0,2})|(?:0000|ffff)[\da-f]{12})$/i;
const DECIMAL = /(?<![A-Za-z\d])\d{1,320}\.\d{1,40}(?:[eE]\d{0,3})?(?![A-Za-z\d])/g;
const ESCAPE = /\\{1,4}[nrt]|\\{1,4}$/g;
const EXTENSION =
  /\.(?:py[co]?|so|[ch](?:pp|c)?|cuh?|cubin|ptx|o|sh|pth?|ckpt|bin|safetensors|distcp|pd\w{3,6}|pkl|np[yz]|h5|onnx|arrow|parquet|tfrecord|jsonl?|ya?ml|toml|[ct]sv|txt|log|out|err|html|lock|tmp|incomplete|png|jpe?g|tiff?|bmp|webp|nii|dcm|mp[34]|wav|flac|tar|t?gz|zip|zst|whl|sif|sqsh|wandb|pem|crt)(?:\.\d{1,3}){0,3}\.?$/i;

// What says that a string is no secret. Each is matched against the words before it on its line.
const DIGEST =
  /(?:commit|sha\d{0,3}(?:sum)?|md5(?:sum)?|hash(?:es)?|digest|checksum|etag|fingerprint|revision)s?(?![a-z])(?:[^a-z;=]{1,8}(?:mismatch|expected|actual|got|found|but|is|was|of|for|the|file|id|to|not|match|does|be|and|vs|from)){0,7}[^a-z;]{0,8}$/;
const NAMED_DIGEST = /(?:sha\d{1,3}|md5|etag|checksum|digest|integrity|fingerprint|request[ _-]?id)[^a-z]{1,6}$/;
const VERSION =
  /(?:(?<![a-z])(?:git|rev|ref|head|version|build|blobs?|tree|resolve|raw|snapshots|runs|packages|checkout|branch|pin|id|image|container)(?: is now at| at| to)?[^a-z]{0,6}|\.git@|\d\+g?)$/;
const ID =
  /(?:run|job|task|node|worker|actor|object|request|trace|span|container|image|experiment|trial|build|group|model|comm|unique|rdzv)[ _-]?(?:uu)?id[^a-z]{1,6}$|(?:^|[^a-z])(?:run|trial|experiment)[ :='"-]{1,3}$/;
const CACHED = /cache(?:[ _-][a-z]{1,8}){0,2}[ _-]key[^a-z]{1,4}$/;
const LISTED_DIGEST = /^(?: [ *][\w./~-]{1,200}\.\w|\s{1,8}(?:refs\/|HEAD)| \(HEAD)/;

const [SHORTEST, SHORTEST_STRING, LONG, LONGEST] = [10, 12, 16, 4096];
/** The bits of `randomness` from which on a string counts. */
const [ENOUGH_IF_LONG, ENOUGH_IF_SHORT, BEYOND_ANY_NAME, PER_PART] = [6, 14, 22, 6];

const isHex = (run: string): boolean => /^(?:0x)?(?:[\da-f]+|[\dA-F]+)$/.test(run);

function isNoisyRun(run: string, shortest: number): boolean {
  if (run.length < shortest || ADDRESS.test(run) || /^(.)\1+$/.test(run)) return false;
  if (/^\d+$/.test(run)) return run.length >= 24 && new Set(run).size > 4;
  // A person who makes a key up types words and runs of digits.
  if (run.length >= 24 && /^(?:\D*\d){8}/.test(run) && /[G-Z]/.test(run) && !/\dx\d/.test(run)) return true;
  return isHex(run) ? new Set(run).size > 4 : spellsNoise(run, run.length < LONG ? ENOUGH_IF_LONG + 2 : ENOUGH_IF_LONG);
}

/** Names with many acronyms spell badly too, but have a word of the trade in them: "cudaMemcpyToSymbol". */
function spellsNoise(letters: string, enough: number): boolean {
  const bits = randomness(letters);
  return bits > enough && (bits > BEYOND_ANY_NAME || !(letters.match(/[A-Z]?[a-z]{3,24}/g) ?? []).some(isOfTheTrade));
}

/** Where the random part of a string starts, or -1. With `isCut`, only its start was printed. */
function noiseIn(string: string, isCut = false): number {
  if (!MAY_BE_NOISE.test(string) || /^[\d.]{1,23}(?:e[+-]?\d+)?$/.test(string)) return -1;
  const blank = (known: string): string => " ".repeat(known.length);
  const rest = string
    .replace(UUID, blank)
    .replace(DECIMAL, blank)
    .replace(MANGLED, blank)
    .replace(/%[\dA-F]{2}/g, blank);
  const runs = matchesIn(rest, RUN);
  const long = runs.find(([run]) => isNoisyRun(run, isCut ? SHORTEST : LONG));
  if (long) return long.index;
  const groups = GROUPS.exec(rest);
  const isLicence = groups?.[0].split("-").every(({ length }) => length === groups[1]?.length);
  if (groups && isLicence && randomness(groups[0].replaceAll("-", "")) > ENOUGH_IF_SHORT) return groups.index;
  // Base 64 is parted by its own signs, and a short key has all three kinds of characters.
  const mixed = runs.filter(([run]) => /[a-z]/.test(run) && /[A-Z]/.test(run));
  const letters = mixed.map(([run]) => run).join("");
  const isPadded = string.endsWith("=");
  if (letters.length < SHORTEST || (string.length < LONG && !/\d/.test(letters) && !isPadded)) return -1;
  // The more parts it has, the more it is like a name.
  const parts = PER_PART * Math.max(0, runs.length - 2 - letters.length / 8);
  const enough = string.length >= LONG || isPadded ? ENOUGH_IF_LONG + 4 : ENOUGH_IF_SHORT;
  return spellsNoise(letters, enough + parts) ? (mixed[0]?.index ?? -1) : -1;
}

/** Whether a value is made by a machine, where something else already speaks for a secret. */
export function isNoise(value: string, shortest = 8): boolean {
  return noiseIn(value) >= 0 || matchesIn(value, RUN).some(([run]) => !/^\d+$/.test(run) && isNoisyRun(run, shortest));
}

export function isFile(string: string): boolean {
  if (EXTENSION.test(string) || /^(?:\.{1,2}|~)[/\\]|tfevents\./.test(string)) return true;
  const parts = string.split(/[/\\]+/);
  // A key in base 64 has slashes too, but no words between them.
  const isFolder = (part: string): boolean =>
    readsAsWord(/^\.?([A-Z][a-z]{3,24}|[a-z]{3,24})(?:\d{0,2}$|[_.-])/.exec(part)?.[1] ?? "");
  const isRoot = parts[0] === "" && /^(?:[a-z]{3,12}\d{0,2}|Users)$/.test(parts[1] ?? "");
  return parts.length > 2 && (isRoot || parts.slice(0, 3).some(isFolder)) && !string.includes("+");
}

/** Whether the words around a random string call it a commit, a digest or the id of a run. */
export function isLabelledHarmless(text: string, { start, end }: Span): boolean {
  const line = text.slice(Math.max(0, start - 160), start);
  const before = line
    .slice(line.lastIndexOf("\n") + 1)
    .toLowerCase()
    .replace(/[\da-f]{16,160}/g, "0");
  if (NAMED_DIGEST.test(before) || ID.test(before) || CACHED.test(before)) return true;
  if (!/^(?:0x|git|g)?[\da-f]{7,128}(?![A-Za-z\d])/i.test(text.slice(start, end))) return false;
  return DIGEST.test(before) || VERSION.test(before) || LISTED_DIGEST.test(text.slice(end, end + 210));
}

/** A web address may hold a key in any part of its path, which a file's path hardly does. */
function isInWebAddress(text: string, start: number): boolean {
  const before = text.slice(Math.max(0, start - 300), start + 2);
  return /(?:(?:http|ws)s?:\/\/|(?:GET|POST|PUT|url:) \/)[^\s"'?]{0,300}$/.test(before);
}

function partsOf(string: string, start: number, by: RegExp): [string: string, start: number][] {
  const parts: [string, number][] = [];
  let from = 0;
  for (const { 0: sign, index } of matchesIn(string, by)) {
    parts.push([string.slice(from, index), start + from]);
    from = index + sign.length;
  }
  return [...parts, [string.slice(from), start + from]];
}

function noiseSpan(text: string, string: string, start: number): SecretSpan[] {
  const isCut = text[start + string.length] === "…" || string.endsWith("...");
  const at = noiseIn(string, isCut);
  const end = start + string.replace(/\.{1,3}$/, "").length;
  const isAnchor = text.endsWith(".html#", start);
  if (at < 0 || isAnchor || isFile(string) || isLabelledHarmless(text, { start: start + at, end })) return [];
  const closed = /["']/.test(text[start - 1] ?? "") && text[end] === text[start - 1];
  return [{ start, end, label: "random string", doubt: "possible", closed }];
}

const IS_OF_STRING = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[\w+/\\~.%-]/.test(String.fromCharCode(code))),
);

/** A pattern would try every character of every short word. */
function longStrings(text: string): Span[] {
  const spans: Span[] = [];
  for (let at = 0, start = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 0;
    if (code < 128 && IS_OF_STRING[code] === 1 && at - start < LONGEST) continue;
    if (at - start >= SHORTEST_STRING) spans.push({ start, end: at });
    start = code < 128 && IS_OF_STRING[code] === 1 ? at : at + 1;
  }
  return spans;
}

export function randomStrings(text: string): SecretSpan[] {
  // A log repeats its names.
  const names = new Set<string>();
  return longStrings(text).flatMap(({ start, end }) => {
    const padding = text[end] === "=" ? (matchAt(PADDING, text, end)?.[0] ?? "") : "";
    const string = text.slice(start, end) + padding;
    if (names.has(string)) return [];
    if (noiseIn(string, true) < 0) {
      names.add(string);
      return [];
    }
    if (/^[A-Z]:\\/.test(text.slice(start - 2, start + 1))) return [];
    const isWeb = string.includes("/") && isInWebAddress(text, start);
    return partsOf(string, start, isWeb ? /\/|\\{1,4}[nrt]?/g : ESCAPE).flatMap((part) => noiseSpan(text, ...part));
  });
}
