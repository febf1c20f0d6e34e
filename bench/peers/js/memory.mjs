// Resident memory while work is pending, and after it.
import { IDLE_AFTER_BURST_MS, LONG_DELAY_MS } from "./constants.mjs";
import { repeat } from "./harness.mjs";
import { fill, kindsOfTask, nextTick } from "./deferral.mjs";
import { thenChain } from "./promises.mjs";

/** @import { Batch, Workload } from "./harness.mjs" */

/** @type {Record<string, Workload>} */
export const workloads = {};

const collectGarbage = () =>
  Reflect.get(globalThis, "Bun") ? Reflect.get(globalThis, "Bun").gc(true) : globalThis.gc?.();

/** Returns a function that gives the growth of resident memory since now. */
function memoryGrowth() {
  collectGarbage();
  const start = process.memoryUsage().rss;
  return () => Math.max(0, process.memoryUsage().rss - start);
}

/** @param {(count: number, done: () => void) => void} start @param {number} [notes]
 * @returns {Workload} */
const pending = (start, notes) => async (count) => {
  const growth = memoryGrowth();
  let bytes = 0;
  /** @type {Batch} */
  const batch = (done) => {
    start(count, done);
    collectGarbage();
    bytes = growth();
  };
  return { ...(await repeat(batch, count, notes)), bytes_per_op: bytes / count };
};

workloads.memory_task = pending((count, done) => fill(nextTick, count, done));
workloads.memory_then = pending((count, done) => thenChain(count).then(done));
workloads.memory_timer = pending((count, done) => {
  for (let id = 0; id < count; ++id) setTimeout(kindsOfTask[0](id), LONG_DELAY_MS);
  setImmediate(done);
}, 0);
workloads.memory_kept = async (count) => {
  const growth = memoryGrowth();
  const figures = await repeat(
    (done) => fill(nextTick, count, () => setTimeout(done, IDLE_AFTER_BURST_MS)),
    count,
  );
  return { ...figures, kept_bytes: growth() };
};
