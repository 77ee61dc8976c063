// All that the generic code may ask of a framework. The methods import their code when called, to keep start-up short.
import type { Evidence } from "../causes/evidence.js";
import type { Example, Finding } from "../causes/finding.js";
import type { Command } from "../config/command-line.js";
import type { Config } from "../config/config.js";
import type { Dict } from "../python/values.js";
import type { Review, ReviewOptions } from "./review.js";
import type { Settings } from "./setting-names.js";
import type { Trainer } from "./trainer.js";

export interface Framework {
  /** The `format` of its configs, also of those dumped in a log. */
  id: string;
  configs?: ConfigSupport;
  checkpoints?: CheckpointLayout;
  trainers?: readonly Trainer[];
}

/** How a framework shows in a log, and what advice calls its settings. */
export interface Profile {
  name: string;
  /** The paths of its frames. A cloned project has the same folders as an installed one. */
  code: RegExp;
  /** Those of them that show a run to have had a config. */
  needsConfig?: RegExp;
  /** The id of the framework that it drives. A run has only one such driver, and a stack need not show it. */
  buildsOn?: string;
  /** How it prints its config. `lines` makes a test of whether each line in turn goes on with that. */
  dump?: { keyword: string; heading: RegExp; lines(): (text: string) => boolean };
  settings?: Partial<Settings>;
}

export interface ConfigSupport {
  /** Whether a file is surely its config, by its name and the start of its text. */
  recognises(file: string, text: string): boolean;
  /** The files that it takes where no framework recognises them. */
  defaultFor?: RegExp;
  /** `options` are KEY=VALUE overrides. Throws ConfigError where the framework could not load it either. */
  load(file: string, options: readonly string[]): Promise<Omit<Config, "format">>;
  /** The KEY=VALUE overrides in a command that runs it, where they are not given as --cfg-options. */
  overridesIn?(command: Command): string[];
  /** Logs are cut, pasted and interleaved, so this never throws: what cannot be read is unknown. */
  readDump?(dump: DumpedConfig): Promise<Dict>;
  review(config: Config, options: ReviewOptions): Promise<Review>;
  /** What makes a cause more probable without being wrong. Once the data is read, guesses about it are left out. */
  suspicions?(config: Config, isDataRead: boolean): Promise<Evidence[]>;
  resumption?(config: Config): Promise<Resumption>;
  palette?(config: Config): Promise<Palette>;
  /** The keys that bear on a crash, in the order in which a bug report shows them. */
  decisiveKeys: readonly RegExp[];
  /** A name at the top level may be a mere variable, which the file converts itself. */
  hasVariables?: boolean;
  /** The name under which a dataset's folder holds its own config. */
  nameInDataset?: RegExp;
  modelFolder?: ModelFolder;
}

/** A config that a framework printed into a log. */
export interface DumpedConfig {
  format: string;
  file: string;
  /** The log's line that holds the first line of `text`. */
  line: number;
  text: string;
}

/** A folder that holds one model, which is checked whole whichever of its files is named. */
export interface ModelFolder {
  config: string;
  /** The other files that stand for the folder. */
  entries: RegExp;
  /** The files beside the weights that the review of the config accounts for. */
  settings: RegExp;
}

export interface Palette {
  /** Red, green and blue for each class. */
  colours: [number, number, number][];
  /** The value that masks hold for the first class. */
  firstValue: number;
}

/** The last layer of a head, as a config describes it. */
export interface ExpectedHead {
  /** How the name of its weight or bias ends, such as "decode_head.conv_seg.weight". */
  tensor: string;
  /** The length of that tensor's first axis. */
  outputs: number;
  /** What decides that length, such as "model.decode_head.num_classes is 9". */
  because: string;
  at?: Example;
}

export interface Resumption {
  /** The file that the run will resume from. */
  from: string | undefined;
  /** The file whose weights alone it loads. */
  weights: string | undefined;
  heads: ExpectedHead[];
}

/** What a checkpoint's folder holds. */
export interface Listing {
  path: string;
  name: string;
  files: string[];
  folders: string[];
  /** One of the files has a name that libraries give to weights, or to the index of their shards. */
  hasWeights: boolean;
}

/** How a trainer lays out a checkpoint that is a folder. */
export interface CheckpointLayout {
  /** As `check --json` reports it. */
  format: string;
  /** The folders that it makes for one checkpoint, before it writes into them. */
  folderName: RegExp;
  /** People also name whole runs like that, so the folder's content decides. */
  isNameAmbiguous?: boolean;
  /** The files that make any folder one checkpoint. */
  markers?: RegExp;
  /** A JSON file that holds the step and the epoch, under these keys. */
  progress?: { file: string; step: string; epoch: string };
  recognises(listing: Listing): boolean;
  /** What it lacks, in words that follow "lacks". `ranks` is how many the saved state says that there were. */
  missing(listing: Listing, ranks: number | undefined): string[];
  /** What else is to be said of a folder that lacks nothing. */
  remarks?(listing: Listing): Finding[];
}
