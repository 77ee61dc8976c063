import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { Redactor } from "../../src/redact/redactor.js";
import { redactStream } from "../../src/redact/stream.js";
import { FORMS } from "../sources/forms.js";
import { BIN, firstfault } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { hex } from "./samples.js";

const SECRET = hex("command", 40);
const LOG = `login ${SECRET} failed\r\n50%\r100%\n/home/alice/a.py\nWANDB_API_KEY=${SECRET}\n`;
const SAFE = "login [REDACTED] failed\r\n50%\r100%\n/home/user-1/a.py\nWANDB_API_KEY=[REDACTED]\n";

test("prints the redacted log, and on standard error what it did", () => {
  const { status, stdout, stderr } = firstfault(["redact", "a.log"], { cwd: folderWith({ "a.log": LOG }) });
  expect([status, stdout]).toEqual([0, SAFE]);
  expect(stderr).toMatch(/^firstfault: removed secrets: WANDB_API_KEY\nfirstfault: renamed 1 user\n/);
});

test.each(["gzip", "zstd", "UTF-16 from PowerShell", "Docker's JSON lines"])("reads %s from standard input", (form) => {
  const temporary = folderWith();
  const { stdout } = firstfault(["redact"], { input: Buffer.from(FORMS[form](LOG)), env: { TMPDIR: temporary } });
  expect(stdout).toBe(SAFE);
  expect(readdirSync(temporary)).toEqual([]);
});

test("gives the logs of a folder one set of secrets and pseudonyms", () => {
  const cwd = folderWith({ "run/0.log": `${SECRET} alice\n`, "run/1.log": LOG });
  expect(firstfault(["redact", "run"], { cwd }).stdout).toBe(
    `==> run/0.log <==\n[REDACTED] user-1\n\n==> run/1.log <==\n${SAFE}`,
  );
});

test("sees through colour codes and holes, and prints no control characters", () => {
  const input = `\x1b[1mAPI_KEY\x1b[0m=${SECRET.slice(0, 9)}\0\0${SECRET.slice(9)} \x07\x1b\u202e\n${"a line of text, long enough\n".repeat(9)}`;
  expect(firstfault(["redact"], { input }).stdout.split("\n")[0]).toBe("API_KEY=[REDACTED] \\x07\\x1b\\u202e");
});

test.each([
  [["nothing.log"], "nothing.log: no such file or folder"],
  [[], "stdin: is empty"],
])("refuses %j in one line", (args, message) => {
  expect(firstfault(["redact", ...args], { input: "" })).toMatchObject({
    status: 2,
    stdout: "",
    stderr: `firstfault: ${message}\n`,
  });
});

test.skipIf(process.platform === "win32")("is quiet when its reader stops early", () => {
  const cwd = folderWith({ "a.log": "step 1\n".repeat(100_000) });
  const script = 'set -o pipefail; "$0" "$1" redact a.log | head -1';
  const result = spawnSync("bash", ["-c", script, process.execPath, BIN], { cwd, encoding: "utf8" });
  expect(result).toMatchObject({ status: 0, stdout: "step 1\n", stderr: "" });
});

async function streamed(text, chunkSize) {
  const bytes = Buffer.from(text);
  let output = "";
  const read = async (onBytes) => {
    for (let at = 0; at < bytes.length; at += chunkSize) await onBytes(bytes.subarray(at, at + chunkSize));
  };
  await redactStream(read, (part) => (output += part));
  return output;
}

test("a secret that is cut in two goes even where a block ends between the halves", async () => {
  const cut = (head, tail) => `0: {'DB_PASSWORD': '${head}\n0: ${tail}'}\n`;
  for (let padding = 65_500; padding < 65_540; padding += 4) {
    const filler = `${"é".repeat(padding / 2)}\n`;
    const output = await streamed(filler + cut("hun", "ter2"), 4096);
    expect(output.replace(filler, "")).toBe(cut("[REDACTED]", "[REDACTED]"));
  }
});

test("a line that repeats itself is searched once, and loses every secret", async () => {
  const learn = vi.spyOn(Redactor.prototype, "learn");
  const line = (secret, other) => `${`token=abc key: "v" password=${secret} `.repeat(200_000)}API_KEY=${other}`;
  expect((await streamed(line("hunter2", SECRET), 1 << 20)) === line("[REDACTED]", "[REDACTED]")).toBe(true);
  expect(learn.mock.calls.length).toBeLessThan(8);
  learn.mockRestore();
});

test("a line of several megabytes loses its secrets and nothing else", async () => {
  const line = (secret) => `${"显".repeat(349_520)}${secret}${"存".repeat(400_000)} API_KEY=${secret}`;
  expect((await streamed(line(SECRET), 1 << 20)) === line("[REDACTED]")).toBe(true);
});
