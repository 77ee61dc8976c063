import { LINES_OF_A_QUOTE, type Line, type LogRecord } from "../record.js";
import { ERROR_NAME, findException } from "./exception-line.js";
import type { PrintedFrame } from "./frame.js";
import { c10Frame, ipythonFrame, markedSource, pythonFrame } from "./frame-lines.js";
import { readFrames, takeFrame } from "./frame-section.js";
import { loneExceptionHandling, RAISES } from "./handling.js";
import { QUOTED_RANK, readMessage, WHAT, WRAPPER } from "./message-section.js";
import { type Dialect, StackDraft } from "./stack-draft.js";

/** A line that holds none of these starts no stack and is no exception. */
export const STACK_KEYWORDS = [
  ...[
    "Traceback (most",
    ", line ",
    "terminate called",
    "uncaught exception of type",
    "what():",
    "Fatal Python error",
    "fatal exception: ",
  ],
  ...["Error:", "Error :", "Error (see", "Exception:"],
  ...["AssertionError", "MemoryError", "KeyboardInterrupt", "StopIteration"],
  ...["NotMet", "OutOfResources", ".error:", "frame #", "Message Summary", "ErrorRuntime"],
  ...[".error.", ".errors.", ".exc.", ".exceptions.", "Exception has occurred", "Error in call to", "Error locating"],
  ...["--> ", "❱", ".py in ", "Cell In", "<ipython-input", "/#) in "],
];

export interface StackListener {
  keepStack(record: LogRecord): void;
  /** Whether a line is a message of its own, and so cannot be a part of an exception's text. */
  standsAlone(line: Line): boolean;
}

const HEADER = /(?:C\+\+ |Original |Exception Group )?Traceback \(most recent call last\)/;
const CHAIN_MARK = /During handling of the above exception|The above exception was the direct cause/;
const GROUP_GUTTER = /^\s*(?:[|+](?: |$)|\+-[-+ \d]*$)/;
/** What a copy from the second pane of tmux or of an editor begins with. */
const PANE_BORDER = /^│(?= {0,4}[A-Za-z])/;
const TERMINATE = /terminate called after throwing an instance of '([^']{1,120})'/;
/** On macOS, the type and the message share one line. */
const TERMINATING = /terminating (?:with|due to) uncaught exception of type ([\w:]{1,120}?): (.{0,2000})/;
const FATAL_DUMP = /(?:Fatal Python error|Windows fatal exception): .*/;
/** The exception under this title may have a bare "Error" for its type. */
const PADDLE_SUMMARY = /^\s{0,8}Error Message Summary:\s{0,8}$/;
const IPYTHON_LEAD = new RegExp(String.raw`(?:${ERROR_NAME}|^\s*\w+) {1,60}$|^\s*\w*${ERROR_NAME}$`);
/** A stack that starts within this many lines of a message belongs to it. */
const SHORT_MESSAGE = 8;
const MOST_STRAYS = 24;

function dialectOf(header: RegExpExecArray): Dialect {
  const lead = header.input.slice(0, header.index);
  if (header[0].startsWith("C++")) return "abort";
  if (/[─━]/.test(lead)) return "rich";
  return !header.input.includes("last):") && IPYTHON_LEAD.test(lead) ? "ipython" : "python";
}

/** Puts together the tracebacks and native stacks that one lane prints, in every dialect. */
export class StackReader {
  private draft: StackDraft | null = null;
  private inGroup = false;
  /** Tracebacks of unlabelled ranks that began inside this one and have not had their exception yet. */
  private interleaved = 0;
  lastLine = 0;
  private readonly standsAlone = (line: Line): boolean => this.listener.standsAlone(line);

  constructor(private readonly listener: StackListener) {}

  get isOpen(): boolean {
    return this.draft !== null;
  }

  get hasException(): boolean {
    return this.draft !== null && (this.draft.message !== null || this.draft.cause !== null);
  }

  get awaitsFirstFrame(): boolean {
    return this.draft?.message === null && this.draft.frames.length === 0;
  }

  /** Returns whether the line was a part of a stack. `before` gives the line above it. */
  read(line: Line, before: () => string): boolean {
    this.lastLine = line.number;
    const bare = this.draft?.withoutLead(line.text) ?? line.text;
    if (bare.includes("Exception Group Traceback")) this.inGroup = true;
    const gutter = this.inGroup ? GROUP_GUTTER : this.draft?.dialect === "python" ? PANE_BORDER : null;
    const text = gutter ? bare.replace(gutter, "") : bare;
    const header = HEADER.exec(text);
    if (header) return this.readHeader(header, line, before);
    const { draft } = this;
    if (draft && CHAIN_MARK.test(text)) {
      draft.chainFollows = true;
      return true;
    }
    if (draft && !TERMINATE.test(text) && !TERMINATING.test(text) && !FATAL_DUMP.test(text)) {
      const readSection = draft.message === null ? readFrames : readMessage;
      if (readSection(draft, text, line, this.standsAlone)) return true;
      if (draft.message === null && ++draft.strays <= MOST_STRAYS) return false;
    }
    return this.readOpening(text, line, before);
  }

