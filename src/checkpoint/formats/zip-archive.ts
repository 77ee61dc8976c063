import { pipeline, Readable } from "node:stream";
import { createInflateRaw } from "node:zlib";
import { crc32Final, crc32Init, crc32Update } from "@foxglove/crc";
import yauzl from "yauzl";
import { InputError, reasonFor } from "../../errors.js";
import { type ByteSource, chunksOf, slice } from "../../text/byte-source.js";
import { sized } from "../../text/sizes.js";
import { Damage } from "../contents.js";

export interface ZipMember {
  name: string;
  /** The bytes as they lie in the archive. */
  stored: ByteSource;
  size: number;
  deflated: boolean;
  crc: number;
}

/** Lets yauzl read an archive that is only a part of a file, as those inside a .distcp are. */
class SourceReader extends yauzl.RandomAccessReader {
  constructor(private readonly source: ByteSource) {
    super();
  }

  override read(
    buffer: Buffer,
    offset: number,
    length: number,
    position: number,
    done: (error: Error | null) => void,
  ): void {
    let failure: Error | null = null;
    try {
      if (this.source.read(position, length).copy(buffer, offset) < length) throw new Error("unexpected end of file");
    } catch (error) {
      failure = error as Error;
    }
    queueMicrotask(() => done(failure));
  }
}

function damageFrom(error: unknown, source: ByteSource): unknown {
  if (error instanceof InputError) return error;
  if (/end of central directory record signature not found/i.test(reasonFor(error))) {
    return new Damage(
      "checkpoint-truncated",
      `ends after ${sized(source.size)}, before the index that closes a zip archive`,
    );
  }
  return new Damage("checkpoint-malformed", `has a damaged zip index (${reasonFor(error)})`);
}

export async function zipMembers(source: ByteSource): Promise<ZipMember[]> {
  const members: ZipMember[] = [];
  try {
    // PyTorch names the members after the file, whatever its name, so they need not pass as safe paths.
    const archive = await yauzl.fromRandomAccessReaderPromise(new SourceReader(source), source.size, {
      decodeStrings: false,
    });
    for await (const entry of archive.eachEntry()) {
      if (!entry.canDecodeFileData()) throw new Error("a member is encrypted or compressed in an unknown way");
      const { fileDataStart } = await archive.readLocalFileHeaderPromise(entry, { minimal: true });
      members.push({
        name: entry.fileNameRaw.toString(),
        stored: slice(source, fileDataStart, entry.compressedSize),
        size: entry.uncompressedSize,
        deflated: entry.compressionMethod !== 0,
        crc: entry.crc32,
      });
    }
  } catch (error) {
    throw damageFrom(error, source);
  }
  return members;
}

function* copiesOf(source: ByteSource): Generator<Buffer> {
  for (const chunk of chunksOf(source)) yield Buffer.from(chunk);
}

/** Hands a member's content to `take` piece by piece, and says whether it matches its checksum. */
export async function readMember(member: ZipMember, take: (chunk: Buffer) => void): Promise<boolean> {
  const { stored, deflated, size } = member;
  // A failure in the pipeline destroys its last stream, and so ends the loop below.
  const chunks = deflated ? pipeline(Readable.from(copiesOf(stored)), createInflateRaw(), () => {}) : chunksOf(stored);
  let crc = crc32Init();
  let length = 0;
  try {
    for await (const chunk of chunks) {
      length += chunk.length;
      if (length > size) return false;
      crc = crc32Update(crc, chunk);
      take(chunk);
    }
  } catch (error) {
    if (error instanceof Error && "errno" in error) return false;
    throw error;
  }
  // torch.serialization.set_crc32_options(False) writes 0.
  return length === size && (crc32Final(crc) === member.crc || member.crc === 0);
}
