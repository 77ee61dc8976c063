// The times of log records. They only put records in order, so one without a zone may be taken for UTC.

export interface Time {
  /** Whole seconds since 1970, or since midnight if it has no date. */
  seconds: number;
  /** Of a second. One number could not hold nanoseconds. */
  fraction: number;
  /** False also where the day and the month could be taken for each other. */
  hasDate: boolean;
}

/** Seconds since 1970, then perhaps their thousandths, millionths and billionths. A smaller number is a duration. */
const SINCE_EPOCH = /^(\d{10})((?:\d{3}){0,3})(?:\.(\d+))?$/;
/** As a spreadsheet rounds such a number. */
const SCIENTIFIC = /^\d\.\d+e\+?\d+$/i;
const CLOCK = /(?<![\d:])(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?([AP]M)?/i;
const ZONE = /^ ?(?:GMT|UTC)?([+-]\d\d):?(\d\d)?/;
const YEAR_FIRST = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)/;
/** As Kibana writes it: "Mar 4, 2025". */
const NAMED_MONTH = /[a-z]{3}.*\b\d{4}\b/i;

function midnightOf(date: string): number {
  const [, year, month, day] = YEAR_FIRST.exec(date) ?? [];
  if (year) return Date.UTC(Number(year), Number(month) - 1, Number(day));
  return NAMED_MONTH.test(date) ? Date.parse(`${date.replace(/[\s@,]+$/, "")} UTC`) : Number.NaN;
}

export function timeOf(value: string | number): Time | null {
  const text = String(value).trim().slice(0, 80);
  const [, seconds, thousandths, decimals = ""] =
    SINCE_EPOCH.exec(SCIENTIFIC.test(text) ? `${Number(text)}` : text) ?? [];
  if (seconds) return { seconds: Number(seconds), fraction: Number(`0.${thousandths}${decimals}`), hasDate: true };
  const found = CLOCK.exec(text);
  if (!found) return null;
  const [all, hour, minute, second = "0", digits = "", half] = found;
  const hours = half ? (Number(hour) % 12) + (half.toUpperCase() === "PM" ? 12 : 0) : Number(hour);
  const [clock, fraction] = [3600 * hours + 60 * Number(minute) + Number(second), Number(`0.${digits}`)];
  const midnight = midnightOf(text.slice(0, found.index)) / 1000;
  if (Number.isNaN(midnight)) return { seconds: clock, fraction, hasDate: false };
  const [, zoneHours = "0", zoneMinutes = "0"] = ZONE.exec(text.slice(found.index + all.length)) ?? [];
  const offset = 60 * Number(zoneHours) + (zoneHours.startsWith("-") ? -1 : 1) * Number(zoneMinutes);
  return { seconds: midnight + clock - 60 * offset, fraction, hasDate: true };
}
