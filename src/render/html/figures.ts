import type { ClassShare } from "../../dataset/result.js";
import { sum } from "../../dataset/tally.js";
import type { Curve, Report, Thumbnail } from "../../report/result.js";
import { counted, grouped } from "../../text/words.js";
import { percentText, rowsToShow, STANDING_REMARKS } from "../distribution.js";
import { type Content, html, percent } from "./markup.js";

const LISTED_POINTS = 10;
const THINNEST_BAR = 0.004;

/** The page's script draws the chart from the attribute. The table serves those who cannot see or run it. */
export function renderCurve(curve: Curve): Content {
  const rows = curve.points
    .slice(-LISTED_POINTS)
    .map(({ label, value }) => html`<tr><th scope="row">${label}</th><td>${value ?? "not finite"}</td></tr>`);
  return html`<h3>${curve.name}</h3><div class="chart" tabindex="0" role="group" data-curve="${JSON.stringify(curve)}"
    aria-label="The ${curve.name} by ${curve.axis}. The arrow keys move from point to point."></div>
    <p class="aside readout" aria-live="polite"></p>
    <details class="values"><summary>The last values</summary><table class="facts">${rows}</table></details>`;
}

function shareRow({ label, name, count, standing }: ClassShare, largest: number, total: number): Content {
  const width = percent(Math.max(count / largest, THINNEST_BAR));
  return html`<tr class="${standing}"><th scope="row">${label} ${name} <small>${STANDING_REMARKS[standing]}</small></th>
    <td class="bar"><svg aria-hidden="true"><rect width="${width}" height="100%" rx="2"/></svg></td>
    <td>${grouped(count)}</td><td class="share">${percentText(count / total)}</td></tr>`;
}

export function renderDatasets(datasets: Report["datasets"]): Content[] {
  return datasets.flatMap(({ name, summary, distribution }) => {
    const total = sum(distribution?.shares.map(({ count }) => count) ?? []);
    if (!distribution || total === 0) return [];
    const shown = rowsToShow(distribution.shares);
    const largest = Math.max(...shown.map(({ count }) => count));
    const hidden = distribution.shares.length - shown.length;
    return html`<table class="shares"><caption>${name}: ${summary}; ${distribution.unit} by class</caption>
      ${shown.map((share) => shareRow(share, largest, total))}</table>
      ${hidden > 0 && html`<p class="aside">and ${counted(hidden, "rarer one")}</p>`}`;
  });
}

function thumbnailFigure({ file, caption, width, height, png, ring }: Thumbnail): Content {
  const circle = ring && html`<circle cx="${ring.x + 0.5}" cy="${ring.y + 0.5}" r="${Math.max(width, height) / 14}"/>`;
  return html`<figure><div class="mask"><img src="data:image/png;base64,${png}" alt="The mask ${file}: ${caption}">
    <svg viewBox="0 0 ${width} ${height}" aria-hidden="true">${circle}</svg></div>
    <figcaption><code>${file.split(/[\\/]/).slice(-2).join("/")}</code><br>${caption}</figcaption></figure>`;
}

export function renderThumbnails(thumbnails: readonly Thumbnail[]): Content {
  return (
    thumbnails.length > 0 &&
    html`<div class="masks">${thumbnails.map(thumbnailFigure)}</div>
    <p class="aside">Classes are grey, and the offending pixels are red.</p>`
  );
}
