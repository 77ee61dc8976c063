import { type Likelihood, readsLikeLog } from "../sniff.js";
import { csv } from "./csv.js";
import type { ExportFormat } from "./format.js";
import { jsonDocument } from "./json-document.js";
import { jsonLines } from "./json-lines.js";

/** `head` is a file's first bytes as a Latin-1 string. */
export function exportFormatOf(head: string): ExportFormat | undefined {
  const text = Buffer.from(head, "latin1").toString();
  // The last items of a list can stand on a line of their own, so it is tried first.
  const isList = /^\s*\[\s*[[{]/.test(text);
  return (isList ? (jsonDocument(text) ?? jsonLines(text)) : (jsonLines(text) ?? jsonDocument(text))) ?? csv(text);
}

/** For a file that nobody named. Chats, mails and commits have times and messages too. */
export function likelihoodOfExport({ sample }: ExportFormat): Likelihood {
  const timed = sample.filter(({ time }) => time !== null);
  if (2 * timed.length <= sample.length) return "none";
  if (timed.some(({ isMarked }) => isMarked)) return "sure";
  if (!readsLikeLog(timed.map(({ text }) => text).join("\n"))) return "none";
  return timed.some(({ hasOtherFields }) => hasOtherFields) ? "possible" : "sure";
}
