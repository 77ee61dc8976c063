// The names that secrets go by.
import { randomness } from "./letters.js";
import { remembering } from "./remembering.js";
import { type Span, wordSet } from "./span.js";

/**
 * How much a key says about its value. "sure": it is a secret whatever it looks like. "likely": if it looks random.
 * "perhaps": if it also has the length and the alphabet of a usual key. "issued": if it is no name of any sort.
 * "pin": if it can be a PIN. "connection": it says how to reach a database, and may hold a password.
 * "cue": it has no secret value, but one may stand near it.
 */
export type Trust = "sure" | "likely" | "issued" | "perhaps" | "pin" | "connection" | "cue";

export interface Name extends Span {
  key: string;
  trust: Trust;
}

/** "Password" and "secret key" in other languages. */
export const FOREIGN_NAMES: string[] = `kennwort contraseña contrasena senha wachtwoord hasło haslo lösenord salasana
  şifre пароль 密码 密碼 口令 密钥 秘钥 令牌 パスワード 비밀번호`.split(/\s+/);

const PASSWORD = new RegExp(
  `(?:pass?w(?:or[dt]|r?d)?|pa?ss?phrase|pass(?:code|key)|pswd?|pword|mnemonic|(?:store|require|ssh|ch|get)pass|(?:bind|root|admin|db)pw|masterauth|${FOREIGN_NAMES.join("|")})s?$|^(?:psk|passe|mdp|clave)$`,
);
const SECRET = /secrets?$|^ugi$/;
const CODE =
  /(?:access|auth|authorization|secret|security|activation|verification|recovery|backup|unlock|invite|mfa|fa|time)codes?$|(?:security|secret)answer$|magicword$|^secretid$|(?:seed|recovery|secret|pass)(?:phrase|words?)$/;
const FUSED = /(?:api|access|secret|auth|app|private|account)(?:key|token)(?:id|s)?$/;
export const GRANTS_ACCESS =
  wordSet(`api access auth secret private account app application client session security refresh
  decryption unseal bearer oauth bot sas license encryption signing master subscription admin service tracking personal deploy hf hub
  huggingface wandb comet kaggle mlflow neptune clearml swanlab openai anthropic github gitlab gh slack jupyter ngc aws`);
const OF_A_MODEL = wordSet(`pad padding eos bos eod eot unk sep cls mask image img video audio vision special start end
  stop per next last first max min num n total class blank placeholder instance initializer unexpected forward backward
  input output prompt completion added new generated batch by com sur high low band multi single second`);
const NOT_SECRET = wordSet("cache sort primary foreign partition public pub gpg host idempotency commit");
const DESCRIBES = wordSet(`path file dir folder url uri endpoint id ids name names len length size type count index idx
  mode method env var ref arn hash sha256 fingerprint sock socket version expiry expiration timeout ttl header prefix
  stdin policy prompt required enabled provider helper source`);
const OF_AN_ACCOUNT = wordSet("user username login host port region email desc description scope scopes database");
const WEAK_WORDS = wordSet(`token key pass pwd pw jwt ak sk pat auth authorization cookie credential cred bearer`);
const WEAK_ALONE = wordSet("license licence sessionid sessid community hmac pepper private authentication");
const CUES =
  wordSet(`login logon signin keyring kinit connect bind sendline authenticate authenticated authenticating identified netrc user
  username account unlock decrypt sudo webhook hook hooks`);
const GETS_PINNED = wordSet(`cpu cpus gpu core cores numa mpi thread threads mem memory buffer page pages gpio version
  commit git rev torch pytorch triton xla vision audio nccl cuda to not cannot`);
const PIN = /(?:^| )(?:pin(?: ?code| number| value| prod| dev| test)?|t?otp(?: code)?)$/;
const CONNECTION = /(?:^| )(?:dsn(?: [a-z]{1,12})?|conn(?:ect(?:ion)?)? ?str(?:ing)?|(?:db|database) ur[il])$/;
const SEED_OF_SECRETS = /(?:^| )(?:salt|(?:t?otp|mfa) seed)$/;

