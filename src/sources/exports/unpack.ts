// An export holds what many pods printed, in any order. It is unpacked like an archive, to one log for each stream.
import type { Chunks, LogSource } from "../source.js";
import type { Spool } from "../spool.js";
import { Direction } from "./direction.js";
import { ExternalSort } from "./external-sort.js";
import type { ExportFormat } from "./format.js";
import { Streams } from "./streams.js";

/** Times and offsets that are not known are 0. `number` counts the records in the file. */
type Entry = [stream: number, seconds: number, fraction: number, offset: number, number: number, text: string];

const WRITE_SIZE = 64 << 10;
const LINE_NUMBERS = "line numbers count the messages of one stream, oldest first";
const UNCLEAR_DATES = "its times lack a date, or do not tell the day from the month; the records were not sorted";

interface Written {
  /** Of the stream's name. */
  place: number;
  start: number;
  lastSecond: number;
}

/** Writes entries that come stream by stream. */
function written(entries: Iterable<Entry>, places: number[], spool: Spool): Written[] {
  const ranges: Written[] = [];
  let waiting = "";
  const flush = (): void => {
    spool.append(Buffer.from(waiting));
    waiting = "";
  };
  for (const [stream, seconds, , , , text] of entries) {
    const [place, range] = [places[stream] as number, ranges.at(-1)];
    if (range?.place !== place || waiting.length > WRITE_SIZE) flush();
    if (range?.place === place) range.lastSecond = seconds;
    else ranges.push({ place, start: spool.size, lastSecond: seconds });
    waiting += `${text}\n`;
  }
  flush();
  return ranges;
}

/** One stream keeps the file's name, and several are called "export.json/pod-0". */
export async function unpackExport(
  file: LogSource,
  chunks: Chunks,
  format: ExportFormat,
  notes: string[],
  spool: Spool,
): Promise<LogSource[]> {
  const [streams, direction] = [new Streams(), new Direction()];
  const entries = new ExternalSort<Entry>((entry) => entry[5].length);
  try {
    let stream = streams.numberOf(format.sample[0]?.stream ?? {});
    let [seconds, fraction, offset, count] = [0, 0, 0, 0];
    for await (const batch of format.records(chunks, notes)) {
      for (const record of batch) {
        if (record.stream) [stream, offset] = [streams.numberOf(record.stream), record.offset || 0];
        if (record.time?.hasDate) ({ seconds, fraction } = record.time);
        direction.see(record, stream);
        entries.add([stream, seconds, fraction, offset, count++, record.text]);
      }
    }
    const { names, places } = streams.named();
    const sign = direction.isBackwards ? -1 : 1;
    const inOrder = (a: Entry, b: Entry): number =>
      (places[a[0]] as number) - (places[b[0]] as number) ||
      a[1] - b[1] ||
      a[2] - b[2] ||
      a[3] - b[3] ||
      sign * (a[4] - b[4]);
    const ranges = written(entries.sorted(inOrder), places, spool);
    if (format.sample.some((record) => record.time?.hasDate === false)) notes.push(UNCLEAR_DATES);
    return ranges.map(({ place, start, lastSecond }, index) => {
      const size = (ranges[index + 1]?.start ?? spool.size) - start;
      return {
        name: names.length > 1 ? `${file.name}/${names[place]}` : file.name,
        root: file.root,
        size,
        modified: 1000 * lastSecond || file.modified,
        notes: index === 0 ? [...notes, LINE_NUMBERS] : [],
        origin: spool.range(start, size),
      };
    });
  } finally {
    entries.close();
  }
}
