// Steps through the runs that html_output.cpp wrote into the page. trace.hpp explains the fields.
import { element, pageData } from "../../support/page/shell.js";

/**
 * @typedef {{queue: string, op: string, line: number, delay: number, queuedMs: number,
 *   from: number, until: number | null, logs?: string}} LogEntry
 * @typedef {{turn: number, phase: string, queue: string, ms: number, event: string, line: number,
 *   running: number | null, logged: number}} Frame
 * @typedef {{loop: string, queues: string[], lines: string[], entries: LogEntry[], frames: Frame[]}} Run
 */

const SHOWN_PER_QUEUE = 30;
const PLAY_INTERVAL_MS = 600;
/** @type {Record<string, string>} */
const QUEUE_NOTES = { timers: "by deadline", close: "runs newest first" };
/** @type {Record<string, string>} */
const WITHOUT_CALLBACK = { script: "main", rejections: "the report of unhandled rejections" };

const byId = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {{title: string, code: string, runs: Run[]}} */
const { title, code, runs } = pageData;
let run = runs[0];
let position = 0;
let player = 0;

/** The first line that a callback logs tells it from its neighbours. @param {Run} labelled */
function labelEntries({ frames, entries, lines }) {
  for (const { running, event, logged } of frames) {
    if (running !== null && event === "log") entries[running].logs ??= lines[logged - 1];
  }
}

/** @param {LogEntry} entry */
function describe({ queue, op, line, delay, queuedMs, logs }) {
  const isJob = queue === "microtasks" && op !== "queueMicrotask" && op !== "mutate";
  const what = op === "" ? "inner promise job" : `${op}${isJob ? " job" : ""}, line ${line}`;
  const when = queue === "timers" ? `, ${delay} ms from ${queuedMs}` : "";
  const quoted = logs !== undefined && logs.length > 60 ? `${logs.slice(0, 60)}…` : logs;
  return what + when + (quoted === undefined ? "" : `: “${quoted}”`);
}

/** @param {Frame} frame */
function describeRunning({ running, queue, event }) {
  if (event === "turn") return "nothing: a turn begins";
  if (event === "end") return "nothing: the loop has ended";
  const what = running === null ? (WITHOUT_CALLBACK[queue] ?? queue) : describe(run.entries[running]);
  return event === "throw" || event === "uncaught" ? `${what} (threw)` : what;
}

/** @param {string} queue @param {Frame} frame */
function queueBox(queue, frame) {
  const waiting = run.entries.filter(
    (entry) => entry.queue === queue && entry.from <= position && position < (entry.until ?? Infinity));
  if (queue === "timers") waiting.sort((a, b) => a.queuedMs + a.delay - (b.queuedMs + b.delay));
  const list = element("ol");
  for (const entry of waiting.slice(0, SHOWN_PER_QUEUE)) {
    list.append(element("li", { className: entry.from === position ? "current" : "" }, describe(entry)));
  }
  if (waiting.length > SHOWN_PER_QUEUE) list.append(element("li", {}, `and ${waiting.length - SHOWN_PER_QUEUE} more`));
  const note = waiting.length > 1 && queue in QUEUE_NOTES ? `, ${QUEUE_NOTES[queue]}` : "";
  const box = element("div", { className: queue === frame.queue ? "serving" : "" });
  box.dataset.queue = queue;
  box.append(element("h3", {}, `${queue} (${waiting.length || "empty"}${note})`), list);
  return box;
}

/** Marks one item of a panel and scrolls to it, without moving the page. @param {HTMLElement} panel @param {number} index */
function markItem(panel, index) {
  panel.querySelector(".current")?.classList.remove("current");
  const item = panel.children[index];
  if (!(item instanceof HTMLElement)) return;
  item.classList.add("current");
  const top = item.offsetTop - panel.scrollTop;
  if (top < 0 || top + item.offsetHeight > panel.clientHeight) panel.scrollTop = item.offsetTop - panel.clientHeight / 2;
}

/** @param {Frame} frame */
function showOutput({ logged }) {
  const output = byId("output");
  for (let shown = output.childElementCount; shown > logged; shown--) output.lastElementChild?.remove();
  output.append(...run.lines.slice(output.childElementCount, logged).map((line) => element("li", {}, line)));
  markItem(output, logged > (run.frames[position - 1]?.logged ?? 0) ? logged - 1 : -1);
}

/** @param {number} wanted */
function show(wanted) {
  const last = run.frames.length - 1;
  position = Math.max(0, Math.min(wanted, last));
  const frame = run.frames[position];
  Object.assign(byId("position"), { max: last, value: position });
  byId("counter").textContent = `${position} / ${last}`;
  byId("turn").textContent = String(frame.turn);
  byId("phase").textContent = frame.phase || "–";
  byId("time").textContent = `${frame.ms} ms`;
  byId("running").textContent = describeRunning(frame);
  for (const id of ["first", "back"]) byId(id).disabled = position === 0;
  for (const id of ["next", "skip", "last"]) byId(id).disabled = position === last;
  markItem(byId("code"), frame.line - 1);
  byId("queues").replaceChildren(...run.queues.map((queue) => queueBox(queue, frame)));
  showOutput(frame);
  if (position === last) pause();
}

function nextCallback() {
  const next = run.frames.findIndex((frame, index) => index > position && frame.event === "start");
  return next < 0 ? Infinity : next;
}

function pause() {
  window.clearInterval(player);
  player = 0;
  byId("play").textContent = "Play";
}

function play() {
  if (position === run.frames.length - 1) show(0);
  player = window.setInterval(() => show(position + 1), PLAY_INTERVAL_MS);
  byId("play").textContent = "Pause";
}

/** @param {number} wanted */
function jump(wanted) {
  pause();
  show(wanted);
}

/** Where each button leads. @type {Record<string, () => number>} */
const MOVES = { first: () => 0, back: () => position - 1, next: () => position + 1, skip: nextCallback, last: () => Infinity };
/** @type {Record<string, string>} */
const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last" };

for (const [id, move] of Object.entries(MOVES)) byId(id).onclick = () => jump(move());
byId("play").onclick = () => (player ? pause() : play());
byId("position").oninput = () => jump(byId("position").valueAsNumber);
byId("loop").onchange = () => {
  run = runs[Number(byId("loop").value)];
  jump(0);
};
document.onkeydown = (event) => {
  if (!(event.key in KEYS) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  jump(MOVES[event.shiftKey && event.key === "ArrowRight" ? "skip" : KEYS[event.key]]());
};

byId("title").textContent = title;
runs.forEach(labelEntries);
byId("loop").append(...runs.map(({ loop }, index) => new Option(loop, String(index))));
byId("loop").disabled = runs.length === 1;
for (const line of code.trimEnd().split("\n")) byId("code").append(element("li", {}, line));
show(0);
