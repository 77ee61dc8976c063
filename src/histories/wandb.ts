// A .wandb file is a LevelDB log of protobuf records: blocks of 32 KB, across which a record is cut into fragments.
import Pbf from "pbf";
import { type ByteSource, openFileSource } from "../text/byte-source.js";
import { type Draft, numberIn } from "./draft.js";

const MAGIC = ":W&B";
const BLOCK = 32 << 10;
const HEADER = 7;
const FRAGMENT = { whole: 1, first: 2, middle: 3, last: 4 };
const MOST_FRAGMENTS = 512;
const RECORD = { history: 2, output: 4, stats: 7, outputRaw: 13, exit: 18 };
const ITEM = { key: 1, nestedKey: 2, integer: 5, number: 6, json: 16 };
const INTERRUPTED = 255;
/** W&B's own step counts calls of `log`. */
const STEP_KEYS = ["train/global_step", "trainer/global_step", "global_step", "_step"];

/** The records up to where the file is cut short. Each is valid only until the next is asked for. */
function* recordsIn(source: ByteSource): Generator<Pbf> {
  if (source.size >= MAGIC.length && source.read(0, MAGIC.length).toString() !== MAGIC)
    throw new Error("is not a W&B run file");
  const scratch = Buffer.allocUnsafeSlow(BLOCK);
  let fragments: Buffer[] = [];
  for (let offset = 0; offset < source.size; offset += BLOCK) {
    const block = source.read(offset, BLOCK, scratch);
    for (let at = offset === 0 ? HEADER : 0; at + HEADER <= block.length; ) {
      const [kind, end] = [block[at + 6], at + HEADER + block.readUInt16LE(at + 4)];
      if (end > block.length || !kind) break;
      const bytes = block.subarray(at + HEADER, end);
      at = end;
      if (kind === FRAGMENT.whole) yield new Pbf(bytes);
      else if (kind === FRAGMENT.first) fragments = [Buffer.from(bytes)];
      else if (fragments.length === 0 || fragments.push(Buffer.from(bytes)) > MOST_FRAGMENTS) fragments = [];
      else if (kind === FRAGMENT.last) yield new Pbf(Buffer.concat(fragments.splice(0)));
    }
  }
}

interface Item {
  names: string[];
  value: number | null;
}

function readItem(field: number, item: Item, pbf: Pbf): void {
  if (field === ITEM.key || field === ITEM.nestedKey) item.names.push(pbf.readString());
  else if (field === ITEM.json) item.value = numberIn(pbf.readString());
  else if (field === ITEM.number) item.value = pbf.readDouble();
  else if (field === ITEM.integer) item.value = pbf.readSVarint();
}

/** The numbers of a message whose items are in `itemField`. */
function itemsIn(pbf: Pbf, itemField: number): Map<string, number> {
  return pbf.readMessage((field, items) => {
    if (field !== itemField) return;
    const { names, value } = pbf.readMessage<Item>(readItem, { names: [], value: null });
    if (value !== null) items.set(names.join("/"), value);
  }, new Map<string, number>());
}

function fieldOf<T>(pbf: Pbf, wanted: number, read: () => T): T | undefined {
  return pbf.readMessage<T[]>((field, found) => void (field === wanted && found.push(read())), [])[0];
}

export function readRun(source: ByteSource, draft: Draft): void {
  let [step, stepKey] = [0, STEP_KEYS.length];
  const read = (field: number, _: null, pbf: Pbf): void => {
    if (field === RECORD.history) {
      const items = itemsIn(pbf, 1);
      // Once a trainer's step has been seen, a report without one belongs to the last.
      const key = STEP_KEYS.findIndex((name, index) => index <= stepKey && items.has(name));
      if (key >= 0) [step, stepKey] = [items.get(STEP_KEYS[key] ?? "") ?? step, key];
      draft.addAll(items, { step, epoch: items.get("epoch"), time: items.get("_timestamp") });
    } else if (field === RECORD.stats) {
      for (const [name, value] of itemsIn(pbf, 3)) draft.add(`system/${name}`, value, { step });
    } else if (field === RECORD.exit) {
      const code = fieldOf(pbf, 1, () => pbf.readVarint(true)) ?? 0;
      const kind = code === 0 ? "finished" : code === INTERRUPTED ? "stopped" : "failed";
      draft.end = { kind, text: `W&B recorded the exit code ${code}` };
    }
  };
  for (const record of recordsIn(source)) record.readFields(read, null);
}

/** What the run printed, as far as the file can be read. */
export async function* consoleOf(file: string): AsyncGenerator<Buffer> {
  const source = openFileSource(file);
  let pieces: Uint8Array[] = [];
  const read = (field: number, _: null, pbf: Pbf): void => {
    if (field !== RECORD.output && field !== RECORD.outputRaw) return;
    pieces.push(Buffer.from(fieldOf(pbf, 3, () => pbf.readBytes()) ?? []));
  };
  try {
    for (const record of recordsIn(source)) {
      record.readFields(read, null);
      if (pieces.length < 256) continue;
      yield Buffer.concat(pieces);
      pieces = [];
    }
  } catch {
    // Reading its history has already told of the damage.
  } finally {
    source.close();
  }
  yield Buffer.concat(pieces);
}
