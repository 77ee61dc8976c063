import type { Command } from "commander";
import { printJson, printLines, styleFor } from "../output.js";
import { type RulesFlags, withRulesOptions } from "../rules-option.js";

async function run(words: string[], flags: RulesFlags & { json?: boolean }): Promise<void> {
  const [{ explain }, { renderExplanation }] = await Promise.all([
    import("../../diagnose/explain.js"),
    import("../../render/explanation.js"),
  ]);
  const explanation = await explain(words.join(" "), flags);
  if (flags.json) printJson({ schemaVersion: 1, ...explanation });
  else printLines(renderExplanation(explanation, styleFor(process.stdout)));
}

export function addExplainCommand(program: Command): void {
  withRulesOptions(program.command("explain"))
    .description("list the causes, print one in full, or look up an error message")
    .argument("[cause-or-message...]", "a cause's id or a part of it, or a pasted error")
    .option("--json", "print the result as JSON")
    .addHelpText(
      "after",
      '\nExamples:\n  firstfault explain memory.gpu-oom\n  firstfault explain "CUDA error: misaligned address"',
    )
    .action(run);
}
