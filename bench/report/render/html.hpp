// One offline HTML file: the figures as JSON, and the scripts in page/ that lay them out.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>

#include "report/contests.hpp"
#include "support/document.hpp"

namespace tickbench::report {

/// `shared` is about all the files, and stays in view whichever file the reader selects.
std::string results_page(std::span<const ResultFile> files, const Document& shared);

/// `data` has the other members of PageData in page/data.d.ts.
std::string document_page(std::string_view title, const Document& document, nlohmann::json data);

}  // namespace tickbench::report
