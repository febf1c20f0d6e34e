// What is known of a workload without running it.
#pragma once

#include <string_view>

namespace tickbench {

/// Whose implementations a workload tells apart. It runs on each choice for that API, and no other.
enum class Api { queue, jobs, timers, delay, inbox, none };

/// Which figure ranks the subjects.
enum class WorkloadKind {
  throughput,  ///< Time for each operation.
  latency,     ///< Median wait.
  load,        ///< Median wait, where the size is a percentage of the subject's own capacity.
  clamp,       ///< Time for each chained timer.
  memory,      ///< Bytes.
};

/// What the size counts. sizes_of() has the numbers.
enum class Sizes {
  batch,        ///< Operations in a batch, over the whole range.
  few_batches,  ///< The same, once inside and once beyond the caches.
  turns,        ///< Operations that may each cost a system call.
  single,
  work_between,  ///< Nanoseconds of the program's own work between two operations.
  task_work,     ///< Steps of work in each task.
  capacity,      ///< Posts that may wait.
  producers,
  round_trips,
  connections,
  concurrent_timers,
  busy_timers,
  posts_per_second,
  chain_length,
  pending,
  large_burst,
};

/// Who has the workload besides our loops.
struct Rivals {
  bool native = false;
  bool runtimes = false;  ///< Node, Bun and Deno.
  bool browser = false;

  friend constexpr Rivals operator|(Rivals one, Rivals other) {
    return {one.native || other.native, one.runtimes || other.runtimes,
            one.browser || other.browser};
  }
};

namespace rival {
inline constexpr Rivals none{};
inline constexpr Rivals native{.native = true};
inline constexpr Rivals runtimes{.runtimes = true};
inline constexpr Rivals browser{.browser = true};
}  // namespace rival

enum class Tier {
  leading,  ///< Core, and summaries open with it.
  core,
  extra,
};

struct Descriptor {
  std::string_view name;
  Api api;
  WorkloadKind kind;
  Sizes sizes;
  Rivals rivals;
  Tier tier;
  std::string_view unit;
  std::string_view what;
  bool on_live_loop = false;   ///< Among timers and a socket, as in a server.
  bool sets_timeouts = false;  ///< Although it measures another API.

  constexpr Descriptor with_timeouts() const {
    Descriptor changed = *this;
    changed.sets_timeouts = true;
    return changed;
  }
  constexpr bool relies_on_clock() const { return api == Api::timers || sets_timeouts; }

  /// Whether the size is the number of operations in a batch.
  constexpr bool is_batch() const {
    return sizes == Sizes::batch || sizes == Sizes::few_batches || sizes == Sizes::turns;
  }
  constexpr bool is_core() const { return (is_batch() || on_live_loop) && tier != Tier::extra; }
};

constexpr Descriptor describe(std::string_view name, Api api, WorkloadKind kind, Sizes sizes,
                              Rivals rivals, Tier tier, std::string_view unit,
                              std::string_view what) {
  return {name, api, kind, sizes, rivals, tier, unit, what};
}

}  // namespace tickbench
