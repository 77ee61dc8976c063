// Secrets with no key of their own: a command or a call takes them by position or by a flag of one letter.
import { matchAt, matchesIn } from "../text/matches.js";
import { groupSpan, type SecretSpan } from "./span.js";
import { isPath, isPlaceholder, looksIssued, looksRandom } from "./values.js";

/** `after` reads on from the name, and its group 1 is the secret. A new name also needs a literal in keywords.ts. */
type Usage = [label: string, name: string, after: string, accepts?: (value: string) => boolean];

const ARGUMENT = String.raw`["']?((?<=")[^"\r\n]{1,256}(?=")|(?<=')[^'\r\n]{1,256}(?=')|[^\s"']{1,256})`;
/** Further words of the same command. */
const words = (most: number): string => String.raw`(?: (?![|&;])\S{1,200}){0,${most}}?`;
const flag = (letter: string): string => `(?: [^\\s|&;]{1,200}){0,8}? -${letter}[ =]?(?!-)${ARGUMENT}`;
const STRING = String.raw`b?["']([^\s"']{1,256})["']`;
const OTHER_ARGUMENT = String.raw`(?:["'][^"'\r\n]{1,128}["']|[\w.]{1,60}), ?`;

const isRandom = (value: string): boolean => looksRandom(value, 8);

const USAGES: Usage[] = [
  ["password", "sshpass", ` -p ?${ARGUMENT}`],
  ["password", "(?:docker|podman|registry|skopeo|oras|az|oc) login|twine upload|mongosh", flag("p")],
  ["password", "mysql(?:dump|admin)?", `${words(6)} -p${ARGUMENT}`],
  ["password", "7z[az]? ", String.raw`\w${words(6)} -p${ARGUMENT}`],
  ["password", "zip", `${words(4)} -P ${ARGUMENT}`],
  ["password", "redis-cli", flag("a")],
  ["password", "curl", String.raw`${words(8)} (?:-u ?|--(?:proxy-)?user[ =])["']?[^\s:]{1,80}:([^\s"']{1,256})`],
  ["password", "lftp", String.raw`${words(4)} -u ["']?[^\s,]{1,80},([^\s"']{1,256})`],
  ["password", "smbclient", String.raw`${words(4)} -U ["']?[^\s%]{1,80}%([^\s"']{1,256})`],
  ["password", "echo", String.raw`(?: -n)? ${ARGUMENT}["']? ?\|${words(8)} --(?:password-stdin|with-token)`],
  ["password", "jdbc:oracle:|sqlplus ", String.raw`(?:\w{1,8}:|-\w )?\w{1,80}/"?([^\s"'@]{1,128})"?@`],
  ["password", String.raw`connect\(`, String.raw`["']\w{1,80}/([^\s"'@]{1,128})@`],
  ["password", String.raw`connect\(`, `(?:${OTHER_ARGUMENT}){2}${STRING}`, isRandom],
  ["password", "[Cc]redentials ", String.raw`[\w.@-]{1,80}:([^\s"',;]{1,256})`, isRandom],
  ["password", String.raw`SecretStr\(`, STRING],
  ["password", "ugi|UGI", `["']? ?[:=] ?[[(]${OTHER_ARGUMENT}${STRING}`],
  ["URL token", "[?&]code=", String.raw`([\w%./+=-]{20,999})`, looksIssued],
  // Go's MySQL driver, and a channel of Anaconda.
  ["password", String.raw`@(?:tcp|unix)\(`, String.raw`(?<=\w:([^\s:'"]{1,128})@\w{3,4}\()`],
  ["URL token", "/t/", String.raw`(\w{2}-[a-f\d]{8}-[a-f\d-]{27})`],
  ["cloud key", "(?:oss|obs)util(?:64)?", flag("k")],
  ["cloud key", "coscmd config", flag("s")],
  ["cloud key", "mc (?:alias set|config host add)", String.raw` \S{1,80} http\S{1,200} \S{1,128} ${ARGUMENT}`],
  [
    "password",
    String.raw`(?:Auth|Credentials?|login|auth ?= ?)\(`,
    OTHER_ARGUMENT + STRING,
    (value): boolean => !isPath(value),
  ],
  [
    "API key",
    String.raw`(?:Auth|Credentials?|login|Experiment|Client|Minio)\(`,
    String.raw`(?:${OTHER_ARGUMENT}){0,3}?b?["']([\w+/=-]{20,256})["']`,
    looksIssued,
  ],
];

// One search for all the names, since nearly every text holds none.
const ANY_NAME = new RegExp(USAGES.map(([, name]) => name).join("|"), "g");
const RULES = USAGES.map(([label, name, after, accepts]) => {
  return { label, pattern: new RegExp(`(?:${name})${after}`, "dy"), accepts };
});

function usagesAt(text: string, index: number): SecretSpan[] {
  return RULES.flatMap(({ label, pattern, accepts }) => {
    const match = matchAt(pattern, text, index);
    const value = match?.[1] ?? "";
    const isSecret = match && !isPlaceholder(value) && (accepts?.(value) ?? true);
    return isSecret ? { ...groupSpan(match), label, closed: match[0].endsWith("@") } : [];
  });
}

export function commandSecrets(text: string): SecretSpan[] {
  return matchesIn(text, ANY_NAME).flatMap(({ index }) => usagesAt(text, index));
}
