// The charts of a tickbench run, one function for each kind of workload.
/** @import { Contest, Entry, Workload } from "./data" */
/** @import { Curve, Point } from "./charts.js" */
import { element } from "../../support/page/shell.js";
import { barChart, lineChart } from "./charts.js";
import {
  caption,
  chooser,
  formatBytes,
  formatNumber,
  formatSpread,
  formatTime,
} from "./elements.js";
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
  "Select a name in the legend to show or hide it. A star marks weaker guarantees.";

/** @param {Entry} entry */
const labelOf = (entry) => entry.subject + (entry.weaker ? "*" : "");

/**
 * One curve a subject. Repeats start hidden, and in a crowd so do other loops and variants.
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
      const curve = bySubject.get(subject) ?? { subject, label: labelOf(entry), points: [] };
      const isMinor = entry.role === "variant" || (entry.loop ?? loops[0]) !== loops[0];
      curve.hidden = entry.role === "repeat" || (isCrowd && isMinor);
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
    .filter(({ role }) => role !== "repeat")
    .toSorted((a, b) => a.figure - b.figure)
    .map((entry) => ({
      label: labelOf(entry),
      value: entry.figure,
      note: formatSpread(entry.spread),
      colour: lookOf(entry.subject).borderColor,
    }));

/** @param {Entry | undefined} peer @param {Entry} entry */
const leadOver = (peer, entry) => (peer ? `${(peer.figure / entry.figure).toFixed(2)}x peer` : "");

/** @param {Entry | undefined} peer */
const choiceHint = (peer) =>
  "The pick is outlined. In bold is the time per operation." +
  (peer
    ? ` Below it is the speed over the best peer: ${peer.subject}, at ${formatTime(peer.figure)}.`
    : "");

/** @param {Contest} contest */
function matrix({ entries, rival, pick }) {
  /** @param {string | undefined} subject */
  const find = (subject) => entries.find((entry) => entry.subject === subject);
  const rows = loops.filter((loop) => entries.some((entry) => entry.loop === loop));
  const columns = queues.filter((queue) => rows.some((loop) => find(`tick.${loop}.${queue}`)));
  const grid = rows.map((loop) => columns.map((queue) => find(`tick.${loop}.${queue}`)));
  const best = Math.min(...grid.flat().map((entry) => entry?.figure ?? Infinity));
  if (best === Infinity) return [caption("No loop was measured at this size.")];
  const peer = find(rival);

  /** @param {Entry | undefined} entry */
  const cell = (entry) => {
    if (!entry) return element("td", { className: "muted", title: "not measured" }, "–");
    const box = element(
      "td",
      { title: entry.subject, className: entry.subject === pick ? "pick" : "" },
      element("b", {}, formatTime(entry.figure)),
      element("small", {}, formatSpread(entry.spread)),
      element("small", {}, leadOver(peer, entry)),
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
    caption(`A stronger shade is faster. ${choiceHint(peer)}`),
  ];
}

/**
 * For an API that uses no queue: its own choices, and the loops.
 * @param {Contest} contest
 */
function choiceCards({ entries, rival, pick }) {
  const peer = entries.find((entry) => entry.subject === rival);
  const cards = entries
    .filter(({ role }) => role === "choice")
    .map((entry) =>
      element(
        "div",
        { className: entry.subject === pick ? "pick" : "" },
        entry.subject.replace("tick.", ""),
        element("b", {}, formatTime(entry.figure)),
        `${formatSpread(entry.spread)} ${leadOver(peer, entry)}`,
      ),
    );
  if (cards.length === 0) return [caption("No loop was measured at this size.")];
  return [
    element("h3", {}, "Every choice"),
    element("div", { className: "cards" }, ...cards),
    caption(choiceHint(peer)),
  ];
}

/** @param {Workload} workload */
export function throughputCharts(workload) {
  const sizes = workload.contests.map((contest) => contest.size);
  const grid = bySize(workload, workload.byQueue ? matrix : choiceCards);
  if (sizes.length === 1) {
    const bars = rankedBars(workload.contests[0].entries);
    return [
      grid,
      element("h3", {}, "Every subject"),
      barChart({ title: "time per operation", format: formatTime, log: true }, bars),
      caption(
        "With more than one size, this plots cost against size. A star marks weaker guarantees.",
      ),
    ];
  }
  return [
    grid,
    element("h3", {}, "Cost against size"),
    lineChart(
      { title: "size", format: formatNumber, log: true, ticks: sizes.filter((size) => size > 0) },
      { title: "time per operation", format: formatTime, log: true },
      curves(workload.contests, (entry, x) => [
        { x, y: entry.figure, note: formatSpread(entry.spread) },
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
      const earlyNote = ` Zero or early, and so off the scale: points of ${early.map(labelOf).join(", ")}.`;
      return [
        lineChart(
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
export function loadCharts({ contests }) {
  /** @param {string} key */
  const show = (key) => [
    lineChart(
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
export function clampCharts({ contests }) {
  const lines = curves(contests.slice(0, 1), ({ delays = [] }) =>
    delays.map((y, i) => ({ x: i + 1, y })),
  );
  const levels = [...new Set(lines.flatMap((line) => line.points.map(({ x }) => x)))];
  return [
    lineChart(
      { title: "nesting level", format: String, ticks: levels },
      { title: "delay of a zero-delay timer", format: formatTime },
      lines,
      true,
    ),
  ];
}

/** @param {Workload} workload */
export function memoryCharts(workload) {
  return [
    bySize(workload, ({ entries }) => [
      barChart({ title: "memory", format: formatBytes }, rankedBars(entries)),
    ]),
  ];
}
