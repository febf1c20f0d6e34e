// Traces as text for a terminal.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "support/terminal.hpp"
#include "trace/trace.hpp"

namespace tickbench::trace {

/// A logged line, or all. Newlines and tabs stay; other control characters are spelled out.
std::string plain_text(const Line& line);
std::string plain_text(const Trace& trace);

/// Each line after its turn, phase, queue and time.
std::string explained_text(const Trace& trace, TextStyle style = {});

/// A column for each trace, with a mark at the first row where their lines differ.
std::string side_by_side(std::span<const Trace> traces, bool explain, TextStyle style = {});

/// Empty if the trace logged just these lines; otherwise both, around their first difference.
std::string mismatch_text(const Trace& trace, const std::vector<std::string>& expected,
                          TextStyle style = {});

}  // namespace tickbench::trace
