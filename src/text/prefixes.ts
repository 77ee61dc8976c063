// What launchers, schedulers and log collectors put before a line.

/** Who printed a line. These are four different things, and a log shows any subset of them. */
export interface Origin {
  /** The global rank. */
  rank: number | null;
  /** The rank among the processes of one launcher. */
  localRank: number | null;
  /** The task of srun or mpirun: a rank, or a whole node when each task is a launcher. */
  task: number | null;
  host: string | null;
}

export const NO_ORIGIN: Origin = { rank: null, localRank: null, task: null, host: null };

export interface Unprefixed {
  text: string;
  origin: Origin;
  lane: string;
  stamped: boolean;
}

interface Prefix {
  /** Anchored. The groups rank, localRank, task, host and process say who printed the line. */
  pattern: RegExp;
  stamp?: true;
  /** Its launcher labels each write, and so also the middle of a line. */
  cuts?: true;
}

const CLOCK = String.raw`\d\d:\d\d:\d\d(?:[.,]\d{1,9})?`;
const DATE = String.raw`\d{4}[-/]\d\d[-/]\d\d`;
const MONTH_DAY = String.raw`[A-Z][a-z]{2} [ \d]?\d`;
const ISO_TIME = String.raw`${DATE}[T ]${CLOCK}(?:Z|[+-]\d\d:?\d\d)?`;
// Words that end in a digit and often start a line, yet name no machine.
const NOT_A_HOST = "(?!python|mlx|cuda|fp|bf|u?int|float|loss|top|acc|sha|md|layer|conv|epoch|step|iter|rank|gpu\\d:)";

const stamp = (source: string): Prefix => ({ pattern: new RegExp(`^${source}`), stamp: true });

const PREFIXES: Prefix[] = [
  // PyTorch's excepthook and its C++ logger.
  { pattern: /^\[rank(?<rank>\d+)\]: ?/, cuts: true },
  // Open MPI's --tag-output, with SageMaker's additions; Markdown eats the <stderr>.
  { pattern: /^\[\d+,(?:mpirank:)?(?<task>\d+)(?:,(?<host>[\w.-]+))?\](?:<std\w+>)?:/, cuts: true },
  // Horovod.
  { pattern: /^\[(?<task>\d+)\]<std\w+>:/, cuts: true },
  // torchrun's --tee prints the role and the local rank.
  { pattern: /^\[(?:default|trainer|worker|)(?<localRank>\d+)\]:(?=.)/, cuts: true },
  // srun --label.
  { pattern: /^ {0,4}(?<task>\d{1,5}):(?: |$)/ },
  // Ray.
  { pattern: /^\((?:[\w.:<>]{1,60} ){0,2}pid=(?<process>\d+)(?:, ip=(?<host>[\d.]+))?\) ?/ },
  // kubectl logs --prefix.
  { pattern: /^\[pod\/(?<host>[\w.-]+)\/[\w.-]+\] ?/ },
  // Docker Compose.
  { pattern: /^(?<process>[a-z][\w.-]{0,60}[-_]\d+) {1,30}\| ?/ },
  // pdsh, which DeepSpeed uses on several nodes, and Debian's slurmstepd.
  {
    pattern: new RegExp(
      String.raw`^${NOT_A_HOST}(?:slurmstepd-)?(?<host>\d{1,3}(?:\.\d{1,3}){3}|[a-z][a-z\d-]{1,60}\d):(?: |$)`,
    ),
  },
  // A Markdown quote.
  { pattern: /^>(?: |$)/ },
  // The journal and syslog.
  stamp(String.raw`(?:${MONTH_DAY} ${CLOCK}|${ISO_TIME}) (?<host>[\w.-]+) (?=kernel: )`),
  // Kubernetes, CI services, and most loggers.
  stamp(String.raw`${ISO_TIME}(?: std(?:out|err) [FP])?(?:[ \t]|$)`),
  stamp(String.raw`\[(?:${ISO_TIME}|${CLOCK})\](?: |$)`),
  // Open MPI's --timestamp-output, and ts.
  stamp(String.raw`[A-Z][a-z]{2} ${MONTH_DAY} ${CLOCK} \d{4}(?:<std\w+>:| )?`),
  stamp(`${MONTH_DAY} ${CLOCK}(?: |$)`),
  // Kaggle: seconds since the start, then a line counter.
  stamp(String.raw`\d{1,9}\.\ds[ \t]{1,40}\d{1,12}[ \t]`),
];

