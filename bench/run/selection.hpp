#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "run/job.hpp"

namespace tickbench::run {

/// The jobs whose names match, in the catalog's order of workloads. A subject that is missing keeps
/// only its first. Throws for a bad expression, no match, or a name that occurs twice.
std::vector<Job> select_jobs(std::vector<Job> jobs, const std::string& filter);

}  // namespace tickbench::run
