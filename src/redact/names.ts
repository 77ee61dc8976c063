import { matchesIn } from "../text/matches.js";
import { groupSpan, type Span, wordSet } from "./span.js";

export type NameKind = "user" | "host" | "email";

export interface NameSpan extends Span {
  kind: NameKind;
}

const USER = String.raw`([\p{L}\d_][\p{L}\d_.-]{0,39})`;
const HOST = String.raw`([A-Za-z\d][\w.-]{0,99})`;
// One host, or a list as Slurm and DeepSpeed write them: "a,b" or "node[01-04,07]".
const HOSTS = String.raw`([A-Za-z](?:[\w.-]|\[[\d,-]{1,200}\]|,(?=[A-Za-z][\w.-]{0,60}(?![\w.=-]))){0,2000})`;
const USER_KEY = "(?:(?<![A-Z])USER|USER_?NAME|LOGNAME|_ENTITY|_ACCOUNT|UserId)";
// Of "user@host:~/run$" and "[user@host run]$".
const PROMPT_END = String.raw`(?::[~/]| [^\s\]]{1,80}\][$#])`;
const IS = String.raw`\\?["']? {0,12}[=:] {0,12}\\?["']?`;

/** Where a log says whose it is. Group 1 is the name. With `strict`, the wording alone is too weak: see `isDistinct`. */
const PLACES: [kind: NameKind, pattern: string, strict?: "strict"][] = [
  ["user", String.raw`(?:/(?:home\d{0,2}|homes|Users|u|users|userhome)/(?:[a-z]/)?|:\\{1,2}Users\\{1,2})${USER}`],
  ["user", String.raw`:\\{1,2}Users\\{1,2}(\p{L}{1,20} \p{L}{1,20})\\`],
  ["user", `/(?:scratch\\d?|user|work|fsx)/${USER}/`, "strict"],
  [
    "user",
    String.raw`(?:${USER_KEY}(?:=\\?["']?|\\?["']: ?\\?["'])|(?:user_?name|entity)(?:=|["']?: ?)["'])${USER}(?![\w.(@-])`,
  ],
  ["user", String.raw`(?:${USER_KEY}|user_?name|\bentity) {0,12}: (?=[a-z])${USER}$`],
  [
    "user",
    String.raw`(?:\buser(?:_?name)?=|["']user["']: ["']|--user(?:name)?[ =])${USER}(?=["',;&)]|$| \w{1,20}=| -)`,
    "strict",
  ],
  ["user", `(?:logged in as: |//wandb\\.ai/(?!authorize|site|guides|settings)|/torchinductor_|/pytest-of-)${USER}`],
  ["user", `(?:UGI|ugi)${IS}${USER},`],
  ["user", `://${USER}(?::[^\\s/]{1,256})?@`],
  ["user", String.raw`@(?<=(?<![\w.-])([a-z][\w.-]{0,31})@)[A-Za-z][\w.-]{0,62}${PROMPT_END}`],
  ["host", String.raw`@(?<=\w@)([A-Za-z][\w.-]{0,62})${PROMPT_END}`],
  ["host", String.raw`:(?=\d{1,9}:\d{1,9} (?:\[\d{1,3}\] |NCCL ))(?<=(?:^|[^\w.-])${HOST}:)`],
  ["host", String.raw`\[${HOST}:\d{3,9}(?:\] | {0,6}:\d)`, "strict"],
  [
    "host",
    String.raw`(?:(?:HOST(?:NAME)?|NODE_?NAME|_ADDR|POD_NAME|BatchHost)(?:=["']?|["']: ?["'])|(?:\b[Hh]ost_?(?:[Nn]ame)?|master_addr)(?:=["']|["']: ?["']| {2,12}: ))${HOST}(?![\w.(-])`,
  ],
  [
    "host",
    `(?:\\b[Hh]ost_?[Nn]ame|Local host|\\bNode|\\b[Hh]ost|_ADDR|_addr|[Nn]ode_?[Nn]ame|HOSTNAME|NODENAME)(?:: {1,16}|=)${HOST}`,
    "strict",
  ],
  ["host", `(?:--(?:master[_-]addr|rdzv[_-]endpoint|main_process_ip)[ =]|rdzv_endpoint {0,8}[:=] ?)${HOST}`],
  ["host", `(?:NODELIST${IS}|NodeList=|--(?:nodelist|exclude)=|following workers: )${HOSTS}`, "strict"],
  ["host", `srun: (?:error: )?${HOSTS}: tasks? \\d`],
  [
    "host",
    String.raw`(?:(?:JOB|STEP) [\w.+]{1,30} ON |slurmstepd-|tfevents\.\d{10}\.(?=[A-Za-z]))([A-Za-z\d][\w-]{0,62})`,
  ],
  [
    "host",
    `(?:on (?:node|host)|[Rr]unning on|[Nn]ode failure on|connect to(?: host)?|Pid {1,8}\\d{1,9} on) {1,12}${HOST}`,
    "strict",
  ],
  ["host", String.raw`[Nn]ode '([A-Za-z\d][\w.-]{0,99}?)_\d{1,9}_\d{1,4}'`],
  ["host", String.raw`(?:connect to|addresses of|listen on) \(${HOST}, \d{2,5}\)`],
  ["host", String.raw`:\d\d(?:[.+-][\d:.+-]{1,14})? ${HOST} (?:kernel|systemd|slurmd|sshd)[:[]`],
  ["host", String.raw`://(?:[^\s/]{1,300}@)?([A-Za-z][\w-]{0,62}(?:\.[\w-]{1,62}){1,8}|[A-Za-z][\w-]{0,62}(?=:\d))`],
  ["host", String.raw`\b(ip-\d{1,3}-\d{1,3}-\d{1,3}-\d{1,3})\b`],
  [
    "host",
    String.raw`\.(?:internal|local|corp|lan|edu|example)(?![\w(.-])(?<=(?:^|[^\w.-])([a-z\d][a-z\d.-]{3,99}))`,
    "strict",
  ],
  [
    "email",
    String.raw`@(?=[A-Za-z\d][\w-]{0,62}\.[A-Za-z])(?<=(?:^|[^\w.+-])(?=([\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,5}))[\w.+-]{1,64}@)`,
  ],
];
let compiled: RegExp[] | undefined;

