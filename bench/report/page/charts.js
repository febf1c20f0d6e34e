// The three shapes of chart, over Chart.js.
/* global Chart */
/** @import { ChartConfiguration, ScaleOptions } from "chart.js" */
/** @import { Change } from "./data" */
import { element } from "../../support/page/shell.js";
import { formatChange } from "./elements.js";
import { lookOf, themeColour } from "./subjects.js";

/** @typedef {{title: string, format: (value: number) => string, log?: boolean, ticks?: number[]}} Axis */
/** @typedef {{x: number, y: number, note?: string}} Point */
/** @typedef {{subject: string, label: string, points: Point[], hidden?: boolean}} Curve */
/** @typedef {{label: string, value: number, note: string, colour: string}} Bar */

const ROW_HEIGHT = 26;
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
 * @param {Axis} x
 * @param {Axis} y
 * @param {Curve[]} curves
 * @param {boolean} stepped
 */
export function lineChart(x, y, curves, stepped = false) {
  /** @param {Point} point */
  const fits = (point) => (!x.log || point.x > 0) && (!y.log || point.y > 0);
  const all = curves.flatMap((curve) => curve.points.filter(fits));
  const datasets = curves.map(({ subject, label, points, hidden }) => ({
    label,
    hidden,
    data: points.filter(fits),
    stepped: stepped && "middle",
    pointRadius: 4,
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
          labels: {
            usePointStyle: true,
            boxWidth: 8,
            boxHeight: 8,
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

/**
 * A chart with one named row per item.
 * @param {string} description
 * @param {string[]} names
 * @param {(row: number) => string} describe What hovering over a row shows.
 * @param {ScaleOptions} x
 * @param {object[]} datasets
 * @param {import("chart.js").Plugin[]} plugins
 */
function rowChart(description, names, describe, x, datasets, plugins = []) {
  const longest = isNarrow() ? 24 : 56;
  /** @param {string} name */
  const shorten = (name) =>
    name.length <= longest ? name : `${name.slice(0, longest / 2)}…${name.slice(1 - longest / 2)}`;
  const ticks = { autoSkip: false, color: themeColour("ink") };
  return chart(description, 70 + ROW_HEIGHT * names.length, {
    type: "bar",
    data: { labels: names.map(shorten), datasets },
    plugins,
    options: {
      indexAxis: "y",
      scales: { x, y: { grid: { display: false }, ticks } },
      interaction: { mode: "index", axis: "y", intersect: false },
      plugins: {
        legend: { display: false },
        tooltip: {
          displayColors: false,
          filter: (/** @type {{datasetIndex: number}} */ item) => item.datasetIndex === 0,
          callbacks: {
            title: (/** @type {{dataIndex: number}[]} */ [item]) => names[item?.dataIndex],
            label: (/** @type {{dataIndex: number}} */ item) => describe(item.dataIndex),
          },
        },
      },
    },
  });
}

/**
 * @param {Axis} axis
 * @param {Bar[]} bars
 */
export function barChart(axis, bars) {
  const data = bars.map((bar) => bar.value);
  return rowChart(
    axis.title,
    bars.map((bar) => bar.label),
    (row) => axis.format(data[row]) + bars[row].note,
    scale(
      axis,
      data.filter((value) => value > 0),
    ),
    [{ data, backgroundColor: bars.map((bar) => bar.colour), borderRadius: 2 }],
  );
}

/**
 * Each change as a point on its interval, over a band that marks the threshold.
 * @param {Change[]} changes
 * @param {number} threshold
 */
export function changeChart(changes, threshold) {
  const tones = new Map([
    ["slower", "bad"],
    ["faster", "good"],
    ["unconfirmed", "warning"],
  ]);
  const colours = changes.map(({ verdict }) => themeColour(tones.get(verdict) ?? "muted"));
  const ratios = changes.flatMap(({ ratio, interval }) => [ratio, ...(interval ?? [])]);
  const log = ratios.some((ratio) => ratio > 3 || ratio < 1 / 3);
  const x = scale({ title: "change, with its 95% interval", format: formatChange, log }, [
    1,
    ...ratios,
  ]);
  const band = {
    id: "threshold",
    beforeDatasetsDraw(/** @type {import("chart.js").Chart} */ { ctx, chartArea, scales }) {
      const [left, zero, right] = [Math.max(1 - threshold, scales.x.min), 1, 1 + threshold].map(
        (ratio) => scales.x.getPixelForValue(ratio),
      );
      ctx.fillStyle = themeColour("band");
      ctx.fillRect(left, chartArea.top, right - left, chartArea.height);
      ctx.fillStyle = themeColour("muted");
      ctx.fillRect(zero, chartArea.top, 1, chartArea.height);
    },
  };
  return rowChart(
    "The change in each benchmark",
    changes.map((change) => change.name),
    (row) => {
      const { ratio, interval, verdict } = changes[row];
      const range = interval ? ` (${interval.map(formatChange).join(" to ")})` : "";
      return `${formatChange(ratio)}${range}: ${verdict}`;
    },
    Object.assign(x, {
      beginAtZero: false,
      suggestedMin: 1 - 2 * threshold,
      suggestedMax: 1 + 2 * threshold,
    }),
    [
      {
        type: "line",
        showLine: false,
        data: changes.map((change) => change.ratio),
        backgroundColor: colours,
        borderColor: colours,
        pointRadius: 5,
        clip: 10,
      },
      {
        data: changes.map(({ ratio, interval }) => interval ?? [ratio, ratio]),
        backgroundColor: colours,
        barThickness: 3,
      },
    ],
    [band],
  );
}
