import type { Command } from "commander";
import type { Diagnosis } from "../../advice/diagnosis.js";
import { hasError } from "../../causes/finding.js";
import { InputError } from "../../errors.js";
import { tuneForLogs } from "../engine.js";
import { positiveNumber } from "../numbers.js";
import { EXIT, printJson, printLines, styleFor } from "../output.js";
import { type RulesFlags, withRulesOptions } from "../rules-option.js";
import { StatusLine } from "../status-line.js";

interface Flags extends RulesFlags {
  config?: string;
  cfgOptions?: string[];
  python?: string;
  job?: string;
  jobs?: number;
  json?: boolean;
}

/** Shorter output than this is still on the screen when it ends. */
const SHORT_OUTPUT = 8;

async function run(paths: string[], flags: Flags): Promise<void> {
  if (paths.length === 0 && flags.job === undefined && process.stdin.isTTY) {
    throw new InputError("name a log or a folder, or pipe a log in: firstfault diagnose train.log");
  }
  if (flags.cfgOptions && flags.config === undefined) throw new InputError("--cfg-options needs --config");
  const [{ diagnose }, { renderDiagnosis, renderVerdict }] = await Promise.all([
    import("../../diagnose/diagnose.js"),
    import("../../render/diagnosis.js"),
  ]);
  tuneForLogs();
  const status = new StatusLine();
  const onProgress = (activity: string, fraction?: number): void => status.update(activity, fraction);
  const onVerdict = ({ summary }: Diagnosis): void => {
    status.clear();
    printLines([`from the log alone: ${summary}`, "checking the data", ""], process.stderr);
  };
  const options = {
    config: flags.config,
    cfgOptions: flags.cfgOptions,
    rules: flags.rules,
    python: flags.python,
    jobs: flags.jobs,
    onProgress,
    onVerdict,
  };
  const work: Promise<Diagnosis> =
    flags.job === undefined
      ? diagnose(paths.length > 0 ? paths : ["-"], options)
      : (await import("../../diagnose/slurm-job.js")).diagnoseJob(flags.job, paths, options);
  const diagnosis = await work.finally(() => status.clear());
  process.exitCode = diagnosis.outcome === "failed" || hasError(diagnosis.findings) ? EXIT.failed : EXIT.fine;
  if (flags.json) return printJson(diagnosis);
  const style = styleFor(process.stdout);
  const lines = renderDiagnosis(diagnosis, style);
  const repeatsVerdict = process.stdout.isTTY && lines.length > SHORT_OUTPUT && diagnosis.jobs.length === 0;
  printLines(repeatsVerdict ? [...lines, "", ...renderVerdict(diagnosis, style)] : lines);
}

export function addDiagnoseCommand(program: Command): void {
  withRulesOptions(program.command("diagnose"))
    .description("find what failed first in a run's logs, and why")
    .argument("[path...]", "logs, folders or archives; without one, standard input")
    .option("--config <file>", "the run's config: check it and its data against the causes")
    .option("--cfg-options <key=value...>", "overrides, as the training script took them")
    .option("--python <exe>", "the job's Python or its environment: read its packages to prove a version clash")
    .option("--job <id>", "a Slurm job or array task: find its output, and add Slurm's record")
    .option(
      "--jobs <n>",
      "threads for the logs and the data (default: the Slurm allocation, or at most 4)",
      positiveNumber,
    )
    .option("--json", "print the result as JSON")
    .addHelpText(
      "after",
      "\nExamples:\n  firstfault diagnose slurm-81234.out\n  firstfault diagnose --job 81234\n  firstfault diagnose work_dirs/aircraft --config configs/aircraft.py",
    )
    .action(run);
}
