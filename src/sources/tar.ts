import { setImmediate } from "node:timers/promises";
import { type Extract, extract } from "tar-stream";
import { InputError } from "../errors.js";
import type { Member, MemberFilter } from "./members.js";
import { plainBytes } from "./read.js";
import { type Chunks, type LogSource, NotALog } from "./source.js";
import type { Spool } from "./spool.js";

/** Returns the error that stopped the parser, if one did. */
async function feed(tar: Extract, chunks: Chunks): Promise<unknown> {
  let failure: unknown;
  let wake = (): void => {};
  tar.on("error", (error) => {
    failure = error;
  });
  tar.on("drain", () => wake());
  const closed = new Promise<void>((resolve) => tar.on("close", resolve)).then(() => wake());
  for await (const chunk of chunks) {
    if (tar.destroyed) break;
    await new Promise<void>((resolve) => {
      wake = resolve;
      if (tar.write(Buffer.from(chunk))) resolve();
    });
  }
  // Ending a cut archive discards whatever of its last member has not been handed over yet.
  await setImmediate();
  tar.end(undefined);
  await closed;
  return failure;
}

/** A tar has no index, so it is unpacked once, and the members that may be logs are copied to the spool. */
export async function tarMembers(
  archive: LogSource,
  wanted: MemberFilter,
  skip: (path: string, reason: string) => void,
  spool: Spool,
): Promise<Member[]> {
  const tar = extract();
  const copies: { path: string; modified: number; start: number }[] = [];
  const guarded = (work: () => void): void => {
    try {
      work();
    } catch (error) {
      tar.destroy(error as Error);
    }
  };
  tar.on("entry", ({ name, type, mtime }, content, next) =>
    guarded(() => {
      const keep = type === "file" && wanted(name);
      if (keep) copies.push({ path: name, modified: mtime.getTime(), start: spool.size });
      content.on("data", (bytes) => keep && guarded(() => spool.append(bytes as Buffer)));
      content.on("end", () => next());
    }),
  );
  const notes: string[] = [];
  const failure = await feed(tar, await plainBytes(archive.origin, notes));
  if (failure instanceof InputError || failure instanceof NotALog) throw failure;
  if (failure || notes.length > 0) skip("", "is cut short or damaged; read as far as it goes");
  return copies.map(({ start, ...member }, index) => {
    const size = (copies[index + 1]?.start ?? spool.size) - start;
    return { ...member, size, origin: spool.range(start, size) };
  });
}
