// The charts of a tickbench run, one function for each kind of workload.
/** @import { Contest, Entry, Workload } from "./data" */
/** @import { Curve, Point } from "./charts.js" */
import { element } from "../../support/page/shell.js";
import { lineChart } from "./charts.js";
import {
  caption,
  chooser,
  formatBytes,
  formatNumber,
  formatSpread,
  formatTime,
} from "./elements.js";
import { barList } from "./plots.js";
import { defaultSubject, lookOf, loops, queues } from "./subjects.js";

/** @type {[string, string][]} */
const PERCENTILES = [
  ["p50", "p50_ns"],
  ["p90", "p90_ns"],
  ["p99", "p99_ns"],
  ["p99.9", "p999_ns"],
  ["max", "max_ns"],
];
const UNCROWDED_CURVES = 10;
const LEGEND_HINT =
  "Select a name in the legend to show or hide it. A star marks weaker guarantees, and (JS) is JavaScript, shown as context.";

/**
 * One curve a subject. In a crowd, repeats, other loops and variants start hidden.
 * @param {Contest[]} contests
 * @param {(entry: Entry, size: number) => Point[]} pointsOf
 */
function curves(contests, pointsOf) {
  const subjects = new Set(contests.flatMap(({ entries }) => entries.map((one) => one.subject)));
  const isCrowd = subjects.size > UNCROWDED_CURVES && subjects.has(defaultSubject);
  /** @type {Map<string, Curve>} */
  const bySubject = new Map();
  for (const { size, entries } of contests) {
    for (const entry of entries) {
      const { subject } = entry;
      const curve = bySubject.get(subject) ?? { subject, label: entry.label, points: [] };
      const isMinor = entry.role === "variant" || (entry.loop ?? loops[0]) !== loops[0];
      curve.hidden = isCrowd && (isMinor || entry.role === "repeat");
      curve.points.push(...pointsOf(entry, size));
      bySubject.set(subject, curve);
    }
  }
  return [...bySubject.values()].sort((a, b) => Number(a.hidden) - Number(b.hidden));
}

/**
 * @param {Workload} workload
 * @param {(contest: Contest) => HTMLElement[]} show
 */
function bySize({ name, contests, headline }, show) {
  return chooser(
    "Size",
    `size of ${name}`,
    contests.map((contest) => [formatNumber(contest.size), contest]),
    show,
    contests.findIndex((contest) => contest.size === headline),
  );
}

/** @param {Entry[]} entries */
const rankedBars = (entries) =>
  entries
    .toSorted((a, b) => Number(a.role === "repeat") - Number(b.role === "repeat") || a.figure - b.figure)
    .map((entry) => ({
      label: entry.label,
      value: entry.figure,
      note: formatSpread(entry.spread),
      colour: lookOf(entry.subject).borderColor,
    }));

/** @param {Contest["yardstick"]} yardstick */
const choiceHint = (yardstick) =>
  "The pick is outlined. In bold is the time per operation." +
  (yardstick ? ` Below it is the standing against ${yardstick[0]}, at ${formatTime(yardstick[1])}.` : "");

/** @param {Contest} contest */
function matrix({ entries, yardstick, pick }) {
  /** @param {string | undefined} subject */
  const find = (subject) => entries.find((entry) => entry.subject === subject);
  const rows = loops.filter((loop) => entries.some((entry) => entry.loop === loop));
  const columns = queues.filter((queue) => rows.some((loop) => find(`tick.${loop}.${queue}`)));
  const grid = rows.map((loop) => columns.map((queue) => find(`tick.${loop}.${queue}`)));
  const best = Math.min(...grid.flat().map((entry) => entry?.figure ?? Infinity));
  if (best === Infinity) return [];

  /** @param {Entry | undefined} entry */
  const cell = (entry) => {
    if (!entry) return element("td", { className: "muted", title: "not measured" }, "–");
    const box = element(
      "td",
      { title: entry.subject, className: entry.subject === pick ? "pick" : "" },
      element("b", {}, formatTime(entry.figure)),
      element("small", {}, formatSpread(entry.spread)),
      element("small", {}, entry.standing ?? ""),
    );
    box.style.setProperty("--heat", `${(best / entry.figure) ** 2 * 38}%`);
    return box;
  };
  const header = element("tr", {}, ...["", ...columns].map((queue) => element("th", {}, queue)));
  const lines = rows.map((loop, i) =>
    element("tr", {}, element("th", {}, loop), ...grid[i].map(cell)),
  );
  return [
    element("h3", {}, "Loop by queue"),
    element("table", { className: "matrix" }, header, ...lines),
    caption(`A stronger shade is faster. ${choiceHint(yardstick)}`),
  ];
}

