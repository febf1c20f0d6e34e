// When current Node runs its timers. Rule names such as C5 are those of docs/ordering.md.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <tick/detail/core/parts.hpp>
#include <tick/detail/timers/store.hpp>
#include <tick/detail/timers/timing.hpp>

namespace tick::detail {

template <Choices P>
class NodeTimerRules {
  using Time = Timing<typename P::Clock, typename P::Delay>;

 public:
  TimerStore<typename P::Order> store;
  Time timing;

  static Milliseconds js_delay(double ms) {  // N7, C2
    return Milliseconds(ms >= 1 && ms <= largest_int32 ? std::trunc(ms) : 0);
  }

  ListPlace on_start(Timer timer, Instant now) noexcept { return place_for(timer, cached_ = now); }

  static bool revives(bool /*was_unreferenced*/) noexcept { return true; }  // N9
  static constexpr std::uint64_t flags_after_running = 0;

  // C8
  bool set_referenced(Timer timer, bool wanted) noexcept {
    store.set_referenced(timer, wanted);
    return true;
  }
  static bool clear_may_drop_list(Timer timer) noexcept { return timer.is_referenced(); }
  static void on_clear(bool /*dropped*/) noexcept {}
  void on_clear_unlisted(Timer timer) noexcept {
    if (!timer.is_referenced() || !timer.is_running()) return;
    if (const SlotIndex list = store.empty_list_for(timer.delay); list != no_slot)
      store.drop_list(list);
  }

  bool is_due() { return timing.wake_has_come(cached_); }

  void run_due(auto& checkpoint) {  // C5
    const Instant now = cached_;
    while (!run_due_lists(checkpoint, now)) continue;  // C10
    next_expiry_ = store.time_of(store.first_list());
    timing.wake = next_expiry_;
    if (next_expiry_ < cached_ + Time::shortest_wait()) {  // A stamp in `cached_` may be ahead.
      const Instant read = std::min(cached_, timing.clock.now());
      timing.wake = std::max(next_expiry_, read + Time::shortest_wait());
    }
    checkpoint.run();
  }

 private:
  /// C3, C4. A list that exists already expires no earlier than `next_expiry_`.
  ListPlace place_for(Timer timer, Instant start) noexcept {
    const Instant expiry = start + Time::span(timer.delay);
    if (expiry < next_expiry_) timing.wake = next_expiry_ = expiry;
    return {expiry, ++last_list_};
  }

  // These three return false if a throw cut them short.

  bool run_due_lists(auto& checkpoint, Instant now) {
    for (bool first = true; store.time_of(store.first_list()) <= now; first = false) {
      const auto list = store.ref(store.first_list());
      if ((!first && !checkpoint.run()) || !run_list(checkpoint, list, now)) return false;
    }
    return true;
  }

  bool run_list(auto& checkpoint, TimerLists::ListRef list, Instant now) {  // C6
    for (bool first = true; store.exists(list); first = false) {
      if (store.is_empty(list.index)) {
        store.drop_list(list.index);
        break;
      }
      const Timer timer = store.front(list.index);
      if (const Instant due = timer.start() + Time::span(timer.delay); due > now) {
        store.move_list(list.index, {due, ++last_list_});
        break;
      }
      if (!first && checkpoint.is_needed()) {
        const TimerHandle handle = timer.handle();
        if (!checkpoint.run()) return false;
        if (!store.find(handle)) continue;  // If it was only refreshed, it still runs.
      }
      if (!run_timer(checkpoint, timer)) return false;
    }
    return true;
  }

  bool run_timer(auto& checkpoint, Timer timer) {
    Instant began{};
    if (timer.repeats()) {
      store.make_room();
      began = cached_ = timing.clock.stamp();
    }
    store.unlink(timer);
    const auto call = [&] { return timing.call(checkpoint, timer); };
    return store.fire(timer, call, [&] {  // C7
      if (!timer.repeats()) return;
      store.unlink(timer);
      const Timer next = Time::again(timer);
      store.insert(next, began, place_for(next, began));
    });
  }

  Instant cached_{};  // N10
  Instant next_expiry_ = never;
  std::uint64_t last_list_ = 0;
};

}  // namespace tick::detail
