import type { Finding } from "../causes/finding.js";
import type { LogSummary } from "../parse/read-log.js";
import type { Proof } from "../proof/proof.js";
import { FIXED_FIELDS, redactData, stringsIn } from "../redact/data.js";
import { type RedactionMode, Redactor } from "../redact/redactor.js";
import { hasSuspects } from "../redact/secrets.js";

import { shellWord } from "../text/words.js";

const SHORT_LOG_LINES = 300;
const ADVICE = ["fix", "test", "next"];
/** Programs open and look up these, so they lose only what is surely a secret. */
const NAMING = ["file", "name", "host", "jobs", "example"];

/** A redactor that knows every secret that the logs, and the configs behind `proofs`, gave away. */
export function redactorFor(logs: readonly LogSummary[], mode: RedactionMode, proofs: readonly Proof[] = []): Redactor {
  const redactor = new Redactor(mode);
  const secrets = [
    ...proofs.flatMap(({ basis }) => basis?.secrets ?? []),
    ...logs.flatMap(({ credentials }) => credentials.values),
  ];
  redactor.merge({ ...redactor.learnt, secrets });
  return redactor;
}

/** Secrets go before anything is judged, since a quote that is cut short could keep half of one. */
export function withoutSecrets(logs: LogSummary[]): LogSummary[] {
  if (logs.every(({ credentials }) => credentials.places.length === 0)) return logs;
  const redactor = redactorFor(logs, "secrets");
  return logs.map((log) => ({ ...log, runs: redactData(log.runs, redactor) }));
}

/** The last look at a result, which people post as it is. */
export function scrubbed<T>(result: T, logs: readonly LogSummary[], proofs: readonly Proof[]): T {
  const redactor = redactorFor(logs, "suspects", proofs);
  const lines = logs.flatMap(({ pieces }) => pieces).reduce((sum, piece) => sum + piece.lines, 0);
  // A short log was searched whole for keywords as it was read, so a clean one needs only a glance at its quotes.
  const isClean =
    lines <= SHORT_LOG_LINES &&
    redactor.secretsKnown === 0 &&
    logs.every(({ credentials }) => credentials.places.length === 0) &&
    !hasSuspects(stringsIn(result, new Set([...FIXED_FIELDS, ...NAMING, ...ADVICE])).join("\n"));
  if (isClean) return result;
  const quoted = redactData(result, redactor, new Set([...FIXED_FIELDS, ...NAMING]));
  return redactor.secretsKnown > 0 ? redactData(quoted, redactorFor(logs, "secrets", proofs), FIXED_FIELDS) : quoted;
}

/** For a result that quotes several runs, each of which has lost the secrets that it names. */
export function withoutSuspects<T>(result: T): T {
  return redactData(result, new Redactor("suspects"), new Set([...FIXED_FIELDS, ...NAMING]));
}

export function credentialFindings(logs: readonly LogSummary[]): Finding[] {
  const examples = logs.flatMap(({ name, credentials }) =>
    credentials.places.map(({ line, label }) => ({ file: name, line, detail: label })),
  );
  const [first] = examples;
  if (!first) return [];
  return [
    {
      rule: "log-holds-credentials",
      severity: "warning",
      cause: null,
      message: "the log holds credentials; do not post it as it is",
      count: examples.length,
      examples: examples.slice(0, 20),
      fix: [
        `post the output of \`firstfault redact ${shellWord(first.file)}\` instead, and replace any credential that was already shared`,
      ],
    },
  ];
}
