// `tickbench run` and `tickbench list`. Each returns the exit status, and throws for bad input.
#pragma once

#include <functional>
#include <string_view>

#include "run/request.hpp"

namespace tickbench::run {

/// Prints the table that closes a run, given the text of its result file.
using ShowResults = std::function<void(std::string_view)>;

int run_command(const RunRequest& options, const ShowResults& show_results);
int list_command(const Selection& selection);

}  // namespace tickbench::run
