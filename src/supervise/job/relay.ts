import { spawn } from "node:child_process";
import { closeSync, readSync } from "node:fs";
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { errorCode } from "../../errors.js";
import type { Channel } from "./channel.js";
import { ignoringAlike } from "./inheritance.js";

export type Destination = typeof process.stdout | typeof process.stderr;

export interface Listener {
  bytes(chunk: Buffer): void;
  end(): void;
}

const READ_BYTES = 1 << 16;
/** How long a `tee` or a logger that outlives the command gets to finish. */
const LINGER_MS = 500;
const POLL_MS = 10;
/** More than a pipe holds, so all that the command itself wrote. */
const MOST_LATE_BYTES = 4 << 20;

/** Copies one channel to where the job would have written, and to a listener. */
export class Relay {
  /** Whether the job has to wait for our own reader. */
  isHeldUp = false;
  private readonly buffer = Buffer.allocUnsafe(READ_BYTES);
  private readonly stream: Socket;
  private isEnding = false;
  private hasWriters = true;

  /** Without a destination, the output goes to the listener alone. */
  constructor(
    private readonly channel: Channel,
    private readonly destination: Destination | null,
    private readonly listener: Listener,
  ) {
    this.stream = channel.read({ buffer: this.buffer, callback: (length) => this.pass(length) });
    this.stream.on("error", () => {}).resume();
  }

  /** Reads what is left once the command has ended. */
  async drain(): Promise<void> {
    this.isEnding = true;
    // The stream would take a terminal's hang-up for the end, with bytes still unread.
    this.stream.pause();
    closeSync(this.channel.writeEnd);
    const deadline = performance.now() + LINGER_MS;
    for (let total = 0; this.isOpen && total < MOST_LATE_BYTES; ) {
      const length = this.readNow();
      total += length;
      if (length > 0) this.pass(length);
      else if (performance.now() > deadline) break;
      else if (this.isOpen) await sleep(POLL_MS);
    }
    this.listener.end();
    await new Promise((flushed) => (this.destination ? this.destination.write("", flushed) : flushed(null)));
  }

  /** A process that the job left running keeps its output, through a `cat` that ends with it. */
  close(): void {
    if (this.isOpen && this.destination) {
      const [program = "", ...args] = ignoringAlike(["cat"], {});
      spawn(program, args, { stdio: [this.channel.readEnd, this.destination.fd, "ignore"] })
        .on("error", () => {})
        .unref();
    }
    this.stream.destroy();
  }

  private get isOpen(): boolean {
    return this.hasWriters && !this.stream.destroyed;
  }

  private readNow(): number {
    try {
      const length = readSync(this.channel.readEnd, this.buffer);
      this.hasWriters = length > 0;
      return length;
    } catch (error) {
      this.hasWriters = errorCode(error) === "EAGAIN";
      return 0;
    }
  }

  /** Returns whether to go on reading. */
  private pass(length: number): boolean {
    const chunk = Buffer.from(this.buffer.subarray(0, length));
    this.listener.bytes(chunk);
    this.destination?.write(chunk, (error) => this.written(error));
    this.isHeldUp = (this.destination?.writableLength ?? 0) >= READ_BYTES;
    return !this.isHeldUp;
  }

  private written(error: unknown): void {
    // The job learns that its reader has gone in the usual way, from its own next write.
    if (errorCode(error) === "EPIPE") this.stream.destroy();
    if (!this.isHeldUp || (!error && (this.destination?.writableLength ?? 0) >= READ_BYTES)) return;
    this.isHeldUp = false;
    if (!this.isEnding) this.stream.resume();
  }
}
