// Results and comparisons for programs and spreadsheets to read.
#pragma once

#include <span>
#include <string>

#include "report/comparison.hpp"
#include "report/results.hpp"

namespace tickbench {

std::string results_json(std::span<const ResultFile> files);
std::string results_csv(std::span<const ResultFile> files);

std::string comparison_json(const Comparison& comparison, std::span<const ResultFile, 2> sides);
std::string comparison_csv(const Comparison& comparison);

}  // namespace tickbench
