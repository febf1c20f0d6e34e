// The rows shaped like programs. workloads/programs.hpp says what each does.
import { LIVE_TIMERS, LONG_DELAY_MS, PROGRAM_BATCH, WORK_PER_BATCH_MS } from "./constants.mjs";
import { mustNotRun, note, randomOrder, time } from "./harness.mjs";
import { chain, immediate, kindsOfTask, nextTick, then } from "./deferral.mjs";

/** @import { Defer, Workload } from "./harness.mjs" */
/** @typedef {(done: () => void, work: () => void, pieces: number) => void} SpacedBatch */

/** @type {NodeJS.Timeout[]} */
let timeouts = [];
const order = randomOrder(LIVE_TIMERS);
let place = 0;

function nextTimeout() {
  if (++place === LIVE_TIMERS) place = 0;
  return order[place];
}

function replaceATimeout() {
  const number = nextTimeout();
  clearTimeout(timeouts[number]);
  timeouts[number] = setTimeout(mustNotRun, LONG_DELAY_MS);
}

/** @param {Workload} workload @returns {Workload} */
const onLiveLoop = (workload) => async (size) => {
  const { createServer } = await import("node:net");
  await new Promise((listening) => createServer().listen(0, "127.0.0.1", () => listening(0)));
  timeouts = Array.from(order, () => setTimeout(mustNotRun, LONG_DELAY_MS));
  return workload(size);
};

/** Times a batch that says how many of its milliseconds were the scheduler's.
 * @param {number} ops @param {(done: (netMs: number) => void) => void} batch */
async function timeNet(ops, batch, notes = ops) {
  /** @type {number[]} */
  const samples = [];
  const figures = await time(
    ops,
    (done) =>
      batch((netMs) => {
        samples.push(netMs);
        done();
      }),
    notes,
  );
  const timed = Float64Array.from(samples.slice(-figures.iterations)).sort();
  return { ...figures, scheduler_ns: Math.max(0, (timed[timed.length >> 1] * 1e6) / ops) };
}

/** @param {SpacedBatch} batch @returns {Workload} */
const spaced = (batch) => (lengthNs) => {
  const pieces = Math.max(2, Math.min(PROGRAM_BATCH, Math.floor((WORK_PER_BATCH_MS * 1e6) / lengthNs)));
  const between = new Float64Array(1);
  const lastEnd = new Float64Array(1);
  const half = (/** @type {number} */ start) => {
    let now;
    do now = performance.now();
    while (now < start + lengthNs / 2e6);
    return now;
  };
  const work = () => {
    if (lengthNs === 0) return;
    const start = performance.now();
    const paused = half(start);
    const resumed = performance.now();
    if (lastEnd[0] !== 0) between[0] += start - lastEnd[0] - (resumed - paused);
    lastEnd[0] = half(resumed);
  };
  return timeNet(pieces, (done) => {
    between[0] = lastEnd[0] = 0;
    const start = performance.now();
    const netMs = () =>
      lengthNs === 0 ? performance.now() - start : (between[0] * pieces) / (pieces - 1);
    batch(() => done(netMs()), work, pieces);
  });
};

/** @param {() => void} call @returns {SpacedBatch} */
const inOneCallback = (call) => (done, work, pieces) =>
  setImmediate(() => {
    for (let id = 0; id < pieces; ++id) {
      work();
      call();
      note(id);
    }
    done();
  });

/** @type {SpacedBatch} */
function requests(done, work, pieces) {
  let id = 0;
  const accept = () => {
    work();
    replaceATimeout();
    process.nextTick(reply);
  };
  const reply = () => {
    note(id);
    if (++id < pieces) setImmediate(accept);
    else done();
  };
  setImmediate(accept);
}

/** @param {Defer} defer @returns {Workload} */
const single = (defer) => () => {
  const tasks = Array.from({ length: 2 * PROGRAM_BATCH }, (_, id) => kindsOfTask[0](id));
  const alone = tasks.slice(0, PROGRAM_BATCH).map((task) => () => task());
  const withTask = tasks.slice(PROGRAM_BATCH).map((task) => () => defer(task));
  /** @param {(() => void)[]} callbacks @param {(ms: number) => void} done */
  const runAll = (callbacks, done) => {
    const start = performance.now();
    for (const callback of callbacks) setImmediate(callback);
    setImmediate(() => done(performance.now() - start));
  };
  return timeNet(
    PROGRAM_BATCH,
    (done) => runAll(alone, (baseMs) => runAll(withTask, (ms) => done(ms - baseMs))),
    tasks.length,
  );
};

/** @type {Record<string, Workload>} */
export const workloads = {
  request: onLiveLoop(spaced(requests)),
  timer_spaced: onLiveLoop(spaced(inOneCallback(replaceATimeout))),
  timer_spaced_refresh: onLiveLoop(spaced(inOneCallback(() => timeouts[nextTimeout()].refresh()))),
  next_tick_single: onLiveLoop(single(nextTick)),
  then_single: onLiveLoop(single(then)),
  immediate_single: onLiveLoop(() => chain(immediate)(PROGRAM_BATCH)),
};
