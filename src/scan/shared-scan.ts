import { copyInto } from "../text/typed-arrays.js";
import type { KeywordAutomaton } from "./automaton.js";
import { LineTable } from "./line-table.js";
import { type ScanRequest, ScanThread } from "./scan-thread.js";
import { type BlockText, SegmentFinder, type Segments } from "./segments.js";

/** The blocks that may be under way at once. */
const SLOTS = 4;
/** Enough to keep the other thread busy while this one scans a block and reads its lines. */
const MOST_BACKLOG = 2;

interface Slot {
  bytes: Buffer;
  finder: SegmentFinder;
}

/**
 * Scans the blocks of one log on two threads, and hands them on in order. The other thread takes as many as it can
 * keep up with. A block's segments depend on its text alone, so who scanned it never shows.
 */
export class SharedScan {
  private readonly thread: ScanThread;
  private readonly slots: Slot[];
  /** Oldest first. Null for a block that the other thread has. */
  private readonly pending: (Segments | null)[] = [];
  private blocks = 0;

  constructor(
    automaton: KeywordAutomaton,
    private readonly onSegments: (segments: Segments) => void,
  ) {
    this.thread = new ScanThread(automaton.keywords);
    const table = LineTable.of(automaton);
    this.slots = Array.from({ length: SLOTS }, () => ({ bytes: Buffer.alloc(0), finder: new SegmentFinder(table) }));
  }

  /** Copies the text, so the caller may reuse its bytes. */
  add(text: BlockText): void {
    const request = this.stored(text, this.blocks++ % SLOTS);
    const isSent = this.thread.backlog < MOST_BACKLOG;
    if (isSent) this.thread.send(request);
    this.pending.push(isSent ? null : (this.slots[request.slot] as Slot).finder.find(request));
    while (this.pending.length === SLOTS || this.pending[0] || this.thread.hasReply) this.handOn();
  }

  flush(): void {
    while (this.pending.length > 0) this.handOn();
  }

  close(): void {
    this.thread.close();
  }

  private handOn(): void {
    this.onSegments(this.pending.shift() ?? this.thread.receive());
  }

  private stored({ pieces, startsInLine }: BlockText, number: number): ScanRequest {
    const slot = this.slots[number] as Slot;
    const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
    if (slot.bytes.length < length) slot.bytes = Buffer.from(new SharedArrayBuffer(2 * length));
    let filled = 0;
    const copies = pieces.map((piece) => {
      copyInto(slot.bytes, filled, piece);
      filled += piece.length;
      return slot.bytes.subarray(filled - piece.length, filled);
    });
    return { pieces: copies, startsInLine, slot: number };
  }
}
