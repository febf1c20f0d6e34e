// The calls of every loop that need its own parts. It has no state: each call forwards to one.
#pragma once

#include <algorithm>
#include <chrono>
#include <concepts>
#include <cstddef>
#include <optional>
#include <tuple>
#include <utility>

#include <tick/detail/core/checkpoint.hpp>
#include <tick/detail/core/loop_state.hpp>
#include <tick/detail/io/running_mark.hpp>
#include <tick/detail/promise/stoppable_sleep.hpp>
#include <tick/detail/timers/timers.hpp>
#include <tick/remote.hpp>

namespace tick::detail {

/// `Variant` is the derived class, which is incomplete here and so cannot be constrained. It has
/// the members `observer_`, `checkpoint_` and `timers_`, parts(), is_alive(), end_of_sleep(),
/// before_first_turn(pass), turn(pass) and `checkpoints_after_main_throws`. Its family adds
/// queue_close() and queue_yield().
template <class Variant, Choices P>
class LoopApi : public LoopState {
 public:
  using Clock = typename P::Clock;
  using Remote = BasicRemote<typename P::Inbox>;
  using LoopState::clear;

  template <Callback F>
  [[gnu::always_inline]] void queue_microtask(F&& callback) {
    own().checkpoint_.microtasks.push(as(CallbackKind::microtask, std::forward<F>(callback)));
  }

  /// Runs `callback` where unhandled rejections are reported: once this checkpoint, or the next,
  /// has no tick or job left.
  template <Callback F>
  void after_microtasks(F&& callback) {
    own().checkpoint_.at_end(as(CallbackKind::hook, std::forward<F>(callback)));
  }

  /// As every call that takes a node, it does nothing if the node is queued already.
  void queue_microtask(OwnedNode auto& node) {
    if (!node.queued()) queue_microtask(node.claim());
  }

  /// The delay is rounded up to whole milliseconds. One above `longest_delay` is std::out_of_range.
  template <Callback F>
  [[gnu::always_inline]] TimerHandle set_timeout(F&& callback, WholeMs delay = {}) {
    return own().timers_.set(as(CallbackKind::timer, std::forward<F>(callback)), delay, false);
  }

  template <Callback F>
  [[gnu::always_inline]] TimerHandle set_interval(F&& callback, WholeMs delay = {}) {
    return own().timers_.set(as(CallbackKind::timer, std::forward<F>(callback)), delay, true);
  }

  /// The delay that this loop's runtime makes of the number given to setTimeout.
  static Milliseconds js_delay(double ms) { return decltype(Variant::timers_)::js_delay(ms); }

  /// Destroys the closure at once, unless it is running.
  [[gnu::always_inline]] void clear(TimerHandle handle) noexcept { own().timers_.clear(handle); }

  /// Keeps a timeout after it has run, until it is cleared, so that refresh() can revive it.
  /// In JavaScript the garbage collector decides this.
  void retain(TimerHandle handle) noexcept { own().timers_.retain(handle); }

  /// Whether the timer is waiting to run.
  bool pending(TimerHandle handle) noexcept { return own().timers_.pending(handle); }

  /// Fulfilled by a timeout.
  Promise<void> sleep(Milliseconds delay) {
    return promise_from([&](auto fulfil) { set_timeout(std::move(fulfil), delay); });
  }

  /// Rejected with std::errc::operation_canceled once a stop is requested, from any thread.
  Promise<void> sleep(Milliseconds delay, std::stop_token stop) {
    return StoppableSleep<LoopApi>::start(*this, promises(), core_.reactor.cancellations(), delay,
                                          std::move(stop));
  }

  /// Settles as `promise` does, one job later, or is rejected with std::errc::timed_out once
  /// `limit` has passed. Whichever comes first, the other is let go of.
  template <PromiseValue T>
  Promise<T> with_timeout(const Promise<T>& promise, Milliseconds limit) {
    return TimeLimit<T, LoopApi>::start(*this, promises(), Access::state(promise), limit);
  }

  /// Fulfilled by an immediate, or on BrowserLoop by a message.
  Promise<void> yield() {
    return promise_from([&](auto fulfil) { variant().queue_yield(std::move(fulfil)); });
  }

  /// Clears the watch, closes its descriptor, and queues `callback` as a close callback.
  /// Does nothing at all for a stale handle.
  template <Callback F = void (*)()>
  void close(
      WatchHandle handle, F&& callback = [] {}) {
    if (!core().reactor.watches.contains(handle)) return;
    variant().queue_close(std::forward<F>(callback));
    core_.reactor.watches.close(handle);
  }

