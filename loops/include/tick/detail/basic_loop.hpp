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

#include <tick/clock.hpp>
#include <tick/delay.hpp>
#include <tick/detail/loop_state.hpp>
#include <tick/detail/microtasks.hpp>
#include <tick/detail/timer_journal.hpp>
#include <tick/remote.hpp>

namespace tick::detail {

template <TaskQueue QueueType, LoopClock ClockType, DelayPolicy DelayType, TaskInbox InboxType,
          LoopObserver ObserverType>
struct LoopParts {
  using Queue = QueueType;
  using Clock = ClockType;
  using Delay = DelayType;
  using Inbox = InboxType;
  using Observer = ObserverType;
};

template <class P>
concept Parts = std::same_as<P, LoopParts<typename P::Queue, typename P::Clock, typename P::Delay,
                                          typename P::Inbox, typename P::Observer>>;

/// A queue, or a wrapper around one.
template <class Q>
concept Droppable = TaskQueue<Q> || requires(Q& queue) {
  queue.drop_all();
};

/// `Variant` is the derived class, which is still incomplete here and so cannot be constrained.
template <class Variant, Parts P>
class BasicLoop : public LoopState {
 public:
  using Clock = typename P::Clock;
  using Remote = BasicRemote<typename P::Inbox>;

  template <Callback F>
  [[gnu::always_inline]] void queue_microtask(F&& callback) {
    check_thread();
    microtasks_.push(std::forward<F>(callback));
  }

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
    if (defers_timer_calls() && !TimerLists::owns_something(handle))
      return defer(Call::clear, handle, {});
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

  /// Fulfilled by a timeout.
  Promise<void> sleep(Milliseconds delay) {
    return promise_from([&](auto fulfil) { set_timeout(std::move(fulfil), delay); });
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
    if (reactor_.watches.remove(handle)) Reactor::close_descriptor(handle.fd);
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
    stats.loop_delay = stats.timers != 0 && wake_ < now ? now - wake_ : timer_lateness_;
    variant().count(stats);
    return stats;
  }

  /// Gives spare memory back now. The loop does so by itself a second after a burst, and when run()
  /// returns, unless it returned from another burst less than a second before.
  [[gnu::noinline]] void trim() {
    catch_up();
    for_each_store([](auto& store) { store.trim(); });
    trim_schedule_.reset();
    release_free_memory();
  }

  Clock& clock() noexcept { return clock_; }
  typename P::Observer& observer() noexcept { return observer_; }

 protected:
  template <PromiseValue, class...>
  friend class AsyncFunction;

  enum class Entry { skip, fresh, resumed };

  /// How many ticks or microtasks run between two looks at the stall timer.
  static constexpr std::size_t round_size = 256;

  explicit BasicLoop(const LoopOptions& options) : LoopState(options) {}

  /// For the variant's destructor. What it destroys may schedule more, so it goes on until done.
  void shut_down() noexcept {
    running_ = firing_timers_ = true;
    bind_to_this_thread();
    catch_up();
    for (bool found = true; found;) {
      found = drop_held();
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
      hand_to_uncaught_handler();
    }
    variant().after_uncaught();
    return false;
  }

  /// Runs a callback and the checkpoint after it.
  template <std::invocable F>
  [[gnu::always_inline]] void run_task(F&& code) {
    if (guarded(code) || Variant::checkpoints_after_throw) variant().checkpoint();
  }

  /// Applies the deferred timer calls. Anything that reads the timers comes after this.
  [[gnu::always_inline]] void catch_up() noexcept {
    if (rarely(!journal_.empty())) apply_journal();
  }

  /// While the result lives, timer calls take effect at once.
  auto begin_firing_timers() noexcept {
    firing_timers_ = true;
    return AtExit([this] { firing_timers_ = false; });
  }

  TimerSlot* find_timer(TimerHandle handle) noexcept {
    check_thread();
    catch_up();
    return timers_.find(handle);
  }

  [[gnu::always_inline]] void restart(TimerHandle handle) {
    check_thread();
    timers_.make_room();
    if (defers_timer_calls()) return defer(Call::refresh, handle, clock_.stamp());
    variant().refresh_timer(handle, clock_.stamp());
  }

  bool run_timer_callback(TimerSlot& timer) {
    if constexpr (P::Delay::counts_nesting) nesting_ = nesting_of(timer);
    const AtExit leave([&] {
      if constexpr (P::Delay::counts_nesting) nesting_ = 0;
    });
    return guarded([&] { timer.callback.kind->call(timer.callback.storage); });
  }

  /// The delay of an interval's next run, which is one level deeper.
  static std::uint32_t next_delay(TimerSlot& interval, std::uint32_t delay) {
    if constexpr (!P::Delay::counts_nesting) return delay;
    const unsigned nesting = nesting_of(interval);
    interval.tag = (interval.tag & ~std::uint64_t{TimerSlot::nesting}) | deeper_than(nesting);
    return P::Delay::apply(delay, nesting);
  }

  /// Whether this run may have to return before the work is done.
  bool may_pause() const noexcept { return once_ || stopping_ || run_limit_ != never; }

  bool has_microtasks() const noexcept { return !microtasks_.empty(); }
  bool microtasks_idle() const noexcept { return microtasks_.idle(); }

