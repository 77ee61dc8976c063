import { readVersionDumps, VERSION_KEYWORDS } from "../../src/parse/dumps/versions.js";

/** The environments in a log's text, read only from the lines that the keyword scanner would let through. */
export function dumpsIn(text) {
  const lines = text.split("\n").map((content, index) => ({ line: index + 1, text: content }));
  const hits = lines.filter((line) => VERSION_KEYWORDS.some((keyword) => line.text.includes(keyword)));
  return readVersionDumps(hits, "train.log");
}
