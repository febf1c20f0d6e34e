// How long a callback waits, and how late timers are.
import {
  BUSY_MICROTASKS_PER_TURN,
  BUSY_TASK_WORK_MS,
  CLAMP_LEVELS_SHOWN,
  LATENCY_SAMPLES,
  LATENESS_ROUNDS,
  SHORT_DELAY_MS,
} from "./constants.mjs";
import { inBrowser, note, noteNext, noted, repeat } from "./harness.mjs";
import { immediate, messagePoster, nextTick, then } from "./deferral.mjs";

/** @import { Batch, Defer, Figures, Workload } from "./harness.mjs" */

/** @type {Record<string, Workload>} */
export const workloads = {};

function clockCostNs() {
  const READS = 100_000;
  const start = performance.now();
  for (let read = 1; read < READS; ++read) performance.now();
  return ((performance.now() - start) * 1e6) / READS;
}

/** @param {Float64Array} waits in milliseconds */
function percentiles(waits) {
  const sorted = waits.map((ms) => ms * 1e6).sort();
  const samples = sorted.length;
  /** @type {Figures} */
  const figures = { samples, min_ns: sorted[0], max_ns: sorted[samples - 1] };
  for (const [name, percent] of Object.entries({ p50: 50, p90: 90, p99: 99, p999: 99.9 })) {
    const rank = Math.round((samples * percent) / 100);
    if (samples - rank >= 10) figures[`${name}_ns`] = sorted[rank - 1];
  }
  return { ...figures, clock_ns: clockCostNs() };
}

/** A chain that adds each link's wait to `waits`. @param {Defer} defer @param {Float64Array} waits
 * @returns {Batch} */
const timedChain = (defer, waits) => (done) => {
  let id = 0;
  let deferredAt = performance.now();
  defer(function link() {
    waits[id] += performance.now() - deferredAt;
    note(id);
    if (++id === waits.length) return done();
    deferredAt = performance.now();
    defer(link);
  });
};

/** @param {Defer} defer @returns {Workload} */
const latency = (defer) => async () => {
  const waits = new Float64Array(LATENCY_SAMPLES);
  await repeat(timedChain(defer, waits), waits.length);
  const figures = await repeat(timedChain(defer, waits.fill(0)), waits.length);
  return { ...figures, ...percentiles(waits) };
};

function workForAMicrosecond() {
  for (const end = performance.now() + BUSY_TASK_WORK_MS; performance.now() < end;);
}

/** @param {() => void} [eachTurn] what keeps the loop busy @returns {Workload} */
const lateness = (eachTurn) => async (timers) => {
  const late = new Float64Array(LATENESS_ROUNDS * timers);
  const figures = await repeat((done) => {
    /** @param {number} roundsLeft */
    const set = (roundsLeft) => {
      const due = performance.now() + SHORT_DELAY_MS;
      setTimeout(() => {
        late[noted()] = performance.now() - due;
        noteNext();
        if (roundsLeft > 1) set(roundsLeft - 1);
        else if (noted() === late.length) done();
      }, SHORT_DELAY_MS);
    };
    for (let timer = 0; timer < timers; ++timer) set(LATENESS_ROUNDS);
    if (!eachTurn) return;
    setImmediate(function busy() {
      eachTurn();
      if (noted() < late.length) setImmediate(busy);
    });
  }, late.length);
  const early = late.filter((ms) => ms < 0).length;
  const cpu_percent = (100 * figures.cpu_time) / figures.real_time;
  return { ...figures, ...percentiles(late), early, cpu_percent };
};

workloads.next_tick_latency = latency(nextTick);
workloads.then_latency = latency(then);
workloads.immediate_latency = latency(immediate);
workloads.timer_lateness = lateness();
workloads.timer_lateness_immediates = lateness(workForAMicrosecond);
workloads.timer_lateness_microtasks = lateness(() => {
  for (let task = 0; task < BUSY_MICROTASKS_PER_TURN; ++task) queueMicrotask(workForAMicrosecond);
});
workloads.timer_clamp = async (length) => {
  const waits = new Float64Array(length);
  const timers = timedChain((task) => setTimeout(task, 0), waits);
  // Each chain starts from a task that is no timer, at nesting level 0. A page's clock moves in
  // steps of 0.1 ms, so it takes several chains to see below that.
  const fresh = inBrowser ? messagePoster() : immediate;
  const figures = await repeat(
    (done) => fresh(() => timers(done)),
    length,
    length,
    inBrowser ? 400 : 60,
  );
  const meanNs = Array.from(waits, (ms) => (ms * 1e6) / figures.iterations);
  const shownNs = meanNs.slice(0, CLAMP_LEVELS_SHOWN);
  const levels = shownNs.map((ns, index) => [`level_${index + 1}_ns`, ns]);
  const settledNs = meanNs.slice(CLAMP_LEVELS_SHOWN).reduce((sum, ns) => sum + ns);
  const timers_per_s = (1e9 * (length - CLAMP_LEVELS_SHOWN)) / settledNs;
  return { ...figures, ...Object.fromEntries(levels), timers_per_s };
};
