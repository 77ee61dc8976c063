// From the records of a run's files to observations: each with its meaning, its rank, and whether it was outlived.
import { numberedFiles } from "../parse/file-origin.js";
import { phaseOf } from "../parse/phase.js";
import type { LogRecord } from "../parse/record.js";
import { recordsOf } from "../parse/record-store.js";
import { Interpreter } from "../rules/meaning.js";
import type { Rule } from "../rules/rule.js";
import type { Origin } from "../text/prefixes.js";
import type { Observation, RunLog, Timeline } from "./observation.js";
import { clearsFailedStep, markOutlived } from "./outliving.js";
import { RankResolver } from "./ranks.js";

/** DDP names the rank only at the end of its long message. */
function originOf({ origin, message }: LogRecord): Origin {
  const named = origin.rank === null ? /receive grad for rank (\d+)/.exec(message)?.[1] : undefined;
  return named === undefined ? origin : { ...origin, rank: Number(named) };
}

function observationsIn(log: RunLog, interpreter: Interpreter): Observation[] {
  const observations = log.run.groups
    .flatMap(({ count, lastLine, timesOutlived, records }) =>
      records.map((record, index): Observation => {
        const [meaning, ...links] = interpreter.meaningsOf(record);
        const { rank, host } = log.ranks.resolve(originOf(record));
        const own = index === 0 ? count - records.length + 1 : 1;
        const phase = phaseOf(record);
        return {
          rank,
          host,
          log,
          record,
          meaning,
          links,
          phase,
          count: own,
          lastLine,
          timesOutlived,
          wasOutlived: false,
          wasCutShort: false,
        };
      }),
    )
    .filter((observation) => !clearsFailedStep(observation))
    .sort((a, b) => a.record.line - b.record.line);
  markOutlived(observations);
  return observations;
}

/** Each file is judged by itself here. `runsOf` goes on to what they show together. */
export function timelineOf(given: readonly Pick<RunLog, "file" | "run">[], rules: readonly Rule[]): Timeline {
  const numbers = numberedFiles(given.map(({ file }) => file));
  const logs = given.map(({ file, run }) => ({ file, run, ranks: new RankResolver(file, run, numbers.get(file)) }));
  const interpreter = new Interpreter(
    rules,
    logs.flatMap(({ run }) => recordsOf(run)),
  );
  return { logs, observations: logs.flatMap((log) => observationsIn(log, interpreter)), interpreter };
}
