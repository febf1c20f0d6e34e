// `tickbench compare`. It returns its exit status, or throws on bad input.
#pragma once

#include "compare/options.hpp"

namespace tickbench::compare {

int compare_command(const CompareOptions& options);

}  // namespace tickbench::compare