  [[gnu::always_inline]] void run_microtasks(StallTimer& stall) {
    while (!microtasks_.empty()) {
      watch_for_stall(stall);
      guarded([&] { microtasks_.run(round_size); });
    }
  }

  [[gnu::always_inline]] void watch_for_stall(StallTimer& stall) {
    if (watches_for_stalls()) [[unlikely]] {
      if (is_stalled(stall)) report_stall(stall, stats());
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
    if (Mailbox* mailbox = reactor_.mailbox()) deliver_posts(*mailbox);
  }

  /// Whether a timer may be due. Reads the real clock only when the cheap one says so.
  [[gnu::always_inline]] bool wake_has_come(Instant& now) {
    if (usually(wake_ == never) || usually(clock_.stamp() < wake_)) return false;
    now = clock_.now();
    if (now < wake_) return false;
    timer_lateness_ = now - wake_;
    return true;
  }

  // What co_await needs of its loop.
  template <PromiseValue T>
  static Promise<T>&& to_awaited(Promise<T>&& promise) {
    return std::move(promise);
  }
  [[gnu::always_inline]] bool continue_job(PromiseId job) { return microtasks_.continue_job(job); }

  Clock clock_;

 private:
  /// A remote's share of one turn, so that no producer starves timers or the other producers.
  static constexpr std::uint64_t posts_per_turn = 256;

  Variant& variant() noexcept { return static_cast<Variant&>(*this); }

  using Call = TimerJournal::Call;

  bool alive() noexcept {
    catch_up();
    return variant().alive();
  }

  bool defers_timer_calls() const noexcept { return timers_.outgrows_cache() && !firing_timers_; }

  [[gnu::always_inline]] void defer(Call call, TimerHandle handle, Instant time) noexcept {
    if (rarely(journal_.note(timers_, call, handle, time))) apply_journal();
  }

  [[gnu::noinline]] void apply_journal() noexcept {
    for (const auto& [timer, time, call] : journal_.take(timers_)) {
      if (call == Call::start) {
        variant().start_timer(timer.slot, timer.delay, time);
      } else if (call == Call::clear) {
        variant().clear_timer(timer);
      } else if constexpr (Variant::refreshes_timers) {
        variant().refresh_timer(timer, time);
      }
    }
  }

  static unsigned nesting_of(const TimerSlot& timer) {
    return (timer.tag & TimerSlot::nesting) >> TimerSlot::nesting_shift;
  }
  static std::uint64_t deeper_than(unsigned nesting) {
    return std::uint64_t{std::min(nesting + 1, 7U)} << TimerSlot::nesting_shift;
  }

  template <Callback F>
  [[gnu::always_inline]] TimerHandle set_timer(F&& callback, Milliseconds delay,
                                               std::uint64_t flags) {
    check_thread();
    if constexpr (P::Delay::counts_nesting) flags |= deeper_than(nesting_);
    const TimerHandle handle =
        timers_.create(std::forward<F>(callback), P::Delay::apply(delay.count(), nesting_),
                       flags | TimerSlot::referenced);
    const Instant start = clock_.stamp();
    if (defers_timer_calls()) {
      defer(Call::start, handle, start);
    } else {
      variant().start_timer(handle.slot, handle.delay, start);
    }
    return handle;
  }

  Promise<void> promise_from(auto schedule) {
    Resolver<void> resolver(core());
    Promise<void> promise = resolver.promise();
    schedule([done = std::move(resolver)] { done.resolve(); });
    return promise;
  }

  [[gnu::noinline]] bool drive(Instant limit, bool once, Task* main = nullptr) {
    begin_run();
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
    } catch (const Stopped&) {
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

  void deliver_posts(Mailbox& mailbox) {
    mailbox.update_lanes();
    std::size_t found = 0;
    bool had_backlog = false;
    for (const auto& shared : mailbox.lanes) {
      auto& lane = static_cast<LaneOf<typename P::Inbox>&>(*shared);
      had_backlog |= lane.taken != lane.known_posts;
      if (lane.taken == lane.known_posts) {
        const std::uint64_t word = lane.gate.read();
        lane.known_posts = word / Gate::one_post;
        found += lane.known_posts - lane.taken;
        if (lane.taken == lane.known_posts) {
          mailbox.saw_dropped |= (word & Gate::dropped) != 0;
          continue;
        }
      }
      const AtExit release([&] {
        if (lane.capacity != unbounded) lane.release_room();
      });
      const std::uint64_t end = std::min(lane.known_posts, lane.taken + posts_per_turn);

      while (lane.taken != end) {
        ++lane.taken;
        run_task([&] { lane.inbox.run_front(); });
      }
    }
    if (found != 0 || !had_backlog) reactor_.recent_posts = found;
    mailbox.update_lanes();
  }

  [[gnu::noinline]] void sleep_until(Instant deadline) {
    if (variant().needs_checkpoint()) {  // Queued by the destructor of a cleared closure.
      variant().checkpoint();
      return;
    }
    if constexpr (Clock::is_virtual) {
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
  TimerJournal journal_;
  TrimSchedule trim_schedule_;
  unsigned nesting_ = 0;
  bool once_ = false;
  bool firing_timers_ = false;
  bool between_turns_ = false;  // The last run returned with work left.
};

}  // namespace tick::detail
