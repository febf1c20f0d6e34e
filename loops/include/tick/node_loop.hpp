// The event loop of current Node. Rule names such as C1 are those of docs/ordering.md.
#pragma once

#include <algorithm>
#include <cstdint>

#include <tick/detail/node_base.hpp>
#include <tick/ring_queue.hpp>

namespace tick {

/// Threads: one; use remote() from others.
/// Errors: see on_uncaught_exception(). A call that throws std::bad_alloc has changed nothing.
template <TaskQueue Queue = RingQueue, LoopClock Clock = SteadyClock, DelayPolicy Delay = NodeDelay,
          TaskInbox Inbox = LaneInbox, LoopObserver Observer = NoObserver>
class NodeLoop : public detail::NodeBase<NodeLoop<Queue, Clock, Delay, Inbox, Observer>,
                                         detail::LoopParts<Queue, Clock, Delay, Inbox, Observer>> {
  using Parts = detail::LoopParts<Queue, Clock, Delay, Inbox, Observer>;
  using Base = detail::NodeBase<NodeLoop, Parts>;
  using SlotIndex = detail::SlotIndex;
  using TimerSlot = detail::TimerSlot;

 public:
  using Base::ref, Base::unref;

  NodeLoop() : NodeLoop(LoopOptions{}) {}
  explicit NodeLoop(const LoopOptions& options) : Base(options) {}
  ~NodeLoop() { this->shut_down(); }

  void ref(TimerHandle handle) noexcept { set_referenced(handle, true); }
  void unref(TimerHandle handle) noexcept { set_referenced(handle, false); }

 private:
  friend Base;
  friend detail::TimerCalls<NodeLoop, Parts>;
  friend detail::BasicLoop<NodeLoop, Parts>;
  using Base::cached_, Base::clock_, Base::immediates_, Base::timers_, Base::wake_;
  using Base::checkpoint, Base::shortest_wait, Base::span, Base::start_timer;
  using typename Base::Entry;

  static constexpr bool checkpoints_after_main_throws = true;   // C12
  static constexpr bool checkpoints_between_immediates = true;  // C9

  [[gnu::always_inline]] bool alive() const noexcept {
    return this->has_ready_work() || this->has_future_work();
  }

  bool timers_idle() const noexcept { return wake_ == detail::never; }

  void before_first_turn() { run_timers(); }  // C1

  [[gnu::always_inline]] void turn() {
    this->run_hooks();
    this->poll([&] { return wake_; }, [] {});
    do {
      run_immediates();
    } while (this->skip_to_next_check());
    this->run_close_callbacks([] {});
    run_timers();
  }

  [[gnu::always_inline]] void run_immediates() {
    if (!this->enter_check()) return;
    while (detail::rarely(!run_batch())) {  // C10
      if (!immediates_.has_next()) immediates_.start_batch();
      if (!immediates_.has_next()) break;
    }
    checkpoint();
  }

  [[gnu::always_inline]] bool run_batch() {  // C9
    while (this->run_next_immediates()) {
      if (detail::rarely(!immediates_.has_next())) return true;
      if (!checkpoint()) break;
    }
    return false;
  }

  [[gnu::always_inline]] void run_timers() {
    Instant now{};
    if (this->enter(Phase::timers) != Entry::skip && this->wake_has_come(now)) run_due_timers(now);
  }

  [[gnu::noinline]] void run_due_timers(Instant now) {  // C5
    const auto at_once = this->stop_deferring();
    cached_ = now;
    while (!run_due_lists(now)) continue;  // C10
    const SlotIndex first = timers_.first_list();
    next_expiry_ = first != detail::no_slot ? timers_[first].time : detail::never;
    wake_ = std::max(next_expiry_, cached_ + shortest_wait());
    checkpoint();
  }

  bool run_due_lists(Instant now) {
    for (bool first = true;; first = false) {
      const SlotIndex index = timers_.first_list();
      if (index == detail::no_slot || timers_[index].time > now) return true;
      const auto list = timers_.ref(index);
      if ((!first && !checkpoint()) || !run_list(list, now)) return false;
    }
  }

  bool run_list(detail::TimerLists::ListRef list, Instant now) {  // C6
    for (bool first = true; timers_.exists(list); first = false) {
      TimerSlot* before = &timers_[list.index];
      const SlotIndex index = before->next;
      if (detail::rarely(index == list.index)) {
        timers_.drop_list(list.index);
        break;
      }
      const std::uint32_t delay = before->list.delay;
      TimerSlot& timer = timers_[index];
      if (const Instant due = timer.time + span(delay); detail::rarely(due > now)) {
        timers_.move_list(list.index, due, ++last_list_);
        break;
      }
      if (!first && this->needs_checkpoint()) {
        const TimerHandle handle = timers_.handle_of(index, delay);
        if (!checkpoint()) return false;
        if (timers_.find(handle) == nullptr) continue;
        before = &timers_[timer.previous];  // It may have been refreshed, and still runs.
      }
      if (!run_timer(*before, index, timer, delay)) return false;
    }
    return true;
  }

  [[gnu::always_inline]] bool run_timer(TimerSlot& before, SlotIndex index, TimerSlot& timer,
                                        std::uint32_t delay) {
    Instant began{};
    if (timer.is(TimerSlot::repeats)) {
      timers_.make_room();
      began = cached_ = clock_.stamp();
    }
    timers_.unlink_after(before, timer);
    const auto rearm = [&] {  // C7
      if (!timer.is(TimerSlot::repeats)) return;
      timers_.unlink(timer);
      insert(index, Base::next_delay(timer, delay), began);
    };
    return timers_.fire(
        index, timer, [&] { return this->run_timer_callback(timer); }, rearm);
  }

  [[gnu::always_inline]] void refresh_timer(TimerHandle handle, Instant now) noexcept {
    TimerSlot* timer = timers_.find(handle);
    if (timer == nullptr) return;
    timers_.unlink(*timer);
    start_timer(handle.slot, handle.delay, now);
  }

  [[gnu::always_inline]] void clear_timer(TimerHandle handle) noexcept {  // C8
    TimerSlot* timer = timers_.find(handle);
    if (timer == nullptr) return;
    const bool may_drop = timer->is(TimerSlot::referenced);
    if (detail::usually(timer->is(TimerSlot::linked))) {
      timers_.unlink_and_drop(*timer, may_drop);
    } else if (may_drop && timer->is(TimerSlot::running)) {
      const SlotIndex list = timers_.empty_list_for(handle.delay);
      if (list != detail::no_slot) timers_.drop_list(list);
    }

    timers_.release(handle.slot, *timer);
  }

  [[gnu::always_inline]] void insert(SlotIndex timer, std::uint32_t delay, Instant start) noexcept {
    // C3, C4. A list that exists already expires no earlier than `next_expiry_`.
    const Instant expiry = start + span(delay);
    const SlotIndex list = timers_.open_list(delay, expiry, ++last_list_);
    if (detail::rarely(expiry < next_expiry_)) wake_ = next_expiry_ = expiry;

    timers_.append(list, timer, timers_[timer], start);
  }

  void set_referenced(TimerHandle handle, bool wanted) noexcept {
    if (TimerSlot* timer = this->find_timer(handle)) timers_.set_referenced(*timer, wanted);
  }

  Instant next_expiry_ = detail::never;
  std::uint64_t last_list_ = 0;
};

}  // namespace tick
