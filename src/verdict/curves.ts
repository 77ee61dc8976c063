// What the curves of a run show, from its logs and from its histories.
import type { Quote } from "../causes/evidence.js";
import type { History } from "../series/history.js";
import { troublesIn } from "../series/judge/judge.js";
import { lostForGood } from "../series/judge/lost.js";
import type { Trouble } from "../series/judge/trouble.js";
import type { Series } from "../series/series.js";
import { figure, placeText } from "../series/words.js";
import type { RunLog, Timeline } from "./observation.js";

export interface Curves {
  file: string;
  series: Series;
  history?: History;
}

export interface PlacedTrouble extends Trouble, Curves {
  quote: Quote;
}

type Logs = { logs: readonly RunLog[] };

const reportsIn = ({ series }: Curves): number => series.tracks.loss?.count ?? 0;

export function historiesOf({ logs }: Logs): History[] {
  return [...new Set(logs.flatMap(({ run }) => run.histories ?? []))];
}

/** The log that shows most, since the ranks' logs repeat each other, and then every history. */
export function curvesOf(timeline: Logs): Curves[] {
  const printed = timeline.logs.map(({ file, run }) => ({ file, series: run.progress.series }));
  return [
    ...printed.sort((a, b) => reportsIn(b) - reportsIn(a)).slice(0, 1),
    ...historiesOf(timeline).map((history) => ({ file: history.file, series: history.series, history })),
  ];
}

function quoteOf({ file, series }: Curves, { from, quantity }: Trouble): Quote {
  const shown = new Set([quantity, "loss", "gradientNorm", "learningRate"] as const);
  const figures = [...shown].flatMap((each) => {
    const track = series.tracks[each];
    const point = [...(track?.points ?? []), track?.streak.from].find((other) => other?.at === from.at);
    return track && point ? `${track.name} ${figure(point.value)}` : [];
  });
  return { file, line: from.line, text: `${placeText(from)}: ${figures.join(", ")}` };
}

/** One of each kind, the certain ones first. */
export function troublesOf(timeline: Timeline, hasFinished: boolean): PlacedTrouble[] {
  const all = curvesOf(timeline);
  const most = Math.max(...all.map(reportsIn));
  const found = all
    // A history that was saved early does not show whether the run recovered.
    .filter((curves) => !curves.history || reportsIn(curves) === most || !endsEarly(curves, all))
    .flatMap((curves) => {
      const hasEnded = hasFinished || curves.history?.end?.kind === "finished";
      const lost = curves.history ? lostForGood(curves.series, hasEnded) : null;
      return (lost ? [lost] : troublesIn(curves.series, hasEnded)).map((trouble) => ({
        ...trouble,
        ...curves,
        quote: quoteOf(curves, trouble),
      }));
    })
    .sort((a, b) => Number(b.isCertain) - Number(a.isCertain));
  const kindOf = ({ cause, rule }: Trouble): string => cause ?? rule;
  return found.filter((trouble, index) => found.findIndex((other) => kindOf(other) === kindOf(trouble)) === index);
}

function endsEarly(curves: Curves, all: readonly Curves[]): boolean {
  const lastStep = ({ series }: Curves): number => series.tracks.loss?.points.at(-1)?.step ?? 0;
  return curves.history?.format === "trainer-state" && lastStep(curves) < Math.max(...all.map(lastStep));
}
