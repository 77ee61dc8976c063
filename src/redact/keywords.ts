import { FOREIGN_NAMES, GRANTS_ACCESS } from "./key-names.js";

const KEY_ENDS = ["=", ":", " ", "\t", "'", '"', "\\", ">", "<", "’", "”"];

function spelled(starts: string[], words: string[], ends: string[]): string[] {
  return starts.flatMap((start) => words.flatMap((word) => ends.map((end) => start + word + end)));
}

/**
 * Literals for the scanner: a line that can teach a secret holds one, or follows a line that does. Words that metric
 * lines use too ("tokens/s", "token_acc", "loss_mask:") count only next to a separator.
 */
export const SECRET_KEYWORDS: string[] = [
  ..."TOKEN KEY SECRET PASS PWD AUTH COOKIE CREDENTIAL SIGNATURE UGI _PAT".split(" "),
  ..."assw assphrase ecret pwd Pwd redential ookie uthorization ignature KeyId key_id key-id keyid sig=".split(" "),
  ...spelled([""], ["token", "Token", "key", "Key"], KEY_ENDS),
  ...spelled(["_", "-"], ["pass", "pat"], [...KEY_ENDS, "_"]),
  // Keys with a suffix: hub_token_prod, api_key_2, token1.
  ...spelled([...GRANTS_ACCESS], ["_token"], [""]),
  ...spelled([""], ["key", "Key", "Token"], ["_", "-"]),
  ...spelled([""], ["token", "Token", "key", "Key"], [..."0123456789"]),
  ...spelled(["Token", "Key"], ["Prod", "Dev", "Test", "Staging", "Read", "Write"], [""]),
  "-token-",
  ...spelled(["ccess", "uth", "ecurity", "ctivation", "erification"], ["_code", "-code", "code", "Code"], [""]),
  ...spelled(["ACCESS", "SECURITY", "ACTIVATION", "VERIFICATION"], ["_CODE", "CODE"], [""]),
  ...["asscode", "assCode"],
  ...spelled([""], ["ugi", "auth", "Auth"], KEY_ENDS),
  ...["pass=", "pass:", "pass'", 'pass"', "://", "earer ", "login", "sshpass", "- name: ", "curl ", "mysql"],
  ..."PINCODE pincode pinCode Pin Dsn Salt Cred OTP_SEED MFA_SEED otp_seed mfa_seed".split(" "),
  ..."DB_UR db_ur DATABASE_UR database_ur".split(" "),
  ...spelled(["conn", "onnect", "onnection"], ["_str", "-str", "str", "Str"], [""]),
  ...spelled(["CONN", "CONNECT", "CONNECTION"], ["_STR", "STR"], [""]),
  ...["twine upload", "mongosh", "redis-cli", "lftp", "smbclient", "jdbc:", "sqlplus", "@tcp(", "@unix("],
  ...[
    "7z ",
    "7za ",
    "7zz ",
    "zip ",
    "connect(",
    "tokens: {",
    "tokens={",
    "_tokens: [",
    "api_keys",
    "access_keys",
    "auth_keys",
    "apiKeys",
  ],
  ...[
    "ossutil",
    "obsutil",
    "coscmd",
    "Auth(",
    "Experiment(",
    "Client(",
    "Minio(",
    "?code=",
    "&code=",
    ...FOREIGN_NAMES,
  ],
  ..."_api proxy= PROXY= hook pswd PSW netrc nemonic Passw storepass requirepass IDENTIFIED".split(" "),
  ...spelled(["ms-"], [..."0123456789abcdef"], [""]),
  ..."gldt- glrt- glcbt- hvs. xai- rpa_ AKLT GOCSPX-".split(" "),
  ..."hf_ api_org_ wandb_v1_ local- KGAT_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- sk- nvapi- gsk_ dapi".split(" "),
  ..."AKIA ASIA AKID ALTAK LTAI AIza ya29. xox xapp- pypi- npm_ dckr_pat_ eyJ :AA".split(" "),
];

/** Keywords that count only as whole words, since "peak" and "mask" end in them. */
export const SECRET_WORDS: string[] = "ak sk pw jwt psk pin dsn salt cred creds"
  .split(" ")
  .flatMap((word) => [word, word.toUpperCase()]);

/** A line that says whose log it is, or where it ran, holds one of these. */
export const NAME_KEYWORDS: string[] = [
  ..."/home Users /u/ /scratch /work/ /fsx/ USER user User LOGNAME ENTITY entity ACCOUNT UGI ugi wandb".split(" "),
  ..."/torchinductor_ /pytest-of- @ :// NCCL HOST host Host NODE node Node ADDR addr POD_NAME rdzv srun: slurm".split(
    " ",
  ),
  ...["tfevents", "ip-", " ON ", "unning on", "connect to", "listen on", " kernel", "workers: ", "main_process_ip"],
];
