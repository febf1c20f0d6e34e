// The rows of a file that follow tickbench's naming, `workload/subject/size`, arranged as contests.
#pragma once

#include <concepts>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "report/standing.hpp"
#include "results/result_file.hpp"
#include "results/row_name.hpp"
#include "results/statistics.hpp"
#include "workloads/catalog.hpp"

namespace tickbench::report {

using results::Benchmark;
using results::Reading;
using results::ResultFile;
using results::Series;

inline constexpr std::string_view default_subject = "tick.node.ring";
inline constexpr std::string_view default_loop = "node";
inline constexpr std::string_view default_queue = "ring";
inline constexpr std::string_view replay_prefix = "replay_";

/// What a subject is to one workload.
enum class Role {
  peer,     ///< A native library.
  runtime,  ///< A JavaScript engine or a browser, which is context and no peer.
  own,      ///< A user's queue or scheduler, which can be the pick.
  choice,   ///< A loop with its queue, or a policy for the workload's API, which a user can pick.
  variant,  ///< A bare queue, or the default with an option.
  repeat,   ///< In an old file: another queue, on a workload that never touches the queue.
};

/// The name that an API's own subjects have after `tick.`, such as `timers`.
std::string_view family_of(Api api);

Figure figure_of(const Series& readings, const Benchmark& row);

/// One subject's result for one workload and size. Points into its ResultFile.
struct Contestant {
  const Benchmark* benchmark;
  std::string subject;
  Figure figure;
  Role role = Role::peer;
  /// Of `tick.<family>.<choice>`, where the family is a loop or an API; else empty.
  std::string_view family{}, choice{};

  /// Whether it is this project's or a user's.
  bool is_ours() const { return role != Role::peer && role != Role::runtime; }
  bool is_loop() const;
  /// Whether the subject guarantees less than we do, such as no order or early timers.
  bool is_weaker() const { return benchmark->label.starts_with("weaker: "); }
  /// Whether it gives our guarantees, which one whose timers fired early does not.
  bool is_fair() const { return !is_weaker() && !(benchmark->counter("early") > 0); }
};

struct Contest {
  std::vector<Contestant> entries;

  const Contestant* find(std::string_view subject) const;

  template <std::predicate<const Contestant&> Predicate>
  const Contestant* best(Predicate is_eligible) const {
    const Contestant* winner = nullptr;
    for (const Contestant& entry : entries) {
      if (std::invoke(is_eligible, entry) &&
          (!winner || entry.figure.value < winner->figure.value)) {
        winner = &entry;
      }
    }
    return winner;
  }

  /// The best native peer that gives the same guarantees.
  const Contestant* rival() const;
  /// The best JavaScript runtime, if it beats the rival or there is none.
  const Contestant* context() const;
  /// What ratios are taken against: the rival, or for want of one the best JavaScript runtime.
  const Contestant* yardstick() const;
  /// The default loop, unless the workload needs another, as messages need the browser's.
  std::string_view loop() const;
  /// That loop as it comes.
  const Contestant* usual() const;
  /// The designs to choose from. Loops differ in order, so all are on that loop.
  std::vector<const Contestant*> candidates() const;
  /// The candidate to recommend: the usual one, unless another is clearly better.
  const Contestant* pick() const;
};

/// Nothing if either is missing, or its figure is not positive.
std::optional<Standing> standing(const Contestant* entry, const Contestant* other);

struct Workload {
  using BySize = std::map<double, Contest>;

  std::string name;
  WorkloadKind kind;
  const Descriptor* descriptor;  ///< Null for a user's own workload.
  BySize by_size;

  /// A user's own workload may depend on any choice, and is laid out by queue.
  Api api() const { return descriptor != nullptr ? descriptor->api : Api::queue; }
  bool is_latency() const { return kind == WorkloadKind::latency || kind == WorkloadKind::load; }
  bool is_replay() const { return name.starts_with(replay_prefix); }
  /// Whether it is one of the main workloads, which come first.
  bool is_leading() const;
  /// The size that summaries quote: the best attended, then one without a caveat such as "more
  /// threads than cores", then the nearest to 10,000.
  const std::pair<const double, Contest>& headline() const;
};

struct Suite {
  std::vector<Workload> workloads;
  std::vector<const Benchmark*> others;  ///< Measured, but not named like ours, or not optimised.

  const Workload* find(std::string_view name) const;
};

/// From the workload's descriptor; for a user's own workload, from the counters of a row.
WorkloadKind kind_of(std::string_view workload, const Benchmark& row);

inline bool is_unoptimised(const Benchmark& row) { return row.counter("unoptimised") == 1.0; }

/// Leaves out failed and skipped benchmarks.
Suite arrange(const ResultFile& file);

/// The delay at each nesting level of a `clamp` entry, in nanoseconds.
std::vector<double> nesting_delays(const Benchmark& benchmark);

/// The level from which every delay is about 4 ms or more, if there is one.
std::optional<std::size_t> first_clamped_level(const Benchmark& benchmark);

}  // namespace tickbench::report
