// Throughput of promises and async functions.
import { INTERLEAVED_COROUTINES } from "./constants.mjs";
import { mustNotRun, note, time } from "./harness.mjs";
import { kindsOfTask } from "./deferral.mjs";

/** @import { Workload } from "./harness.mjs" */

/** @type {Record<string, Workload>} */
export const workloads = {};

/** @param {number} count */
export function thenChain(count) {
  const link = (/** @type {number} */ id) => {
    note(id);
    return id + 1;
  };
  let last = Promise.resolve(0);
  for (let id = 0; id < count; ++id) last = last.then(link);
  return last;
}

/** Calls `make` for each id, and ends with the last promise made.
 * @param {number} count @param {(id: number) => Promise<unknown>} make @param {() => void} done */
function fanOut(count, make, done) {
  for (let id = 0; id < count - 1; ++id) make(id);
  make(count - 1).then(done);
}

/** @param {number} first @param {number} stride @param {number} end */
async function awaitInALoop(first, stride, end) {
  const settled = Promise.resolve();
  for (let id = first; id < end; id += stride) {
    await settled;
    note(id);
  }
}

/** @param {(count: number) => Promise<unknown>} start @param {number} [notes] @returns {Workload} */
export const settling = (start, notes) => (count) =>
  time(count, (done) => start(count).then(done), notes);

const firstIds = [...Array(INTERLEAVED_COROUTINES).keys()];
const inner = async (/** @type {number} */ id) => id;
const middle = async (/** @type {number} */ id) => await inner(id);

workloads.then_chain = settling(thenChain);
workloads.then_fanout = (count) =>
  time(count, (done) => fanOut(count, (id) => Promise.resolve(id).then(note), done));
workloads.await = settling((count) => awaitInALoop(0, 1, count));
workloads.await_interleaved = settling((count) =>
  Promise.all(firstIds.map((first) => awaitInALoop(first, INTERLEAVED_COROUTINES, count))),
);
workloads.await_nested = settling(async (count) => {
  for (let id = 0; id < count; ++id) note(await middle(id));
});
workloads.promise_reject = (count) => {
  const error = new Error("rejected on purpose");
  const make = (/** @type {number} */ id) =>
    Promise.reject(error).then(mustNotRun).catch(kindsOfTask[0](id));
  // The turn lets the runtime do its unhandled-rejection bookkeeping, which it otherwise hoards.
  return time(count, (done) => fanOut(count, make, () => setImmediate(done)));
};
workloads.promise_handlers = (count) =>
  time(count, (done) => {
    const promise = new Promise((resolve) => queueMicrotask(() => resolve(0)));
    fanOut(count, (id) => promise.then(kindsOfTask[0](id)), done);
  });
