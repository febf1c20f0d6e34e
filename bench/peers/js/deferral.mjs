// Throughput of ticks, microtasks, immediates and messages.
import { RANDOM_TYPE_DRAWS, TYPES_AT_RANDOM } from "./constants.mjs";
import { note, randomNumbers, time } from "./harness.mjs";

/** @import { Batch, Defer, Workload } from "./harness.mjs" */

/** @type {Defer} */
export const nextTick = (task) => process.nextTick(task);
/** @type {Defer} */
const microtask = (task) => queueMicrotask(task);
/** @type {Defer} */
export const immediate = (task) => setImmediate(task);
/** @type {Defer} */
export const then = (task) => Promise.resolve().then(task);

/** A message cannot carry a function, so the tasks wait beside the channel. @returns {Defer} */
export function messagePoster() {
  const { port1, port2 } = new MessageChannel();
  /** @type {(() => void)[]} */
  const tasks = [];
  let next = 0;
  port1.onmessage = () => {
    const task = tasks[next++];
    if (next === tasks.length) next = tasks.length = 0;
    task();
  };
  return (task) => {
    tasks.push(task);
    port2.postMessage(0);
  };
}

/** @type {((id: number) => () => void)[]} */
export const kindsOfTask = [
  (id) => () => note(id),
  (id) => () => note(id - 1),
  (id) => () => note(id - 2),
  (id) => () => note(id - 3),
  (id) => () => note(id - 4),
  (id) => () => note(id - 5),
  (id) => () => note(id - 6),
  (id) => () => note(id - 7),
];

/** @param {Defer} defer @param {number} count @param {() => void} done */
export function fill(defer, count, done) {
  for (let id = 0; id < count; ++id) defer(kindsOfTask[0](id));
  defer(done);
}

/** @param {Defer} defer @returns {Workload} */
export const burst = (defer) => (count) => time(count, (done) => fill(defer, count, done));

/** One function serves every link, which is the cheapest way to write a chain in JavaScript.
 * @param {Defer} defer @returns {Workload} */
export const chain = (defer) => (count) =>
  time(count, (done) => {
    let id = 0;
    defer(function link() {
      note(id);
      if (++id < count) defer(link);
      else done();
    });
  });

/** @type {Record<string, Workload>} */
export const workloads = {
  next_tick_burst: burst(nextTick),
  next_tick_random(count) {
    const kinds = randomNumbers(RANDOM_TYPE_DRAWS, TYPES_AT_RANDOM);
    let draw = -1;
    return time(count, (done) => {
      for (let id = 0; id < count; ++id) {
        // The count is a power of two, and a division would be charged to the runtime.
        const kind = kinds[(draw = (draw + 1) & (RANDOM_TYPE_DRAWS - 1))];
        nextTick(kindsOfTask[kind](id + kind));
      }
      nextTick(done);
    });
  },
  next_tick_chain: chain(nextTick),
  microtask_burst: burst(microtask),
  microtask_chain: chain(microtask),
  immediate_burst: burst(immediate),
  immediate_chain: chain(immediate),
  message_burst: (count) => burst(messagePoster())(count),
  message_chain: (count) => chain(messagePoster())(count),
  immediate_clear(count) {
    const handles = new Array(count);
    /** @type {Batch} */
    const batch = (done) => {
      for (let id = 0; id < count; ++id) handles[id] = setImmediate(kindsOfTask[0](id >> 1));
      for (let id = 1; id < count; id += 2) clearImmediate(handles[id]);
      setImmediate(done);
    };
    return time(count, batch, (count + 1) >> 1);
  },
};
