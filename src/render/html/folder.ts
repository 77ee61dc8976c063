// The failed jobs of a folder, by fault.
import type { Diagnosis, Group } from "../../advice/diagnosis.js";
import { counted } from "../../text/words.js";
import { causeText, folderTitle, groupRows, otherRows, SHOWN_GROUPS, suspectText } from "../folder-words.js";
import { capitalised } from "../report-words.js";
import { type Content, html, percent, prose } from "./markup.js";
import { entry } from "./sections.js";

const SHOWN_JOBS = 12;

function groupCard(group: Group, largest: number): Content {
  const rows = groupRows(group, SHOWN_JOBS).map(([label, texts]) => entry(capitalised(label), texts));
  return html`<article class="group"><h3><span class="count">${counted(group.count, "job")}</span>
    <svg class="share" aria-hidden="true"><rect width="${percent(group.count / largest)}" height="100%" rx="2"/></svg>
    <code>${causeText(group)}</code></h3><pre class="quote">${group.text}</pre><dl>${rows}</dl></article>`;
}

export function renderFolderHeader(diagnosis: Diagnosis): Content {
  const others = otherRows(diagnosis, SHOWN_JOBS).map(([label, text]) => entry(capitalised(label), [text]));
  return html`<h1>${folderTitle(diagnosis)}</h1>
    ${diagnosis.suspectHosts.map((suspect) => html`<p class="suspect">${prose(suspectText(suspect))}</p>`)}
    ${others.length > 0 && html`<dl>${others}</dl>`}`;
}

export function renderGroups({ groups }: Diagnosis): Content[] {
  return groups.slice(0, SHOWN_GROUPS).map((group) => groupCard(group, groups[0]?.count ?? 1));
}
