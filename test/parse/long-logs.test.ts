// Long logs are skimmed. Whatever decides the verdict must be found in the middle of one all the same.
import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { analyse } from "../../src/diagnose/analyse.js";
import { logInMemory } from "../../src/diagnose/diagnose.js";
import { diagnoseText } from "../../src/index.js";
import { caughtTraceback, log, MISSING_FILE, OOM, PEER_CLOSED, prefixed, steps, traceback } from "../support/logs.js";

const times = (count, lines) => Array.from({ length: count }, (_, index) => lines(index)).flat();
const training = (from, to, loss) => steps(from, to, { total: 900_000, loss });
/** More than the end of a log that is always read in full. */
const CHATTER = times(20_000, (index) => `uploaded part ${index} of the run's artefacts to the archive`);
const BANNER = "Setting OMP_NUM_THREADS environment variable for each process to be 1 in default";
const lineOf = (text, part) => text.slice(0, text.indexOf(part)).split("\n").length;

describe("in the middle of a long log", () => {
  test("a fault has its line and its step", async () => {
    const text = log(training(1, 123_456), traceback(OOM), CHATTER);
    const { firstFault, causes } = await diagnoseText(text);
    expect(causes[0].id).toBe("memory.gpu-oom");
    expect(firstFault).toMatchObject({ line: lineOf(text, OOM), step: 123_456 });
  });

  test.each([1, 33_000, 70_001, 99_990])("a NaN from step %i on has that step", async (onset) => {
    const loss = (step) => (step < onset ? "0.4321" : "nan");
    const { firstFault, causes } = await diagnoseText(log(training(1, 100_000, loss), CHATTER));
    expect(causes[0].id).toBe("numeric.non-finite");
    expect(firstFault).toMatchObject({ line: onset, step: onset });
  });

  test("a NaN that lasts is told from those that passed", async () => {
    const loss = (step) => (step % 997 === 0 || step >= 150_123 ? "nan" : "0.4321");
    expect((await diagnoseText(log(training(1, 200_000, loss)))).firstFault.step).toBe(150_123);
    expect((await diagnoseText(log(training(1, 150_000, loss)))).firstFault).toBeNull();
  });

  test("a NaN on one rank of eight has its rank and its step", async () => {
    const line = (step, rank) => `[rank${rank}]: step ${step}/90000 loss ${rank === 5 && step > 7000 ? "nan" : 0.4321}`;
    const { firstFault } = await diagnoseText(log(times(20_000, (step) => times(8, (rank) => line(step, rank)))));
    expect(firstFault).toMatchObject({ rank: 5, step: 7001 });
  });

  test.each([5000, 9876, 12_345])("a rank that falls silent after step %i keeps that step", async (last) => {
    const line = (step, rank) => (rank === 3 && step > last ? [] : `[rank${rank}]: step ${step}/90000 loss 0.4321`);
    const { logs } = await analyse(logInMemory(log(times(20_000, (step) => times(8, (rank) => line(step, rank))))));
    const lastSteps = logs[0].runs[0].progress.ranks.map(({ origin, step }) => [origin.rank, step]);
    expect(lastSteps.sort()).toEqual(times(8, (rank) => [[rank, rank === 3 ? last : 19_999]]));
  });
});

describe("in the middle of a flood", () => {
  const victims = (from) => times(6000, (rank) => prefixed(`[rank${from + rank}]: `, traceback(PEER_CLOSED)));

  test("the one rank with a fault of its own is found, with its stack", async () => {
    const guilty = prefixed("[rank6000]: ", traceback(MISSING_FILE, ["/project/data.py:12 load return open(path)"]));
    const { firstFault } = await diagnoseText(log(training(1, 50), victims(0), guilty, victims(6001)));
    expect(firstFault).toMatchObject({ rank: 6000, text: MISSING_FILE });
    expect(firstFault.stack.at(-1).path).toBe("/project/data.py");
  });

  test("that rank is found again when the job has died in the same way many times", async () => {
    const guilty = prefixed("[rank6000]: ", traceback(MISSING_FILE, ["/project/data.py:12 load return open(path)"]));
    const others = ["Connection reset by peer", "NCCL communicator was aborted", "Broken pipe", "Socket Timeout"];
    const lost = (from, count) =>
      times(count, (rank) => prefixed(`[rank${from + rank}]: `, traceback(`RuntimeError: ${others[rank % 4]}`)));
    const attempt = [BANNER, ...training(1, 50), ...lost(0, 1000), ...guilty, ...lost(6001, 4000)];
    const { firstFault } = await diagnoseText(log(times(7, () => attempt)));
    expect(firstFault).toMatchObject({ rank: 6000, text: MISSING_FILE });
  });

  test("an error that was caught each time counts once no step follows it", async () => {
    const survived = times(20_000, (step) => [...training(step + 1, step + 1), ...caughtTraceback(OOM)]);
    const ending = [training(20_001, 20_050), CHATTER];
    expect((await diagnoseText(log(survived, ending))).outcome).not.toBe("failed");
    const text = log(survived, training(20_001, 20_050), traceback(OOM), CHATTER);
    expect((await diagnoseText(text)).firstFault).toMatchObject({ step: 20_050, text: OOM });
  });

  test("a crash of many ranks is read whole after a flood of different errors", async () => {
    const name = (number) => number.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit]);
    const noise = times(30_000, (index) => `skipping sample: ValueError: no caption for ${name(index)}`);
    const frames = times(20, (depth) => `/project/layer${depth}.py:${depth + 1} forward x = self.next(x)`);
    const crash = times(32, (rank) => prefixed(`[rank${rank}]: `, traceback(OOM, frames)));
    const { firstFault } = await diagnoseText(log(training(1, 50), noise, crash));
    expect(firstFault.text).toBe(OOM);
    expect(firstFault.ranks).toHaveLength(32);
  });

  test("the last of many refreshed tokens is not quoted", async () => {
    const token = (index) => createHash("sha256").update(`${index}`).digest("base64url").slice(0, 32);
    const refreshes = times(900, (index) => [
      `refreshed access_token=${token(index)}`,
      ...training(index + 1, index + 1),
    ]);
    const text = log(refreshes, training(901, 2000), traceback(`ValueError: the server refused ${token(899)}`));
    expect(JSON.stringify(await diagnoseText(text))).not.toContain(token(899));
  });

  test("a new run starts", async () => {
    const attempts = times(25_000, () => [BANNER, ...training(1, 2), ...traceback(OOM)]);
    const { outcome, earlierRuns } = await diagnoseText(log(attempts, BANNER, training(1, 60_000)));
    expect(outcome).not.toBe("failed");
    expect(earlierRuns.at(-1).outcome).toBe("failed");
  });

  test("a credential is found among lines with the same keyword", async () => {
    const secret = "q7Zr2LmX9vTb4KpW8sNd";
    const lookups = times(40_000, (index) => `cache miss for key=${index} on shard ${index % 7}`);
    const text = log(lookups, `api_key=${secret}`, lookups, traceback(`ValueError: ${secret} was refused`));
    const diagnosis = await diagnoseText(text);
    expect(diagnosis.findings[0].examples).toMatchObject([{ line: 40_001, detail: "api_key" }]);
    expect(JSON.stringify(diagnosis)).not.toContain(secret);
  });
});
