// How long a callback waits on its own thread, and how late timers are.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "workloads/harness/background.hpp"
#include "workloads/harness/clocks.hpp"
#include "workloads/harness/histogram.hpp"
#include "workloads/harness/shared_constants.hpp"
#include "workloads/harness/trial.hpp"
#include "workloads/subject.hpp"

namespace tickbench::workloads {

/// Trial::time_cold, which also saves how much of a core the loop's thread used.
inline void time_with_cpu_use(Trial& trial, std::uint64_t operations, const Trial::Batch& batch) {
  const std::int64_t start = now_ns();
  const std::int64_t cpu_start = thread_cpu_ns();
  trial.time_cold(operations, batch);
  const auto cpu = static_cast<double>(thread_cpu_ns() - cpu_start);
  trial.counter("cpu_percent", 100 * cpu / static_cast<double>(now_ns() - start));
}

/// From the call that defers a task to the task's first instruction, one task at a time.
template <class Call, Defers<Call> S>
class LatencyRig {
 public:
  static void measure(Trial& trial) {
    LatencyRig self;
    reserve_tasks(self.subject_, 2, sizeof(NumberedTask<>));
    trial.time_cold(latency_samples, [&self] {
      self.defer(0);
      self.subject_.run();
      return self.check_.finish(warm_up + latency_samples);
    });
    self.waits_.report(trial);
  }

 private:
  static constexpr std::uint64_t warm_up = 1'000;

  void defer(std::uint64_t id) {
    deferred_at_ = now_ns();
    Call::defer(subject_, [this, id] {
      const std::int64_t wait = now_ns() - deferred_at_;
      if (id >= warm_up) waits_.record(wait);
      check_.note(id);
      if (id + 1 < warm_up + latency_samples) defer(id + 1);
    });
  }

  Histogram waits_;
  SequenceCheck check_;
  std::int64_t deferred_at_ = 0;
  S subject_;
};

template <class Call>
struct Latency {
  template <Defers<Call> S>
  static void run(Trial& trial) {
    LatencyRig<Call, S>::measure(trial);
  }
};

struct NextTickLatency : Latency<NextTick> {
  static constexpr auto about = describe("next_tick_latency", Api::queue, WorkloadKind::latency,
                                         Sizes::single, rival::native | rival::runtimes,
                                         Tier::leading, "ns", "From next_tick to its callback");
};

struct ThenLatency : Latency<Then> {
  static constexpr auto about =
      describe("then_latency", Api::jobs, WorkloadKind::latency, Sizes::single, rival::runtimes,
               Tier::leading, "ns", "From then, on a resolved promise, to its callback");
};

struct ImmediateLatency : Latency<Immediate> {
  static constexpr auto about = describe("immediate_latency", Api::queue, WorkloadKind::latency,
                                         Sizes::single, rival::native | rival::runtimes,
                                         Tier::leading, "ns", "From set_immediate to its callback");
};

/// Timers that each set themselves again. Lateness is negative where one fires early.
template <HasTimers S, class Background, int DelayMs>
class LatenessRig {
 public:
  static void measure(Trial& trial) {
    const std::uint32_t timers = trial.size();
    LatenessRig self(timers);
    time_with_cpu_use(trial, std::uint64_t{lateness_rounds} * timers,
                      [&self] { return self.run(); });
    const std::uint64_t early = self.lateness_.negative_samples();
    if (early != 0 && traits_of<S>.never_early) {
      throw std::runtime_error(std::to_string(early) + " timers fired early");
    }
    self.lateness_.report(trial);
    trial.counter("early", static_cast<double>(early));
  }

 private:
  static constexpr Milliseconds delay{DelayMs};

  explicit LatenessRig(std::uint32_t timers) : due_(timers), timeouts_(subject_, timers, delay) {
    reserve_background<Background>(subject_);
  }

  bool run() {
    running_ = due_.size();
    done_ = false;
    Background::start(subject_, done_);
    for (std::uint32_t timer = 0; timer < due_.size(); ++timer) set(timer, 0);
    subject_.run();
    return check_.finish(lateness_rounds * due_.size());
  }

