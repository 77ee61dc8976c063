// Two passes: the first finds every reason to refuse, so that the second never leaves a folder half converted.
import { mkdir, open, realpath, rename, rm } from "node:fs/promises";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { fileError, InputError } from "../../errors.js";
import { statOf } from "../../text/files.js";
import { counted, grouped } from "../../text/words.js";
import { failureOf, listFiles, readWhole, withoutExtension } from "../files.js";
import { isPictureName } from "../images/content.js";
import { census, type Mask, type Occurrence, paint } from "../images/mask.js";
import { encodePng } from "../images/png-chunks.js";
import { readPages } from "../images/read-mask.js";
import { VOID } from "../masks/labels.js";
import type { ClassShare, Distribution } from "../result.js";
import type { PaletteEntry } from "./palette.js";
import { classesFor, type Mapping, mappingOf, type Unmapped } from "./recolour.js";

export interface MendOptions {
  out: string;
  palette?: readonly PaletteEntry[];
  /** Rules as --map takes them. */
  map?: readonly string[];
  /** Files under the folder that are no masks, such as the photographs beside them. */
  except?: ReadonlySet<string>;
  onProgress?: (done: number, total: number) => void;
}

export interface Mended {
  files: number;
  /** The files that are no masks, and so have no copy in `out`. */
  skipped: string[];
  /** Of the masks as written. */
  distribution: Distribution;
}

interface Job {
  source: string;
  target: string;
}

interface Reading {
  mask: Mask;
  found: Occurrence[];
  classes: (number | Unmapped)[];
}

const MOST_LISTED = 40;
const MOST_REMEMBERED = 100_000;

/** Also for a path whose last parts do not exist yet. */
async function realPathOf(path: string): Promise<string> {
  const whole = resolve(path);
  return realpath(whole).catch(async () => join(await realPathOf(dirname(whole)), basename(whole)));
}

function namesIn(folder: string): string[] {
  const onUnreadable = (path: string, error: unknown): never => {
    throw fileError(path, error);
  };
  return listFiles(folder, { onUnreadable });
}

async function planJobs(folder: string, names: readonly string[], out: string): Promise<Job[]> {
  if (names.length === 0) throw new InputError(`${folder}: holds no masks`);
  if (statOf(out)?.isDirectory() === false) throw new InputError(`${out}: is not a folder`);
  if (relative(await realPathOf(folder), await realPathOf(out)).split(sep)[0] !== "..") {
    throw new InputError(`${out}: --out must lie outside ${folder}, whose files are never changed`);
  }
  const sources = new Map<string, string>();
  for (const name of names) {
    const target = join(out, `${withoutExtension(name)}.png`);
    const other = sources.get(target);
    if (other) throw new InputError(`${other} and ${join(folder, name)} would both become ${target}`);
    sources.set(target, join(folder, name));
  }
  return [...sources].map(([target, source]) => ({ source, target }));
}

/** What a file holds that one plane of class ids could not keep. */
function surplusOf({ frames, shape, leavesOut }: Mask, pages: number): string | undefined {
  if (pages > 1) return `${pages} pages`;
  if (frames) return `${frames} frames`;
  return shape ? `an array of shape (${shape.join(", ")})` : leavesOut;
}

async function read(path: string, mapping: Mapping): Promise<Reading> {
  const pages = await readPages(path);
  const mask = await pages[0]();
  const surplus = surplusOf(mask, pages.length);
  if (surplus) throw new Error(`holds ${surplus}, which one 8-bit PNG cannot keep`);
  const found = census(mask);
  if (!found) throw new Error("has more than 65,536 colours, as a photograph does");
  return { mask, found, classes: classesFor(mapping, mask, found) };
}

function encode({ mask, found, classes }: Reading): Buffer {
  const byValue = new Map(found.map(({ value }, at) => [value, classes[at]]));
  const classOf = (value: number): number => {
    const index = byValue.get(value);
    if (typeof index !== "number") throw new Error("changed while it was being converted");
    return index;
  };
  return encodePng(mask, paint(mask, new Uint8Array(mask.width * mask.height), classOf));
}

function section(heading: string, lines: readonly string[]): string[] {
  const hidden = lines.length > MOST_LISTED ? [`and ${grouped(lines.length - MOST_LISTED)} more`] : [];
  return lines.length === 0 ? [] : [heading, ...[...lines.slice(0, MOST_LISTED), ...hidden].map((line) => `  ${line}`)];
}

