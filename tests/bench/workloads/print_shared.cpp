// Prints, as JSON, what the JavaScript workloads must have in common with the C++ ones.
#include <chrono>
#include <iostream>
#include <nlohmann/json.hpp>

#include "workloads/harness/inputs.hpp"
#include "workloads/harness/shared_constants.hpp"

int main() {
  using namespace tickbench::workloads;
  const auto ms = [](std::chrono::duration<double, std::milli> time) { return time.count(); };
  const nlohmann::json constants{
      {"LIVE_TIMERS", live_timers},
      {"PROGRAM_BATCH", program_batch},
      {"WORK_PER_BATCH_MS", ms(work_per_batch)},
      {"TYPES_AT_RANDOM", types_at_random},
      {"RANDOM_TYPE_DRAWS", random_type_draws},
      {"INTERLEAVED_COROUTINES", interleaved_coroutines},
      {"SHORT_DELAY_MS", ms(short_delay)},
      {"LONG_DELAY_MS", ms(long_delay)},
      {"SHORTEST_CANCELLED_DELAY_MS", ms(shortest_cancelled_delay)},
      {"DELAY_SPREAD_MS", delay_spread_ms},
      {"FEW_DELAYS", few_delays},
      {"REPLACEMENTS_PER_TURN", replacements_per_turn},
      {"INTERVAL_CALLS", interval_calls},
      {"LATENCY_SAMPLES", latency_samples},
      {"LATENESS_ROUNDS", lateness_rounds},
      {"BUSY_MICROTASKS_PER_TURN", busy_microtasks_per_turn},
      {"BUSY_TASK_WORK_MS", ms(busy_task_work)},
      {"CLAMP_LEVELS_SHOWN", clamp_levels_shown},
      {"IDLE_AFTER_BURST_MS", ms(idle_after_burst)},
  };
  std::cout << nlohmann::json{{"constants", constants},
                              {"numbers", tickbench::random_numbers(10'000, delay_spread_ms)},
                              {"order", tickbench::random_order(10'000)}};
}