  void set(std::uint32_t timer, std::uint32_t round) {
    due_[timer] = now_ns() + std::chrono::nanoseconds(delay).count();
    timeouts_.set(timer, [this, timer, round] {
      lateness_.record(now_ns() - due_[timer]);
      check_.note(round * due_.size() + timer);
      if (round + 1 < lateness_rounds) {
        set(timer, round + 1);
      } else {
        done_ = --running_ == 0;
      }
    });
  }

  Histogram lateness_;
  SequenceCheckUnless<traits_of<S>.unordered_timers> check_;
  std::vector<std::int64_t> due_;
  std::size_t running_ = 0;
  bool done_ = false;
  S subject_;
  Timeouts<S> timeouts_;
};

template <class Background, int DelayMs = 1>
struct Lateness {
  template <HasTimers S>
  requires BackgroundFor<Background, S>
  static void run(Trial& trial) { LatenessRig<S, Background, DelayMs>::measure(trial); }
};

struct TimerLateness : Lateness<Idle> {
  static constexpr auto about =
      describe("timer_lateness", Api::timers, WorkloadKind::latency, Sizes::concurrent_timers,
               rival::native | rival::runtimes, Tier::leading, "ns",
               "How late 1 ms timers fire on an idle loop");
};

struct TimerLatenessMicrotasks : Lateness<BusyMicrotasks> {
  static constexpr auto about = describe(
      "timer_lateness_microtasks", Api::timers, WorkloadKind::latency, Sizes::busy_timers,
      rival::runtimes, Tier::extra, "ns", "How late 1 ms timers fire among 100 microtasks a turn");
};

struct TimerLatenessImmediates : Lateness<BusyImmediates> {
  static constexpr auto about =
      describe("timer_lateness_immediates", Api::timers, WorkloadKind::latency, Sizes::busy_timers,
               rival::native | rival::runtimes, Tier::extra, "ns",
               "How late 1 ms timers fire with an immediate in each turn");
};

/// The clamp would stretch timers shorter than these, and that would pass for lateness.
struct TimerLatenessFrames : Lateness<BusyFrames, 4> {
  static constexpr auto about = describe(
      "timer_lateness_frames", Api::timers, WorkloadKind::latency, Sizes::busy_timers, rival::none,
      Tier::extra, "ns", "How late 4 ms timers fire with 4 ms of work in each frame");
};

/// A chain of zero-delay timers: the mean wait at each nesting level, and the rate it settles at.
template <HasTimers S>
class ClampRig {
 public:
  static void measure(Trial& trial) {
    ClampRig self(trial.size());
    double chains = 0;
    trial.time_cold(trial.size(), [&] {
      ++chains;
      self.set(0);
      self.subject_.run();
      return self.check_.finish(trial.size());
    });
    double settled_ns = 0;
    for (std::size_t level = 1; level <= trial.size(); ++level) {
      const double wait = static_cast<double>(self.waited_[level - 1]) / chains;
      if (level <= clamp_levels_shown) {
        trial.counter("level_" + std::to_string(level) + "_ns", wait);
      } else {
        settled_ns += wait;
      }
    }
    trial.counter("timers_per_s", 1e9 * (trial.size() - clamp_levels_shown) / settled_ns);
    trial.counter("clock_ns", clock_cost_ns());
  }

 private:
  explicit ClampRig(std::uint32_t length) : waited_(length), timeouts_(subject_, 1, {}) {}

  void set(std::uint64_t depth) {
    set_at_ = now_ns();
    timeouts_.set(0, [this, depth] {
      waited_[depth] += now_ns() - set_at_;
      check_.note(depth);
      if (depth + 1 < waited_.size()) set(depth + 1);
    });
  }

  SequenceCheck check_;
  std::vector<std::int64_t> waited_;
  std::int64_t set_at_ = 0;
  S subject_;
  Timeouts<S> timeouts_;
};

struct TimerClamp {
  static constexpr auto about =
      describe("timer_clamp", Api::delay, WorkloadKind::clamp, Sizes::chain_length,
               rival::runtimes | rival::browser, Tier::leading, "ns/timer",
               "The wait of a zero-delay timer at each nesting level");

  template <HasTimers S>
  static void run(Trial& trial) {
    ClampRig<S>::measure(trial);
  }
};

}  // namespace tickbench::workloads
