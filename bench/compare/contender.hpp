// Turns a Google Benchmark executable, or a tickbench build, into one side of a comparison.
#pragma once

#include <array>
#include <string>

#include "compare/interleave.hpp"
#include "compare/options.hpp"

namespace tickbench::compare {

/// Whether this is a program or script to run. Result files on some mounts have the executable bit.
bool is_program(const std::string& path);

/// Asks both programs for their benchmarks, and keeps those that match the filter. Throws if one
/// does not answer, or none matches.
std::array<Contender, 2> open_contenders(const CompareOptions& options);

}  // namespace tickbench::compare
