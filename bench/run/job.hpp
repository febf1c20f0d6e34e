#pragma once

#include <functional>
#include <string>

#include "run/measurement.hpp"

namespace tickbench::run {

/// One row, and how to sample it once. A process of its own for each row means that a crash costs
/// no other row, and that no row inherits another's heap or compiled code.
struct Job {
  std::string name;
  std::string program{};
  std::function<Measurement(Seconds time_limit)> measure{};
  std::string skip_reason{};  ///< If not empty, there is nothing to measure.
};

}  // namespace tickbench::run
