import type { Command } from "commander";

export interface RulesFlags {
  rules?: string[] | false;
}

/** For every command that reads a log. */
export function withRulesOptions(command: Command): Command {
  return command
    .option(
      "--rules <file>",
      "your own rules, besides those of the nearest .firstfault.yaml; repeatable",
      (file: string, earlier: RulesFlags["rules"]) => [...(earlier || []), file],
    )
    .option("--no-rules", "use only the built-in rules");
}
