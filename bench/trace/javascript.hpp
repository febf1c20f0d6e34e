// A scenario as a whole program for a real runtime.
#pragma once

#include <string>

#include "trace/scenario.hpp"

namespace tickbench::trace {

/// Everything that reads the clock, prints or does I/O stands above the line `// The scenario`.
/// The recorder replaces that part with its own.
std::string to_javascript(const Scenario& scenario, LoopKind loop);

}  // namespace tickbench::trace
