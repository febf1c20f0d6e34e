// Line charts, over Chart.js.
/* global Chart */
/** @import { ChartConfiguration, ScaleOptions } from "chart.js" */
import { recall } from "../../support/page/address.js";
import { element } from "../../support/page/shell.js";
import { rememberAt } from "./elements.js";
import { lookOf, themeColour } from "./subjects.js";

/** @typedef {{title: string, format: (value: number) => string, log?: boolean, ticks?: number[]}} Axis */
/** @typedef {{x: number, y: number, note?: string}} Point */
/** @typedef {{subject: string, label: string, points: Point[], hidden?: boolean}} Curve */

const isNarrow = () => innerWidth < 640;

/**
 * @param {string} description For readers who cannot see it.
 * @param {number} height
 * @param {ChartConfiguration<any>} configuration
 */
function chart(description, height, configuration) {
  const canvas = element("canvas", { role: "img", ariaLabel: description });
  const frame = element("div", { className: "chart" }, canvas);
  frame.style.height = `${height}px`;
  // Chart.js takes its size from the frame, which is in the page only once our caller returns.
  queueMicrotask(() => {
    for (const old of Object.values(Chart.instances)) if (!old.canvas.isConnected) old.destroy();
    if (!canvas.isConnected) return;
    Object.assign(Chart.defaults, {
      color: themeColour("muted"),
      borderColor: themeColour("line"),
      animation: false,
      maintainAspectRatio: false,
    });
    Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
    new Chart(canvas, configuration);
  });
  return frame;
}

/**
 * Powers of ten, with 2 and 5 between them where the range is short.
 * @param {number[]} values
 */
function logTicks(values) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const steps = high / low > 300 ? [1] : [1, 2, 5];
  const ticks = [];
  for (let power = Math.floor(Math.log10(low)); power <= Math.log10(high) + 1; ++power) {
    ticks.push(...steps.map((step) => step * 10 ** power));
  }
  const first = Math.max(
    0,
    ticks.findLastIndex((tick) => tick < low),
  );
  return ticks.slice(first, ticks.findIndex((tick) => tick >= high) + 1);
}

/**
 * @param {Axis} axis
 * @param {number[]} values
 * @returns {ScaleOptions<"linear" | "logarithmic">}
 */
function scale({ title, format, log, ticks }, values) {
  const marks = ticks ?? (log && values.length > 0 ? logTicks(values) : undefined);
  return {
    type: log ? "logarithmic" : "linear",
    title: { display: true, text: log ? `${title} (log scale)` : title },
    ticks: { callback: (value) => format(Number(value)), maxRotation: 0 },
    ...(marks && marks.length > 1 && { min: marks[0], max: marks.at(-1) }),
    ...(marks && { afterBuildTicks: (axis) => (axis.ticks = marks.map((value) => ({ value }))) }),
  };
}

/**
 * @param {string} key Under which the address keeps the curves that the reader showed or hid.
 * @param {Axis} x
 * @param {Axis} y
 * @param {Curve[]} curves
 * @param {boolean} stepped
 */
export function lineChart(key, x, y, curves, stepped = false) {
  const switched = new Set(recall(`lines of ${key}`).split(",").filter(Boolean));
  /** @param {Point} point */
  const fits = (point) => (!x.log || point.x > 0) && (!y.log || point.y > 0);
  const all = curves.flatMap((curve) => curve.points.filter(fits));
  const datasets = curves.map(({ subject, label, points, hidden }) => ({
    label,
    hidden: Boolean(hidden) !== switched.has(subject),
    data: points.filter(fits),
    stepped: stepped && "middle",
    pointRadius: 4.5,
    pointHoverRadius: 7,
    clip: 10,
    ...lookOf(subject),
  }));
  const legendHeight = Math.ceil(curves.length / (isNarrow() ? 2 : 6)) * 26;
  return chart(`${y.title} against ${x.title}`, 340 + legendHeight, {
    type: "line",
    data: { datasets },
    options: {
      scales: {
        x: scale(
          x,
          all.map((point) => point.x),
        ),
        y: scale(
          y,
          all.map((point) => point.y),
        ),
      },
      interaction: { mode: "nearest", intersect: false },
      plugins: {
        legend: {
          position: "bottom",
          /** @type {import("chart.js").LegendOptions<"line">["onClick"]} */
          onClick(_, { datasetIndex = 0 }, { chart: drawn }) {
            const { subject } = curves[datasetIndex];
            if (!switched.delete(subject)) switched.add(subject);
            rememberAt(drawn.canvas, `lines of ${key}`, [...switched].join(","));
            drawn.setDatasetVisibility(datasetIndex, !drawn.isDatasetVisible(datasetIndex));
            drawn.update();
          },
          labels: {
            usePointStyle: true,
            boxWidth: 10,
            boxHeight: 10,
            padding: 14,
            color: themeColour("ink"),
          },
        },
        tooltip: {
          callbacks: {
            title: (/** @type {{raw: Point}[]} */ [{ raw }]) => `${x.title}: ${x.format(raw.x)}`,
            label: (/** @type {{raw: Point, dataset: Curve}} */ { raw, dataset }) =>
              `${dataset.label}: ${y.format(raw.y)}${raw.note ?? ""}`,
          },
        },
      },
    },
  });
}
