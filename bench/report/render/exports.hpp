// Results for programs and spreadsheets to read.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>

#include "report/contests.hpp"

namespace tickbench::report {

std::string results_json(std::span<const ResultFile> files);
std::string results_csv(std::span<const ResultFile> files);

/// A file's name, context and warnings.
nlohmann::json describe_file(const ResultFile& file);

/// Empty for a missing number.
std::string csv_number(std::optional<double> value);

}  // namespace tickbench::report
