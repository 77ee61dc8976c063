import type { Rulebook } from "../rules/rulebook.js";
import type { Signals } from "./job/signals.js";
import type { RunOptions } from "./options.js";
import type { Recorder } from "./recorder.js";
import type { Command } from "./resume/arguments.js";
import type { Voice } from "./voice.js";

/** What all attempts of one `firstfault run` share. */
export interface Supervision {
  /** As the user gave it. */
  command: Command;
  options: RunOptions;
  /** Read before the launch, since its files may change while the job runs. */
  rulebook: Rulebook;
  voice: Voice;
  recorder: Recorder;
  signals: Signals;
}
