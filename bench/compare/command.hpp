// `tickbench compare`. It returns its exit status, or throws on bad input.
#pragma once

#include "compare/options.hpp"

namespace tickbench::compare {

int compare_command(CompareOptions options);

/// A report::FindSteps.
report::Steps confirmed_steps(const results::ResultFile& before, const results::ResultFile& after,
                              const results::MetricChoice& metric);

}  // namespace tickbench::compare
