import { Unsupported } from "../files.js";
import { type Mask, runsOf } from "./mask.js";

interface NpyArray {
  shape: number[];
  /** Such as "u1" or "f4". */
  type: string;
  fortranOrder: boolean;
  /** By position in the file. */
  elementAt(index: number): number;
}

const MOST_CHANNELS = 4;

const ARRAY_TYPES: Record<string, new (buffer: ArrayBuffer) => ArrayLike<number | bigint>> = {
  b1: Uint8Array,
  u1: Uint8Array,
  i1: Int8Array,
  u2: Uint16Array,
  i2: Int16Array,
  u4: Uint32Array,
  i4: Int32Array,
  u8: BigUint64Array,
  i8: BigInt64Array,
  f4: Float32Array,
  f8: Float64Array,
};

function product(numbers: readonly number[]): number {
  return numbers.reduce((total, value) => total * value, 1);
}

export function readArray(bytes: Buffer): NpyArray {
  if (bytes.length < 12) throw new Error("truncated: the array ends in its header");
  const start = bytes[6] === 1 ? 10 + bytes.readUInt16LE(8) : 12 + bytes.readUInt32LE(8);
  const header = bytes.toString("latin1", 0, Math.min(start, 1 << 16));
  const shape = /'shape':\s*\(([^)]*)\)/.exec(header)?.[1];
  if (shape === undefined) throw new Error("the array's header is not valid");
  const [, order, type = ""] = /'descr':\s*'([<>|=])(\w\d+)'/.exec(header) ?? [];
  const ArrayType = ARRAY_TYPES[type];
  if (!ArrayType) throw new Unsupported("an array of an unusual type");
  const lengths = (shape.match(/\d+/g) ?? []).map(Number);
  const width = Number(type.slice(1));
  const end = start + product(lengths) * width;
  if (end > bytes.length) throw new Error("truncated: the array ends early");
  const data = new Uint8Array(bytes.subarray(start, end));
  if (order === ">") for (let at = 0; at < data.length; at += width) data.subarray(at, at + width).reverse();
  const elements = new ArrayType(data.buffer);
  return {
    shape: lengths,
    type,
    fortranOrder: /'fortran_order':\s*True/.test(header),
    elementAt: (index: number): number => Number(elements[index]),
  };
}

/** A short last axis holds channels. The slices of a volume are laid one below the other. */
export function readNpy(bytes: Buffer): Mask {
  const { shape, type, fortranOrder, elementAt } = readArray(bytes);
  if (product(shape) === 0) throw new Error("the array is empty");
  const axes = shape.length > 2 ? shape.filter((length) => length > 1) : [...shape];
  const channels = axes.length === 3 && (axes[2] as number) <= MOST_CHANNELS ? (axes[2] as number) : 1;
  const rowAxes = axes.slice(0, channels === 1 ? -1 : -2);
  const size = { width: axes[rowAxes.length] ?? 1, height: product(rowAxes) };
  const { width } = size;
  const fortranRow = (y: number): number =>
    rowAxes.reduceRight(
      (row, length, axis) => row * length + (Math.floor(y / product(rowAxes.slice(axis + 1))) % length),
      0,
    );
  const rows = fortranOrder ? Array.from({ length: size.height }, (_, y) => fortranRow(y)) : [];
  const indexOf = (x: number, y: number, channel: number): number =>
    fortranOrder ? (rows[y] as number) + size.height * (x + width * channel) : (y * width + x) * channels + channel;
  const colourAt = (x: number, y: number): number => {
    let colour = 0;
    for (let channel = 0; channel < channels; channel++) {
      colour |= (elementAt(indexOf(x, y, channel)) & 255) << (channel * 8);
    }
    return colour;
  };
  const valueAt = (x: number, y: number): number => elementAt(indexOf(x, y, 0));
  const isColour = channels > 2 && type === "u1";
  const planes = axes.length === 2 || isColour ? {} : { shape: axes };
  return { format: "npy", ...size, channels, ...planes, eachRun: runsOf(size, channels === 1 ? valueAt : colourAt) };
}
