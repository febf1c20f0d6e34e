// When a browser runs its timers: one a task, by deadline. Rule names such as B2 are those of
// docs/ordering.md.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <tick/detail/core/parts.hpp>
#include <tick/detail/timers/store.hpp>
#include <tick/detail/timers/timing.hpp>

namespace tick::detail {

template <Choices P>
class HtmlTimerRules {
  using Time = Timing<typename P::Clock, typename P::Delay>;

 public:
  TimerStore<typename P::Order> store;
  Time timing;

  static Milliseconds js_delay(double ms) {  // B2
    if (!std::isfinite(ms)) return {};
    const auto low = static_cast<std::uint32_t>(static_cast<std::int64_t>(std::fmod(ms, 0x1p32)));
    return Milliseconds(low <= largest_int32 ? low : 0);
  }

  ListPlace on_start(Timer timer, Instant now) noexcept {
    const Instant deadline = now + from_ms(timer.delay);
    timing.wake = std::min(timing.wake, deadline);
    return {deadline, order_for(timer.delay)};
  }

  static bool clear_may_drop_list(Timer /*timer*/) noexcept { return true; }
  static void on_clear(bool /*dropped*/) noexcept {}
  static void on_clear_unlisted(Timer /*timer*/) noexcept {}

  bool is_due() {
    return (timing.wake <= now_ || timing.wake_has_come(now_)) && first_deadline() <= now_;
  }

  /// A list's time may lag its first timer's deadline; it is put right when the list comes first.
  Instant first_deadline() noexcept {
    for (first_ = store.first_list(); first_ != no_slot; first_ = store.first_list()) {
      const Timer timer = store.front(first_);
      const Instant deadline = timer.start() + from_ms(timer.delay);
      if (deadline == store.time_of(first_)) break;
      store.move_list(first_, {deadline, order_for(timer.delay)});
    }
    return timing.wake = store.time_of(first_);
  }

  /// Runs the one timer that is_due() has just found.
  void run_due(auto& checkpoint) {
    const Timer timer = store.front(first_);
    if (timer.repeats()) store.make_room();
    store.unlink_and_drop(timer, true);
    // The standard has the checkpoint come before an interval is queued again.
    const auto call = [&] {
      timing.call(checkpoint, timer);
      checkpoint.run();
    };
    store.fire(timer, call, [&] {
      if (!timer.repeats()) return;
      const Timer next = Time::again(timer);
      const Instant now = timing.clock.stamp();
      store.insert(next, now, on_start(next, now));
    });
    checkpoint.run();  // For what the closure's destructor has queued.
  }

 private:
  /// B2. Of two equal deadlines, the longer delay was set first.
  std::uint64_t order_for(std::uint32_t delay) noexcept {
    return std::uint64_t{~delay} << 32 | std::max(++last_list_, 1U);
  }

  std::uint32_t last_list_ = 0;
  SlotIndex first_ = no_slot;
  Instant now_ = Instant::min();  // The latest reading of the clock.
};

}  // namespace tick::detail
