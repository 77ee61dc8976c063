import { describe, expect, test } from "vitest";
import { diagnoseText } from "../../src/index.js";
import { log, OOM, steps, traceback } from "../support/logs.js";

const diagnosed = (...parts) => diagnoseText(log(parts));

describe.each([144, 145, 146, 147, 148, 149, 150])("Xid %i", (code) => {
  const line = (severity) => `NVRM: Xid (PCI:0000:3b:00): ${code}, RLW_CTRL ${severity} XC0 i0 Link 07 (0x00000003)`;

  test("confirms a hardware fault when it says Fatal", async () => {
    const { causes } = await diagnosed(steps(1, 5), line("Fatal"));
    expect(causes[0]).toMatchObject({ id: "hardware.gpu", certainty: "confirmed" });
  });

  test("is no failure when it says Nonfatal", async () => {
    expect(await diagnosed(steps(1, 5), line("Nonfatal"))).toMatchObject({ outcome: "no-fault-seen", causes: [] });
  });

  test("does not displace the real fault when it says Nonfatal", async () => {
    const { causes } = await diagnosed(steps(1, 5), line("Nonfatal"), traceback(OOM));
    expect(causes.map(({ id }) => id)).toEqual(["memory.gpu-oom"]);
  });
});

test.each(["Uncorrected", "Uncorrectable"])("a PCIe error that is %s (Fatal) points to the hardware", async (word) => {
  const kernel = `nvidia 0000:41:00.0: PCIe Bus Error: severity=${word} (Fatal), type=Transaction Layer`;
  const { causes } = await diagnosed(
    steps(1, 5),
    kernel,
    traceback("RuntimeError: CUDA error: unspecified launch failure"),
  );
  expect(causes[0].id).toBe("hardware.gpu");
  expect(JSON.stringify(causes[0])).toContain("PCIe link");
});

test.each([
  ["use_libuv was requested but PyTorch was build without libuv support", true],
  ["TCPStore server requires libuv but PyTorch was built without libuv support.", false],
  ["Distributed package doesn't have NCCL built in", false],
])("USE_LIBUV=0 is advised only to a release that obeys it: %s", async (message, isAdvised) => {
  const { causes } = await diagnosed(traceback(`RuntimeError: ${message}`));
  expect(causes[0].id).toBe("distributed.launch");
  expect(causes[0].fix.join().includes("USE_LIBUV=0")).toBe(isAdvised);
});
