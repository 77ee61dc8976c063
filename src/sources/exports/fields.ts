// What log collectors and structured loggers call the parts of a record.

export type Role =
  | "message"
  /** Datasets have fields of these names too, so one is the message only in a record that a collector marked. */
  | "content"
  | "traceback"
  | "time"
  /** The place in the file that a shipper read it from. */
  | "offset"
  | "rank"
  | "metric"
  | StreamField
  /** A log level, or stdout or stderr. */
  | "level"
  /** It says nothing but that this is a log. */
  | "mark";

/** Together they tell one stream from another. From the outside in. */
export const STREAM_FIELDS = ["job", "host", "pod", "container", "file"] as const;
export type StreamField = (typeof STREAM_FIELDS)[number];

/** Each pattern must match the end of a field's path, in small letters and without "@", "_", "-" and spaces. */
const NAMES: [Role, string][] = [
  ["traceback", "excinfo|exctext|exception|traceback|stacktrace"],
  ["traceback", String.raw`error|err|error\.message`],
  ["message", "textpayload|message|msg"],
  ["content", "line|log|content|event"],
  // The finest and surest first.
  ["time", "tsns"],
  ["time", "timestamp|timestamputc|realtimetimestamp"],
  ["time", "time|asctime|datetime|date|ts"],
  ["offset", String.raw`log\.offset`],
  ["rank", "rank|globalrank"],
  ["metric", String.raw`step|globalstep|iter|iteration|epoch|lr|gradnorm|[\w/]*loss`],
  ["job", "job|jobid|service"],
  ["host", String.raw`host|hostname|host\.name|instance|instanceid`],
  ["pod", String.raw`logstream|logstreamname|pod|podname|pod\.name|taskname`],
  ["container", String.raw`container|containername|container\.name`],
  ["file", String.raw`(?:labels|stream|fields)\.filename|log\.file\.path`],
  ["level", String.raw`level|levelname|level\.name|severity|stream`],
  ["mark", String.raw`ingestiontime|ptr|insertid|ecs\.version|(?:labels|stream|resource)\..+`],
];
const PATTERNS = NAMES.map(([role, names]): [Role, RegExp] => [role, new RegExp(`(?:^|\\.)(?:${names})$`)]);
const MARKING: Role[] = ["mark", "pod", "container", "file", "offset"];
const MOST_REMEMBERED = 10_000;

export interface Field {
  role: Role;
  /** Of a record's fields with one role, the lowest counts. */
  precedence: number;
  /** Only logs have such a field. */
  isMark: boolean;
}

const remembered = new Map<string, Field | null>();

/** `path` is a column's name, or the keys that lead to a value, joined by dots. */
export function fieldAt(path: string): Field | null {
  const known = remembered.get(path);
  if (known !== undefined) return known;
  const plain = path.toLowerCase().replace(/[@_\s()-]/g, "");
  const index = PATTERNS.findIndex(([, pattern]) => pattern.test(plain));
  const role = PATTERNS[index]?.[0];
  const precedence = plain.split(".").length * PATTERNS.length + index;
  // Logstash, Elastic and CloudWatch put "@" before their own fields.
  const field = role ? { role, precedence, isMark: MARKING.includes(role) || path.includes("@") } : null;
  if (remembered.size < MOST_REMEMBERED) remembered.set(path, field);
  return field;
}
