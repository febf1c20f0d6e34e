// What every loop variant shares: running and stopping, microtasks, polling and sleeping.
//
// A variant derives from this and supplies its order and policy:
//   order:        alive, before_first_turn, turn, checkpoint, needs_checkpoint
//   throws:       after_uncaught, checkpoints_after_throw, checkpoints_after_main_throws
//   scheduling:   start_timer, clear_timer, refresh_timer (optional), queue_close, queue_yield
//   housekeeping: for_each_queue, drop_cleared, drop_hooks, count
#pragma once

#include <algorithm>
#include <chrono>
#include <concepts>
#include <cstddef>
#include <utility>

#include <tick/detail/microtasks.hpp>
#include <tick/detail/timer_calls.hpp>
#include <tick/detail/trim_schedule.hpp>
#include <tick/remote.hpp>

namespace tick::detail {

/// A queue, or a wrapper around one.
template <class Q>
concept Droppable = TaskQueue<Q> || requires(Q& queue) {
  queue.drop_all();
};

template <class Variant, Parts P>
class BasicLoop : public TimerCalls<Variant, P> {
  using Base = TimerCalls<Variant, P>;

 public:
  using Remote = BasicRemote<typename P::Inbox>;

  template <Callback F>
  [[gnu::always_inline]] void queue_microtask(F&& callback) {
    check_thread();
    microtasks_.push(std::forward<F>(callback));
  }

  /// Fulfilled by a timeout.
  Promise<void> sleep(Milliseconds delay) {
    return promise_from([&](auto fulfil) { this->set_timeout(std::move(fulfil), delay); });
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
    if (!reactor_.watches.contains(handle)) return;
    variant().queue_close(std::forward<F>(callback));
    reactor_.watches.close(handle);
  }

  /// At most `capacity` of its tasks wait at a time.
  Remote remote(std::size_t capacity = unbounded) {
    check_thread();
    return Remote(reactor_.open_mailbox(), std::max<std::size_t>(capacity, 1));
  }

  /// Runs until no work and no remote is left, or stop() is called.
  void run() { drive(never, false); }

  /// The same after calling `main` as the runtime would a script: a throw is an uncaught exception.
  template <std::invocable F>
  void run(F&& main) {
    Task script([&main] { static_cast<void>(main()); });
    drive(never, false, &script);
  }

  /// One turn, which sleeps if nothing is ready. Returns whether work is left.
  bool run_once() { return drive(never, true); }

  /// Turns until `time` has passed; at least one, so `run_for(0ms)` is a turn that never sleeps.
  /// Returns whether work is left.
  bool run_for(Milliseconds time) {
    const Milliseconds bounded =
        time.count() > 0 ? std::min<Milliseconds>(time, never / 4) : Instant{};
    return drive(clock_.now() + std::chrono::ceil<Instant>(bounded), false);
  }

  /// Takes time in proportion to the work that is pending.
  Stats stats() {
    catch_up();
    Stats stats{.turns = turns_, .microtasks = microtasks_.size(), .timers = timers_.size()};
    const Instant now = clock_.now();
    stats.loop_delay = stats.timers != 0 && wake_ < now ? now - wake_ : this->timer_lateness_;
    variant().count(stats);
    return stats;
  }

  /// Gives spare memory back now. The loop does so by itself a second after a burst, and when run()
  /// returns, unless it returned from another burst less than a second before.
  [[gnu::noinline]] void trim() {
    catch_up();
    for_each_store([](auto& store) { store.trim(); });
    trim_schedule_.reset();
  }

  typename P::Observer& observer() noexcept { return observer_; }

 protected:
  template <PromiseValue, class...>
  friend class AsyncFunction;
  using Base::catch_up, Base::check_thread, Base::core, Base::variant;
  using Base::clock_, Base::reactor_, Base::timers_, Base::wake_;
  using typename Base::StallTimer;

  enum class Entry { skip, fresh, resumed };

  /// How many ticks or microtasks run between two looks at the stall timer.
  static constexpr std::size_t round_size = 256;

