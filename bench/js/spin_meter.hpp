// Code takes no time on a virtual clock, so a program that spins until some time would never end.
// This counts the spins, and says when they have taken a millisecond.
#pragma once

#include <chrono>
#include <cstddef>

namespace tickbench::js {

class SpinMeter {
 public:
  explicit SpinMeter(std::chrono::nanoseconds now = {}) : latest_(now) {}

  /// Returns whether the clock is to move on by 1 ms.
  bool count(std::chrono::nanoseconds now) {
    if (now != latest_) *this = SpinMeter(now);
    if (++spins_ < (spun_ms_ < long_wait_ms ? spins_per_ms : hurried_spins_per_ms)) return false;
    spins_ = 0;
    ++spun_ms_;
    latest_ += std::chrono::milliseconds(1);
    return true;
  }

 private:
  static constexpr std::size_t spins_per_ms = 1'000;
  // After a second of nothing but spinning, the rest of the wait passes faster.
  static constexpr std::size_t long_wait_ms = 1'000;
  static constexpr std::size_t hurried_spins_per_ms = 10;

  std::chrono::nanoseconds latest_;
  std::size_t spins_ = 0;
  std::size_t spun_ms_ = 0;
};

}  // namespace tickbench::js
