// Checking, timing and inputs, shared by the workloads.

/** @typedef {(done: () => void) => void} Batch Does the work once, and then calls done. */
/** @typedef {Record<string, number>} Figures */
/** @typedef {(size: number) => Promise<Figures>} Workload */
/** @typedef {(task: () => void) => unknown} Defer */

export const inBrowser = "document" in globalThis;
const WARM_UP_MS = Number((inBrowser ? undefined : process.argv[3]) ?? 40);
const MEASURE_MS = 20;

// As in C++: tasks report 0, 1, 2, ..., and anything else fails the row.
let expected = 0;
let inOrder = true;
export const note = (/** @type {number} */ id) => {
  if (id !== expected) inOrder = false;
  expected = id + 1;
};
/** For where no order is promised, and tasks are only counted. */
export const noteNext = () => note(expected);
export const noted = () => expected;
export const mustNotRun = () => {
  inOrder = false;
};

/** One batch starts the next, so that small ones do not each pay for a promise and a clock read.
 * @param {Batch} batch @param {number} notes how many tasks must report @param {number} times */
const runChecked = (batch, notes, times) =>
  new Promise((resolve, reject) => {
    const start = () => {
      expected = 0;
      batch(done);
    };
    const done = () => {
      if (!inOrder || expected !== notes) reject(new Error("tasks were lost, repeated or reordered"));
      else if (--times > 0) start();
      else resolve(undefined);
    };
    start();
  });

export const turn = () => new Promise((done) => setImmediate(done));

/** Of all the process's threads. A page has no CPU clock, so there it is real time. */
function cpuMs() {
  if (inBrowser) return performance.now();
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Totals of all the process's threads so far; none where the runtime does not count them.
 * @returns {Figures} */
function usage() {
  const used = inBrowser ? undefined : process.resourceUsage?.();
  if (!used?.minorPageFault) return {};
  return {
    switches_per_op: used.voluntaryContextSwitches + used.involuntaryContextSwitches,
    faults_per_op: used.minorPageFault + used.majorPageFault,
  };
}

/** Repeats a batch for at least `ms`. @param {Batch} batch */
export async function repeat(batch, ops = 1, notes = ops, ms = 0) {
  const before = usage();
  const cpuStart = cpuMs();
  const start = performance.now();
  let iterations = 0;
  let elapsed;
  do {
    const times = 1 + (iterations >> 3);
    await runChecked(batch, notes, times);
    iterations += times;
    elapsed = performance.now() - start;
  } while (elapsed < ms);
  const cpu_time = ((cpuMs() - cpuStart) * 1e6) / iterations;
  const used = usage();
  for (const name in used) used[name] = (used[name] - before[name]) / (iterations * ops);
  return { iterations, real_time: (elapsed * 1e6) / iterations, cpu_time, ops, ...used };
}

/** Lets the compiler warm up, then times the batch. @param {number} ops @param {Batch} batch */
export async function time(ops, batch, notes = ops) {
  await repeat(batch, ops, notes, WARM_UP_MS);
  return repeat(batch, ops, notes, MEASURE_MS);
}

/** The same numbers as workloads/harness/inputs.cpp draws. @param {number} seed */
const generator = (seed) => () => (seed = (seed * 48271) % 2147483647);

/** @param {number} count @param {number} limit */
export function randomNumbers(count, limit) {
  const random = generator(1);
  return new Uint32Array(count).map(() => random() % limit);
}

/** @param {number} count */
export function randomOrder(count) {
  const random = generator(2);
  const order = new Uint32Array(count).map((_, index) => index);
  for (let left = count; left > 1; --left) {
    const other = random() % left;
    [order[left - 1], order[other]] = [order[other], order[left - 1]];
  }
  return order;
}
