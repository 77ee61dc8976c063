import { existsSync, readdirSync, statSync } from "node:fs";
import { basename } from "node:path";
import { fileError, InputError } from "../errors.js";
import { Collection, isDump, probe } from "./collection.js";
import { rereadableSource } from "./rereadable.js";
import { nameBeforeRotation, withRotationsJoined } from "./rotation.js";
import { EMPTY, type FoundLogs, type LogSource, memorySource, NotALog } from "./source.js";
import { Spool } from "./spool.js";
import { unpackedOrRefused } from "./unpacked.js";
import { fileSource, Walk } from "./walk.js";

/** Node replaces the bytes of an argument that are not UTF-8, so such a file has to be looked up in its folder. */
function realBytes(path: string): Buffer {
  if (!basename(path).includes("\ufffd") || existsSync(path)) return Buffer.from(path);
  const folder = path.slice(0, -basename(path).length);
  const [match, another] = readdirSync(folder || ".", "buffer").filter((name) => `${name}` === basename(path));
  return match && !another ? Buffer.concat([Buffer.from(folder), match]) : Buffer.from(path);
}

function pipeSource(root: string, path: string | null): LogSource {
  return { name: path ?? "stdin", size: null, modified: null, root, origin: { kind: "pipe", path } };
}

async function addFile(source: LogSource, found: Collection, paths: readonly string[]): Promise<void> {
  if (found.addIfHistory(source)) return;
  const content = await probe(source);
  // A shell pattern such as wandb/* names them too.
  if (paths.length > 1 && found.setsAsideToolLog(source, content)) return;
  if (!(content instanceof NotALog)) await found.addUnpacked(source, content);
  else if (isDump(source.name, content)) found.others.push(source.name);
  else if (content.form === "zip" || content.form === "tar") {
    await (await import("./archives.js")).searchArchive(source, content.form, found);
  } else if (content.message === EMPTY && paths.length > 1) {
    found.skip(source.name, EMPTY);
  } else throw content;
}

async function addPath(path: string, found: Collection, paths: readonly string[]): Promise<void> {
  if (path === "-" || path === "/dev/stdin") {
    if (found.isNew({ dev: -1n, ino: -1n })) found.add(pipeSource(path, null));
    return;
  }
  const bytes = realBytes(path);
  const stats = statSync(bytes, { bigint: true });
  if (!found.isNew(stats)) return;
  if (stats.isFIFO()) found.add(pipeSource(path, path));
  else if (stats.isFile()) await addFile(fileSource(bytes, stats, path), found, paths);
  else if (stats.isDirectory()) await new Walk(path, found).run();
  else throw new NotALog(path === "/dev/null" ? EMPTY : "is a device or a socket, not a log");
}

/** Only reading shows whether a pipe carries an export. One that is not the only log cannot wait half read. */
async function openPipes(found: Collection): Promise<void> {
  const { logs, spool } = found;
  for (const pipe of logs.filter(({ origin }) => origin.kind === "pipe")) {
    const source = logs.length > 1 ? await rereadableSource(pipe, spool) : pipe;
    logs.splice(logs.indexOf(pipe), 1, ...(await unpackedOrRefused(source, spool)));
  }
}

function nothingFound(paths: readonly string[], found: Collection): InputError {
  const skipped = [...found.skipped, ...found.toolLogs];
  const [first] = skipped;
  const more = skipped.length > 1 ? `, and ${skipped.length - 1} more were skipped` : "";
  return new InputError(`${paths.join(", ")}: no logs found${first ? ` (${first.file}: ${first.reason}${more})` : ""}`);
}

/**
 * Finds the logs in files, folders and archives; "-" is standard input. Throws InputError for a named file that is no
 * log, and if there is nothing to read at all.
 */
export async function findLogs(paths: readonly string[], { withHistories = true } = {}): Promise<FoundLogs> {
  const found = new Collection(withHistories);
  const close = (): void => found.spool.close();
  try {
    for (const path of paths) {
      await addPath(path, found, paths).catch((error) => {
        throw fileError(path, error);
      });
    }
    if (found.logs.length === 0) for (const notebook of found.notebooks) found.add(notebook);
    else for (const { name } of found.notebooks) found.skip(name, "is a notebook beside logs; name it to have it read");
    await openPipes(found);
    if (found.logs.length + found.others.length + found.histories.length === 0) throw nothingFound(paths, found);
  } catch (error) {
    close();
    throw error;
  }
  const empty = new Set(found.skipped.filter(({ reason }) => reason === EMPTY).map(({ file }) => file));
  // A file that has only just been rotated is empty, but its rank is not silent.
  const rotated = new Set(found.logs.map(({ name }) => nameBeforeRotation(name)));
  const skipped = found.skipped.filter(({ file }) => !(empty.has(file) && rotated.has(file)));
  return {
    logs: withRotationsJoined(found.logs, empty),
    skipped,
    others: found.others,
    histories: found.histories,
    close,
  };
}

/** The same for a log that is already in memory. */
export async function findLogsIn(content: string | Uint8Array): Promise<FoundLogs> {
  const spool = new Spool();
  const close = (): void => spool.close();
  try {
    return { logs: await unpackedOrRefused(memorySource(content), spool), skipped: [], others: [], close };
  } catch (error) {
    close();
    throw error;
  }
}
