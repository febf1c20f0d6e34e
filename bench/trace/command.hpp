// `tickbench trace`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "trace/choices.hpp"

namespace tickbench::trace {

struct TraceOptions {
  std::vector<std::string> files;
  /// A name, "all", or empty for the mode's default.
  std::string loop;
  /// Each a name, or "all".
  std::string queue{all_choices().front().queue};
  std::string jobs{all_choices().front().jobs};
  std::string timers{all_choices().front().timers};
  bool explain = false;
  bool javascript = false;
  bool check = false;
  std::optional<std::string> html;
};

/// Returns 0, or 1 if --check found a mismatch. Bad usage and bad input throw.
int trace_command(const TraceOptions& options);

}  // namespace tickbench::trace
