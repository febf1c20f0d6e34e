#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>

#include "workloads/harness/clocks.hpp"

namespace tickbench {

/// Each look at a shared queue takes its cache line from the producer, so our loops leave a flood
/// to run a while. Peers get the same pause where it helps them: it costs latency elsewhere.
class FloodPause {
 public:
  void turn_on() { on_ = true; }

  void after_taking(std::size_t tasks) const {
    if (on_ && tasks > 1)
      spin_for(std::chrono::nanoseconds(16 * std::min<std::size_t>(tasks, 256)));
  }

 private:
  bool on_ = false;
};

}  // namespace tickbench
