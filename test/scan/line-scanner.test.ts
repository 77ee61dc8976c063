import { createHash } from "node:crypto";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { KeywordAutomaton } from "../../src/scan/automaton.js";
import { LineScanner } from "../../src/scan/line-scanner.js";
import { LineTable } from "../../src/scan/line-table.js";

const [ERROR, LOSS, NAN, PAGING] = [1, 2, 4, 8];
const automaton = new KeywordAutomaton([
  { text: "CUDA error", flags: ERROR },
  { text: "loss", flags: LOSS },
  { text: "nan", flags: NAN, wholeWord: true },
  { text: "页面文件太小", flags: PAGING },
]);

function scan(input, chunkSizes = [1 << 30], keywords = automaton) {
  const bytes = Buffer.from(input);
  const blocks = [];
  const scanner = new LineScanner(keywords, (block) => {
    const segments = Array.from({ length: block.count }, (_, i) => ({
      line: block.lineNumber(i),
      text: block.text(i),
      flags: block.flags[i],
      hash: block.hashes[i],
    }));
    blocks.push({ segments, nearEnd: block.nearEnd });
  });
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    const chunk = Buffer.from(bytes.subarray(at, at + chunkSizes[turn % chunkSizes.length]));
    scanner.push(chunk);
    at += chunk.length;
    chunk.fill(120);
  }
  scanner.end();
  return { blocks, segments: blocks.flatMap((block) => block.segments), lines: scanner.lines };
}

const texts = (input) => scan(input).segments.map(({ text }) => text);

describe("the automaton", () => {
  const text = (units, maxLength) => fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength });
  const keyword = fc.oneof(
    fc.record({ text: text("abé ", 6) }),
    fc.record({ text: text("ab", 3), wholeWord: fc.constant(true) }),
  );
  const keywords = fc
    .array(keyword, { maxLength: 12 })
    .map((list) => list.map((each, index) => ({ ...each, flags: 1 << index })));
  const heldBy = (line, list) =>
    list.filter((each) => new RegExp(each.wholeWord ? `(?<![a-z])${each.text}(?![a-z])` : each.text).test(line));
  const flagsOf = (line, list) => heldBy(line, list).reduce((flags, each) => flags | each.flags, 0);

  test("finds what a plain search finds", () => {
    const property = fc.property(keywords, text("abé -", 20), (list, line) => {
      const found = new KeywordAutomaton(list).find(line).sort((a, b) => a - b);
      expect(found.map((place) => list[place])).toEqual(heldBy(line, list));
    });
    fc.assert(property, { seed: 1, numRuns: 1500 });
  });

  test("marks the lines of a long log as a plain search does, before and after it has learnt them", () => {
    const line = fc.tuple(
      text("abé -\t\x0b", 40),
      fc.constantFrom(1, 1, 1, 9, 700),
      fc.constantFrom("\n", "\r", "\r\n"),
    );
    const property = fc.property(
      keywords,
      fc.array(line, { minLength: 1, maxLength: 40, size: "max" }),
      (list, lines) => {
        const once = lines.map(([words, times, end]) => words.repeat(times) + end).join("");
        const repeats = Math.ceil(700_000 / once.length);
        const expected = lines.map(([words, times]) => flagsOf(words.repeat(times), list));
        const { segments } = scan(once.repeat(repeats), undefined, new KeywordAutomaton(list));
        expect(segments).toHaveLength(repeats * lines.length);
        const isWrong = ({ flags, hash }, at) =>
          flags !== expected[at % lines.length] || hash !== segments[at % lines.length].hash;
        expect(segments.find(isWrong)).toBeUndefined();
      },
    );
    fc.assert(property, { seed: 6, numRuns: 25 });
  });

  test("stays right when text that never repeats fills its table", () => {
    const words = fc.sample(fc.string({ unit: fc.constantFrom(..."abcdef"), minLength: 4, maxLength: 4 }), {
      seed: 7,
      numRuns: 29,
    });
    const list = words.map((word, index) => ({ text: word, flags: 1 << index }));
    const noise = createHash("shake256", { outputLength: 24e6 }).update("seed").digest();
    const log = noise.map((byte, at) => (at % 300 === 299 ? 10 : 97 + (byte % 6)));
    const forget = vi.spyOn(LineTable.prototype, "forget");
    const { segments } = scan(log, undefined, new KeywordAutomaton(list));
    expect(forget.mock.calls.length).toBeGreaterThan(1);
    forget.mockRestore();
    const held = (line) => list.reduce((flags, each) => flags | (line.includes(each.text) ? each.flags : 0), 0);
    expect(segments.find(({ text, flags }) => flags !== held(text))).toBeUndefined();
  });
});

