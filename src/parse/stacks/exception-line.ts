/** How the names of exception types end. */
export const ERROR_NAME = "(?:Error|Exception|Interrupt|StopIteration|NotMet|SystemExit|OutOfResources|\\.error)";

export interface ExceptionLine {
  /** What stood before the type, such as a logger's prefix or a progress bar. */
  lead: string;
  type: string;
  /** "Type: text". */
  message: string;
}

const ERROR_TYPE = new RegExp(
  String.raw`(?<![\w.])([\w.<>]{0,120}${ERROR_NAME}(?:\(\w{1,60}\))?)(?: \(see above for traceback\))?(?: ?: ?|\s*$)`,
);
/** A class in a package's module of errors is an exception, whatever its name. */
const FROM_ERROR_MODULE = /(?<![\w.])((?:\w{1,40}\.){1,6}(?:errors?|exc|exceptions)\.[A-Z]\w{1,80})(?:: |\s*$)/;
const ANY_TYPE = /^\s*((?:[A-Za-z_][\w<>]{0,60}\.){0,10}[A-Za-z_]\w{0,80})(?:: ?|\s*$)/;
const TYPE_WITHOUT_SUFFIX = /^(?:[A-Z][a-z\d]+){2,}$|^(?:Error|Exception|Empty|Full|Timeout|Unsupported|Abort)$/;
const DOTTED_TYPE = /\.(?:[A-Z_]\w+|timeout|\w*error)$/;
// Ranks that abort together interleave within a word: "ValueErrorValueError: : text".
const DOUBLED_TYPE = /^(.{4,200}?(?:Error|Exception|Interrupt))\w{0,200}(?:Error|Exception|Interrupt)$/;
const GLUED_BUILTIN = /^[a-z_\d]+(?=(?:Runtime|Value|Type|Key|Index|Attribute|Assertion|OS)Error$)/;
/** Python puts straight quotes round the names in these. A forum or a chat curls them. */
const QUOTES_NAMES = /^(?:Attribute|Name|UnboundLocal|Key|Type|Import|ModuleNotFound)Error$/;

/** Markdown takes the underscores of `__init__` for bold type. */
const BOLD_INIT = /^([A-Z]\w{0,80})\.init\(/;

function parsed(lead: string, name: string, text: string): ExceptionLine {
  const doubled = /(?:Error|Interrupt)[A-Z]/.test(name) && /^\s*(?::|$)/.test(text);
  const type = (doubled ? name.replace(DOUBLED_TYPE, "$1") : name).replace(GLUED_BUILTIN, "");
  const pasted = text.replace(/^[: ]+/, "").trimEnd();
  const rest = QUOTES_NAMES.test(type)
    ? pasted.replace(/‘([\w.]{1,200})’/g, "'$1'").replace(BOLD_INIT, "$1.__init__(")
    : pasted;
  return { lead, type, message: rest ? `${type}: ${rest}` : type };
}

/** Unless asked for the whole traceback, Hydra prints this exception of its own without its type. */
const HYDRA_TARGET = /^\s{0,8}Error (?:in call to|locating) target '/;

/** Finds "SomeError: text" anywhere in a line. */
export function findException(text: string): ExceptionLine | null {
  if (HYDRA_TARGET.test(text)) return parsed("", "hydra.errors.InstantiationException", text);
  const found = ERROR_TYPE.exec(text) ?? FROM_ERROR_MODULE.exec(text);
  if (!found?.[1] || !/^[A-Za-z_]/.test(found[1])) return null;
  // A bare "Error:" is a log level, and "logger.error" is source code.
  if (/^Error$|^(?:log\w*|parser|self|\w*LOGGER)\.error$/.test(found[1])) return null;
  return parsed(text.slice(0, found.index), found[1], text.slice(found.index + found[0].length));
}

/** Reads the line that ends a traceback, where a type may have any name. */
export function closingException(text: string): ExceptionLine | null {
  const found = ANY_TYPE.exec(text);
  const name = found?.[1];
  if (!found || !name || !(TYPE_WITHOUT_SUFFIX.test(name) || DOTTED_TYPE.test(name)) || /Warning$/.test(name)) {
    return findException(text);
  }
  return parsed(text.slice(0, found[0].indexOf(name)), name, text.slice(found[0].length));
}
