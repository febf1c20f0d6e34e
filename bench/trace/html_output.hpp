// Traces as one offline page that steps through them.
#pragma once

#include <span>
#include <string>

#include "trace/trace.hpp"

namespace tickbench::trace {

/// The traces must come from this scenario, run with RunOptions::timeline.
std::string html_page(const Scenario& scenario, std::span<const Trace> traces);

}  // namespace tickbench::trace
