// A 500 MB event file, beside TensorBoard's own loader. Set PYTHON to an interpreter that has tensorboard.
import assert from "node:assert/strict";
import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Pbf from "pbf";
import { FIRSTFAULT, here, measure } from "./measure.mjs";

const BYTES = 500e6;
const TAGS = ["train/loss", "train/grad_norm", "train/learning_rate", "train/epoch", "train/accuracy"];
/** The loader would need many minutes, so it is stopped at this many times our own CPU time. */
const PATIENCE = 3;

const CRC32C = Uint32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0x82f63b78 : 0);
  return crc;
});

function maskedChecksum(bytes) {
  let crc = -1;
  for (const byte of bytes) crc = CRC32C[(crc ^ byte) & 255] ^ (crc >>> 8);
  return (((~crc >>> 15) | (~crc << 17)) + 0xa282ead8) >>> 0;
}

function writeRecord(pbf, writeEvent) {
  const start = pbf.pos;
  pbf.realloc(256);
  pbf.pos += 12;
  writeEvent();
  const { buffer, byteOffset } = pbf.buf;
  const record = Buffer.from(buffer, byteOffset + start, pbf.pos - start);
  record.writeUInt32LE(record.length - 12);
  record.writeUInt32LE(maskedChecksum(record.subarray(0, 8)), 8);
  pbf.writeFixed32(maskedChecksum(record.subarray(12)));
}

/** Returns the number of steps. */
function writeEvents(path) {
  let step = 0;
  for (let size = 0; size < BYTES; ) {
    const pbf = new Pbf();
    if (size === 0) writeRecord(pbf, () => pbf.writeStringField(3, "brain.Event:2"));
    while (pbf.pos < 1 << 22) {
      step++;
      for (const tag of TAGS) {
        const writeValue = () => [pbf.writeStringField(1, tag), pbf.writeFloatField(2, 1 + 9 / step ** 0.3)];
        writeRecord(pbf, () => {
          pbf.writeDoubleField(1, 1.7e9 + step);
          pbf.writeVarintField(2, step);
          pbf.writeMessage(5, () => pbf.writeMessage(1, writeValue));
        });
      }
    }
    size += pbf.pos;
    appendFileSync(path, pbf.finish());
  }
  return step;
}

const scratch = mkdtempSync(join(tmpdir(), "firstfault-bench-"));
try {
  const path = join(scratch, "events.out.tfevents.1.bench");
  const steps = writeEvents(path);
  const ours = measure([...FIRSTFAULT, "diagnose", path, "--json"]);
  assert.equal(JSON.parse(ours.output).reach.step, steps);
  console.log(
    `diagnose     ${ours.cpu.toFixed(1)} s CPU, ${ours.megabytes.toFixed(0)} MB, ${steps * TAGS.length} events`,
  );
  const theirs = measure([process.env.PYTHON ?? "python3", here("events/load.py"), path, `${PATIENCE * ours.cpu}`]);
  console.log(`TensorBoard  ${theirs.cpu.toFixed(1)} s CPU for the first ${Number(theirs.output)} events`);
} finally {
  rmSync(scratch, { recursive: true });
}
