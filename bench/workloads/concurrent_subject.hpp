// Makes a subject of a concurrent queue.
#pragma once

#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <thread>

#include "peers/flood_pause.hpp"
#include "peers/small_task.hpp"
#include "workloads/harness/clocks.hpp"
#include "workloads/suite.hpp"

namespace tickbench {

/// Neither call waits. Its kTraits give its `producers` and `bound`, if it has such limits.
template <class Queue>
concept ConcurrentQueue = std::default_initializable<Queue> &&
    requires(Queue queue, SmallTask task) {
  { queue.try_push(task) } -> std::convertible_to<bool>;
  { queue.try_pop(task) } -> std::convertible_to<bool>;
};

/// A consumer for the queue. If it Sleeps, that is after 20 µs, as our loops do, and each post
/// pays the barrier that a wake-up needs. A producer spins while the queue is full.
template <ConcurrentQueue Queue, bool Sleeps = true>
class ConcurrentSubject {
  struct Shared {
    Queue queue;
    alignas(64) std::atomic<int> asleep = 0;
  };

 public:
  static constexpr Traits kTraits = [] {
    Traits traits = traits_of<Queue>;
    traits.never_sleeps = !Sleeps;
    return traits;
  }();

  struct Remote {
    Shared* shared;

    void post(auto closure) {
      const SmallTask task(closure);
      const auto push = [&] { return shared->queue.try_push(task); };
      while (!push() && !spin_until(push)) std::this_thread::yield();
      if constexpr (Sleeps) {
        full_barrier();
        if (shared->asleep.load(std::memory_order_relaxed) != 0 &&
            shared->asleep.exchange(0) != 0) {
          shared->asleep.notify_one();
        }
      }
    }
  };

  Remote remote() { return {shared_.get()}; }
  void expect_flood() { pause_.turn_on(); }
  void stop() { running_ = false; }

  void run() {
    SmallTask task;
    const auto pop = [&task, &queue = shared_->queue] { return queue.try_pop(task); };
    for (running_ = true; running_;) {
      while (!spin_until(pop) && !wait(pop)) {
      }
      std::size_t taken = 0;
      do {
        task();
        ++taken;
      } while (running_ && pop());
      pause_.after_taking(taken);
    }
  }

 private:
  // A locked instruction on the stack is the fastest form. Clang's fence is the slower mfence.
  static void full_barrier() {
#ifdef __x86_64__
    asm volatile("lock orl $0, -4(%%rsp)" ::: "memory", "cc");
#else
    std::atomic_thread_fence(std::memory_order_seq_cst);
#endif
  }

  static bool spin_until(auto attempt) {
    constexpr int attempts_per_reading = 64;
    constexpr std::int64_t patience_ns = 20'000;
    for (std::int64_t end = 0;;) {
      for (int tried = 0; tried < attempts_per_reading; ++tried) {
        if (attempt()) return true;
      }
      const std::int64_t now = now_ns();
      if (end == 0) end = now + patience_ns;
      if (now >= end) return false;
    }
  }

  bool wait(auto pop) {
    if constexpr (Sleeps) {
      shared_->asleep = 1;
      full_barrier();
      if (pop()) {
        shared_->asleep = 0;
        return true;
      }
      shared_->asleep.wait(1);
    } else {
      std::this_thread::yield();
    }
    return false;
  }

  std::unique_ptr<Shared> shared_ = std::make_unique<Shared>();
  alignas(64) bool running_ = false;
  FloodPause pause_;
};

/// Adds the cross-thread rows of the queue as `name`, and without a wake-up as `name.spinning`.
template <ConcurrentQueue Queue>
void add_concurrent_queue(std::string_view name) {
  add_subject<ConcurrentSubject<Queue>>(name);
  add_subject<ConcurrentSubject<Queue, false>>(std::string(name) + ".spinning");
}

/// The same for a queue of any bound: a roomy one, but for the row that is about the bound.
template <template <std::uint32_t Bound> class Queue>
void add_concurrent_queue(std::string_view name) {
  using namespace workloads;
  const auto add = []<bool Sleeps>(const std::string& subject) {
    add_workloads<ConcurrentSubject<Queue<65'536>, Sleeps>, Post, PingPong, PostLatency>(subject);
    add_workloads<ConcurrentSubject<Queue<usual_capacity>, Sleeps>, PostBounded>(subject);
  };
  add.template operator()<true>(std::string(name));
  add.template operator()<false>(std::string(name) + ".spinning");
}

}  // namespace tickbench
