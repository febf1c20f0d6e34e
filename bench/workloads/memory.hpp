// Resident memory while work is pending, and after it. Caller-owned handles count.
#pragma once

#include <cstdint>

#include "workloads/deferral.hpp"
#include "workloads/harness/memory_growth.hpp"
#include "workloads/harness/trial.hpp"
#include "workloads/promises.hpp"
#include "workloads/subject.hpp"
#include "workloads/timers.hpp"

namespace tickbench::workloads {

/// Gives `batch` a new subject, and a function to call while all its work is pending.
template <Subject S>
void measure_pending(Trial& trial, auto batch) {
  const std::uint32_t count = trial.size();
  trial.time_cold(count, [&] {
    S subject;
    const MemoryGrowth growth;
    return batch(subject, count, [&] { trial.counter("bytes_per_op", growth.bytes() / count); });
  });
}

struct MemoryTask {
  static constexpr auto about =
      describe("memory_task", Api::queue, WorkloadKind::memory, Sizes::pending,
               rival::native | rival::runtimes, Tier::leading, "bytes/task",
               "A pending tick with 16 bytes of captures");

  template <Defers<NextTick> S>
  static void run(Trial& trial) {
    measure_pending<S>(trial, [](S& subject, std::uint32_t count, auto weigh) {
      PlainTasks tasks;
      reserve_tasks(subject, count, PlainTasks::task_bytes);
      fill<NextTick>(subject, tasks, count);
      weigh();
      subject.run();
      return tasks.finish(count);
    });
  }
};

struct MemoryTimer {
  static constexpr auto about =
      describe("memory_timer", Api::timers, WorkloadKind::memory, Sizes::pending,
               rival::native | rival::runtimes, Tier::leading, "bytes/timer",
               "A pending timer with 8 bytes of captures, once the loop has turned");

  template <HasTimers S>
  static void run(Trial& trial) {
    measure_pending<S>(trial, [](S& subject, std::uint32_t count, auto weigh) {
      bool fired = false;
      const Timeouts timeouts(subject, count, long_delay);
      for (std::uint32_t number = 0; number < count; ++number) {
        timeouts.set(number, [&fired] { fired = true; });
      }
      subject.turn();
      weigh();
      return !fired;
    });
  }
};

struct MemoryThen {
  static constexpr auto about =
      describe("memory_then", Api::none, WorkloadKind::memory, Sizes::pending, rival::runtimes,
               Tier::leading, "bytes/link", "A pending link of a chain");

  template <HasPromises S>
  static void run(Trial& trial) {
    measure_pending<S>(trial, [](S& subject, std::uint32_t count, auto weigh) {
      SequenceCheck check;
      build_then_chain(subject, check, count);
      weigh();
      subject.run();
      return check.finish(count);
    });
  }
};

struct MemoryKept {
  static constexpr auto about =
      describe("memory_kept", Api::queue, WorkloadKind::memory, Sizes::large_burst, rival::runtimes,
               Tier::extra, "bytes", "What a loop still holds 3 s after a burst of ticks");

  template <Defers<NextTick> S>
  requires HasTimers<S>
  static void run(Trial& trial) {
    const std::uint32_t count = trial.size();
    trial.time_cold(count, [&] {
      PlainTasks tasks;
      S subject;
      const MemoryGrowth growth;
      reserve_tasks(subject, count, PlainTasks::task_bytes);
      const bool in_order = run_burst<NextTick>(subject, tasks, count);
      Timeouts(subject, 1, idle_after_burst).set(0, [&trial, &growth] {
        trial.counter("kept_bytes", growth.bytes());
      });
      subject.run();
      return in_order;
    });
  }
};

}  // namespace tickbench::workloads
