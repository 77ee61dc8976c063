// How a trainer is told to resume.
import type { Command } from "../config/command-line.js";

/** What is known of a job once it has run. */
export interface JobFacts {
  command: Command;
  /** The start of its output, without colours. */
  output: string;
}

export interface Trainer {
  name: string;
  runs(job: JobFacts): boolean;
  /** Where it saves its checkpoints. */
  folder(job: JobFacts): string | undefined;
  /** The names of those that hold the whole state of training. */
  resumable: RegExp;
  /** Undefined where the script gives no way in. */
  resume(job: JobFacts, checkpoint: string): string[] | undefined;
  /** Whether it saves classes that torch.load refuses since PyTorch 2.6, and loads them with the default. */
  savesClasses?: boolean;
}
