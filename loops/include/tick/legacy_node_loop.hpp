// The event loop of Node 10, which most tutorials still describe. Each timer list has an alarm of
// its own, kept as the list's time and order. Rule names such as L1 are those of docs/ordering.md.
#pragma once

#include <algorithm>
#include <cstdint>

#include <tick/detail/node_base.hpp>
#include <tick/ring_queue.hpp>

namespace tick {

/// Threads: one; use remote() from others.
/// Errors: see on_uncaught_exception(). A call that throws std::bad_alloc has changed nothing.
template <TaskQueue Queue = RingQueue, LoopClock Clock = SteadyClock,
          DelayPolicy Delay = LegacyNodeDelay, TaskInbox Inbox = LaneInbox,
          LoopObserver Observer = NoObserver>
class LegacyNodeLoop
    : public detail::NodeBase<LegacyNodeLoop<Queue, Clock, Delay, Inbox, Observer>,
                              detail::LoopParts<Queue, Clock, Delay, Inbox, Observer>> {
  using Parts = detail::LoopParts<Queue, Clock, Delay, Inbox, Observer>;
  using Base = detail::NodeBase<LegacyNodeLoop, Parts>;
  using SlotIndex = detail::SlotIndex;
  using TimerSlot = detail::TimerSlot;
  using ListRef = detail::TimerLists::ListRef;

 public:
  using Base::ref, Base::unref;

  LegacyNodeLoop() : LegacyNodeLoop(LoopOptions{}) {}
  explicit LegacyNodeLoop(const LoopOptions& options) : Base(options) {}
  ~LegacyNodeLoop() { this->shut_down(); }

  void ref(TimerHandle handle) noexcept {
    if (TimerSlot* timer = this->find_timer(handle)) timers_.set_referenced(*timer, true);
  }

  void unref(TimerHandle handle) {  // L7
    TimerSlot* timer = this->find_timer(handle);
    if (timer == nullptr) return;
    if (!timer->is(TimerSlot::own_list)) {
      timers_.make_room();
      renew();
      if (timer->is(TimerSlot::has_run) && !timer->is(TimerSlot::repeats))
        return clear_timer(handle);
      const SlotIndex emptied = leave_list(*timer, handle.delay);
      if (refires_ && emptied == firing_.index && timers_.exists(firing_)) refires_ = false;
      if (emptied != detail::no_slot) timers_.drop_list(emptied);
      const Instant left = std::max(timer->time + span(handle.delay) - cached_, Instant{});
      timer->tag |= TimerSlot::own_list;
      give_own_alarm(handle, left);
    }
    timers_.set_referenced(*timer, false);
  }

 private:
  friend Base;
  friend detail::TimerCalls<LegacyNodeLoop, Parts>;
  friend detail::BasicLoop<LegacyNodeLoop, Parts>;
  template <PromiseValue, class...>
  friend class detail::AsyncFunction;
  using Base::cached_, Base::clock_, Base::immediates_, Base::timers_, Base::wake_;
  using Base::checkpoint, Base::shortest_wait, Base::span, Base::start_timer;
  using typename Base::Entry;

  static constexpr bool checkpoints_after_main_throws = false;
  static constexpr bool checkpoints_between_immediates = false;  // L8
  static constexpr bool awaits_through_a_promise = true;         // L10

  [[gnu::always_inline]] bool alive() const noexcept {
    return this->has_ready_work() || this->has_future_work() || alarms_closing_;
  }

  bool timers_idle() const noexcept { return !timers_.has_lists() && !alarms_closing_; }

  void before_first_turn() {}

  [[gnu::always_inline]] void turn() {  // L1
    run_timers();
    this->run_hooks();
    this->poll([&] { return end_of_sleep(); },
               [&] {
                 if (timers_.has_lists()) renew();
               });
    do {
      run_immediates();
    } while (this->skip_to_next_check());
    this->run_close_callbacks([&] { alarms_closing_ = false; });
  }

  [[gnu::always_inline]] void run_immediates() {  // L8, L9
    if (!this->enter_check()) return;
    for (bool threw_before = false; immediates_.has_next();) {
      if (this->run_next_immediates()) continue;
      if (!immediates_.has_next()) {
        if (!threw_before) return;
        immediates_.start_batch();
      }
      threw_before = true;
    }
    checkpoint();
  }

  Instant end_of_sleep() {  // L4, L5
    if (alarms_closing_) return detail::no_wait;
    const SlotIndex first = timers_.first_list();
    if (first == detail::no_slot) return detail::never;
    const Instant due = timers_[first].time;
    return std::max(due, clock_.now() + (due - cached_));
  }

  [[gnu::always_inline]] void run_timers() {
    if (this->enter(Phase::timers) == Entry::skip || !timers_.has_lists()) return;
    if (renew() >= wake_) fire_due_alarms();
  }

  [[gnu::noinline]] void fire_due_alarms() {  // L2
    const auto at_once = this->stop_deferring();
    cached_ = clock_.now();
    if (cached_ >= wake_) this->timer_lateness_ = cached_ - wake_;
    SlotIndex first = timers_.first_list();
    for (; first != detail::no_slot && timers_[first].time <= cached_;
         first = timers_.first_list()) {
      // A stamp may be a little ahead, and so may be a list that has set itself again.
      if (timers_[first].time > clock_.now()) break;
      firing_ = timers_.ref(first);
      const bool shared = refires_ = timers_[first].list.shared;
      while (!((shared ? run_list(firing_) : run_alone(firing_)) && checkpoint()) && refires_) {
        continue;  // L9
      }
    }
    wake_ = first != detail::no_slot ? timers_[first].time : detail::never;
  }

  bool run_list(ListRef& list) {  // L3
    const Instant now = cached_ = clock_.now();
    while (timers_.exists(list)) {
      const TimerSlot& head = timers_[list.index];
      if (head.next == list.index) {
        close_alarm(list.index);
        break;
      }
      const TimerHandle timer = timers_.handle_of(head.next, head.list.delay);
      if (const Instant due = timers_[timer.slot].time + span(timer.delay); due > now) {
        arm(list.index, std::max(due - renew(), shortest_wait()));
        list = timers_.ref(list.index);  // Arming renames it.
        break;
      }
      if (!run_timer(timer)) return false;
    }
    return true;
  }

  bool run_timer(TimerHandle handle) {
    Instant start{};
    if (timers_[handle.slot].is(TimerSlot::repeats)) {
      timers_.make_room();
      start = renew();
    }
    timers_.unlink(timers_[handle.slot]);
    return fire(handle, [&](TimerSlot& interval) {  // L6
      const std::uint32_t delay = Base::next_delay(interval, handle.delay);
      if (renew() - start >= span(delay)) start = cached_ - span(delay) + shortest_wait();
      timers_.unlink(interval);
      insert(handle.slot, delay, start);
    });
  }

  /// L7. The timer stays in its list while it runs, as its link to the alarm.
  bool run_alone(ListRef alarm) {
    renew();
    const TimerSlot& head = timers_[alarm.index];
    return fire(timers_.handle_of(head.next, head.list.delay), [](TimerSlot&) {});
  }

  template <std::invocable<TimerSlot&> Rearm>
  bool fire(TimerHandle handle, Rearm rearm_in_list) {
    bool returned = false;
    TimerSlot& timer = timers_[handle.slot];
    const bool was_alone = timer.is(TimerSlot::own_list);
    const auto call = [&] {
      timer.tag |= TimerSlot::has_run;
      return returned = this->run_timer_callback(timer);
    };
    return timers_.fire(handle.slot, timer, call, [&] {
      const bool again = returned && timer.is(TimerSlot::repeats);
      if (!timer.is(TimerSlot::own_list)) {
        if (again) rearm_in_list(timer);
      } else if (again) {
        if constexpr (!Clock::is_virtual) renew();  // L7, as in a refresh.
        arm(timer.next, span(handle.delay));
      } else if (was_alone && timer.is(TimerSlot::repeats)) {
        // It threw. Its alarm stops, unless a refresh has just armed it, but stays open.
        if (timers_.exists(firing_)) timers_.drop_list(timers_.unlink(timer));
      } else if (was_alone) {
        close_alarm(timers_.unlink(timer));
        timer.tag &= ~std::uint64_t{TimerSlot::retained};
      }
    });
  }

  [[gnu::always_inline]] void refresh_timer(TimerHandle handle, Instant now) noexcept {
    TimerSlot* timer = timers_.find(handle);
    if (timer == nullptr) return;
    if (timer->is(TimerSlot::own_list)) {  // L7. A stale clock would make it early in real time.
      if constexpr (!Clock::is_virtual) cached_ = now;
      if (timer->is(TimerSlot::linked)) return arm(timer->next, span(handle.delay));
      return give_own_alarm(handle, span(handle.delay));
    }
    timers_.unlink(*timer);
    start_timer(handle.slot, handle.delay, now);
  }

  [[gnu::always_inline]] void clear_timer(TimerHandle handle) noexcept {
    TimerSlot* timer = timers_.find(handle);
    if (timer == nullptr) return;
    if (detail::usually(timer->is(TimerSlot::linked))) {
      alarms_closing_ |= timers_.unlink_and_drop(*timer, true);
    } else if (const SlotIndex list = timers_.empty_list_for(handle.delay);
               list != detail::no_slot) {
      close_alarm(list);
    }
    timers_.release(handle.slot, *timer);
  }

  [[gnu::always_inline]] void insert(SlotIndex timer, std::uint32_t delay, Instant start) noexcept {
    const SlotIndex list = timers_.open_list(delay, alarm_after(span(delay)), ++last_alarm_);
    timers_.append(list, timer, timers_[timer], start);
  }

  /// Returns the timer's list if that is now empty, even where the timer is running and not in it.
  [[gnu::always_inline]] SlotIndex leave_list(TimerSlot& timer, std::uint32_t delay) noexcept {
    return timer.is(TimerSlot::linked) ? timers_.unlink(timer) : timers_.empty_list_for(delay);
  }

  [[gnu::always_inline]] Instant alarm_after(Instant wait) noexcept {
    wake_ = std::min(wake_, cached_ + wait);
    return cached_ + wait;
  }

  void give_own_alarm(TimerHandle handle, Instant wait) noexcept {
    const SlotIndex list = timers_.open_own_list(handle.delay, alarm_after(wait), ++last_alarm_);
    timers_.append(list, handle.slot, timers_[handle.slot], timers_[handle.slot].time);
  }

  void arm(SlotIndex list, Instant wait) noexcept {
    timers_.move_list(list, alarm_after(wait), ++last_alarm_);
  }

  [[gnu::always_inline]] void close_alarm(SlotIndex list) noexcept {  // L4
    timers_.drop_list(list);
    alarms_closing_ = true;
  }

  Instant renew() noexcept { return cached_ = clock_.stamp(); }

  std::uint64_t last_alarm_ = 0;
  ListRef firing_{};
  bool refires_ = false;  // After a throw. Not once the alarm is a single timer's.
  bool alarms_closing_ = false;
};

}  // namespace tick
