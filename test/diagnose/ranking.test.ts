import { expect, test } from "vitest";
import { retryFor } from "../../src/advice/retry.js";
import { rankCauses } from "../../src/verdict/ranking.js";

const supports = (cause, strength, text = cause) => ({
  cause,
  stance: "supports",
  strength,
  where: [{ file: "a.log", line: 1, text }],
});
const excludes = (cause) => ({
  cause,
  stance: "excludes",
  strength: "confirmed",
  where: [],
  because: "every mask was read",
});
const ranked = (...evidence) => rankCauses(evidence).causes.map(({ id, certainty }) => `${id} ${certainty}`);
const retry = (...evidence) => retryFor(rankCauses(evidence).causes);

test("strength ranks first, then independent sources, then order", () => {
  expect(
    ranked(
      supports("kernel.defect", "possible"),
      supports("memory.gpu-oom", "possible"),
      supports("hardware.gpu", "possible"),
      supports("hardware.gpu", "possible", "Xid 13"),
      supports("data.empty", "likely"),
    ),
  ).toEqual(["data.empty likely", "hardware.gpu possible", "kernel.defect possible", "memory.gpu-oom possible"]);
});

test("the same line from many ranks counts once", () => {
  const copies = [0, 1, 2].map((rank) => supports("hardware.gpu", "possible", `failure on GPU ${rank}`));
  expect(ranked(supports("kernel.defect", "possible"), ...copies)[0]).toBe("kernel.defect possible");
});

test("one line that confirms two causes confirms neither", () => {
  const both = ["system.disk-full", "memory.shared-memory"].map((cause) =>
    supports(cause, "confirmed", "No space left"),
  );
  expect(ranked(...both)).toEqual(["system.disk-full likely", "memory.shared-memory likely"]);
});

test("an excluded cause is ruled out, unless the log states it", () => {
  const cause = "data.label-out-of-range";
  expect(rankCauses([supports(cause, "likely"), excludes(cause)])).toEqual({
    causes: [],
    ruledOut: [{ id: cause, because: "every mask was read" }],
  });
  expect(ranked(supports(cause, "confirmed"), excludes(cause))).toEqual([`${cause} confirmed`]);
});

test("a retry is useless only if the best reading, or every reading, recurs", () => {
  expect(retry(supports("data.empty", "likely"), supports("kernel.defect", "possible"))).toBe("useless");
  expect(retry(supports("data.empty", "possible"), supports("code.exception", "possible"))).toBe("useless");
  expect(retry(supports("data.empty", "possible"), supports("kernel.defect", "possible"))).toBe("may-help");
  expect(retry()).toBe("may-help");
});
