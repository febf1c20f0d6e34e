// Text as a literal in the programs and pages that we write.
#pragma once

#include <string>
#include <string_view>

namespace tickbench {

std::string json_string(std::string_view text);

/// A JavaScript string literal that is safe in a comment, a terminal and a <script> element too.
std::string js_string(std::string_view text);

}  // namespace tickbench
