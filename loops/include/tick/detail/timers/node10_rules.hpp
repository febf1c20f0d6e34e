// When Node 10 runs its timers. Each list has an alarm, kept as the list's time and order.
// Rule names such as L2 are those of docs/ordering.md.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <tick/detail/core/parts.hpp>
#include <tick/detail/timers/store.hpp>
#include <tick/detail/timers/timing.hpp>

namespace tick::detail {

template <Choices P>
class Node10TimerRules {
  using Time = Timing<typename P::Clock, typename P::Delay>;
  using ListRef = TimerLists::ListRef;

  static constexpr auto alone = TimerSlot::first_for_rules;  // It has an alarm of its own.
  static constexpr auto has_run = TimerSlot::second_for_rules;

 public:
  TimerStore<typename P::Order> store;
  Time timing;

  /// N7. Node 10 keeps fractions, which on its whole-millisecond clock rounds them up.
  static Milliseconds js_delay(double ms) {
    return Milliseconds(ms >= 1 && ms <= largest_int32 ? std::ceil(ms) : 0);
  }

  ListPlace on_start(Timer timer, Instant now) noexcept {
    cached_ = now;
    return alarm_after(Time::span(timer.delay));
  }

  bool refreshes_in_place(Timer timer, Instant now) noexcept {  // L7
    if (!timer->is(alone)) return false;
    rearm_alone(timer, now);
    return true;
  }

  static bool revives(bool was_unreferenced) noexcept { return !was_unreferenced; }  // L7
  static constexpr std::uint64_t flags_after_running = has_run;

  bool set_referenced(Timer timer, bool wanted) {  // L7
    if (!wanted && !timer->is(alone)) {
      store.make_room();
      renew();
      if (timer->is(has_run) && !timer.repeats()) return false;
      move_to_own_alarm(timer);
    }
    store.set_referenced(timer, wanted);
    return true;
  }

  // L4
  static bool clear_may_drop_list(Timer /*timer*/) noexcept { return true; }
  void on_clear(bool dropped) noexcept { closing_ |= dropped; }
  void on_clear_unlisted(Timer timer) noexcept {
    if (const SlotIndex list = store.empty_list_for(timer.delay); list != no_slot)
      close_alarm(list);
  }

  /// L4. Until the close phase, the loop stays alive and does not sleep.
  bool has_closing_alarms() const noexcept { return closing_; }
  void finish_closing() noexcept { closing_ = false; }

  Instant end_of_sleep() {  // L5
    const Instant due = store.time_of(store.first_list());
    return due == never ? never : std::max(due, timing.clock.now() + (due - cached_));
  }

  /// N10. In real time, all that could tell reads the clock again.
  void after_sleep() noexcept {
    if (P::Clock::is_virtual && store.has_lists()) renew();
  }

  bool is_due() {
    if (!store.has_lists()) return false;
    cached_ = timing.rough_stamp();
    return timing.wake_has_come(cached_, cached_);
  }

  void run_due(auto& checkpoint) {                                             // L2
    while (first_alarm() <= cached_ && first_alarm() <= timing.clock.now()) {  // A stamp is ahead.
      firing_ = store.ref(store.first_list());
      const bool shared = refires_ = !is_own_alarm(firing_.index);
      const auto fire = [&] { return shared ? run_list(checkpoint) : run_alone(checkpoint); };
      while (!(fire() && checkpoint.run()) && refires_) continue;  // L9
    }
    timing.wake = first_alarm();
  }

 private:
  Instant renew() noexcept { return cached_ = timing.clock.stamp(); }
  Instant first_alarm() noexcept { return store.time_of(store.first_list()); }

  /// L2. An alarm that is armed now.
  ListPlace alarm_after(Instant wait) noexcept {
    timing.wake = std::min(timing.wake, cached_ + wait);
    return {cached_ + wait, ++last_alarm_};
  }
  void arm(SlotIndex list, Instant wait) noexcept { store.move_list(list, alarm_after(wait)); }
  void close_alarm(SlotIndex list) noexcept {  // L4
    store.drop_list(list);
    closing_ = true;
  }

