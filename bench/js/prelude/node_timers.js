// Node's timers and immediates. The loop decides when each runs; these objects only name them.
import { requireCallback } from "./arguments.js";
import { host, isLegacy } from "./host.js";
import { process } from "./process.js";

const LONGEST_DELAY = 2 ** 31 - 1;
const DISPOSE = Reflect.get(Symbol, "dispose");

/** The live timers whose number a program has asked for. @type {Map<string, Timeout>} */
const byNumber = new Map();
let lastNumber = 1;
const warned = new Set();

/** @param {number} ms */
function warnOfDelay(ms) {
  const [name, fault] = ms > LONGEST_DELAY ? ["Overflow", "does not fit into a 32-bit signed integer"]
    : ms < 0 ? ["Negative", "is a negative number"]
    : ["NaN", "is not a number"];
  if (name !== "Overflow" && (isLegacy || warned.has(name))) return;
  warned.add(name);
  process.emitWarning(`${ms} ${fault}.\nTimeout duration was set to 1.`, `Timeout${name}Warning`);
}

class Timeout {
  #ticket;
  #number = ++lastNumber;
  #repeats;
  #isSpent = false;
  #isCleared = false;
  #isReferenced = true;
  #wasUnreferenced = false;

  /** @param {Function | null} callback @param {any} delay @param {unknown[]} values @param {boolean} repeats */
  constructor(callback, delay, values, repeats) {
    requireCallback(callback);
    const ms = delay === undefined ? 1 : delay * 1;
    if (!(ms >= 0 && ms <= LONGEST_DELAY)) warnOfDelay(ms);
    // Libraries read and write these, although Node does not document them.
    this._idleTimeout = ms >= 1 && ms <= LONGEST_DELAY ? ms : 1;
    this._onTimeout = callback;
    this._timerArgs = values.length > 0 ? values : undefined;
    this._repeat = repeats ? this._idleTimeout : null;
    this._destroyed = false;
    this.#repeats = repeats;
    this.#ticket = (repeats ? host.setInterval : host.setTimeout)(() => this.#run(), ms);
  }

  #run() {
    if (!this._onTimeout) return void this.close();
    this.#isSpent = !this.#repeats;
    try {
      Reflect.apply(this._onTimeout, this, this._timerArgs ?? []);
    } finally {
      this.#afterRun();
    }
  }

  #afterRun() {
    if (this.#isCleared) return;
    if (this._idleTimeout === -1 || (this.#repeats && !this._repeat)) {
      this.close();
    } else if (this._repeat && this.#isSpent) {
      this.#repeats = true;
      this.#ticket = host.setInterval(() => this.#run(), this._repeat);
      if (!this.#isReferenced) host.unref(this.#ticket);
    } else if (this.#isSpent) {
      this.#destroy();
    }
  }

  #destroy() {
    this._destroyed = true;
    if (byNumber.size > 0) byNumber.delete(String(this.#number));
  }

  refresh() {
    if (this.#isCleared || !host.refresh(this.#ticket, () => this.#run(), this.#wasUnreferenced)) return this;
    if (this._destroyed && this.#wasUnreferenced) this.#reference(this.#isReferenced);
    this.#isSpent = this._destroyed = false;
    return this;
  }
  /** @param {boolean} wanted */
  #reference(wanted) {
    this.#isReferenced = wanted;
    this.#wasUnreferenced ||= !wanted;
    (wanted ? host.ref : host.unref)(this.#ticket);
    return this;
  }
  ref() {
    return #ticket in this ? this.#reference(true) : this;
  }
  unref() {
    return #ticket in this ? this.#reference(false) : this;
  }
  hasRef() {
    return this.#isReferenced;
  }
  close() {
    this.#isCleared = true;
    this._onTimeout = null;
    this._idleTimeout = -1;
    this.#destroy();
    host.clear(this.#ticket);
    return this;
  }
  [DISPOSE]() {
    this.close();
  }
  [Symbol.toPrimitive]() {
    if (!this._destroyed) byNumber.set(String(this.#number), this);
    return this.#number;
  }
}

/** @type {(immediate: Immediate) => void} */
let cancelImmediate;

class Immediate {
  #ticket;
  #isReferenced = true;
  _destroyed = false;

  /** @param {Function} callback @param {unknown[]} values */
  constructor(callback, values) {
    requireCallback(callback);
    this._onImmediate = callback;
    this.#ticket = host.setImmediate(() => {
      this._destroyed = true;
      Reflect.apply(this._onImmediate, this, values);
    });
  }

  static {
    cancelImmediate = (immediate) => {
      immediate._destroyed = true;
      host.clear(immediate.#ticket);
    };
  }

  /** @param {boolean} wanted */
  #reference(wanted) {
    this.#isReferenced = wanted;
    (wanted ? host.ref : host.unref)(this.#ticket);
    return this;
  }
  ref() {
    return #ticket in this ? this.#reference(true) : this;
  }
  unref() {
    return #ticket in this ? this.#reference(false) : this;
  }
  hasRef() {
    return this.#isReferenced && !this._destroyed;
  }
  [DISPOSE]() {
    cancelImmediate(this);
  }
}

/** @param {unknown} timer */
function clear(timer) {
  if (timer instanceof Timeout) timer.close();
  else if (typeof timer === "number" || typeof timer === "string") byNumber.get(String(timer))?.close();
}

export const timers = {
  /** @param {Function} callback @param {unknown} [delay] @param {unknown[]} values */
  setTimeout: (callback, delay, ...values) => new Timeout(callback, delay, values, false),
  /** @param {Function} callback @param {unknown} [delay] @param {unknown[]} values */
  setInterval: (callback, delay, ...values) => new Timeout(callback, delay, values, true),
  /** @param {Function} callback @param {unknown[]} values */
  setImmediate: (callback, ...values) => new Immediate(callback, values),
  clearTimeout: clear,
  clearInterval: clear,
  /** @param {unknown} immediate */
  clearImmediate(immediate) {
    if (immediate instanceof Immediate) cancelImmediate(immediate);
  },
};
