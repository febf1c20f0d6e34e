// One loop's column of the page: where it is, its queues and its output. trace.hpp explains the fields.
import { element } from "../../support/page/shell.js";

/**
 * @typedef {{queue: string, op: string, line: number, delay: number | null, wait: number,
 *   queuedMs: number, from: number, until: number | null, logs?: string}} LogEntry
 * @typedef {{turn: number, phase: string, queue: string, ms: number, event: string, line: number,
 *   running: number | null, logged: number}} Frame
 * @typedef {{loop: string, queues: string[], lines: string[], entries: LogEntry[], frames: Frame[]}} Run
 */

const SHOWN_PER_QUEUE = 30;
/** @type {Record<string, string>} */
const QUEUE_NOTES = { timers: "by deadline", close: "runs newest first" };
/** @type {Record<string, string>} */
const WITHOUT_CALLBACK = { script: "main", rejections: "the report of unhandled rejections" };

/** @param {LogEntry} entry */
const deadlineOf = ({ queuedMs, wait }) => queuedMs + wait;

/** @param {LogEntry} entry */
function describe(entry) {
  const { queue, op, line, delay, wait, logs } = entry;
  const isJob = queue === "microtasks" && op !== "queueMicrotask" && op !== "mutate";
  const what = op === "" ? "inner promise job" : `${op}${isJob ? " job" : ""}, line ${line}`;
  const asked = delay === wait ? "" : ` (${delay ?? "no number of"} ms waits ${wait})`;
  const when = queue === "timers" ? `, due at ${deadlineOf(entry)} ms${asked}` : "";
  const quoted = logs !== undefined && logs.length > 60 ? `${logs.slice(0, 60)}…` : logs;
  return what + when + (quoted === undefined ? "" : `: “${quoted}”`);
}

/** @param {Run} run @param {Frame} frame */
function describeRunning(run, { running, queue, event }) {
  if (event === "turn") return "nothing: a turn begins";
  if (event === "end") return "nothing: the loop has ended";
  const what = running === null ? (WITHOUT_CALLBACK[queue] ?? queue) : describe(run.entries[running]);
  return event === "throw" || event === "uncaught" ? `${what} (threw)` : what;
}

/** @param {Run} run @param {string} queue @param {number} position */
function queueBox(run, queue, position) {
  const waiting = run.entries.filter(
    (entry) => entry.queue === queue && entry.from <= position && position < (entry.until ?? Infinity));
  if (queue === "timers") waiting.sort((a, b) => deadlineOf(a) - deadlineOf(b));
  const list = element("ol");
  for (const entry of waiting.slice(0, SHOWN_PER_QUEUE)) {
    list.append(element("li", { className: entry.from === position ? "current" : "" }, describe(entry)));
  }
  if (waiting.length > SHOWN_PER_QUEUE) list.append(element("li", {}, `and ${waiting.length - SHOWN_PER_QUEUE} more`));
  const note = waiting.length > 1 && queue in QUEUE_NOTES ? `, ${QUEUE_NOTES[queue]}` : "";
  const box = element("div", { className: waiting.length === 0 ? "empty" : "" });
  box.classList.toggle("serving", queue === run.frames[position].queue);
  box.dataset.queue = queue;
  box.append(element("h3", {}, `${queue} (${waiting.length || "empty"}${note})`), list);
  return box;
}

/** Marks one item of a panel and scrolls to it, without moving the page. @param {HTMLElement} panel @param {number} index */
export function markItem(panel, index) {
  panel.querySelector(".current")?.classList.remove("current");
  const item = panel.children[index];
  if (!(item instanceof HTMLElement)) return;
  item.classList.add("current");
  const top = item.offsetTop - panel.scrollTop;
  if (top < 0 || top + item.offsetHeight > panel.clientHeight) panel.scrollTop = item.offsetTop - panel.clientHeight / 2;
}

/**
 * @param {Run} run
 * @param {number} difference The first line of output on which the loops differ, or -1.
 */
export function columnFor(run, difference) {
  // The first line that a callback logs tells it from its neighbours.
  for (const { running, event, logged } of run.frames) {
    if (running !== null && event === "log") run.entries[running].logs ??= run.lines[logged - 1];
  }
  const parts = {
    status: element("p"),
    running: element("p"),
    queues: element("div", { className: "panel", tabIndex: 0 }),
    output: element("ol", { className: "panel", tabIndex: 0 }),
  };
  for (const [id, part] of Object.entries(parts)) {
    part.dataset.loop = run.loop;
    document.getElementById(id)?.append(part);
  }

  /** A loop that has ended stays on its last frame. @param {number} step */
  return (step) => {
    const position = Math.min(step, run.frames.length - 1);
    const frame = run.frames[position];
    const { output } = parts;
    const where = [`turn ${frame.turn}`, frame.phase, `${frame.ms} ms`].filter(Boolean).join(", ");
    parts.status.replaceChildren(element("b", {}, run.loop), ` ${where}`);
    parts.running.textContent = describeRunning(run, frame);
    parts.queues.replaceChildren(...run.queues.map((queue) => queueBox(run, queue, position)));
    for (let shown = output.childElementCount; shown > frame.logged; shown--) output.lastElementChild?.remove();
    output.append(...run.lines.slice(output.childElementCount, frame.logged).map((line) => element("li", {}, line)));
    output.children[difference]?.classList.add("difference");
    output.classList.toggle("ends-early", frame.event === "end" && difference === frame.logged);
    markItem(output, frame.logged > (run.frames[position - 1]?.logged ?? 0) ? frame.logged - 1 : -1);
  };
}
