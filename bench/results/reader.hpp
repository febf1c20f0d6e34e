// The one reader of Google Benchmark JSON, for users' files and for what our own processes write.
#pragma once

#include <cstddef>
#include <string>

#include "results/result_file.hpp"

namespace tickbench::results {

inline constexpr std::size_t max_result_bytes = std::size_t{512} << 20;

/// Reads one run, or several joined end to end. Errors name the file, the place and the cause.
ResultFile parse_results(std::string text, const std::string& name);

ResultFile read_results(const std::string& path);

}  // namespace tickbench::results
