// How a subject looks, in every chart alike. Ours are cool colours and peers warm ones, after the
// colour-blind-safe sets of Okabe and Ito and of Paul Tol; point shapes repeat what colour says.
/** @import { PointStyle } from "chart.js" */
/** @import { PageData } from "./data" */
import { pageData } from "../../support/page/shell.js";

const COOL_COLOURS = [0, 1, 2, 3, 13, 14];
const WARM_COLOURS = [4, 5, 6, 7, 8, 9, 10, 11, 12];
/** @type {PointStyle[]} */
const POINTS = ["circle", "rect", "triangle", "rectRot", "star", "cross", "crossRot"];
const LOOP_DASHES = [[], [8, 4], [8, 3, 2, 3], [12, 3]];
const DOTTED = [2, 3];

/** @type {PageData} */
const { runs = [], defaultSubject = "" } = pageData;
export { defaultSubject };
const [, defaultLoop, defaultQueue] = defaultSubject.split(".");

/** @template T @param {T[]} items */
const distinct = (items) => [...new Set(items)];

/** @param {string} subject */
const partsOf = (subject) => subject.split(".");

const entries = runs
  .flatMap((run) => run.workloads)
  .flatMap((workload) => workload.contests)
  .flatMap((contest) => contest.entries);
const subjects = distinct(entries.map((entry) => entry.subject));
const onLoops = entries.filter((entry) => entry.loop);

/** The default first, and then as the rows have them. */
export const loops = distinct([defaultLoop, ...onLoops.map((entry) => entry.loop ?? "")]);
export const queues = distinct([defaultQueue, ...onLoops.map(({ subject }) => partsOf(subject)[2])]);

const peers = distinct(
  entries.filter(({ role }) => ["peer", "runtime", "own"].includes(role)).map(({ subject }) => partsOf(subject)[0]),
).sort();

/** @param {string} name A custom property of the style sheets. */
export const themeColour = (name) =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/**
 * A queue keeps its place on every loop. Other policies and options follow the default.
 * @param {string} subject
 */
function placeOfOurs(subject) {
  const [, family, choice, option] = partsOf(subject);
  if (option) {
    return COOL_COLOURS.length - 1 - subjects.filter((one) => partsOf(one)[3]).indexOf(subject);
  }
  const choices = subjects.map(partsOf).flatMap((parts) => (parts[1] === family ? parts[2] : []));
  return choices.every((one) => queues.includes(one))
    ? queues.indexOf(choice)
    : 1 + distinct(choices).indexOf(choice);
}

/** @template T @param {T[]} list @param {number} place */
const cycle = (list, place) => list[Math.abs(place) % list.length];

/** @param {string} subject */
const isPeer = (subject) => peers.includes(partsOf(subject)[0]);

/** @param {string} subject */
const colourOf = (subject) =>
  isPeer(subject)
    ? cycle(WARM_COLOURS, peers.indexOf(partsOf(subject)[0]))
    : cycle(COOL_COLOURS, placeOfOurs(subject));

/** A legend shows no dashes, so subjects of one colour differ in shape, and in turn are hollow. @param {string} subject */
export function lookOf(subject) {
  const parts = partsOf(subject);
  const series = colourOf(subject);
  const colour = themeColour(`series-${series}`);
  const earlier = subjects.slice(0, subjects.indexOf(subject)).filter((one) => colourOf(one) === series).length;
  const loop = isPeer(subject) ? (parts.length === 1 ? 0 : -1) : parts[3] ? -1 : loops.indexOf(parts[1]);
  return {
    borderColor: colour,
    backgroundColor: earlier % 2 === 0 ? colour : themeColour("card"),
    pointStyle: cycle(POINTS, (series % 3) + earlier),
    borderDash: loop < 0 ? DOTTED : cycle(LOOP_DASHES, loop),
    borderWidth: subject === defaultSubject ? 3.5 : 1.75,
  };
}
