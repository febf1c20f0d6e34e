// Rows for made-up result files.

/** One from each of five processes. */
export const rows = (name, time, more = {}) =>
  [0, 1, 2, 3, 4].map((process) => {
    const real_time = time * (1 + process / 200);
    return { name, process, real_time, cpu_time: real_time, ...more };
  });

export const tail = (p50_ns) => ({ p50_ns, p90_ns: 2 * p50_ns, p99_ns: 4 * p50_ns, max_ns: 9 * p50_ns });
