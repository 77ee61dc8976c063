import { generateKeyPairSync } from "node:crypto";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { redactData } from "../../src/redact/data.js";
import { SECRET_KEYWORDS, SECRET_WORDS } from "../../src/redact/keywords.js";
import { Redactor } from "../../src/redact/redactor.js";
import { HARMLESS, HF, hex, KEYED, mixed, PLACED, SHAPED, SYNTAXES } from "./samples.js";

const GONE = "[REDACTED]";

function redacted(text, mode = "secrets") {
  const redactor = new Redactor(mode);
  redactor.learn(text);
  return redactor.rewrite(text);
}

const WORDS = new RegExp(`(?<![A-Za-z])(?:${SECRET_WORDS.join("|")})(?![A-Za-z])`);
const holdsKeyword = (line) => WORDS.test(line) || SECRET_KEYWORDS.some((keyword) => line.includes(keyword));

/** Learns as `diagnose` does: only from the lines that hold a keyword, and the line after each. */
function learntByKeyword(text) {
  const redactor = new Redactor("secrets");
  const lines = text.split("\n");
  const marked = lines.map(holdsKeyword);
  const labels = lines.filter((_, index) => marked[index] || marked[index - 1]).flatMap((line) => redactor.learn(line));
  return { redactor, labels };
}

function expectRemoved(line, secret) {
  expect.soft(redacted(`${line(secret)}\nnext line`)).toBe(`${line(GONE)}\nnext line`);
  const { labels } = learntByKeyword(line(secret));
  expect.soft(labels, line(secret)).not.toEqual([]);
  expect.soft(labels.join()).not.toContain(secret);
  expect.soft(learntByKeyword(line(GONE)).labels, line(GONE)).toEqual([]);
}

test.each(SHAPED.map((secret) => [secret.slice(0, 4), secret]))("a token is known by its prefix %s", (_, secret) => {
  for (const around of ["§", "using § now", "['§']", "a\\n§\\n"])
    expectRemoved((it) => around.replace("§", it), secret);
});

test.each(Object.entries(SYNTAXES))("a key gives its secret away in %s", (_, syntax) => {
  for (const [key, secret] of KEYED) expectRemoved((it) => syntax(key, it), secret);
});

test.each(PLACED)("the secret goes from %s", (line, secret) => {
  expectRemoved((it) => line.replace("§", it), secret);
});

test.each([",", ":", " ", "', '"])("a cloud key's secret goes with the id that %j parts it from", (by) => {
  const id = `AK${"IA"}${mixed("id", 16).toUpperCase()}`;
  expect(redacted(`'${id}${by}${mixed("half", 40)}'`)).toBe(`'${GONE}${by}${GONE}'`);
  expect(redacted(`'${id}${by}us-east-1'`)).toBe(`'${GONE}${by}us-east-1'`);
});

test.each(["api_keys: ['§', '§']", "OPENAI_KEYS=§,§ python", "secrets:\n  a: §\n  b: §", "s3a://§:§@bucket/a"])(
  "both secrets go from %j",
  (line) => {
    const text = line.replace("§", mixed("first", 32)).replace("§", hex("second"));
    expect(redacted(`${text}\ncommit: ${hex("kept", 40)}`)).toBe(
      `${line.replaceAll("§", GONE)}\ncommit: ${hex("kept", 40)}`,
    );
    expect(learntByKeyword(text).labels).not.toEqual([]);
  },
);

test.each(HARMLESS)("nothing changes in %s", (line) => {
  expect(redacted(line, "identities")).toBe(line);
});

