// `tickbench trace FILE.js`.
#pragma once

#include "trace/command.hpp"

namespace tickbench::js {

/// Returns the program's exit status, the highest if it ran on several loops. Bad input throws.
int trace_command(const trace::TraceOptions& options);

}  // namespace tickbench::js
