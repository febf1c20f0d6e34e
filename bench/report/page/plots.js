// Small plots beside a name. They are plain elements, so that the name can wrap and be searched.
/** @import { Change, History } from "./data" */
/** @import { Column } from "./elements.js" */
import { element } from "../../support/page/shell.js";
import { caption, formatChange } from "./elements.js";

/** How far the axis of changes may reach, as a factor. A larger change is an arrow at its end. */
const REACHES = [1.1, 1.25, 1.5, 2, 4];
/** @type {Record<string, string>} */
const TONES = { slower: "bad", worse: "bad", faster: "good", better: "good", unconfirmed: "warning" };

/** A part of a track, in shares of its width. @type {(className: string, from: number, to?: number) => HTMLElement} */
function mark(className, from, to) {
  const part = element("i", { className });
  part.style.left = `${from * 100}%`;
  if (to !== undefined) part.style.width = `${(to - from) * 100}%`;
  return part;
}

/**
 * @param {string} quantity
 * @param {(value: number) => string} format
 * @param {{label: string, value: number, note: string, colour: string}[]} bars
 */
export function barList(quantity, format, bars) {
  const values = bars.map((bar) => bar.value).filter((value) => value > 0);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const isLog = high > 50 * low;
  /** @param {number} value */
  const share = (value) => (isLog ? Math.log((2 * value) / low) / Math.log((2 * high) / low) : value / high);
  const lines = bars.map(({ label, value, note, colour }) => {
    const bar = mark("bar", 0, value > 0 ? share(value) : 0);
    bar.style.color = colour;
    return element(
      "li",
      {},
      element("span", {}, label),
      element("b", {}, format(value), element("small", {}, note)),
      element("div", { className: "track" }, bar),
    );
  });
  return [
    element("ul", { className: "bars" }, ...lines),
    caption(`${quantity}, on a ${isLog ? "log" : "linear"} scale. Shorter is better.`),
  ];
}

/**
 * Each change as a point on its interval, over a band that marks the threshold.
 * @param {Change[]} changes
 * @param {number} threshold
 * @returns {Column}
 */
export function changeColumn(changes, threshold) {
  const byName = new Map(changes.map((change) => [change.name, change]));
  const largest = changes.reduce((most, { ratio }) => Math.max(most, ratio, 1 / ratio), 1 + threshold);
  const reach = REACHES.find((factor) => factor > largest) ?? Math.max(...REACHES);
  /** @param {number} ratio */
  const place = (ratio) => Math.min(1, Math.max(0, (1 + Math.log(ratio) / Math.log(reach)) / 2));
  const ticks = [`better ${formatChange(1 / reach)}`, "0", `${formatChange(reach)} worse`];
  return {
    heading: element("div", { className: "axis" }, ...ticks.map((tick) => element("span", {}, tick))),
    cell(name) {
      const change = byName.get(name);
      if (!change) return "";
      const { ratio, verdict, interval: [low, high] = [ratio, ratio] } = change;
      const shape = ratio > reach ? "beyond" : ratio < 1 / reach ? "beyond below" : "";
      return element(
        "div",
        { className: `track ${TONES[verdict] ?? "muted"}` },
        mark("band", place(Math.max(1 - threshold, 0)), place(1 + threshold)),
        mark("interval", place(low), place(high)),
        mark(`point ${shape}`, place(ratio)),
      );
    },
  };
}

/**
 * A column for each file, from zero up, coloured where a step is confirmed.
 * @param {History} history
 * @param {string[]} files
 * @param {(value: number) => string} format
 * @returns {Column}
 */
export function trendColumn({ lines }, files, format) {
  const byName = new Map(Object.entries(lines));
  return {
    heading: `${files[0]} … ${files.at(-1)}`,
    cell(name) {
      const points = byName.get(name) ?? [];
      const highest = Math.max(...points.map(([value]) => value ?? 0));
      const columns = points.map(([value, step], file) => {
        const title = `${files[file]}: ${value === null ? "none" : format(value)} ${step}`;
        const column = element("i", { className: TONES[step] ?? "muted", title });
        column.style.height = `${(Math.max(value ?? 0, 0) / highest) * 100 || 0}%`;
        return column;
      });
      return element("div", { className: "trend" }, ...columns);
    },
  };
}
