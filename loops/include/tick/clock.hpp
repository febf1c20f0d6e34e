// The clocks that a loop can run on.
#pragma once

#include <algorithm>
#include <chrono>
#include <concepts>
#include <cstdint>

namespace tick {

/// A time on a loop's clock. SteadyClock counts as std::chrono::steady_clock does.
using Instant = std::chrono::nanoseconds;

namespace detail {
inline constexpr Instant never = Instant::max();
}

/// now() judges what is due. stamp() dates a call: it is never before now(), and may be cheaper.
/// A virtual clock also has advance(), which the loop calls in place of sleeping.
template <class C>
concept LoopClock = std::default_initializable<C> && requires(C& clock) {
  { clock.now() } -> std::same_as<Instant>;
  { clock.stamp() } -> std::same_as<Instant>;
  { C::is_virtual } -> std::convertible_to<bool>;
  { C::resolution } -> std::convertible_to<std::chrono::nanoseconds>;
};

/// Starts at 0, and moves only when the loop would sleep or advance() is called.
class VirtualClock {
 public:
  static constexpr bool is_virtual = true;
  static constexpr std::chrono::nanoseconds resolution = std::chrono::milliseconds(1);

  Instant now() const noexcept { return now_; }
  Instant stamp() const noexcept { return now_; }

  /// Stops at about 146 years, so that no deadline overflows.
  void advance(std::chrono::nanoseconds time) noexcept {
    now_ += std::clamp(time, Instant::zero(), Instant::max() / 2 - now_);
  }

 private:
  Instant now_{};
};

/// The system's monotonic clock.
///
/// Reading it is most of the cost of setting a timer, so stamp() extrapolates the last reading with
/// the processor's cycle counter. It does so for 4 µs at most and at a rate an eighth too high,
/// which is more than the system ever slews: a stamp can be 0.6 µs late, but not early.
class SteadyClock {
 public:
  static constexpr bool is_virtual = false;
  static constexpr std::chrono::nanoseconds resolution{1};

  static Instant now() noexcept { return std::chrono::steady_clock::now().time_since_epoch(); }

  [[gnu::always_inline]] Instant stamp() noexcept {
#ifdef __x86_64__
    const std::uint64_t cycles = __builtin_ia32_rdtsc() - anchor_cycles_;
    if (cycles < reach_) [[likely]] {
      return std::max(floor_, anchor_ + Instant(cycles * rate_ >> rate_shift));
    }
    return anchor();
#else
    return now();
#endif
  }

 private:
  static constexpr int rate_shift = 24;

  Instant anchor() noexcept;

  std::uint64_t anchor_cycles_ = 0;
  std::uint64_t reach_ = 0;  // In cycles. Zero while the rate is not known.
  std::uint64_t rate_ = 0;   // Nanoseconds a cycle, shifted left.
  Instant anchor_{};
  Instant floor_{};  // The latest stamp that the previous anchor could give.
};

}  // namespace tick
