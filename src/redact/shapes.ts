import { matchAt, matchesIn } from "../text/matches.js";
import { isNoise } from "./noise.js";
import { groupSpan, type SecretSpan, type Span } from "./span.js";
import { isPlaceholder, looksRandom } from "./values.js";

const CLOUD_KEY = "cloud key";

/** Tokens that say by their prefix what they are, and so earn a warning. A new one also needs it in keywords.ts. */
const TOKENS: [label: string, pattern: string][] = [
  ["Hugging Face token", "(?:hf|api_org)_[A-Za-z0-9]{28,200}"],
  ["W&B key", String.raw`wandb_v1_\w{30,200}|local-[a-f0-9]{40}`],
  ["Kaggle token", "KGAT_[A-Za-z0-9]{24,200}"],
  ["GitHub token", String.raw`gh[pousr]_[A-Za-z0-9]{30,255}|github_pat_\w{30,255}`],
  ["GitLab token", String.raw`gl(?:pat|dt|rt|cbt)-[\w-]{20,200}`],
  ["ModelScope token", "ms-[a-f0-9]{8}-[a-f0-9-]{27}"],
  ["age key", "AGE-SECRET-KEY-1[A-Z0-9]{58}"],
  ["Vault token", String.raw`hvs\.[\w-]{24,300}`],
  ["API key", String.raw`(?:sk|nvapi|xai)-[\w-]{20,300}|(?:gsk|rpa)_[A-Za-z0-9]{30,200}|dapi[a-f0-9]{32}`],
  [CLOUD_KEY, "(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])|(?:LTAI|AKID|AKLT|ALTAK)[A-Za-z0-9]{12,48}"],
  ["Google key", String.raw`AIza[\w-]{30,40}|GOCSPX-[\w-]{20,40}|ya29\.[\w.-]{20,2048}`],
  ["Slack token", String.raw`(?:xox[abeprs]|xapp)-[\w-]{20,200}`],
  ["registry token", String.raw`pypi-Ag[\w-]{30,999}|npm_[A-Za-z0-9]{36}|dckr_pat_[\w-]{20,99}`],
  ["web token", String.raw`eyJ[\w-]{10,4096}\.[\w.-]{20,8192}`],
];
// It may follow an escape such as \n or %3D, but no other letter or digit.
const TOKEN = new RegExp(
  String.raw`(?<![A-Za-z0-9](?<!\\[nt]|%[\dA-F]{2}))(?:${TOKENS.map(([, pattern]) => `(${pattern})`).join("|")})`,
  "g",
);

/** The secret half of a cloud key, right after its id: in a CSV file, `id:secret`, or two arguments. */
const OTHER_HALF = /["']?(?:[:,] ?|[ \t]{1,8})["']?([A-Za-z0-9+/]{27,64}={0,2})(?![\w/+.-])/dy;

/** Secrets that their surroundings give away. Group 1 is the secret. */
const SETTINGS: [label: string, pattern: RegExp, accepts?: (value: string) => boolean][] = [
  // Not a port before a path, nor an image's tag before its digest. It may hold an @ itself, so a host must follow.
  [
    "URL password",
    /:\/\/[^\s:/'"]{0,128}:(?!\d{1,5}[/,;?]|[\w.-]{1,128}@sha256:)((?:[^\s'"]|'(?=\w)){1,256}?)@(?:(?=[\w-]{1,63}[.:][\w.:-]{1,99}(?![^/\s'"]))|(?![^\s'",;]{0,128}@))/dg,
  ],
  ["URL token", /:\/\/([\w-]{16,256})(?::[^\s@]{0,256})?@(?!sha256:)/dg, (value): boolean => looksRandom(value, 16)],
  ["bearer token", /[Bb]earer ([\w.~+/=-]{8,4096})/dg, (value): boolean => !/^[A-Za-z][a-z.-]*$/.test(value)],
  ["webhook", /:\/\/[\w./-]{0,80}hooks?\b[\w.]{0,20}\/(?:[a-z]\w{0,11}\/)?([\w/@-]{20,300})/dg, isNoise],
  ["cookie", /\bCookie["']?: ["']?(\w[\w.-]{0,60}=[^\r\n"']{4,4096})/dgi],
];

const KEY_BLOCK_START = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----/g;
export const PRIVATE_KEY = "private key";
const LONGEST_KEY_BLOCK = 16 << 10;

/** The lines of base 64 in what follows a private key's header. */
function keyLines(body: string, hasFooter: boolean): Span[] {
  const lines: Span[] = [];
  for (const { 0: run, index: start } of body.matchAll(/(?<!\\)[A-Za-z0-9+/]+={0,2}/g)) {
    const previous = lines.at(-1) ?? { start: 0, end: 0 };
    // A key that was cut off has no footer, so it ends where ordinary lines resume.
    if (start - previous.end > 200) break;
    const end = start + run.length;
    // The last line can be too short to look random.
    const followsFullLine = previous.end - previous.start >= 60 && run.length % 4 === 0;
    const endsKey = run.endsWith("=") || (hasFooter && /^(?:\r?\n|\\n| $)[^\n]*$/.test(body.slice(end, end + 200)));
    if (looksRandom(run, 16) || (followsFullLine && endsKey)) lines.push({ start, end });
  }
  return lines;
}

/** Private keys go line by line, so that the lines' prefixes and their number stay. */
function privateKeys(text: string): SecretSpan[] {
  return matchesIn(text, KEY_BLOCK_START).flatMap(({ 0: header, index }) => {
    const at = index + header.length;
    const [body = ""] = text.slice(at, at + LONGEST_KEY_BLOCK).split("-----", 1);
    const lines = keyLines(body, text.startsWith("-----END", at + body.length));
    return lines.map(({ start, end }) => ({ start: at + start, end: at + end, label: PRIVATE_KEY }));
  });
}

/** Where a private key starts that the text does not finish, or -1. */
export function openKeyBlock(text: string): number {
  const start = text.lastIndexOf("-----BEGIN ");
  const isOpen = start >= 0 && text.includes("PRIVATE KEY", start) && !text.includes("-----END", start);
  return isOpen && text.length - start < LONGEST_KEY_BLOCK ? start : -1;
}

function tokens(text: string): SecretSpan[] {
  return matchesIn(text, TOKEN).flatMap((match) => {
    const { 0: token, index: start } = match;
    const [label = ""] = TOKENS.find((_, kind) => match[kind + 1]) ?? [];
    // "sk-learn-compatible-estimator" and "hf_xxxxxxxx..." are not tokens.
    const isToken = looksRandom(token, 16) && !/(.)\1{15}$/.test(token);
    if (!isToken) return [];
    const span = { start, end: start + token.length, label };
    const half = label === CLOUD_KEY ? matchAt(OTHER_HALF, text, span.end) : null;
    return half && looksRandom(half[1] ?? "", 27) ? [span, { ...groupSpan(half), label }] : [span];
  });
}

export function shapedSecrets(text: string): SecretSpan[] {
  const settings = SETTINGS.flatMap(([label, pattern, accepts]) =>
    matchesIn(text, pattern)
      .filter(([, value = ""]) => !isPlaceholder(value) && (accepts?.(value) ?? true))
      .map((match) => ({ ...groupSpan(match), label, closed: match[0].endsWith("@") })),
  );
  return [...tokens(text), ...settings, ...privateKeys(text)];
}
