#pragma once

#include <uv.h>

#include <deque>
#include <functional>
#include <stdexcept>

#include "peers/locked_inbox.hpp"
#include "peers/slots.hpp"
#include "peers/socket_reader.hpp"
#include "workloads/subject.hpp"

namespace tickbench {

template <bool FreshClock = true>
class Libuv {
 public:
  static constexpr Traits kTraits{
      .newest_first = true, .unordered_intervals = true, .cached_clock = !FreshClock};

  Libuv() {
    if (const int error = uv_loop_init(&loop_)) throw std::runtime_error(uv_strerror(error));
  }
  Libuv(const Libuv&) = delete;
  Libuv& operator=(const Libuv&) = delete;
  ~Libuv() {
    uv_walk(
        &loop_, [](uv_handle_t* handle, void*) { uv_close(handle, nullptr); }, nullptr);
    run();
    uv_loop_close(&loop_);
  }

  void run() { uv_run(&loop_, UV_RUN_DEFAULT); }
  void turn() { uv_run(&loop_, UV_RUN_NOWAIT); }
  void stop() { uv_stop(&loop_); }

  void reserve_tasks(std::size_t count, std::size_t bytes) {
    idles_.reserve(count, bytes, [this](uv_idle_t* idle) { uv_idle_init(&loop_, idle); });
  }
  template <class F>
  [[gnu::always_inline]] uv_idle_t* set_immediate(F&& task) {
    uv_idle_t* idle = idles_.store(std::forward<F>(task));
    uv_idle_start(idle, [](uv_idle_t* self) {
      uv_idle_stop(self);
      Slots<uv_idle_t>::run_and_destroy<F>(self);
    });
    return idle;
  }
  void clear(uv_idle_t* idle) { uv_idle_stop(idle); }
  [[gnu::always_inline]] void next_tick(auto&& task) {
    set_immediate(std::forward<decltype(task)>(task));
  }
  [[gnu::always_inline]] void queue_microtask(auto task) { set_immediate(task); }

  void reserve_timers(std::size_t count) {
    timers_.reserve(count, Timers::timer_bytes,
                    [this](uv_timer_t* timer) { uv_timer_init(&loop_, timer); });
  }
  template <class F>
  [[gnu::always_inline]] void start_timer(std::size_t number, F task, Milliseconds delay,
                                          Milliseconds repeat = {}) {
    uv_timer_start(timers_.store_timer(number, task), Timers::run_timer<F>, from_now(delay),
                   repeat.count());
  }
  void start_interval(std::size_t number, auto task, Milliseconds period) {
    start_timer(number, task, period, period);
  }
  [[gnu::always_inline]] void restart_timer(std::size_t number, Milliseconds delay) {
    uv_timer_start(timers_[number], timers_[number]->timer_cb, from_now(delay), 0);
  }
  [[gnu::always_inline]] void stop_timer(std::size_t number) { uv_timer_stop(timers_[number]); }

  void on_data(int socket, auto on_bytes) {
    Reader& reader = readers_.emplace_back(Reader{socket, on_bytes});
    uv_poll_init_socket(&loop_, &reader.handle, socket);
    reader.handle.data = &reader;
    uv_poll_start(&reader.handle, UV_READABLE,
                  [](uv_poll_t* self, int, int) { Reader::read(self->data); });
  }

  void on_signal(int signal, auto task) {
    on_signal_ = task;
    uv_signal_init(&loop_, &signal_);
    signal_.data = this;
    uv_signal_start(
        &signal_, [](uv_signal_t* self, int) { static_cast<Libuv*>(self->data)->on_signal_(); },
        signal);
  }
  int poll_descriptor() { return uv_backend_fd(&loop_); }
  int poll_timeout_ms() { return uv_backend_timeout(&loop_); }

  typename LockedInbox<Libuv>::Remote remote(std::size_t capacity = SIZE_MAX) {
    if (async_.data == nullptr) {
      uv_async_init(&loop_, &async_,
                    [](uv_async_t* self) { static_cast<Libuv*>(self->data)->inbox_.drain(); });
      async_.data = this;
    }
    return {&inbox_, this, capacity};
  }
  void expect_flood() { inbox_.expect_flood(); }
  void wake() { uv_async_send(&async_); }

 private:
  using Timers = Slots<uv_timer_t>;
  using Reader = SocketReader<uv_poll_t>;

  // The loop's clock is cached and cut to milliseconds. Never firing early takes a fresh reading
  // and one millisecond more.
  std::uint64_t from_now(Milliseconds delay) {
    if constexpr (FreshClock) uv_update_time(&loop_);
    return delay.count() + (FreshClock ? 1 : 0);
  }

  LockedInbox<Libuv> inbox_;
  uv_loop_t loop_{};
  Slots<uv_idle_t> idles_;
  Timers timers_;
  std::deque<Reader> readers_;
  uv_async_t async_{};
  uv_signal_t signal_{};
  std::function<void()> on_signal_;
};

}  // namespace tickbench
