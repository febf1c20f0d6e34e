// What a run found, apart from how the text, the page or the README's chart says it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/contests.hpp"

namespace tickbench::report {

/// A workload at its headline size.
struct Quoted {
  const Workload* workload = nullptr;
  double size = 0;
  const Contest* contest = nullptr;  ///< Null if the run has no such workload.

  std::string name() const;
};

/// The designs behind one API, such as nextTick.
struct ApiFinding {
  std::string_view title;
  Quoted throughput, latency;
  const Contestant* pick;
  /// Of the throughput contest if there is one: the pick, the default, a user's, and then by speed.
  std::vector<const Contestant*> designs;
};

/// For a run with none of the five APIs, its first workloads stand in.
std::vector<ApiFinding> api_findings(const Suite& suite);

/// Where the default is behind the best subject that gives its guarantees.
struct Loss {
  const Workload* workload;
  double size;
  std::string_view figure_name;  ///< Empty for the figure that ranks the workload.
  double ours, theirs;
  const Contestant* winner;
  Standing standing;

  std::string name() const;
  bool is_memory() const { return workload->kind == WorkloadKind::memory; }
};

/// At every size, worst first. Latency counts by its median and by its 99th percentile.
std::vector<Loss> all_losses(const Suite& suite);

/// At most one a workload: the worst in throughput, latency and memory, and then the next worst.
std::vector<Loss> worst_losses(const std::vector<Loss>& losses, std::size_t count);

}  // namespace tickbench::report
