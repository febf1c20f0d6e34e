// Throughput of promises and async functions.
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

/** @param {number} count */
function resolvedPromises(count) {
  const promises = new Array(count);
  for (let id = 0; id < count; ++id) promises[id] = Promise.resolve(id);
  return /** @type {Promise<number>[]} */ (promises);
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
const settling = (start, notes) => (count) => time(count, (done) => start(count).then(done), notes);

const inner = async (/** @type {number} */ id) => id;
const middle = async (/** @type {number} */ id) => await inner(id);

workloads.then_chain = settling(thenChain);
workloads.then_fanout = (count) =>
  time(count, (done) => fanOut(count, (id) => Promise.resolve(id).then(note), done));
workloads.await = settling((count) => awaitInALoop(0, 1, count));
workloads.await_interleaved = settling((count) =>
  Promise.all([0, 1, 2, 3].map((first) => awaitInALoop(first, 4, count))),
);
workloads.await_nested = settling(async (count) => {
  for (let id = 0; id < count; ++id) note(await middle(id));
});
workloads.promise_all = settling(async (count) => {
  for (const id of await Promise.all(resolvedPromises(count))) note(id);
});
workloads.promise_all_settled = settling(async (count) => {
  for (const outcome of await Promise.allSettled(resolvedPromises(count))) {
    if (outcome.status === "fulfilled") note(outcome.value);
  }
});
workloads.promise_race = settling((count) => Promise.race(resolvedPromises(count)).then(note), 1);
workloads.promise_any = settling((count) => Promise.any(resolvedPromises(count)).then(note), 1);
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
