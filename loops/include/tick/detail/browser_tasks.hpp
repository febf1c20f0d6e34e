// The tasks of a browser loop, which is all that a worker has: its sources, its timers and the
// microtask checkpoint. Rule names such as B1 are those of docs/ordering.md.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <stdexcept>
#include <utility>

#include <tick/detail/basic_loop.hpp>
#include <tick/detail/source_picker.hpp>

namespace tick::detail {

template <class Variant, Parts P>
class BrowserTasks : public BasicLoop<Variant, P> {
  using Base = BasicLoop<Variant, P>;

 public:
  /// Throws std::invalid_argument for TaskSource::timer, whose tasks come from timers alone.
  template <Callback F>
  [[gnu::always_inline]] void queue_task(TaskSource source, F&& callback) {
    this->check_thread();
    if (source >= TaskSource::timer)
      throw std::invalid_argument("tick: use set_timeout for timers");
    queue_of(source).push(std::forward<F>(callback));
    queued_sources_ |= SourcePicker::bit(source);
    ++queued_tasks_;
  }

  template <Callback F>
  [[gnu::always_inline]] void post_message(F&& callback) {
    queue_task(TaskSource::message, std::forward<F>(callback));
  }

  /// Higher goes first, and equals take turns. The defaults run from 50 down to 0 in steps of 10.
  void set_priority(TaskSource source, int priority) noexcept {
    picker_.set_priority(source, priority);
  }

 protected:
  friend Base;
  friend TimerCalls<Variant, P>;
  using Base::clock_, Base::timers_, Base::wake_;
  using typename Base::StallTimer;

  static constexpr bool refreshes_timers = false;

  // B6
  static constexpr bool checkpoints_after_throw = true;
  static constexpr bool checkpoints_after_main_throws = true;
  void after_uncaught() {}

  explicit BrowserTasks(const LoopOptions& options) : Base(options) {}

  bool has_queued_tasks() const noexcept { return queued_sources_ != 0; }

  /// B1. Runs one task, or several of one source while `nothing_else_waits()`. False if none.
  template <std::predicate Alone>
  [[gnu::always_inline]] bool run_next_task(Alone nothing_else_waits) {
    const unsigned ready = ready_sources();
    if (ready == 0) return false;
    const TaskSource source = picker_.pick(ready, queued_tasks_);
    if (source == TaskSource::timer) {
      run_due_timers(nothing_else_waits);
      return true;
    }
    const unsigned bit = SourcePicker::bit(source);
    std::size_t streak = longest_streak;
    do {
      run_first_of(queue_of(source), bit);
    } while (queued_sources_ == bit && --streak != 0 && has_no_timers() && nothing_else_waits());
    return true;
  }

  [[gnu::always_inline]] unsigned ready_sources() {
    return queued_sources_ | (has_due_timer() ? SourcePicker::bit(TaskSource::timer) : 0);
  }

  [[gnu::always_inline]] void checkpoint() {
    if (rarely(needs_checkpoint())) drain();
  }
  [[gnu::always_inline]] bool needs_checkpoint() const noexcept { return !this->microtasks_idle(); }

  [[gnu::always_inline]] void clear_timer(TimerHandle handle) noexcept {
    TimerSlot* timer = timers_.find(handle);
    if (timer == nullptr) return;
    if (usually(timer->is(TimerSlot::linked))) timers_.unlink_and_drop(*timer, true);
    timers_.release(handle.slot, *timer);
  }

  [[gnu::always_inline]] void start_timer(SlotIndex timer, std::uint32_t delay,
                                          Instant start) noexcept {
    const Instant deadline = start + from_ms(delay);
    const SlotIndex list = timers_.open_list(delay, deadline, order_for(delay));
    wake_ = std::min(wake_, deadline);

    timers_.append(list, timer, timers_[timer], start);
  }

  template <Callback F>
  void queue_close(F&& callback) {
    queue_task(TaskSource::networking, std::forward<F>(callback));
  }

