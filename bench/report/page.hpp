// One offline HTML file: the figures as JSON, and the scripts in page/ that lay them out.
#pragma once

#include <span>
#include <string>

#include "report/comparison.hpp"
#include "report/document.hpp"
#include "report/results.hpp"

namespace tickbench {

/// `shared` is about all the files, and stays in view whichever file the reader selects.
std::string results_page(std::span<const ResultFile> files, const Document& shared);

std::string comparison_page(const Comparison& comparison, const Document& document);

}  // namespace tickbench
