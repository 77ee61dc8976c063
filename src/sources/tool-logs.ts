// Tools that run beside a job keep logs about themselves. Those are full of errors that the tool caught, such as the
// ones of its own shutdown, and say nothing about how the job ended.
import { resolve } from "node:path";

interface ToolLog {
  tool: string;
  /** Where the tool puts it, with forward slashes. */
  path: RegExp;
  /** How it starts, for one that was copied elsewhere. */
  start?: RegExp;
}

const TOOL_LOGS: ToolLog[] = [
  {
    // The job's own output is files/output.log.
    tool: "W&B",
    path: /\/(?:wandb(?:\/logs)?|(?:latest-run|(?:offline-)?run-\d{8}_\d{6}-[^/]+)\/logs)\/(?:\w+-)?debug[^/]*\.log$/,
    start:
      /^[\d :,-]{23} INFO +\S+ \[(?:wandb_setup\.py:|internal\.py:wandb_internal)|^\{"time":"[^"]+","level":"\w+","msg":"(?:wandb-core"|[^"]*","core version":)/,
  },
  {
    // The logs of the raylet and the GCS are read, since they say why a node or a worker died.
    tool: "Ray",
    path: /\/session_(?:latest|\d{4}-[\d_-]+)\/(?:\w+_port_\w+$|logs\/(?:(?:export_)?events\/|dashboard|(?:log_)?monitor\.|runtime_env_agent|python-core-|debug_state))/,
  },
];

/** Why a file is left out, if it is a tool's log about itself. */
export function whyLeftOut(name: string, head: string): string | undefined {
  const place = resolve(name).replaceAll("\\", "/");
  const found = TOOL_LOGS.find(({ path, start }) => path.test(place) || start?.test(head));
  return found && `is ${found.tool}'s log about itself; name it alone to have it read`;
}
