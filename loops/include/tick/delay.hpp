// Policies that turn the delay asked for into the whole milliseconds that a timer waits.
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

inline constexpr std::uint32_t longest_delay_ms = std::numeric_limits<std::int32_t>::max();

/// `nesting` is the level of the running timer, 0 outside one. A loop keeps count only for a policy
/// that says `counts_nesting`, and stops counting at 7.
template <class P>
concept DelayPolicy = requires(double ms, unsigned nesting) {
  { P::apply(ms, nesting) } -> std::same_as<std::uint32_t>;
  { P::counts_nesting } -> std::convertible_to<bool>;
};

/// Node: anything outside 1 to 2^31-1 becomes 1, and fractions are cut off.
struct NodeDelay {
  static constexpr bool counts_nesting = false;
  static std::uint32_t apply(double ms, unsigned /*nesting*/) {
    if (ms >= 1 && ms <= longest_delay_ms) [[likely]] {
      return static_cast<std::uint32_t>(ms);
    }
    return 1;
  }
};

/// Node 10 keeps fractions, which on its whole-millisecond clock rounds them up.
struct LegacyNodeDelay {
  static constexpr bool counts_nesting = false;
  static std::uint32_t apply(double ms, unsigned nesting) {
    const std::uint32_t whole = NodeDelay::apply(ms, nesting);
    return whole < ms && ms < longest_delay_ms ? whole + 1 : whole;
  }
};

/// HTML: the delay wraps to a signed 32-bit integer, and is at least 4 past five levels of nesting.
struct HtmlDelay {
  static constexpr bool counts_nesting = true;
  static std::uint32_t apply(double ms, unsigned nesting) {
    const std::uint32_t whole =
        ms >= 0 && ms <= longest_delay_ms ? static_cast<std::uint32_t>(ms) : wrap(ms);
    return nesting > 5 ? std::max(whole, 4U) : whole;
  }

 private:
  static std::uint32_t wrap(double ms) {
    if (!std::isfinite(ms)) return 0;
    const auto low = static_cast<std::uint32_t>(static_cast<std::int64_t>(std::fmod(ms, 0x1p32)));
    return low <= longest_delay_ms ? low : 0;
  }
};

/// At least `Minimum` ms, at most 2^31-1.
template <std::uint32_t Minimum>
struct MinimumDelay {
  static constexpr bool counts_nesting = false;
  static std::uint32_t apply(double ms, unsigned /*nesting*/) {
    return ms > Minimum ? static_cast<std::uint32_t>(std::min<double>(ms, longest_delay_ms))
                        : Minimum;
  }
};

using NoMinimumDelay = MinimumDelay<0>;
/// What many tutorials claim, and no runtime does.
using FlatDelay = MinimumDelay<4>;

}  // namespace tick