  /** `isCut` says that the text may have been cut here. */
  close(isCut = false): void {
    const { draft } = this;
    // Frames with neither a header nor an exception are otherwise a stack that someone printed on purpose.
    const isSlice = isCut && draft !== null && draft.frames.length > 0 && draft.strays < 2;
    if (draft && (draft.message !== null || draft.dialect !== "headless" || isSlice))
      this.listener.keepStack(draft.record());
    this.draft = null;
  }

  private open(draft: StackDraft): StackDraft {
    if (this.draft?.chainFollows) draft.follow(this.draft);
    else this.close();
    this.draft = draft;
    return draft;
  }

  private readHeader(header: RegExpExecArray, line: Line, before: () => string): boolean {
    const { draft } = this;
    const dialect = dialectOf(header);
    const lead = header.input.slice(0, header.index);
    // Early DataLoaders put the worker's whole traceback into the message.
    const wrapper = /: ?['"]?$/.test(lead) ? findException(lead) : null;
    if (draft?.message === null && dialect === "python" && (draft.dialect !== "headless" || wrapper)) {
      if (!wrapper) this.interleaved++;
      else draft.raise({ type: wrapper.type, message: `${wrapper.type}: Traceback of a worker` }, line);
      return true;
    }
    if (draft?.message != null && !draft.chainFollows) {
      const isInner = header[0].startsWith("Original") || (WRAPPER.test(draft.message) && draft.strays < SHORT_MESSAGE);
      const isOwnStack = dialect === "abort" && draft.strays < (draft.dialect === "abort" ? SHORT_MESSAGE : 2);
      if ((isInner && draft.innerFrames.length === 0) || isOwnStack) return true;
    }
    const above = before();
    const spawned = QUOTED_RANK.exec(above + lead)?.[1];
    const start = spawned ? { ...line, origin: { ...line.origin, localRank: Number(spawned) } } : line;
    const isPrefix = dialect === "python" && wrapper?.lead !== "";
    const opened = this.open(new StackDraft(dialect, start, isPrefix ? lead : "", above));
    if (dialect === "ipython") opened.announcedType = /\b(\w+)\s*$/.exec(lead)?.[1] ?? null;
    return true;
  }

  private readOpening(text: string, line: Line, before: () => string): boolean {
    const previous = this.draft;
    const thrown = TERMINATE.exec(text)?.[1] ?? (WHAT.test(text) ? "std::exception" : null);
    const fatal = FATAL_DUMP.exec(text)?.[0];
    const frame = pythonFrame(text) ?? ipythonFrame(text) ?? cutFrame(text);
    const [, type, what] = TERMINATING.exec(text) ?? [];
    if (type) {
      this.open(new StackDraft("abort", line)).raise({ type, message: `${type}: ${what}` }, line);
    } else if (thrown) {
      const draft = this.open(new StackDraft("abort", line));
      draft.raise({ type: thrown, message: thrown }, line);
      readMessage(draft, WHAT.exec(text)?.[0] ?? "", line, this.standsAlone);
    } else if (fatal) {
      this.open(new StackDraft("dump", line)).raise({ type: "Fatal Python error", message: fatal }, line);
    } else if (frame) {
      takeFrame(this.open(new StackDraft("headless", line)), frame, text);
    } else if (PADDLE_SUMMARY.test(text)) {
      this.open(new StackDraft("headless", line)).handling = "stated";
    } else {
      return this.readLoneException(text, line, previous, before);
    }
    return true;
  }

  private readLoneException(text: string, line: Line, previous: StackDraft | null, before: () => string): boolean {
    const exception = findException(text);
    const endsInterleaved = this.interleaved > 0 && previous !== null && !/\braise\b/.test(exception?.lead ?? "");
    const handling = exception && (endsInterleaved ? "fatal" : loneExceptionHandling(exception.lead));
    if (!exception || !handling) {
      this.close();
      this.inGroup = false;
      return c10Frame(text) !== null;
    }
    const draft = this.open(new StackDraft("headless", line));
    draft.handling = handling;
    if (endsInterleaved) {
      draft.frames = [...previous.frames];
      this.interleaved--;
    } else if (handling === "stated" && line.number <= LINES_OF_A_QUOTE) {
      const source = [exception.lead, before()].find((each) => RAISES.test(each))?.trim();
      if (source) draft.addFrame(unnamedFrame(source));
    }
    draft.raise(exception, line);
    // What surrounds a mention may say more than the exception does.
    if (handling === "incidental" || handling === "warning") draft.message = text.trim();
    return true;
  }
}

function unnamedFrame(source: string, line: number | null = null): PrintedFrame {
  return { path: "?", line, function: "?", source };
}

/** An IPython or rich traceback that was cut inside a frame. */
function cutFrame(text: string): PrintedFrame | null {
  const marked = markedSource(text);
  return marked && /->|❱/.test(text) ? unnamedFrame(marked.source, marked.line) : null;
}
