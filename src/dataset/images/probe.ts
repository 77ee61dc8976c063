import { type ByteSource, openFileSource } from "../../text/byte-source.js";
import { Unsupported, wholeOf } from "../files.js";
import { readBmp } from "./bmp.js";
import { formatOf, HEAD_BYTES } from "./content.js";
import { isSideways, orientationIn } from "./exif.js";
import { jpegHeader } from "./jpeg.js";
import type { Size } from "./mask.js";

/** An input image's size once upright, as OpenCV reads it. */
export interface ImageSize extends Size {
  /** Its EXIF orientation swapped the stored width and height. */
  turned: boolean;
}

function upright({ width, height }: Size, orientation = 1): ImageSize {
  return isSideways(orientation) ? { width: height, height: width, turned: true } : { width, height, turned: false };
}

function probePng(file: ByteSource, head: Buffer): ImageSize {
  const endsWell = file.size > HEAD_BYTES && file.read(file.size - 8, 4).toString("latin1") === "IEND";
  let orientation = 1;
  for (let at = 8; at + 8 <= file.size; ) {
    const frame = file.read(at, 8);
    const length = frame.readUInt32BE(0);
    const type = frame.toString("latin1", 4);
    if (type === "eXIf") orientation = orientationIn(file.read(at + 8, Math.min(length, 1 << 16)));
    if (at > 24 && (type === "IEND" || (type === "IDAT" && endsWell))) {
      return upright({ width: head.readUInt32BE(16), height: head.readUInt32BE(20) }, orientation);
    }
    at += length + 12;
  }
  throw new Error("truncated: the PNG has no end chunk");
}

async function probeOther(file: ByteSource, unsupported: Unsupported): Promise<ImageSize> {
  const { imageMeta } = await import("image-meta");
  try {
    return upright(imageMeta(file.read(0, 1 << 20)));
  } catch {
    throw unsupported;
  }
}

async function probe(path: string, file: ByteSource): Promise<ImageSize> {
  const head = file.read(0, HEAD_BYTES);
  try {
    switch (formatOf(path, head)) {
      case "PNG":
        return probePng(file, head);
      case "JPEG": {
        const header = jpegHeader(file);
        return upright(header, header.orientation);
      }
      case "BMP":
        return upright(readBmp(wholeOf(file)));
      case "TIFF":
        return upright((await (await import("./tiff.js")).openTiff(wholeOf(file)))[0]);
      case "npy":
        throw new Unsupported("an array, whose axes may be in any order");
    }
  } catch (error) {
    if (error instanceof Unsupported) return probeOther(file, error);
    throw error;
  }
}

/** Reads an image's size and makes sure that the file is not cut short, without decoding its pixels. */
export async function probeImage(path: string): Promise<ImageSize> {
  const file = openFileSource(path);
  try {
    return await probe(path, file);
  } finally {
    file.close();
  }
}

export function sizeText({ width, height }: Size): string {
  return `${width}x${height}`;
}

export function isSameSize(a: Size, b: Size): boolean {
  return a.width === b.width && a.height === b.height;
}