/** Under a name that can mean something else, nothing shorter is a secret. */
export const SHORTEST_VALUE = 4;
/** Dumps of tokens and of tables hold millions of these, which the search itself passes over. */
const TOO_SHORT = String.raw`(?<![\w.-](?:token|key))["']?[=:] ?["']?\w{1,${SHORTEST_VALUE - 1}}(?:[, ]|["'](?!\w))`;
/** A part of every name. The whole is found afterwards, so that most of a text is passed quickly. */
const STEM = new RegExp(
  `(?:token|key)(?!iz|${TOO_SHORT})|secret|pass|pw|psw|cred|cookie|auth|bearer|code(?<!(?:de|en|exit|uni)code)|phrase|mnemonic|dsn|conn\\w{0,7}[_-]?str|_ur[il]|otp|mfa|pin(?!g|_mem)|sig(?:nature)?(?![a-z])|(?:p?sk|ak|ugi|pat|jwt|salt|mdp|api)(?![a-z])(?<![a-z]{2}[as]k)|hmac|private(?! )|_answer|magic|pepper|clave|licen[cs]e|sess(?:ion)?[_-]?id|community|log(?:[io]n|(?:ged|ging)? in(?= as| with| using))|kinit|(?:connect|bind_s|bind|sendline)(?=\\()|signin|identified|netrc|user|account|unlock|decrypt|sudo|hook|${FOREIGN_NAMES.join("|")}`,
  "gi",
);
const LONGEST_NAME = 120;

function wordsOf(key: string): string[] {
  return key
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z\u00c0-\uffff]+/)
    .filter(Boolean);
}

export const isPlural = (key: string): boolean => /[^s]s$/i.test(key);

/** People choose these, so that any word may be one. */
export const isPasswordName = remembering((key: string): boolean =>
  wordsOf(key).some((word) => PASSWORD.test(word) || /^(?:pass|pwd?|phrase)$/.test(word)),
);

/** Whether a field beside a secret says something about it, and holds none. */
export function describes(key: string): boolean {
  const word = wordsOf(key).at(-1) ?? "";
  return DESCRIBES.has(word) || OF_AN_ACCOUNT.has(word);
}

function trustOfLastWord(words: string[], isVariable: boolean): Trust | undefined {
  const [last = "", before = ""] = words.toReversed();
  if (PASSWORD.test(last) || SECRET.test(last) || FUSED.test(before + last)) return "sure";
  if (CODE.test(before + last) || CODE.test(last)) return "sure";
  if (last === "signature" || last === "sig") return "perhaps";
  if (WEAK_ALONE.has(last) || before + last === "sessionid" || (last === "api" && GRANTS_ACCESS.has(before)))
    return "likely";
  const word = last.replace(/(?<=token|key|cookie|cred|credential)s$/, "");
  if (!WEAK_WORDS.has(word)) {
    const [, qualifier = "", ending] = /^(.+?)(token|pass|pwd?|key|creds?|auth)$/.exec(word) ?? [];
    if (!ending || OF_A_MODEL.has(qualifier)) return undefined;
    return ending === "key" && !isVariable && !GRANTS_ACCESS.has(qualifier) ? "perhaps" : "likely";
  }
  if (word === "key" && NOT_SECRET.has(before)) return undefined;
  if ((word === "token" || word === "pass") && OF_A_MODEL.has(before) && before + word !== "newpass") return "perhaps";
  if (last === "keys" && !GRANTS_ACCESS.has(before)) return "perhaps";
  if (GRANTS_ACCESS.has(before) || word === "pwd") return "sure";
  if (isVariable && word === "key" && before === "storage") return "sure";
  if (isVariable && before !== "" && /^(?:token|pass|pw|jwt|ak|sk)$/.test(last)) return "sure";
  if (word === "pass" && /^(?:db|user|redis|mysql|pg|smtp|mail|ftp|ssh|proxy)$/.test(before)) return "sure";
  return word === "key" && !isVariable ? "perhaps" : "likely";
}

