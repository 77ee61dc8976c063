import { execFileSync } from "node:child_process";
import { chmodSync, linkSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../src/errors.js";
import { EMPTY, findLogs } from "../../src/sources/index.js";
import { folderWith } from "../support/folder.js";
import { docker, notebook, search, zstdFrame } from "./forms.js";

const LOG = "2025-01-01 10:00:00 INFO step 1\n";
const PICKLE = Buffer.from("\x80\x02}q\0(", "latin1");
const NOTEBOOK = notebook({ output_type: "stream", text: LOG });
const each = (names, content) => Object.fromEntries(names.map((name) => [name, content]));
const numbered = (count, name) => Array.from({ length: count }, (_, index) => name(index));

describe("a folder", () => {
  test("gives logs by name and by content, in natural order", async () => {
    const byName = ["dmesg", "job.o123", "rank3.txt", "slurm-7.err", "slurm-7.out", "workerlog.2", "workerlog.10"];
    const byContent = ["output", "train.node07", "训练 1.txt", "checkpoints/run.txt"];
    const root = folderWith({ ...each(byName, "hello\n"), ...each(byContent, LOG), "c.json": docker("a\n") });
    const { names } = await search(root);
    expect(names).toEqual([
      ...["c.json", "dmesg", "job.o123", "output", "rank3.txt", "slurm-7.err", "slurm-7.out", "train.node07"],
      ...["workerlog.2", "workerlog.10", "训练 1.txt", "checkpoints/run.txt"],
    ]);
  });

  test("leaves out code, configs, checkpoints and environments, and lists what it was unsure of", async () => {
    const others = [
      "log.py",
      "logs.yaml",
      "rank0.pt",
      "README",
      "args.json",
      ".git/logs/HEAD",
      "events.out.tfevents.1",
    ];
    const root = folderWith({
      ...each([...others, "env/pyvenv.cfg", "env/pip.log", "a.log", "old.tar.gz"], LOG),
      launch: `#!/bin/sh\necho ${LOG}`,
      "classes.txt": "cat\ndog\n",
      done: "",
      "rank1.log": "",
      "core.log": Buffer.from("\x7fELF"),
      "demo.ipynb": NOTEBOOK,
    });
    const { names, skipped } = await search(root);
    expect(names).toEqual(["a.log"]);
    expect(skipped).toEqual({
      "classes.txt": expect.stringContaining("does not look like a log"),
      launch: expect.stringContaining("does not look like a log"),
      "core.log": expect.stringContaining("binary"),
      "old.tar.gz": expect.stringContaining("archive"),
      "demo.ipynb": expect.stringContaining("notebook"),
      "rank1.log": EMPTY,
    });
  });

  test("gives logs that are packed with xz or bzip2, also as the parts of a rotated one", async () => {
    const packed = (suffix) => readFileSync(`test/fixtures/forms/steps.log.${suffix}`);
    const root = folderWith({
      "a.log.3.xz": packed("xz"),
      "a.log.2.xz": packed("xz"),
      "a.log.1.bz2": packed("bz2"),
      "a.log": LOG,
    });
    const { continues, texts } = await search(root);
    expect(continues).toEqual([undefined, "a.log.3.xz", "a.log.2.xz", "a.log.1.bz2"]);
    expect(texts["a.log.2.xz"]).toContain("step 19999 loss");
  });

  test("gives its notebooks if it has nothing else", async () => {
    expect((await search(folderWith({ "a.ipynb": NOTEBOOK }))).texts).toEqual({ "a.ipynb": LOG });
  });

  test("gives up on a dataset, says so, and still finds the logs around it", async () => {
    const root = folderWith({
      ...each(
        numbered(230, (index) => `labels/${index}.txt`),
        "0 0.5 0.5\n",
      ),
      ...each(
        numbered(60, (index) => `train/n${index}/a.jpg`),
        "",
      ),
      ...each(["labels/notes.txt", "train/output/a.log"], LOG),
    });
    const { names, skipped } = await search(root);
    expect(names).toEqual(["labels/notes.txt", "train/output/a.log"]);
    expect(skipped).toEqual({
      labels: "looks like data; 30 files not opened",
      train: "looks like data; 10 folders not opened",
      ...each(
        numbered(200, (index) => `labels/${index}.txt`),
        expect.any(String),
      ),
    });
  });

  test("reads every one of many numbered logs", async () => {
    const root = folderWith(
      each(
        numbered(300, (index) => `attempt_0/${index}/stderr.log`),
        LOG,
      ),
    );
    expect((await search(root)).names).toHaveLength(300);
  });

  test("lists flight-recorder dumps apart, also when they are named", async () => {
    const root = folderWith({
      nccl_trace_rank_0: PICKLE,
      fr_1: Buffer.concat([PICKLE, Buffer.from("version pg_config")]),
      "fr_2.json": '{"version": "2.4", "pg_config": {}}',
      "results.pkl": PICKLE,
    });
    expect(await search(root)).toMatchObject({ names: [], others: ["fr_1", "fr_2.json", "nccl_trace_rank_0"] });
    expect((await search(root, "fr_1")).others).toEqual(["fr_1"]);
  });

  test("without logs is refused, with what was skipped", async () => {
    const root = folderWith({ "a.log": "" });
    await expect(findLogs([root])).rejects.toEqual(new InputError(`${root}: no logs found (${root}/a.log: is empty)`));
  });
});

describe("a tool's logs about itself", () => {
  // The layouts are those of W&B 0.32 offline, and of Ray 2.61.
  const RUN = "wandb/offline-run-20250304_050607-qpw446xm";
  const SESSION = "session_2025-03-04_05-06-07_482221_22892/logs";
  const CAUGHT = "Traceback (most recent call last):\nwandb.sdk.mailbox.mailbox_handle.HandleAbandonedError\n";
  const SETUP =
    "2025-03-04 05:06:07,251 INFO    MainThread:14 [wandb_setup.py:_flush():81] Current SDK version is 0.32.0\n";
  const files = {
    ...each([`${RUN}/logs/debug.log`, "wandb/debug.log", "wandb/debug-cli.root.log"], CAUGHT),
    ...each([`${RUN}/logs/debug-internal.log`, `${SESSION}/monitor.err`, `${SESSION}/events/event_GCS.log`], ""),
    ...each([`${SESSION}/dashboard_agent.log`, `${SESSION}/python-core-worker-183b_23066.log`], CAUGHT),
    "copied/debug.log": SETUP + CAUGHT,
    "copied/debug-internal.log": '{"time":"2025-03-04T05:06:07.287761892Z","level":"INFO","msg":"wandb-core"}\n',
  };
  const own = [
    "logs/debug.log",
    `${SESSION}/raylet.err`,
    `${SESSION}/worker-183b-ff-23066.out`,
    `${RUN}/files/output.log`,
  ];

  test("are left out of a folder, while the job's own debug.log is read", async () => {
    const { names, skipped } = await search(folderWith({ ...files, ...each(own, LOG) }));
    expect([names, skipped]).toEqual([own, {}]);
  });

  test("are read only when named alone", async () => {
    const root = folderWith({ ...files, ...each(own, LOG) });
    expect((await search(root, "wandb/debug.log", RUN)).names).toEqual([`${RUN}/files/output.log`]);
    expect((await search(root, "wandb/debug.log")).names).toEqual(["wandb/debug.log"]);
    await expect(search(root, `${RUN}/logs`)).rejects.toThrow("is W&B's log about itself; name it alone");
  });
});

describe.skipIf(process.platform !== "linux")("the file system's oddities", () => {
  test("links are followed once, never upwards, and a file keeps its own name", async () => {
    const root = folderWith({ "run/z/a.log": LOG, "other/b.log": LOG, "elsewhere/c.log": LOG });
    const links = { latest: "z", "z/loop": ".", up: "..", self: "self", "gone.log": "nothing", far: "../elsewhere" };
    for (const [link, target] of Object.entries(links)) symlinkSync(target, `${root}/run/${link}`);
    linkSync(`${root}/run/z/a.log`, `${root}/run/z/hard.log`);
    execFileSync("mkfifo", [`${root}/run/pipe.log`]);
    const { names, skipped } = await search(root, "run", "run/z/a.log", "run/");
    expect(names).toEqual(["run/z/a.log", "run/far/c.log"]);
    expect(Object.keys(skipped).sort()).toEqual(["run/gone.log", "run/pipe.log", "run/self"]);
  });

  test("a name need not be UTF-8", async () => {
    const root = folderWith();
    writeFileSync(Buffer.concat([Buffer.from(`${root}/`), Buffer.from("d1b5c1b72e6c6f67", "hex")]), LOG);
    expect((await search(root)).texts).toEqual({ "训练.log": LOG });
    const asNodeSeesIt = Buffer.from("d1b5c1b72e6c6f67", "hex").toString();
    expect((await search(root, asNodeSeesIt)).texts).toEqual({ "训练.log": LOG });
  });

  test.skipIf(process.getuid?.() === 0)("an unreadable file is skipped in a folder and refused by name", async () => {
    const root = folderWith({ "a.log": LOG, "b.log": LOG });
    chmodSync(`${root}/b.log`, 0);
    expect((await search(root)).skipped).toEqual({ "b.log": "permission denied" });
    await expect(search(root, "b.log")).rejects.toThrow("b.log: permission denied");
  });
});

test.each([
  ["missing.log", "no such file or folder"],
  ["empty.log", "is empty"],
  ["model.pth", "is a binary file (a pickle or a checkpoint), not a log"],
])("%s is refused when it is named", async (name, reason) => {
  const root = folderWith({ "empty.log": "", "model.pth": PICKLE });
  await expect(search(root, name)).rejects.toEqual(new InputError(`${root}/${name}: ${reason}`));
});

describe("rotated files", () => {
  test.each([
    [["train.log.10.gz", "train.log.2.gz", "train.log.1", "train.log"]],
    [["a.out-20250101.gz", "a.out-20250102", "a.out"]],
    [["0.log.20250101-090000.gz", "0.log.20250101-100000", "0.log"]],
  ])("come oldest first and continue one another: %s", async (parts) => {
    const root = folderWith(Object.fromEntries(parts.map((name) => [name, name.endsWith("gz") ? gzipSync(LOG) : LOG])));
    const expected = { names: parts, continues: [undefined, ...parts.slice(0, -1)] };
    expect(await search(root)).toMatchObject(expected);
    expect(await search(root, ...parts.toSorted())).toMatchObject(expected);
  });

  test("do not make a fresh, empty file look like a silent rank", async () => {
    const root = folderWith({ "a.log": "", "a.log.1": LOG, "a.log.2": LOG });
    const { names, skipped } = await search(root, "a.log", "a.log.1", "a.log.2");
    expect([names, skipped]).toEqual([["a.log.2", "a.log.1"], {}]);
  });

  test.each([[["workerlog.1", "workerlog.2"]], [["a.log", "a.log.0", "a.log.1"]], [["a.log.1", "a.log.2"]]])(
    "are not the files of ranks: %s",
    async (names) => {
      const continues = names.map(() => undefined);
      expect(await search(folderWith(each(names, LOG)))).toMatchObject({ names, continues });
    },
  );
});

describe("archives", () => {
  // Made by `zip -r` and GNU `tar cf` from one folder: run/{rank0.log, rank1.log (empty), old.log.gz, train.py, 节点 2/output}.
  const [ZIP, TAR] = ["run.zip", "run.tar"].map((name) => readFileSync(`test/fixtures/forms/${name}`));
  const long = LOG.repeat(100);

  test.each([
    ["a.zip", ZIP],
    ["a.tar", TAR],
    ["a.tgz", gzipSync(TAR)],
    ["a.tar.zst", zstdFrame(TAR)],
    ["download", gzipSync(TAR)],
  ])("%s is searched like a folder", async (name, bytes) => {
    const { texts, skipped } = await search(folderWith({ [name]: bytes }), name);
    const expected = { "old.log.gz": LOG, "rank0.log": long, "节点 2/output": LOG };
    expect(Object.entries(texts)).toEqual(
      Object.entries(expected).map(([path, text]) => [`${name}/run/${path}`, text]),
    );
    expect(skipped).toEqual({ [`${name}/run/rank1.log`]: EMPTY });
  });

  test("a tar.xz may hold xz files", async () => {
    // Made by `tar cJf` from a folder with a.log.1.xz and a.log.
    const { texts, skipped } = await search("test/fixtures/forms", "rotated.tar.xz");
    expect([Object.values(texts).map((text) => text.split("\n").at(-2)), skipped]).toEqual([
      ["step 999 loss 0.29", "step 1000"],
      {},
    ]);
  });

  test("a tar that is cut short gives what it holds", async () => {
    const cut = TAR.subarray(0, TAR.indexOf(long) + 20 * LOG.length);
    const { texts, skipped } = await search(folderWith({ "a.tar": cut }), "a.tar");
    expect(texts["a.tar/run/rank0.log"]).toBe(LOG.repeat(20));
    expect(skipped["a.tar"]).toMatch(/cut short/);
  });

  test("a zip that is cut short is refused", async () => {
    await expect(search(folderWith({ "a.zip": ZIP.subarray(0, -30) }), "a.zip")).rejects.toThrow(
      /a\.zip: .* cut short/,
    );
  });

  test("damage gives logs or one line", async () => {
    const root = folderWith();
    const edits = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.nat(255)), { minLength: 1, maxLength: 8 });
    const property = fc.asyncProperty(fc.constantFrom(ZIP, TAR, gzipSync(TAR)), edits, async (sample, changes) => {
      const bytes = Buffer.from(sample);
      for (const [at, value] of changes) bytes[at % bytes.length] = value;
      writeFileSync(`${root}/a`, bytes);
      await search(root, "a").catch((error) => expect(error).toBeInstanceOf(InputError));
    });
    await fc.assert(property, { seed: 5, numRuns: 60 });
  });
});
