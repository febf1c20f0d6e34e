// Runs a program in a fresh process and collects what it prints.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace tickbench {

using Seconds = std::chrono::duration<double>;

struct Command {
  std::vector<std::string> arguments{};    ///< The first is the program's path. No shell is used.
  std::vector<std::string> environment{};  ///< NAME=value, on top of our own environment.
  Seconds time_limit{60};
  /// For a program that never exits: it has succeeded once its standard error holds this text.
  std::string done_marker{};
};

struct ProcessResult {
  enum class End { succeeded, failed, timed_out, interrupted };
  End end = End::failed;
  std::string output;
  std::string errors;
  std::string failure;  ///< Such as "exited with status 3: ..."; empty if it succeeded.
  Seconds elapsed{};
  /// How long its main thread neither ran nor waited for a core, where the kernel says.
  std::optional<Seconds> asleep{};
};

/// Waits for the program, and ends it at the time limit, past 256 MB of output, or when an
/// InterruptGuard catches a signal. Nothing that it started outlives the call, even if we are
/// killed. A program that cannot start has `failed`. Descriptors 0 to 2 must be in use.
ProcessResult run_process(const Command& command);

}  // namespace tickbench
