// How long a callback waits on its own thread, and how late timers are.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "workloads/background.hpp"
#include "workloads/histogram.hpp"
#include "workloads/machine.hpp"
#include "workloads/subject.hpp"
#include "workloads/trial.hpp"

namespace tickbench {

/// Trial::time_cold, which also saves how much of a core the loop's thread used.
inline void time_with_cpu_use(Trial& trial, std::uint64_t operations, const Trial::Batch& batch) {
  const std::int64_t start = now_ns();
  const std::int64_t cpu_start = thread_cpu_ns();
  trial.time_cold(operations, batch);
  const auto cpu = static_cast<double>(thread_cpu_ns() - cpu_start);
  trial.counter("cpu_percent", 100 * cpu / static_cast<double>(now_ns() - start));
}

/// From the call that defers a task to the task's first instruction, one task at a time.
template <class Lane, Defers<Lane> S>
class DeferralLatency {
 public:
  static void measure(Trial& trial) {
    DeferralLatency self;
    reserve_tasks(self.subject_, 2, sizeof(Step<>));
    trial.time_cold(kSamples, [&self] {
      self.defer(0);
      self.subject_.run();
      return self.check_.finish(kWarmUp + kSamples);
    });
    self.waits_.report(trial);
  }

 private:
  static constexpr std::uint64_t kWarmUp = 1'000;
  static constexpr std::uint64_t kSamples = 20'000;

  void defer(std::uint64_t id) {
    deferred_at_ = now_ns();
    Lane::defer(subject_, [this, id] {
      const std::int64_t wait = now_ns() - deferred_at_;
      if (id >= kWarmUp) waits_.record(wait);
      check_.note(id);
      if (id + 1 < kWarmUp + kSamples) defer(id + 1);
    });
  }

  Histogram waits_;
  SequenceCheck check_;
  std::int64_t deferred_at_ = 0;
  S subject_;
};

/// Timers that each set themselves again. Lateness is negative where one fires early.
template <HasTimers S, BackgroundFor<S> Background, int DelayMs = 1>
class TimerLateness {
 public:
  static void measure(Trial& trial) {
    const std::uint32_t timers = trial.size();
    TimerLateness self(timers);
    trial.weaker(kTraitsOf<S>.weaker_timing);
    time_with_cpu_use(trial, std::uint64_t{kRounds} * timers, [&self] { return self.run(); });
    self.lateness_.report(trial);
    trial.counter("early", static_cast<double>(self.lateness_.negative_samples()));
  }

 private:
  static constexpr std::uint32_t kRounds = 100;
  static constexpr Milliseconds kDelay{DelayMs};

  explicit TimerLateness(std::uint32_t timers) : due_(timers), timeouts_(subject_, timers, kDelay) {
    reserve_background(subject_);
  }

  bool run() {
    running_ = due_.size();
    done_ = false;
    Background::start(subject_, done_);
    for (std::uint32_t timer = 0; timer < due_.size(); ++timer) set(timer, 0);
    subject_.run();
    return check_.finish(kRounds * due_.size());
  }

  void set(std::uint32_t timer, std::uint32_t round) {
    due_[timer] = now_ns() + std::chrono::nanoseconds(kDelay).count();
    timeouts_.set(timer, [this, timer, round] {
      lateness_.record(now_ns() - due_[timer]);
      check_.note(round * due_.size() + timer);
      if (round + 1 < kRounds) {
        set(timer, round + 1);
      } else {
        done_ = --running_ == 0;
      }
    });
  }

  Histogram lateness_;
  SequenceCheckUnless<kTraitsOf<S>.unordered_timers> check_;
  std::vector<std::int64_t> due_;
  std::size_t running_ = 0;
  bool done_ = false;
  S subject_;
  Timeouts<S> timeouts_;
};

/// A chain of zero-delay timers: the mean wait at each nesting level, and the rate it settles at.
template <HasTimers S>
class TimerClamp {
 public:
  static void measure(Trial& trial) {
    TimerClamp self(trial.size());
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
      if (level <= kLevelsShown) {
        trial.counter("level_" + std::to_string(level) + "_ns", wait);
      } else {
        settled_ns += wait;
      }
    }
    trial.counter("timers_per_s", 1e9 * (trial.size() - kLevelsShown) / settled_ns);
    trial.counter("clock_ns", clock_cost_ns());
  }

 private:
  static constexpr std::uint32_t kLevelsShown = 10;

  explicit TimerClamp(std::uint32_t length) : waited_(length), timeouts_(subject_, 1, {}) {}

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

}  // namespace tickbench
