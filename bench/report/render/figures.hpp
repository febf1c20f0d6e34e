// Numbers as reports show them: three significant digits, and an empty string for a missing one.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace tickbench::report {

std::string format_number(std::optional<double> value);
std::string format_count(std::optional<double> value);
std::string format_time(std::optional<double> nanoseconds);
std::string format_bytes(std::optional<double> bytes);
std::string format_rate(std::optional<double> per_second);
std::string format_spread(std::optional<double> fraction);
std::string format_ratio(std::optional<double> ratio);
/// A ratio of 1.25 is "+25.0%".
std::string format_change(std::optional<double> ratio);
/// "1 process", "2 processes".
std::string format_amount(std::size_t count, const std::string& noun);

}  // namespace tickbench::report
