// AbortController and its signal.
import { addHandlerProperty, Event, EventTarget } from "./event_target.js";
import { define, host } from "./host.js";

export class DOMException extends Error {
  constructor(message = "", name = "Error") {
    super(message);
    define(this, { name });
  }
}

const ABORTED = host.loop === "browser" ? "signal is aborted without reason" : "This operation was aborted";
const TIMED_OUT = host.loop === "browser" ? "signal timed out" : "The operation was aborted due to timeout";

/** @param {AbortSignal} signal @param {unknown} reason */
function abort(signal, reason = new DOMException(ABORTED, "AbortError")) {
  if (!signal.aborted) Object.assign(signal, { aborted: true, reason }).dispatchEvent(new Event("abort"));
  return signal;
}

export class AbortSignal extends EventTarget {
  aborted = false;
  /** @type {unknown} */
  reason;

  throwIfAborted() {
    if (this.aborted) throw this.reason;
  }
  /** @param {unknown} [reason] */
  static abort(reason) {
    return abort(new this(), reason);
  }
  /** @param {number} ms */
  static timeout(ms) {
    const signal = new this();
    const timer = host.setTimeout(() => abort(signal, new DOMException(TIMED_OUT, "TimeoutError")), Number(ms));
    if (host.loop !== "browser") host.unref(timer);
    return signal;
  }
  /** @param {AbortSignal[]} sources */
  static any(sources) {
    const signal = new this();
    for (const source of sources) {
      if (source.aborted) return abort(signal, source.reason);
      source.addEventListener("abort", () => abort(signal, source.reason));
    }
    return signal;
  }
}
addHandlerProperty(AbortSignal.prototype, "abort");

export class AbortController {
  signal = new AbortSignal();

  /** @param {unknown} [reason] */
  abort(reason) {
    abort(this.signal, reason);
  }
}
