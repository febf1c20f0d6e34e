#include "compare/metrics.hpp"

#include <array>

namespace tickbench::compare {

using enum Metric::Unit;

Metric time_metric() { return {"time", "time", nanoseconds}; }

Metric mean_metric() { return {"mean_time", "mean, with stalls", nanoseconds, 0, 0.2}; }

std::optional<Metric> metric_for(std::string_view counter) {
  // The maximum is left out: it is one sample, and says more about the machine than the code.
  static const auto known = std::to_array<Metric>(
      {{"p50_ns", "p50", nanoseconds, 20},
       {"p90_ns", "p90", nanoseconds, 20},
       {"p99_ns", "p99", nanoseconds, 20},
       {"p999_ns", "p99.9", nanoseconds, 20},
       {"bytes_per_op", "bytes", bytes, 1},
       {"kept_bytes", "kept", bytes, 1e6},
       {"allocs_per_op", "allocations", count, 0.01},
       {"max_bytes_used", "peak", bytes, 1, 0, Metric::SetUp::in_the_total},
       {"total_allocated_bytes", "allocated", bytes, 1, 0, Metric::SetUp::in_the_total},
       {"allocs_per_iter", "allocations", count, 0.01, 0, Metric::SetUp::divided_by_iterations}});
  for (const Metric& metric : known) {
    if (metric.key == counter) return metric;
  }
  for (const std::string_view ending : {"per_second", "per second", "per_sec", "/s", "/sec"}) {
    if (counter.ends_with(ending)) return Metric{std::string(counter), std::string(counter), rate};
  }
  return std::nullopt;
}

Metric metric_for(const results::MetricChoice& choice) {
  Metric metric =
      metric_for(std::string_view(choice.key))
          .value_or(Metric{choice.key, choice.title(), choice.is_duration() ? nanoseconds : count});
  if (choice.higher_is_better.value_or(metric.more_is_better()) != metric.more_is_better()) {
    metric.unit = metric.more_is_better() ? count : score;
  }
  return metric;
}

}  // namespace tickbench::compare
