import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { diagnose, diagnoseText } from "../../src/index.js";
import { TOOLS } from "../../src/mcp/tools.js";
import { firstfault } from "../support/cli.js";
import { folderWith } from "../support/folder.js";

const LEASE = `rules:
  - id: Lease_Lost
    keyword: shard lease lost
    pattern: 'lease lost on (?<volume>\\S+)'
    role: fault
    suggests: { system.storage-io: confirmed }
    because: the lease on {volume} ran out
    fix: renew it with leasectl renew {volume:sh}
`;
const STEPS = "step 1 loss 2.5\nstep 2 loss 2.4\n";
const LOG = `${STEPS}loader: shard lease lost on vol7\n`;
const crash = (message) =>
  `${STEPS}Traceback (most recent call last):\n  File "train.py", line 9, in <module>\n    main()\n${message}\n`;
const OOM = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB";
const ruleWith = (fields, id = "ours") => `  - ${JSON.stringify({ id, because: "we know it", ...fields })}\n`;
const fileWith = (text) => join(folderWith({ "team.yaml": text }), "team.yaml");
const withRule = (log, fields) => diagnoseText(log, { rules: [fileWith(`rules:\n${ruleWith(fields)}`)] });

test("a rule makes a fault of a line that meant nothing, and only for the call that names it", async () => {
  const file = fileWith(LEASE);
  const [ours, plain] = await Promise.all([diagnoseText(LOG, { rules: [file] }), diagnoseText(LOG)]);
  expect(ours).toMatchObject({ outcome: "failed", firstFault: { line: 3 }, ruleFiles: [{ file, count: 1 }] });
  expect(ours.causes[0]).toMatchObject({ id: "system.storage-io", certainty: "confirmed", rules: ["Lease_Lost"] });
  expect(ours.causes[0].because[0]).toBe("the lease on vol7 ran out");
  expect(ours.causes[0].fix[0]).toBe("renew it with leasectl renew vol7");
  expect(plain.ruleFiles).toEqual([]);
  expect(plain.causes.map(({ id }) => id)).not.toContain("system.storage-io");
});

describe("against a built-in rule on the same message", () => {
  const ours = { keyword: "CUDA out of memory", role: "fault", fix: "ask for the big queue" };

  test("it wins, even if it is less sure", async () => {
    const { causes } = await withRule(crash(OOM), { ...ours, suggests: { "config.invalid": "likely" } });
    expect(causes.map(({ id, fix }) => [id, fix[0]])).toEqual([["config.invalid", ours.fix]]);
  });

  test.each(["confirmed", "likely"])("its fix comes first where they agree (%s)", async (certainty) => {
    const [best] = (await withRule(crash(OOM), { ...ours, suggests: { "memory.gpu-oom": certainty } })).causes;
    expect([best.id, best.certainty, best.fix[0]]).toEqual(["memory.gpu-oom", "confirmed", ours.fix]);
  });

  test("it wins on the team's own exception that was raised from a known one", async () => {
    const log = `${crash(OOM)}\nThe above exception was the direct cause of the following exception:\n\n${crash("acme.QuotaError: slice too small").slice(STEPS.length)}`;
    const { causes } = await withRule(log, {
      ...ours,
      keyword: "QuotaError",
      suggests: { "config.invalid": "likely" },
    });
    expect(causes[0].rules).toEqual(["ours"]);
  });

  test("it can call a line harmless", async () => {
    const log = `${STEPS}probe.sh: line 4: 812 Segmentation fault (core dumped) ./probe\n`;
    expect((await diagnoseText(log)).outcome).toBe("failed");
    const { outcome, harmless } = await withRule(log, { keyword: "./probe", role: "harmless" });
    expect([outcome, harmless[0].summary]).toEqual(["no-fault-seen", "we know it"]);
  });
});

test.each([
  [LEASE.replace("storage-io", "storage"), /:6: `suggests.system.storage` is no cause; did you mean system.storage-io/],
  [LEASE.replace("role: fault", "role: error"), /:5: `role` must be fault, symptom, .* not "error"/],
  [LEASE.replace("role:", "rol:"), /:5: `rol` is no field here/],
  [LEASE.replace("    role: fault\n", ""), /:2: `role` is missing/],
  [LEASE.replace("\\S+)", "\\S+"), /:4: `pattern` is not a regular expression/],
  [LEASE.replace("shard lease lost", "404"), /:3: `keyword` must be text; put it in quotes/],
  [LEASE.replace(/ +keyword.*\n/, ""), /:2: Lease_Lost needs a `keyword`/],
  [LEASE.replace(/ +suggests.*\n/, ""), /:2: Lease_Lost needs `suggests`/],
  [LEASE.replace("on {volume}", "on {disk}"), /:2: Lease_Lost uses \{disk\}/],
  [LEASE.replace("    role", "\trole"), /:5: Tabs/],
  [LEASE.replace("shard lease lost", "*lost"), /:3: .*alias/i],
  [LEASE + LEASE.slice("rules:\n".length), /:9: another rule is also called Lease_Lost/],
  [`${LEASE}    overrides: nobody\n`, /:2: Lease_Lost names nobody/],
  ["just words", /:1: the file must start with `rules:`/],
  ["#".repeat(2 << 20), /: is over 1 MB/],
])("a bad rule is refused with its file and line (%#)", async (text, message) => {
  const refusal = diagnoseText(LOG, { rules: [fileWith(text)] });
  await expect(refusal).rejects.toThrow(new RegExp(`team\\.yaml${message.source}`, message.flags));
});

