// What Node does about a rejection that nobody handles (rules N1 and 10 of docs/ordering.md).
import { codedError } from "./arguments.js";
import { host, isLegacy } from "./host.js";
import { inspect } from "./inspect.js";
import { stopIfForOtherLoop } from "./missing.js";
import { process, reportUncaught } from "./process.js";

/** @type {Set<Promise<unknown>>} */
const unreported = new Set();
/** @type {WeakSet<Promise<unknown>>} */
const reported = new WeakSet();
/** @type {Promise<unknown>[]} */
const handledLate = [];
let isDue = false;

/** @param {any} reason */
function asError(reason) {
  if (reason instanceof Error) return reason;
  const error = codedError(Error, "ERR_UNHANDLED_REJECTION",
    "This error originated either by throwing inside of an async function without a catch block, or by rejecting a " +
    "promise which was not handled with .catch(). The promise rejected with the reason " +
    `"${typeof reason === "string" ? reason : inspect(reason)}".`);
  return Object.assign(error, { name: "UnhandledPromiseRejection" });
}

/** @param {Promise<unknown>} promise */
function report(promise) {
  const reason = host.promiseState(promise)?.[1];
  reported.add(promise);
  if (process.emit("unhandledRejection", reason, promise)) return;
  if (isLegacy) {
    stopIfForOtherLoop(reason);
    process.emitWarning(reason instanceof Error ? reason.stack : inspect(reason), "UnhandledPromiseRejectionWarning");
  } else {
    reportUncaught(asError(reason), "unhandledRejection");
    host.setImmediate(() => {}); // N11, as the loop does after a throw.
  }
}

function reportAll() {
  isDue = false;
  for (const promise of handledLate.splice(0)) {
    if (!process.emit("rejectionHandled", promise)) {
      process.emitWarning("Promise rejection was handled asynchronously", "PromiseRejectionHandledWarning");
    }
  }
  // Only Node 10 spares a promise that the listener of an earlier one has just handled.
  for (const promise of [...unreported]) {
    if (unreported.delete(promise) || !isLegacy) report(promise);
  }
}

/** @param {Promise<unknown>} promise @param {boolean} isHandled */
export function trackRejection(promise, isHandled) {
  if (!isHandled) unreported.add(promise);
  else if (reported.has(promise)) handledLate.push(promise);
  else unreported.delete(promise);
  if (!isDue) host.afterMicrotasks(reportAll);
  isDue = true;
}
