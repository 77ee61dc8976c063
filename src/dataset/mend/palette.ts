// Palettes as labelling tools, datasets and people write them.

import { fileError, InputError } from "../../errors.js";
import { parseJson } from "../../python/json.js";
import { decodeText } from "../../text/encoding.js";
import { clipped } from "../../text/words.js";
import { readWhole } from "../files.js";
import { isObject, type JsonObject } from "../json.js";
import { type ListLine, linesOf } from "../lists.js";

export interface PaletteEntry {
  /** Red, green and blue. */
  colour: number[];
  index: number;
}

const COLOUR_KEY = /^(?:colou?r|rgb|hex)(?:[ _]?(?:code|values?))?$/i;
/** The first that is there counts: Cityscapes has both an id and the train id that a model learns. */
const INDEX_KEYS = [/^train[ _]?id$/i, /^(?:(?:class|label)[ _]?)?(?:id|index|idx)$/i, /^(?:class|label|value)$/i];
const CHANNEL_KEYS = [/^r(?:ed)?$/i, /^g(?:reen)?$/i, /^b(?:lue)?$/i];
const HEX = /#([\da-f]{2})([\da-f]{2})([\da-f]{2})(?:[\da-f]{2})?\b/i;

function isByte(value: unknown): value is number {
  return typeof value === "number" && Number.isInteger(value) && value >= 0 && value <= 255;
}

