#pragma once

#include <chrono>
#include <cstddef>
#include <utility>
#include <vector>

#include <tick/handles.hpp>
#include <tick/options.hpp>
#include <tick/promise.hpp>

#include "workloads/machine.hpp"
#include "workloads/subject.hpp"

namespace tickbench {

/// One of our loops, on any queue. Workloads call its public members directly; this adds only the
/// numbered timers and socket reads that they share with the peers.
template <Subject TickLoop>
class LoopSubject : public TickLoop {
 public:
  using Loop = TickLoop;
  using Loop::Loop;

  void turn() { this->run_for(Milliseconds(0)); }

  void reserve_timers(std::size_t count) { timers_.resize(count); }
  void start_timer(std::size_t number, auto task, Milliseconds delay) {
    timers_[number] = this->set_timeout(task, delay);
  }
  void start_interval(std::size_t number, auto task, Milliseconds period) {
    timers_[number] = this->set_interval(task, period);
  }
  void stop_timer(std::size_t number) { this->clear(timers_[number]); }
  void restart_timer(std::size_t number, Milliseconds /*as_before*/) requires
      requires(Loop loop, tick::TimerHandle timer) {
    loop.refresh(timer);
  }
  { this->refresh(timers_[number]); }

  using Coroutine = tick::Promise<void>;
  Coroutine settled() { return this->resolve(); }
  static Coroutine& hop(Coroutine& settled) { return settled; }
  static void spawn(const Coroutine& /*already_started*/) {}

  void on_data(int socket, auto on_bytes) {
    this->watch(socket, tick::Events::read, [socket, on_bytes](tick::Events) {
      if (const auto bytes = receive_bytes(socket); !bytes.empty()) on_bytes(bytes);
    });
  }

 private:
  std::vector<tick::TimerHandle> timers_;
};

}  // namespace tickbench
