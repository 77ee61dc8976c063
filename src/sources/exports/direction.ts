import type { LogRecord } from "./record.js";

const TRACEBACK = "Traceback (most recent call last):";
const FRAME = /^.{0,80} {2}File "/;

/** 1 if `second` is the frame that a traceback's `first` line calls for. */
function opensTraceback(first: LogRecord, second: LogRecord): number {
  return Number(first.text.endsWith(TRACEBACK) && FRAME.test(second.text));
}

/**
 * Finds out in which order an export lists the records of one instant, such as the lines of a traceback. Most that put
 * the newest first reverse those too, but Elasticsearch does not. So tracebacks decide, and else the times.
 */
export class Direction {
  private readonly previous: LogRecord[] = [];
  /** Each counts what speaks for the order of writing, less what speaks against it. */
  private byTimes = 0;
  private byTracebacks = 0;

  see(record: LogRecord, stream: number): void {
    const before = this.previous[stream];
    this.previous[stream] = record;
    if (!before) return;
    const [now, then] = [record.time, before.time];
    const step = now && then ? Math.sign(now.seconds - then.seconds || now.fraction - then.fraction) : 0;
    // Stray lines in a row show a log that its program wrote, not an export.
    this.byTimes += record.stream || before.stream ? step : 1;
    if (step === 0) this.byTracebacks += opensTraceback(before, record) - opensTraceback(record, before);
  }

  get isBackwards(): boolean {
    return (this.byTracebacks || this.byTimes) < 0;
  }
}