test.each([
  ["empty", "", 0],
  ["with no rule yet", "# ours\nrules:\n", 0],
  ["saved by Windows", Buffer.from(`\ufeff${LEASE.replaceAll("\n", "\r\n")}`, "utf16le"), 1],
])("a file may be %s", async (_, content, count) => {
  expect((await diagnoseText(LOG, { rules: [fileWith(content)] })).ruleFiles).toMatchObject([{ count }]);
});

test("a rule that was pasted from a chat still matches", async () => {
  const { causes } = await diagnoseText(LOG, { rules: [fileWith(LEASE.replaceAll(" ", "\u00a0"))] });
  expect(causes[0].rules).toEqual(["Lease_Lost"]);
});

test("a slow pattern is left out on every thread, and the other rules still speak", async () => {
  const slow = { keyword: "aaaa", pattern: "(a+)+$", role: "fault", suggests: { "code.exception": "likely" } };
  const log = `${"a".repeat(80)}!\n${LOG}`;
  const logs = Object.fromEntries([0, 1, 2, 3].map((rank) => [`logs/rank${rank}.log`, log]));
  const root = folderWith({ ...logs, "team.yaml": LEASE + ruleWith(slow, "slow") });
  const { causes, notes } = await diagnose([join(root, "logs")], { rules: [join(root, "team.yaml")], jobs: 2 });
  expect(causes[0].rules).toEqual(["Lease_Lost"]);
  expect(notes.at(-1)).toMatch(/team\.yaml:9: slow was left out, because its pattern is too slow/);
});

describe("the commands", () => {
  const project = (rules = LEASE) =>
    join(folderWith({ ".firstfault.yaml": rules, "exp/a.log": LOG, "exp/b.log": LOG }), "exp");
  const job = [process.execPath, "-e", `process.stdout.write(${JSON.stringify(LOG)}); process.exitCode = 3`];

  test.each([
    ["diagnose", "a.log"],
    ["report", "a.log"],
    ["compare", "a.log", "b.log"],
    ["explain", "shard lease lost on vol7"],
    ["run", "--", ...job],
  ])("%s finds the file above the working folder, and says so", (...args) => {
    const { stdout, stderr } = firstfault(args, { cwd: project() });
    expect(stdout + stderr).toContain("leasectl renew vol7");
    expect(stdout + stderr).toMatch(/used 1 rule from `?\.\.\/\.firstfault\.yaml/);
  });

  test("named files come first, each is read once, and --no-rules reads none", () => {
    const cwd = project();
    const named = fileWith(LEASE.replace("Lease_Lost", "mine").replace("renew it", "wait, or renew it"));
    const flags = ["--rules", named, "--rules", join(cwd, "../.firstfault.yaml")];
    const { causes, ruleFiles } = firstfault(["diagnose", "a.log", "--json", ...flags], { cwd }).json();
    expect([causes[0].rules, ruleFiles.length]).toEqual([["mine", "Lease_Lost"], 2]);
    expect(firstfault(["diagnose", "a.log", "--json", "--no-rules"], { cwd }).json().ruleFiles).toEqual([]);
  });

  test("a bad file that was found stops a diagnosis, but not a job", () => {
    const cwd = project(`${LEASE}ask: touch asked\n`);
    const refusal = expect.stringContaining(".firstfault.yaml:9: `ask` is no field here");
    expect(firstfault(["diagnose", "a.log"], { cwd })).toMatchObject({ status: 2, stderr: refusal });
    expect(firstfault(["run", "--", ...job], { cwd })).toMatchObject({ status: 3, stderr: refusal });
    const named = firstfault(["run", "--rules", "none.yaml", "--", ...job], { cwd });
    expect(named).toMatchObject({ status: 2, stdout: "", stderr: "firstfault: none.yaml: no such file or folder\n" });
  });

  test("a rule's words stay text", () => {
    const fix = "\u001b]0;title\u0007 <img src=x> @everyone";
    const fields = { keyword: "lease", role: "fault", suggests: { "system.storage-io": "likely" }, fix };
    const cwd = project(`rules:\n${ruleWith(fields)}`);
    expect(firstfault(["diagnose", "a.log"], { cwd }).stdout).toContain("\\x1b]0;title\\x07");
    expect(firstfault(["report", "a.log"], { cwd }).stdout).toContain("`<img` `src=x>` `@everyone`");
  });
});

test("an agent's tools use the files that the server was started with", async () => {
  const context = { rules: [fileWith(LEASE)], onProgress: () => {} };
  const paths = [join(folderWith({ "a.log": LOG }), "a.log")];
  for (const [tool, input] of [
    ["diagnose", { paths }],
    ["explain", { query: LOG }],
  ])
    expect((await TOOLS[tool].run(input, context)).result.causes[0].rules).toEqual(["Lease_Lost"]);
});
