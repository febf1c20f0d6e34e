#pragma once

#include <string>

#include "support/process.hpp"

namespace tickbench::run {

/// One row, and the command that samples it once. A process of its own for each row means that a
/// crash costs no other row, and that no row inherits another's heap or compiled code.
struct Job {
  std::string name;
  Command command{};
  std::string skip_reason{};  ///< If not empty, there is no command.
};

/// What surrounds the result in the log of a browser, which has no standard output.
inline constexpr const char* result_start = "<tickbench>";
inline constexpr const char* result_end = "</tickbench>";

}  // namespace tickbench::run
