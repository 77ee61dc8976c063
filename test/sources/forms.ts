import { gzipSync } from "node:zlib";
import { findLogs, readLog } from "../../src/sources/index.js";

/** A zstd frame of uncompressed blocks (RFC 8878). Real compression is covered by test/fixtures/forms. */
export function zstdFrame(bytes, blockSize = 1000) {
  const parts = [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x58])];
  for (let at = 0; at < bytes.length; at += blockSize) {
    const block = bytes.subarray(at, at + blockSize);
    const header = Buffer.alloc(3);
    header.writeUIntLE((block.length << 3) | Number(at + blockSize >= bytes.length), 0, 3);
    parts.push(header, block);
  }
  return Buffer.concat(parts);
}

const eachLine = (text, wrap) => `${text.replace(/\n$/, "").split("\n").map(wrap).join("\n")}\n`;
const utf16 = (text) => Buffer.from(text, "utf16le");
export const TIME = "2025-03-04T05:06:07.123456789Z";
export const docker = (log, stream = "stdout") => JSON.stringify({ log, stream, time: TIME });
export const notebook = (...outputs) =>
  JSON.stringify({ cells: [{ cell_type: "code", source: ["raise MemoryError"], outputs }], nbformat: 4 }, null, 1);

/** Ways to save a text that must give back the same lines under the same numbers. */
export const FORMS = {
  gzip: (text) => gzipSync(text),
  "gzip in two members": (text) => Buffer.concat([gzipSync(text.slice(0, 9)), gzipSync(text.slice(9))]),
  "gzip without its trailer": (text) => gzipSync(text).subarray(0, -6),
  "gzip followed by padding": (text) => Buffer.concat([gzipSync(text), Buffer.alloc(20_000)]),
  zstd: (text) => zstdFrame(Buffer.from(text)),
  "UTF-8 with a mark": (text) => `\ufeff${text}`,
  "UTF-16 from PowerShell": (text) => utf16(`\ufeff${text}`),
  "UTF-16 without a mark": utf16,
  "big-endian UTF-16": (text) => utf16(`\ufeff${text}`).swap16(),
  "big-endian UTF-16 without a mark": (text) => utf16(text).swap16(),
  "gzipped UTF-16": (text) => gzipSync(utf16(`\ufeff${text}`)),
  "a hole at the start": (text) => "\0".repeat(100_001) + text,
  "Docker's JSON lines": (text) => eachLine(text, (line) => docker(`${line}\n`)),
  "a kubelet's file": (text) => eachLine(text, (line) => `${TIME} stderr F ${line}`),
  "a notebook": (text) => notebook({ output_type: "stream", name: "stdout", text: text.split(/(?<=\n)/) }),
};

export async function textOf(source) {
  const parts = [];
  const { notes } = await readLog(source, (bytes) => parts.push(Buffer.from(bytes)));
  return { text: Buffer.concat(parts).toString(), notes };
}

/** What findLogs makes of paths in a folder, with names relative to it. */
export async function search(root, ...paths) {
  const found = await findLogs(paths.length > 0 ? paths.map((path) => `${root}/${path}`) : [root]);
  const short = (name) => name.slice(root.length + 1);
  try {
    const texts = {};
    for (const log of found.logs) texts[short(log.name)] = (await textOf(structuredClone(log))).text;
    return {
      names: found.logs.map(({ name }) => short(name)),
      continues: found.logs.map(({ continues }) => continues && short(continues)),
      texts,
      skipped: Object.fromEntries(found.skipped.map(({ file, reason }) => [short(file), reason])),
      others: found.others.map(short),
    };
  } finally {
    found.close();
  }
}
