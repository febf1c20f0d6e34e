#include "results/metric_choice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>
#include <stdexcept>

namespace tickbench::results {

MetricChoice MetricChoice::parse(std::string_view text) {
  MetricChoice choice;
  if (text.ends_with(":higher") || text.ends_with(":lower")) {
    choice.higher_is_better = text.ends_with(":higher");
    text = text.substr(0, text.rfind(':'));
  }
  if (!text.empty()) choice.key = text;
  if (text == "cpu" || text == "real") choice.key += "_time";
  if (choice.is_duration() && choice.higher_is_better == true) {
    throw std::runtime_error("--metric " + choice.key + " is a time, so lower is better");
  }
  return choice;
}

std::string MetricChoice::title() const {
  return key == "cpu_time" ? "CPU time" : key == "real_time" ? "real time" : key;
}

Series MetricChoice::readings(const Benchmark& benchmark, bool per_operation) const {
  if (is_counter()) return benchmark.readings(key);
  if (is_default() && per_operation) return time_per_operation(benchmark);
  const Series& times = key == "cpu_time" ? benchmark.cpu_ns : benchmark.real_ns;
  return per_operation ? divided_by_operations(times, benchmark) : times;
}

void MetricChoice::require_in(std::span<const ResultFile> files) const {
  if (!is_counter()) return;
  std::set<std::string_view> known = {"time", "real_time", "cpu_time"};
  for (const ResultFile& file : files) {
    for (const Benchmark& benchmark : file.benchmarks) {
      for (const auto& [name, series] : benchmark.counters) known.insert(name);
    }
  }
  if (known.contains(key)) return;
  throw std::runtime_error(
      fmt::format("--metric: no benchmark has '{}'; there are {}", key, fmt::join(known, ", ")));
}

}  // namespace tickbench::results
