// How the delay asked for becomes the whole milliseconds that a timer waits.
#pragma once

#include <algorithm>
#include <chrono>
#include <concepts>
#include <cstdint>
#include <limits>
#include <utility>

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

/// Any duration, rounded up. NaN and negative ones are 0.
struct WholeMs {
  WholeMs() = default;

  template <class Rep, class Period>
  [[gnu::always_inline]] WholeMs(std::chrono::duration<Rep, Period> delay) {
    if constexpr (std::integral<Rep> && std::same_as<Period, std::milli>) {
      if (std::in_range<std::uint32_t>(delay.count())) [[likely]] {
        count = static_cast<std::uint32_t>(delay.count());
        return;
      }
    }
    const double ms = Milliseconds(delay).count();
    if (ms > static_cast<double>(longest_delay.count())) refuse_delay();
    // Less than half a nanosecond over is a double's error, as in 1.1 s.
    if (ms > 0) count = static_cast<std::uint32_t>(ms + (1 - 5e-7));
  }

  std::uint32_t count = 0;
};

}  // namespace detail
}  // namespace tick