class Objections {
  private readonly unmapped = new Map<string, Unmapped & { pixels: number; files: number; first: string }>();
  readonly files: string[] = [];

  /** Whether the mask had any value without a class. */
  addUnmapped(path: string, { found, classes }: Reading): boolean {
    found.forEach(({ pixels, x, y }, at) => {
      const problem = classes[at];
      if (typeof problem !== "object") return;
      const known = this.unmapped.get(problem.from) ?? {
        ...problem,
        pixels: 0,
        files: 0,
        first: `${path} at x=${x}, y=${y}`,
      };
      known.pixels += pixels;
      known.files++;
      if (this.unmapped.size < MOST_REMEMBERED) this.unmapped.set(problem.from, known);
    });
    return classes.some((one) => typeof one !== "number");
  }

  raise(folder: string): void {
    const colours = [...this.unmapped.values()]
      .sort((a, b) => b.pixels - a.pixels)
      .map(
        ({ from, reason, pixels, files, first }) =>
          `${from} (${reason}): ${counted(pixels, "pixel")} in ${counted(files, "mask")}, first ${first}`,
      );
    const lines = [
      ...section(
        "these colours or values need a class, from --palette FILE or --map FROM=TO (255 is ignored):",
        colours,
      ),
      ...section("these files are in the way:", this.files),
    ];
    if (lines.length > 0) throw new InputError([`${folder}: nothing was written`, ...lines].join("\n"));
  }
}

async function examine({ source, target }: Job, mapping: Mapping, objections: Objections): Promise<void> {
  try {
    const reading = await read(source, mapping);
    if (objections.addUnmapped(source, reading) || !statOf(target)) return;
    // The same content is what an interrupted run left, and can stay.
    if (statOf(target)?.isFile() && readWhole(target).equals(encode(reading))) return;
    objections.files.push(`${target}: exists with other content; remove it or choose another --out`);
  } catch (error) {
    objections.files.push(`${source}: ${failureOf(source, error).reason}`);
  }
}

/** Readers skip dot-files, so even a killed run leaves no partial mask in sight. */
async function writeAtomically(path: string, bytes: Buffer): Promise<void> {
  const partial = join(dirname(path), `.firstfault-${process.pid}.partial`);
  try {
    await mkdir(dirname(path), { recursive: true });
    const file = await open(partial, "w");
    try {
      await file.writeFile(bytes);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => {});
    throw fileError(path, error);
  }
}

async function convert({ source, target }: Job, mapping: Mapping, pixelsByClass: number[]): Promise<void> {
  try {
    const reading = await read(source, mapping);
    if (!statOf(target)) await writeAtomically(target, encode(reading));
    reading.found.forEach(({ pixels }, at) => {
      const index = Number(reading.classes[at]);
      pixelsByClass[index] = (pixelsByClass[index] ?? 0) + pixels;
    });
  } catch (error) {
    throw fileError(source, error);
  }
}

/** Writes every mask under `folder` again as an 8-bit PNG of class ids, or throws before it writes any. */
export async function mendMasks(
  folder: string,
  { out, palette = [], map = [], except, onProgress }: MendOptions,
): Promise<Mended> {
  const mapping = mappingOf(palette, map);
  const names = namesIn(folder);
  const isMask = (name: string): boolean => isPictureName(name) && !except?.has(join(folder, name));
  const jobs = await planJobs(folder, names.filter(isMask), out);
  let done = 0;
  const forEachJob = async (work: (job: Job) => Promise<void>): Promise<void> => {
    for (const job of jobs) {
      await work(job);
      onProgress?.(++done, jobs.length * 2);
      await nextTurn();
    }
  };
  const objections = new Objections();
  await forEachJob((job) => examine(job, mapping, objections));
  objections.raise(folder);
  const pixelsByClass: number[] = [];
  await forEachJob((job) => convert(job, mapping, pixelsByClass));
  const shares = pixelsByClass.flatMap(
    (count, index): ClassShare => ({ label: `${index}`, count, standing: index === VOID ? "ignored" : "class" }),
  );
  const skipped = names.filter((name) => !isMask(name));
  return { files: jobs.length, skipped, distribution: { unit: "pixels", shares } };
}
