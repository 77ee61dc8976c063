// An event file is a row of records: a length of 8 bytes, its checksum, an Event in protobuf, and its checksum.
import Pbf from "pbf";
import type { ByteSource } from "../text/byte-source.js";
import type { Draft } from "./draft.js";

const HEADER = 12;
const FOOTER = 4;
/** A longer record holds pictures or a graph, and is stepped over. */
const WINDOW = 1 << 20;
const EVENT = { wallTime: 1, step: 2, fileVersion: 3, summary: 5 };
const VALUE = { tag: 1, simpleValue: 2, tensor: 8 };
const TENSOR = { type: 1, content: 4, floats: 5, doubles: 6 };
const [FLOAT, DOUBLE] = [1, 2];

interface Scalar {
  name: string;
  value: number | null;
  type: number;
}

interface Event {
  time: number;
  step: number;
  scalars: Scalar[];
}

/** TensorFlow 2 writes a scalar as a tensor of one element. */
function readTensor(field: number, scalar: Scalar, pbf: Pbf): void {
  const only = (values: number[]): number | null => (values.length === 1 ? (values[0] as number) : null);
  if (field === TENSOR.type) scalar.type = pbf.readVarint();
  else if (field === TENSOR.floats) scalar.value = only(pbf.readPackedFloat());
  else if (field === TENSOR.doubles) scalar.value = only(pbf.readPackedDouble());
  else if (field === TENSOR.content) {
    const bytes = Buffer.from(pbf.readBytes());
    if (scalar.type === FLOAT && bytes.length === 4) scalar.value = bytes.readFloatLE();
    if (scalar.type === DOUBLE && bytes.length === 8) scalar.value = bytes.readDoubleLE();
  }
}

function readValue(field: number, scalar: Scalar, pbf: Pbf): void {
  if (field === VALUE.tag) scalar.name = pbf.readString();
  else if (field === VALUE.simpleValue) scalar.value = pbf.readFloat();
  else if (field === VALUE.tensor) pbf.readMessage(readTensor, scalar);
}

function readSummary(field: number, { scalars }: Event, pbf: Pbf): void {
  if (field === 1) scalars.push(pbf.readMessage(readValue, { name: "", value: null, type: 0 }));
}

function readEvent(field: number, event: Event, pbf: Pbf): void {
  if (field === EVENT.wallTime) event.time = pbf.readDouble();
  else if (field === EVENT.step) event.step = pbf.readVarint(true);
  else if (field === EVENT.summary) pbf.readMessage(readSummary, event);
}

export function readEvents(source: ByteSource, draft: Draft): void {
  const scratch = Buffer.allocUnsafeSlow(WINDOW);
  if (source.size > 64 && !source.read(0, 64).includes("brain.Event"))
    throw new Error(
      source.read(0, 64).includes("git-lfs")
        ? "is only Git LFS's pointer to the file"
        : "is not a TensorBoard event file",
    );
  for (let offset = 0; offset + HEADER <= source.size; ) {
    const bytes = source.read(offset, WINDOW, scratch);
    const pbf = new Pbf(bytes);
    let at = 0;
    while (at + HEADER <= bytes.length) {
      const length = bytes.readUInt32LE(at);
      if (length === 0 || bytes.readUInt32LE(at + 4) !== 0) throw new Error(`is damaged at byte ${offset + at}`);
      const next = at + HEADER + length + FOOTER;
      if (next > bytes.length) {
        if (at === 0) at = next;
        break;
      }
      pbf.pos = at + HEADER;
      const event = pbf.readFields<Event>(readEvent, { time: 0, step: 0, scalars: [] }, next - FOOTER);
      for (const { name, value } of event.scalars) if (value !== null) draft.add(name, value, event);
      at = next;
    }
    if (at === 0) return;
    offset += at;
  }
}
