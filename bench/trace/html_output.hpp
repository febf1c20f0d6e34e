// Traces as one offline page that steps through them.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "trace/trace.hpp"

namespace tickbench::trace {

/// The traces must come from this code, run with Detail::timeline.
std::string html_page(std::string_view title, std::string_view code, std::span<const Trace> traces,
                      std::span<const LeftOut> left_out);

}  // namespace tickbench::trace
