// The figures that these workloads share with the C++ ones. A test compares this file with
// workloads/harness/shared_constants.hpp.
export const LIVE_TIMERS = 700;
export const PROGRAM_BATCH = 1_000;
export const WORK_PER_BATCH_MS = 20;

export const TYPES_AT_RANDOM = 8;
export const RANDOM_TYPE_DRAWS = 65_536;
export const INTERLEAVED_COROUTINES = 4;

export const SHORT_DELAY_MS = 1;
export const LONG_DELAY_MS = 600_000;
export const SHORTEST_CANCELLED_DELAY_MS = 1_000;
export const DELAY_SPREAD_MS = 29_000;
export const FEW_DELAYS = 8;
export const REPLACEMENTS_PER_TURN = 100;
export const INTERVAL_CALLS = 4;

export const LATENCY_SAMPLES = 20_000;
export const LATENESS_ROUNDS = 100;
export const BUSY_MICROTASKS_PER_TURN = 100;
export const BUSY_TASK_WORK_MS = 0.001;
export const CLAMP_LEVELS_SHOWN = 10;
export const IDLE_AFTER_BURST_MS = 3_000;
