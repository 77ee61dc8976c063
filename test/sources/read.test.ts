import { execFileSync, spawn } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../src/errors.js";
import { findLogs, memorySource, readLog } from "../../src/sources/index.js";
import { folderWith } from "../support/folder.js";
import { docker, FORMS, notebook, TIME, textOf, zstdFrame } from "./forms.js";

const STEPS = Array.from({ length: 20_000 }, (_, step) => `step ${step} loss 0.${step % 97}\n`).join("");
// STEPS, as `zstd -19`, `xz` and `bzip2 -1` compressed it.
const [ZSTD, XZ, BZIP2] = ["zst", "xz", "bz2"].map((suffix) => readFileSync(`test/fixtures/forms/steps.log.${suffix}`));
const PACKED = [
  ["gzip", gzipSync(STEPS)],
  ["zstd", ZSTD],
  ["xz", XZ],
  ["bzip2", BZIP2],
];
const read = (content) => textOf(memorySource(content, "x.log"));

describe.each([
  ["short", 'größe 显存 🔥\n\n  File "a\\b.py"\nRuntimeError: x\n'],
  ["long", STEPS.replaceAll("loss", "损失🔥")],
])("a %s log", (_, text) => {
  test.each(Object.entries(FORMS))("is the same as %s", async (_, save) => {
    expect((await read(save(text))).text.replaceAll("\0", "") === text).toBe(true);
  });
});

describe("compressed data", () => {
  test.each(PACKED)("of %s is read, also in several parts", async (_, whole) => {
    expect(await read(Buffer.concat([whole, whole]))).toEqual({ text: STEPS + STEPS, notes: [] });
  });

  test.each(PACKED)("is read as far as it goes when %s is cut short", async (_, whole) => {
    const { text, notes } = await read(whole.subarray(0, -200));
    expect(text.length).toBeGreaterThan(STEPS.length / 2);
    expect(STEPS.startsWith(text)).toBe(true);
    expect(notes).toEqual([expect.stringContaining("cut short")]);
  });

  test.each(PACKED)("is read up to the damage in %s", async (_, whole) => {
    const damaged = Buffer.concat([whole, whole.subarray(0, 8), Buffer.alloc(9000, 255)]);
    const { text, notes } = await read(damaged);
    expect(text.length).toBeGreaterThan(0.9 * STEPS.length);
    expect(STEPS.startsWith(text)).toBe(true);
    expect(notes).toEqual([expect.stringContaining("damaged")]);
  });

  test("is refused when it is a bomb", async () => {
    const run = Buffer.from([0x02, 0x00, 0x10, 0x0a]); // A block of 128 KB of one byte.
    const bomb = Buffer.concat([zstdFrame(Buffer.from("a\n")), zstdFrame(Buffer.alloc(0)), ...Array(90_000).fill(run)]);
    await expect(readLog(memorySource(bomb, "x.zst"), () => {})).rejects.toThrow(/^x\.zst: expands to over 1 GB/);
  });
});

describe("a container's records", () => {
  test("are joined where Docker cut a line, keeping later line numbers", async () => {
    const records = [
      docker("CUDA out o", "stderr"),
      docker("step 1\n"),
      docker("f memory\n", "stderr"),
      docker("end\n"),
    ];
    expect((await read(records.join("\r\n"))).text).toBe("\nstep 1\nCUDA out of memory\nend\n");
  });

  test("are joined where a kubelet cut a line, and a last piece is kept", async () => {
    const records = ["P CUDA out o", "F f memory", "F", "P 50%"].map((rest) => `${TIME} stdout ${rest}\n`);
    expect((await read(records.join(""))).text).toBe("\nCUDA out of memory\n\n\r50%\n");
  });

  test("keep foreign lines and a record that is cut off", async () => {
    const { text } = await read(`$ cat x-json.log\n${docker("a\n")}\n{"log":"RuntimeError: \\"x\\u00`);
    expect(text).toBe('$ cat x-json.log\na\nRuntimeError: "x\n');
  });
});