  explicit BasicLoop(const LoopOptions& options) : Base(options) {}

  /// For the variant's destructor. What it destroys may schedule more, so it goes on until done.
  void shut_down() noexcept {
    const RunningMark mark;
    running_ = true;
    this->bind_to_this_thread();
    const auto at_once = this->stop_deferring();
    catch_up();
    for (bool found = true; found;) {
      found = this->drop_held();
      found |= microtasks_.drop_all();
      found |= variant().drop_hooks();
      variant().for_each_queue([&]<Droppable Q>(Q& queue) {
        if constexpr (TaskQueue<Q>) {
          found |= drop_all(queue);
        } else {
          found |= queue.drop_all();
        }
      });
    }
  }

  /// Begins a phase. After an exception left run(), the turn skips ahead to where that happened.
  [[gnu::always_inline]] Entry enter(Phase phase) {
    catch_up();
    Entry entry = Entry::fresh;
    if (interrupted_ != Phase::main) [[unlikely]] {
      if (interrupted_ != phase) return Entry::skip;
      interrupted_ = Phase::main;
      entry = Entry::resumed;
    }
    observer_.on_phase(phase_ = phase);
    return entry;
  }

  /// Runs user code. Returns false if it threw and the handler took the exception.
  template <std::invocable F>
  [[gnu::always_inline]] bool guarded(F&& code) {
    try {
      code();
      return true;
    } catch (...) {
      this->hand_to_uncaught_handler();
    }
    variant().after_uncaught();
    return false;
  }

  /// Runs a callback and the checkpoint after it.
  template <std::invocable F>
  [[gnu::always_inline]] void run_task(F&& code) {
    if (guarded(code) || Variant::checkpoints_after_throw) variant().checkpoint();
  }

  bool run_timer_callback(TimerSlot& timer) {
    const auto nested = this->nest_inside(timer);
    return guarded([&] { timer.callback.kind->call(timer.callback.storage); });
  }

  /// Whether this run may have to return before the work is done.
  bool may_pause() const noexcept { return once_ || stopping_ || run_limit_ != never; }

  /// Whether nothing can arrive, and nobody needs to see this turn end and the next begin.
  [[gnu::always_inline]] bool may_skip_poll() {
    if (!std::same_as<typename P::Observer, NoObserver> || reactor_.active()) return false;
    catch_up();
    return usually(!may_pause()) && usually(interrupted_ == Phase::main);
  }

  bool has_microtasks() const noexcept { return !microtasks_.empty(); }
  bool microtasks_idle() const noexcept { return microtasks_.idle(); }

  [[gnu::always_inline]] void run_microtasks(StallTimer& stall) {
    while (!microtasks_.empty()) {
      watch_for_stall(stall);
      guarded([&] { microtasks_.run(round_size); });
    }
  }

  [[gnu::always_inline]] void watch_for_stall(StallTimer& stall) {
    if (this->watches_for_stalls()) [[unlikely]] {
      if (this->is_stalled(stall)) this->report_stall(stall, stats());
    }
  }

  /// The first half of a poll phase: sleeps until `deadline` unless something arrives.
  [[gnu::always_inline]] void wait_for_events(Instant deadline) {
    if (rarely(deadline != no_wait) && !stopping_) {
      sleep_until(std::min(deadline, run_limit_));
    } else if (rarely(reactor_.active())) {
      reactor_.poll();
    }
  }

  /// The second half: finished work, ready descriptors, then posts, each with a checkpoint.
  [[gnu::always_inline]] void deliver_events() {
    if (rarely(reactor_.active())) deliver_arrivals();
  }

  [[gnu::noinline]] void deliver_arrivals() {
    while (reactor_.has_finished()) run_task([&] { reactor_.finish_next(); });
    while (reactor_.watches.has_ready()) run_task([&] { reactor_.watches.deliver_next(); });
    if (Mailbox* mailbox = reactor_.mailbox()) {
      mailbox->deliver<typename P::Inbox>([&](auto post) { run_task(post); });
    }
  }

