import { CATALOGUE } from "../causes/catalogue.js";
import type { Retry } from "../causes/evidence.js";
import { CAUSE_IDS, type CauseId } from "../causes/ids.js";
import { labelled, type Style, wrap } from "./style.js";

export const RETRY_ADVICE: Record<Retry, string> = {
  useless: "useless: it will fail again until something is changed",
  "may-help": "may help: the same run can get past this",
  "other-node": "on another node: this one may fail again",
};

const ID_COLUMN = Math.max(...CAUSE_IDS.map((id) => id.length)) + 2;
const NARROWEST_HEADLINE = 30;

function familyOf(id: CauseId | undefined): string | undefined {
  return id?.split(".")[0];
}

function listEntry(id: CauseId, style: Style): string[] {
  const { headline } = CATALOGUE[id];
  const room = style.width - ID_COLUMN;
  if (room < NARROWEST_HEADLINE) return [style.bold(id), ...wrap(headline, style.width - 2).map((line) => `  ${line}`)];
  return wrap(headline, room).map((line, index) =>
    index === 0 ? style.bold(id) + " ".repeat(ID_COLUMN - id.length) + line : " ".repeat(ID_COLUMN) + line,
  );
}

/** Each cause with its headline, and a blank line between families. */
export function renderCauseList(ids: readonly CauseId[], style: Style): string[] {
  return ids.flatMap((id, index) => {
    const startsFamily = index > 0 && familyOf(id) !== familyOf(ids[index - 1]);
    return startsFamily ? ["", ...listEntry(id, style)] : listEntry(id, style);
  });
}

/** One cause in full. */
export function renderCause(id: CauseId, style: Style, fix = CATALOGUE[id].fix): string[] {
  const { headline, meaning, test, retry, links } = CATALOGUE[id];
  const reading = links.map(({ title, url }) => `${title}\n${url}`);
  return [
    ...wrap(`${id}: ${headline}`, style.width).map(style.bold),
    "",
    ...wrap(meaning, style.width - 2).map((line) => `  ${line}`),
    "",
    ...labelled("fix", fix.length > 0 ? fix : CATALOGUE[id].fix, style),
    ...labelled("test", [test], style),
    ...labelled("retry", [RETRY_ADVICE[retry]], style),
    ...labelled("read", reading, style),
  ];
}
