#pragma once

#include <string>

#include "results/result_file.hpp"

namespace tickbench::results {

/// Google Benchmark JSON with a row for each process, and nothing that says who ran it.
std::string result_json(const ResultFile& file);

}  // namespace tickbench::results
