// Throughput of setting, firing, clearing and refreshing timers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <vector>

#include "workloads/harness/clocks.hpp"
#include "workloads/harness/inputs.hpp"
#include "workloads/harness/shared_constants.hpp"
#include "workloads/harness/trial.hpp"
#include "workloads/subject.hpp"

namespace tickbench::workloads {

/// A subject with numbered timers, whose callbacks all report to one check.
template <HasTimers S>
class TimerRig {
 public:
  explicit TimerRig(std::uint32_t timers) {
    subject.reserve_timers(std::max(timers, rehearsed));
    rehearse_clearing();
  }

  void start(std::uint32_t number, Milliseconds delay, std::uint64_t id = 0) {
    subject.start_timer(number, NumberedTask<Check>{&check, id}, delay);
  }

  /// A timer that outlived its clearing fires here, or holds the loop up past the time limit.
  bool clear_all(const std::vector<std::uint32_t>& order) {
    for (const std::uint32_t number : order) subject.stop_timer(number);
    subject.run();
    return check.finish(0);
  }

  using Check = SequenceCheckUnless<traits_of<S>.unordered_timers>;
  Check check;
  S subject;

 private:
  static constexpr std::uint32_t rehearsed = 8;

  // In the timed batches nothing fires, which a subject that ignores timers would pass too.
  void rehearse_clearing() {
    expect_delay(subject, short_delay);
    for (std::uint32_t number = 0; number < rehearsed; ++number) {
      start(number, short_delay, number / 2);
    }
    for (std::uint32_t number = 1; number < rehearsed; number += 2) subject.stop_timer(number);
    subject.run();
    if (!check.finish(rehearsed / 2)) throw std::runtime_error("the wrong timers were cleared");
  }
};

struct TimerFire {
  static constexpr auto about = describe("timer_fire", Api::timers, WorkloadKind::throughput,
                                         Sizes::batch, rival::native | rival::runtimes,
                                         Tier::leading, "ns/timer", "Set a 1 ms timer and run it");

  template <HasTimers S>
  static void run(Trial& trial) {
    using Check = typename TimerRig<S>::Check;
    const std::uint32_t count = trial.size();
    Check check;
    S subject;
    const Timeouts timeouts(subject, count, short_delay);
    trial.judge_by_cpu_time();
    trial.time(count, [&] {
      for (std::uint32_t id = 0; id < count; ++id)
        timeouts.set(id, NumberedTask<Check>{&check, id});
      subject.run();
      return check.finish(count);
    });
  }
};

struct TimerCancel {
  static constexpr auto about =
      describe("timer_cancel", Api::timers, WorkloadKind::throughput, Sizes::batch,
               rival::native | rival::runtimes, Tier::leading, "ns/timer",
               "Set a timer of 1 to 30 s; when all are set, clear it, in random order");

  template <HasTimers S>
  static void run(Trial& trial) {
    const std::uint32_t count = trial.size();
    const auto extra_ms = random_numbers(count, delay_spread_ms);
    const auto order = random_order(count);
    TimerRig<S> rig(count);
    trial.time(count, [&] {
      for (std::uint32_t number = 0; number < count; ++number) {
        rig.start(number, shortest_cancelled_delay + Milliseconds(extra_ms[number]));
      }
      return rig.clear_all(order);
    });
  }
};

struct TimerChurn {
  static constexpr auto about =
      describe("timer_churn", Api::timers, WorkloadKind::throughput, Sizes::batch,
               rival::native | rival::runtimes, Tier::core, "ns/timer",
               "Set a timer, replace it while the loop turns once per 100, and clear it");

