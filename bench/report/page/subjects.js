// How a subject looks, in every chart alike. Ours are cool colours and peers warm ones, after the
// colour-blind-safe sets of Okabe and Ito and of Paul Tol; point shapes repeat what colour says.

/** @typedef {import("chart.js").PointStyle} PointStyle */

/** @type {Map<string, [number, PointStyle]>} */
const LOOKS = new Map([
  ["ring", [0, "circle"]],
  ["intrusive", [1, "rect"]],
  ["lockfree", [2, "triangle"]],
  ["deque", [3, "rectRot"]],
  ["tick.delay.html", [0, "circle"]],
  ["tick.delay.node", [1, "rect"]],
  ["tick.delay.none", [2, "triangle"]],
  ["tick.delay.flat", [3, "rectRot"]],
  ["libuv", [4, "circle"]],
  ["libev", [5, "rect"]],
  ["libevent", [6, "triangle"]],
  ["asio", [7, "rectRot"]],
  ["node", [8, "rectRounded"]],
  ["bun", [9, "star"]],
  ["deno", [11, "cross"]],
  ["chromium", [10, "crossRot"]],
  ["moodycamel", [12, "star"]],
]);
const DASHES = new Map([
  ["legacy", [8, 4]],
  ["browser", [8, 3, 2, 3]],
]);
/** @type {PointStyle[]} */
const SPARE_POINTS = ["star", "cross", "crossRot", "rectRounded", "triangle"];

/** @param {string} name A custom property of style.css. */
export const themeColour = (name) =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** @param {string} text */
const hashOf = (text) => [...text].reduce((hash, c) => (hash * 31 + c.charCodeAt(0)) % 65521, 7);

/** @param {string} subject */
export function lookOf(subject) {
  const parts = subject.split(".");
  const isOurs = parts[0] === "tick";
  const hash = hashOf(subject);
  // A queue keeps its look on every loop, and a peer in every variant.
  const key = !isOurs ? parts[0] : parts.length === 3 && parts[1] !== "inbox" ? parts[2] : "";
  const spareColour = isOurs ? 1 + (hash % 3) : 4 + (hash % 9);
  const [colour, pointStyle] = LOOKS.get(subject) ??
    LOOKS.get(key) ?? [spareColour, SPARE_POINTS[hash % 5]];
  const isMain = isOurs ? /^tick\.(node|delay)\.\w+$/.test(subject) : parts.length === 1;
  return {
    borderColor: themeColour(`series-${colour}`),
    backgroundColor: themeColour(`series-${colour}`),
    pointStyle,
    borderDash: isMain ? [] : (DASHES.get(parts[1]) ?? [2, 3]),
    borderWidth: subject === "tick.node.ring" ? 3.5 : 1.75,
  };
}