/**
 * For an API that uses no queue: its own choices, and the loops.
 * @param {Contest} contest
 */
function choiceCards({ entries, yardstick, pick }) {
  const cards = entries
    .filter(({ role }) => role === "choice" || role === "own")
    .map((entry) =>
      element(
        "div",
        { className: entry.subject === pick ? "pick" : "" },
        entry.subject.replace("tick.", ""),
        element("b", {}, formatTime(entry.figure)),
        `${formatSpread(entry.spread)} ${entry.standing ?? ""}`,
      ),
    );
  if (cards.length === 0) return [];
  return [
    element("h3", {}, "Every choice"),
    element("div", { className: "cards" }, ...cards),
    caption(choiceHint(yardstick)),
  ];
}

/** @param {Workload} workload */
export function throughputCharts(workload) {
  const sizes = workload.contests.map((contest) => contest.size);
  const atOneSize = bySize(workload, (contest) => {
    const choices = workload.byQueue ? matrix(contest) : choiceCards(contest);
    const bars = () => barList("Time per operation", formatTime, rankedBars(contest.entries));
    const needsBars = sizes.length === 1 || choices.length === 0 || contest.entries.some(({ role }) => role === "own");
    return needsBars ? [...choices, element("h3", {}, "Every subject"), ...bars()] : choices;
  });
  if (sizes.length === 1) return [atOneSize];
  // A log scale has no place for a size of 0, so that one stands a step before the next.
  const zeroAt = sizes[0] === 0 ? sizes[1] / 10 : 0;
  return [
    atOneSize,
    element("h3", {}, "Cost against size"),
    lineChart(
      workload.name,
      { title: "size", format: (x) => formatNumber(x === zeroAt ? 0 : x), log: true, ticks: sizes.map((size) => size || zeroAt) },
      { title: "time per operation", format: formatTime, log: true },
      curves(workload.contests, (entry, x) => [
        { x: x || zeroAt, y: entry.figure, note: formatSpread(entry.spread) },
      ]),
    ),
    caption(LEGEND_HINT),
  ];
}

/** @param {Workload} workload */
export function latencyCharts(workload) {
  /** @param {Entry} entry */
  const pointsOf = ({ counters }) =>
    PERCENTILES.flatMap(([, key], x) => (counters?.[key] == null ? [] : [{ x, y: counters[key] }]));
  return [
    bySize(workload, (contest) => {
      const early = contest.entries.filter((entry) => pointsOf(entry).some(({ y }) => y <= 0));
      const earlyNote = ` Zero or early, and so off the scale: points of ${early.map(({ label }) => label).join(", ")}.`;
      return [
        lineChart(
          workload.name,
          { title: "percentile", format: (x) => PERCENTILES[x][0], ticks: [...PERCENTILES.keys()] },
          { title: "latency", format: formatTime, log: true },
          curves([contest], pointsOf),
        ),
        caption(LEGEND_HINT + (early.length > 0 ? earlyNote : "")),
      ];
    }),
  ];
}

/** @param {Workload} workload */
export function loadCharts({ name, contests }) {
  /** @param {string} key */
  const show = (key) => [
    lineChart(
      name,
      {
        title: "load, as a share of the subject's own capacity",
        format: (percent) => `${percent}%`,
        ticks: contests.map((contest) => contest.size),
      },
      { title: "latency", format: formatTime, log: true },
      curves(contests, ({ counters }, x) => {
        const cpu = counters?.cpu_percent;
        const note = cpu == null ? "" : ` at ${formatNumber(cpu)}% CPU`;
        return counters?.[key] == null ? [] : [{ x, y: counters[key], note }];
      }),
    ),
    caption("Measured from when each task should have been sent, so a stall counts in full."),
  ];
  return [chooser("Percentile", "load percentile", PERCENTILES, show, 2)];
}

/** @param {Workload} workload */
export function clampCharts({ name, contests }) {
  const lines = curves(contests.slice(0, 1), ({ delays = [] }) =>
    delays.map((y, i) => ({ x: i + 1, y })),
  );
  const levels = [...new Set(lines.flatMap((line) => line.points.map(({ x }) => x)))];
  return [
    lineChart(
      name,
      { title: "nesting level", format: String, ticks: levels },
      { title: "delay of a zero-delay timer", format: formatTime },
      lines,
      true,
    ),
  ];
}

/** @param {Workload} workload */
export function memoryCharts(workload) {
  return [bySize(workload, ({ entries }) => barList("Memory", formatBytes, rankedBars(entries)))];
}
