// Decides when spare memory goes back. Giving it back after every burst would make the next one
// pay for page faults, so a loop whose bursts keep coming holds on to it.
#pragma once

#include <chrono>
#include <cstddef>
#include <utility>

#include <tick/clock.hpp>

namespace tick::detail {

class TrimSchedule {
 public:
  /// Less than this is never worth giving back.
  static constexpr std::size_t tolerated_bytes = 4 << 20;

  /// For a loop that is about to sleep with memory to spare: when to trim.
  Instant due(Instant now) noexcept {
    if (due_ == never) due_ = now + patience;
    return due_;
  }

  /// For a run() that is about to return with memory to spare, and may never be called again.
  bool due_on_return(Instant now) noexcept {
    return now >= std::exchange(recurring_until_, now + patience);
  }

  void reset() noexcept { due_ = never; }

 private:
  static constexpr std::chrono::seconds patience{1};
  Instant due_ = never;
  Instant recurring_until_{};
};

}  // namespace tick::detail
