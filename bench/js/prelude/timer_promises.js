// The module timers/promises. Each function takes as many jobs as Node's own.
import { codedError, requireType, wrongType } from "./arguments.js";
import { timers } from "./node_timers.js";

/** @typedef {{signal?: any, ref?: boolean}} Options */

class AbortError extends Error {
  code = "ABORT_ERR";
  name = "AbortError";

  /** @param {{reason: unknown}} signal */
  constructor(signal) {
    super("The operation was aborted", { cause: signal.reason });
  }
}

/** @param {unknown} delay @param {Options} options */
function check(delay, options) {
  if (delay !== undefined) requireType(delay, "number", "delay");
  requireType(options, "object", "options");
  const { signal, ref } = options;
  if (signal !== undefined && !("aborted" in Object(signal))) throw wrongType("options.signal", "an instance of AbortSignal", signal);
  if (ref !== undefined) requireType(ref, "boolean", "options.ref");
  if (signal?.aborted) throw new AbortError(signal);
}

/** @param {(done: Function) => any} start @param {(timer: any) => void} clear @param {unknown} delay @param {Options} options */
function promised(start, clear, delay, options) {
  try {
    check(delay, options);
  } catch (error) {
    return Promise.reject(error);
  }
  const { signal, ref = true } = options;
  let cancel = () => {};
  const promise = new Promise((resolve, reject) => {
    const timer = start(resolve);
    if (!ref) timer.unref();
    cancel = () => {
      clear(timer);
      reject(new AbortError(signal));
    };
  });
  if (!signal) return promise;
  signal.addEventListener("abort", cancel);
  // Node shields this `finally` from changes to Promise with a promise on either side of it.
  const shielded = (/** @type {Promise<unknown>} */ inner) => new Promise((resolve, reject) => inner.then(resolve, reject));
  return shielded(shielded(promise).finally(() => signal.removeEventListener("abort", cancel)));
}

class Scheduler {
  constructor() {
    throw codedError(TypeError, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor");
  }
  yield() {
    return timerPromises.setImmediate();
  }
  /** @param {number} delay @param {Options} [options] */
  wait(delay, options) {
    return timerPromises.setTimeout(delay, undefined, options);
  }
}

export const timerPromises = {
  /** @param {number} [delay] @param {unknown} [value] @param {Options} options */
  setTimeout: (delay, value, options = {}) =>
    promised((done) => timers.setTimeout(done, delay, value), timers.clearTimeout, delay, options),

  /** @param {unknown} [value] @param {Options} options */
  setImmediate: (value, options = {}) =>
    promised((done) => timers.setImmediate(done, value), timers.clearImmediate, undefined, options),

  /** @param {number} [delay] @param {unknown} [value] @param {Options} options */
  async *setInterval(delay, value, options = {}) {
    check(delay, options);
    const { signal, ref = true } = options;
    let owed = 0;
    /** @type {((outcome?: unknown) => void) | undefined} */
    let wake;
    const interval = timers.setInterval(() => {
      owed++;
      wake?.();
      wake = undefined;
    }, delay);
    if (!ref) interval.unref();
    const cancel = () => {
      interval.close();
      wake?.(Promise.reject(new AbortError(signal)));
    };
    signal?.addEventListener("abort", cancel, { once: true });
    try {
      while (!signal?.aborted) {
        if (owed === 0) await new Promise((resolve) => (wake = resolve));
        for (; owed > 0; owed--) yield value;
      }
      throw new AbortError(signal);
    } finally {
      interval.close();
      signal?.removeEventListener("abort", cancel);
    }
  },

  scheduler: Object.create(Scheduler.prototype),
};