  /// At most `capacity` of its tasks wait at a time.
  Remote remote(std::size_t capacity = unbounded) {
    return Remote(core().reactor.open_mailbox(), std::max<std::size_t>(capacity, 1));
  }

  /// Runs until no work and no remote is left, or stop() is called.
  void run() { drive({}); }

  /// The same after calling `main` as the runtime would a script: a throw is an uncaught exception.
  template <std::invocable F>
  void run(F&& main) {
    Task script([&main] { static_cast<void>(main()); });
    drive({}, &script);
  }

  /// One turn, which sleeps only if nothing was ready. Returns whether work is left.
  bool run_once() { return drive({.one_turn = true}); }

  /// Turns until `time` has passed; at least one, so `run_for(0ms)` is a turn that never sleeps.
  /// Returns whether work is left.
  bool run_for(Milliseconds time) {
    if (!(time.count() > 0)) return drive({.end = no_wait, .one_turn = true});
    const auto bounded = std::min<Milliseconds>(time, never / 4);
    return drive({.end = clock().now() + std::chrono::ceil<Instant>(bounded)});
  }

  /// Whether the loop has work that run() would wait for, ticks and jobs apart.
  bool alive() { return own().is_alive(); }

  /// When the loop next needs a turn if nothing arrives, on its own clock. Empty for never.
  std::optional<Instant> next_deadline() {
    Variant& loop = own();
    if (loop.checkpoint_.is_needed() || core_.runner.is_interrupted() ||
        (loop.is_alive() && core_.reactor.needs_a_turn()))
      return clock().now();
    const Instant end = loop.is_alive() ? loop.end_of_sleep() : never;
    if (end == never) return std::nullopt;
    return end == no_wait ? clock().now() : std::min(end, loop.timers_.wake());
  }

  /// Starts, or starts anew, the figures in Stats::load; false ends them. They cost a reading of
  /// the clock each turn.
  void measure_load(bool wanted = true) {
    core().load = wanted ? std::make_unique<LoadMeter>(clock().now()) : nullptr;
    core_.runner.watch_turns();
  }

  /// Takes time in proportion to the ticks and microtasks that are pending.
  Stats stats() {
    Stats stats;
    std::apply([&](auto&... part) { (part.count(stats), ...); }, variant().parts());
    return stats;
  }

  /// Gives spare memory back now. The loop does so by itself a second after a burst, and when run()
  /// returns, unless it returned from another burst less than a second before.
  [[gnu::noinline]] void trim() {
    stores().trim();
    core_.trim_schedule.reset();
  }

  Clock& clock() noexcept { return variant().timers_.clock(); }
  typename P::Observer& observer() noexcept { return variant().observer_; }

 protected:
  explicit LoopApi(const LoopOptions& options) : LoopState(options) {
    core_.stalls.take_stats = [this](Stats& out) { out = stats(); };
  }

  /// The variant, for a call that only the loop's thread may make.
  [[gnu::always_inline]] Variant& own() noexcept {
    check_thread();
    return variant();
  }

  template <class F>
  [[gnu::always_inline]] decltype(auto) as(CallbackKind kind, F&& callback) {
    return observed(observer(), kind, std::forward<F>(callback));
  }

  /// For the variant's destructor, while every part still exists.
  void shut_down() noexcept {
    const RunningMark mark;
    core_.runner.refuse_runs();
    bind_to_this_thread();
    stores().drop_all();
  }

  /// The first half of a poll phase: looks for events, and sleeps until `deadline` if there are
  /// none.
  [[gnu::always_inline]] void wait_until(Instant deadline) {
    if (rarely(deadline != no_wait) && core_.runner.bound_sleep(deadline) != no_wait) {
      sleep_until(core_.runner.bound_sleep(deadline));
    } else if (core_.reactor.in_use()) {
      core_.reactor.poll();
    }
  }

  /// What a coroutine waits for when it is given this promise. A variant may differ.
  template <PromiseValue T>
  static Promise<T>&& to_await(Promise<T>&& promise) noexcept {
    return std::move(promise);
  }

 private:
  template <PromiseValue, class...>
  friend class AsyncFunction;