describe("documents", () => {
  test("a notebook gives its outputs and errors, not its source or pictures", async () => {
    const saved = notebook(
      { output_type: "stream", name: "stdout", text: ["step 1\n", "ste"] },
      { output_type: "stream", name: "stdout", text: "p 2" },
      { output_type: "display_data", data: { "image/png": "AAAA", "text/plain": ["<Figure>"] } },
      {
        output_type: "error",
        ename: "KeyError",
        evalue: "'a'",
        traceback: ["Cell In[1]\n----> 1 f()", "KeyError: 'a'"],
      },
      { output_type: "error", ename: "OSError", evalue: "full", traceback: [] },
    );
    const { text } = await read(saved);
    expect(text).toBe("step 1\nstep 2\n<Figure>\nCell In[1]\n----> 1 f()\nKeyError: 'a'\nOSError: full\n");
  });

  test("a notebook that is cut short is read as text, with a note", async () => {
    const cut = notebook({ output_type: "stream", text: "step 1" }).slice(0, -20);
    expect(await read(cut)).toEqual({ text: cut, notes: ["not a complete notebook; read as plain text"] });
  });

  test("torchrun's error file gives its traceback", async () => {
    const py_callstack = "Traceback (most recent call last):\nKeyError: 1\n";
    const saved = JSON.stringify({ message: { message: "KeyError: 1", extraInfo: { py_callstack, timestamp: "1" } } });
    expect((await read(saved)).text).toBe(py_callstack);
  });

  test("metrics in JSON lines stay as they are", async () => {
    const lines = '{"metadata": {"step": 1}, "log": 3}\n{"message": {"loss": 1}}\n';
    expect(await read(lines)).toEqual({ text: lines, notes: [] });
  });
});

test("a growing file is read up to its size at opening", async () => {
  const path = `${folderWith({ "a.log": STEPS })}/a.log`;
  const { logs } = await findLogs([path]);
  let [size, progress] = [0, 0];
  const grow = (bytes) => {
    size += bytes.length;
    appendFileSync(path, bytes);
  };
  await readLog(logs[0], grow, (stored) => (progress = stored));
  expect([size, progress]).toEqual([STEPS.length, STEPS.length]);
});

test.skipIf(process.platform === "win32")("a named pipe is read once, and may be compressed", async () => {
  const root = folderWith({ "a.gz": gzipSync(STEPS) });
  execFileSync("mkfifo", [`${root}/pipe`]);
  spawn("sh", ["-c", "cat a.gz > pipe"], { cwd: root });
  const { logs } = await findLogs([`${root}/pipe`]);
  expect((await textOf(logs[0])).text).toBe(STEPS);
});

const noise = Buffer.from(fc.sample(fc.noBias(fc.nat(255)), { seed: 1, numRuns: 3000 }));

test.each([
  ["", "is empty"],
  ["\ufeff \r\n", "is empty"],
  [Buffer.alloc(100_000), "is empty"],
  [gzipSync(""), "is empty"],
  [noise, "is a binary file, not a log"],
  [gzipSync(noise), "is a binary file, not a log"],
  [Buffer.from(new Float32Array(999).fill(1).buffer), "is a binary file, not a log"],
  [Buffer.from("\x89PNG\r\n", "latin1"), "is a binary file (an image), not a log"],
  [Buffer.from("\x04\x22\x4d\x18", "latin1"), "is compressed with lz4; unpack it first"],
  [ZSTD.subarray(0, 50), "is compressed, and too short or too damaged to yield any text"],
  ['{\n "events": [],\n "nextForwardToken": "f/1"\n}\n', "is an export without any records; widen the query"],
  ["@timestamp,@message\r\n", "is an export without any records; widen the query"],
  ["[]\n", "is an export without any records; widen the query"],
  [readFileSync("test/fixtures/forms/twice.xz"), "is compressed with xz; unpack it first"],
  [notebook(), "is a notebook without saved output"],
])("bad input %# is refused with its cause", async (content, reason) => {
  await expect(read(content)).rejects.toEqual(new InputError(`x.log: ${reason}`));
});

test("a log that starts with garbage is still a log", async () => {
  expect((await read(Buffer.concat([noise, Buffer.from(STEPS.slice(0, 2000))]))).text).toContain("step 99 loss");
});

test("the caller's own failure is not blamed on the file", async () => {
  const failure = new TypeError("mine");
  await expect(readLog(memorySource("a"), () => Promise.reject(failure))).rejects.toBe(failure);
});

test("damaged bytes of any form are read or refused in one line", async () => {
  const samples = Object.values(FORMS).map((save) => Buffer.from(save(STEPS.slice(0, 400))).subarray(0, 5000));
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 6 });
  const property = fc.asyncProperty(
    fc.constantFrom(ZSTD, XZ, BZIP2, ...samples),
    edits,
    fc.nat(60),
    async (sample, changes, cut) => {
      const bytes = Buffer.from(sample.subarray(0, sample.length - cut));
      for (const [at, value] of changes) bytes[at % bytes.length] = value;
      await read(bytes).catch((error) => {
        expect(error).toBeInstanceOf(InputError);
        expect(error.cause.constructor.name).toBe("NotALog");
      });
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 150 });
});
