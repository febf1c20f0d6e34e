#pragma once

#include <string>

#include "support/document.hpp"

namespace tickbench::report {

/// As GitHub-flavoured Markdown.
std::string render_markdown(const Document& document);

}  // namespace tickbench::report
