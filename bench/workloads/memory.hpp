// Resident memory while work is pending, and after it. Caller-owned handles count.
#pragma once

#include <chrono>
#include <cstdint>

#include "workloads/deferral.hpp"
#include "workloads/machine.hpp"
#include "workloads/promises.hpp"
#include "workloads/subject.hpp"
#include "workloads/timers.hpp"
#include "workloads/trial.hpp"

namespace tickbench {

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

/// Tasks with 16 bytes of captures.
template <Defers<NextTick> S>
void memory_task(Trial& trial) {
  measure_pending<S>(trial, [](S& subject, std::uint32_t count, auto weigh) {
    PlainTasks tasks;
    reserve_tasks(subject, count, PlainTasks::kBytes);
    fill<NextTick>(subject, tasks, count);
    weigh();
    subject.run();
    return tasks.finish(count);
  });
}

/// Timers with 8 bytes of captures, once the loop has turned.
template <HasTimers S>
void memory_timer(Trial& trial) {
  measure_pending<S>(trial, [](S& subject, std::uint32_t count, auto weigh) {
    bool fired = false;
    const Timeouts timeouts(subject, count, kLongDelay);
    for (std::uint32_t number = 0; number < count; ++number) {
      timeouts.set(number, [&fired] { fired = true; });
    }
    subject.turn();
    weigh();
    return !fired;
  });
}

template <HasPromises S>
void memory_then(Trial& trial) {
  measure_pending<S>(trial, [](S& subject, std::uint32_t count, auto weigh) {
    SequenceCheck check;
    build_then_chain(subject, check, count);
    weigh();
    subject.run();
    return check.finish(count);
  });
}

/// What a loop still holds when it has run a burst and then idled for 3 s.
template <Defers<NextTick> S>
requires HasTimers<S>
void memory_kept(Trial& trial) {
  const std::uint32_t count = trial.size();
  trial.time_cold(count, [&] {
    PlainTasks tasks;
    S subject;
    const MemoryGrowth growth;
    reserve_tasks(subject, count, PlainTasks::kBytes);
    const bool in_order = run_burst<NextTick>(subject, tasks, count);
    Timeouts(subject, 1, std::chrono::seconds(3)).set(0, [&trial, &growth] {
      trial.counter("kept_bytes", growth.bytes());
    });
    subject.run();
    return in_order;
  });
}

}  // namespace tickbench
