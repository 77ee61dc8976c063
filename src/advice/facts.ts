// All that advice may know of a run, gathered once from its verdict.
import type { Shortage } from "../causes/advice-line.js";
import type { Phase } from "../causes/phase.js";
import type { Environment } from "../environment/facts.js";
import { chainOf, type Raised } from "../parse/record.js";
import { type Frame, type Owner, withoutCallWrappers } from "../parse/stacks/frame.js";
import { grouped } from "../text/words.js";
import { rankList } from "../verdict/culprit.js";
import { firstAmong } from "../verdict/ending.js";
import type { Verdict } from "../verdict/verdict.js";
import { memoryIn } from "./memory.js";
import { libraryCalledIn, operandOf } from "./operand.js";
import { settingsNamed } from "./own-words.js";
import { type Platform, platformOf } from "./platform.js";
import { settingsFor } from "./settings.js";
import type { RunValues } from "./value-names.js";

export type Values = Record<string, string | undefined>;

export interface Facts {
  platform: Platform;
  /** The first fault's own words, then those of the rest of its chain. */
  message: string;
  /** A line for each frame, outermost first: "path:function: source". */
  stack: string;
  /** The line of code that raised it. */
  source: string;
  /** Whose line that is. */
  raisedIn: Owner | null;
  /** The other messages of the same log. */
  log: string;
  zones: string[];
  phase: Phase | null;
  steps: number;
  guiltyRanks: number;
  shortage: Shortage | null;
  values: Values;
}

const LONGEST_MESSAGE = 6000;
const MOST_OTHERS = 60;
const LONGEST_OTHER = 400;
const MOST_FRAMES = 150;
const LONGEST_FRAME = 400;

const frameLine = ({ path, function: name, source }: Frame): string =>
  `${path.replaceAll("\\", "/")}:${name}: ${source}`.slice(-LONGEST_FRAME);
const pathsOf = (frames: readonly Frame[]): string => [...new Set(frames.map(({ path }) => path))].join("\n");

function otherRecords({ first, endings }: Verdict): Raised[] {
  const log = first?.log ?? endings.find(({ observation }) => observation)?.observation?.log;
  const records = log?.run.groups.slice(-MOST_OTHERS).flatMap((group) => group.records.slice(0, 1)) ?? [];
  return records.flatMap(chainOf);
}

/** Only a comparison of all ranks shows these. Those that print a timeout are its victims. */
const guiltyOf = ({ endings }: Verdict): number[] => firstAmong(endings)?.guilty ?? [];

/** PyTorch only hands a module's calls and look-ups on, so its version is not in question there. */
function packageAtWork(stack: readonly Frame[]): string | undefined {
  const frame = withoutCallWrappers(stack).findLast(
    (each) => each.package !== null && !(each.package === "torch" && each.function.endsWith("__getattr__")),
  );
  return frame?.package ?? undefined;
}

function placeOf(frame: Frame | undefined): string | undefined {
  const file = frame?.path.split(/[\\/]/).at(-1);
  return frame && file !== "?" ? `${file}${frame.line === null ? "" : `:${frame.line}`}` : undefined;
}

function runValues(verdict: Verdict, message: string, raiser: Frame | undefined, platform: Platform): RunValues {
  const { first, fault } = verdict;
  const guilty = guiltyOf(verdict);
  const source = raiser?.source ?? "";
  const place = placeOf(fault?.frame ?? fault?.stack.at(-1)) ?? "the failing line";
  const inner = placeOf(raiser) ?? place;
  const inPackage = raiser?.package ? `${inner} of ${raiser.package}` : inner;
  const bar = first?.log.run.dataBar;
  // Several processes share one bar, whose count is then no row's number.
  const row = bar && bar.done < bar.total && !bar.title.includes("num_proc") ? bar : undefined;
  return {
    place,
    site: raiser?.owner === "library" && fault?.frame ? `${inPackage} (called from ${place})` : inPackage,
    package: packageAtWork(fault?.stack ?? []),
    library: raiser?.package ?? libraryCalledIn(source),
    framework: raiser?.package ?? platform.framework ?? "the framework",
    step: fault?.step == null ? undefined : grouped(fault.step),
    ranks: guilty.length > 0 ? rankList(guilty) : undefined,
    row: row && String(row.done),
    rowNumber: row && grouped(row.done + 1),
    rows: row && grouped(row.total),
    named: settingsNamed(message, source),
    value: operandOf(message, source) ?? "a value",
    method: /^\w+$/.exec(fault?.stack.at(-1)?.function ?? "")?.[0],
  };
}

export function factsOf(verdict: Verdict, environments: readonly Environment[] = []): Facts {
  const { first, fault, reach } = verdict;
  const chain = first ? [...new Set([first.meaning.raised, ...chainOf(first.record)])] : [];
  const message = (first ? chain.map((each) => each.message).join("\n") : (fault?.text ?? "")).slice(
    0,
    LONGEST_MESSAGE,
  );
  const own = fault?.stack ?? [];
  const outer = chain.flatMap(({ frames }) => (frames === own ? [] : frames));
  const frames = withoutCallWrappers([...outer, ...own]).slice(-MOST_FRAMES);
  const raiser = frames.findLast(({ owner, function: name }) => owner !== "standard" && !name.endsWith("__getattr__"));
  const others = otherRecords(verdict);
  const run = first?.log.run;
  const log = [...others.map((each) => each.message), ...(run?.looseLines ?? []).map(({ text }) => text)]
    .map((text) => text.slice(0, LONGEST_OTHER))
    .concat(run?.dataBar?.title ?? [])
    .join("\n");
  const paths = pathsOf([...outer, ...own]);
  const otherPaths = pathsOf(others.flatMap((each) => each.frames));
  const platform = platformOf({ message, paths, otherMessages: log, otherPaths }, environments);
  const { shortage, values } = memoryIn(chain[0]?.message.slice(0, LONGEST_MESSAGE) ?? "");
  return {
    platform,
    message,
    stack: frames.map(frameLine).join("\n"),
    source: raiser?.source ?? "",
    raisedIn: raiser?.owner ?? null,
    log,
    zones: frames.flatMap(({ zone }) => zone ?? []),
    phase: fault?.phase ?? null,
    steps: fault?.step ?? reach?.step ?? 0,
    guiltyRanks: guiltyOf(verdict).length,
    shortage,
    values: { ...settingsFor(platform), ...values, ...runValues(verdict, message, raiser, platform) },
  };
}
