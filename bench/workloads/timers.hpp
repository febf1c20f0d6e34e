// Throughput of setting, firing, clearing and refreshing timers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <vector>

#include "workloads/inputs.hpp"
#include "workloads/machine.hpp"
#include "workloads/subject.hpp"
#include "workloads/trial.hpp"

namespace tickbench {

inline constexpr Milliseconds kShortDelay{1};
/// Longer than any batch, so that such a timer fires only if the subject fails to clear it.
inline constexpr Milliseconds kLongDelay{600'000};

/// A subject with numbered timers, whose callbacks all report to one check.
template <HasTimers S>
class TimerRig {
 public:
  explicit TimerRig(Trial& trial) {
    trial.weaker(kTraitsOf<S>.weaker_timing);
    subject.reserve_timers(std::max(trial.size(), kRehearsed));
    rehearse_clearing();
  }

  void start(std::uint32_t number, Milliseconds delay, std::uint64_t id = 0) {
    subject.start_timer(number, Step<Check>{&check, id}, delay);
  }

  /// A timer that outlived its clearing fires here, or holds the loop up past the time limit.
  bool clear_all(const std::vector<std::uint32_t>& order) {
    for (const std::uint32_t number : order) subject.stop_timer(number);
    subject.run();
    return check.finish(0);
  }

  using Check = SequenceCheckUnless<kTraitsOf<S>.unordered_timers>;
  Check check;
  S subject;

 private:
  static constexpr std::uint32_t kRehearsed = 8;

  // In the timed batches nothing fires, which a subject that ignores timers would pass too.
  void rehearse_clearing() {
    expect_delay(subject, kShortDelay);
    for (std::uint32_t number = 0; number < kRehearsed; ++number) {
      start(number, kShortDelay, number / 2);
    }
    for (std::uint32_t number = 1; number < kRehearsed; number += 2) subject.stop_timer(number);
    subject.run();
    if (!check.finish(kRehearsed / 2)) throw std::runtime_error("the wrong timers were cleared");
  }
};

/// Sets 1 ms timers and runs them.
template <HasTimers S>
void timer_fire(Trial& trial) {
  using Check = typename TimerRig<S>::Check;
  const std::uint32_t count = trial.size();
  Check check;
  S subject;
  const Timeouts timeouts(subject, count, kShortDelay);
  trial.weaker(kTraitsOf<S>.weaker_timing);
  trial.judge_by_cpu_time();
  trial.time(count, [&] {
    for (std::uint32_t id = 0; id < count; ++id) timeouts.set(id, Step<Check>{&check, id});
    subject.run();
    return check.finish(count);
  });
}

inline constexpr std::uint32_t kDelaySpreadMs = 29'000;

/// Sets timers of 1 to 30 s and clears them in random order, with no turn between.
template <HasTimers S>
void timer_cancel(Trial& trial) {
  const std::uint32_t count = trial.size();
  const auto extra_ms = random_numbers(count, kDelaySpreadMs);
  const auto order = random_order(count);
  TimerRig<S> rig(trial);
  trial.time(count, [&] {
    for (std::uint32_t number = 0; number < count; ++number) {
      rig.start(number, Milliseconds(1000 + extra_ms[number]));
    }
    return rig.clear_all(order);
  });
}

/// Sets timers, replaces each in random order while the loop turns once per 100, and clears them.
template <HasTimers S>
void timer_churn(Trial& trial) {
  constexpr std::uint32_t kPerTurn = 100;
  const std::uint32_t count = trial.size();
  const auto extra_ms = random_numbers(count, kDelaySpreadMs);
  const auto order = random_order(count);
  TimerRig<S> rig(trial);
  trial.time(count, [&] {
    for (std::uint32_t number = 0; number < count; ++number) {
      rig.start(number, kLongDelay + Milliseconds(extra_ms[number]));
    }
    for (std::uint32_t done = 0; done < count; ++done) {
      if (done % kPerTurn == 0) rig.subject.turn();
      rig.subject.stop_timer(order[done]);
      rig.start(order[done], kLongDelay + Milliseconds(extra_ms[done]));
    }
    return rig.clear_all(order);
  });
}

/// Sets timers with `Delays` different delays (0: all different), turns the loop so that they are
/// filed, and clears them in random order.
template <HasTimers S, std::uint32_t Delays>
void timer_delays(Trial& trial) {
  const std::uint32_t count = trial.size();
  const auto order = random_order(count);
  const auto extra_ms = Delays == 0 ? order : random_numbers(count, Delays);
  TimerRig<S> rig(trial);
  for (std::uint32_t extra = Delays; extra > 0; --extra) {
    expect_delay(rig.subject, kLongDelay + Milliseconds(extra - 1));
  }
  trial.time(count, [&] {
    for (std::uint32_t number = 0; number < count; ++number) {
      rig.start(number, kLongDelay + Milliseconds(extra_ms[number]));
    }
    rig.subject.turn();
    return rig.clear_all(order);
  });
}

template <RestartsTimers S>
void rehearse_restart(TimerRig<S>& rig) {
  constexpr Milliseconds kDelay{2};
  rig.start(0, kDelay);
  spin_for(kDelay / 2);
  const std::int64_t restarted = now_ns();
  rig.subject.restart_timer(0, kDelay);
  rig.subject.run();
  const bool postponed = std::chrono::nanoseconds(now_ns() - restarted) >= kDelay;
  if (!rig.check.finish(1) || (!postponed && kTraitsOf<S>.weaker_timing.empty())) {
    throw std::runtime_error("a refreshed timer did not fire once, at its new time");
  }
}

/// Pushes back each of the live timeouts, in random order, then turns the loop.
template <RestartsTimers S>
void timer_refresh(Trial& trial) {
  const std::uint32_t count = trial.size();
  const auto order = random_order(count);
  TimerRig<S> rig(trial);
  rehearse_restart(rig);
  expect_delay(rig.subject, kLongDelay);
  for (std::uint32_t number = 0; number < count; ++number) rig.start(number, kLongDelay);
  trial.time(count, [&] {
    for (const std::uint32_t number : order) rig.subject.restart_timer(number, kLongDelay);
    rig.subject.turn();
    return rig.check.finish(0);
  });
}

/// Intervals of 1 ms, each of which clears itself in its fourth call.
template <HasTimers S>
void timer_interval(Trial& trial) {
  constexpr std::uint64_t kCalls = 4;
  struct Intervals {
    std::vector<std::uint8_t> calls;
    SequenceCheckUnless<kTraitsOf<S>.unordered_timers || kTraitsOf<S>.unordered_intervals> check;
    S subject;
  } all;
  const std::uint32_t count = trial.size();
  all.subject.reserve_timers(count);
  expect_delay(all.subject, kShortDelay);
  trial.weaker(kTraitsOf<S>.weaker_timing);
  trial.judge_by_cpu_time();
  trial.time(kCalls * count, [&] {
    all.calls.assign(count, 0);
    for (std::uint32_t number = 0; number < count; ++number) {
      const auto on_call = [&all, number, count] {
        const std::uint64_t call = all.calls[number]++;
        all.check.note(call * count + number);
        if (call + 1 == kCalls) all.subject.stop_timer(number);
      };
      all.subject.start_interval(number, on_call, kShortDelay);
    }
    all.subject.run();
    return all.check.finish(kCalls * count);
  });
}

}  // namespace tickbench
