// The timer calls of every loop: dating them, counting their nesting, and passing them on to the
// variant's start_timer, clear_timer and refresh_timer, at once or through the journal.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include <tick/detail/loop_parts.hpp>
#include <tick/detail/loop_state.hpp>
#include <tick/detail/timer_journal.hpp>

namespace tick::detail {

/// `Variant` is the derived class, which is still incomplete here and so cannot be constrained.
template <class Variant, Parts P>
class TimerCalls : public LoopState {
 public:
  using Clock = typename P::Clock;

  template <Callback F>
  [[gnu::always_inline]] TimerHandle set_timeout(F&& callback, Milliseconds delay = {}) {
    return set_timer(std::forward<F>(callback), delay, 0);
  }

  template <Callback F>
  [[gnu::always_inline]] TimerHandle set_interval(F&& callback, Milliseconds delay = {}) {
    return set_timer(std::forward<F>(callback), delay, TimerSlot::repeats);
  }

  using LoopState::clear;

  /// Destroys the closure at once, unless it is running.
  [[gnu::always_inline]] void clear(TimerHandle handle) noexcept {
    check_thread();
    if (defers_calls() && !TimerLists::owns_something(handle)) {
      return defer(Call::clear, handle, {});
    }
    catch_up();
    variant().clear_timer(handle);
  }

  /// Keeps a timeout after it has run, until it is cleared, so that refresh() can revive it.
  /// In JavaScript the garbage collector decides this.
  void retain(TimerHandle handle) noexcept {
    if (TimerSlot* timer = find_timer(handle)) timer->tag |= TimerSlot::retained;
  }

  /// Whether the timer is waiting to run.
  bool pending(TimerHandle handle) noexcept {
    const TimerSlot* timer = find_timer(handle);
    return timer != nullptr && timer->is(TimerSlot::linked);
  }

  Clock& clock() noexcept { return clock_; }

 protected:
  explicit TimerCalls(const LoopOptions& options) : LoopState(options) {}

  Variant& variant() noexcept { return static_cast<Variant&>(*this); }

  /// Applies the deferred calls. Anything that reads the timers comes after this.
  [[gnu::always_inline]] void catch_up() noexcept {
    if (rarely(!journal_.empty())) finish_journal();
  }

  /// While the result lives, calls take effect at once.
  auto stop_deferring() noexcept {
    may_defer_ = false;
    return AtExit([this] { may_defer_ = true; });
  }

  TimerSlot* find_timer(TimerHandle handle) noexcept {
    check_thread();
    catch_up();
    return timers_.find(handle);
  }

  [[gnu::always_inline]] void restart(TimerHandle handle) {
    check_thread();
    timers_.make_room();
    if (defers_calls()) return defer(Call::refresh, handle, clock_.stamp());
    variant().refresh_timer(handle, clock_.stamp());
  }

  /// While the result lives, new timers are one level deeper than this one.
  auto nest_inside(const TimerSlot& timer) noexcept {
    if constexpr (P::Delay::counts_nesting) nesting_ = nesting_of(timer);
    return AtExit([&] {
      if constexpr (P::Delay::counts_nesting) nesting_ = 0;
    });
  }

  /// The delay of an interval's next run, which is one level deeper.
  static std::uint32_t next_delay(TimerSlot& interval, std::uint32_t delay) {
    if constexpr (!P::Delay::counts_nesting) return delay;
    const unsigned nesting = nesting_of(interval);
    interval.tag = (interval.tag & ~std::uint64_t{TimerSlot::nesting}) | deeper_than(nesting);
    return P::Delay::apply(delay, nesting);
  }

  /// Whether a timer may be due. Reads the real clock only when the cheap one says so.
  [[gnu::always_inline]] bool wake_has_come(Instant& now) {
    if (usually(wake_ == never) || usually(clock_.stamp() < wake_)) return false;
    now = clock_.now();
    if (now < wake_) return false;
    timer_lateness_ = now - wake_;
    return true;
  }

  Clock clock_;

 private:
  using Call = TimerJournal::Call;

  template <Callback F>
  [[gnu::always_inline]] TimerHandle set_timer(F&& callback, Milliseconds delay,
                                               std::uint64_t flags) {
    check_thread();
    if constexpr (P::Delay::counts_nesting) flags |= deeper_than(nesting_);
    const Instant start = clock_.stamp();
    const TimerHandle handle =
        timers_.create(std::forward<F>(callback), P::Delay::apply(delay.count(), nesting_),
                       flags | TimerSlot::referenced);

    // Adding to one of a few lists touches nothing cold, but must not overtake the journal.
    if (defers_calls() && (timers_.has_many_lists() || !journal_.empty())) {
      defer(Call::start, handle, start);
    } else {
      variant().start_timer(handle.slot, handle.delay, start);
    }
    return handle;
  }

  static unsigned nesting_of(const TimerSlot& timer) {
    return (timer.tag & TimerSlot::nesting) >> TimerSlot::nesting_shift;
  }
  static std::uint64_t deeper_than(unsigned nesting) {
    return std::uint64_t{std::min(nesting + 1, 7U)} << TimerSlot::nesting_shift;
  }

  bool defers_calls() const noexcept { return timers_.outgrows_cache() && may_defer_; }

  [[gnu::always_inline]] void defer(Call call, TimerHandle handle, Instant time) noexcept {
    if (rarely(journal_.note(timers_, call, handle, time))) advance_journal();
  }

  struct Apply {
    [[gnu::always_inline]] void operator()(const TimerJournal::Entry& entry) const noexcept {
      if (entry.call == Call::start) {
        loop.start_timer(entry.timer.slot, entry.timer.delay, entry.time);
      } else if (entry.call == Call::clear) {
        loop.clear_timer(entry.timer);
      } else if constexpr (Variant::refreshes_timers) {
        loop.refresh_timer(entry.timer, entry.time);
      }
    }
    Variant& loop;
  };
  [[gnu::noinline]] void advance_journal() noexcept { journal_.advance(timers_, Apply{variant()}); }
  [[gnu::noinline]] void finish_journal() noexcept { journal_.finish(timers_, Apply{variant()}); }

  unsigned nesting_ = 0;
  bool may_defer_ = true;
  TimerJournal journal_;
};

}  // namespace tick::detail
