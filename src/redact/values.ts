// What a value looks like, whatever its key says.
import type { Doubt } from "./span.js";
import { isKnownWord, isOfTheTrade, isVariableName } from "./vocabulary.js";

const PLACEHOLDER =
  /^(?:none|null|nil|true|false|yes|no|on|off|str|bytes|bool|unset|empty|required|optional|default|hidden|[*x.•?_>|-]+|[a-z_-]{1,12}x{8,}|[01]|[\w-]{0,8}(?:\.{3}|…)|[()]|\$\{?[a-z_]+\}?|\$\(.*|\$?\{.*\}|%s|%\w+%|<.*>|\[[a-z _]+\]|(?:hf_)?your[_ -].*|.{0,12}(?:\*{3}|redacted).*)$/i;

/** It stands where a secret would, but is none: "None", "***", "$HF_TOKEN", "<your key>". */
export function isPlaceholder(value: string): boolean {
  return value === "" || PLACEHOLDER.test(value);
}

export function isPath(value: string): boolean {
  // A key in base 64 can start with a slash too.
  const isBase64 = /^[\w+/=]{32,}$/.test(value) && changesOfKind(value) > value.length / 3;
  return /^(?:[~.]{0,2}\/|[A-Z]:\\|[a-z]{2,8}:\/\/)/.test(value) && !isBase64;
}

/** How often a digit meets a letter, or a small letter a capital. */
function changesOfKind(value: string): number {
  return value.match(/\d(?=[A-Za-z])|[A-Za-z](?=\d)|[a-z](?=[A-Z])|[A-Z](?=[A-Z][a-z])/g)?.length ?? 0;
}

/** Made by a machine, unlike "resnet50_v2", "1e-05", "backbone.layer1.0.conv1.weight" or "0x7f3a5c". */
export function looksRandom(value: string, shortest: number): boolean {
  if (value.length < shortest || /[\s<>|]|^0x|^[\d.,:/+e-]+[a-z]{0,3}$/.test(value)) return false;
  const runs = value.split(/[^A-Za-z0-9]+/);
  const changes = changesOfKind(value);
  const isWords = runs.every((run) =>
    /^[A-Z]?[a-z]{2,18}(?:[A-Z][a-z]{2,14}){0,7}\d{0,3}$|^[A-Za-z]?\d{0,4}[A-Za-z]?$/.test(run),
  );
  return !isWords && (changes >= 2 || runs.some((run) => run.length >= 20 || (changes > 0 && run.length >= 10)));
}

/** The share of a run's characters that stand in pronounceable words. */
function shareOfWords(run: string): number {
  const words = run
    .match(/[A-Z]?[a-z]{2,24}/g)
    ?.filter((word) => /[aeiouy]/i.test(word) && !/[^aeiouy]{4}/i.test(word));
  return (words ?? []).join("").length / run.length;
}

/** Stricter than random, for a place that mostly holds names: not "val_mAP50_95", "ResNet50V2Backbone" or a file. */
export function looksIssued(value: string): boolean {
  if (!looksRandom(value, 10) || /\.[a-z]\w{0,11}$/.test(value)) return false;
  // A UUID, or a licence key.
  if (/^[a-f\d]{4,12}(?:-[a-f\d]{4,12}){2,7}$|^[A-Z\d]{4,8}(?:-[A-Z\d]{4,8}){2,7}$/.test(value)) return true;
  const isNoise = (run: string): boolean =>
    changesOfKind(run) > (/[A-Z]/.test(run) ? run.length / 3 : 3) || shareOfWords(run) < 0.6;
  return value.split(/[_./:-]/).some((run) => looksRandom(run, 10) && isNoise(run));
}

/** Not a switch, a list of cores, a version or a whole commit hash, which get pinned too. */
export function looksLikePin(value: string): boolean {
  if (/^0x|^\d{1,3}[-,]\d{1,3}(?!\d)|^v?\d{1,4}\.\d|^[a-f\d]{40}/.test(value)) return false;
  return /^\d[\d -]{2,30}\d$/.test(value) || looksRandom(value, 4) || looksChosen(value);
}

/** Words with a number, as people make secrets up: "summer-rain-77". A vocabulary's special tokens look alike. */
export function looksChosen(value: string): boolean {
  return /^(?=.*\d)(?=.*[A-Za-z]{3})[\w!@#-]{10,}$/.test(value) && !/^0x|special|reserved|unused|extra_id/.test(value);
}

/** "correct-horse-battery". */
export function looksLikeJoinedWords(value: string): boolean {
  return /^[A-Za-z]{3,20}(?:[-.][A-Za-z]{3,20}){2,9}$/.test(value) && !value.split(/[-.]/).some(isKnownWord);
}

/** Letters with digits or signs, or several joined words, and no number, version, path or name of the trade. */
export function looksLikePassword(word: string): boolean {
  if (word.length < 5 || /\s|extra_id|special/.test(word) || word.length > 128 || !/\p{L}/u.test(word)) return false;
  if (/^[\W\d]{1,40}[A-Za-z/]{1,5}$|^[-/~@]|^0x|^v?\d+\.\d|[/\\()[\]{}<>|=]|::|\.[a-z]{2,12}(?::\d{1,6})?$/.test(word))
    return false;
  if (looksLikeStrongPassword(word)) return true;
  if (
    (isOfTheTrade(word) && !/^(?:test|dev|train|master)\d{3,8}$/i.test(word)) ||
    isVariableName(word) ||
    /^\W?\d[\d:.TZ+-]+$|^[A-Z]\d{4}$/.test(word)
  )
    return false;
  const words = word.split(/[-_.]/);
  return /\d|\w[!@#$%^&*+?]\w/.test(word) || (words.length > 1 && !words.some(isKnownWord) && word.length >= 10);
}

/** What is spelled as a password can also be looked for elsewhere, which a mere word cannot. */
export const doubtOf = (value: string): Doubt =>
  looksLikePassword(value) && /[\d!@#$%^&*]|-.{1,40}-/.test(value) ? "likely" : "possible";

/** As rules for passwords demand: "Tr0ub4dor&3". Hardly anything else in a log is spelled so. */
export function looksLikeStrongPassword(word: string): boolean {
  if (!/^[\w!@#$%^&*+?~-]{8,128}$/.test(word) || !/[A-Za-z]{2}/.test(word) || !/\d/.test(word)) return false;
  const signs = word.match(/[!@#$^&*]/g)?.length ?? 0;
  const isMixed = /[a-z]/.test(word) && /[A-Z]/.test(word);
  // A metric or a symbol's version, a user at a host, or a formula.
  const isNotation = /^[\w-]+@+[\w-]+$/.test(word)
    ? isOfTheTrade(word) || /@[a-z][a-z\d-]+$/.test(word)
    : /^[\w*^+-]+$|^(?:[$#&]|html#)\w+$/.test(word);
  return signs > 0 && (isMixed || signs > 1 || word.endsWith("!")) && !isNotation;
}

/** Whether it can be removed wherever it stands without taking ordinary words or numbers with it. */
export function isDistinctive(secret: string): boolean {
  if (/^[A-Z]?[a-z]+$|^[A-Z]+$/.test(secret)) return secret.length >= 12;
  return secret.length >= (/^[\d.]+$|^[a-z_ -]+$/.test(secret) ? 9 : 6);
}
