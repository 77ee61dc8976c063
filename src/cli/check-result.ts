import { hasError } from "../causes/finding.js";
import type { CheckResult } from "../check/check.js";
import { renderCheck } from "../render/check.js";
import { EXIT, printJson, printLines, styleFor } from "./output.js";

/** Prints what `check` or `merge` found, and sets the exit code. */
export function finishCheck(result: CheckResult, { all, json }: { all?: boolean; json?: boolean }): void {
  if (json) printJson(result);
  else printLines(renderCheck(result, styleFor(process.stdout), all));
  process.exitCode = hasError(result.findings) ? EXIT.failed : result.nothingChecked ? EXIT.unable : EXIT.fine;
}
