// Passwords that no name announces. They are known by their spelling, or by standing next to a user.
import { matchesIn } from "../text/matches.js";
import { groupSpan, type SecretSpan } from "./span.js";
import { doubtOf, isPath, isPlaceholder, looksLikePassword, looksLikeStrongPassword } from "./values.js";
import { isKnownWord, isOfTheTrade } from "./vocabulary.js";

const USER_FLAG = String.raw`(?:-[uUlD]|--user(?:name)?|--login|-user|login)["',]{0,2}[ =]?["']?[^\s"'-]`;
const PASSWORD_FLAG = String.raw`[ "']-[pPwWa](?:["'], ["']|[ =]["']?|(?<=[pP])(?=\w))([^\s"'-][^\s"']{1,126}[^\s"';,])`;

const isValue = (value: string): boolean => !isPath(value) && !isKnownWord(value) && !/^[\d:.,]{1,11}$/.test(value);
const isOwnWord = (value: string): boolean => isValue(value) && !isOfTheTrade(value);

const isOfAllSigns = (value: string): boolean =>
  new Set(value.match(/[!@#$%^&*]/g)).size >= 4 && /\d/.test(value) && !/[a-z]{6}|^\W+$/.test(value);

/** Group 1 is the password.   */
const PLACES: [pattern: RegExp, accepts: (value: string) => boolean][] = [
  // user:password@host, with no scheme.
  [
    /@(?=[A-Za-z\d[][\w.:-]{2})(?!sha256)(?<=(?:^|[\s="'(,[])[\w.%\\+-]{1,64}:([^\s"'/][^\s"']{2,127})@)/dg,
    (value): boolean => !/^[\d.:]{1,5}$/.test(value) && !/@[^@,;]{0,128}[,;]/.test(value) && !isOfTheTrade(value),
  ],
  // The same with a slash, as Oracle has it. A port or two slashes tell its host from the branch in owner/repo@branch.
  [/@(?=\/\/\w|[\w.-]{1,100}:\d{2,5}(?![\w.-]))(?<=(?:^|[\s="'(,[])\w{1,64}\/([^\s"'/]{3,128})@)/dg, isValue],
  // Any command that is also given a user.
  [new RegExp(`${PASSWORD_FLAG}(?<=[ "']${USER_FLAG}[^\\n|;&]{0,300})`, "dg"), isOwnWord],
  [new RegExp(`${PASSWORD_FLAG}(?=[^\\n|;&]{0,200}? ${USER_FLAG})`, "dg"), isOwnWord],
  [/ -[uUa] ?["']?[\w.@\\-]{1,64}[:%,]([^\s"'/]{3,128})/dg, isOwnWord],
  // Other commands, if it is spelled as one.
  [
    / -[pPkKacNwWs] ?["']?([A-Za-z]{4,40}\d[^\s"']{0,60}|(?=[a-z\d]{0,20}[A-Z])[A-Za-z\d]{8,60}(?!\S))/dg,
    looksLikePassword,
  ],
  [/%3A(?<=%2F%2F[\w.-]{1,64}%3A)([^\s"'&]{1,128}?)%40/dgi, isValue],
  [/[Bb]earer ([A-Za-z][a-z-]{3,64})(?! ?\w)/dg, isValue],
  // An address with its password, as lists of accounts have them.
  [/@[A-Za-z][\w.-]{1,80}\.[a-z]{2,12}:([^\s"'/]{5,128})(?!\S)/dg, looksLikePassword],
  [/(?<!\S)\/[pP]:([^\s"']{3,128})/dg, isValue],
  // What is piped into a command that asks for one.
  [
    /(?:echo|printf)(?: -\w)? ["']?(?:\w{1,40}:)?([^\s"']{3,128})["']? ?[|>][^\n|]{0,80}(?:sudo -\w?S|pass|login|kinit|secret|token)/dg,
    isValue,
  ],
  // What a generator makes from all the signs of a keyboard.
  [/(?<![^\s"'])(?=[^\s"']{0,12}[!@#$^&*])([^\s"'|/\\:]{20,128})(?![^\s"'])/dg, isOfAllSigns],
  // A line of .pgpass, and a hash from a password file.
  [/:(?:\d{4,5}|\*):(?:[A-Za-z][\w-]{0,63}:|\*:)?[A-Za-z][\w-]{0,63}:([^\s"':]{3,128})(?![^\s"'])/dg, isValue],
  [/\$(?<![\w$]\$)((?:\d[a-z]?|apr1|y|argon2\w{1,2}|pbkdf2[\w-]{0,8})\$[\w$./+=,-]{12,200})/dg, isValue],
];

/** A word with one of the signs that rules for passwords ask for. */
const SIGNED_WORD = /[!@#$^&*](?<=(?:^|[^\w!@#$%^&*+?~-])([\w%+?~-]{0,64}).)[\w!@#$%^&*+?~-]{0,128}/g;

/** Most texts have none of these, and the other patterns then need not be compiled. */
const ANY_SIGN = /[!@#$&]|%40|earer |\/[pP]:|\w[*^]|[ "']-[pPwWauUkKcNs]|echo|printf|:(?:\d{4,5}|\*):[A-Za-z*]/;

export function unnamedPasswords(text: string): SecretSpan[] {
  if (!ANY_SIGN.test(text)) return [];
  const placed = PLACES.flatMap(([pattern, accepts]) =>
    matchesIn(text, pattern)
      .filter(([, value = ""]) => !isPlaceholder(value) && accepts(value))
      .map((match) => ({ ...groupSpan(match), closed: match[0] === "@" })),
  );
  const strong = matchesIn(text, SIGNED_WORD)
    .map(({ 0: rest, 1: head = "", index }) => ({ start: index - head.length, end: index + rest.length }))
    .filter(
      ({ start, end }) =>
        !/^(?:\.\w|[=/(])/.test(text.slice(end, end + 2)) && looksLikeStrongPassword(text.slice(start, end)),
    );
  return [
    ...placed.map(
      (span): SecretSpan => ({
        ...span,
        label: "password",
        doubt: span.closed ? "likely" : doubtOf(text.slice(span.start, span.end)),
      }),
    ),
    ...strong.map((span): SecretSpan => ({ ...span, label: "password", doubt: "possible" })),
  ];
}
