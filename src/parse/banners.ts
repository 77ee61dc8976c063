export interface Banner {
  keyword: string;
  pattern?: RegExp;
  /** People also paste this below an error, to show their set-up. */
  isOftenPasted?: true;
  /** The launcher itself says that the job starts again. */
  isRestart?: true;
}

/** Lines that launchers and frameworks print once as they start. */
const BANNERS: Banner[] = [
  { keyword: "nohup: ignoring input" },
  { keyword: "Setting OMP_NUM_THREADS environment" },
  { keyword: "will restart worker group", isRestart: true },
  { keyword: "Started training worker group", isRestart: true },
  { keyword: "Starting elastic_operator" },
  { keyword: "WORLD INFO DICT" },
  { keyword: "-----------  Configuration" },
  { keyword: "-Environment Information-", isOftenPasted: true },
  { keyword: "Environment info:", pattern: /INFO|\]/, isOftenPasted: true },
  { keyword: "System environment:", isOftenPasted: true },
  { keyword: "engine/trainer:", isOftenPasted: true },
  { keyword: "Start running, host" },
  { keyword: "workflow: [(" },
  { keyword: "** Running training **" },
  { keyword: "using world size: " },
  { keyword: "Tracking run with wandb" },
  { keyword: "GPU available: ", pattern: /used: / },
];

/** When a rank has failed, Paddle's launcher prints the end of its log once more. */
const REPLAY_STARTS = ["Pod failed", "ERROR LOG DETAIL"];
const REPLAY_ENDS = "Run Pod: ";

export const BANNER_KEYWORDS = [...BANNERS.map(({ keyword }) => keyword), ...REPLAY_STARTS, REPLAY_ENDS];

/** True for a line after which old output is repeated, false for one after which it is new again. */
export function replayState(text: string): boolean | null {
  return REPLAY_STARTS.some((keyword) => text.includes(keyword)) ? true : text.includes(REPLAY_ENDS) ? false : null;
}

export function bannerOf(text: string): Banner | null {
  return BANNERS.find(({ keyword, pattern }) => text.includes(keyword) && (pattern?.test(text) ?? true)) ?? null;
}
