// Decides, for each benchmark of two results, what the data supports saying about its change.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compare/metrics.hpp"
#include "results/result_file.hpp"
#include "results/statistics.hpp"

namespace tickbench::compare {

using results::Benchmark;
using results::Interval;
using results::Reading;
using results::ResultFile;
using results::Series;

/// Worst first.
enum class Verdict { failed, slower, unconfirmed, same, faster, added, removed };

std::string_view name_of(Verdict verdict);

/// With fewer processes a side, no outcome is rare enough to mean anything.
inline constexpr std::size_t fewest_processes = 4;

struct Rule {
  double threshold = 0.05;  ///< A smaller change is no change.
  /// Whether the two sides ran in turns, and so met the same noise. If not, the machine may have
  /// drifted between them, and the whole interval must lie beyond the threshold.
  bool interleaved = false;
  std::optional<results::MetricChoice> only{};  ///< The one figure to judge by.
};

/// For the flags --threshold and --metric.
Rule rule_for(double threshold_percent, const std::string& metric, bool interleaved);

struct Change {
  Metric metric;
  double before, after;
  std::size_t processes_before, processes_after;
  std::optional<double> ratio{};  ///< None unless both are positive.
  std::optional<Interval> interval{};
  std::optional<double> p_value{};
  Verdict verdict = Verdict::same;

  bool exceeds(double threshold) const;
  bool has_enough_processes() const;
  bool is_worse() const { return metric.more_is_better() ? after < before : after > before; }
  bool is_unconfirmed_slowdown() const { return verdict == Verdict::unconfirmed && is_worse(); }
  /// The ratio, turned so that above 1 is worse.
  std::optional<double> cost_ratio() const;
};

struct Outcome {
  std::string name, run_name;
  Verdict verdict = Verdict::same;  ///< The worst among `changes`, if there are any.
  std::vector<Change>
      changes{};  ///< Time, or the chosen figure, first. Empty unless both sides were measured.
  std::string note{};
  bool is_new_failure = false;

  std::optional<double> ratio() const { return changes.empty() ? std::nullopt : changes[0].ratio; }
};

struct Comparison {
  Rule rule;
  bool per_operation = false;     ///< Else times are per iteration.
  std::vector<Outcome> outcomes;  ///< Worst first.
  std::optional<double> geometric_mean;
  std::size_t mean_count = 0;               ///< The benchmarks that have a ratio of times.
  std::set<std::string> unjudged_counters;  ///< On both sides, but with no known better way.
  /// How far unchanged peers moved between two files, as a factor. A verdict must go beyond it.
  std::optional<double> drift;

  std::size_t count(Verdict verdict) const;
  /// Whether any benchmark could be judged.
  bool has_verdict() const;
  /// A confirmed regression or a new failure.
  bool regressed() const;
};

Comparison judge(const ResultFile& before, const ResultFile& after, const Rule& rule);

}  // namespace tickbench::compare
