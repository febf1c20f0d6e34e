// The command that would settle what a comparison left unconfirmed.
#pragma once

#include <array>
#include <string>

#include "compare/options.hpp"
#include "compare/verdicts.hpp"

namespace tickbench::compare {

/// Empty if nothing is unconfirmed, or if the programs behind the results are not here to be run.
std::string settling_command(const Comparison& comparison, const std::array<ResultFile, 2>& sides,
                             const CompareOptions& options);

}  // namespace tickbench::compare
