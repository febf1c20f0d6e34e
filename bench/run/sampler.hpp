// Decides how many processes each row gets, and runs them.
#pragma once

#include <vector>

#include "run/job.hpp"

namespace tickbench::run {

struct SamplingPlan {
  int most_processes;  ///< For each row.
  Seconds budget;      ///< For the whole run. The first round is finished however long it takes.
  Seconds time_limit;  ///< For each process.
};

/// How many more processes each job can have within `budget`, at most `most`, given what its first
/// one cost. Every job is allowed the same time, so only the slowest go short.
std::vector<int> affordable_processes(const std::vector<Seconds>& costs, int most, Seconds budget);

/// Runs the jobs in shuffled rounds, until they are done or an InterruptGuard catches a signal.
/// The benchmarks are in the jobs' order.
results::ResultFile sample(const std::vector<Job>& jobs, const SamplingPlan& plan);

}  // namespace tickbench::run
