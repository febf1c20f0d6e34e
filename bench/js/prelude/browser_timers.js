// A window's timers, animation frames and idle callbacks, which a program knows by number.
import { host } from "./host.js";

/** @typedef {import("./host.js").Ticket} Ticket */

class Numbered {
  /** @type {Map<number, Ticket>} */
  #tickets = new Map();
  #last = 0;

  /** @param {(forget: () => void) => Ticket} schedule */
  add(schedule) {
    const number = ++this.#last;
    this.#tickets.set(number, schedule(() => this.#tickets.delete(number)));
    return number;
  }

  cancel = (/** @type {any} */ number) => {
    const ticket = this.#tickets.get(number | 0);
    if (ticket) host.clear(ticket);
    this.#tickets.delete(number | 0);
  };
}

const [timers, frames, idlers] = [new Numbered(), new Numbered(), new Numbered()];

/** @param {string} call @param {unknown} callback */
function requireFunction(call, callback) {
  if (typeof callback === "function") return;
  throw new TypeError(`Failed to execute '${call}' on 'Window': parameter 1 is not of type 'Function'.`);
}

/** @param {boolean} repeats */
const timerSetter = (repeats) => (/** @type {unknown} */ handler, /** @type {any} */ delay, /** @type {unknown[]} */ ...values) => {
  // Anything but a function is source text, which is why setTimeout(f(), 0) is no error here.
  const callback = typeof handler === "function" ? handler : globalThis.eval.bind(null, String(handler));
  const ms = +delay;
  return timers.add((forget) => (repeats ? host.setInterval : host.setTimeout)(() => {
    if (!repeats) forget();
    Reflect.apply(callback, globalThis, values);
  }, ms));
};

export const browserTimers = {
  setTimeout: timerSetter(false),
  setInterval: timerSetter(true),
  clearTimeout: timers.cancel,
  clearInterval: timers.cancel,
  cancelAnimationFrame: frames.cancel,
  cancelIdleCallback: idlers.cancel,

  /** @param {Function} callback */
  requestAnimationFrame(callback) {
    requireFunction("requestAnimationFrame", callback);
    return frames.add((forget) => host.requestAnimationFrame((ms) => {
      forget();
      callback(ms);
    }));
  },

  /** @param {Function} callback @param {{timeout?: number}} [options] */
  requestIdleCallback(callback, options) {
    requireFunction("requestIdleCallback", callback);
    return idlers.add((forget) => host.requestIdleCallback((endMs, didTimeout) => {
      forget();
      callback({ didTimeout, timeRemaining: () => Math.max(endMs - host.now(), 0) });
    }, Number(options?.timeout ?? 0)));
  },
};
