// Tables, menus and figures.
/** @import { Cell, Section } from "./data" */
import { addressWith, recall, remember } from "../../support/page/address.js";
import { element } from "../../support/page/shell.js";

/** A plot in each row, which it finds by the row's name. @typedef {{heading: Node | string, cell: (name: string) => Node | string}} Column */

const ROWS_AT_A_TIME = 300;
const LONGEST_UNBROKEN = { th: 24, td: 44 };
const MOST_COLUMNS_ON_A_PHONE = 3;

/** @param {Cell} cell */
export const textOf = (cell) => (typeof cell === "string" ? cell : cell[0]);

/** @param {Cell} cell */
export const toneOf = (cell) => (typeof cell === "string" ? "" : cell[1]);

/** @param {string} text */
export const caption = (text) => element("p", { className: "muted" }, text);

/** @param {string} title */
export const idOf = (title) => title.toLowerCase().replaceAll(" ", "-");

/** A link to a part of the page. @param {string} title @param {string} text */
export function linkTo(title, text = title) {
  const link = element("a", {}, text);
  const aim = () => (link.href = addressWith("at", idOf(title)));
  link.onpointerdown = link.onfocus = aim;
  link.onclick = () => {
    if (aim() === location.hash) document.getElementById(idOf(title))?.scrollIntoView();
  };
  aim();
  return link;
}

/** Notes a choice, and that the reader is at this part. @type {(where: Element, key: string, value: string) => void} */
export function rememberAt(where, key, value) {
  remember(key, value);
  remember("at", where.closest("section")?.id ?? "");
}

/**
 * @param {Section} section
 * @param {Column} [plot]
 * @returns {HTMLElement}
 */
export function table({ topic, title, alignment, columns, rows }, plot) {
  /** @type {(tag: "td" | "th", cells: Cell[]) => HTMLElement} */
  const line = (tag, cells) => {
    const boxes = cells.map((cell, i) => {
      const box = element(tag, { className: `${alignment[i]} ${toneOf(cell)}` }, textOf(cell));
      box.classList.toggle("long", textOf(cell).length > LONGEST_UNBROKEN[tag]);
      if (i > 0) box.dataset.heading = textOf(columns[i]);
      return box;
    });
    if (plot) {
      boxes.push(element(tag, { className: "plot" }, tag === "th" ? plot.heading : plot.cell(textOf(cells[0]))));
    }
    return element("tr", {}, ...boxes);
  };
  const key = `rows of ${title || topic}`;
  const body = element("tbody");
  const more = element("button", {
    onclick() {
      showUpTo(body.rows.length + ROWS_AT_A_TIME);
      rememberAt(more, key, String(body.rows.length));
    },
  });
  /** @param {number} count */
  const showUpTo = (count) => {
    for (const cells of rows.slice(body.rows.length, count)) body.append(line("td", cells));
    more.textContent = `Show more (${formatNumber(rows.length - body.rows.length)} left)`;
    more.hidden = body.rows.length === rows.length;
  };
  showUpTo(Math.max(Number(recall(key)) || 0, ROWS_AT_A_TIME));
  const grid = element("table", {}, element("thead", {}, line("th", columns)), body);
  grid.classList.toggle("wide", plot !== undefined || columns.length > MOST_COLUMNS_ON_A_PHONE);
  return element("div", { className: "scroll", tabIndex: 0 }, grid, more);
}

/**
 * @param {Section} section
 * @param {Column} [plot]
 * @returns {HTMLElement[]}
 */
export function sectionBody(section, plot) {
  return [
    ...(section.rows.length > 0 ? [table(section, plot)] : []),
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
  const key = `open ${title.split(":")[0]}`;
  const box = element("details", { open: recall(key) !== "" }, element("summary", {}, title));
  if (box.open) box.append(...content());
  box.ontoggle = () => {
    if (box.childElementCount === 1) box.append(...content());
    if (box.open !== (recall(key) !== "")) rememberAt(box, key, box.open ? "1" : "");
  };
  return box;
}

/**
 * A menu, and below it whatever `show` makes of the chosen option.
 * @template Option
 * @param {string} label
 * @param {string} key Of the choice in the address.
 * @param {[string, Option][]} options
 * @param {(option: Option) => HTMLElement[]} show
 * @param {number} usual The index chosen at first.
 */
export function chooser(label, key, options, show, usual = 0) {
  // Left to itself, a browser restores a menu after Back, but not what the menu showed.
  const menu = element("select", { name: label, autocomplete: "off" });
  for (const [name] of options) menu.append(element("option", {}, name));
  const remembered = options.findIndex(([name]) => name === recall(key));
  menu.selectedIndex = remembered >= 0 ? remembered : Math.max(usual, 0);
  const view = element("div", { className: "chosen" });
  const update = () => view.replaceChildren(...show(options[menu.selectedIndex][1]));
  menu.onchange = () => {
    rememberAt(menu, key, options[menu.selectedIndex][0]);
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
