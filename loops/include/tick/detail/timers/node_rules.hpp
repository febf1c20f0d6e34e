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

  void start(Timer timer, Instant now) noexcept { insert(timer, cached_ = now); }

  void refresh(Timer timer, Instant now) noexcept {  // N9
    store.unlink(timer);
    start(timer, now);
  }

  static bool revives(bool /*was_unreferenced*/) noexcept { return true; }  // N9
  static constexpr std::uint64_t flags_after_running = 0;

  void set_referenced(Timer timer, bool wanted) noexcept {  // C8
    store.set_referenced(timer, wanted);
  }

  void clear(Timer timer) noexcept {  // C8
    if (timer.is_waiting()) {
      store.unlink_and_drop(timer, timer.is_referenced());
    } else if (timer.is_referenced() && timer.is_running()) {
      const SlotIndex list = store.empty_list_for(timer.delay);
      if (list != no_slot) store.drop_list(list);
    }
    store.release(timer);
  }

  bool is_due() { return timing.wake_has_come(cached_); }

  void run_due(auto& checkpoint) {  // C5
    const Instant now = cached_;
    while (!run_due_lists(checkpoint, now)) continue;  // C10
    next_expiry_ = store.time_of(store.first_list());
    timing.wake = std::max(next_expiry_, cached_ + Time::shortest_wait());
    checkpoint.run();
  }

 private:
  void insert(Timer timer, Instant start) noexcept {
    // C3, C4. A list that exists already expires no earlier than `next_expiry_`.
    const Instant expiry = start + Time::span(timer.delay);
    store.append(store.open_list(timer.delay, expiry, ++last_list_), timer, start);
    if (expiry < next_expiry_) timing.wake = next_expiry_ = expiry;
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
        store.move_list(list.index, due, ++last_list_);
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
      insert(Time::again(timer), began);
    });
  }

  Instant cached_{};  // N10
  Instant next_expiry_ = never;
  std::uint64_t last_list_ = 0;
};

}  // namespace tick::detail
