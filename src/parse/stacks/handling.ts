import { FAILED_OPERATOR } from "../error-lines.js";
import type { Handling } from "../record.js";
import type { Frame } from "./frame.js";

// PyTorch's C++ leaves out the zero of a month: "[W102".
const QUIET_LEVEL =
  /\b(?:WARN(?:ING)?|[Ww]arning|INFO|DEBUG)\b|[a-z]Warning\b|\b[WIV]\d{4} |\[[WI]\d{3} |(?:\[|\d: )[WI] /;
const LOUD_LEVEL = /\b(?:ERROR|CRITICAL|FATAL)\b|\b[EF]\d{4} |\[[EF]\d{3} |(?:\[|\d: )[EF] /;
const GOES_ON =
  /\b(?:skip|ignor|retry|retrying|continuing|fall(?:ing)? ?back|non-fatal|optional|recover|autotun|select_algorithm)/i;
/** Language models are trained on, and write, text that reads like a crash. */
const QUOTES_A_SAMPLE =
  /\b(?:generat\w+|sample|prompt|response|completion|answer|prediction|observation|content)\W{0,2}\d{0,6}['"\]]?\s?[:=\]] /i;
const OFF_THE_MAIN_PATH =
  /Exception ignored|Exception in (?:thread|callback)|Error in (?:atexit|sys\.exit)|never retrieved/;
const NEVER_STOPS_A_RUN = /--- Logging error ---|Error processing line \d+ of/;
/** Hydra catches whatever ends the program, and prints it under this line. */
const ENDS_THE_PROGRAM = /^Error executing job with overrides/;
const PROCESS_ENTRY = /^_?(?:run_module_as_main|run_code|bootstrap|wrap)$/;
const SIDE_ENTRY = /^_*(?:bootstrap_inner|del|feed|serve)_*$/;
const FINALIZER = /multiprocessing[\\/](?:util|resource_tracker)\.py$/;
/** A statement that raises. In a paste it may be all that is left of the frames, above the exception or on its line. */
export const RAISES =
  /^\s{0,16}(?:raise [\w.]{1,120}(?:\(.{0,300}\)|\(.{0,300}[^\s"':(])?(?: from \w{1,20})?|assert[ (].{0,300}[^\s"':(,]|assert .{1,300}["']\)?)\s{0,8}$/;
const PYTEST_MARK = /^E {3,40}$/;
const PROGRESS_BAR = /(?:it\/s|s\/it|\d\d:\d\d|\?)[^\]]{0,200}\]\s*$|ETA: *\d+s$/;

export const isQuiet = (text: string): boolean => QUIET_LEVEL.test(text) && !LOUD_LEVEL.test(text);

/** A handler's traceback starts at its `try`, so only an uncaught one reaches up to the program's entry. */
export function reachesEntry(top: Frame): boolean {
  if (PROCESS_ENTRY.test(top.function)) return true;
  return top.function === "<module>" && top.package === null;
}

/** `lead` stood before the word "Traceback", and `before` is the line above it. */
export function tracebackHandling(top: Frame | undefined, lead: string, before: string): Handling {
  if (NEVER_STOPS_A_RUN.test(before) || QUOTES_A_SAMPLE.test(lead)) return "warning";
  if (OFF_THE_MAIN_PATH.test(before) || (top && (SIDE_ENTRY.test(top.function) || FINALIZER.test(top.path))))
    return "incidental";
  if ((top && reachesEntry(top)) || ENDS_THE_PROGRAM.test(before)) return "fatal";
  if (isQuiet(lead)) return "warning";
  return GOES_ON.test(before) ? "incidental" : "caught";
}

/** For "SomeError: text" with no stack. Null when the line merely mentions an exception. */
export function loneExceptionHandling(lead: string): Handling | null {
  if (!/[A-Za-z]/.test(lead) || PROGRESS_BAR.test(lead))
    return /^\s*\d+\s/.test(lead) && !/%/.test(lead) ? null : "stated";
  // VS Code's debugger.
  if (lead.endsWith("Exception has occurred: ")) return "stated";
  const isInQuotes = (lead.match(/["']/g)?.length ?? 0) % 2 === 1;
  if ((lead.endsWith(" ") && RAISES.test(lead) && !isInQuotes) || PYTEST_MARK.test(lead)) return "stated";
  if (FAILED_OPERATOR.test(lead)) return "incidental";
  if (/\b(?:except|raises?|class|import)\b/.test(lead)) return null;
  if (GOES_ON.test(lead) || QUOTES_A_SAMPLE.test(lead)) return "warning";
  if (LOUD_LEVEL.test(lead)) return "stated";
  return QUIET_LEVEL.test(lead) ? "warning" : "incidental";
}

export function lineHandling(text: string): Handling {
  const isWarning = /(?:User|Runtime|Future|Deprecation)Warning: |\bRetrying\b/.test(text);
  return isWarning || QUOTES_A_SAMPLE.test(text.slice(0, 60)) ? "warning" : "stated";
}