/** Accounts and machine names that every image or cluster has. */
const NOBODYS = wordSet(`root admin administrator user users ubuntu ec2-user jovyan runner ray work opt conda docker app
  public shared default guest nobody git oauth2 x-access-token token __token__ api kubernetes linuxbrew sagemaker-user
  vscode localhost localhost.localdomain none null true false unknown data datasets miniconda3 anaconda3 miniforge3 tmp
  workspace bin lib local envs venv www redacted`);
/** Sites that are nobody's own. */
const PUBLIC_SITE =
  /(?:^|\.)(?:github|githubusercontent|gitlab|gitee|huggingface|hf|hf-mirror|pytorch|tensorflow|nvidia|nvcr|amd|intel|python|pypi|pythonhosted|anaconda|conda|wandb|comet|neptune|mlflow|kaggle|openmmlab|paddlepaddle|bcebos|ultralytics|deepspeed|lightning|ray|vllm|readthedocs|arxiv|google|googleapis|microsoft|apache|numpy|scipy|pydata|opencv|open-mpi|schedmd|docker|kubernetes|openai|slack|stackoverflow|wikipedia|ubuntu|debian|gnu|llvm|pypa|pydantic|hydra|fbaipublicfiles|modelscope)\.(?:com|org|co|io|ai|me|ml|dev|cc|cn|org\.cn)$|^(?:s3[\w.-]{0,20}\.amazonaws\.com|example\.(?:com|org))$/;
const FILE_NAME = /\.(?:py|cpp|cc|cu|cuh|c|h|hpp|go|rs|so|log|txt|json|ya?ml|png|jpe?g|pth?|service|git)$/;
/** Words of logs that are also given to accounts and machines. They are replaced only where they stand as a name. */
export const LOG_WORDS =
  wordSet(`mark will long short page chip frame grant bill torch pytorch cuda nccl gloo paddle python
  nvidia slurm linux train trainer training test tests eval valid model models loss step epoch batch rank node nodes host
  master main worker server client cluster compute login head local device memory error label labels mask image images
  deep learning vision research project projects code demo output outputs logs cache config build source system kernel
  driver service team group shell launch mmcv mmseg mmdet yolo llama bert tensor core base file name time self args
  numpy triton apex deepspeed megatron transformers container desktop machine student agent process runtime checkpoint
  checkpoints experiments results runs scratch socket store signal watchdog tesla titan ampere hopper volta pascal turing`);
const DEVICE_NAME =
  /^(?:(?:gpu|cpu|cuda|rank|eth|ib|bond|worker|pp|tp|dp)\d|[avhtlbp]\d{1,3}|c10d?|(?:python|sm_?|cu|fp|bf|int|float|resnet)\d+)$/i;

/** Whether a name has a digit or a hyphen in it, or is a whole domain, and so is hardly a word. */
function isDistinct(name: string): boolean {
  return /[A-Za-z]/.test(name) && /\d|-|\..*\./.test(name) && !DEVICE_NAME.test(name);
}

/** Whether a name can be replaced wherever it stands as a word. */
export function isSafeEverywhere(name: string): boolean {
  if (isDistinct(name)) return name.length >= 3;
  return name.length >= 4 && /\D/.test(name) && !LOG_WORDS.has(name.toLowerCase()) && !DEVICE_NAME.test(name);
}

export function isNobodys(name: string): boolean {
  return NOBODYS.has(name.toLowerCase());
}

function isName(kind: NameKind, name: string): boolean {
  if (isNobodys(name) || FILE_NAME.test(name)) return false;
  if (kind === "email") return /\.[A-Za-z]{2,}$/.test(name) && !name.startsWith("git@");
  if (kind === "user") return !/\d\.\d/.test(name);
  return /[A-Za-z]/.test(name) && !PUBLIC_SITE.test(name) && !/^(?:self|args|cfg|os|socket|torch)\./.test(name);
}

/** Names of users and hosts, and e-mail addresses, where the text says that that is what they are. */
export function findNames(text: string): NameSpan[] {
  compiled ??= PLACES.map(([, source]) => new RegExp(source, source.includes("\\p{") ? "dgmu" : "dgm"));
  return PLACES.flatMap(([kind, , strict], place) =>
    matchesIn(text, compiled?.[place] as RegExp).flatMap((match) => {
      // A sentence's full stop is no part of the name.
      const name = (match[1] as string).replace(/[.-]{1,3}$/, "");
      const { start } = groupSpan(match);
      const isPassword = kind === "email" && /:\/\/[^\s/]*$/.test(text.slice(Math.max(0, start - 200), start));
      const counts = isName(kind, name) && !isPassword && (!strict || isDistinct(name));
      return counts ? [{ kind, start, end: start + name.length }] : [];
    }),
  );
}
