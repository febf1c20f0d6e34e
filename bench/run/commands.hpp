// `tickbench run` and `tickbench list`. Each returns the exit status, and throws for bad input.
#pragma once

#include <functional>

#include "results/result_file.hpp"
#include "run/request.hpp"

namespace tickbench::run {

/// Prints the table that closes a run.
using ShowResults = std::function<void(const results::ResultFile&)>;

int run_command(const RunRequest& options, const ShowResults& show_results);
int list_command(const Selection& selection);

}  // namespace tickbench::run