describe("segments", () => {
  test("end at any line end, and are numbered as grep numbers lines", () => {
    const { segments, lines } = scan("a\r\n\r\n\r1%\r2% loss\r\r\nCUDA error: loss nan\n\nfinance");
    expect(segments.map(({ line, text, flags }) => [line, text, flags])).toEqual([
      [1, "a", 0],
      [2, "", 0],
      [3, "1%", 0],
      [3, "2% loss", LOSS],
      [4, "CUDA error: loss nan", ERROR | LOSS | NAN],
      [5, "", 0],
      [6, "finance", 0],
    ]);
    expect(lines).toBe(6);
  });

  test("share a hash when they hold the same keywords", () => {
    const [both, again, one, none] = scan("loss nan\nnan loss 2 loss\nloss\nx\n").segments.map(({ hash }) => hash);
    expect(again).toBe(both);
    expect(new Set([both, one, none]).size).toBe(3);
  });

  test("of over a megabyte come in overlapping pieces", () => {
    const { segments } = scan(`first\n${"█".repeat(349_523)} CUDA error ${"█".repeat(500_000)}\nlast`);
    expect(segments.map(({ line }) => line)).toEqual([1, 2, 2, 2, 3]);
    expect(segments.some(({ flags }) => flags === ERROR)).toBe(true);
    expect(segments.some(({ text }) => text.includes("\ufffd"))).toBe(false);
  });

  test("are near the end for the last half megabyte, whatever hole follows", () => {
    const { blocks } = scan(`${"x".repeat(1023)}\n`.repeat(1024) + "\0".repeat(1 << 20));
    expect(blocks.map(({ nearEnd, segments }) => `${nearEnd} ${segments.length}`)).toEqual(["false 512", "true 512"]);
  });
});

describe("cleaning", () => {
  test.each([
    ["colours inside a word", "CU\x1b[1;31mDA\x1b[0m error"],
    ["cursor moves", "\x1b[2K\x1b[?25l\x1b(BCUDA error\x1b[A"],
    ["links", "\x1b]8;id=1;file:///a.py\x1b\\CUDA\x1b]8;;\x07 error"],
    ["codes without ESC", "[1;31mCUDA[0m error"],
    ["codes as cat -v shows them", "^[[31mCUDA^[[K error"],
    ["codes whose ESC a browser replaced", "\ufffd[31mCUDA\ufffd[0m error"],
    ["codes from syslog", "#033[31mCUDA#033[0m error"],
    ["no-break spaces", "CUDA\u00a0error"],
    ["holes", "\0\0CUDA\0\0\0 error"],
  ])("removes %s", (_, line) => {
    expect(scan(line).segments).toMatchObject([{ text: "CUDA error", flags: ERROR }]);
  });

  test("keeps durations that look like colours", () => {
    const lines = ["[1m 30s] a", "[0m 5s (- 2m)]", "took [32ms]", "rate(x[1m])", "[31min]", "[4m<9m]"];
    expect(texts(`[[32mINFO[0m]\n${lines.join("\n")}`)).toEqual(["[INFO]", ...lines]);
  });

  test("reads GBK lines among UTF-8 ones, and matches keywords in them", () => {
    const gbk = Buffer.from("d2b3c3e6cec4bcfeccabd0a1", "hex");
    const { segments } = scan(Buffer.concat([Buffer.from("größe\n[WinError 1455] "), gbk]));
    expect(segments).toMatchObject([{ text: "größe" }, { text: "[WinError 1455] 页面文件太小", flags: PAGING }]);
  });

  test("reads a GBK line after bars in GBK, and after damaged text", () => {
    const bars = Array.from({ length: 40 }, (_, step) => `\r${step}%|${"\xa8\x80".repeat(step)}\xa8}| ${step}/100`);
    const gbk = Buffer.from("d2b3c3e6cec4bcfeccabd0a1", "hex");
    const log = Buffer.concat([Buffer.from(`${bars.join("")}\n\xff\xc3(\nOSError: `, "latin1"), gbk]);
    expect(texts(log).at(-1)).toBe("OSError: 页面文件太小");
  });

  test("does not take Latin-1 or cut UTF-8 for GBK", () => {
    expect(texts(Buffer.from("d\xe9faut loss\n\xe2\x96\x88\xe2\x96", "latin1"))).toEqual([
      "d\ufffdfaut loss",
      "█\ufffd",
    ]);
  });
});

test("chunking does not change the blocks", () => {
  const part = fc.constantFrom("loss 1\n", "\r", "\r\n", "\0", "nan", "é", "\x1b[0m", "[31m", "x".repeat(90));
  const run = fc.tuple(fc.array(part, { minLength: 1 }), fc.constantFrom(1, 900, 70_000, 600_000, 1_200_000));
  const sizes = fc.array(fc.integer({ min: 1000, max: 700_000 }), { minLength: 1 });
  const property = fc.property(fc.array(run, { maxLength: 3 }), sizes, (runs, chunkSizes) => {
    const input = runs.map(([parts, size]) => parts.join("").padEnd(size, `${parts.join("")}${"y".repeat(200)}`));
    const [whole, chunked] = [undefined, [1, ...chunkSizes]].map((by) =>
      JSON.stringify(scan(input.join(""), by).blocks),
    );
    expect(chunked === whole).toBe(true);
  });
  fc.assert(property, { seed: 2, numRuns: 20 });
});

test("any bytes keep their line numbers", () => {
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(10, 13, 27, 91, 93, 48, 109, 0xd2));
  const property = fc.property(fc.array(byte, { size: "large" }), (bytes) => {
    const { segments } = scan([...bytes, 10, 33]);
    expect(segments.at(-1)).toMatchObject({ text: "!", line: bytes.filter((value) => value === 10).length + 2 });
  });
  fc.assert(property, { seed: 3 });
});
