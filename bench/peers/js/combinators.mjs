// Throughput of all, allSettled, race and any, for each of their inputs.
import { note } from "./harness.mjs";
import { settling } from "./promises.mjs";

/** @import { Workload } from "./harness.mjs" */
/** @typedef {(inputs: Promise<number>[]) => Promise<void>} Combine */

/** @param {Combine} combine @returns {(count: number) => Promise<unknown>} */
const resolvedInputs = (combine) => (count) => {
  const inputs = new Array(count);
  for (let id = 0; id < count; ++id) inputs[id] = Promise.resolve(id);
  return combine(inputs);
};

/** @param {Combine} combine @returns {(count: number) => Promise<unknown>} */
const pendingInputs = (combine) => (count) => {
  const inputs = new Array(count);
  const resolvers = new Array(count);
  let made = 0;
  // One executor serves every promise, and no pair is made for it as Promise.withResolvers would.
  const keep = (/** @type {(id: number) => void} */ resolve) => {
    resolvers[made] = resolve;
  };
  for (; made < count; ++made) inputs[made] = new Promise(keep);
  const combined = combine(inputs);
  for (let id = 0; id < count; ++id) resolvers[id](id);
  return combined;
};

/** @type {Combine} */
const all = async (inputs) => {
  for (const id of await Promise.all(inputs)) note(id);
};
/** @type {Combine} */
const allSettled = async (inputs) => {
  for (const outcome of await Promise.allSettled(inputs)) {
    if (outcome.status === "fulfilled") note(outcome.value);
  }
};
/** @type {Combine} */
const race = (inputs) => Promise.race(inputs).then(note);
/** @type {Combine} */
const any = (inputs) => Promise.any(inputs).then(note);

/** @type {Record<string, Workload>} */
export const workloads = {
  promise_all_pending: settling(pendingInputs(all)),
  promise_all_settled_pending: settling(pendingInputs(allSettled)),
  promise_race_pending: settling(pendingInputs(race), 1),
  promise_any_pending: settling(pendingInputs(any), 1),
  promise_all: settling(resolvedInputs(all)),
};
