export interface Size {
  width: number;
  height: number;
}

/** `length` pixels of one value on row `y`, from `x` on and `step` apart. Only interlacing makes `step` exceed 1. */
export type RunVisitor = (value: number, length: number, x: number, y: number, step: number) => void;

/** A label image with the values that `numpy.array(PIL.Image.open(path))` would hold. */
export interface Mask extends Size {
  format: "PNG" | "TIFF" | "BMP" | "JPEG" | "npy";
  /** With more than one, a value packs a byte for each channel, the first channel lowest. */
  channels: number;
  /** Packed colours, where the values are indices. */
  palette?: number[];
  /** One bit for each pixel and no palette, which Pillow reads as 0 and 1 but OpenCV as 0 and 255. */
  bilevel?: boolean;
  /** For an array that is no single plane. The slices of a volume are laid one below the other. */
  shape?: number[];
  /** What the file holds beyond these values, as a noun: "16 bits in each colour channel". */
  leavesOut?: string;
  /** For an animated PNG, of whose frames these are the first one's values. */
  frames?: number;
  /** Throws where the pixels turn out to be damaged. */
  eachRun(visit: RunVisitor): void;
}

/** The runs of an image whose pixels can be read one by one. */
export function runsOf({ width, height }: Size, pixelAt: (x: number, y: number) => number): Mask["eachRun"] {
  return (visit: RunVisitor): void => {
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; ) {
        const start = x;
        const value = pixelAt(x++, y);
        while (x < width && pixelAt(x, y) === value) x++;
        visit(value, x - start, start, y, 1);
      }
    }
  };
}

/** Packs `channels` bytes that lie `spacing` apart. */
export function packed(bytes: ArrayLike<number>, at: number, channels: number, spacing = 1): number {
  let value = 0;
  for (let channel = 0; channel < channels; channel++) {
    value |= ((bytes[at + channel * spacing] as number) & 255) << (channel * 8);
  }
  return value;
}

export function unpacked(value: number, channels: number): number[] {
  return Array.from({ length: channels }, (_, channel) => (value >>> (channel * 8)) & 255);
}

/** Fills `pixels`, row by row, with what `convert` makes of each value. */
export function paint<Pixels extends Uint8Array | Float64Array>(
  mask: Mask,
  pixels: Pixels,
  convert: (value: number) => number = (value: number): number => value,
): Pixels {
  mask.eachRun((value, length, x, y, step) => {
    const start = y * mask.width + x;
    const converted = convert(value);
    if (step === 1) pixels.fill(converted, start, start + length);
    else for (let index = 0; index < length; index++) pixels[start + index * step] = converted;
  });
  return pixels;
}

export interface Occurrence {
  value: number;
  pixels: number;
  /** One pixel that holds the value. */
  x: number;
  y: number;
}

/** A photograph has more values than any label image, and counting them all would cost much memory. */
const MOST_VALUES = 65_536;

/** How often each value occurs, lowest first. Null where there are too many different ones for labels. */
export function census(mask: Mask): Occurrence[] | null {
  const all = new Map<number, Occurrence>();
  const bytes = new Array<Occurrence | undefined>(256).fill(undefined);
  mask.eachRun((value, pixels, x, y) => {
    const isByte = (value & 255) === value;
    const known = isByte ? bytes[value] : all.get(value);
    if (known) known.pixels += pixels;
    else if (all.size <= MOST_VALUES) {
      const occurrence = { value, pixels, x, y };
      all.set(value, occurrence);
      if (isByte) bytes[value] = occurrence;
    }
  });
  return all.size > MOST_VALUES ? null : [...all.values()].sort((a, b) => a.value - b.value);
}

/** The height of one slice of a volume. Undefined for a single plane. */
export function sliceHeight({ shape, channels }: Mask): number | undefined {
  return shape && channels === 1 && shape.length > 2 ? shape.at(-2) : undefined;
}
