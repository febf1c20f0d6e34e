// `tickbench run` and `tickbench list`. Each returns the exit status, and throws for bad input.
#pragma once

#include "run/options.hpp"

namespace tickbench {

int run_command(const RunRequest& options);
int list_command(const Selection& selection);

}  // namespace tickbench
