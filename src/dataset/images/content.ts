import { extensionOf, Unsupported } from "../files.js";
import type { Mask } from "./mask.js";

/** Enough of a file's start to tell its format. */
export const HEAD_BYTES = 64;

const READABLE: [Mask["format"], string[]][] = [
  ["PNG", ["\x89PNG\r\n\x1a\n"]],
  ["JPEG", ["\xff\xd8\xff"]],
  ["TIFF", ["II*\0", "MM\0*", "II+\0", "MM\0+"]],
  ["BMP", ["BM"]],
  ["npy", ["\x93NUMPY"]],
];

const OTHER_IMAGES: [string, RegExp][] = [
  ["GIF", /^GIF8/],
  ["WebP", /^RIFF....WEBP/s],
  ["AVIF or HEIF", /^....ftyp/s],
  ["JPEG 2000", /^....jP {2}|^\xffO\xffQ/s],
  ["PNM", /^P[1-7fF]\s/],
];

const IMPOSTORS: [string, RegExp][] = [
  ["a Git LFS pointer: run git lfs pull", /^version https:\/\/git-lfs/],
  ["a web page, not an image", /^\s*<(?:!doctype html|html)/i],
];

const READABLE_EXTENSIONS = new Set(["png", "jpg", "jpeg", "tif", "tiff", "bmp", "npy"]);

/** The format by content, as Pillow and OpenCV go. Throws Unsupported for others, and Error for what is no image. */
export function formatOf(path: string, head: Buffer): Mask["format"] {
  if (head.length === 0) throw new Error("the file is empty");
  const text = head.toString("latin1", 0, HEAD_BYTES);
  const readable = READABLE.find(([, starts]) => starts.some((start) => text.startsWith(start)));
  if (readable) return readable[0];
  const impostor = IMPOSTORS.find(([, pattern]) => pattern.test(text));
  if (impostor) throw new Error(impostor[0]);
  const other = OTHER_IMAGES.find(([, pattern]) => pattern.test(text));
  if (other) throw new Unsupported(`${other[0]} format`);
  const extension = extensionOf(path);
  if (READABLE_EXTENSIONS.has(extension)) throw new Error("the content is in no known image format");
  throw new Unsupported(extension ? `.${extension} format` : "unknown format");
}

/** Listed so that they are reported as not checked. */
const UNREAD_PICTURES = /\.(?:gif|webp|p[bgpn]m|jp2|avif|exr|tga|npz|nii|nii\.gz|mha|mhd|nrrd|dcm|mat|h5|hdf5)$/i;

/** Whether the name is that of an image or an array. */
export function isPictureName(name: string): boolean {
  return READABLE_EXTENSIONS.has(extensionOf(name)) || UNREAD_PICTURES.test(name);
}
