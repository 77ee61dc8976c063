import { type Handling, LOGGED } from "./record.js";

/** An error that was logged, not raised. */
export interface LoggedError {
  type: "FATAL" | typeof LOGGED;
  handling: Handling;
}

const GLOG_MONTHS = ["01", "02", "03", "04", "05", "06", "07", "08", "09", "10", "11", "12"];

export const ERROR_LINE_KEYWORDS = [
  ...GLOG_MONTHS.map((month) => `F${month}`),
  ...[
    ": F ",
    ": E ",
    "OP_REQUIRES failed",
    "op_kernel.cc:",
    "ERROR",
    "CRITICAL",
    "FATAL",
    "Error ",
    "error: ",
    "fatal: ",
    "exception: ",
    "[Errno ",
    "[WinError ",
  ],
];

// glog aborts the process after a line of this level.
const ABORTS = /(?:^|\d: |\s)F(?:\d{4} [\d:.]{8,30} +\d+)? \S{1,200}:\d+\] /;
// TensorFlow logs this as it raises, but also at the end of a dataset and as it shuts down.
export const FAILED_OPERATOR =
  /(?:OP_REQUIRES failed|Error reported to Coordinator|op_kernel\.cc:\d{1,5}\] (?=[A-Z][A-Za-z_ ]{3,24}: ))(?!.{0,100}(?:OUT_OF_RANGE|Out ?[Oo]f ?[Rr]ange|Cancelled|CANCELLED|interpreter state|closed Session|Session is closed|callback pyfunc))/;
const REPORTS_ERROR =
  /\b(?:ERROR|CRITICAL|FATAL)\b|\d: E |^\W{0,3}(?:Error|error:|fatal:|Exception|CUDA [Ee]rror)|due to (?:an )?exception: |\[(?:Errno|WinError) -?\d+\]/;
const GOES_ON =
  /warn|skip|ignor|retry|(?<!(?:failed|unable) to )continu|fall(?:ing)? ?back|disabl|wandb|proceed|autotun|select_algorithm|(?:not|to) import|without it/i;
const LOW_LEVEL = /\b(?:INFO|DEBUG)\b/i;

const FAILS =
  /\b(?:fail(?:ed|ure)|fatal|abort(?:ed|ing)|crashed|panic|halted|unable to|could not|couldn't|cannot|errors?|exception)\b(?!\.[a-z])|: (?:command )?not found$|^operable program or batch file|失败|错误|无法/i;
/** A count of errors, a measure called error, or a setting. */
const COUNTS_FAILURES =
  /\b(?:0|no|without|zero) (?:\w{1,20} )?(?:fail|error|exception)|(?:fail\w{0,5}|errors?|exceptions?)(?: rate)?['"]?\)? ?[:=(] ?[-\d[{'"NFT]\S{0,20}(?:$|[,;)%]| [|\w]{1,30}[:=])|error (?:rate|bar|correction)|(?:mean|squared|absolute|relative|test|val\w{0,8}|train\w{0,3}|top-?\d) error/i;

const COMPLAINS =
  /\b(?:not?|must|but got|exceeds|invalid|unrecognized|unknown|unsupported|missing|expected|is (?:None|zero|empty))\b|n't\b/i;
const MAKES_DO = /[,.;] (?!exit|abort|stopp|quitt|giv)\w+ing\b|from scratch|by default/i;

/** The word as a part of a flag or of a name, or as the value of a setting. */
const MENTIONS_ERROR = /(?<!\S)-[\w-]{0,20}error\b|\berror@|(?<=[:=] ?['"])error(?=['"],?\s*$)/gi;

/** Text with escaped paragraphs is printed data, such as what a model wrote. */
const PRINTED_DATA = /\\n\\n/;

const PYTHONS_WORDINGS: [RegExp, string][] = [
  [/' (?:object )?has no attribute '/, "AttributeError"],
  [/\bcannot import name '/, "ImportError"],
  [/\bname ['‘]\w+['’] is not defined/, "NameError"],
  [/\b(?:list|tuple|string) index out of range/, "IndexError"],
  [
    /' object is not \w+able|unsupported operand type|\(\) (?:got an unexpected keyword|missing \d+ required|takes (?:\w{1,8} ){0,3}\d+ (?:positional )?argument)/,
    "TypeError",
  ],
];

/** `repr(error)`, a title without its colon, and what PyTorch says of an error in a worker or a replica. */
const NAMED_TYPE =
  /(?:^|\n)(?:((?:Type|Value|Key|Index|Attribute|Name|Assertion|Runtime)Error)\(["']|Caught (\w{1,40}) in (?:replica|DataLoader)|((?:Value|Runtime|InvalidArgument)Error) [A-Z][a-z]{1,20} [a-z])/;

/** `print(error)` leaves out the type, but the interpreter's own wordings give it away. */
export function typeBehind(message: string): string | undefined {
  return (
    NAMED_TYPE.exec(message)?.slice(1).find(Boolean) ?? PYTHONS_WORDINGS.find(([wording]) => wording.test(message))?.[1]
  );
}

export function saysFailed(text: string): boolean {
  if (PRINTED_DATA.test(text) || !mayBeError(text)) return false;
  if (NAMED_TYPE.test(text)) return true;
  return (
    FAILS.test(text.replace(MENTIONS_ERROR, "")) && (!COUNTS_FAILURES.test(text) || typeBehind(text) !== undefined)
  );
}

/** Says that something is not as it should be. So do many lines of a healthy log, but nobody quotes those alone. */
export function complains(text: string): boolean {
  return (
    (COMPLAINS.test(text) || typeBehind(text) !== undefined) && !MAKES_DO.test(text) && !COUNTS_FAILURES.test(text)
  );
}

/** A line's level is the first that it names: an error may go on to ask for a debug run, or offer more info. */
export function mayBeError(text: string): boolean {
  const low = text.search(LOW_LEVEL);
  return !GOES_ON.test(text) && (low < 0 || REPORTS_ERROR.test(text.slice(0, low)));
}

export function loggedError(text: string): LoggedError | null {
  if (ABORTS.test(text)) return { type: "FATAL", handling: "fatal" };
  if (FAILED_OPERATOR.test(text)) return { type: LOGGED, handling: "incidental" };
  return REPORTS_ERROR.test(text) && mayBeError(text) ? { type: LOGGED, handling: "incidental" } : null;
}

const CANNOT = /\bcan't\b|\bnot (?:found|recognized)\b|未找到|不是内部/;

/** Says that a file or a command could not be had, and not that something else will do. */
export function saysItCannot(text: string): boolean {
  return CANNOT.test(text) && !MAKES_DO.test(text);
}