function trustOfName(key: string, wordBefore: string): Trust | undefined {
  // Any three letters turn up in a random string.
  if (/^[A-Za-z\d]{16,}$/.test(key) && randomness(key) > 12) return undefined;
  const words = wordsOf(key);
  const isVariable = key === key.toUpperCase();
  const isPartOfPhrase = words.length === 1 && /^(?:codes?|phrase)$/.test(words[0] as string);
  if (isPartOfPhrase || (words.length === 1 && WEAK_WORDS.has((words[0] as string).replace(/(?<=key|token)s$/, ""))))
    words.unshift(...wordsOf(wordBefore).slice(-1));
  const name = words.join(" ");
  if (/access ?key ?id$/.test(name)) return "sure";
  if (PIN.test(name)) return GETS_PINNED.has(words.at(-2) ?? wordBefore.toLowerCase()) ? undefined : "pin";
  if (SEED_OF_SECRETS.test(name)) return "issued";
  const trust = trustOfLastWord(words, isVariable);
  if (!trust && CONNECTION.test(name)) return "connection";
  if (!trust && CUES.has(words.findLast((word) => word !== "s") ?? "")) return "cue";
  if (trust || (DESCRIBES.has(words.at(-1) ?? "") && !/passw(?:or)?d hash$/.test(name))) return trust;
  // HF_TOKEN_WRITE, DB_PASSWORD_PROD, fs.azure.account.key.NAME.blob.core.windows.net.
  const stems = words.slice(1).map((_, cut) => trustOfLastWord(words.slice(0, -1 - cut), isVariable));
  if (stems.includes("sure") || words.some((word) => /passw(?:or)?d|^secret(?!ar)/.test(word))) return "likely";
  if (stems[0] !== "likely") return undefined;
  if (/auth\w{0,12} (?:error|exception|failed)$/.test(name)) return "cue";
  return /(?:value|str|string)$/.test(name) ? "likely" : "perhaps";
}

const trustInPhrase = remembering((phrase: string): Trust | null => {
  const space = phrase.indexOf(" ");
  return trustOfName(phrase.slice(space + 1), phrase.slice(0, space)) ?? null;
});

/** `wordBefore` is the word of prose before the key, as in "API key: ...". */
export function trustIn(key: string, wordBefore = ""): Trust | undefined {
  return trustInPhrase(`${wordBefore} ${key}`) ?? undefined;
}

const isLetter = (code: number): boolean => (code | 32) >= 97 && (code | 32) <= 122;
const isOfName = (code: number): boolean => isLetter(code) || (code >= 45 && code <= 57 && code !== 47) || code === 95;

function startOfRun(text: string, end: number, belongs: (code: number) => boolean, most: number): number {
  let start = end;
  while (start > end - most && belongs(text.charCodeAt(start - 1))) start--;
  return start;
}

/** The first name that ends after an offset. */
export function nextName(text: string, from: number): Name | undefined {
  STEM.lastIndex = from;
  while (STEM.test(text)) {
    let end = STEM.lastIndex;
    const isForeign = text.charCodeAt(end - 1) > 127 || /[^\0-\x7f]/.test(text.slice(Math.max(0, end - 8), end));
    const foreign =
      isForeign && FOREIGN_NAMES.find((name) => text.slice(end - name.length, end).toLowerCase() === name);
    if (foreign) return { start: end - foreign.length, end, key: foreign, trust: "sure" };
    const start = startOfRun(text, end, isOfName, LONGEST_NAME);
    while (end < start + 2 * LONGEST_NAME && isOfName(text.charCodeAt(end)) && !text.startsWith("..", end)) end++;
    STEM.lastIndex = end;
    while (text[end - 1] === "." || text[end - 1] === "-") end--;
    const key = text.slice(start, end);
    const wordBefore = text[start - 1] === " " ? text.slice(startOfRun(text, start - 1, isLetter, 12), start - 1) : "";
    const trust = key === "in" ? "cue" : trustIn(key, wordBefore);
    if (trust) return { start, end, key, trust };
  }
  return undefined;
}
