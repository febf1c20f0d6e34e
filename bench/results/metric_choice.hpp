// The figure that --metric names.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "results/result_file.hpp"

namespace tickbench::results {

struct MetricChoice {
  std::string key = "time";  ///< `time`, `real_time`, `cpu_time` or a counter.
  std::optional<bool> higher_is_better{};

  /// From NAME, NAME:higher or NAME:lower.
  static MetricChoice parse(std::string_view text);

  bool is_default() const { return key == "time"; }
  bool is_counter() const { return !is_default() && key != "real_time" && key != "cpu_time"; }
  bool is_duration() const { return !is_counter() || key.ends_with("_ns"); }
  std::string title() const;
  Series readings(const Benchmark& benchmark, bool per_operation) const;
  /// Throws, naming what there is, if no benchmark has this figure.
  void require_in(std::span<const ResultFile> files) const;
};

}  // namespace tickbench::results
