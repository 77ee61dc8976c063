// The lines of a stack that come after its exception's first. Each function returns whether it took the line.
import type { Line } from "../record.js";
import { closingException, findException } from "./exception-line.js";
import { c10Frame, paddleFrame, pythonFrame } from "./frame-lines.js";
import {
  DECORATION,
  indentOf,
  readSourceOrException,
  SECTION_TITLE,
  type StandsAlone,
  takeFrame,
  takeSource,
} from "./frame-section.js";
import type { StackDraft } from "./stack-draft.js";

export const WHAT = /\bwhat\(\): *(.*)/;
/** mp.spawn and Ray Train say whose traceback they quote next. */
export const QUOTED_RANK = /(?:-- Process|\[Rank) (\d+) (?:terminated with the following error|Error Snippet)/;
/** The exception that matters is printed inside the message of these. */
export const WRAPPER =
  /Caught \w+ in |Traceback of a worker|terminated with the following error|due to worker errors|RayTaskError|ExceptionGroup|ProcessRaisedException|in (?:user|converted|transformed) code|Message Summary/;
/** These print paragraphs, and sometimes frames, before they come to the point. */
const LONG_WINDED =
  /tensorflow|Graph execution|paddle|NotMet|TorchScript|Compil|Inductor|Xla|Jax|Error building|Unpickling/;
const MOST_MESSAGE_LINES = 40;

/** faulthandler lists every thread, and only the current one has crashed. */
function readDump(draft: StackDraft, text: string): boolean {
  const frame = pythonFrame(text);
  if (frame && draft.inCurrentThread) draft.addFrame(frame);
  else if (!frame) draft.inCurrentThread = /Current thread|^Stack \(/.test(text);
  return frame !== null || /thread 0x|^Stack \(|^Extension modules|^Python runtime|^\s+[<A-Z]/i.test(text);
}

function readInnerStack(draft: StackDraft, text: string, line: Line, standsAlone: StandsAlone): boolean {
  const message = draft.message ?? "";
  const wraps = WRAPPER.test(message);
  if (!wraps && !LONG_WINDED.test(message) && draft.innerFrames.length === 0) return false;
  const spawned = QUOTED_RANK.exec(text)?.[1];
  if (spawned) draft.start.origin = { ...draft.start.origin, localRank: Number(spawned) };
  const frame = pythonFrame(text);
  if (frame) return takeFrame(draft, frame, text);
  if (draft.innerFrames.length > 0 && wraps) {
    return readSourceOrException(draft, text, line, standsAlone) || indentOf(text) > draft.frameIndent;
  }
  if (draft.wantsSource && indentOf(text) > draft.frameIndent) return takeSource(draft, text);
  const summary = /Summary:\s*$/.test(message) && draft.dialect !== "abort" ? closingException(text) : null;
  if (summary) draft.raise(summary, line);
  return summary !== null;
}

function readText(draft: StackDraft, text: string, line: Line, standsAlone: StandsAlone, afterBlank: boolean): boolean {
  const message = draft.message ?? "";
  const expectsMore = message === draft.type || /:\s*$/.test(message) || LONG_WINDED.test(message);
  const isTitle = SECTION_TITLE.test(text);
  if (QUOTED_RANK.test(text) && !WRAPPER.test(message)) return false;
  if (draft.strays >= MOST_MESSAGE_LINES || draft.handling === "warning" || pythonFrame(text)) return false;
  if (afterBlank && !expectsMore && !isTitle && !/^\s|^-- Process/.test(text)) return false;
  if (line.stamped && !draft.at.stamped) return false;
  const exception = findException(text);
  const startsAnother = exception?.lead.trim() === "" && !/:\s*$/.test(message) && indentOf(text) === 0;
  if (startsAnother || WHAT.test(text) || (!/error:\s*$/.test(message) && standsAlone({ ...line, text }))) return false;
  draft.addText(text.trimEnd());
  return true;
}

export function readMessage(draft: StackDraft, text: string, line: Line, standsAlone: StandsAlone): boolean {
  if (DECORATION.test(text) && !/^={20}/.test(text)) {
    draft.blankBefore = true;
    return true;
  }
  const afterBlank = draft.blankBefore;
  draft.blankBefore = false;
  if (draft.chainFollows) return false;
  if (draft.dialect === "dump") return readDump(draft, text);
  const what = draft.dialect === "abort" && draft.message === draft.type ? WHAT.exec(text)?.[1] : undefined;
  const native = c10Frame(text) ?? paddleFrame(text);
  if (what !== undefined) draft.raise({ type: draft.type ?? "", message: `${draft.type}: ${what.trim()}` }, line);
  else if (native) draft.addNativeFrame(native);
  else return readInnerStack(draft, text, line, standsAlone) || readText(draft, text, line, standsAlone, afterBlank);
  return true;
}
