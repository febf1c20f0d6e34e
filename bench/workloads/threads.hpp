// Tasks posted from other threads: throughput, round trips and latency under load.
#pragma once

#include <cstdint>
#include <latch>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "workloads/harness/allocations.hpp"
#include "workloads/harness/clocks.hpp"
#include "workloads/harness/cores.hpp"
#include "workloads/harness/open_loop.hpp"
#include "workloads/harness/trial.hpp"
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
      std::vector<SequenceCheck> checks;
      std::uint32_t each = 0;
      std::uint32_t producing = 0;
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
          if (id + 1 == consumer.each && --consumer.producing == 0) consumer.subject.stop();
        });
      }
      remotes[producer] = std::move(remote);
    };
    const Cores cores(trial, producers);
    trial.weaker(traits_of<S>.weaker_waiting);
    trial.time(tasks, [&] {
      consumer.producing = producers;
      const std::uint64_t allocations = thread_allocations;
      std::vector<std::jthread> threads;
      for (std::uint32_t producer = 0; producer < producers; ++producer) {
        threads.push_back(cores.start(producer, [&produce, producer] { produce(producer); }));
      }
      thread_allocations = allocations;  // Those of starting threads are ours, not the subject's.
      consumer.subject.run();
      bool in_order = true;
      for (SequenceCheck& check : consumer.checks) in_order &= check.finish(consumer.each);
      return in_order;
    });
  }
};

/// Two loops on two threads pass one task back and forth.
template <HasRemotes S>
class PingPongRig {
 public:
  static void measure(Trial& trial) {
    const Cores cores(trial, 1);
    trial.weaker(traits_of<S>.weaker_waiting);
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

  double capacity_per_second() {
    constexpr std::uint64_t tasks = 100'000;
    OpenLoop flood(tasks, 0);
    run(flood);
    const std::int64_t start = now_ns();
    run(flood);
    return 1e9 * tasks / static_cast<double>(now_ns() - start);
  }

  void measure(Trial& trial, double per_second, double seconds) {
    OpenLoop messages(1 + static_cast<std::uint64_t>(per_second * seconds), 1e9 / per_second);
    trial.weaker(traits_of<S>.weaker_waiting);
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
  static constexpr auto about = describe(
      "post_latency", Api::inbox, WorkloadKind::latency, Sizes::posts_per_second, rival::native,
      Tier::leading, "ns", "The wait of a task from another thread, at a steady rate");

  template <HasRemotes S>
  static void run(Trial& trial) {
    constexpr double seconds = 0.11;
    SteadyPosts<S>(trial).measure(trial, trial.size(), seconds);
  }
};

struct PostLoad {
  static constexpr auto about = describe(
      "post_load", Api::inbox, WorkloadKind::load, Sizes::load_percent, rival::native, Tier::extra,
      "ns",
      "The wait of a task from another thread, at a share of the rate that the subject sustains");

  template <HasRemotes S>
  static void run(Trial& trial) {
    constexpr double seconds = 0.02;
    SteadyPosts<S> posts(trial);
    posts.measure(trial, posts.capacity_per_second() * trial.size() / 100, seconds);
    trial.counter("load_percent", trial.size());
  }
};

}  // namespace tickbench::workloads
