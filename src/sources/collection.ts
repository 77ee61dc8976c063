import { basename } from "node:path";
import { InputError, reasonFor } from "../errors.js";
import { type HistoryFile, historyFormatOf } from "../histories/formats.js";
import { MOST_LOGS, tooMany } from "./limits.js";
import { isNamedLikeDump, type NameKind } from "./names.js";
import { type OpenLog, openLog } from "./read.js";
import { type Likelihood, readsLikeLog } from "./sniff.js";
import { EMPTY, type LogSource, NotALog, type SkippedFile } from "./source.js";
import { Spool } from "./spool.js";
import { whyLeftOut } from "./tool-logs.js";
import { unpacked } from "./unpacked.js";

export type Start = Pick<OpenLog, "head" | "wrapped" | "exported">;

/** Looks at a file's first bytes. Returns why it cannot be read, or else how it starts. */
export async function probe({ origin }: LogSource): Promise<NotALog | Start> {
  try {
    const log = await openLog(origin, []);
    try {
      // Only reading a notebook shows whether it has any output.
      if (log.wrapped) for await (const _ of log.text) break;
    } finally {
      await log.close();
    }
    return log;
  } catch (error) {
    return error instanceof NotALog ? error : new NotALog(reasonFor(error));
  }
}

export function isDump(name: string, { form }: NotALog): boolean {
  return form === "dump" || (form === "pickle" && isNamedLikeDump(basename(name)));
}

async function likelihoodOfLog(kind: NameKind, { head, wrapped, exported }: Start): Promise<Likelihood> {
  if (kind === "log" || wrapped) return "sure";
  const byRecords = exported && (await import("./exports/recognise.js")).likelihoodOfExport(exported);
  if (kind !== "unsure") return byRecords ?? "none";
  return byRecords === "sure" || readsLikeLog(head) ? "sure" : "possible";
}

/** What has been found so far. */
export class Collection {
  readonly logs: LogSource[] = [];
  readonly skipped: SkippedFile[] = [];
  readonly others: string[] = [];
  readonly histories: HistoryFile[] = [];
  readonly spool = new Spool();
  /** Notebooks beside logs are mostly tutorials with old errors in them, so they wait for the end of the search. */
  readonly notebooks: LogSource[] = [];
  /** They are mentioned only if nothing else is found. */
  readonly toolLogs: SkippedFile[] = [];
  private readonly seen = new Set<string>();

  /** Without histories, those that are text count as any other file. */
  constructor(private readonly withHistories = true) {}

  /** False for a file or folder that another name has already led to. */
  isNew({ dev, ino }: { dev: bigint; ino: bigint }): boolean {
    // Some network and FUSE file systems give every file the inode 0.
    return ino === 0n || this.seen.size < this.seen.add(`${dev}:${ino}`).size;
  }

  add(log: LogSource): void {
    if (this.logs.length === MOST_LOGS) throw new InputError(`${log.root}: ${tooMany(MOST_LOGS, "logs")}`);
    this.logs.push(log);
  }

  /** Adds a log, or the streams of an export. */
  async addUnpacked(source: LogSource, { exported }: Start): Promise<void> {
    for (const log of exported ? await unpacked(source, this.spool) : [source]) this.add(log);
  }

  /** Returns whether the file is one. */
  addIfHistory({ origin, root }: LogSource): boolean {
    const file = origin.kind === "file" && typeof origin.path === "string" ? origin.path : "";
    const format = this.withHistories ? historyFormatOf(file) : undefined;
    if (format) this.histories.push({ file, format, root });
    return format !== undefined;
  }

  skip(file: string, reason: string): void {
    this.skipped.push({ file, reason });
  }

  setsAsideToolLog({ name }: LogSource, content: NotALog | Start): boolean {
    const reason = whyLeftOut(name, content instanceof NotALog ? "" : content.head);
    if (reason) this.toolLogs.push({ file: name, reason });
    return reason !== undefined;
  }

  /** Judges a file that was found in a folder or an archive. Returns whether it belongs to a run's output. */
  async consider(source: LogSource, kind: NameKind): Promise<boolean> {
    const content = await probe(source);
    if (this.setsAsideToolLog(source, content)) return false;
    if (content instanceof NotALog) return this.reject(source, kind, content);
    const likelihood = await likelihoodOfLog(kind, content);
    if (kind === "notebook") this.notebooks.push(source);
    else if (likelihood === "sure") await this.addUnpacked(source, content);
    else if (likelihood === "possible") this.skip(source.name, "does not look like a log; name it to have it read");
    return kind === "notebook" || likelihood === "sure";
  }

  private reject({ name, origin }: LogSource, kind: NameKind, refusal: NotALog): boolean {
    if (!isDump(name, refusal)) {
      if (kind === "log" || (kind === "unsure" && refusal.message !== EMPTY)) this.skip(name, refusal.message);
      return kind === "log";
    }
    if (origin.kind === "file" && origin.start === undefined) this.others.push(name);
    else this.skip(name, "is a flight-recorder dump; unpack the archive to have it read");
    return true;
  }
}
