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
#include "workloads/catalog.hpp"

namespace tickbench::report {

using results::Benchmark;
using results::Reading;
using results::ResultFile;
using results::Series;

inline constexpr std::string_view default_subject = "tick.node.ring";
inline constexpr std::string_view default_loop = "node";
inline constexpr std::string_view default_queue = "ring";

/// What a subject is to one workload.
enum class Role {
  peer,
  choice,   ///< A loop with its queue, or a policy for the workload's API, which a user can pick.
  variant,  ///< A bare queue, or the default with an option.
  repeat,   ///< In an old file: another queue, on a workload that never touches the queue.
};

/// The name that an API's own subjects have after `tick.`, such as `timers`.
std::string_view family_of(Api api);

/// One subject's result for one workload and size. Points into its ResultFile.
struct Contestant {
  const Benchmark* benchmark;
  std::string subject;
  double figure;  ///< Lower is better.
  std::optional<double> spread;
  Role role = Role::peer;
  /// Of `tick.<family>.<choice>`, where the family is a loop or an API; else empty.
  std::string_view family{}, choice{};

  bool is_ours() const { return role != Role::peer; }
  bool is_loop() const;
  /// Whether the subject guarantees less than we do, such as no order or early timers.
  bool is_weaker() const { return benchmark->label.starts_with("weaker: "); }
  /// A peer that gives our guarantees, which one whose timers fired early does not.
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

  /// The best peer that gives the same guarantees.
  const Contestant* rival() const { return best(&Contestant::is_rival); }
  /// The choice to recommend: the default, unless another is clearly better.
  const Contestant* pick() const;
};

/// How many times better `entry` is than `other`; nothing if either is missing or not positive.
std::optional<double> advantage(const Contestant* entry, const Contestant* other);

struct Workload {
  std::string name;
  WorkloadKind kind;
  const Descriptor* descriptor;  ///< Null for a user's own workload.
  std::map<double, Contest> by_size;

  /// A user's own workload may depend on any choice, and is laid out by queue.
  Api api() const { return descriptor != nullptr ? descriptor->api : Api::queue; }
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

/// From the workload's descriptor; for a user's own workload, from the counters of a row.
WorkloadKind kind_of(std::string_view workload, const Benchmark& row);

/// Leaves out failed and skipped benchmarks.
Suite arrange(const ResultFile& file);

/// The delay at each nesting level of a `clamp` entry, in nanoseconds.
std::vector<double> nesting_delays(const Benchmark& benchmark);

}  // namespace tickbench::report
