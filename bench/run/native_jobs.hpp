// Google Benchmark executables as subjects: ours, the native peers', and users' own.
#pragma once

#include <vector>

#include "run/job.hpp"
#include "run/request.hpp"

namespace tickbench::run {

/// Throws if ours, or one that the user named, cannot list its rows. A peer's failure to do so
/// only skips that peer.
std::vector<Job> executable_jobs(const Selection& selection);

}  // namespace tickbench::run
