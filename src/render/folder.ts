import type { Diagnosis, Group } from "../advice/diagnosis.js";
import { clipped, counted } from "../text/words.js";
import { causeText, folderTitle, groupRows, otherRows, SHOWN_GROUPS, suspectText } from "./folder-words.js";
import { labelled, type Style, wrap } from "./style.js";

const QUOTED_LINES = 2;
const NEXT = "name one job's files for its whole diagnosis, or set runs side by side with `firstfault compare`";

function renderGroup(group: Group, style: Style): string[] {
  const room = style.width - 4;
  return [
    "",
    ...wrap(`${counted(group.count, "job")} · ${causeText(group)}`, style.width).map((line) =>
      style.bold(style.red(line)),
    ),
    ...wrap(clipped(group.text, room * QUOTED_LINES - 20), room).map((line) => style.dim("  │ ") + line),
    ...groupRows(group).flatMap(([label, texts]) => labelled(label, texts, style)),
  ];
}

/** The failed jobs by fault, the largest group first. */
export function renderFolder(diagnosis: Diagnosis, style: Style): string[] {
  const { groups, suspectHosts } = diagnosis;
  return [
    ...wrap(folderTitle(diagnosis), style.width).map(style.bold),
    ...suspectHosts.flatMap((suspect) => ["", ...wrap(suspectText(suspect), style.width).map(style.yellow)]),
    ...groups.slice(0, SHOWN_GROUPS).flatMap((group) => renderGroup(group, style)),
    "",
    ...otherRows(diagnosis).flatMap(([label, text]) => labelled(label, [text], style)),
    ...labelled("note", diagnosis.ruleFiles.length > 0 ? diagnosis.notes.filter(isAboutRules(diagnosis)) : [], style),
    ...labelled("next", [NEXT], style),
  ];
}

/** The other notes are about one job only. */
function isAboutRules({ ruleFiles }: Diagnosis): (note: string) => boolean {
  return (note) => ruleFiles.some(({ file }) => note.includes(file));
}
