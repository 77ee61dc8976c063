import { type Command, Option } from "commander";
import { InputError } from "../../errors.js";
import { EXIT, printJson, printLines, styleFor } from "../output.js";

interface Flags {
  job?: string;
  json?: boolean;
  thisNode?: boolean;
}

async function run(pid: string | undefined, { job, json, thisNode }: Flags): Promise<void> {
  if (thisNode) return printLines([await (await import("../../attach/on-slurm.js")).answerOfThisNode()]);
  if ((pid === undefined) === (job === undefined)) throw new InputError("name either a process id or --job ID");
  if (pid !== undefined && !/^[1-9]\d{0,8}$/.test(pid)) throw new InputError(`"${pid}" is not a process id`);
  if (job === undefined && process.platform !== "linux") throw new InputError("attach needs Linux");
  const { attach, renderAttachment } = await import("../../attach/attach.js");
  const result = await attach(job === undefined ? { pid: Number(pid) } : { job });
  if (json) printJson({ schemaVersion: 1, ...result });
  else printLines(renderAttachment(result, styleFor(process.stdout)));
  process.exitCode = result.cause ? EXIT.failed : EXIT.fine;
}

export function addAttachCommand(program: Command): void {
  program
    .command("attach")
    .description("show where each rank of a running job stands, and whom the others wait for")
    .argument("[pid]", "the launcher, or any rank")
    .option("--job <id>", "a running Slurm job, on all its nodes")
    .option("--json", "print the result as JSON")
    .addOption(new Option("--this-node").hideHelp())
    .addHelpText("after", "\nExamples:\n  firstfault attach 41233\n  firstfault attach --job 81234")
    .action(run);
}
