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
/// It may take a slack, by which it is then allowed to be late.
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
/// the processor's cycle counter, where the kernel's own clock does. The rate is an eighth too
/// high, which is more than the system ever slews: a stamp can be late, but not early.
class SteadyClock {
 public:
  static constexpr bool is_virtual = false;
  static constexpr std::chrono::nanoseconds resolution{1};

  SteadyClock() noexcept;

  static Instant now() noexcept { return std::chrono::steady_clock::now().time_since_epoch(); }

  /// Late by no more than about `slack`.
  [[gnu::always_inline]] Instant stamp(Instant slack = Instant(500)) noexcept {
    if (rate_ == 0) [[unlikely]] {
      return now();
    }
    const std::uint64_t elapsed = elapsed_at(counter());
    if (elapsed < 8 * static_cast<std::uint64_t>(slack.count())) [[likely]] {
      return anchor_ + Instant(elapsed);
    }
    return anchor();
  }

 private:
  [[gnu::always_inline]] static std::uint64_t counter() noexcept {
#ifdef __x86_64__
    return __builtin_ia32_rdtsc();
#else
    return 0;
#endif
  }

  [[gnu::always_inline]] std::uint64_t elapsed_at(std::uint64_t cycles) const noexcept {
    return static_cast<std::uint64_t>(
        __extension__(unsigned __int128)(cycles - anchor_cycles_) * rate_ >> 64);
  }

  Instant anchor() noexcept;

  std::uint64_t
      rate_;  // Nanoseconds a cycle, times 2^64. Zero if the counter is not to be trusted.
  std::uint64_t anchor_cycles_ = 0;
  Instant anchor_{};
};

}  // namespace tick