  // What co_await needs of its loop.
  static constexpr bool awaits_through_a_promise = false;

  [[gnu::always_inline]] bool continue_job(PromiseId job, bool skips_others) {
    return microtasks_.continue_job(job, skips_others);
  }

  std::uint64_t turns_ = 0;
  Phase interrupted_ = Phase::main;  // Where an exception left the last run, until it is resumed.

 private:
  using Base::phase_, Base::running_, Base::stopping_;

  [[gnu::always_inline]] bool alive() noexcept {
    catch_up();
    return variant().alive();
  }

  Promise<void> promise_from(auto schedule) {
    Resolver<void> resolver(core());
    Promise<void> promise = resolver.promise();
    schedule([done = std::move(resolver)] { done.resolve(); });
    return promise;
  }

  [[gnu::noinline]] bool drive(Instant limit, bool once, Task* main = nullptr) {
    this->begin_run();
    const RunningMark mark;
    run_limit_ = limit;
    once_ = once;
    const AtExit end_run([this] {
      if (phase_ != Phase::main) interrupted_ = phase_;
      phase_ = Phase::main;
      running_ = stopping_ = false;
    });
    try {
      if (main == nullptr || guarded(*main) || Variant::checkpoints_after_main_throws) {
        variant().checkpoint();
      }
      take_turns();
    } catch (const typename Base::Stopped&) {
      return true;
    }
    if (alive()) return true;
    if (has_memory_to_spare() && trim_schedule_.due_on_return(SteadyClock::now())) trim();
    return false;
  }

  void take_turns() {
    for (bool pause = false; interrupted_ != Phase::main || has_work_left();) {
      if (pause) return;
      if (!std::exchange(between_turns_, true)) variant().before_first_turn();
      do {
        ++turns_;
        observer_.on_turn();
        variant().turn();
        pause = rarely(may_pause()) && (once_ || stopping_ || clock_.now() >= run_limit_);
      } while (!pause && alive());
      phase_ = Phase::main;
      if (alive()) return;
      between_turns_ = false;
      variant().checkpoint();
    }
  }

  /// Cleared closures go before the loop ends, and their destructors may schedule more.
  bool has_work_left() {
    while (!alive()) {
      if (!variant().drop_cleared()) return false;
      variant().checkpoint();
    }
    return true;
  }

  [[gnu::noinline]] void sleep_until(Instant deadline) {
    if (variant().needs_checkpoint()) {  // Queued by the destructor of a cleared closure.
      variant().checkpoint();
      return;
    }
    if constexpr (P::Clock::is_virtual) {
      // Work on other threads takes no virtual time.
      if (deadline == never || reactor_.has_work()) {
        reactor_.wait(deadline > clock_.now() ? never : no_wait);
      } else if (!reactor_.poll()) {
        clock_.advance(deadline - clock_.now());
      }
    } else {
      if (has_memory_to_spare()) {
        const Instant now = SteadyClock::now();
        if (const Instant due = trim_schedule_.due(now); due < deadline) {
          if (due > now && reactor_.wait(due)) return;
          trim();
        }
      }
      reactor_.wait(deadline);
    }
  }

  void for_each_store(auto visit) {
    visit(microtasks_);
    visit(timers_);
    visit(core());
    visit(core().helpers);
    if (Mailbox* mailbox = reactor_.mailbox()) visit(*mailbox);
    variant().for_each_queue(visit);
  }

  bool has_memory_to_spare() {
    std::size_t bytes = 0;
    for_each_store([&](const auto& store) { bytes += store.spare_bytes(); });
    if (bytes <= TrimSchedule::tolerated_bytes) trim_schedule_.reset();
    return bytes > TrimSchedule::tolerated_bytes;
  }

  [[no_unique_address]] typename P::Observer observer_;
  Microtasks<typename P::Queue, typename P::Observer> microtasks_{core(), observer_};
  TrimSchedule trim_schedule_;
  Instant run_limit_ = never;
  bool once_ = false;
  bool between_turns_ = false;  // The last run returned with work left.
};

}  // namespace tick::detail
