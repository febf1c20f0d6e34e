// The globals of a window, and how it reports errors (rule B6 of docs/ordering.md).
import { browserTimers } from "./browser_timers.js";
import { addHandlerProperty, deliveries, Event, EventTarget, listenerErrors } from "./event_target.js";
import { format } from "./format.js";
import { define, host } from "./host.js";
import { fire, MessageChannel, postToWindow } from "./messages.js";
import { stopIfForOtherLoop } from "./missing.js";
import { runModule } from "./modules.js";
import { document, MutationObserver } from "./mutations.js";

let status = 0;
let isReporting = false;
/** @type {WeakSet<Promise<unknown>>} */
const unreported = new WeakSet();
/** @type {WeakSet<Promise<unknown>>} */
const reported = new WeakSet();

/** @param {string} prefix @param {unknown} error */
function printUncaught(prefix, error) {
  stopIfForOtherLoop(error);
  host.write(`${prefix} ${format(error)}\n`, true);
  status = 1;
}

/** @param {unknown} error */
function reportError(error) {
  const message = `Uncaught ${error instanceof Error ? error : format(error)}`;
  const event = Object.assign(new Event("error", { cancelable: true }), { error, message });
  if (!isReporting) {
    isReporting = true;
    for (const deliver of deliveries(globalThis, event)) deliver();
    isReporting = false;
  }
  if (!event.defaultPrevented) printUncaught("Uncaught", error);
}

/** @param {string} type @param {Promise<unknown>} promise */
function rejectionEvent(type, promise) {
  return Object.assign(new Event(type, { cancelable: true }), { promise, reason: host.promiseState(promise)?.[1] });
}

/** @param {Promise<unknown>} promise */
function reportRejection(promise) {
  if (!unreported.delete(promise)) return;
  const event = rejectionEvent("unhandledrejection", promise);
  reported.add(promise);
  fire(globalThis, event, () => event.defaultPrevented || printUncaught("Uncaught (in promise)", event.reason));
}

/** @param {Promise<unknown>} promise @param {boolean} isHandled */
function trackRejection(promise, isHandled) {
  if (!isHandled) {
    unreported.add(promise);
    host.afterMicrotasks(() => unreported.has(promise) && host.postMessage(() => reportRejection(promise)));
  } else if (!unreported.delete(promise) && reported.has(promise)) {
    host.postMessage(() => fire(globalThis, rejectionEvent("rejectionhandled", promise)));
  }
}

export function installBrowser() {
  const { addEventListener, removeEventListener, dispatchEvent } = EventTarget.prototype;
  define(globalThis, {
    window: globalThis, self: globalThis, document, addEventListener, removeEventListener, dispatchEvent, reportError,
    postMessage: postToWindow, MessageChannel, MutationObserver, ...browserTimers, [Symbol.toStringTag]: "Window",
  });
  for (const type of ["message", "unhandledrejection", "rejectionhandled"]) addHandlerProperty(globalThis, type);
  addHandlerProperty(globalThis, "error", {
    call(handler, event) {
      if (handler(event.message, host.file, event.error?.lineNumber ?? 0, 0, event.error) === true) event.preventDefault();
    },
  });
  listenerErrors.report = reportError;
  return {
    main: () => (host.isModule ? runModule({ before: 0, untilThrow: 1 }) : host.runProgram()),
    beforeExit() {},
    exit: () => host.exit(status),
    uncaught: reportError,
    rejection: trackRejection,
  };
}
