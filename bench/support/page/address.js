// A page keeps its whole view in its address, so that a copy, a reload and Back all show the same.

const RETRY_MS = 2000;
const read = () => new URLSearchParams(location.hash.slice(1));
let view = read();
let retry = 0;

// Browsers refuse, by throwing or in silence, to change the address many times a second.
function write() {
  window.clearTimeout(retry);
  try {
    history.replaceState(null, "", `#${view}`);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
  if (String(read()) !== String(view)) retry = window.setTimeout(write, RETRY_MS);
}

/** Empty if the address does not say. @param {string} key */
export const recall = (key) => view.get(key) ?? "";

/** @param {string} key @param {string} value Empty to forget it. */
export function remember(key, value) {
  if (value === recall(key)) return;
  if (value === "") view.delete(key);
  else view.set(key, value);
  write();
}

/** The address of this view with one thing changed. @param {string} key @param {string} value */
export const addressWith = (key, value) =>
  `#${new URLSearchParams({ ...Object.fromEntries(view), [key]: value })}`;

/** Calls `show` now, and whenever the reader goes to another view. @param {() => void} show */
export function followAddress(show) {
  addEventListener("hashchange", () => {
    view = read();
    show();
  });
  show();
}
