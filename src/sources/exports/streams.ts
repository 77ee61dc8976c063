import { MOST_LOGS, tooMany } from "../limits.js";
import { byName } from "../names.js";
import { NotALog } from "../source.js";
import { STREAM_FIELDS, type StreamField } from "./fields.js";
import type { Stream } from "./record.js";

/** A logger may use these words for other things in some of its records. */
const COMMON_WORDS: StreamField[] = ["job", "host"];

/** Numbers the streams of one export as they turn up, and names them at the end. */
export class Streams {
  private readonly numbers = new Map<string, number>();
  private readonly streams: Stream[] = [];

  numberOf(stream: Stream): number {
    const key = STREAM_FIELDS.map((field) => stream[field]).join("\n");
    const known = this.numbers.get(key);
    if (known !== undefined) return known;
    if (this.streams.length === MOST_LOGS) throw new NotALog(tooMany(MOST_LOGS, "streams"));
    this.numbers.set(key, this.streams.length);
    return this.streams.push(stream) - 1;
  }

  /** The names in natural order, and for each stream's number the place of its name. Streams of one name are one. */
  named(): { names: string[]; places: number[] } {
    const { streams } = this;
    const differ = (field: StreamField): boolean => streams.some((stream) => stream[field] !== streams[0]?.[field]);
    const allHave = (field: StreamField): boolean => streams.every((stream) => stream[field] !== undefined);
    const telling = STREAM_FIELDS.filter((field) => differ(field) && (!COMMON_WORDS.includes(field) || allHave(field)));
    const own = streams.map((stream) => {
      // A pod's name tells it apart, and stays when it is started again on another host.
      const fields = telling.filter((field) => field !== "host" || stream.pod === undefined);
      return fields.flatMap((field) => stream[field]?.split("/").filter(Boolean) ?? []).join("/") || "other";
    });
    const names = [...new Set(own)].sort(byName);
    const placeOf = new Map(names.map((name, place) => [name, place]));
    return { names, places: own.map((name) => placeOf.get(name) as number) };
  }
}
