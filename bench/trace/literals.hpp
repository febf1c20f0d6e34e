// Text as a literal in the programs that we write.
#pragma once

#include <string>
#include <string_view>

namespace tickbench::trace {

/// A JavaScript string literal that is safe in a comment, a terminal and a <script> element too.
std::string js_string(std::string_view text);

}  // namespace tickbench::trace
