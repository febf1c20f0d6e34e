// One offline HTML file: the figures as JSON, and the scripts in page/ that lay them out.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>

#include "report/contests.hpp"
#include "report/history.hpp"
#include "support/document.hpp"

namespace tickbench::report {

std::string results_page(std::span<const ResultFile> files, const History& history);

/// `data` has the other members of PageData in page/data.d.ts.
std::string document_page(std::string_view title, const Document& document, nlohmann::json data);

}  // namespace tickbench::report
