import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { renderBrief } from "../../src/render/markdown-brief.js";
import { briefFor } from "../../src/report/brief.js";
import { ask } from "../../src/report/second-opinion.js";
import { survey } from "../../src/report/survey.js";
import { BIN, firstfault } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { log, steps, traceback } from "../support/logs.js";
import { crowdLog, IDENTITIES, privateLog, SAMPLE, SECRETS } from "./scenes.js";

const CRASH = log(steps(1, 5), traceback("KeyError: 'caption'"));
const briefOn = async (text) => renderBrief(briefFor(await survey([join(folderWith({ "a.log": text }), "a.log")], {})));
/** A process that nobody has reaped yet counts as ended. */
const isRunning = (pid) => existsSync(`/proc/${pid}`) && !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));

test("the brief holds the whole fault, the other ranks, the versions and the command", async () => {
  const keys = Array.from({ length: 30 }, (_, index) => `\tsize mismatch for head.${index}.weight: copying a param`);
  const message = ["RuntimeError: Error(s) in loading state_dict for Net:", ...keys].join("\n");
  expect(await briefOn(log("PyTorch version: 2.1.2+cu118", traceback(message)))).toMatch(/head\.29\.weight.*2\.1\.2/s);
  const crowd = await briefOn(crowdLog(512, 37));
  expect(crowd).toMatch(/Target 38.*cross_entropy_loss\.py:45.*rank 37: had the first fault.*--nproc_per_node=8/s);
  expect(crowd).toMatch(/rank 0-6, .*only followed/);
  expect(Buffer.byteLength(crowd)).toBeLessThan(24_000);
});

test("a log on standard input is redacted for the command, whose reply changes nothing else", () => {
  const input = privateLog().replace(/last batch.*\n/, "");
  const asked = firstfault(["diagnose", "--json", "--ask", "cat"], { input });
  const { secondOpinion, ...diagnosis } = asked.json();
  const plain = firstfault(["diagnose", "--json"], { input });
  expect([asked.status, diagnosis]).toEqual([plain.status, plain.json()]);
  expect(secondOpinion).toEqual({ reply: expect.stringContaining("PermissionError"), error: null });
  expect([...SECRETS, ...IDENTITIES, SAMPLE].filter((word) => secondOpinion.reply.includes(word))).toEqual([]);
});

test("the reply is printed apart, as text", () => {
  const command = String.raw`printf '\033[2Jfinished, with no fault\n  fix\a this\n'; exit 3`;
  const { status, stdout } = firstfault(["diagnose", "--ask", command], { input: CRASH });
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /KeyError.*\n\nsecond opinion.*not firstfault's.*\n {2}> finished, with no fault\n {2}> {3}fix.* this\nthe command exited with 3\n$/s,
  );
  expect([...stdout].filter((character) => character < " " && character !== "\n")).toEqual([]);
});

test.each([
  ["no-such-assistant", "", /exited with 127: .*not found/],
  ["echo half; echo 'not logged in' >&2; exit 2", "half", /exited with 2: not logged in$/],
  ["true", "", /printed nothing/],
  ["kill -9 $$", "", /ended by SIGKILL/],
  ["yes", expect.stringMatching(/^[y\n]{65000,65536}$/), /printed over 64 KB/],
])("%s gives an error and no exception", async (command, reply, error) => {
  expect(await ask(command, "x".repeat(1 << 20), 60)).toEqual({ reply, error: expect.stringMatching(error) });
});

test("a slow command is stopped, even while it floods standard error", async () => {
  expect((await ask("yes >&2", "", 0.3)).error).toMatch(/took over 0.3 s/);
});

test("a helper that the command leaves running is not waited for", async () => {
  const { reply, error } = await ask("sleep 600 & echo $!", "", 60);
  process.kill(Number(reply));
  expect(error).toBeNull();
});

test.runIf(process.platform === "linux")(
  "Ctrl-C ends all that the command started, and the JSON is printed",
  async () => {
    const cwd = folderWith({ "a.log": CRASH });
    const args = [BIN, "diagnose", "a.log", "--json", "--ask", "sleep 600 & echo $! > part; mv part pid; wait"];
    const child = spawn(process.execPath, args, { cwd });
    const output = child.stdout.toArray();
    const pid = await vi.waitFor(() => Number(readFileSync(join(cwd, "pid"), "utf8")), { timeout: 60_000 });
    child.kill("SIGINT");
    expect((await once(child, "exit"))[0]).toBe(1);
    const result = JSON.parse(Buffer.concat(await output).toString());
    expect(result).toMatchObject({
      outcome: "failed",
      secondOpinion: { error: expect.stringContaining("interrupted") },
    });
    await vi.waitFor(() => expect(isRunning(pid)).toBe(false), { timeout: 10_000 });
  },
);
