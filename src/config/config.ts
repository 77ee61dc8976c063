import type { Finding } from "../causes/finding.js";
import { InputError } from "../errors.js";
import type { Origin } from "../python/values.js";
import { withoutOwnSecrets } from "../redact/data.js";
import type { ConfigNode } from "./node.js";

export interface Config {
  /** The id of the framework whose rules put the files together. */
  format: string;
  /** The file that was named, or the log that holds the dump. */
  file: string;
  root: ConfigNode;
  /** What loading showed to be wrong, without being in its way: an encoding, an override that does nothing. */
  findings: Finding[];
}

export function placeOf({ file, line }: Origin): string {
  return line === null ? file : `${file}:${line}`;
}

/** The framework could not load this config either. To `check` that is a finding; to other commands, bad input. */
export class ConfigError extends InputError {
  readonly reason: string;
  readonly fix?: string;

  constructor(
    readonly origin: Origin,
    quotingReason: string,
    quotingFix?: string,
  ) {
    const [reason, fix] = withoutOwnSecrets([quotingReason, quotingFix] as const);
    super(`${placeOf(origin)}: ${reason}${fix ? `; ${fix}` : ""}`);
    this.reason = reason;
    this.fix = fix;
  }

  get finding(): Finding {
    return {
      rule: "config-does-not-load",
      severity: "error",
      cause: "config.invalid",
      message: this.reason,
      count: 1,
      examples: [this.origin],
      fix: this.fix ? [this.fix] : [],
    };
  }
}
