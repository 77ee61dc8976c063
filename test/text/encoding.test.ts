import { expect, test } from "vitest";
import { decodeText } from "../../src/text/encoding.js";

const TEXT = "café = 1\n";
const utf16 = (text) => Buffer.from(text, "utf16le");

test.each([
  ["utf-8", Buffer.from(TEXT), TEXT],
  ["utf-8-bom", Buffer.from(`\ufeff${TEXT}`), TEXT],
  ["utf-16le", utf16(`\ufeff${TEXT}`), TEXT],
  ["utf-16le", utf16(TEXT), TEXT],
  ["utf-16be", utf16(`\ufeff${TEXT}`).swap16(), TEXT],
  ["utf-16be", utf16(TEXT).swap16(), TEXT],
  ["legacy", Buffer.from(TEXT, "latin1"), TEXT],
  ["legacy", Buffer.from("c3a8b9b7", "hex"), "猫狗"],
  [
    "legacy",
    Buffer.from(`${"a.jpg a.png\n".repeat(30_000)}${TEXT}`, "latin1"),
    `${"a.jpg a.png\n".repeat(30_000)}${TEXT}`,
  ],
  [
    "legacy",
    Buffer.from("path: data\nnames:\n  0: \xc3\xa8\n  1: \xb9\xb7\n", "latin1"),
    "path: data\nnames:\n  0: 猫\n  1: 狗\n",
  ],
  ["utf-8", Buffer.from("猫\n狗\n"), "猫\n狗\n"],
  ["utf-8", Buffer.from("猫\0\0狗\n"), "猫\0\0狗\n"],
  ["utf-16le", utf16("\ufeff"), ""],
  ["utf-8", Buffer.alloc(0), ""],
])("decodes %s (%#)", (encoding, bytes, text) => {
  expect(decodeText(bytes)).toEqual({ text, encoding });
});
