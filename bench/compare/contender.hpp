// Turns a Google Benchmark executable, or a tickbench build, into one side of a comparison.
#pragma once

#include <span>
#include <string>

#include "compare/command.hpp"
#include "compare/interleave.hpp"

namespace tickbench::compare {

/// Whether this is a program or script to run. Result files on some mounts have the executable bit.
bool is_program(const std::string& path);

/// Asks the program which benchmarks it has. Throws if it does not answer.
Contender open_executable(const std::string& path, SamplingOptions options);

/// The regular expression that matches exactly these benchmarks.
std::string exact_filter(std::span<const std::string> names);

}  // namespace tickbench::compare
