// A Google Benchmark result file, reduced to the readings that figures are computed from.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tickbench::results {

/// One value from one repetition. Only readings from different processes are independent.
struct Reading {
  std::size_t process;
  double value;
};
using Series = std::vector<Reading>;

struct Benchmark {
  std::string name;      ///< Unique in its file: a second benchmark called `x` is `x #2`.
  std::string run_name;  ///< The name that its executable knows it by.
  std::string label{};
  Series real_ns{};  ///< Per iteration. Holds the median or mean row if the file has no other.
  Series cpu_ns{};
  Series iterations{};  ///< Of each thread.
  std::map<std::string, Series, std::less<>> counters{};
  std::optional<double> stddev_ns{};  ///< From an aggregate row.
  std::size_t repetitions = 0;        ///< Raw rows that ran, failed ones included.
  std::size_t failures = 0, skips = 0;
  std::string message{};  ///< Why it failed or was skipped.

  bool failed() const { return failures > 0; }
  bool skipped() const { return skips > 0 && !failed() && real_ns.empty(); }
  /// Whether it may enter a ratio, a ranking or a mean.
  bool usable() const { return !failed() && !real_ns.empty(); }
  /// The median of a counter.
  std::optional<double> counter(std::string_view counter_name) const;
  /// Empty if it has no such counter.
  Series readings(std::string_view counter_name) const;
  /// What went wrong, in words; empty if nothing did.
  std::string problem() const;
  void clear_readings();
};

/// The name of the benchmark that has `earlier` namesakes.
std::string numbered(const std::string& run_name, std::size_t earlier);

struct ResultFile {
  using Context = std::map<std::string, std::string, std::less<>>;

  std::string name;
  Context context;
  std::string context_json;           ///< The first context as it was written, lists and all.
  std::size_t processes = 0;          ///< Every reading's process is below this.
  std::vector<Benchmark> benchmarks;  ///< In order of first appearance.
  std::vector<std::string> warnings;

  /// Empty if the file does not say.
  std::string context_value(std::string_view key) const;
  /// Its label, or else its name.
  std::string title() const;
};

inline constexpr std::string_view label_key = "label";

/// Their titles, numbered where two are alike.
std::vector<std::string> titles_of(std::span<const ResultFile> files);

/// Labels the first files, in order. Throws if there are more labels than files.
void apply_labels(std::span<ResultFile> files, std::span<const std::string> labels);

/// Whether this key of a context says who ran it, and so stays out of what gets shared.
inline bool is_private_key(std::string_view key) {
  return key == "host_name" || key == "executable";
}

/// Whether tickbench's naming and counters apply to this file.
bool is_suite(const ResultFile& file);

/// What a suite's benchmark is judged by: real, CPU or the scheduler's time, per operation.
Series time_per_operation(const Benchmark& benchmark);

Series divided_by_operations(Series times, const Benchmark& benchmark);

/// The spread of real time, or for a file of aggregates the standard deviation over the median.
std::optional<double> time_spread(const Benchmark& benchmark);

}  // namespace tickbench::results
