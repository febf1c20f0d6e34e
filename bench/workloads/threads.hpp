// Tasks posted from other threads: throughput, round trips and latency under load.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <latch>
#include <optional>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include "workloads/harness/clocks.hpp"
#include "workloads/harness/cores.hpp"
#include "workloads/harness/open_loop.hpp"
#include "workloads/harness/rows.hpp"
#include "workloads/harness/trial.hpp"
#include "workloads/harness/work.hpp"
#include "workloads/latency.hpp"
#include "workloads/subject.hpp"

namespace tickbench::workloads {

template <HasRemotes S>
using RemoteOf = decltype(std::declval<S>().remote());

struct Post {
  static constexpr auto about = describe(
      "post", Api::inbox, WorkloadKind::throughput, Sizes::producers, rival::native, Tier::leading,
      "ns/task", "One of 400,000 tasks that other threads post as fast as they can");

  template <HasRemotes S>
  static void run(Trial& trial) {
    constexpr std::uint32_t tasks = 400'000;
    struct Consumer {
      std::vector<SequenceCheckUnless<traits_of<S>.unordered_posts>> checks;
      std::uint32_t each = 0;
      std::uint32_t awaited = 0;  // Each producer's last task, or all if it could come early.
      S subject;
    } consumer;
    const std::uint32_t producers = trial.size();
    consumer.checks.resize(producers);
    consumer.each = tasks / producers;
    std::vector<RemoteOf<S>> remotes;
    while (remotes.size() < producers) remotes.push_back(consumer.subject.remote());

    expect_flood(consumer.subject);

    const auto produce = [&consumer, &remotes](std::uint32_t producer) {
      // On this thread's stack, so that no two producers write to one cache line.
      auto remote = std::move(remotes[producer]);
      for (std::uint32_t id = 0, each = consumer.each; id < each; ++id) {
        remote.post([&consumer, producer, id] {
          consumer.checks[producer].note(id);
          const bool counts = traits_of<S>.unordered_posts || id + 1 == consumer.each;
          if (counts && --consumer.awaited == 0) consumer.subject.stop();
        });
      }
      remotes[producer] = std::move(remote);
    };
    const Cores cores(trial, producers);
    std::vector<std::jthread> threads;
    threads.reserve(producers);
    trial.time(consumer.each * std::uint64_t{producers}, [&] {
      consumer.awaited = producers * (traits_of<S>.unordered_posts ? consumer.each : 1);
      for (std::uint32_t producer = 0; producer < producers; ++producer) {
        threads.push_back(cores.start(producer, [&produce, producer] { produce(producer); }));
      }
      consumer.subject.run();
      threads.clear();
      bool in_order = true;
      for (auto& check : consumer.checks) in_order &= check.finish(consumer.each);
      return in_order;
    });
  }
};

struct PostBounded {
  static constexpr auto about =
      describe("post_bounded", Api::inbox, WorkloadKind::throughput, Sizes::capacity, rival::native,
               Tier::extra, "ns/task",
               "A task of about 20 ns from a faster thread, which must wait for room");

  template <PushesBack S>
  static void run(Trial& trial) {
    constexpr std::uint32_t tasks = 200'000;
    constexpr std::uint32_t steps = 20;
    constexpr std::uint32_t tasks_per_look = 4'096;
    constexpr bool is_fixed = traits_of<S>.bound != unlimited;
    struct Consumer {
      void take(std::uint32_t id) {
        compute(steps);
        check.note(id);
        if (id % tasks_per_look == 0) bound_held &= posted <= id + most_ahead;
        if (id + 1 == tasks) subject.stop();
      }
      std::uint32_t most_ahead;
      bool bound_held = true;
      SequenceCheck check{};
      S subject{};
      alignas(64) std::atomic<std::uint32_t> posted = 0;
      // A consumer may have taken one queueful out while the next fills.
    } consumer{2 * (is_fixed ? traits_of<S>.bound : trial.size()) + tasks_per_look};
    auto remote = [&] {
      if constexpr (is_fixed) {
        return consumer.subject.remote();
      } else {
        return consumer.subject.remote(trial.size());
      }
    }();
    const Cores cores(trial, 1);
    trial.time(tasks, [&] {
      consumer.posted = 0;
      const auto producer = cores.start(0, [&consumer, &remote] {
        for (std::uint32_t id = 0; id < tasks; ++id) {
          if (id % tasks_per_look == 0) consumer.posted = id;
          remote.post([&consumer, id] { consumer.take(id); });
        }
      });
      consumer.subject.run();
      if (!consumer.bound_held) throw std::runtime_error("the producer was not held back");
      return consumer.check.finish(tasks);
    });
  }
};

/// Two loops on two threads pass one task back and forth.
template <HasRemotes S>
class PingPongRig {
 public:
  static void measure(Trial& trial) {
    const Cores cores(trial, 1);
    PingPongRig self(cores, trial.size());
    trial.time(self.trips_, [&self] {
      self.serve(0);
      self.near_.run();
      return self.check_.finish(self.trips_);
    });
  }

