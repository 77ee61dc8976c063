import { redactData } from "../redact/data.js";
import { Redactor } from "../redact/redactor.js";
import type { Style } from "../render/style.js";
import { printable } from "../text/printable.js";
import { shellWord } from "../text/words.js";

export const commandLine = (command: readonly string[]): string => command.map(shellWord).join(" ");

/** Everything that the wrapper itself says or stores goes through here, to lose its secrets. The job's output does not. */
export class Messenger {
  /** Whether the job has left a line unfinished on standard error. */
  isMidLine = false;
  /** The secrets in the job's arguments and variables. Printed bare, they look like any other word. */
  readonly givenSecrets: readonly string[];
  private readonly redactor = new Redactor("secrets");

  constructor(
    readonly style: Style,
    command: readonly string[],
  ) {
    // "--api-key VALUE" shows as a secret only where the words stand together.
    this.redactor.learn(`${commandLine(command)}\n`);
    this.withoutSecrets({ ...process.env });
    this.givenSecrets = this.redactor.learnt.secrets.toSorted((a, b) => b.length - a.length);
  }

  withoutSecrets<T>(data: T): T {
    return redactData(data, this.redactor);
  }

  /** `details` are indented below the message. */
  say(message: string, details: readonly string[] = []): void {
    const [first, ...rest] = this.withoutSecrets([message, ...details]).map(printable);
    this.print([`${this.style.bold("firstfault:")} ${first}`, ...rest.map((line) => `  ${line}`)]);
  }

  /** For lines that a renderer made from data without secrets. */
  print(lines: readonly string[]): void {
    process.stderr.write(`${this.isMidLine ? "\n" : ""}${lines.join("\n")}\n`);
    this.isMidLine = false;
  }
}
