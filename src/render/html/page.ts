import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { assetPath } from "../../assets.js";
import type { Report } from "../../report/result.js";
import { folderTitle } from "../folder-words.js";
import { colophon, shownJobTitle, titleOf } from "../report-words.js";
import { renderCurve, renderDatasets, renderThumbnails } from "./figures.js";
import { renderFolderHeader, renderGroups } from "./folder.js";
import { renderLanes } from "./lanes.js";
import { type Content, html, Markup } from "./markup.js";
import {
  renderAsides,
  renderExcerpts,
  renderFindings,
  renderOtherCauses,
  renderRuledOut,
  renderSetUp,
  renderStacks,
  renderVerdict,
} from "./sections.js";

type Section = [id: string, title: string, content: Content];

/** A browser hashes inline text after it has turned every line end into a newline. */
function inlined(...names: string[]): { markup: Markup; hash: string } {
  const text = names.map((name) => readFileSync(assetPath(name), "utf8").replace(/\r\n?/g, "\n")).join("\n");
  return { markup: new Markup(text), hash: `'sha256-${createHash("sha256").update(text).digest("base64")}'` };
}

function sectionsOf(report: Report): Section[] {
  const { diagnosis } = report;
  const sections: Section[] = [
    ["faults", "Faults", renderGroups(diagnosis)],
    ["latest", shownJobTitle(diagnosis), diagnosis.jobs.length > 1 && renderVerdict(diagnosis, "h3")],
    ["causes", "Other causes", renderOtherCauses(diagnosis)],
    ["ranks", "Who fell first", renderLanes(report.lanes)],
    ["loss", "Curves", report.curves.length > 0 ? report.curves.map(renderCurve) : null],
    ["evidence", "Evidence", renderExcerpts(report.excerpts)],
    ["stack", "Stack", renderStacks(report)],
    ["ruled-out", "Ruled out", renderRuledOut(diagnosis)],
    ["masks", "Bad masks", renderThumbnails(report.thumbnails)],
    ["classes", "Classes", renderDatasets(report.datasets)],
    ["findings", "Findings", renderFindings(diagnosis)],
    ["set-up", "Set-up", renderSetUp(report)],
    ["notes", "Also in the logs", renderAsides(diagnosis)],
  ];
  return sections.filter(([, , content]) => (Array.isArray(content) ? content.length > 0 : content));
}

/** One file that needs nothing else. Its policy lets it run only its own script, and load nothing. */
export function renderPage(report: Report): string {
  const { diagnosis, curves } = report;
  const style = inlined("uPlot.min.css", "page.css", "figures.css");
  const script = curves.length > 0 ? inlined("chart.browser.js") : null;
  const policy = `default-src 'none'; script-src ${script?.hash ?? "'none'"}; style-src ${style.hash}; img-src data:; base-uri 'none'; form-action 'none'`;
  const sections = sectionsOf(report);
  const isFolder = diagnosis.jobs.length > 1;
  return html`<!doctype html>
    <html lang="en"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${new Markup(policy)}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="color-scheme" content="light dark">
    <title>${isFolder ? folderTitle(diagnosis) : titleOf(diagnosis)} · firstfault</title>
    <link rel="icon" href="data:,">
    <style>${style.markup}</style></head>
    <body class="run-${diagnosis.outcome}">
    <nav aria-label="Sections"><b>firstfault</b>${sections.map(([id, title]) => html`<a href="#${id}">${title}</a>`)}</nav>
    <main><header>${isFolder ? renderFolderHeader(diagnosis) : renderVerdict(diagnosis)}</header>
    ${sections.map(([id, title, content]) => html`<section id="${id}"><h2>${title}</h2>${content}</section>`)}</main>
    <footer>${colophon(report)}</footer>
    ${script && html`<script>${script.markup}</script>`}</body></html>
`.source;
}