test("harmless lines stay harmless next to one another", () => {
  const shuffled = fc.shuffledSubarray(HARMLESS, { minLength: 8 });
  const property = fc.property(shuffled, fc.constantFrom("", "0: ", "[rank1]: "), (lines, prefix) => {
    const text = lines.map((line) => `${prefix}${line}\n`).join("");
    expect(redacted(text, "identities")).toBe(text);
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  ["time per token: 3.2ms", "DSN=Warehouse2024;UID=root"],
  ["sk-learn-compatible-estimator-wrapper", "USER: What is in this image?"],
])("%j stays where it happens to fill a terminal's line", (ending, next) => {
  for (const width of [80, 100, 120]) {
    const text = `${"step 5 done, ".repeat(10).slice(0, width - ending.length - 1)} ${ending}\n${next}\n`;
    expect(redacted(text, "identities")).toBe(text);
  }
});

test("a password goes from user/password@host:port, and a repository's name stays", () => {
  const line = (password) => `opened scott/${password}@db1:1521/ORCL and scott/${password}@//db1/ORCL`;
  expect(redacted(line("maple27"), "suspects")).toBe(line(GONE));
  const harmless = "uses actions/checkout@v4, library/ubuntu@sha256:12ab and acme/maple27@main:12.py";
  expect(redacted(harmless, "suspects")).toBe(harmless);
});

test("metric lines hold no keyword", () => {
  const lines = [
    "step 10 | loss 2.1 | 18234 tokens/s | tokens: 1.2B | peak: 31GB | n_skipped: 0 | task=lm",
    "{'loss': 1.2, 'mean_token_accuracy': 0.7, 'num_tokens': 8192.0, 'epoch': 0.1}",
    "Epoch(train) [1][50/99]  lr: 1e-4  loss_mask: 0.3  loss_kpt: 0.1  keypoint_acc: 0.9",
    "iter 5 | mapping_loss 0.2 | clipping: 1.0 | spin 3 | 12ms/step | credit 0.1 | gpu_util 97 | connections: 8",
  ];
  expect(lines.filter(holdsKeyword)).toEqual([]);
});

describe("a secret that was found once", () => {
  const secret = hex("once", 40);

  test("goes everywhere, also earlier, encoded or clipped", () => {
    const text = `run-${secret}.log\nargv a%2Fb%2Bc9\nfailed for ${secret.slice(0, 17)}…\nAPI_KEY=${secret} PASSWORD=a/b+c9`;
    expect(redacted(text)).toBe(`run-${GONE}.log\nargv ${GONE}\nfailed for ${GONE}…\nAPI_KEY=${GONE} PASSWORD=${GONE}`);
  });

  test("stays elsewhere if it is too short to tell from a word", () => {
    expect(redacted("PASSWORD=memory\nout of memory")).toBe(`PASSWORD=${GONE}\nout of memory`);
  });

  test("crosses threads as plain data", () => {
    const merged = new Redactor("secrets");
    merged.merge(structuredClone(learntByKeyword(`API_KEY=${secret}`).redactor.learnt));
    expect(merged.rewrite(`/home/alice ${secret}`)).toBe(`/home/alice ${GONE}`);
  });

  test("goes from every string of a result", () => {
    const result = { notes: [`got ${secret}`], line: 3, rank: null, config: { api_key: secret, pad_token: "<pad>" } };
    expect(redactData(result, new Redactor("secrets"))).toEqual({
      notes: [`got ${GONE}`],
      line: 3,
      rank: null,
      config: { api_key: GONE, pad_token: "<pad>" },
    });
  });
});

describe.each([
  "Tue Mar  4 05:06:07 2025[1,0]<stdout>:",
  "Tue Mar 14 05:06:07 2025[1,12]:",
  "\n[1,0]<stderr>:",
  "[default3]:",
  "\n[rank3]: ",
  "\n 3: ",
  "\n[3] ",
  "\n[pod/train-0/main] ",
  "\nworker-1  | ",
  "\r\n(Worker pid=123) ",
  "\n",
])("a cut by %j", (seam) => {
  test.each([
    ["{'A': '1', 'SOME_TOKEN': '§', 'B': '2'}", hex("cut")],
    ["{'A': '1', 'DB_PASSWORD': '§', 'B': '2'}", "hunter2"],
    ["{'FS_UGI': 'root,§', 'B': '2'}", "pw_9x8y7z"],
    ["at afs://root:§@localhost:99/a", "pw_9x8y7z"],
    ["export WANDB_API_KEY=§ B=2", hex("cut", 40)],
    ["logging in with § now", HF],
  ])("leaves nothing of the secret in %s, wherever it falls", (line, secret) => {
    const whole = line.replace("§", secret);
    for (let at = 1; at < whole.length; at++) {
      const result = redacted(`${whole.slice(0, at)}${seam}${whole.slice(at)}\nbare ${secret}`);
      expect.soft(result).toContain(seam);
      const joined = result.replace(seam, "").replace(GONE + GONE, GONE);
      // A space that follows the prefix passes for a part of it.
      if (whole[at] !== " ") expect.soft(joined, result).toBe(`${line.replace("§", GONE)}\nbare ${GONE}`);
    }
  });

  test("is bridged when lines are learnt one by one", () => {
    const secret = mixed("bridge", 30);
    const { redactor } = learntByKeyword(`{'MY_TOKEN': '${secret.slice(0, 20)}${seam}${secret.slice(20)}', 'B': '2'}`);
    expect(redactor.rewrite(`${secret} and ${secret.slice(20)}`)).toBe(`${GONE} and ${GONE}`);
  });
});

test.each([
  ["[rank0]: ", "\n[rank1]: step 5 loss 0.3\n[rank2]: it's fine\n[rank0]: "],
  ["0: ", "\n1: step 5 loss 0.3\n0: "],
  ["Tue Mar  4 05:06:07 2025[1,0]:", "Tue Mar  4 05:06:07 2025[1,1]:step 5\nTue Mar  4 05:06:08 2025[1,0]:"],
])("other ranks' output between the halves of a secret hides neither, after %j", (prefix, between) => {
  for (const [line, secret] of [
    ["{'SOME_TOKEN': '§', 'B': '2'}", hex("parted")],
    ["export WANDB_API_KEY=§ B=2", hex("parted", 40)],
    ["logging in with § now", HF],
  ]) {
    for (const at of [8, 16, 24]) {
      const cut = (head, tail) => prefix + line.replace("§", head + between + tail);
      const result = redacted(`${cut(secret.slice(0, at), secret.slice(at))}\n \nbare ${secret}`);
      expect.soft(result.replaceAll(GONE, "")).not.toContain(secret.slice(at));
      expect.soft(result).not.toContain(secret.slice(0, at));
      expect.soft(result.split("\n")).toHaveLength(cut("", "").split("\n").length + 2);
    }
  }
});

test.each(["3: ", "node07: ", "[3] ", "(Worker pid=123) "])("a line's own prefix %j may cut it again", (prefix) => {
  for (const [line, secret] of [
    ["export WANDB_API_KEY=§ B=2", hex("again", 40)],
    ["logging in with § now", HF],
  ]) {
    const result = redacted(prefix + line.replace("§", secret.slice(0, 16) + prefix + secret.slice(16)));
    expect.soft(result).not.toContain(secret.slice(0, 16));
    expect.soft(result).not.toContain(secret.slice(16));
  }
});

test("a value does not run on into the next line", () => {
  for (const next of ["Epoch 1", "NCCL_IB_HCA=mlx5_0", "node07:1:1 [0]", "I0304 05:06:07 a.cc", "Traceback (most"]) {
    expect(redacted(`0: MY_TOKEN=${mixed("end")}\n0: ${next}`)).toBe(`0: MY_TOKEN=${GONE}\n0: ${next}`);
  }
});

describe("a private key", () => {
  const pem = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({ type: "pkcs8", format: "pem" });
  const lines = pem.trim().split("\n");
  const expected = lines.map((line) => (line.startsWith("-----") ? line : GONE));

  test.each(["\n", "\r\n[rank0]: ", "\n2025-03-04 05:06:07 INFO ", "\\n", " "])(
    "goes when %j parts its lines",
    (by) => {
      expect(redacted(`${lines.join(by)}\nnext`)).toBe(`${expected.join(by)}\nnext`);
    },
  );

  test("goes when it has no footer, and what follows stays", () => {
    const rest = "\nTraceback (most recent call last):\nKeyError: 1";
    expect(redacted(lines.slice(0, 3).join("\n") + rest)).toBe(expected.slice(0, 3).join("\n") + rest);
  });

  test("is learnt line by line", () => {
    const redactor = new Redactor("secrets");
    for (const line of lines) redactor.learn(line);
    expect(lines.map((line) => redactor.rewrite(line))).toEqual(expected);
  });
});
