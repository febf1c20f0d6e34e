#pragma once

#include <array>
#include <string>

#include "compare/verdicts.hpp"
#include "support/document.hpp"

namespace tickbench::compare {

/// The conclusion, each change, what could not be compared, and how to settle what is unconfirmed.
Document comparison_document(const Comparison& comparison, const std::array<ResultFile, 2>& sides,
                             const std::string& settling_command);

/// The changes that a reader sees; a count, rate or mean that stayed the same is left out.
bool is_shown(const Outcome& outcome, const Change& change);

/// The benchmark's name, followed by the metric unless that is time.
std::string change_title(const Outcome& outcome, const Change& change);

}  // namespace tickbench::compare
