// Tables, menus and figures.
/** @import { Cell, Section } from "./data" */
import { element } from "../../support/page/shell.js";

const ROWS_AT_A_TIME = 300;

/** @param {Cell} cell */
export const textOf = (cell) => (typeof cell === "string" ? cell : cell[0]);

/** @param {Cell} cell */
const toneOf = (cell) => (typeof cell === "string" ? "" : cell[1]);

/** @param {string} text */
export const caption = (text) => element("p", { className: "muted" }, text);

/**
 * @param {Section} section
 * @returns {HTMLElement}
 */
export function table({ alignment, columns, rows }) {
  /** @type {(tag: "td" | "th", cells: Cell[]) => HTMLElement} */
  const line = (tag, cells) =>
    element(
      "tr",
      {},
      ...cells.map((cell, i) =>
        element(tag, { className: `${alignment[i]} ${toneOf(cell)}` }, textOf(cell)),
      ),
    );
  const body = element("tbody");
  const more = element("button", { onclick: () => showMore() });
  const showMore = () => {
    const next = rows.slice(body.rows.length, body.rows.length + ROWS_AT_A_TIME);
    body.append(...next.map((cells) => line("td", cells)));
    more.textContent = `Show more (${formatNumber(rows.length - body.rows.length)} left)`;
    more.hidden = body.rows.length === rows.length;
  };
  showMore();
  const grid = element("table", {}, element("thead", {}, line("th", columns)), body);
  return element("div", { className: "scroll", tabIndex: 0 }, grid, more);
}

/**
 * @param {Section} section
 * @returns {HTMLElement[]}
 */
export function sectionBody(section) {
  return [
    ...(section.rows.length > 0 ? [table(section)] : []),
    ...section.notes.map((note) => element("p", { className: toneOf(note) }, textOf(note))),
    ...section.commands.map((command) => element("pre", {}, command)),
  ];
}

/**
 * A closed section, filled when it is first opened.
 * @param {string} title
 * @param {() => HTMLElement[]} content
 */
export function folded(title, content) {
  const box = element("details", {}, element("summary", {}, title));
  box.addEventListener("toggle", () => box.append(...content()), { once: true });
  return box;
}

/** What the reader last chose in each menu, so that filtering or a new theme does not undo it. */
const choices = new Map();

/**
 * A menu, and below it whatever `show` makes of the chosen option.
 * @template Option
 * @param {string} label
 * @param {string} memoryKey
 * @param {[string, Option][]} options
 * @param {(option: Option) => HTMLElement[]} show
 * @param {number} usual The index chosen at first.
 */
export function chooser(label, memoryKey, options, show, usual = 0) {
  const menu = element("select", { name: label });
  for (const [name] of options) menu.append(element("option", {}, name));
  const remembered = options.findIndex(([name]) => name === choices.get(memoryKey));
  menu.selectedIndex = remembered >= 0 ? remembered : Math.max(usual, 0);
  const view = element("div", { className: "chosen" });
  const update = () => view.replaceChildren(...show(options[menu.selectedIndex][1]));
  menu.onchange = () => {
    choices.set(memoryKey, options[menu.selectedIndex][0]);
    update();
  };
  update();
  return element("div", { className: "chooser" }, element("label", {}, label, menu), view);
}

/** @param {number} value */
export const formatNumber = (value) =>
  value.toLocaleString(
    "en",
    Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
  );

/** @param {string[]} units Each a thousand times the one before. */
const inUnits = (units) => (/** @type {number} */ value) => {
  const step = Math.max(
    0,
    units.findLastIndex((_, i) => Math.abs(value) >= 1000 ** i),
  );
  return `${formatNumber(value / 1000 ** step)} ${units[step]}`;
};

export const formatTime = inUnits(["ns", "µs", "ms", "s"]);
export const formatBytes = inUnits(["B", "kB", "MB", "GB"]);

/** @param {number | null | undefined} spread */
export const formatSpread = (spread) => (spread == null ? "" : ` ±${Math.ceil(spread * 100)}%`);

/** @param {number} ratio */
export const formatChange = (ratio) =>
  `${ratio > 1 ? "+" : ""}${formatNumber(Math.round((ratio - 1) * 1000) / 10)}%`;
