// Puts tables and charts in reading order, for a report and for a comparison.
/** @import { Change, Run, Section, Workload } from "./data" */
import { element } from "../../support/page/shell.js";
import { barChart, changeChart } from "./charts.js";
import {
  caption,
  chooser,
  folded,
  formatNumber,
  formatSpread,
  formatTime,
  sectionBody,
} from "./elements.js";
import { themeColour } from "./subjects.js";
import {
  clampCharts,
  latencyCharts,
  loadCharts,
  memoryCharts,
  throughputCharts,
} from "./suite_charts.js";

/** @typedef {[title: string, content: HTMLElement[]]} Part */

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
 */
const tables = (sections, topic, titled = false) =>
  sections
    .filter((section) => section.topic === topic)
    .flatMap((section) => [
      ...(titled && section.title ? [element("h3", {}, section.title)] : []),
      ...sectionBody(section),
    ]);

/** @param {number} count */
const overflowNote = (count) =>
  count > MOST_CHART_ROWS
    ? [caption(`The chart has ${MOST_CHART_ROWS} of ${formatNumber(count)}; filter to see others.`)]
    : [];

/**
 * The pick's speed over the best peer's, at the size that summaries quote.
 * @param {Workload} workload
 */
function leadOf({ contests, headline }) {
  const contest = contests.find(({ size }) => size === headline);
  /** @param {string | undefined} subject */
  const figure = (subject) => contest?.entries.find((entry) => entry.subject === subject)?.figure;
  return {
    pick: contest?.pick,
    ratio: Number(figure(contest?.rival)) / Number(figure(contest?.pick)),
  };
}

/**
 * @param {Run} run
 * @param {Run} wholeRun Before filtering.
 */
function picks(run, wholeRun) {
  const [grid, ...notes] = tables(run.sections, "picks");
  if (!grid) return [];
  const leads = new Map(
    wholeRun.workloads
      .filter(({ kind }) => kind === "throughput")
      .map((one) => [one.name, leadOf(one)]),
  );
  const picked = [...leads.values()].flatMap(({ pick }) => pick ?? []);
  const ratios = [...leads.values()]
    .map(({ ratio }) => ratio)
    .filter((ratio) => ratio > 0 && ratio < Infinity);

  // Bars run from 1x on a log scale, so that twice as fast and half as fast look alike.
  const [low, high] = [Math.log(Math.min(1, ...ratios)), Math.log(Math.max(2, ...ratios))];
  grid.classList.add("picks");
  grid
    .querySelector("thead tr")
    ?.append(element("th", { className: "lead" }, "lead over the peer (log scale)"));
  for (const row of grid.querySelectorAll("tbody tr")) {
    const lead = Math.log(leads.get(row.firstChild?.textContent ?? "")?.ratio ?? NaN);
    const bar = element("div", {
      className: lead < 0 ? "behind" : "ahead",
      hidden: !Number.isFinite(lead),
    });
    bar.style.marginLeft = `${((Math.min(lead, 0) - low) / (high - low)) * 100}%`;
    bar.style.width = `${(Math.abs(lead) / (high - low)) * 100}%`;
    row.append(element("td", { className: "lead" }, bar));
  }

  /** @param {string} subject */
  const wins = (subject) => picked.filter((pick) => pick === subject).length;
  const [favourite] = [...new Set(picked)].sort((a, b) => wins(b) - wins(a));
  /** @type {(figure: string, meaning: string) => HTMLElement} */
  const card = (figure, meaning) => element("div", {}, element("b", {}, figure), meaning);
  const cards = [
    card(favourite, `is the pick for ${wins(favourite)} of ${picked.length} workloads`),
  ];
  if (ratios.length > 0) {
    const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
    const ahead = ratios.filter((ratio) => ratio > 1).length;
    cards.push(
      card(`${ahead} of ${ratios.length}`, "picks are ahead at the size shown"),
      card(`${formatNumber(mean)}x`, "the best peer's speed, as a geometric mean"),
    );
  }
  return [element("div", { className: "cards" }, ...cards), grid, ...notes];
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
  const times = bars.map((bar) => bar.value).filter((time) => time > 0);
  const log = Math.max(...times) > 50 * Math.min(...times);
  return [
    barChart({ title: "time per iteration", format: formatTime, log }, bars),
    ...overflowNote(others.length),
  ];
}

/**
 * @param {Run} run
 * @param {Run} wholeRun
 * @param {Section[]} shared
 * @returns {Part[]}
 */
export function reportParts(run, wholeRun, shared) {
  /** @type {(kind: Workload["kind"], show: (workload: Workload) => HTMLElement[]) => HTMLElement[]} */
  const charts = (kind, show) => {
    const workloads = run.workloads.filter((workload) => workload.kind === kind);
    /** @param {Workload} one */
    const explained = (one) => [...show(one), ...(one.what ? [caption(`${one.name}: ${one.what}`)] : [])];
    if (workloads.length < 2) return workloads.flatMap((one) => [caption(one.name), ...explained(one)]);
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
  const method = wholeRun.workloads.length > 0 ? `${METHOD} ${SPREAD}` : SPREAD;
  return [
    ["What to pick", picks(run, wholeRun)],
    ["Side by side", tables(shared, "side-by-side", true)],
    [
      "Loops and queues",
      [...charts("throughput", throughputCharts), ...tables(sections, "choices", true)],
    ],
    ["Latency", [...charts("latency", latencyCharts), ...tables(sections, "latency")]],
    ["Under load", charts("load", loadCharts)],
    ["The 4 ms clamp", [...charts("clamp", clampCharts), ...tables(sections, "clamp")]],
    ["Memory", [...charts("memory", memoryCharts), ...tables(sections, "memory")]],
    ["Benchmarks", [...plainChart(run), ...tables(sections, "benchmarks")]],
    ["Problems", tables(sections, "problems", true)],
    ["Every figure", details.map((section) => folded(section.title, () => sectionBody(section)))],
    ["Machine and method", [...tables(shared, "machine"), element("p", {}, method)]],
  ];
}

/**
 * @param {Section[]} sections
 * @param {Change[]} changes
 * @param {number} threshold
 * @returns {Part[]}
 */
export function comparisonParts(sections, changes, threshold) {
  // In a long list, the unchanged would push the gains off the chart.
  const moved = changes.filter(({ verdict }) => verdict !== "same");
  const unmoved = changes.filter(({ verdict }) => verdict === "same");
  const kept = new Set([...moved, ...unmoved].slice(0, MOST_CHART_ROWS));
  const plot = [
    changeChart(
      changes.filter((change) => kept.has(change)),
      threshold,
    ),
    caption(
      "Left is better, so a rate is drawn as its inverse. The shaded band is the threshold. " +
        "An interval takes four processes a side.",
    ),
    ...overflowNote(changes.length),
  ];
  return [
    ["Conclusion", tables(sections, "conclusion")],
    ["Changes", [...(kept.size > 0 ? plot : []), ...tables(sections, "changes", true)]],
    ["Left out", tables(sections, "problems", true)],
    ["Next", tables(sections, "next", true)],
  ];
}
