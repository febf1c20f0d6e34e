// What `require` and `import` can load.
import { performance } from "./clocks.js";
import { console } from "./console.js";
import { EventEmitter } from "./emitter.js";
import { folder, fs, fsPromises } from "./fs.js";
import { define, host, isLegacy } from "./host.js";
import { inspect } from "./inspect.js";
import { missing, partial } from "./missing.js";
import { timers } from "./node_timers.js";
import { process } from "./process.js";
import { timerPromises } from "./timer_promises.js";
import { promisify, util } from "./util.js";

define(timers.setTimeout, { [promisify.custom]: timerPromises.setTimeout });
define(timers.setImmediate, { [promisify.custom]: timerPromises.setImmediate });

/** @type {Record<string, object>} */
const MODULES = {
  console,
  events: EventEmitter,
  fs,
  "fs/promises": fsPromises,
  perf_hooks: partial("perf_hooks", { performance }),
  process,
  timers: partial("timers", { ...timers, promises: timerPromises }),
  "timers/promises": timerPromises,
  util,
  worker_threads: partial("worker_threads", { isMainThread: true }),
};

/** @param {string} specifier */
export function load(specifier) {
  const name = String(specifier).replace(/^node:/, "");
  if (!Object.hasOwn(MODULES, name)) missing(`the module ${inspect(specifier)}`);
  if (host.loop === "browser" || (isLegacy && name === "timers/promises")) host.lack(`the module ${inspect(specifier)}`, 0);
  return MODULES[name];
}

/** The text of an ES module that exports what `load` gives. @param {string} specifier */
export function moduleSource(specifier) {
  const names = Object.keys(load(specifier)).join(", ");
  return `export default import.meta.exports; export const { ${names} } = import.meta.exports;`;
}

/** @param {string | undefined} specifier Undefined for the program itself. @param {object} meta */
export function importMeta(specifier, meta) {
  const own = { url: `file://${host.file}`, filename: host.file, dirname: folder, main: true };
  Object.assign(meta, specifier === undefined ? own : { exports: load(specifier) });
}

/** @param {number} count @param {() => void} action */
function afterJobs(count, action) {
  if (count > 0) host.queueMicrotask(() => afterJobs(count - 1, action));
  else action();
}

/** Rule C12: the loader takes some jobs to start a module, and to pass on a throw from it.
 * @param {{before: number, untilThrow: number}} jobs @returns {() => boolean} Whether it still awaits something. */
export function runModule({ before, untilThrow }) {
  /** @type {Promise<unknown>} */
  let evaluation;
  const throwAfter = (/** @type {number} */ count, /** @type {unknown} */ error) => afterJobs(count, () => {
    throw error;
  });
  afterJobs(before, () => {
    evaluation = host.runProgram();
    const [state, result] = host.promiseState(evaluation) ?? [];
    if (state === "rejected") throwAfter(untilThrow, result);
    if (state !== "fulfilled") evaluation.catch((error) => state === "pending" && throwAfter(Math.max(untilThrow - 1, 1), error));
  });
  return () => host.promiseState(evaluation)?.[0] === "pending";
}
