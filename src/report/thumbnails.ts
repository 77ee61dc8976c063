import { encode } from "fast-png";
import { type Mask, unpacked } from "../dataset/images/mask.js";
import { readMask } from "../dataset/images/read-mask.js";
import { castValue, standingOf, VOID } from "../dataset/masks/labels.js";
import type { MaskSpec } from "../dataset/spec.js";
import type { Basis } from "../proof/proof.js";
import { counted } from "../text/words.js";
import type { Thumbnail } from "./result.js";

type Offends = (spec: MaskSpec, value: number) => boolean;

const MOST_THUMBNAILS = 8;
const LONGEST_SIDE = 256;
const RINGED_BELOW = 0.005;
const MARK = [255, 45, 85];

/** For each rule about single masks, the values that it objects to. */
const OFFENCES: Record<string, Offends> = {
  "mask-value-out-of-range": (spec, value): boolean => standingOf(spec, value) === "invalid",
  "mask-value-wraps": (spec, value): boolean => castValue(spec, value) !== value,
  "mask-not-labels": (_, value): boolean => !Number.isInteger(value),
  "mask-only-0-and-255": (_, value): boolean => value === VOID,
  "mask-has-channels": (): boolean => false,
};

/** Classes are slate greys that differ between neighbouring ids, so that only the mark has a colour. */
function colourOf(value: number, { channels }: Mask): number[] {
  if (channels >= 3) return unpacked(value, 3);
  const light = 34 + (((Math.abs(Math.trunc(value)) || 0) * 53) % 170);
  return [light, light + 6, light + 18];
}

/** Any offending pixel marks the whole of the thumbnail's pixel that it falls in. */
function draw(mask: Mask, offends: (value: number) => boolean): Omit<Thumbnail, "file"> {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(mask.width, mask.height));
  const [width, height] = [Math.ceil(mask.width * scale), Math.ceil(mask.height * scale)];
  const data = new Uint8Array(width * height * 3);
  const marked = new Uint8Array(width * height);
  let offending = 0;
  mask.eachRun((value, length, x, y, step) => {
    const isOffending = offends(value);
    const colour = isOffending ? MARK : colourOf(value, mask);
    const row = Math.floor(y * scale) * width;
    if (isOffending) offending += length;
    for (let at = row + Math.floor(x * scale); at <= row + (x + (length - 1) * step) * scale; at++) {
      if (!marked[at]) data.set(colour, at * 3);
      if (isOffending) marked[at] = 1;
    }
  });
  const first = marked.indexOf(1);
  const isFaint = first >= 0 && offending < mask.width * mask.height * RINGED_BELOW;
  return {
    caption: `${mask.width}×${mask.height}${offending > 0 ? `, ${counted(offending, "pixel")} marked` : ""}`,
    width,
    height,
    png: Buffer.from(encode({ width, height, data, channels: 3 })).toString("base64"),
    ring: isFaint ? { x: first % width, y: Math.floor(first / width) } : null,
  };
}

/** The first few masks that the findings name. One that can no longer be read is left out. */
export async function thumbnailsOf(scans: Basis["scans"]): Promise<Thumbnail[]> {
  const wanted = scans.flatMap(({ spec, result }) =>
    result.findings.flatMap(({ rule, examples }) => {
      const offends = OFFENCES[rule];
      return offends && spec.kind === "masks" ? examples.map((example) => ({ ...example, spec, offends })) : [];
    }),
  );
  const thumbnails: Thumbnail[] = [];
  for (const { file, detail, spec, offends } of wanted.slice(0, MOST_THUMBNAILS)) {
    const drawn = await readMask(file)
      .then((mask) => draw(mask, (value) => offends(spec, value)))
      .catch(() => null);
    if (drawn) thumbnails.push({ ...drawn, file, caption: [detail, drawn.caption].filter(Boolean).join("; ") });
  }
  return thumbnails;
}
