import type { Command } from "commander";
import { tuneForLogs } from "../engine.js";
import { EXIT, printJson, printLines, styleFor } from "../output.js";
import { type RulesFlags, withRulesOptions } from "../rules-option.js";
import { StatusLine } from "../status-line.js";

async function run(paths: string[], flags: RulesFlags & { json?: boolean }): Promise<void> {
  const [{ compare }, { renderComparison }] = await Promise.all([
    import("../../compare/compare.js"),
    import("../../render/comparison.js"),
  ]);
  tuneForLogs();
  const status = new StatusLine();
  const onProgress = (activity: string, fraction?: number): void => status.update(activity, fraction);
  const comparison = await compare(paths, { rules: flags.rules, onProgress }).finally(() => status.clear());
  process.exitCode = comparison.runs.some(({ outcome }) => outcome === "failed") ? EXIT.failed : EXIT.fine;
  if (flags.json) printJson(comparison);
  else printLines(renderComparison(comparison, styleFor(process.stdout)));
}

export function addCompareCommand(program: Command): void {
  withRulesOptions(program.command("compare"))
    .description("find the pattern in several runs' failures, and what differs between them")
    .argument("<run...>", "each run's log or folder; a single one stands for all the runs that it holds")
    .option("--json", "print the result as JSON")
    .addHelpText("after", "\nExample:\n  firstfault compare slurm-81234.out slurm-81240.out last-good.out")
    .action(run);
}
