import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { diagnoseText } from "../../src/diagnose/diagnose.js";
import { Redactor } from "../../src/redact/redactor.js";
import { redactStream } from "../../src/redact/stream.js";
import { buildReport } from "../../src/report/report.js";
import { firstfault } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { log, steps, traceback } from "../support/logs.js";
import { CHOSEN, IN_SENTENCES, ISSUED, KEPT, NAMED, RANDOM, UNNAMED, WORDS } from "./forms.js";
import { hex, mixed } from "./samples.js";

async function redacted(text) {
  let output = "";
  await redactStream(
    (onBytes) => onBytes(Buffer.from(text)),
    (part) => (output += part),
  );
  return output;
}

/** The stretches of five characters that are left of a secret. */
const leftOf = (secret, text) =>
  Array.from({ length: secret.length - 4 }, (_, at) => secret.slice(at, at + 5)).filter((part) => text.includes(part));

const filled = (form, secret) => form.replace("§", () => secret);
const refusing = (secret) => traceback(`ValueError: the server refused ${secret}`);

describe.each([
  ["a random string", UNNAMED, RANDOM],
  ["an odd word near a name", IN_SENTENCES, [...RANDOM, ...CHOSEN]],
  ["any value of a name", NAMED, [...RANDOM, ...CHOSEN, ...WORDS, ...ISSUED]],
])("%s", (_, forms, secrets) => {
  test.each(forms)("goes from %j", async (form) => {
    for (const secret of secrets) {
      const output = await redacted(`step 1\n${filled(form, secret)}\nKeyError: 1\n`);
      expect.soft(leftOf(secret, output), output).toEqual([]);
      expect.soft(output).toMatch(/^step 1\n.*\nKeyError: 1\n$/s);
    }
  });
});

test.each(KEPT)("nothing goes from %s", async (line) => {
  expect(await redacted(line)).toBe(line);
});

test.each([
  ["hexadecimal", "0123456789abcdef"],
  ["base 32", "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"],
  ["base 36", "abcdefghijklmnopqrstuvwxyz0123456789"],
  ["base 64", "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"],
  ["base 64 for URLs", "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"],
])("of 2,000 bare keys in %s, hardly any stays", (_, alphabet) => {
  const bytes = fc.sample(fc.noBias(fc.uint8Array({ minLength: 24, maxLength: 64 })), { seed: 1, numRuns: 2000 });
  const keys = bytes.map((key) => Array.from(key, (byte) => alphabet[byte % alphabet.length]).join(""));
  const redactor = new Redactor("suspects");
  expect(keys.filter((key) => redactor.rewrite(`got ${key} back`) !== "got [REDACTED] back").length).toBeLessThan(3);
});

describe("what rich has laid out", () => {
  const folder = "test/fixtures/rich";
  const secrets = Object.values(JSON.parse(readFileSync(join(folder, "secrets.json"), "utf8")));

  test.each(readdirSync(folder).filter((name) => name.endsWith(".log")))("in %s keeps no secret", async (name) => {
    const printed = readFileSync(join(folder, name), "utf8");
    const pasted = printed.replace(/ +$/gm, "");
    const ofTwoRanks = printed.replace(/^.*\n/gm, "[rank0]: $&[rank1]: $&");
    for (const text of [printed, pasted, ofTwoRanks]) {
      const output = await redacted(text);
      expect.soft(secrets.flatMap((secret) => leftOf(secret, output))).toEqual([]);
      expect(output.split("\n")).toHaveLength(text.split("\n").length);
      expect(output.match(/[│╭╰]|record\.py:\d+/g)).toEqual(text.match(/[│╭╰]|record\.py:\d+/g));
    }
    const report = JSON.stringify(await buildReport([join(folder, name)]));
    expect(secrets.flatMap((secret) => leftOf(secret, report))).toEqual([]);
  });
});

