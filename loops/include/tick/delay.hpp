// How the delay asked for becomes the whole milliseconds that a timer waits.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>

namespace tick {

/// Every duration converts to this without overflow, and it can hold NaN, as JavaScript's can.
using Milliseconds = std::chrono::duration<double, std::milli>;

/// About 49.7 days. A longer delay is refused.
inline constexpr std::chrono::milliseconds longest_delay{std::numeric_limits<std::uint32_t>::max()};

/// apply() may lengthen a delay. `nesting` is the level of the running timer, 0 outside one. A loop
/// keeps count only for a policy that says `counts_nesting`, and stops counting at 7.
template <class P>
concept DelayPolicy = requires(std::uint32_t ms, unsigned nesting) {
  { P::apply(ms, nesting) } -> std::same_as<std::uint32_t>;
  { P::counts_nesting } -> std::convertible_to<bool>;
};

template <std::uint32_t Minimum>
struct MinimumDelay {
  static constexpr bool counts_nesting = false;
  static std::uint32_t apply(std::uint32_t ms, unsigned /*nesting*/) {
    return std::max(ms, Minimum);
  }
};

using NoMinimumDelay = MinimumDelay<0>;
using NodeDelay = MinimumDelay<1>;
using LegacyNodeDelay = NodeDelay;
/// What many tutorials claim, and no runtime does.
using FlatDelay = MinimumDelay<4>;

/// At least 4 ms past five levels of nesting.
struct HtmlDelay {
  static constexpr bool counts_nesting = true;
  static std::uint32_t apply(std::uint32_t ms, unsigned nesting) {
    return nesting > 5 ? std::max(ms, 4U) : ms;
  }
};

namespace detail {

inline constexpr double largest_int32 = std::numeric_limits<std::int32_t>::max();

[[noreturn]] void refuse_delay();

/// Rounds up. NaN and negative delays are 0.
[[gnu::always_inline]] inline std::uint32_t whole_ms(Milliseconds delay) {
  // Less than half a nanosecond over is a double's error, as in 1.1 s.
  constexpr double almost_one = 1 - 5e-7;
  if (delay.count() > static_cast<double>(longest_delay.count())) [[unlikely]] {
    refuse_delay();
  }
  return delay.count() > 0 ? static_cast<std::uint32_t>(delay.count() + almost_one) : 0;
}

}  // namespace detail
}  // namespace tick
