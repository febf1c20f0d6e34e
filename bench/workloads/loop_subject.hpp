#pragma once

#include <algorithm>
#include <chrono>
#include <concepts>
#include <cstddef>
#include <exception>
#include <stop_token>
#include <utility>
#include <vector>

#include <tick/events.hpp>
#include <tick/handles.hpp>
#include <tick/options.hpp>
#include <tick/promise.hpp>

#include "workloads/harness/connections.hpp"
#include "workloads/subject.hpp"

namespace tickbench {

/// One of our loops, on any queue, through its public members only. The calls are forced
/// inline so that they cost what a user's would, who has no adapter.
template <Subject TickLoop>
class LoopSubject {
 public:
  using Loop = TickLoop;
  static constexpr Traits kTraits{.never_early = true};

  explicit LoopSubject(const tick::LoopOptions& options) : loop_(options) {}
  LoopSubject() = default;

  Loop& loop() { return loop_; }
  void run() { loop_.run(); }
  void turn() { loop_.run_for(Milliseconds(0)); }
  void stop() { loop_.stop(); }
  auto remote() { return loop_.remote(); }
  auto remote(std::size_t capacity) { return loop_.remote(capacity); }

  template <std::invocable F>
  [[gnu::always_inline]] void queue_microtask(F&& task) {
    loop_.queue_microtask(std::forward<F>(task));
  }
  template <std::invocable F>
  requires Defers<Loop, NextTick>
  [[gnu::always_inline]] void next_tick(F&& task) { loop_.next_tick(std::forward<F>(task)); }
  template <std::invocable F>
  requires Defers<Loop, Immediate>
  [[gnu::always_inline]] auto set_immediate(F&& task) {
    return loop_.set_immediate(std::forward<F>(task));
  }
  template <std::invocable F>
  requires Defers<Loop, Message>
  [[gnu::always_inline]] void post_message(F&& task) { loop_.post_message(std::forward<F>(task)); }
  [[gnu::always_inline]] void clear(auto handle) { loop_.clear(handle); }

  [[gnu::always_inline]] void set_timeout(auto task, Milliseconds delay) {
    loop_.set_timeout(task, delay);
  }
  void reserve_timers(std::size_t count) { timers_.resize(count); }
  [[gnu::always_inline]] void start_timer(std::size_t number, auto task, Milliseconds delay) {
    timers_[number] = loop_.set_timeout(task, delay);
  }
  [[gnu::always_inline]] void start_interval(std::size_t number, auto task, Milliseconds period) {
    timers_[number] = loop_.set_interval(task, period);
  }
  [[gnu::always_inline]] void stop_timer(std::size_t number) { loop_.clear(timers_[number]); }
  static constexpr bool refreshes = requires(Loop loop) { loop.refresh(tick::TimerHandle{}); };
  [[gnu::always_inline]] void restart_timer(std::size_t number,
                                            Milliseconds /*as_before*/) requires refreshes {
    loop_.refresh(timers_[number]);
  }

  void within(Milliseconds limit, auto task) {
    auto [promise, resolver] = loop_.template with_resolvers<void>();
    loop_.with_timeout(promise, limit).then(task);
    resolver.resolve();
  }
  void sleep_and_cancel(Milliseconds delay, auto task) {
    std::stop_source stop;
    loop_.sleep(delay, stop.get_token()).catch_error([task](const std::exception_ptr&) { task(); });
    stop.request_stop();
  }
  void on_signal(int signal, auto task) { loop_.on_signal(signal, task); }
  int poll_descriptor() { return loop_.poll_descriptor(); }
  int poll_timeout_ms() {
    const auto deadline = loop_.next_deadline();
    if (!deadline) return -1;
    const auto left = std::chrono::ceil<Milliseconds>(*deadline - loop_.clock().now());
    return static_cast<int>(std::max(left, Milliseconds(0)).count());
  }

  using Coroutine = tick::Promise<void>;
  Coroutine settled() { return loop_.resolve(); }
  static Coroutine& hop(Coroutine& settled) { return settled; }
  static void spawn(const Coroutine& /*already_started*/) {}

  void on_data(int socket, auto on_bytes) {
    loop_.watch(socket, tick::Events::read, [socket, on_bytes](tick::Events) {
      if (const auto bytes = receive_bytes(socket); !bytes.empty()) on_bytes(bytes);
    });
  }

 private:
  Loop loop_;
  std::vector<tick::TimerHandle> timers_;
};

}  // namespace tickbench
