// `tickbench trace`.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "trace/trace.hpp"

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

// What the command does alike for a scenario and for JavaScript, without --check.

/// Throws for options that do not go together, and for a page that could not be written.
void check_usage(const TraceOptions& options);
/// One for each loop that is asked for.
std::vector<RunOptions> planned_runs(const TraceOptions& options);
/// Prints the traces, and writes their page.
void present(std::string_view title, std::string_view code, std::span<const Trace> traces,
             const TraceOptions& options, std::span<const LeftOut> left_out = {});
void warn(std::string_view file, std::string_view message);
void warn_of(std::string_view file, std::span<const LeftOut> left_out);

}  // namespace tickbench::trace
