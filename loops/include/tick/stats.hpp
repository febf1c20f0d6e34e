// What a loop says about itself.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace tick {

struct Stats {
  std::uint64_t turns = 0;
  std::size_t ticks = 0;
  std::size_t microtasks = 0;  // Promise jobs included.
  std::size_t tasks = 0;       // Immediates, messages and the like.
  std::size_t timers = 0;
  /// How overdue the loop is for its next timer or, if it is not, how late it was for the last.
  std::chrono::nanoseconds loop_delay{0};
  /// In a stall hook: how long the checkpoint has been running.
  std::chrono::nanoseconds stalled_for{0};
};

}  // namespace tick