test("a terminal's fold hides nothing, wherever it falls", async () => {
  for (const secret of [RANDOM[2], "velvet-otter-marmalade"])
    for (let length = 40; length < 80; length++) {
      const line = `${"a b ".repeat(20).slice(0, length)} db_password=${secret} and on`;
      const output = await redacted(`${line.slice(0, 80)}\n${line.slice(80)}\n`);
      expect.soft(leftOf(secret, output), output).toEqual([]);
    }
});

test("a random string that nothing names is quoted by no command, and raises no warning", () => {
  const cwd = folderWith({ "a.log": log(steps(1, 3), refusing(RANDOM[1])), "b.log": log(steps(1, 3)) });
  for (const words of [["diagnose"], ["diagnose", "--json"], ["compare", "--json", "b.log"], ["report"], ["redact"]]) {
    const { stdout } = firstfault([...words, "a.log"], { cwd });
    expect(stdout).toContain("the server refused [REDACTED]");
    expect(stdout).not.toContain(RANDOM[1]);
    expect(stdout).not.toContain("holds credentials");
  }
});

test.each([
  "bad passphrase (§)",
  "could not start\nAWS Secret Access Key [None]: §",
  'bad settings {\n  "tokens": {\n    "hub": "§"\n  }\n}',
  "1 validation error\npassword\n  String too short [input_value='§', input_type=str]",
])("a word goes from the quote of %j as it does from the log", async (form) => {
  const text = log(traceback(`ValueError: ${filled(form, "sunflower")}`));
  const report = await buildReport([join(folderWith({ "a.log": text }), "a.log")]);
  const diagnosis = JSON.stringify(await diagnoseText(text));
  expect(diagnosis).toContain("[REDACTED]");
  expect(diagnosis + JSON.stringify(report)).not.toContain("sunflower");
});

test("redact says that it removed what may be a secret", () => {
  expect(firstfault(["redact"], { input: `got ${RANDOM[0]}\n` }).stderr).not.toContain("found no secrets");
});

test.each([
  "db_password:\n  desc: null\n  value: §",
  '"--password",\n"§",',
  "https_proxy=alice:§@proxy:8080",
  "the password for alice is §",
  "secrets: {db: §}",
])("a chosen password in %j is not quoted bare", async (form) => {
  const result = await diagnoseText(log(filled(form, "Juniper7"), steps(1, 3), refusing("Juniper7")));
  expect(result.firstFault.text).toBe("ValueError: the server refused [REDACTED]");
});

test("a password that is a plain word goes where it stands alone", async () => {
  expect(await redacted("DB_PASSWORD=sunflower\ntried sunflower on sunflowers\n")).toBe(
    "DB_PASSWORD=[REDACTED]\ntried [REDACTED] on sunflowers\n",
  );
});

describe("in a flood of secrets", () => {
  const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index));
  const urls = lines(25_000, (index) => `GET https://localhost/${index}.tar?X-Amz-Signature=${hex(`${index}`, 64)}`);

  test("another one still goes where it stands bare", async () => {
    const text = log(urls, "DB_PASSWORD=Juniper7", steps(1, 3), refusing("Juniper7"));
    const report = await buildReport([join(folderWith({ "a.log": text }), "a.log")]);
    for (const output of [await redacted(text), JSON.stringify(report)]) {
      expect(output).toContain("the server refused [REDACTED]");
      expect(output).not.toContain("Juniper7");
    }
  });

  test.each([
    ["long and random", (index) => mixed(`${index}`, 30)],
    ["short and random", (index) => `${mixed(`${index}`, 6)}x7Q`],
    ["UUIDs", (index) => hex(`${index}`).replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-")],
    ["numbered", (index) => `tenant-${10_000 + index}`],
  ])("that are %s, one from the middle is not quoted", async (_, secret) => {
    const flood = lines(6000, (index) => `signing in with api_key=${secret(index)}`);
    const text = log(flood, steps(1, 400), refusing(secret(4000)));
    expect((await diagnoseText(text)).firstFault.text).toBe("ValueError: the server refused [REDACTED]");
    expect(await redacted(text)).toContain("the server refused [REDACTED]");
  });
});
