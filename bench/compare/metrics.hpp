// The figures of a benchmark that a comparison judges.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "results/metric_choice.hpp"

namespace tickbench::compare {

struct Metric {
  enum class Unit { nanoseconds, bytes, count, rate, score };
  /// Google Benchmark takes memory figures from up to 16 iterations, their set-up included.
  enum class SetUp { excluded, divided_by_iterations, in_the_total };

  std::string key, title;
  Unit unit;
  double resolution = 0;       ///< A smaller difference is no change, whatever its percentage.
  double least_threshold = 0;  ///< For a figure too noisy for the usual one.
  SetUp set_up = SetUp::excluded;

  bool more_is_better() const { return unit == Unit::rate || unit == Unit::score; }
};

/// The usual time: a median, or the fastest repetition.
Metric time_metric();

/// The time with every stall counted. Its key is that of the counter which a long run gives.
Metric mean_metric();

/// Nothing if it is not known which way is better.
std::optional<Metric> metric_for(std::string_view counter);

/// Less is better, unless the choice or the counter's name says otherwise.
Metric metric_for(const results::MetricChoice& choice);

}  // namespace tickbench::compare