/** Messages start like these too, so a reader leaves them on. They may still stand between the halves of a word. */
const DOUBTFUL_PREFIXES: Prefix[] = [
  // Open MPI 5.
  { pattern: /^\[[\w-]{1,60}@\d{1,6},\d{1,6}\]<std(?:out|err)>:? ?/, cuts: true },
  // MPICH, Intel MPI and many scripts.
  { pattern: /^\[(?:[Rr]ank )?\d{1,6}\]:? / },
  // pdsh, with any host name.
  { pattern: /^[\w.-]{1,40}\d: / },
];

const anyOf = (prefixes: Prefix[]): string =>
  `(?:${prefixes.map(({ pattern }) => pattern.source.slice(1).replace(/\(\?<\w+>/g, "(?:")).join("|")})`;

/** Most lines have no further prefix, and one pattern says so sooner than many. */
const ANY_PREFIX = new RegExp(`^${anyOf(PREFIXES)}`);
const MOST_PREFIXES = 6;

/** The same grammar as sources of patterns, without anchors or groups, for those who search a whole text. */
export const PREFIX_SOURCES = {
  /** All that stands before a line's text, which may be nothing. */
  leading: `${anyOf([...PREFIXES, ...DOUBTFUL_PREFIXES])}{0,${MOST_PREFIXES}}`,
  cutting: anyOf([...PREFIXES, ...DOUBTFUL_PREFIXES].filter(({ cuts }) => cuts)),
  stamp: anyOf(PREFIXES.filter(({ stamp: isStamp }) => isStamp)),
};

const RANK_IN_TEXT = /\[(?:PG [^\]]{0,80})?rank[:= ]{0,2}(\d+)(?:\/\d+)?\]|(?:^|\b(?:on|but) )rank[:= ]{1,2}(\d+)\b/i;
const HOST_IN_TEXT = /^([\w.-]{1,80}):\d+:\d+ \[\d+\] |^srun: error: ([\w.-]+): task|\bON ([\w.-]+) CANCELLED/;
const MAY_NAME_ORIGIN = /rank|\d\] |srun: |CANCELLED/i;
const HEAD_LENGTH = 200;

const numberOr = (text: string | undefined, otherwise: number | null): number | null =>
  text === undefined ? otherwise : Number(text);

function withPrefix(outer: Unprefixed, found: RegExpExecArray, prefix: Prefix): Unprefixed {
  const text = outer.text.slice(found[0].length);
  const stamped = outer.stamped || prefix.stamp === true;
  if (!found.groups) return { text, stamped, origin: outer.origin, lane: outer.lane };
  const { rank, localRank, task, host, process } = found.groups;
  const origin = {
    rank: numberOr(rank, outer.origin.rank),
    localRank: numberOr(localRank, outer.origin.localRank),
    task: numberOr(task, outer.origin.task),
    host: host ?? outer.origin.host,
  };
  return { text, stamped, origin, lane: `${outer.lane}/${rank ?? localRank ?? task ?? process ?? host}` };
}

function withoutOnePrefix(line: Unprefixed): Unprefixed | null {
  if (!ANY_PREFIX.test(line.text)) return null;
  for (const prefix of PREFIXES) {
    const found = prefix.pattern.exec(line.text);
    if (found) return withPrefix(line, found, prefix);
  }
  return null;
}

/** A message may name its own rank or host. That leaves the lane alone, since its further lines will not. */
function withNamedOrigin(line: Unprefixed): Unprefixed {
  const head = line.text.slice(0, HEAD_LENGTH);
  if (!MAY_NAME_ORIGIN.test(head)) return line;
  const rank = line.origin.rank === null ? RANK_IN_TEXT.exec(head) : null;
  const host = line.origin.host === null ? HOST_IN_TEXT.exec(head) : null;
  if (!rank && !host) return line;
  const origin = {
    ...line.origin,
    rank: numberOr(rank?.[1] ?? rank?.[2], line.origin.rank),
    host: host?.[1] ?? host?.[2] ?? host?.[3] ?? line.origin.host,
  };
  return { ...line, origin };
}

/** Takes off the stack of prefixes that launchers, schedulers and log collectors put before a line. */
export function stripPrefixes(text: string): Unprefixed {
  let line: Unprefixed = { text, origin: NO_ORIGIN, lane: "", stamped: false };
  for (let count = 0; count < MOST_PREFIXES; count++) {
    const inner = withoutOnePrefix(line);
    if (!inner) break;
    line = inner;
  }
  return withNamedOrigin(line);
}
