import { isUtf8 } from "node:buffer";
import { type BigIntStats, type Dirent, existsSync, opendirSync, realpathSync, statSync } from "node:fs";
import { sep } from "node:path";
import { fileError, InputError, reasonFor } from "../errors.js";
import { formatByName, isMlflowRun } from "../histories/formats.js";
import { decodeLine } from "../text/encoding.js";
import { counted } from "../text/words.js";
import type { Collection } from "./collection.js";
import { MOST_FOLDERS, tooMany } from "./limits.js";
import { byName, isToolFolder, kindOfName } from "./names.js";
import type { LogSource } from "./source.js";

// When to take a folder for a dataset. docs/inputs.md lists these.
const ENTRIES_WITHOUT_LOG = { named: 200_000, below: 10_000 };
const FILES_WITHOUT_LOG = 200;
const SIBLINGS_WITHOUT_LOG = 50;

/** A file name need not be UTF-8, so paths are walked as Latin-1 strings, in which a character is a byte. */
type BytePath = string;

function bytesOf(path: BytePath): Buffer {
  return Buffer.from(path, "latin1");
}

function nameOf(path: BytePath): string {
  return decodeLine(bytesOf(path));
}

export function fileSource(path: Buffer, stats: BigIntStats, root: string): LogSource {
  const origin = { kind: "file" as const, path: isUtf8(path) ? path.toString() : path };
  return { name: decodeLine(path), size: Number(stats.size), modified: Number(stats.mtimeMs), root, origin };
}

/** Finds the logs below one folder. */
export class Walk {
  private readonly links: BytePath[] = [];
  private folders = 0;

  constructor(
    private readonly root: string,
    private readonly found: Collection,
  ) {}

  async run(): Promise<void> {
    const start = Buffer.from(this.root).toString("latin1");
    await this.folder(start, ENTRIES_WITHOUT_LOG.named).catch((error) => {
      throw fileError(this.root, error);
    });
    // Links come last, so that a file goes by its own name. Following one can add more to the list.
    const realRoot = realpathSync.native(this.root, "latin1") + sep;
    for (const link of this.links) await this.guarded(link, () => this.follow(link, realRoot));
  }

  private async follow(link: BytePath, realRoot: BytePath): Promise<boolean> {
    const target = realpathSync.native(bytesOf(link), "latin1");
    // A link to a parent would bring in every other run.
    if (realRoot.startsWith(target.endsWith(sep) ? target : target + sep)) return false;
    return statSync(bytesOf(link)).isDirectory() ? this.subfolder(link) : this.file(link);
  }

  private async guarded(path: BytePath, visit: () => Promise<boolean>): Promise<boolean> {
    try {
      return await visit();
    } catch (error) {
      if (error instanceof InputError) throw error;
      this.found.skip(nameOf(path), reasonFor(error));
      return false;
    }
  }

  private async subfolder(path: BytePath): Promise<boolean> {
    if (++this.folders > MOST_FOLDERS) throw new InputError(`${this.root}: ${tooMany(MOST_FOLDERS, "folders")}`);
    const isEnvironment = ["pyvenv.cfg", "conda-meta"].some((mark) => existsSync(bytesOf(path + sep + mark)));
    if (isEnvironment || !this.found.isNew(statSync(bytesOf(path), { bigint: true }))) return false;
    return this.folder(path, ENTRIES_WITHOUT_LOG.below);
  }

