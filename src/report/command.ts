// The command of a run, where a launcher or a shell printed it.
import { stripPrefixes } from "../text/prefixes.js";
import { clipped, shellWord } from "../text/words.js";

interface PrintedCommand {
  text: string;
  /** Lower for a form that is closer to what the user typed. */
  remoteness: number;
}

export type PlacedCommand = PrintedCommand & { file: string; line: number };

const LONGEST_COMMAND = 4000;
const LAUNCHERS = "python torchrun deepspeed accelerate mpirun horovodrun srun yolo dist_train.sh".split(" ");
const LAUNCH = String.raw`(?:\w+=\S* ){0,12}(?:nohup |bash |sh )?(?:\S{0,200}/)?(?:${LAUNCHERS.join("|")})[\d.]* .+`;
const TRAINS = /train|finetun|main\w*\.py|torchrun|deepspeed|launch/i;

export const COMMAND_KEYWORDS = [...LAUNCHERS, "ommand", "cmd"];

const FORMS = [
  // A shell's prompt or trace, or a notebook's cell.
  new RegExp(String.raw`^(?:\+{1,4} |!|(?:\(\S{1,80}\) )?(?:\S{0,200}|\[[^\]]{1,200}\])[$#] )(${LAUNCH})`),
  // DeepSpeed's runner and launcher, Paddle's launcher, and the error of torch.distributed.launch.
  /\bspawned with command: (\[.+\])/,
  /\bstatus \w+ cmd (\[.+\]) code/,
  /CalledProcessError: Command '(\[.+\])' (?:returned|died)/,
  /\[runner\.py:\d+:main\] cmd = (.+)/,
  new RegExp(`^(${LAUNCH})`),
];

function fromPythonList(list: string): string {
  const words = [...list.matchAll(/'([^']*)'|"([^"]*)"/g)].map(([, single, double]) => single ?? double ?? "");
  return words.map(shellWord).join(" ");
}

export function commandIn(line: string): PrintedCommand | null {
  const plain = stripPrefixes(line.slice(0, 2 * LONGEST_COMMAND)).text.trim();
  for (const [remoteness, form] of FORMS.entries()) {
    const found = form.exec(plain)?.[1];
    if (found === undefined) continue;
    const text = found.startsWith("[") ? fromPythonList(found) : found;
    // Scripts also run compilers and pip, and prose can start with "python".
    const isScript = /\.(?:py|sh)\b| -m (?!pip)|^yolo /.test(text);
    const isFromShell = remoteness === 0 || remoteness === FORMS.length - 1;
    if (isScript && (isFromShell ? TRAINS : /python/).test(text))
      return { text: clipped(text, LONGEST_COMMAND), remoteness };
  }
  return null;
}
