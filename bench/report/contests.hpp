// The rows of a file that follow tickbench's naming, `workload/subject/size`, arranged as contests.
#pragma once

#include <concepts>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "results/result_file.hpp"
#include "results/row_name.hpp"
#include "results/statistics.hpp"

namespace tickbench::report {

using results::Benchmark;
using results::Reading;
using results::ResultFile;
using results::Series;

inline constexpr std::string_view default_subject = "tick.node.ring";

/// Decides which figure ranks the subjects.
enum class Kind {
  throughput,  ///< Nanoseconds per operation.
  latency,     ///< Median latency.
  load,        ///< Median latency, where the size is a percentage of the subject's capacity.
  clamp,       ///< Nanoseconds per chained timer.
  memory,      ///< Bytes.
};

/// One subject's result for one workload and size. Points into its ResultFile.
struct Contestant {
  const Benchmark* benchmark;
  std::string subject;
  double figure;  ///< Lower is better.
  std::optional<double> spread;

  bool is_ours() const { return results::is_ours(subject); }
  /// The loop and the queue of `tick.<loop>.<queue>`; empty for any other subject.
  std::string_view loop() const;
  std::string_view queue() const;
  /// Whether the subject promises less than we do, such as no order or early timers.
  bool is_weaker() const { return benchmark->label.starts_with("weaker: "); }
  /// A peer that keeps our promise, which one whose timers fired early has not.
  bool is_rival() const { return !is_ours() && !is_weaker() && !(benchmark->counter("early") > 0); }
};

struct Contest {
  std::vector<Contestant> entries;

  const Contestant* find(std::string_view subject) const;

  template <std::predicate<const Contestant&> Predicate>
  const Contestant* best(Predicate is_eligible) const {
    const Contestant* winner = nullptr;
    for (const Contestant& entry : entries) {
      if (std::invoke(is_eligible, entry) && (!winner || entry.figure < winner->figure)) {
        winner = &entry;
      }
    }
    return winner;
  }

  /// The best peer that keeps the same promise.
  const Contestant* rival() const { return best(&Contestant::is_rival); }
  /// The loop and queue to recommend: the default, unless another is clearly better.
  const Contestant* pick() const;
};

/// How many times better `entry` is than `other`; nothing if either is missing or not positive.
std::optional<double> advantage(const Contestant* entry, const Contestant* other);

struct Workload {
  std::string name;
  Kind kind;
  std::map<double, Contest> by_size;

  /// Whether it is one of the main workloads, which come first.
  bool is_leading() const;
  /// The size that summaries quote: the best attended, then one without a caveat such as "more
  /// threads than cores", then the nearest to 10,000.
  const std::pair<const double, Contest>& headline() const;

  struct Standing {
    double size;
    double advantage;
  };
  /// Where the default subject does worst against its best peer, if it has one.
  std::optional<Standing> worst() const;
};

struct Suite {
  std::vector<Workload> workloads;
  std::vector<const Benchmark*> others;  ///< Measured, but not named like ours.
};

/// Leaves out failed and skipped benchmarks.
Suite arrange(const ResultFile& file);

/// The delay at each nesting level of a `clamp` entry, in nanoseconds.
std::vector<double> nesting_delays(const Benchmark& benchmark);

}  // namespace tickbench::report
