#pragma once

#include <string>

#include "compare/options.hpp"

namespace tickbench::compare {

/// Counts false alarms, by comparing one executable with itself. Returns the exit status.
int self_check(CompareOptions options, const std::string& format);

}  // namespace tickbench::compare
