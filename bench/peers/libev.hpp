#pragma once

#include <ev.h>

#include <bit>
#include <deque>
#include <functional>
#include <stdexcept>
#include <string>

#include "peers/locked_inbox.hpp"
#include "peers/slots.hpp"
#include "peers/socket_reader.hpp"
#include "workloads/subject.hpp"

namespace tickbench {

template <bool FreshClock = true>
class Libev {
 public:
  static constexpr Traits kTraits{
      .newest_first = true, .unordered_timers = true, .cached_clock = !FreshClock};

  Libev() {
    if (loop_ == nullptr) throw std::runtime_error("ev_loop_new failed");
  }
  Libev(const Libev&) = delete;
  Libev& operator=(const Libev&) = delete;
  ~Libev() {
    ev_signal_stop(loop_, &signal_);
    ev_loop_destroy(loop_);
  }

  void run() {
    running_ = true;
    if (needs_turns_) {
      ev_run(loop_, 0);
    } else {
      ev_invoke_pending(loop_);
    }
    running_ = false;
  }
  void turn() { ev_run(loop_, EVRUN_NOWAIT); }
  void stop() { ev_break(loop_, EVBREAK_ONE); }

  void reserve_tasks(std::size_t count, std::size_t bytes) {
    idles_.reserve(count, bytes, [](ev_idle* idle) { ev_idle_init(idle, nullptr); });
  }
  template <class F>
  [[gnu::always_inline]] ev_idle* next_tick(F&& task) {
    ev_idle* idle = idles_.store(std::forward<F>(task));
    idle->cb = [](struct ev_loop*, ev_idle* self, int) { Idles::run_and_destroy<F>(self); };
    ev_feed_event(loop_, idle, EV_CUSTOM);
    return idle;
  }
  [[gnu::always_inline]] void queue_microtask(auto task) { next_tick(task); }

  // An event fed from a callback would run in this turn, so there it takes an idle watcher.
  template <class F>
  [[gnu::always_inline]] ev_idle* set_immediate(F task) {
    needs_turns_ = true;
    if (!running_) return next_tick(task);
    ev_idle* idle = idles_.store(task);
    idle->cb = [](struct ev_loop* loop, ev_idle* self, int) {
      ev_idle_stop(loop, self);
      Idles::run_and_destroy<F>(self);
    };
    ev_idle_start(loop_, idle);
    return idle;
  }
  void clear(ev_idle* idle) { ev_idle_stop(loop_, idle); }

  void reserve_timers(std::size_t count) {
    needs_turns_ = true;
    timers_.reserve(count, Timers::timer_bytes, [](ev_timer* timer) { ev_init(timer, nullptr); });
  }
  template <class F>
  [[gnu::always_inline]] void start_timer(std::size_t number, F task, Milliseconds delay,
                                          Milliseconds repeat = {}) {
    ev_timer* timer = timers_.store_timer(number, task);
    timer->cb = on_timer<F>;
    timer->data = nullptr;
    ev_timer_set(timer, seconds(delay), seconds(repeat));
    if constexpr (FreshClock) ev_now_update(loop_);
    ev_timer_start(loop_, timer);
  }
  void start_interval(std::size_t number, auto task, Milliseconds period) {
    start_timer(number, task, period, period);
  }
  // The manual's "Be smart about timeouts", method 3: only note the new deadline, and set the timer
  // again when it fires at the old one.
  [[gnu::always_inline]] void restart_timer(std::size_t number, Milliseconds delay) {
    if constexpr (FreshClock) ev_now_update(loop_);
    timers_[number]->data = std::bit_cast<void*>(ev_now(loop_) + seconds(delay));
  }
  [[gnu::always_inline]] void stop_timer(std::size_t number) {
    ev_timer_stop(loop_, timers_[number]);
  }

  void on_data(int socket, auto on_bytes) {
    needs_turns_ = true;
    Reader& reader = readers_.emplace_back(Reader{socket, on_bytes});
    ev_io_init(&reader.handle, on_readable, socket, EV_READ);
    reader.handle.data = &reader;
    ev_io_start(loop_, &reader.handle);
  }

  void on_signal(int signal, auto task) {
    on_signal_ = task;
    signal_.cb = [](struct ev_loop*, ev_signal* self, int) {
      static_cast<Libev*>(self->data)->on_signal_();
    };
    signal_.data = this;
    ev_signal_set(&signal_, signal);
    ev_signal_start(loop_, &signal_);
  }

  typename LockedInbox<Libev>::Remote remote(std::size_t capacity = SIZE_MAX) {
    needs_turns_ = true;
    async_.cb = [](struct ev_loop*, ev_async* self, int) {
      static_cast<Libev*>(self->data)->inbox_.drain();
    };
    async_.data = this;
    ev_async_start(loop_, &async_);
    return {&inbox_, this, capacity};
  }
  void expect_flood() { inbox_.expect_flood(); }
  void wake() { ev_async_send(loop_, &async_); }

 private:
  using Idles = Slots<ev_idle>;
  using Timers = Slots<ev_timer>;
  using Reader = SocketReader<ev_io>;

  static ev_tstamp seconds(Milliseconds delay) { return static_cast<double>(delay.count()) * 1e-3; }

  static void on_readable(struct ev_loop*, ev_io* self, int) { Reader::read(self->data); }

  template <class F>
  static void on_timer(struct ev_loop* loop, ev_timer* timer, int) {
    if (timer->data != nullptr) {
      const auto deadline = std::bit_cast<ev_tstamp>(std::exchange(timer->data, nullptr));
      if (deadline > ev_now(loop)) {
        ev_timer_set(timer, deadline - ev_now(loop), 0);
        ev_timer_start(loop, timer);
        return;
      }
    }
    Timers::run_timer<F>(timer);
  }

  LockedInbox<Libev> inbox_;
  struct ev_loop* loop_ = ev_loop_new(unsigned{EVBACKEND_EPOLL} | unsigned{EVFLAG_NOENV});
  bool running_ = false;
  bool needs_turns_ = false;  // Fed events alone need no poll.
  Idles idles_;
  Timers timers_;
  std::deque<Reader> readers_;
  ev_async async_{};
  ev_signal signal_{};
  std::function<void()> on_signal_;
};

}  // namespace tickbench
