// Puts tables and charts in reading order, for a report and for a comparison.
/** @import { Cell, PageData, Run, Section, Workload } from "./data" */
/** @import { Column } from "./elements.js" */
import { element, pageData } from "../../support/page/shell.js";
import {
  caption,
  chooser,
  folded,
  formatNumber,
  formatSpread,
  formatTime,
  linkTo,
  sectionBody,
  textOf,
  toneOf,
} from "./elements.js";
import { barList, changeColumn, trendColumn } from "./plots.js";
import { themeColour } from "./subjects.js";
import {
  clampCharts,
  latencyCharts,
  loadCharts,
  memoryCharts,
  throughputCharts,
} from "./suite_charts.js";

/** @typedef {[title: string, content: HTMLElement[]]} Part */

/** @type {PageData} */
const data = pageData;

const MOST_CHART_ROWS = 60;
const METHOD =
  "Each figure is the median over fresh processes, started in shuffled rounds so that noise falls " +
  "on all subjects alike. Workloads that wait for timers are timed by CPU use, the others by the " +
  "clock. A peer that guarantees less, such as timers that may fire early, is starred and never " +
  "counts as the best peer.";
const SPREAD =
  "Spread (±) is half the distance from the 10th to the 90th percentile of the repetitions, over " +
  "their median.";

/**
 * @param {Section[]} sections
 * @param {string} topic
 * @param {boolean} titled
 * @param {Column} [plot]
 */
const tables = (sections, topic, titled = false, plot = undefined) =>
  sections
    .filter((section) => section.topic === topic)
    .flatMap((section) => [
      ...(titled && section.title ? [element("h3", {}, section.title)] : []),
      ...sectionBody(section, plot),
    ]);

/** @param {number} count */
const overflowNote = (count) =>
  count > MOST_CHART_ROWS
    ? [caption(`The chart has ${MOST_CHART_ROWS} of ${formatNumber(count)}; filter to see others.`)]
    : [];

/** The answer's table as a card for each API. @param {Section} section */
function apiCards({ columns, rows }) {
  const headings = columns.map(textOf);
  /** @type {(row: Cell[], heading: string) => Cell} */
  const at = (row, heading) => row[headings.indexOf(heading)] ?? "";
  /** A name wraps after a slash, and not inside its size. @param {string} text */
  const breakable = (text) => text.split(/(?<=\/)/).flatMap((part) => [part, element("wbr")]);
  /** @param {Cell} cell */
  const small = (cell) => element("small", { className: toneOf(cell) }, ...breakable(textOf(cell)));
  /** @type {HTMLElement[]} */
  const cards = [];
  for (const row of rows) {
    const isHeading = toneOf(row[0]) === "heading";
    if (isHeading) cards.push(element("table"));
    const tag = isHeading ? "th" : "td";
    const figures = [["per op", "against the peer"], ["latency", "against its peer"]].map(([figure, note]) => {
      const text = isHeading && at(row, note) !== "" ? figure : textOf(at(row, figure));
      return element(tag, {}, element("span", {}, text), " ", small(at(row, note)));
    });
    const className = textOf(row[0]).endsWith(" (pick)") ? "pick" : "";
    const name = element(tag, { className: toneOf(row[0]) }, textOf(row[0]));
    cards.at(-1)?.append(element("tr", { className }, name, ...figures));
  }
  return cards;
}

/** @param {Section[]} sections */
function answer(sections) {
  const cards = sections.filter(({ topic }) => topic === "answer").flatMap(apiCards);
  const sentences = tables(sections, "sentences");
  const worst = tables(sections, "worst");
  if (sentences.length > 0) cards.push(element("div", {}, ...sentences));
  return [
    ...(cards.length > 0 ? [element("div", { className: "apis" }, ...cards)] : []),
    ...(worst.length > 0 ? [element("div", { className: "worst" }, ...worst, linkTo("Every loss"))] : []),
  ];
}

/** @param {Section[]} shared */
function history(shared) {
  if (!data.history) return [];
  const files = (data.runs ?? []).map(({ name }) => name);
  const plot = trendColumn(data.history, files, data.history.isTime ? formatTime : formatNumber);
  /** The plot takes the place of the trend in characters. @param {Cell[]} cells */
  const slim = (cells) => cells.filter((_, column) => column !== 1);
  const trends = shared.map((one) =>
    one.topic === "history"
      ? { ...one, alignment: one.alignment.slice(1), columns: slim(one.columns), rows: one.rows.map(slim) }
      : one,
  );
  return tables(trends, "history", true, plot);
}

/** @param {Run} run */
function plainChart({ others }) {
  if (others.length === 0) return [];
  const bars = others.slice(0, MOST_CHART_ROWS).map(([label, value, spread]) => ({
    label,
    value,
    note: formatSpread(spread),
    colour: themeColour("series-0"),
  }));
  return [...barList("Time per iteration", formatTime, bars), ...overflowNote(others.length)];
}

/**
 * @param {Run} run
 * @param {Section[]} shared
 * @returns {Part[]}
 */
export function reportParts(run, shared) {
  /** @type {(kind: Workload["kind"], show: (workload: Workload) => HTMLElement[]) => HTMLElement[]} */
  const charts = (kind, show) => {
    const workloads = run.workloads.filter((workload) => workload.kind === kind);
    /** @param {Workload} one */
    const explained = (one) => [...show(one), caption(`${one.name}: ${one.what}`)];
    if (workloads.length < 2) return workloads.flatMap((one) => [element("h3", {}, one.name), ...explained(one)]);
    return [
      chooser(
        "Workload",
        kind,
        workloads.map((workload) => [workload.name, workload]),
        explained,
      ),
    ];
  };
  const { sections } = run;
  const details = sections.filter(({ topic }) => topic === "details");
  const method = run.workloads.length > 0 ? `${METHOD} ${SPREAD}` : SPREAD;
  return [
    ["History", history(shared)],
    ["What to pick", answer(sections)],
    ["Side by side", tables(shared, "side-by-side", true)],
    [
      "Loops and queues",
      [...charts("throughput", throughputCharts), ...tables(sections, "picks", true), ...tables(sections, "choices", true)],
    ],
    ["Latency", [...charts("latency", latencyCharts), ...tables(sections, "latency")]],
    ["Under load", charts("load", loadCharts)],
    ["The 4 ms clamp", [...charts("clamp", clampCharts), ...tables(sections, "clamp")]],
    ["Memory", [...charts("memory", memoryCharts), ...tables(sections, "memory")]],
    ["Benchmarks", [...plainChart(run), ...tables(sections, "benchmarks")]],
    ["Every loss", tables(sections, "losses")],
    ["Problems", tables(sections, "problems", true)],
    ["Every figure", details.map((section) => folded(section.title, () => sectionBody(section)))],
    ["Machine and method", [...tables(shared, "machine"), element("p", {}, method)]],
  ];
}

/**
 * @param {Section[]} sections
 * @returns {Part[]}
 */
export function comparisonParts(sections) {
  const changes = tables(sections, "changes", true, changeColumn(data.changes ?? [], data.threshold ?? 0));
  const key = caption(
    "The plot is on a log scale, and draws a rate as its inverse. The shaded band is the " +
      "threshold, and an arrow is off the scale. An interval takes four processes a side.",
  );
  return [
    ["Conclusion", tables(sections, "conclusion")],
    ["Failed", tables(sections, "failed")],
    ["Changes", changes.length > 0 ? [...changes, key] : []],
    ["Not compared", tables(sections, "problems")],
    ["Next", tables(sections, "next", true)],
  ];
}