  // These three return false if a callback threw.

  bool run_list(auto& checkpoint) {  // L3
    const Instant now = cached_ = timing.clock.now();
    while (store.exists(firing_)) {
      const SlotIndex list = firing_.index;
      if (store.is_empty(list)) {
        close_alarm(list);
        break;
      }
      const Timer timer = store.front(list);
      if (const Instant due = timer.start() + Time::span(timer.delay); due > now) {
        arm(list, std::max(due - renew(), Time::shortest_wait()));
        firing_ = store.ref(list);
        break;
      }
      if (!run_listed(checkpoint, timer)) return false;
    }
    return true;
  }

  bool run_listed(auto& checkpoint, Timer timer) {
    Instant began{};
    if (timer.repeats()) {
      store.make_room();
      began = renew();
    }
    store.unlink(timer);
    return fire(checkpoint, timer, [&](bool returned) {
      if (!returned || !timer.repeats()) return;  // L6
      if (timer->is(alone)) return rearm_alone(timer, timing.clock.stamp());
      const Timer next = Time::again(timer);
      const Instant span = Time::span(next.delay);
      if (renew() - began >= span) began = cached_ - span + Time::shortest_wait();
      store.unlink(next);
      store.insert(next, began, alarm_after(span));
    });
  }

  /// L7. The timer stays in its list while it runs.
  bool run_alone(auto& checkpoint) {
    renew();
    const Timer timer = store.front(firing_.index);
    return fire(checkpoint, timer, [&](bool returned) {
      if (!timer.repeats()) {
        close_alarm(store.unlink(timer));
        timer->unset(TimerSlot::retained);
      } else if (returned) {
        rearm_alone(timer, timing.clock.stamp());
      } else if (store.exists(
                     firing_)) {  // Unless a refresh has armed it, it stops but stays open.
        store.drop_list(store.unlink(timer));
      }
    });
  }

  /// Unless the callback clears its timer, `after` is told whether it returned.
  bool fire(auto& checkpoint, Timer timer, std::invocable<bool> auto after) {
    bool returned = false;
    timer->set(has_run);
    const auto call = [&] { return returned = timing.call(checkpoint, timer); };
    return store.fire(timer, call, [&] { after(returned); });
  }

  // L7. A timer's own alarm is a list whose key no other timer has.

  static ListKey own_key(Timer timer) { return (ListKey{timer.index} + 1) << 32 | timer.delay; }
  bool is_own_alarm(SlotIndex list) const noexcept {
    return !store.is_empty(list) && store.front(list)->is(alone);
  }

  void move_to_own_alarm(Timer timer) noexcept {
    const SlotIndex emptied =
        timer.is_waiting() ? store.unlink(timer) : store.empty_list_for(timer.delay);
    if (refires_ && emptied == firing_.index && store.exists(firing_)) refires_ = false;  // L9
    if (emptied != no_slot) store.drop_list(emptied);
    timer->set(alone);
    const Instant left = std::max(timer.start() + Time::span(timer.delay) - cached_, Instant{});
    store.insert(timer, timer.start(), alarm_after(left), own_key(timer));
  }

  void rearm_alone(Timer timer, Instant now) noexcept {
    if constexpr (!P::Clock::is_virtual) cached_ = now;  // A stale reading would make it early.
    const Instant wait = Time::span(timer.delay);
    if (timer.is_waiting()) return arm(store.list_for(own_key(timer)), wait);
    store.insert(timer, timer.start(), alarm_after(wait), own_key(timer));
  }

  Instant cached_{};  // N10
  std::uint64_t last_alarm_ = 0;
  ListRef firing_{};
  bool refires_ = false;  // L9
  bool closing_ = false;
};

}  // namespace tick::detail
