import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import { assetPath } from "../assets.js";
import { sharedArray } from "../text/typed-arrays.js";
import type { Keyword } from "./automaton.js";
import type { BlockText, Segments } from "./segments.js";

export interface ScanThreadData {
  keywords: readonly Keyword[];
  port: MessagePort;
  /** One cell: the number of its replies so far, or -1 until the thread is ready. */
  replies: Int32Array;
}

/** A block in shared memory. The reply stays valid until another block comes with the same `slot`. */
export interface ScanRequest extends BlockText {
  slot: number;
}

// A block takes milliseconds. Waits are counted, not timed, since the whole process may be suspended for hours.
const WAIT_MS = 1000;
const MOST_WAITS = 60;

/** A thread that finds the segments of blocks, in the order given. Nothing here needs the event loop. */
export class ScanThread {
  private readonly worker: Worker;
  private readonly port: MessagePort;
  private readonly replies = sharedArray(1).fill(-1);
  private sent = 0;
  private received = 0;

  constructor(keywords: readonly Keyword[]) {
    const { port1, port2 } = new MessageChannel();
    const workerData: ScanThreadData = { keywords, port: port2, replies: this.replies };
    this.port = port1;
    this.worker = new Worker(assetPath("scan.worker.js"), {
      workerData,
      transferList: [port2],
      // Flags of the parent, such as --input-type, need not suit a thread.
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: 3 },
    });
    // One whose code fails to load is never ready, so it gets no work.
    this.worker.on("error", () => {}).unref();
  }

  /** How many blocks it has yet to scan; infinite until it is ready. */
  get backlog(): number {
    const replies = Atomics.load(this.replies, 0);
    return replies < 0 ? Number.POSITIVE_INFINITY : this.sent - replies;
  }

  get hasReply(): boolean {
    return Atomics.load(this.replies, 0) > this.received;
  }

  send(request: ScanRequest): void {
    this.sent++;
    this.port.postMessage(request);
  }

  /** Waits for the next reply. */
  receive(): Segments {
    for (let waits = 0; !this.hasReply; waits++) {
      if (waits === MOST_WAITS) throw new Error("the scanning thread stopped; --jobs 1 does without it");
      Atomics.wait(this.replies, 0, this.received, WAIT_MS);
    }
    this.received++;
    return receiveMessageOnPort(this.port)?.message;
  }

  close(): void {
    this.port.close();
    void this.worker.terminate();
  }
}
