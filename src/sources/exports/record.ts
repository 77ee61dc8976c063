import { isObject } from "../../dataset/json.js";
import { parseJson } from "../../python/json.js";
import { fieldAt, type Role, STREAM_FIELDS, type StreamField } from "./fields.js";
import { type Time, timeOf } from "./time.js";

export type Stream = Partial<Record<StreamField, string>>;

/** One entry of an export. */
export interface LogRecord {
  /** What the job printed: one line or several, without the last line end. */
  text: string;
  time: Time | null;
  offset: number | null;
  /** Null for a stray line, which belongs with the record before it. */
  stream: Stream | null;
  /** Whether it has a field that only logs have. */
  isMarked: boolean;
  /** Whether it has a field of unknown meaning. */
  hasOtherFields: boolean;
}

const DEEPEST = 6;
const LEVEL = /^(?:trace|debug|info|notice|default|warn|err|crit|fatal|std(?:out|err))/i;

/** The object that a text spells, if it spells one. */
export function objectIn(text: string): Record<string, unknown> | undefined {
  if (!/^\s*\{/.test(text) || !text.trimEnd().endsWith("}")) return undefined;
  try {
    return parseJson(text) as Record<string, unknown>;
  } catch {
    return undefined;
  }
}

/** The fields of a record, at any depth, by their roles. */
class Fields {
  private readonly best = new Map<Role, { value: unknown; precedence: number }>();
  readonly metrics: string[] = [];
  isMarked = false;
  hasOthers = false;

  constructor(record: Record<string, unknown>) {
    this.gather(record, "", 0);
  }

  has(role: Role): boolean {
    return this.best.has(role);
  }

  get(role: Role): unknown {
    return this.best.get(role)?.value;
  }

  text(role: Role): string | undefined {
    const value = this.get(role);
    return value === undefined ? undefined : String(value);
  }

  private gather(object: Record<string, unknown>, prefix: string, depth: number): void {
    for (const key in object) {
      const given = object[key];
      // Grafana's CSV has all of Loki's labels in one cell.
      const value = key === "labels" && typeof given === "string" ? (objectIn(given) ?? given) : given;
      if (!isObject(value)) this.add(prefix + key, key, Array.isArray(value) && value.length === 1 ? value[0] : value);
      else if (depth < DEEPEST) this.gather(value, `${prefix}${key}.`, depth + 1);
    }
  }

  private add(path: string, key: string, given: unknown): void {
    const field = fieldAt(path);
    if (!field) this.hasOthers = true;
    if (!field || (typeof given !== "string" && typeof given !== "number")) return;
    const { role, precedence } = field;
    const isText = role === "message" || role === "content";
    if (isText ? typeof given !== "string" : given === "" || given === "-") return;
    this.isMarked ||= field.isMark || (role === "level" && LEVEL.test(`${given}`));
    if (role === "metric") this.metrics.push(`${key}=${given}`);
    else if (precedence < (this.best.get(role)?.precedence ?? Number.POSITIVE_INFINITY)) {
      const value = role === "time" ? timeOf(given) : given;
      if (value !== null) this.best.set(role, { value, precedence });
    }
  }
}

/** What a plain logger would have printed. */
function textOf(message: string, fields: Fields): string {
  const [traceback, rank] = [fields.text("traceback"), fields.text("rank")];
  const opening = [message.replace(/\r?\n$/, ""), ...fields.metrics].join(" ");
  const text = traceback ? `${opening}\n${traceback.trimEnd()}` : opening;
  return rank && /^\d+$/.test(rank) ? text.replace(/^(?!\[rank)/gm, `[rank${rank}]: `) : text;
}

function streamOf(fields: Fields): Stream {
  const stream: Stream = {};
  for (const field of STREAM_FIELDS) if (fields.has(field)) stream[field] = fields.text(field);
  return stream;
}

/** Undefined for an object without a message. */
export function recordOf(object: Record<string, unknown>): LogRecord | undefined {
  const fields = new Fields(object);
  const time = (fields.get("time") as Time | undefined) ?? null;
  // Datadog's CSV has only these two beside the date and the content.
  const isMarked = fields.isMarked || (fields.has("job") && fields.has("host"));
  const isPair = time !== null && Object.keys(object).length === 2 && ("line" in object || "log" in object);
  const message =
    // Loguru keeps the traceback only in the formatted text.
    (isObject(object.record) && typeof object.text === "string" ? object.text : undefined) ??
    fields.text("message") ??
    (isMarked || isPair ? fields.text("content") : undefined) ??
    // Google's agent takes apart each line that is JSON, such as one of metrics.
    (isObject(object.jsonPayload) ? JSON.stringify(object.jsonPayload) : undefined);
  if (message === undefined) return undefined;
  // A shipper such as Fluent Bit makes a whole record the message of the next collector's.
  const innerObject = objectIn(message);
  const inner = innerObject && recordOf(innerObject);
  const stream = streamOf(fields);
  return {
    text: textOf(inner?.text ?? message, fields),
    time: time ?? inner?.time ?? null,
    offset: fields.has("offset") ? Number(fields.get("offset")) : null,
    stream: inner ? { ...stream, ...inner.stream } : stream,
    isMarked,
    hasOtherFields: fields.hasOthers,
  };
}

export function strayLine(text: string): LogRecord {
  return { text, time: null, offset: null, stream: null, isMarked: false, hasOtherFields: false };
}
