import type { Command } from "commander";
import type { Diagnosis } from "../../advice/diagnosis.js";
import { hasError } from "../../causes/finding.js";
import { type DataOptions, dataOptionsIn } from "../../check/data-options.js";
import { InputError, reasonFor } from "../../errors.js";
import type { SecondOpinion } from "../../report/second-opinion.js";
import type { Survey } from "../../report/survey.js";
import { morePaths, refuseDataOptions, withDataOptions } from "../data-options.js";
import { tuneForLogs } from "../engine.js";
import { positiveNumber } from "../numbers.js";
import { EXIT, printJson, printLines, styleFor } from "../output.js";
import { type RulesFlags, withRulesOptions } from "../rules-option.js";
import { StatusLine } from "../status-line.js";

interface Flags extends RulesFlags, DataOptions {
  data?: string[];
  config?: string;
  cfgOptions?: string[];
  python?: string;
  job?: string;
  ask?: string;
  askTimeout?: number;
  jobs?: number;
  json?: boolean;
}

/** Shorter output than this is still on the screen when it ends. */
const SHORT_OUTPUT = 8;

const ASK_SECONDS = 180;
/** A timer cannot run for longer. */
const MOST_SECONDS = 2_000_000;

/** The diagnosis stands whatever happens here. */
async function askFor(survey: Survey, { ask: command = "", askTimeout }: Flags): Promise<SecondOpinion> {
  try {
    const [{ briefFor }, { renderBrief }, { ask }] = await Promise.all([
      import("../../report/brief.js"),
      import("../../render/markdown-brief.js"),
      import("../../report/second-opinion.js"),
    ]);
    if (process.stderr.isTTY) printLines(["", "waiting for a second opinion; Ctrl-C gives up on it"], process.stderr);
    return await ask(command, renderBrief(briefFor(survey)), Math.min(askTimeout ?? ASK_SECONDS, MOST_SECONDS));
  } catch (error) {
    return { reply: "", error: `the command was not asked: ${reasonFor(error)}` };
  }
}

async function run(paths: string[], flags: Flags): Promise<void> {
  if (paths.length === 0 && flags.job === undefined && process.stdin.isTTY) {
    throw new InputError("name a log or a folder, or pipe a log in: firstfault diagnose train.log");
  }
  if (flags.cfgOptions && flags.config === undefined) throw new InputError("--cfg-options needs --config");
  if (!flags.data && flags.model === undefined) refuseDataOptions(flags, "--data");
  if (flags.ask?.trim() === "") throw new InputError("--ask needs a command; `--ask cat` shows what it would be given");
  if (flags.askTimeout && flags.ask === undefined) throw new InputError("--ask-timeout needs --ask");
  // Before the modules start, or the nursery may grow by too little and be collected once more.
  if (!flags.data) tuneForLogs(paths);
  const [{ diagnose }, { renderDiagnosis, renderVerdict }] = await Promise.all([
    import("../../diagnose/diagnose.js"),
    import("../../render/diagnosis.js"),
  ]);
  const status = new StatusLine();
  const onProgress = (activity: string, fraction?: number): void => status.update(activity, fraction);
  const onVerdict = ({ summary }: Diagnosis): void => {
    status.clear();
    printLines([`from the log alone: ${summary}`, "checking the data", ""], process.stderr);
  };
  const options = {
    config: flags.config,
    cfgOptions: flags.cfgOptions,
    data: flags.data,
    ...dataOptionsIn(flags),
    rules: flags.rules,
    python: flags.python,
    jobs: flags.jobs,
    onProgress,
    onVerdict,
  };
  const inputs = paths.length > 0 || flags.job !== undefined ? paths : ["-"];
  const work = async (): Promise<{ diagnosis: Diagnosis } | Survey> => {
    const { job } = flags;
    if (flags.ask !== undefined) return (await import("../../report/survey.js")).survey(inputs, { ...options, job });
    if (job !== undefined) return (await import("../../diagnose/slurm-job.js")).analyseJob(job, inputs, options);
    return { diagnosis: await diagnose(inputs, options) };
  };
  const done = await work().finally(() => status.clear());
  const { diagnosis } = done;
  process.exitCode = diagnosis.outcome === "failed" || hasError(diagnosis.findings) ? EXIT.failed : EXIT.fine;
  const style = styleFor(process.stdout);
  if (!flags.json) {
    const lines = renderDiagnosis(diagnosis, style);
    const repeatsVerdict = process.stdout.isTTY && lines.length > SHORT_OUTPUT && diagnosis.jobs.length === 0;
    printLines(repeatsVerdict ? [...lines, "", ...renderVerdict(diagnosis, style)] : lines);
  }
  const secondOpinion = "redactor" in done ? await askFor(done, flags) : undefined;
  if (flags.json) printJson({ ...diagnosis, secondOpinion });
  else if (secondOpinion)
    printLines((await import("../../render/second-opinion.js")).renderSecondOpinion(secondOpinion, style));
}

export function addDiagnoseCommand(program: Command): void {
  const command = withRulesOptions(program.command("diagnose"))
    .description("find what failed first in a run's logs, and why")
    .argument("[path...]", "logs, folders or archives; without one, standard input")
    .option("--config <file>", "the run's config: check it and its data against the causes")
    .option("--cfg-options <key=value...>", "overrides, as the training script took them")
    .option("--data <path>", "data without a config: check it against the causes (repeat for each split)", morePaths);
  withDataOptions(command)
    .option("--python <exe>", "the job's Python or its environment: read its packages to prove a version clash")
    .option("--job <id>", "a Slurm job or array task: find its output, and add Slurm's record")
    .option(
      "--jobs <n>",
      "threads for the logs and the data (default: the Slurm allocation, or at most 4)",
      positiveNumber,
    )
    .option("--ask <command>", "give a redacted brief to this command, such as your assistant's, and print its reply")
    .option("--ask-timeout <seconds>", `how long it may take (default: ${ASK_SECONDS})`, positiveNumber)
    .option("--json", "print the result as JSON")
    .addHelpText(
      "after",
      "\nExamples:\n  firstfault diagnose slurm-81234.out\n  firstfault diagnose --job 81234\n  firstfault diagnose work_dirs/aircraft --config configs/aircraft.py\n  firstfault diagnose train.log --data train.jsonl --model models/base",
    )
    .action(run);
}