  template <HasTimers S>
  static void run(Trial& trial) {
    const std::uint32_t count = trial.size();
    const auto extra_ms = random_numbers(count, delay_spread_ms);
    const auto order = random_order(count);
    TimerRig<S> rig(count);
    trial.time(count, [&] {
      for (std::uint32_t number = 0; number < count; ++number) {
        rig.start(number, long_delay + Milliseconds(extra_ms[number]));
      }
      for (std::uint32_t done = 0; done < count; ++done) {
        if (done % replacements_per_turn == 0) rig.subject.turn();
        rig.subject.stop_timer(order[done]);
        rig.start(order[done], long_delay + Milliseconds(extra_ms[done]));
      }
      return rig.clear_all(order);
    });
  }
};

/// Sets timers with `Delays` different delays (0: all different), turns the loop so that they are
/// filed, and clears them in random order.
template <std::uint32_t Delays>
struct TimerDelays {
  template <HasTimers S>
  static void run(Trial& trial) {
    const std::uint32_t count = trial.size();
    const auto order = random_order(count);
    const auto extra_ms = Delays == 0 ? order : random_numbers(count, Delays);
    TimerRig<S> rig(count);
    for (std::uint32_t extra = Delays; extra > 0; --extra) {
      expect_delay(rig.subject, long_delay + Milliseconds(extra - 1));
    }
    trial.time(count, [&] {
      for (std::uint32_t number = 0; number < count; ++number) {
        rig.start(number, long_delay + Milliseconds(extra_ms[number]));
      }
      rig.subject.turn();
      return rig.clear_all(order);
    });
  }
};

struct TimerOneDelay : TimerDelays<1> {
  static constexpr auto about =
      describe("timer_one_delay", Api::timers, WorkloadKind::throughput, Sizes::few_batches,
               rival::native | rival::runtimes, Tier::extra, "ns/timer",
               "Set a timer, turn the loop and clear it; all have one delay");
};

struct TimerFewDelays : TimerDelays<few_delays> {
  static constexpr auto about =
      describe("timer_few_delays", Api::timers, WorkloadKind::throughput, Sizes::few_batches,
               rival::native | rival::runtimes, Tier::extra, "ns/timer",
               "Set a timer, turn the loop and clear it; they share eight delays");
};

struct TimerDistinctDelays : TimerDelays<0> {
  static constexpr auto about =
      describe("timer_distinct_delays", Api::timers, WorkloadKind::throughput, Sizes::few_batches,
               rival::native | rival::runtimes, Tier::extra, "ns/timer",
               "Set a timer, turn the loop and clear it; no two share a delay");
};

template <RestartsTimers S>
void rehearse_restart(TimerRig<S>& rig) {
  constexpr Milliseconds delay{2};
  rig.start(0, delay);
  spin_for(delay / 2);
  const std::int64_t restarted = now_ns();
  rig.subject.restart_timer(0, delay);
  rig.subject.run();
  const bool postponed = std::chrono::nanoseconds(now_ns() - restarted) >= delay;
  if (!rig.check.finish(1) || (!postponed && !traits_of<S>.fires_early())) {
    throw std::runtime_error("a refreshed timer did not fire once, at its new time");
  }
}

struct TimerRefresh {
  static constexpr auto about =
      describe("timer_refresh", Api::timers, WorkloadKind::throughput, Sizes::batch,
               rival::native | rival::runtimes, Tier::core, "ns/timer",
               "Push back one of the live timeouts, in random order; one turn a batch");

  template <RestartsTimers S>
  static void run(Trial& trial) {
    const std::uint32_t count = trial.size();
    const auto order = random_order(count);
    TimerRig<S> rig(count);
    rehearse_restart(rig);
    expect_delay(rig.subject, long_delay);
    for (std::uint32_t number = 0; number < count; ++number) rig.start(number, long_delay);
    trial.time(count, [&] {
      for (const std::uint32_t number : order) rig.subject.restart_timer(number, long_delay);
      rig.subject.turn();
      return rig.check.finish(0);
    });
  }
};

struct TimerInterval {
  static constexpr auto about =
      describe("timer_interval", Api::timers, WorkloadKind::throughput, Sizes::few_batches,
               rival::native | rival::runtimes, Tier::extra, "ns/call",
               "One of the four calls of a 1 ms interval");

  template <HasIntervals S>
  static void run(Trial& trial) {
    struct Intervals {
      std::vector<std::uint8_t> calls;
      SequenceCheckUnless<traits_of<S>.unordered_timers || traits_of<S>.unordered_intervals> check;
      S subject;
    } all;
    const std::uint32_t count = trial.size();
    all.subject.reserve_timers(count);
    expect_delay(all.subject, short_delay);
    trial.judge_by_cpu_time();
    trial.time(std::uint64_t{interval_calls} * count, [&] {
      all.calls.assign(count, 0);
      for (std::uint32_t number = 0; number < count; ++number) {
        const auto on_call = [&all, number, count] {
          const std::uint64_t call = all.calls[number]++;
          all.check.note(call * count + number);
          if (call + 1 == interval_calls) all.subject.stop_timer(number);
        };
        all.subject.start_interval(number, on_call, short_delay);
      }
      all.subject.run();
      return all.check.finish(std::uint64_t{interval_calls} * count);
    });
  }
};

}  // namespace tickbench::workloads
