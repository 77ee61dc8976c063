import type { LogRecord } from "../../parse/record.js";
import { recordsOf } from "../../parse/record-store.js";
import { builtInRules } from "../../rules/built-in.js";
import { matchRule } from "../../rules/match.js";
import { NO_ORIGIN } from "../../text/prefixes.js";
import type { RunLog } from "../../verdict/observation.js";

const MOST_HOSTS = 4096;
const HOST_RANGE = /([\w.-]+)(?:\[([\d,-]+)\]([\w.-]*))?/g;

/** One line gives a host's full name, and the next its short one. */
export function shortHost(host: string): string {
  return /^[\d.]+$/.test(host) ? host : host.replace(/\..*/, "");
}

function numbersIn(span: string): string[] {
  const [from = "", to = from] = span.split("-");
  const length = Math.min(Number(to) - Number(from) + 1, MOST_HOSTS);
  return Array.from({ length }, (_, index) => String(Number(from) + index).padStart(from.length, "0"));
}

/** Slurm writes "node[01-03,07],login1". */
export function expandHosts(list: string): string[] {
  return [...list.matchAll(HOST_RANGE)].flatMap(([, stem = "", spans, end = ""]) =>
    spans ? spans.split(",").flatMap((span) => numbersIn(span).map((number) => stem + number + end)) : stem,
  );
}

function listedHosts(records: readonly LogRecord[]): string[] {
  const rule = builtInRules().find(({ id }) => id === "collectives/host-list");
  const lists = records.map(
    (record) => rule && matchRule(rule, { ...record, phase: null, trained: false })?.values.hosts,
  );
  return lists.flatMap((list) => expandHosts(list ?? ""));
}

/** The hosts that a run's logs show, and whether it ran on several, which they can show without naming them all. */
export function hostsOf(logs: readonly RunLog[]): { hosts: string[]; spansHosts: boolean } {
  const records = logs.flatMap(({ run }) => recordsOf(run));
  const origins = [
    ...[...records, ...logs.flatMap(({ run }) => [...run.exits, ...run.progress.ranks])].map(({ origin }) => origin),
  ];
  const named = [...origins.flatMap(({ host }) => host ?? []), ...listedHosts(records)];
  // A file's name is only a hint, and "gpu0.log" beside a line from node07 is no second host.
  const fromFiles = logs
    .flatMap(({ ranks }) => ranks.resolve(NO_ORIGIN).host ?? [])
    .filter((host) => !/^gpu\d$/i.test(host));
  const hosts = [...new Set([...named, ...fromFiles].map(shortHost))].sort();
  const hasLaterNode = origins.some(({ rank, localRank }) => rank !== null && localRank !== null && rank > localRank);
  return { hosts, spansHosts: hosts.length > 1 || hasLaterNode };
}
