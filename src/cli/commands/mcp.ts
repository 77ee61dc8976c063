import type { Command } from "commander";
import { type RulesFlags, withRulesOptions } from "../rules-option.js";

const EXAMPLE = `
Example:
  firstfault mcp --python .venv/bin/python

In a client's settings:
  { "mcpServers": { "firstfault": { "command": "firstfault", "args": ["mcp"] } } }`;

export function addMcpCommand(program: Command): void {
  withRulesOptions(program.command("mcp"))
    .description("serve diagnose, check, env and explain to a coding agent, read-only and redacted, over stdio")
    .option("--python <exe>", "the Python that the env tool checks (default: python on PATH)")
    .addHelpText("after", EXAMPLE)
    .action(async (flags: RulesFlags & { python?: string }) => {
      const { serve } = await import("../../mcp/server.js");
      if (process.stdin.isTTY) process.stderr.write("firstfault: waiting for an MCP client; Ctrl+D ends it\n");
      await serve(flags);
    });
}
