// Runs in the reader's browser, and draws the curves.
import uPlot from "uplot";
import type { Curve } from "../../report/result.js";

const HEIGHT = 180;
const FONT = "system-ui, sans-serif";
/** A curve that spans more than this factor is drawn on a logarithmic scale. */
const WIDEST_LINEAR = 200;

function colour(name: string): string {
  return getComputedStyle(document.body).getPropertyValue(`--${name}`);
}

/** Shades the stretches where the value was not finite, and rules a line at the fault. */
function drawMarks(chart: uPlot, { points, faultAt }: Curve): void {
  const { ctx, bbox } = chart;
  const ratio = uPlot.pxRatio;
  const across = (x: number): number => chart.valToPos(x, "x", true);
  ctx.save();
  ctx.fillStyle = colour("fault-wash");
  points.forEach(({ x, value }, index) => {
    const [from, to] = [Math.floor(across(x)), Math.ceil(across(points[index + 1]?.x ?? x))];
    if (value === null) ctx.fillRect(from, bbox.top, Math.max(to - from, 2 * ratio), bbox.height);
  });
  if (faultAt !== null) {
    const x = across(faultAt);
    const isOnLeft = x < bbox.left + bbox.width / 2;
    ctx.fillStyle = colour("fault");
    ctx.fillRect(x - ratio, bbox.top, 2 * ratio, bbox.height);
    ctx.font = `600 ${12 * ratio}px ${FONT}`;
    ctx.textAlign = isOnLeft ? "left" : "right";
    ctx.textBaseline = "top";
    ctx.fillText("first fault", x + (isOnLeft ? 8 : -8) * ratio, bbox.top + 4 * ratio);
  }
  ctx.restore();
}

function tick(value: number | null): string {
  if (value === null) return "";
  const isExtreme = value !== 0 && (Math.abs(value) >= 1e5 || Math.abs(value) < 1e-3);
  return isExtreme ? value.toExponential(1).replace(".0", "") : String(Number(value.toPrecision(5)));
}

function optionsFor(curve: Curve, width: number, onPoint: (index: number | null) => void): uPlot.Options {
  const values = curve.points.flatMap(({ value }) => value ?? []);
  const isWide = Math.min(...values) > 0 && Math.max(...values) / Math.min(...values) > WIDEST_LINEAR;
  const xs = [...curve.points.map(({ x }) => x), ...(curve.faultAt === null ? [] : [curve.faultAt])];
  const [from, to] = [Math.min(...xs), Math.max(...xs)];
  const grid = { stroke: (): string => colour("rule"), width: 1 };
  const axis = { stroke: (): string => colour("dim"), font: `12px ${FONT}`, grid, ticks: { show: false } };
  const wholeSteps = Array.from({ length: 14 }, (_, power) => [1, 2, 5].map((step) => step * 10 ** power)).flat();
  return {
    width,
    height: HEIGHT,
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false } },
    scales: { x: { time: false, range: [from, to + (to - from) / 50] }, y: { distr: isWide ? 3 : 1 } },
    axes: [
      { ...axis, size: 28, space: 80, incrs: wholeSteps, label: curve.axis, labelSize: 16, labelFont: axis.font },
      { ...axis, values: (_, ticks): string[] => ticks.map(tick) },
    ],
    series: [
      {},
      { stroke: (): string => colour("accent"), width: 2, points: { fill: (): string => colour("accent") } },
    ],
    hooks: {
      draw: [(chart): void => drawMarks(chart, curve)],
      setCursor: [(chart): void => onPoint(chart.cursor.idx ?? null)],
    },
  };
}

function showCurve(box: HTMLElement, readout: Element): void {
  const curve: Curve = JSON.parse(box.dataset.curve ?? "");
  const { points } = curve;
  const last = points.length - 1;
  let current = last;
  const tell = (index: number | null): void => {
    current = index ?? current;
    readout.textContent = `${points[current]?.label}: ${curve.name} ${points[current]?.value ?? "not finite"}`;
  };
  const data: uPlot.AlignedData = [points.map(({ x }) => x), points.map(({ value }) => value)];
  const chart = new uPlot(optionsFor(curve, box.clientWidth, tell), data, box);
  tell(last);
  box.addEventListener("keydown", (event) => {
    const moves: Record<string, number> = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: last };
    const index = moves[event.key] ?? -1;
    const point = points[index];
    if (!point) return;
    event.preventDefault();
    chart.setCursor({ left: chart.valToPos(point.x, "x"), top: 0 });
    tell(index);
  });
  new ResizeObserver(() => chart.setSize({ width: box.clientWidth, height: HEIGHT })).observe(box);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => chart.redraw());
}

for (const box of document.querySelectorAll<HTMLElement>(".chart")) {
  if (box.nextElementSibling) showCurve(box, box.nextElementSibling);
}
