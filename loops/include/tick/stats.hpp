// What a loop says about itself.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace tick {

/// Counts durations, each to within an eighth.
class DelayHistogram {
 public:
  void add(std::chrono::nanoseconds delay, std::uint64_t times = 1) noexcept;

  std::uint64_t count() const noexcept { return count_; }
  std::chrono::nanoseconds max() const noexcept { return max_; }
  /// A delay that `percent` of those counted do not exceed.
  std::chrono::nanoseconds percentile(double percent) const noexcept;

 private:
  std::array<std::uint64_t, 320> buckets_{};
  std::uint64_t count_ = 0;
  std::chrono::nanoseconds max_{0};
};

/// The time inside run() and its kin since measure_load().
struct Load {
  std::chrono::nanoseconds busy{0};
  std::chrono::nanoseconds idle{0};
  /// One sample a millisecond: how long an event that arrived then had to wait for the turn to end.
  DelayHistogram delay;

  /// From 0 to 1.
  double utilisation() const noexcept {
    return busy.count() == 0 ? 0 : std::chrono::duration<double>(busy) / (busy + idle);
  }
};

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
  /// Only after measure_load().
  std::optional<Load> load;
};

}  // namespace tick
