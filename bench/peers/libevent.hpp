#pragma once

#include <event2/event.h>
#include <event2/event_struct.h>
#include <event2/thread.h>

#include <deque>
#include <stdexcept>
#include <utility>
#include <vector>

#include "peers/locked_inbox.hpp"
#include "peers/slots.hpp"
#include "peers/socket_reader.hpp"
#include "workloads/subject.hpp"

namespace tickbench {

/// The cheapest turn: a coarse, cached clock, and no locks.
inline constexpr int plain_base = EVENT_BASE_FLAG_NOLOCK;
/// What timers need if they are never to fire early.
inline constexpr int precise_base =
    plain_base | EVENT_BASE_FLAG_PRECISE_TIMER | EVENT_BASE_FLAG_NO_CACHE_TIME;
inline constexpr int locking_base = 0;

template <int Flags = precise_base>
class Libevent {
 public:
  static constexpr Traits kTraits{.unordered_intervals = true,
                                  .cached_clock = Flags != precise_base};

  Libevent() {
    if constexpr (Flags == locking_base) [[maybe_unused]]
      static const int once = evthread_use_pthreads();
    event_config* config = event_config_new();
    event_config_set_flag(config, Flags | EVENT_BASE_FLAG_IGNORE_ENV);
    base_ = event_base_new_with_config(config);
    event_config_free(config);
    if (base_ == nullptr) throw std::runtime_error("event_base_new_with_config failed");
  }
  Libevent(const Libevent&) = delete;
  Libevent& operator=(const Libevent&) = delete;
  ~Libevent() { event_base_free(base_); }

  void run() {
    running_ = true;
    event_base_loop(base_, has_remotes_ ? EVLOOP_NO_EXIT_ON_EMPTY : 0);
    running_ = false;
  }
  void turn() { event_base_loop(base_, EVLOOP_ONCE | EVLOOP_NONBLOCK); }
  void stop() { event_base_loopbreak(base_); }

  void reserve_tasks(std::size_t count, std::size_t bytes) { reserve(tasks_, count, bytes); }
  [[gnu::always_inline]] void next_tick(auto&& task) {
    event_active(store_task(std::forward<decltype(task)>(task)), EV_TIMEOUT, 0);
  }
  [[gnu::always_inline]] void queue_microtask(auto task) { next_tick(task); }

  // An event activated from a callback would run in this turn, so there it takes a zero timeout.
  [[gnu::always_inline]] event* set_immediate(auto task) {
    constexpr timeval now{};
    event* handle = store_task(task);
    if (running_) {
      event_add(handle, &now);
    } else {
      event_active(handle, EV_TIMEOUT, 0);
    }
    return handle;
  }
  void clear(event* handle) { event_del(handle); }

  void reserve_timers(std::size_t count) { reserve(timers_, count, Events::timer_bytes); }
  // A "common timeout" keeps the timers of one delay in a list instead of the heap.
  void expect_delay(Milliseconds delay) {
    const timeval plain = to_timeval(delay);
    common_timeouts_.emplace_back(delay, *event_base_init_common_timeout(base_, &plain));
  }
  template <class F>
  [[gnu::always_inline]] void start_timer(std::size_t number, F task, Milliseconds delay) {
    set_callback(timers_.store_timer(number, task), on_timer<F>);
    restart_timer(number, delay);
  }
  template <class F>
  void start_interval(std::size_t number, F task, Milliseconds period) {
    event* timer = timers_.store_timer(number, task);
    event_assign(timer, base_, -1, EV_PERSIST, on_timer<F>, timer);
    restart_timer(number, period);
  }
  [[gnu::always_inline]] void restart_timer(std::size_t number, Milliseconds delay) {
    const timeval timeout = to_timeval(delay);
    event_add(timers_[number], &timeout);
  }
  [[gnu::always_inline]] void stop_timer(std::size_t number) { event_del(timers_[number]); }

  void on_data(int socket, auto on_bytes) {
    Reader& reader = readers_.emplace_back(Reader{socket, on_bytes});
    const auto on_readable = [](int, short, void* self) { Reader::read(self); };
    event_assign(&reader.handle, base_, socket, EV_READ | EV_PERSIST, on_readable, &reader);
    event_add(&reader.handle, nullptr);
  }

  typename LockedInbox<Libevent>::Remote remote(std::size_t capacity = SIZE_MAX) requires(
      Flags == locking_base) {
    const auto on_wake = [](int, short, void* self) {
      static_cast<Libevent*>(self)->inbox_.drain();
    };
    if (!std::exchange(has_remotes_, true)) event_assign(&wake_, base_, -1, 0, on_wake, this);
    return {&inbox_, this, capacity};
  }
  void expect_flood() { inbox_.expect_flood(); }
  void wake() { event_active(&wake_, EV_READ, 0); }

 private:
  using Events = Slots<event>;
  using Reader = SocketReader<event>;

  void reserve(Events& events, std::size_t count, std::size_t bytes) {
    events.reserve(count, bytes,
                   [this](event* handle) { event_assign(handle, base_, -1, 0, nullptr, handle); });
  }

  // As cheap as an event that was assigned its callback beforehand; event_assign here is not.
  static event* set_callback(event* handle, event_callback_fn callback) {
    handle->ev_evcallback.evcb_cb_union.evcb_callback = callback;
    return handle;
  }

  template <class F>
  [[gnu::always_inline]] event* store_task(F&& task) {
    return set_callback(tasks_.store(std::forward<F>(task)), [](int, short, void* self) {
      Events::run_and_destroy<F>(static_cast<event*>(self));
    });
  }

  template <class F>
  static void on_timer(int, short, void* self) {
    Events::run_timer<F>(static_cast<event*>(self));
  }

  timeval to_timeval(Milliseconds delay) const {
    for (const auto& [common_delay, timeout] : common_timeouts_) {
      if (common_delay == delay) return timeout;
    }
    // The clock is cut to microseconds, so never firing early takes one more.
    constexpr int round_up = Flags == precise_base ? 1 : 0;
    return {.tv_sec = delay.count() / 1000, .tv_usec = delay.count() % 1000 * 1000 + round_up};
  }

  LockedInbox<Libevent> inbox_;
  event_base* base_ = nullptr;
  bool running_ = false;
  bool has_remotes_ = false;
  Events tasks_;
  Events timers_;
  std::vector<std::pair<Milliseconds, timeval>> common_timeouts_;
  std::deque<Reader> readers_;
  event wake_{};
};

}  // namespace tickbench
