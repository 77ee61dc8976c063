// From the releases that have a thing to the ranges that one can install.
import { satisfies, valid, validRange } from "@renovatebot/pep440";
import { type Release, USES } from "../../environment/releases/format.js";
import type { Table } from "../../environment/releases/table.js";
import { isOlder, majorOf } from "../../environment/versions.js";
import type { Complaint } from "./complaint.js";
import type { Lifetime } from "./lifetime.js";

/** An unbroken run of releases that have it. */
export interface Span {
  /** Absent if the table's first release has it. */
  from?: Release;
  last: Release;
  /** The first release without it. Absent if the table's newest has it. */
  until?: Release;
}

export interface Clash {
  span: Span;
  /** Of the installed release. "either" if it is unknown, and the span has two ends. */
  side: "too-old" | "too-new" | "either";
  range: string;
}

/** A package with more major versions than this raises one for any change. */
const FEW_MAJORS = 6;

/** "4.51.0" gives "4.51". */
export const labelOf = ({ series }: Release): string => series.replace(/^(\d+\.\d+)\.0$/, "$1");

/** Where only every few patches were read, the one that was read is the first that is sure to have it. */
export function firstWith(release: Release, releases: readonly Release[]): string {
  const isPatchwise = releases.some(({ series }, index) => sameMinor(series, releases[index + 1]?.series));
  return isPatchwise ? release.version : labelOf(release);
}

function sameMinor(version: string, other = ""): boolean {
  return version.split(".", 2).join() === other.split(".", 2).join();
}

export function allows(range: string | undefined, version: string): boolean {
  const [release = ""] = version.split("+");
  return !range || !valid(release) || !validRange(range) || satisfies(release, range, { prereleases: true });
}

/** The place of the series that a version belongs to: -1 before the first, and the length after the last. */
export function placeIn(releases: readonly Release[], version: string): number {
  const newest = releases.at(-1)?.version ?? "";
  if (isOlder(newest, version) && !sameMinor(newest, version)) return releases.length;
  return releases.findLastIndex(({ series }) => !isOlder(version, series));
}

export function spansOf({
  releases,
  has,
}: Pick<Lifetime, "releases" | "has">): (Span & { places: [number, number] })[] {
  return has
    .filter((place) => !has.includes(place - 1))
    .map((first) => {
      let last = first;
      while (has.includes(last + 1)) last++;
      const from = first > 0 ? releases[first] : undefined;
      return { from, last: releases[last] as Release, until: releases[last + 1], places: [first, last] };
    });
}

/** The next major version would bring its own clashes, so an upgrade stops before it. */
function upgradeRange({ from, until }: Span, releases: readonly Release[], floor?: string): string {
  const first = from ?? (releases[0] as Release);
  const isPatient = new Set(releases.map(({ series }) => majorOf(series))).size <= FEW_MAJORS;
  const nextMajor = isPatient ? releases.find(({ series }) => majorOf(series) > majorOf(first.series)) : undefined;
  const end = until && !(nextMajor && isOlder(nextMajor.series, until.series)) ? until : nextMajor;
  return `>=${floor ?? firstWith(first, releases)}${end ? `,<${labelOf(end)}` : ""}`;
}

/** Packages drop a Python soon after its five years of support, which for 3.9 ended in October 2025. */
function cameTooLateFor(python: string | undefined, { day }: Release): boolean {
  return python !== undefined && day > `${2017 + Number(python.split(".")[1])}-03`;
}

/** Undefined if the installed release has it, or all do. */
export function clashOf(life: Lifetime, installed: string | undefined, python?: string): Clash | undefined {
  const { releases } = life;
  const spans = spansOf(life);
  if (installed === undefined) {
    const span = spans.at(-1);
    if (!span || !(span.from || span.until)) return undefined;
    if (!span.until || (span.from && cameTooLateFor(python, span.until)))
      return { span, side: "too-old", range: upgradeRange(span, releases) };
    const floor = span.from ? `>=${firstWith(span.from, releases)},` : "";
    return { span, side: span.from ? "either" : "too-new", range: `${floor}<${labelOf(span.until)}` };
  }
  const place = placeIn(releases, installed);
  const own = spans.find(({ places: [first, last] }) => first <= place && place <= last);
  if (own) {
    // It may have come, or gone, with a patch.
    const { version } = releases[place] as Release;
    const isEarlyPatch = own.from && place === own.places[0] && isOlder(installed, version);
    return isEarlyPatch ? { span: own, side: "too-old", range: upgradeRange(own, releases, version) } : undefined;
  }
  const later = spans.find(({ places }) => places[0] > place);
  if (later) return { span: later, side: "too-old", range: upgradeRange(later, releases) };
  const span = spans.at(-1);
  return span && { span, side: "too-new", range: span.until ? `<${labelOf(span.until)}` : `<=${span.last.version}` };
}

/** The range of the calling library that suits the installed release of the other, and how that is known. */
export function callerRange(
  table: Table,
  caller: string,
  complaint: Complaint,
  life: Lifetime,
  { span, side }: Clash,
): { range: string; basis: "imports" | "dates" } | undefined {
  const releases = table.packages.get(caller)?.releases ?? [];
  const wanted = "module" in complaint && `${complaint.module}:${complaint.kind === "name" ? complaint.name : ""}`;
  const uses = wanted ? table.blocks(caller, USES)[0]?.row(wanted) : undefined;
  if (uses) {
    const used = spansOf({ releases, has: uses.releases });
    const [from, until] = [used[0]?.from, used.at(-1)?.until];
    if (side === "too-old") return from && { range: `<${labelOf(from)}`, basis: "imports" };
    return until && { range: `>=${firstWith(until, releases)}`, basis: "imports" };
  }
  const { day = "" } = (side === "too-old" ? span.from : span.until) ?? {};
  const lacking = span.from && life.releases[life.releases.indexOf(span.from) - 1]?.version;
  const needsIt = ({ requires }: Release): boolean =>
    !allows(requires?.[life.package], lacking ?? "") &&
    life.has.some((place) => allows(requires?.[life.package], life.releases[place]?.version ?? ""));
  const next = releases.find((each) => each.day >= day || (side === "too-old" && needsIt(each)));
  if (!next || !day || next === releases[0]) return undefined;
  return { range: `${side === "too-old" ? "<" : ">="}${labelOf(next)}`, basis: "dates" };
}
