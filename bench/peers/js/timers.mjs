// Throughput of setting, firing, clearing and refreshing timers.
import {
  DELAY_SPREAD_MS,
  FEW_DELAYS,
  INTERVAL_CALLS,
  LONG_DELAY_MS,
  REPLACEMENTS_PER_TURN,
  SHORT_DELAY_MS,
  SHORTEST_CANCELLED_DELAY_MS,
} from "./constants.mjs";
import { mustNotRun, noteNext, randomNumbers, randomOrder, time, turn } from "./harness.mjs";
import { burst } from "./deferral.mjs";

/** @import { Batch, Workload } from "./harness.mjs" */

/** @type {Record<string, Workload>} */
export const workloads = {};

/** Sets long timers, awaits `between`, and clears them in random order.
 * @param {number} count @param {(number: number) => number} delayOf
 * @param {(timers: NodeJS.Timeout[], order: Uint32Array) => unknown} between */
function setAndClear(count, delayOf, between) {
  const order = randomOrder(count);
  const timers = new Array(count);
  /** @param {() => void} done */
  const batch = async (done) => {
    for (let number = 0; number < count; ++number) {
      timers[number] = setTimeout(mustNotRun, delayOf(number));
    }
    await between(timers, order);
    for (let place = 0; place < count; ++place) clearTimeout(timers[order[place]]);
    done();
  };
  return time(count, batch, 0);
}

/** @param {number} delays how many different ones; 0 for all different @returns {Workload} */
const timerDelays = (delays) => (count) => {
  const extra = delays === 0 ? randomOrder(count) : randomNumbers(count, delays);
  return setAndClear(count, (number) => LONG_DELAY_MS + extra[number], turn);
};

workloads.timer_one_delay = timerDelays(1);
workloads.timer_few_delays = timerDelays(FEW_DELAYS);
workloads.timer_distinct_delays = timerDelays(0);
workloads.timer_fire = async (count) => ({
  ...(await burst((task) => setTimeout(task, SHORT_DELAY_MS))(count)),
  cpu_timed: 1,
});
workloads.timer_cancel = (count) => {
  const extra = randomNumbers(count, DELAY_SPREAD_MS);
  return setAndClear(
    count,
    (number) => SHORTEST_CANCELLED_DELAY_MS + extra[number],
    () => {},
  );
};
workloads.timer_churn = (count) => {
  const extra = randomNumbers(count, DELAY_SPREAD_MS);
  const delayOf = (/** @type {number} */ number) => LONG_DELAY_MS + extra[number];
  return setAndClear(count, delayOf, async (timers, order) => {
    for (let place = 0; place < count; ++place) {
      if (place % REPLACEMENTS_PER_TURN === 0) await turn();
      clearTimeout(timers[order[place]]);
      timers[order[place]] = setTimeout(mustNotRun, delayOf(place));
    }
  });
};
workloads.timer_refresh = (count) => {
  const order = randomOrder(count);
  const timers = Array.from(order, () => setTimeout(mustNotRun, LONG_DELAY_MS));
  /** @type {Batch} */
  const batch = (done) => {
    for (let place = 0; place < count; ++place) timers[order[place]].refresh();
    setImmediate(done);
  };
  return time(count, batch, 0);
};
workloads.timer_interval = async (count) => {
  // Runtimes differ in how late intervals interleave, so the calls are only counted.
  const figures = await time(INTERVAL_CALLS * count, (done) => {
    let running = count;
    for (let number = 0; number < count; ++number) {
      let calls = 0;
      const interval = setInterval(() => {
        noteNext();
        if (++calls < INTERVAL_CALLS) return;
        clearInterval(interval);
        if (--running === 0) done();
      }, SHORT_DELAY_MS);
    }
  });
  return { ...figures, cpu_timed: 1 };
};
