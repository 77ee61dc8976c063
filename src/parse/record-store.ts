import { headline, type LogRecord, shapeOf } from "./record.js";

/** All printings of the same thing. */
export interface RecordGroup {
  count: number;
  lastLine: number;
  /** How often progress came between two printings by one process. */
  timesOutlived: number;
  /** For each process, the first printing that no progress had followed when the next one came. */
  records: LogRecord[];
}

interface Group extends Omit<RecordGroup, "records"> {
  byProcess: Map<string, LogRecord>;
  replaced: LogRecord[];
  /** Ranks with the same stack share one copy of it. */
  stacks: Map<string, LogRecord>;
}

const MOST_GROUPS = 400;
const FORGOTTEN_AT_ONCE = 100;
const MOST_RECORDS = 40_000;
const MOST_STACKS = 16;
const MOST_REPLACED = 8;
const FINGERPRINT_LENGTH = 160;

export function recordsOf({ groups }: { groups: readonly RecordGroup[] }): LogRecord[] {
  return groups.flatMap(({ records }) => records);
}

export function fingerprint(record: LogRecord): string {
  const frame = record.frames.at(-1);
  const text = shapeOf(headline(record).replace(/^[\w.-]+:\d+:\d+ /, "")).slice(0, FINGERPRINT_LENGTH);
  return `${record.handling} ${text} ${frame?.function ?? ""}:${frame?.line ?? ""}`;
}

/** Holds a run's records in memory that grows with the number of ranks and nothing else. */
export class RecordStore {
  private readonly groups = new Map<string, Group>();
  /** The group of each process's last exception, which is never forgotten. */
  private readonly lastWords = new Map<string, Group>();
  private size = 0;
  private room = MOST_GROUPS;
  /** Records that did not fit. */
  dropped = 0;
  /** The count of advances at which groups were last forgotten that the run had not outlived. */
  crowdedAt: number | null = null;

  /** `meaning` keeps apart lines that differ only in a number that matters, such as an exit code. */
  add(record: LogRecord, meaning: string): void {
    const group = this.groupOf(`${meaning} ${fingerprint(record)}`, record);
    const process = `${record.lane} ${record.origin.rank} ${record.origin.localRank} ${record.origin.host}`;
    const held = group.byProcess.get(process);
    group.count++;
    group.lastLine = record.line;
    const isException = record.frames.length > 0;
    if (isException && (this.lastWords.size < MOST_RECORDS || this.lastWords.has(process)))
      this.lastWords.set(process, group);
    if (held?.moment.advances === record.moment.advances) return;
    if (held) group.timesOutlived++;
    if (!held && this.size >= MOST_RECORDS * (isException ? 2 : 1) && group.byProcess.size > 0) {
      this.dropped++;
      return;
    }
    // A crash that progress followed ended an earlier run, which is worth telling.
    if (held?.handling === "fatal" && group.replaced.push(held) > MOST_REPLACED) group.replaced.shift();
    const stack = record.frames.map(({ path, line }) => `${path}:${line}`).join();
    const model = group.stacks.get(stack);
    if (!model && group.stacks.size < MOST_STACKS) group.stacks.set(stack, record);
    group.byProcess.set(
      process,
      model ? { ...record, frames: model.frames, nativeFrames: model.nativeFrames } : record,
    );
    if (!held) this.size++;
  }

  get all(): RecordGroup[] {
    return [...this.groups.values()].map(({ count, lastLine, timesOutlived, replaced, byProcess }) => ({
      count,
      lastLine,
      timesOutlived,
      records: [...replaced, ...byProcess.values()],
    }));
  }

  private groupOf(key: string, record: LogRecord): Group {
    let group = this.groups.get(key);
    if (!group) {
      if (this.groups.size >= this.room) this.makeRoom(record.moment.advances);
      group = { count: 0, lastLine: 0, timesOutlived: 0, byProcess: new Map(), replaced: [], stacks: new Map() };
      this.groups.set(key, group);
    }
    return group;
  }

  /** Forgets groups that the run outlived, or else some from the middle: the first and the last matter most. */
  private makeRoom(advances: number): void {
    const kept = new Set(this.lastWords.values());
    const entries = [...this.groups].filter(([, group]) => !kept.has(group));
    this.room = MOST_GROUPS + kept.size;
    if (entries.length < MOST_GROUPS) return;
    const isOutlived = ([, { byProcess }]: [string, Group]): boolean =>
      [...byProcess.values()].every(({ moment }) => moment.advances < advances - 1);
    const outlived = entries.filter(isOutlived);
    if (outlived.length === 0) this.crowdedAt = advances;
    const forgettable = outlived.length > 0 ? outlived : entries.slice(MOST_GROUPS / 2);
    for (const [key, { byProcess, count }] of forgettable.slice(0, FORGOTTEN_AT_ONCE)) {
      this.groups.delete(key);
      this.size -= byProcess.size;
      this.dropped += count;
    }
  }
}