 private:
  PingPongRig(const Cores& cores, std::uint64_t trips) : trips_(trips), to_near_(near_.remote()) {
    far_thread_ = cores.start(0, [this] {
      S far;
      far_ = &far;
      to_far_.emplace(far.remote());
      far_ready_.count_down();
      far.run();
      far_unused_.wait();
    });
    far_ready_.wait();
  }

  ~PingPongRig() {
    to_far_->post([this] { far_->stop(); });
    to_far_.reset();
    far_unused_.count_down();
  }

  void serve(std::uint64_t id) {
    to_far_->post([this, id] { to_near_.post([this, id] { returned(id); }); });
  }

  void returned(std::uint64_t id) {
    check_.note(id);
    if (id + 1 < trips_) {
      serve(id + 1);
    } else {
      near_.stop();
    }
  }

  std::uint64_t trips_;
  SequenceCheck check_;
  S near_;
  S* far_ = nullptr;
  RemoteOf<S> to_near_;
  std::optional<RemoteOf<S>> to_far_;
  std::latch far_ready_{1};
  std::latch far_unused_{1};  // A peer's loop must outlive any post that is still under way.
  std::jthread far_thread_;
};

struct PingPong {
  static constexpr auto about =
      describe("ping_pong", Api::inbox, WorkloadKind::throughput, Sizes::round_trips, rival::native,
               Tier::extra, "ns/trip", "A round trip between two loops on two threads");

  template <HasRemotes S>
  static void run(Trial& trial) {
    PingPongRig<S>::measure(trial);
  }
};

/// The wait of tasks that one producer posts at a steady rate.
template <HasRemotes S>
class SteadyPosts {
 public:
  explicit SteadyPosts(Trial& trial) : cores_(trial, 1) {}

  void measure(Trial& trial) {
    constexpr double seconds = 0.11;
    constexpr double most_tasks = 200'000;
    const double per_second = trial.size();
    const auto tasks = static_cast<std::uint64_t>(std::min(per_second * seconds, most_tasks));
    // The first posts would pay for the queue's memory, and at a high rate so would all behind
    // them.
    OpenLoop warm_up(1 + tasks / 10, 1e9 / per_second);
    if (!run(warm_up)) throw std::runtime_error("tasks were lost, repeated or reordered");
    OpenLoop messages(1 + tasks, 1e9 / per_second);
    time_with_cpu_use(trial, messages.count(), [&] { return run(messages); });
    messages.report(trial);
  }

 private:
  bool run(OpenLoop& messages) {
    messages_ = &messages;
    const auto sender = cores_.start(0, [this, &messages] {
      messages.send([this](std::uint64_t id) {
        remote_.post([this, id] {
          if (messages_->receive(id)) subject_.stop();
        });
      });
    });
    subject_.run();
    return messages.finish();
  }

  Cores cores_;
  OpenLoop* messages_ = nullptr;
  S subject_;
  alignas(64) RemoteOf<S> remote_ = subject_.remote();  // The sender's, on a line of its own.
};

struct PostLatency {
  static constexpr auto about =
      describe("post_latency", Api::inbox, WorkloadKind::latency, Sizes::posts_per_second,
               rival::native, Tier::leading, "ns",
               "The wait of a task from another thread, at a steady rate that is the same for all");

  template <HasRemotes S>
  static void run(Trial& trial) {
    SteadyPosts<S>(trial).measure(trial);
  }
};

}  // namespace tickbench::workloads
