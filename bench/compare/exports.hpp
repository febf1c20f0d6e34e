// A comparison for programs, spreadsheets and browsers.
#pragma once

#include <span>
#include <string>

#include "compare/verdicts.hpp"
#include "support/document.hpp"

namespace tickbench::compare {

std::string comparison_json(const Comparison& comparison, std::span<const ResultFile, 2> sides);
std::string comparison_csv(const Comparison& comparison);
std::string comparison_page(const Comparison& comparison, const Document& document);

}  // namespace tickbench::compare
