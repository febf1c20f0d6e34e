#pragma once

#include <vector>

#include "results/result_file.hpp"

namespace tickbench::results {

/// Pools runs that were joined into one file. A benchmark that comes again from another build,
/// machine or version of its peer is kept apart under a numbered name, and a warning names each
/// way in which the runs differ.
ResultFile pool_joined_runs(std::vector<ResultFile> runs);

}  // namespace tickbench::results
