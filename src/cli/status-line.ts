import { printable } from "../text/printable.js";
import { clipped } from "../text/words.js";

const QUIET_START_MS = 400;
const REDRAW_MS = 100;
const BAR_WIDTH = 20;
const ERASE = "\r\x1b[K";

/** One line of progress on standard error. Quick work, and anything but a terminal, shows nothing. */
export class StatusLine {
  private nextDraw = Date.now() + QUIET_START_MS;
  private drawn = false;

  /** `fraction` is the share of the work that is done, where the total is known. */
  update(text: string, fraction?: number): void {
    // In this order, because Node sets up the stream at its first use.
    if (Date.now() < this.nextDraw || !process.stderr.isTTY) return;
    const filled = Math.round(Math.min(fraction ?? 0, 1) * BAR_WIDTH);
    const bar = fraction === undefined ? "" : `${"█".repeat(filled)}${"░".repeat(BAR_WIDTH - filled)} `;
    process.stderr.write(
      ERASE + clipped(bar + printable(text).replace(/\s/g, " "), (process.stderr.columns || 80) - 1),
    );
    this.nextDraw = Date.now() + REDRAW_MS;
    this.drawn = true;
  }

  clear(): void {
    if (this.drawn) process.stderr.write(ERASE);
    this.drawn = false;
  }
}
