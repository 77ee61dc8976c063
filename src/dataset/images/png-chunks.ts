import { deflateSync } from "node:zlib";
import { crc32 } from "@foxglove/crc";
import type { Size } from "./mask.js";

const SIGNATURE = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a]);
/** A chunk's length, type and checksum. */
const FRAME = 12;

interface PngChunks {
  /** The chunks before the pixels, by type. */
  leading: Map<string, Buffer>;
  /** The IDAT chunks, the last of which may be cut short. */
  data: Buffer[];
}

/** As strict as Pillow: it verifies the checksums of the chunks before the pixels, and of no others. */
export function readChunks(bytes: Buffer): PngChunks {
  const chunks: PngChunks = { leading: new Map(), data: [] };
  for (let at = SIGNATURE.length; at + 8 <= bytes.length; ) {
    const type = bytes.toString("latin1", at + 4, at + 8);
    const end = at + 8 + bytes.readUInt32BE(at);
    if (type === "IDAT") chunks.data.push(bytes.subarray(at + 8, end));
    else if (chunks.data.length > 0 || end + 4 > bytes.length) break;
    else if (crc32(bytes.subarray(at + 4, end)) === bytes.readUInt32BE(end)) {
      chunks.leading.set(type, bytes.subarray(at + 8, end));
    } else throw new Error(`bad checksum in the PNG's ${/^\w{4}$/.test(type) ? type : "next"} chunk`);
    at = end + 4;
  }
  if (chunks.data.length === 0) throw new Error("truncated: the PNG ends before its pixels");
  return chunks;
}

function chunk(type: string, content: Uint8Array): Buffer {
  const bytes = Buffer.alloc(content.length + FRAME);
  bytes.writeUInt32BE(content.length);
  bytes.write(type, 4, "latin1");
  bytes.set(content, 8);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

const COLOUR_TYPES = { 1: 0, 3: 2, 4: 6 };

/** An 8-bit grey, RGB or RGBA PNG of `pixels`, which run row by row with their channels side by side. */
export function encodePng({ width, height }: Size, pixels: Uint8Array, channels: 1 | 3 | 4 = 1): Buffer {
  const header = Buffer.alloc(13);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  header.set([8, COLOUR_TYPES[channels]], 8);
  const rowBytes = width * channels;
  const rows = Buffer.alloc((rowBytes + 1) * height);
  for (let y = 0; y < height; y++) rows.set(pixels.subarray(y * rowBytes, (y + 1) * rowBytes), y * (rowBytes + 1) + 1);
  return Buffer.concat([
    SIGNATURE,
    chunk("IHDR", header),
    chunk("IDAT", deflateSync(rows)),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}