function numbersIn(text: string): number[] {
  return text
    .split(/[\s,;:=()[\]"']+/)
    .filter((word) => /^-?\d+(?:\.\d+)?$/.test(word))
    .map(Number);
}

/** From [128, 0, 0], "128,0,0" or "#800000". A fourth number is the alpha. */
export function colourIn(value: unknown): number[] | undefined {
  const hex = typeof value === "string" ? HEX.exec(value) : null;
  if (hex) return hex.slice(1).map((pair) => Number.parseInt(pair, 16));
  const numbers = typeof value === "string" ? numbersIn(value) : value;
  return Array.isArray(numbers) && [3, 4].includes(numbers.length) && numbers.every(isByte) ? numbers : undefined;
}

function entry(colour: unknown, index: number, place: string): PaletteEntry {
  const parsed = colourIn(colour);
  if (!parsed) throw new Error(`${place} has no colour: three numbers from 0 to 255, or #rrggbb`);
  // Cityscapes marks an ignored class with -1 as well as 255.
  if (!isByte(index) && index !== -1) throw new Error(`${place} has the class ${index}, which is not from 0 to 255`);
  return { colour: parsed.slice(0, 3), index: index & 255 };
}

/** A JSON object or a row under a header. */
function fromRecord(record: JsonObject, position: number, place: string): PaletteEntry {
  const field = (pattern: RegExp): unknown => Object.entries(record).find(([key]) => pattern.test(key))?.[1];
  const colour = field(COLOUR_KEY) ?? CHANNEL_KEYS.map((key) => Number.parseFloat(String(field(key))));
  const index = INDEX_KEYS.map(field).find((value) => /^-?\d+$/.test(String(value)));
  const hasIdField = INDEX_KEYS.slice(0, 2).some((key) => field(key) !== undefined);
  if (index === undefined && hasIdField) throw new Error(`${place} has an id that is not a whole number`);
  return entry(colour, Number(index ?? position), place);
}

function fromJson(value: unknown): PaletteEntry[] {
  if (Array.isArray(value)) {
    const isFlat = value.every((item) => typeof item === "number");
    const items = isFlat ? value.flatMap((_, at) => (at % 3 === 0 ? [value.slice(at, at + 3)] : [])) : value;
    return items.map((item, at) => (isObject(item) ? fromRecord : entry)(item, at, `entry ${at + 1}`));
  }
  if (!isObject(value)) return [];
  const inner = [value.palette, value.PALETTE, value.colors, value.colours, value.labels, value.classes].find(
    (list) => typeof list === "object" && list !== null && !colourIn(list),
  );
  if (inner) return fromJson(inner);
  return Object.entries(value).map(([key, item], position) => {
    const index = /^\d+$/.test(key) ? Number(key) : position;
    if (typeof item === "number") return entry(key, item, `"${key}"`);
    return isObject(item) ? fromRecord(item, index, `"${key}"`) : entry(item, index, `"${key}"`);
  });
}

function cellsOf(text: string, separator: string): string[] {
  const outsideQuotes = new RegExp(`${separator}(?=(?:[^"]*"[^"]*")*[^"]*$)`);
  return text.split(outsideQuotes).map((cell) => cell.trim().replace(/^"|"$/g, ""));
}

/** The rows under the first line that names the colour's columns, if there is one. */
function fromTable(lines: readonly ListLine[]): PaletteEntry[] | undefined {
  for (const [at, { text }] of lines.entries()) {
    const separator = /[\t;,]/.exec(text)?.[0] ?? "\\s+";
    const keys = cellsOf(text, separator);
    const has = (pattern: RegExp): boolean => keys.some((key) => pattern.test(key));
    if (!has(COLOUR_KEY) && !CHANNEL_KEYS.every(has)) continue;
    return lines.slice(at + 1).map(({ text, line }, position) => {
      const cells = cellsOf(text, separator);
      return fromRecord(Object.fromEntries(keys.map((key, column) => [key, cells[column]])), position, `line ${line}`);
    });
  }
  return undefined;
}

function numbersOn({ text }: ListLine): number[] {
  // VOC's labelmap is "name:r,g,b:parts:actions", and the name may hold numbers.
  const colour = /^[^:]*:(\d+,\d+,\d+):/.exec(text)?.[1] ?? text;
  return numbersIn(colour.replace(HEX, (hex) => ` ${colourIn(hex)} `));
}

/** Rows of four numbers have the class first or last, and only counting up shows which. */
function classColumn(rows: readonly number[][]): number | undefined {
  const countsUp = (column: number): boolean => {
    const ids = rows.map((row) => row[column] as number).filter((id) => id !== 255);
    const isMost = ids.length >= Math.max(rows.length - 1, 1);
    return isMost && ids.toSorted((a, b) => a - b).every((id, at, [first = 0]) => first <= 1 && id === first + at);
  };
  const [first, last] = [countsUp(0), countsUp(3)];
  if (first !== last) return first ? 0 : 3;
  if (!first && rows.every((row) => row[3] === 255)) return undefined;
  throw new Error("cannot tell which of the four numbers is the class: add a first line such as id,r,g,b");
}

function fromLines(lines: readonly ListLine[]): PaletteEntry[] {
  const rows = lines.map(numbersOn);
  const column = rows.length > 0 && rows.every((row) => row.length === 4) ? classColumn(rows) : undefined;
  return rows.map((row, position) => {
    const { text, line } = lines[position] as ListLine;
    const place = `line ${line} ("${clipped(text, 40)}")`;
    if (row.length !== rows[0]?.length && row.length > 2) throw new Error(`${place} is not laid out as the first is`);
    if (column === undefined) return entry(row, position, place);
    return entry(row.toSpliced(column, 1), row[column] as number, place);
  });
}

function parse(text: string): PaletteEntry[] {
  const isColourOnEachLine = /^\s*\[[\d, ]+\],?\s+\[/.test(text);
  // Python prints tuples where JSON has lists.
  if (/^\s*[[{]/.test(text) && !isColourOnEachLine)
    return fromJson(parseJson(text.replaceAll("(", "[").replaceAll(")", "]")));
  const isComment = (text: string): boolean => text.startsWith("#") && HEX.exec(text)?.index !== 0;
  const lines = linesOf(text).filter(({ text }) => /[^\s,;"]/.test(text) && !isComment(text));
  return fromTable(lines) ?? fromLines(lines);
}

/** Reads JSON, CSV, plain lines or a VOC labelmap. A class without a stated id has its place in the file. */
export function readPalette(path: string): PaletteEntry[] {
  try {
    const entries = parse(decodeText(readWhole(path)).text);
    if (entries.length === 0) throw new InputError(`${path}: holds no colours`);
    return entries;
  } catch (error) {
    throw fileError(path, error);
  }
}
