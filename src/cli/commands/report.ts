import type { Command } from "commander";
import { InputError } from "../../errors.js";
import { printable } from "../../text/printable.js";
import { tuneForLogs } from "../engine.js";
import { printLines } from "../output.js";
import { type RulesFlags, withRulesOptions } from "../rules-option.js";
import { StatusLine } from "../status-line.js";

interface Flags extends RulesFlags {
  config?: string;
  cfgOptions?: string[];
  job?: string;
  python?: string;
  out?: string;
  thumbnails?: boolean;
}

async function run(named: string[], { out, ...options }: Flags): Promise<void> {
  if (named.length === 0 && options.job === undefined && process.stdin.isTTY) {
    throw new InputError("name a log or a folder, or pipe a log in: firstfault report train.log");
  }
  if (options.cfgOptions && options.config === undefined) throw new InputError("--cfg-options needs --config");
  const [{ buildReport }, { formatFor, writeReport }] = await Promise.all([
    import("../../report/report.js"),
    import("../../report/out-file.js"),
  ]);
  tuneForLogs();
  const paths = named.length > 0 || options.job !== undefined ? named : ["-"];
  const format = out === undefined ? "markdown" : formatFor(out, [...paths, options.config ?? ""]);
  if (options.thumbnails && (format !== "html" || options.config === undefined)) {
    throw new InputError("--thumbnails needs --config, and --out with a name that ends in .html");
  }
  const status = new StatusLine();
  const onProgress = (activity: string, fraction?: number): void => status.update(activity, fraction);
  const report = await buildReport(paths, { ...options, onProgress }).finally(() => status.clear());
  const text =
    format === "html"
      ? (await import("../../render/html/page.js")).renderPage(report)
      : (await import("../../render/markdown.js")).renderMarkdown(report);
  if (out === undefined) process.stdout.write(text);
  else writeReport(out, text);
  const remarks = [
    ...report.diagnosis.findings.filter(({ rule }) => rule === "log-holds-credentials").map(({ message }) => message),
    ...(options.thumbnails && report.thumbnails.length === 0 ? ["no bad mask was found to draw"] : []),
    `${out === undefined ? "" : `wrote ${out}; `}redaction can miss things, so read the report before you post it`,
  ];
  printLines(
    remarks.map((remark) => `firstfault: ${printable(remark)}`),
    process.stderr,
  );
}

const EXAMPLES = `
Examples:
  firstfault report train.log --out issue.md
  firstfault report --job 81234 --out issue.md
  firstfault report work_dirs/aircraft --config configs/aircraft.py --thumbnails --out crash.html`;

export function addReportCommand(program: Command): void {
  withRulesOptions(program.command("report"))
    .description("write a redacted bug report, as Markdown or as one HTML page")
    .argument("[path...]", "logs, folders or archives; without one, standard input")
    .option("--config <file>", "the run's config: check it and its data against the causes")
    .option("--cfg-options <key=value...>", "overrides, as the training script took them")
    .option("--python <exe>", "the job's Python or its environment: read its packages to prove a version clash")
    .option("--job <id>", "a Slurm job or array task: find its output, and add Slurm's record")
    .option("--out <file>", "a name that ends in .md or .html (default: Markdown on standard output)")
    .option("--thumbnails", "show bad masks in the HTML page; they are your data")
    .addHelpText("after", EXAMPLES)
    .action(run);
}
