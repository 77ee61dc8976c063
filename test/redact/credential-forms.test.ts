import { join } from "node:path";
import { expect, test } from "vitest";
import { diagnoseText } from "../../src/diagnose/diagnose.js";
import { renderPage } from "../../src/render/html/page.js";
import { renderMarkdown } from "../../src/render/markdown.js";
import { buildReport } from "../../src/report/report.js";
import { redactLog } from "../../src/sources/redact-log.js";
import { credentialForms, leaks } from "../support/credential-forms.js";
import { folderWith } from "../support/folder.js";

async function outputsOf(log) {
  const path = join(folderWith({ "train.log": log }), "train.log");
  const redacted = [];
  await redactLog(path, (text) => redacted.push(text));
  const report = await buildReport([path]);
  const json = JSON.stringify(await diagnoseText(log));
  return { redact: redacted.join(""), markdown: renderMarkdown(report), html: renderPage(report), json };
}

test.each(credentialForms(1))("no output shows the credential in $name", async ({ secret, log, quoting }) => {
  for (const text of [log, quoting]) {
    expect(leaks(secret, text)).toBe(true);
    for (const [output, result] of Object.entries(await outputsOf(text))) {
      expect(result, output).toMatch(/train\.py|REDACTED/);
      expect(leaks(secret, result), output).toBe(false);
    }
  }
});
