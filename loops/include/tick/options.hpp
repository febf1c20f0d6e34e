// What a loop's constructor takes.
#pragma once

#include <chrono>

namespace tick {

struct LoopOptions {
  /// Use io_uring, where allowed, to learn without a system call that no descriptor is ready.
  bool io_uring = true;
  /// Stay awake this long before a timer is due and after the last work. Costs CPU, cuts latency.
  std::chrono::nanoseconds spin{0};
  /// The most threads that offload() starts.
  unsigned worker_threads = 4;
};

}  // namespace tick
