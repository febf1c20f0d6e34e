// Steps through the runs that html_output.cpp wrote into the page, all loops side by side.
/** @import { Run } from "./columns.js" */
import { followAddress, recall, remember } from "../../support/page/address.js";
import { element, pageData } from "../../support/page/shell.js";
import { columnFor, markItem } from "./columns.js";

const PLAY_INTERVAL_MS = 600;

const byId = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {{title: string, code: string, runs: Run[], leftOut: [loop: string, reason: string][]}} */
const { title, code, runs, leftOut } = pageData;
const last = Math.max(...runs.map(({ frames }) => frames.length - 1));
const longest = runs.reduce((most, run) => (run.lines.length > most.lines.length ? run : most));
const difference = longest.lines.findIndex((line, index) => runs.some(({ lines }) => lines[index] !== line));
const columns = runs.map((run) => columnFor(run, difference));
let position = 0;
let player = 0;

/** The run whose line is marked in the program. */
const followed = () => runs.find(({ loop }) => loop === recall("loop")) ?? runs[0];

/** @param {number} wanted */
function show(wanted) {
  position = Math.max(0, Math.min(wanted, last));
  remember("step", position === 0 ? "" : String(position));
  const { loop, frames } = followed();
  byId("loop").value = loop;
  Object.assign(byId("position"), { max: last, value: position });
  byId("counter").textContent = `${position} / ${last}`;
  for (const id of ["first", "back"]) byId(id).disabled = position === 0;
  for (const id of ["next", "skip", "last"]) byId(id).disabled = position === last;
  markItem(byId("code"), (frames[position]?.line ?? 0) - 1);
  for (const showStep of columns) showStep(position);
  if (position === last) pause();
}

function nextCallback() {
  const next = followed().frames.findIndex((frame, index) => index > position && frame.event === "start");
  return next < 0 ? Infinity : next;
}

function remarkOnOutput() {
  if (difference < 0) return element("p", {}, "These loops print the same.");
  const printedBy = runs.map(({ frames }) =>
    frames.findIndex(({ logged }, index) => logged > difference || index === frames.length - 1));
  const go = element("button", { id: "difference", onclick: () => jump(Math.max(...printedBy)) }, "Go there");
  return element("p", {}, `The first difference is on line ${difference + 1} of the output. `, go);
}

function pause() {
  window.clearInterval(player);
  player = 0;
  byId("play").textContent = "Play";
}

function play() {
  if (position === last) show(0);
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
  remember("loop", byId("loop").value);
  show(position);
};
document.onkeydown = (event) => {
  if (!(event.key in KEYS) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  jump(MOVES[event.shiftKey && event.key === "ArrowRight" ? "skip" : KEYS[event.key]]());
};

byId("title").textContent = title;
document.body.classList.toggle("several", runs.length > 1);
byId("loop").append(...runs.map(({ loop }) => new Option(loop)));
byId("loop").hidden = runs.length === 1;
if (runs.length > 1) byId("remarks").append(remarkOnOutput());
for (const [loop, reason] of leftOut) {
  byId("remarks").append(element("p", { className: "warning" }, `The ${loop} loop is left out: ${reason}.`));
}
for (const line of code.trimEnd().split("\n")) byId("code").append(element("li", {}, line));
followAddress(() => jump(Math.trunc(Number(recall("step"))) || 0));
