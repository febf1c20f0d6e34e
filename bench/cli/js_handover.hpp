// The JavaScript engine lives in an executable of its own, so that the command builds and starts
// without it.
#pragma once

#include <cstddef>

#include "trace/command.hpp"

namespace tickbench::cli {

bool names_javascript(const trace::TraceOptions& options);

/// Replaces this process with tickbench-js. Throws for bad usage, or if that was not built.
[[noreturn]] void hand_over_to_engine(const trace::TraceOptions& options);

/// What tickbench-js is given, in order. An empty `html` is no page, and an empty `explain` is no.
struct JsArgument {
  enum : std::size_t { program, file, loop, queue, jobs, timers, explain, html, count };
};

}  // namespace tickbench::cli