  /** Like the other visits, returns whether it came upon a run's output. */
  private async folder(path: BytePath, mostMisses: number): Promise<boolean> {
    const prefix = path.endsWith(sep) || path.endsWith("/") ? path : path + sep;
    const listed = this.list(path, mostMisses).sort((a, b) => byName(a.name, b.name));
    const isTracked = listed.some(({ name }) => name === "metrics") && isMlflowRun(nameOf(path));
    if (isTracked) this.found.histories.push({ file: nameOf(path), format: "mlflow", root: this.root });
    // MLflow keeps each parameter in a file, which may be named log_level.
    const entries = isTracked ? listed.filter(({ name }) => name === "artifacts") : listed;
    const paths = (wanted: (entry: Dirent) => boolean): BytePath[] =>
      entries.filter(wanted).map(({ name }) => prefix + name);
    const isLinked = (entry: Dirent): boolean => entry.isSymbolicLink();
    const files = paths((entry) => !entry.isDirectory() && !isLinked(entry));
    const subfolders = paths((entry) => entry.isDirectory() && !isToolFolder(entry.name));
    for (const link of paths(isLinked).filter(this.fewUnsureLinks(path))) this.links.push(link);
    const inFiles = await this.visitAlike(path, files, FILES_WITHOUT_LOG, "file", (file) => this.file(file));
    const below = await this.visitAlike(path, subfolders, SIBLINGS_WITHOUT_LOG, "folder", (sub) => this.subfolder(sub));
    return isTracked || inFiles || below;
  }

  /** A filter for the links of one folder, which in a dataset can be as many as its files. */
  private fewUnsureLinks(folder: BytePath): (link: BytePath) => boolean {
    let unsure = 0;
    return (link): boolean => {
      if (kindOfName(fileNameIn(link)) === "log" || ++unsure <= FILES_WITHOUT_LOG) return true;
      if (unsure === FILES_WITHOUT_LOG + 1) this.found.skip(nameOf(folder), "holds many links; not all were followed");
      return false;
    };
  }

  /** Visits paths, but gives up on those that differ only in their numbers once many of them have led to nothing. */
  private async visitAlike(
    folder: BytePath,
    paths: BytePath[],
    mostMisses: number,
    noun: string,
    visit: (path: BytePath) => Promise<boolean>,
  ): Promise<boolean> {
    const misses = new Map<string, number>();
    let [anyFound, allMisses, passedOver] = [false, 0, 0];
    for (const path of paths) {
      const shape = fileNameIn(path).replace(/[\da-f]{8,}|\d+/g, "0");
      const missed = misses.get(shape) ?? 0;
      const looksLikeData = missed >= mostMisses || (missed >= 0 && allMisses >= 10 * mostMisses);
      if (looksLikeData && kindOfName(fileNameIn(path)) !== "log") passedOver++;
      else if (await this.guarded(path, () => visit(path))) {
        anyFound = true;
        misses.set(shape, Number.NEGATIVE_INFINITY);
      } else {
        allMisses++;
        misses.set(shape, missed + 1);
      }
    }
    if (passedOver > 0) this.found.skip(nameOf(folder), `looks like data; ${counted(passedOver, noun)} not opened`);
    return anyFound;
  }

  /** The entries worth a closer look. */
  private list(path: BytePath, mostMisses: number): Dirent[] {
    const entries: Dirent[] = [];
    const listing = opendirSync(bytesOf(path), { encoding: "latin1", bufferSize: 512 });
    try {
      for (let entry = listing.readSync(), sinceLog = 0; entry; entry = listing.readSync()) {
        const kind = kindOfName(entry.name);
        if (kind !== "other" || entry.isDirectory() || formatByName(entry.name)) entries.push(entry);
        sinceLog = kind === "log" && entry.isFile() ? 0 : sinceLog + 1;
        if (sinceLog < mostMisses && entries.length < ENTRIES_WITHOUT_LOG.named) continue;
        this.found.skip(nameOf(path), "looks like data; not listed to its end");
        break;
      }
    } finally {
      listing.closeSync();
    }
    return entries;
  }

  private async file(path: BytePath): Promise<boolean> {
    const stats = statSync(bytesOf(path), { bigint: true });
    const kind = kindOfName(fileNameIn(path));
    if (kind === "archive") this.found.skip(nameOf(path), "is an archive; name it to have it read");
    // Opening a pipe that nobody writes to would wait for ever.
    else if (!stats.isFile()) this.found.skip(nameOf(path), "is a pipe, a socket or a device");
    else if (this.found.isNew(stats)) {
      const source = fileSource(bytesOf(path), stats, this.root);
      return this.found.addIfHistory(source) || this.found.consider(source, kind);
    }
    return false;
  }
}

function fileNameIn(path: BytePath): string {
  return path.slice(path.lastIndexOf(sep) + 1);
}
