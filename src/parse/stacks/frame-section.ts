// The lines of a stack that come before its exception. Each function returns whether it took the line.
import type { Line } from "../record.js";
import { closingException, findException } from "./exception-line.js";
import type { PrintedFrame } from "./frame.js";
import { ipythonFrame, markedSource, paddleFrame, pythonFrame, richFrame } from "./frame-lines.js";
import { loneExceptionHandling } from "./handling.js";
import type { StackDraft } from "./stack-draft.js";

/** Whether a line is a message of its own, and so cannot be a part of a stack. */
export type StandsAlone = (line: Line) => boolean;

export const DECORATION =
  /^[\s^~*=\-─"`.]*$|^\s*(?:\[Previous line repeated|\.\.\.<\d+ lines>|\(\.\.\.|\[\.\.\. skipping|[│└])/;
export const SECTION_TITLE =
  /(?:Call Stacks?|Compile Traceback|Error Message Summary|most recent call (?:last|first)\)):?\s*$/;

export const indentOf = (text: string): number => text.length - text.trimStart().length;

function isBareName({ type, message }: { type: string; message: string }, isIndented: boolean): boolean {
  return isIndented && message === type;
}

export function takeFrame(draft: StackDraft, frame: PrintedFrame, text: string): true {
  draft.addFrame(frame);
  draft.wantsSource = frame.source === "";
  draft.frameIndent = indentOf(text);
  return true;
}

export function takeSource(draft: StackDraft, source: string, lineNumber?: number): true {
  const frame = draft.lastFrame;
  if (frame) Object.assign(frame, { source: source.trim().slice(0, 200), line: lineNumber ?? frame.line });
  draft.wantsSource = false;
  draft.strays = 0;
  return true;
}

export function readSourceOrException(draft: StackDraft, text: string, line: Line, standsAlone: StandsAlone): boolean {
  const isIndented = indentOf(text) > draft.frameIndent;
  // Another rank may have written between the type and its text.
  const whole = text.startsWith(": ") ? `Exception${text}` : text;
  const exception = isIndented ? findException(text) : closingException(whole);
  const isCode =
    exception && (/\b(?:raise|except|class)\s*$/.test(exception.lead) || isBareName(exception, isIndented));
  if (exception && !isCode && (exception.lead.trim() === "" || loneExceptionHandling(exception.lead) !== "warning")) {
    draft.raise(exception, line);
    draft.wantsSource = false;
    return true;
  }
  return draft.wantsSource && (isIndented || !standsAlone(line)) && takeSource(draft, text);
}

function readBoxLine(draft: StackDraft, text: string): true {
  const inside = text.replace(/^\s*│ ?|│\s*$/g, "").trimEnd();
  const frame = /^\S/.test(inside) ? richFrame(draft.wrappedPath + inside) : null;
  if (frame) draft.addFrame(frame);
  const continues = !frame && /^[^\s│╭╰]/.test(inside) && draft.wrappedPath.length < 400;
  draft.wrappedPath = continues ? draft.wrappedPath + inside + (/:\d+$/.test(inside) ? " " : "") : "";
  return true;
}

/** Paddle's report of a signal: a C++ stack, then a summary. */
function readNativeSection(draft: StackDraft, text: string, line: Line): boolean {
  const native = paddleFrame(text);
  const exception = native ? null : findException(text);
  if (native) draft.addNativeFrame(native);
  else if (exception) draft.raise(exception, line);
  else return DECORATION.test(text) || SECTION_TITLE.test(text);
  return true;
}

export function readFrames(draft: StackDraft, text: string, line: Line, standsAlone: StandsAlone): boolean {
  if (draft.dialect === "abort") return readNativeSection(draft, text, line);
  const marked = markedSource(text);
  if (marked) return takeSource(draft, marked.source, marked.line);
  if (draft.dialect !== "python" && /^\s*[│╰]/.test(text)) return readBoxLine(draft, text);
  const frame = pythonFrame(text) ?? (draft.dialect === "python" ? null : ipythonFrame(text));
  if (frame) return takeFrame(draft, frame, text);
  if (DECORATION.test(text) || (draft.dialect !== "python" && /^\s*\d+(?:\s|$)/.test(text))) return true;
  return (
    readSourceOrException(draft, text, line, standsAlone) ||
    (draft.frameIndent > 0 && indentOf(text) > draft.frameIndent)
  );
}