  /// The variant as the Runner sees it. clang flattens one level only, so each level asks.
  struct Turns {
    [[gnu::flatten]] bool is_alive() const { return loop.is_alive(); }
    Instant now() const { return loop.clock().now(); }
    void note_turn() const { loop.note_load(&LoadMeter::worked_until); }
    void before_first_turn(const auto& pass) const { loop.before_first_turn(pass); }
    [[gnu::always_inline, gnu::flatten]] void turn(const auto& pass) const { loop.turn(pass); }

    /// Cleared closures go before the loop ends, and their destructors may schedule more.
    [[gnu::always_inline]] bool has_work_left() const {
      while (!is_alive()) {
        if (!loop.stores().drop_cleared()) return false;
        loop.checkpoint_.run();
      }
      return true;
    }

    Variant& loop;
  };

  Variant& variant() noexcept { return static_cast<Variant&>(*this); }
  auto stores() noexcept { return Stores(variant().parts()); }

  template <PromiseValue T>
  [[gnu::always_inline]] decltype(auto) awaited(Promise<T>&& promise) {
    return variant().to_await(std::move(promise));
  }
  [[gnu::always_inline]] bool continue_job(PromiseId job) {
    return variant().checkpoint_.microtasks.continue_job(job);
  }

  Promise<void> promise_from(auto schedule) {
    Resolver<void> resolver(promises());
    Promise<void> promise = resolver.promise();
    schedule([done = std::move(resolver)] { done.resolve(); });
    return promise;
  }

  [[gnu::noinline, gnu::flatten]] bool drive(RunLimit limit, Task* main = nullptr) {
    auto& checkpoint = variant().checkpoint_;
    const auto run = core_.runner.begin_run(limit);
    const RunningMark mark;
    bind_to_this_thread();
    if (rarely(core_.load != nullptr)) core_.runner.watch_turns();
    note_load(&LoadMeter::resume_at);
    const AtExit leave([this] {
      note_load(&LoadMeter::worked_until);
      if (core_.reactor.is_exported()) core_.reactor.wait_outside();
    });
    if (core_.reactor.is_exported()) core_.reactor.come_back();
    try {
      if (checkpoint.is_needed()) checkpoint.note_work();
      if (main == nullptr || checkpoint.guarded(*main) || Variant::checkpoints_after_main_throws) {
        checkpoint.run();
      }
      core_.runner.take_turns(Turns{variant()}, observer(), checkpoint);
    } catch (const Runner::Stopped&) {
      return true;
    }
    const bool alive = variant().is_alive();
    // A loop that is driven a turn at a time may never sleep, so now and then it looks here.
    if (!alive || rarely(limit.one_turn && core_.runner.turns() % 16 == 0)) trim_if_due(alive);
    return alive;
  }

  [[gnu::always_inline]] void note_load(void (LoadMeter::*event)(Instant) noexcept) {
    if (rarely(core_.load != nullptr))
      out_of_line([=, this] { (*core_.load.*event)(clock().now()); });
  }

  [[gnu::noinline]] void trim_if_due(bool alive) {
    if (!has_memory_to_spare()) return;
    const Instant now = SteadyClock::now();
    TrimSchedule& schedule = core_.trim_schedule;
    if (alive ? schedule.due(now) <= now : schedule.due_on_return(now)) trim();
  }

  [[gnu::noinline]] void sleep_until(Instant deadline) {
    if (variant().checkpoint_.is_needed()) {  // Queued by the destructor of a cleared closure.
      variant().checkpoint_.run();
      return;
    }
    note_load(&LoadMeter::worked_until);
    const AtExit note_sleep([this] { note_load(&LoadMeter::slept_until); });
    Reactor& reactor = core_.reactor;
    if constexpr (Clock::is_virtual) {
      // Work on other threads takes no virtual time.
      if (deadline == never || reactor.has_work()) {
        reactor.wait(deadline > clock().now() ? never : no_wait);
      } else if (!reactor.poll()) {
        clock().advance(deadline - clock().now());
      }
    } else {
      if (has_memory_to_spare()) {
        const Instant now = SteadyClock::now();
        if (const Instant due = core_.trim_schedule.due(now); due < deadline) {
          if (due > now && reactor.wait(due)) return;
          trim();
        }
      }
      reactor.wait(deadline);
    }
  }

  [[gnu::noinline, gnu::flatten]] bool has_memory_to_spare() {
    const bool has_spare = stores().spare_bytes() > TrimSchedule::tolerated_bytes;
    if (!has_spare) core_.trim_schedule.reset();
    return has_spare;
  }
};

}  // namespace tick::detail
