// Login nodes often limit virtual memory to less than V8 sets aside for WebAssembly.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { BIN, firstfault } from "./support/cli.js";
import { folderWith } from "./support/folder.js";

const LOG = "test/fixtures/lab/mmseg-mask-value/train.log";
/** The commands without the entry that starts Node again, as `run` and the library are. */
const DIRECT = join(BIN, "../main.js");
const shellArgs = (limit, args) => ["-c", `ulimit -v ${limit}; exec "$@"`, "sh", process.execPath, ...args];
const limited = (...args) => shellArgs(4_000_000, args);
const under = (limit, ...args) => spawnSync("sh", shellArgs(limit, args), { encoding: "utf8" });
const underLimit = (...args) => under(4_000_000, ...args);

describe.runIf(process.platform === "linux")("under ulimit -v", () => {
  test("a log with a config dump gets the same diagnosis and exit code", () => {
    const { status, stdout, stderr } = firstfault(["diagnose", LOG, "--json"]);
    expect(underLimit(BIN, "diagnose", LOG, "--json")).toMatchObject({ status, stdout, stderr });
  });

  test("a config is read, or refused with the remedy", () => {
    const config = join(folderWith({ "config.py": "lr = 2 * 0.25\n" }), "config.py");
    expect(underLimit(BIN, "config", config)).toMatchObject({ status: 0, stdout: expect.stringContaining("0.5") });
    expect(underLimit(DIRECT, "config", config)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("NODE_OPTIONS=--disable-wasm-trap-handler"),
    });
  });

  test("without WebAssembly the log is still diagnosed", () => {
    expect(JSON.parse(underLimit(DIRECT, "diagnose", LOG, "--json").stdout)).toMatchObject({
      outcome: "failed",
      notes: expect.arrayContaining([expect.stringContaining("the log's config was not checked")]),
    });
  });

  test("a pipe that the shell names is read", () => {
    const script = 'ulimit -v 4000000; cat "$1" | "$2" "$3" diagnose /dev/fd/5 --json 5<&0 </dev/null';
    const { stdout } = spawnSync("sh", ["-c", script, "sh", LOG, process.execPath, BIN], { encoding: "utf8" });
    expect(JSON.parse(stdout).causes[0].id).toBe("data.label-out-of-range");
  });

  test("so is a pipe behind a link", () => {
    const link = join(folderWith({}), "train.log");
    symlinkSync("/dev/fd/5", link);
    const script = 'ulimit -v 4000000; cat "$1" | timeout 50 "$2" "$3" diagnose "$4" --json 5<&0 </dev/null';
    const { stdout } = spawnSync("sh", ["-c", script, "sh", LOG, process.execPath, BIN, link], { encoding: "utf8" });
    expect(JSON.parse(stdout).causes[0].id).toBe("data.label-out-of-range");
  });

  test.each([["diagnose", LOG], ["env"], ["run", "--", "true"]])("%s is refused where Node might abort", (...args) => {
    expect(under(1_100_000, BIN, ...args)).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringMatching(/^firstfault: `ulimit -v` is 1100000 KiB, and Node needs 1200000 .*\n$/),
    });
  });

  test("WebAssembly leaves room for the heap just above that", () => {
    const config = join(folderWith({ "config.py": "lr = 2 * 0.25\n" }), "config.py");
    for (const limit of [1_200_000, 1_250_000]) expect(under(limit, BIN, "config", config).status).toBe(0);
  });

  test("SIGKILL leaves no process behind, even one that waits in a read", async () => {
    const pipe = join(folderWith({}), "train.log");
    spawnSync("mkfifo", [pipe]);
    const child = spawn("sh", limited(BIN, "diagnose", pipe));
    const writer = await open(pipe, "w");
    onTestFinished(() => writer.close());
    child.kill("SIGKILL");
    // "close" comes only when no process holds the output any more.
    expect(await once(child, "close")).toEqual([null, "SIGKILL"]);
  });

  test("standard input reaches the command, and a signal ends it", async () => {
    const child = spawn("sh", limited(BIN, "mcp"));
    child.stdin.write('{"jsonrpc":"2.0","id":1,"method":"ping"}\n');
    await once(child.stdout, "data");
    child.kill("SIGTERM");
    expect(await once(child, "close")).toEqual([null, "SIGTERM"]);
  });
});
