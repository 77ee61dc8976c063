import type { SecondOpinion } from "../report/second-opinion.js";
import { printable } from "../text/printable.js";
import { type Style, wrap } from "./style.js";

const HEADING = "second opinion, from the command that you named: not firstfault's, and not checked";

/** Every line of the reply is marked, so none can pass for ours. They are not wrapped, since they may hold code. */
export function renderSecondOpinion({ reply, error }: SecondOpinion, style: Style): string[] {
  if (reply === "") return ["", ...wrap(`no second opinion: ${error}`, style.width).map(style.yellow)];
  return [
    "",
    ...wrap(HEADING, style.width).map(style.bold),
    ...printable(reply)
      .split("\n")
      .map((line) => (style.dim("  > ") + line).trimEnd()),
    ...(error ? wrap(error, style.width).map(style.yellow) : []),
  ];
}
