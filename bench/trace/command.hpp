// `tickbench trace`.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tickbench::trace {

struct TraceOptions {
  std::vector<std::string> files;
  /// A name, "all", or empty for the mode's default.
  std::string loop;
  std::string queue = "ring";
  bool explain = false;
  bool javascript = false;
  bool check = false;
  std::optional<std::string> html;
};

/// Returns 0, or 1 if --check found a mismatch. Bad usage and bad input throw.
int trace_command(const TraceOptions& options);

}  // namespace tickbench::trace
