// The event loop of the HTML standard. Rule names such as B4 are those of docs/ordering.md.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <utility>

#include <tick/detail/batches.hpp>
#include <tick/detail/browser_tasks.hpp>
#include <tick/detail/mutation_observers.hpp>
#include <tick/ring_queue.hpp>

namespace tick {

struct IdleDeadline {
  Instant end;  // When the idle period ends, on the loop's clock.
  bool did_timeout;
};

/// Threads: one; use remote() from others.
/// Errors: see on_uncaught_exception(). A call that throws std::bad_alloc has changed nothing.
template <TaskQueue Queue = RingQueue, LoopClock Clock = SteadyClock, DelayPolicy Delay = HtmlDelay,
          TaskInbox Inbox = LaneInbox, LoopObserver Observer = NoObserver>
class BrowserLoop
    : public detail::BrowserTasks<BrowserLoop<Queue, Clock, Delay, Inbox, Observer>,
                                  detail::LoopParts<Queue, Clock, Delay, Inbox, Observer>> {
  using Parts = detail::LoopParts<Queue, Clock, Delay, Inbox, Observer>;
  using Base = detail::BrowserTasks<BrowserLoop, Parts>;

 public:
  using Base::clear;

  BrowserLoop() : BrowserLoop(LoopOptions{}) {}
  explicit BrowserLoop(const LoopOptions& options) : Base(options) {}
  ~BrowserLoop() { this->shut_down(); }

  /// 60 at first. 0 turns rendering off, as in a worker: frame callbacks then wait, without keeping
  /// the loop alive. Throws std::invalid_argument unless it is 0 or from 0.001 to 1,000,000.
  void set_frame_rate(double per_second) {
    if (per_second != 0 && !(per_second >= 1e-3 && per_second <= 1e6)) {
      throw std::invalid_argument("tick: a frame rate is 0, or from 0.001 to 1,000,000");
    }
    frame_interval_ = Instant(per_second == 0 ? 0 : static_cast<Instant::rep>(1e9 / per_second));
    next_frame_ = frames_.size() != 0 ? frame_after(clock_.now()) : detail::never;
  }

  /// `callback` may take the frame's time, as an Instant.
  template <class F>
  requires Callback<F> || Callback<F, Instant> FrameHandle request_animation_frame(F&& callback) {
    this->check_thread();
    const FrameHandle handle{frames_.push(
        [this, call = std::forward<F>(callback)]() mutable { call_with(call, frame_time_); })};
    if (next_frame_ == detail::never) next_frame_ = frame_after(clock_.now());
    return handle;
  }

  void cancel_animation_frame(FrameHandle handle) { clear(handle); }
  void clear(FrameHandle handle) {
    this->check_thread();
    frames_.clear(handle.id);
  }

  /// Runs `callback`, which may take an IdleDeadline, when no task is ready; or as a timer task
  /// once a `timeout` above 0 has passed.
  template <class F>
  requires Callback<F> || Callback<F, IdleDeadline> IdleHandle
  request_idle_callback(F&& callback, Milliseconds timeout = {}) {
    this->check_thread();
    struct Request {
      std::decay_t<F> call;
      IdleHandle handle;
    };
    const auto request = std::make_shared<Request>(Request{std::forward<F>(callback), {}});
    const auto run = [this, request](bool did_timeout) {
      clear(request->handle);
      call_with(request->call, IdleDeadline{did_timeout ? clock_.now() : idle_end_, did_timeout});
    };
    try {
      if (timeout.count() > 0)
        request->handle.timeout = this->set_timeout([run] { run(true); }, timeout);
      request->handle.id = idle_callbacks_.push([run] { run(false); });
    } catch (...) {
      clear(request->handle.timeout);
      throw;
    }
    return request->handle;
  }

  void cancel_idle_callback(IdleHandle handle) { clear(handle); }
  void clear(IdleHandle handle) {
    idle_callbacks_.clear(handle.id);
    clear(handle.timeout);
  }

  /// A MutationObserver: `callback` runs once in the next delivery after any number of mutate().
  template <Callback F>
  MutationHandle observe_mutations(F&& callback) {
    this->check_thread();
    return observers_.add(std::forward<F>(callback));
  }

  void mutate(MutationHandle handle) {  // B5
    this->check_thread();
    observers_.mutate(handle, [this] { this->queue_microtask([this] { notify_observers(); }); });
  }

  void clear(MutationHandle handle) noexcept {
    this->check_thread();
    observers_.remove(handle);
  }

 private:
  friend Base;
  friend detail::TimerCalls<BrowserLoop, Parts>;
  friend detail::BasicLoop<BrowserLoop, Parts>;
  using Base::clock_, Base::wake_;
  using typename Base::Entry;

  static constexpr std::chrono::milliseconds longest_idle_period{50};

  [[gnu::always_inline]] bool alive() const noexcept {
    return this->has_queued_tasks() || this->timers_.has_referenced() || this->reactor_.active() ||
           wants_frame() || idle_callbacks_.size() != 0;
  }

  void before_first_turn() {}

  [[gnu::always_inline]] void turn() {
    poll();
    const bool ran_task = run_task();
    if (next_frame_ != detail::never || this->interrupted_ == Phase::render) render();
    if (!ran_task && (idle_callbacks_.holds_tasks() || this->interrupted_ == Phase::idle)) idle();
  }

  [[gnu::always_inline]] void poll() {
    const Entry entry = this->enter(Phase::poll);
    if (entry == Entry::skip) return;
    if (entry == Entry::fresh) {
      this->wait_for_events(this->ready_sources() != 0 || !alive() ? detail::no_wait
                                                                   : next_event());
    }
    this->deliver_events();
  }

  Instant next_event() const noexcept {
    const Instant event = std::min(wake_, wants_frame() ? next_frame_ : detail::never);
    return idle_callbacks_.size() != 0 ? std::min(event, idle_end_) : event;
  }

  [[gnu::always_inline]] bool run_task() {
    if (this->enter(Phase::task) == Entry::skip) return false;
    return this->run_next_task([&] {
      return next_frame_ == detail::never && !this->reactor_.active() && !this->may_pause();
    });
  }

  bool wants_frame() const noexcept { return next_frame_ != detail::never && frames_.size() != 0; }

  Instant frame_after(Instant time) const noexcept {
    if (frame_interval_ == Instant{}) return detail::never;
    return time + frame_interval_ - (time - first_frame_) % frame_interval_;
  }

  [[gnu::noinline]] void render() {  // B4
    if (this->interrupted_ != Phase::render && clock_.stamp() < next_frame_) return;
    const Entry entry = this->enter(Phase::render);
    if (entry == Entry::skip) return;
    if (entry == Entry::fresh) {
      frame_time_ = std::max(clock_.now(), std::exchange(next_frame_, detail::never));
      frames_.start_batch();
    }
    while (frames_.has_next()) Base::run_task([&] { frames_.run_next(); });
  }

  /// A period lasts until the next timer or frame, 50 ms at most. Callbacks asked for during one
  /// wait for the next.
  [[gnu::noinline]] void idle() {
    if (this->enter(Phase::idle) == Entry::skip) return;
    if (const Instant now = clock_.now(); now >= idle_end_) {
      idle_end_ = std::min({now + longest_idle_period, wake_, next_frame_});
      idle_callbacks_.start_batch();
    }
    while (idle_callbacks_.has_next()) {
      if (this->ready_sources() != 0 || clock_.now() >= idle_end_) {
        idle_end_ = {};
        return;
      }
      Base::run_task([&] { idle_callbacks_.run_next(); });
    }
  }

  /// A throw must not cost the other observers their call. Where no handler takes it at once, it
  /// leaves from a microtask of its own.
  void notify_observers() {
    for (std::size_t left = observers_.begin_delivery(); left > 0; --left) {
      try {
        this->guarded([&] { observers_.notify_next(); });
      } catch (...) {
        this->queue_microtask(
            [error = std::current_exception()] { std::rethrow_exception(error); });
      }
    }
  }

  template <class F, class Argument>
  static void call_with(F& callback, const Argument& argument) {
    if constexpr (std::invocable<F&, Argument>) {
      callback(Argument(argument));
    } else {
      callback();
    }
  }

  void for_each_queue(auto visit) {
    for (Queue& queue : this->queues_) visit(queue);
    visit(frames_);
    visit(idle_callbacks_);
  }

  bool drop_cleared() { return frames_.drop_cleared() || idle_callbacks_.drop_cleared(); }

  bool drop_hooks() noexcept { return observers_.drop_all(); }

  void count(Stats& stats) const {
    stats.tasks = this->queued_tasks_ + frames_.size() + idle_callbacks_.size();
  }

  detail::Batches<Queue> frames_;
  detail::Batches<Queue> idle_callbacks_;
  detail::MutationObservers observers_;
  Instant frame_interval_{std::nano::den / 60};
  Instant first_frame_ = clock_.now();
  Instant next_frame_ = detail::never;  // Set while a frame has been asked for.
  Instant frame_time_{};
  Instant idle_end_{};
};

}  // namespace tick