  template <Callback F>
  void queue_yield(F&& callback) {
    post_message(std::forward<F>(callback));
  }

  std::array<typename P::Queue, SourcePicker::sources - 1> queues_;
  std::size_t queued_tasks_ = 0;

 private:
  /// With nothing else to choose, this many tasks count as one turn.
  static constexpr std::size_t longest_streak = 64;

  auto& queue_of(TaskSource source) { return queues_[static_cast<std::size_t>(source)]; }

  [[gnu::always_inline]] void run_first_of(typename P::Queue& queue, unsigned bit) {
    --queued_tasks_;
    this->run_task([&] {
      const AtExit note_empty([&] {
        if (rarely(queue.empty())) queued_sources_ &= ~bit;
      });
      queue.run(1);
    });
  }

  [[gnu::noinline]] void drain() {
    StallTimer stall;
    this->run_microtasks(stall);
    // B6. Reports share the messages' queue, which keeps the two in the order queued.
    for (StateList& rejections = this->core().rejections; rejections.first() != nullptr;) {
      if ((rejections.first()->flags & State::handled) == 0) {
        post_message([this, promise = share<void>(*rejections.first())] {
          const State& state = Access::state(promise);
          if ((state.flags & State::handled) == 0) this->hand_to_rejection_handler(state.error);
        });
      }
      PromiseCore::release(this->core().unlist_rejection());
    }
  }

  /// B2. Of two equal deadlines, the longer delay was set first.
  std::uint64_t order_for(std::uint32_t delay) noexcept {
    return std::uint64_t{~delay} << 32 | ++last_list_;
  }

  [[gnu::always_inline]] bool has_no_timers() {
    this->catch_up();
    return usually(wake_ == never);
  }

  [[gnu::always_inline]] bool has_due_timer() {
    if (has_no_timers()) return false;
    if (wake_ > now_ && !this->wake_has_come(now_)) return false;
    return first_due_list() != no_slot;
  }

  /// A list's time may lag its first timer's deadline; it is put right when the list comes first.
  [[gnu::always_inline]] SlotIndex first_due_list() {
    for (;;) {
      const SlotIndex list = timers_.first_list();
      if (list == no_slot) return wake_ = never, no_slot;
      const TimerSlot& head = timers_[list];
      wake_ = timers_[head.next].time + from_ms(head.list.delay);
      if (wake_ == head.time) return wake_ <= now_ ? list : no_slot;
      timers_.move_list(list, wake_, order_for(head.list.delay));
    }
  }

  template <std::predicate Alone>
  [[gnu::noinline]] void run_due_timers(Alone nothing_else_waits) {
    const auto at_once = this->stop_deferring();
    std::size_t streak = longest_streak;
    for (SlotIndex list = first_due_list(); list != no_slot; list = first_due_list()) {
      run_first_timer(list);
      if (has_queued_tasks() || --streak == 0 || !nothing_else_waits()) return;
    }
  }

  [[gnu::always_inline]] void run_first_timer(SlotIndex list) {
    const SlotIndex index = timers_[list].next;
    const std::uint32_t delay = timers_[list].list.delay;
    TimerSlot& timer = timers_[index];
    if (timer.is(TimerSlot::repeats)) timers_.make_room();
    timers_.unlink_and_drop(timer, true);
    // The standard has the checkpoint come before an interval is queued again.
    const auto call = [&] {
      this->run_timer_callback(timer);
      checkpoint();
    };
    timers_.fire(index, timer, call, [&] {
      if (timer.is(TimerSlot::repeats))
        start_timer(index, Base::next_delay(timer, delay), clock_.stamp());
    });
    checkpoint();  // For what the closure's destructor has queued.
  }

  SourcePicker picker_;
  unsigned queued_sources_ = 0;
  std::uint32_t last_list_ = 0;
  Instant now_ = no_wait;  // The latest reading of the clock.
};

}  // namespace tick::detail
