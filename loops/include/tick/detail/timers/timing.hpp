// The clock as timers use it: how long they wait, how deeply they nest, and how late they are.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

#include <tick/clock.hpp>
#include <tick/delay.hpp>
#include <tick/detail/timers/lists.hpp>

namespace tick::detail {

constexpr Instant from_ms(std::uint32_t delay) { return std::chrono::milliseconds(delay); }

template <LoopClock Clock, DelayPolicy Delay>
class Timing {
 public:
  Clock clock;
  Instant wake = never;  // No timer needs looking at before this.

  /// Dates a timer with this delay, late by a two-thousandth of that at most. Always by less than a
  /// millisecond, so of two timers the one set later and with no shorter delay is never due first.
  [[gnu::always_inline]] Instant stamp_for(std::uint32_t delay) {
    if constexpr (requires { clock.stamp(Instant{}); }) {
      return clock.stamp(Instant(512 * std::clamp(delay, 1U, 1000U)));
    } else {
      return clock.stamp();
    }
  }
  [[gnu::always_inline]] Instant rough_stamp() { return stamp_for(UINT32_MAX); }

  /// Whether a timer may be due, and if so the time. Reads the real clock only when the cheap one
  /// says so.
  [[gnu::always_inline]] bool wake_has_come(Instant& now) {
    return rarely(wake != never) && wake_has_come(now, rough_stamp());
  }
  [[gnu::always_inline]] bool wake_has_come(Instant& now, Instant stamp) {
    if (usually(stamp < wake) || clock.stamp() < wake) return false;
    now = clock.now();
    if (now < wake) return false;
    lateness_ = now - wake;
    return true;
  }

  /// How overdue the loop is for its timers or, if it is not, how late it was for the last.
  Instant lateness(bool has_timers) {
    const Instant now = clock.now();
    return has_timers && wake < now ? now - wake : lateness_;
  }

  /// The delay, and the bits of its tag, of a timer that is set now.
  std::uint32_t delay_for(WholeMs asked) const { return Delay::apply(asked.count, nesting_); }
  std::uint64_t nesting_bits() const noexcept {
    return Delay::counts_nesting ? deeper_than(nesting_) : 0;
  }

  /// Makes an interval one level deeper, and gives it the delay of its next run.
  static Timer again(Timer interval) noexcept {
    if constexpr (Delay::counts_nesting) {
      const unsigned nesting = nesting_of(interval);
      interval->tag += deeper_than(nesting) - (std::uint64_t{nesting} << TimerSlot::nesting_shift);
      interval.delay = Delay::apply(interval.delay, nesting);
    }
    return interval;
  }

  /// Calls the timer's closure, and returns whether that returned. What it sets is one level
  /// deeper.
  [[gnu::always_inline]] bool call(auto& checkpoint, Timer timer) {
    if constexpr (Delay::counts_nesting) nesting_ = nesting_of(timer);
    const AtExit leave([&] {
      if constexpr (Delay::counts_nesting) nesting_ = 0;
    });
    return checkpoint.guarded([&] { timer->callback.kind->call(timer->callback.storage); });
  }

  /// A delay as Node's rules count it. Never 0, or a timer that sets itself again could hold the
  /// phase.
  static Instant span(std::uint32_t delay) { return std::max(from_ms(delay), Instant{1}); }

  /// Node's "at least 1 ms" is one step of its clock.
  static Instant shortest_wait() { return std::min(Clock::resolution, span(Delay::apply(0, 0))); }

 private:
  static unsigned nesting_of(Timer timer) {
    return timer->tag >> TimerSlot::nesting_shift & TimerSlot::deepest_nesting;
  }
  static std::uint64_t deeper_than(unsigned nesting) {
    return std::uint64_t{std::min(nesting + 1, TimerSlot::deepest_nesting)}
           << TimerSlot::nesting_shift;
  }

  unsigned nesting_ = 0;
  Instant lateness_{};
};

}  // namespace tick::detail
