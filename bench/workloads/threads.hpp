// Tasks posted from other threads: throughput, round trips and latency under load.
#pragma once

#include <cstdint>
#include <latch>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "workloads/allocations.hpp"
#include "workloads/latency.hpp"
#include "workloads/machine.hpp"
#include "workloads/open_loop.hpp"
#include "workloads/subject.hpp"
#include "workloads/trial.hpp"

namespace tickbench {

template <HasRemotes S>
using RemoteOf = decltype(std::declval<S>().remote());

template <HasRemotes S>
void label_threads(Trial& trial, const Cores& cores, std::size_t threads) {
  trial.weaker(kTraitsOf<S>.weaker_waiting);
  if (threads > cores.count()) trial.label("more threads than cores");
}

/// Producers post as fast as they can. Each one's tasks must arrive in its order.
template <HasRemotes S>
void post(Trial& trial) {
  constexpr std::uint32_t kTasks = 400'000;
  struct Consumer {
    std::vector<SequenceCheck> checks;
    std::uint32_t each = 0;
    std::uint32_t producing = 0;
    S subject;
  } consumer;
  const std::uint32_t producers = trial.size();
  consumer.checks.resize(producers);
  consumer.each = kTasks / producers;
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
  const Cores cores;
  label_threads<S>(trial, cores, producers + 1);
  trial.time(kTasks, [&] {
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

/// Two loops on two threads pass one task back and forth. An operation is a round trip.
template <HasRemotes S>
class PingPong {
 public:
  static void measure(Trial& trial) {
    const Cores cores;
    label_threads<S>(trial, cores, 2);
    PingPong self(cores, trial.size());
    trial.time(self.trips_, [&self] {
      self.serve(0);
      self.near_.run();
      return self.check_.finish(self.trips_);
    });
  }

 private:
  PingPong(const Cores& cores, std::uint64_t trips) : trips_(trips), to_near_(near_.remote()) {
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

  ~PingPong() {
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

/// The wait of tasks that one producer posts at a steady rate.
template <HasRemotes S>
class PostLatency {
 public:
  /// The size is the rate, in posts a second.
  static void at_rate(Trial& trial) {
    constexpr double kSeconds = 0.11;
    PostLatency().measure(trial, trial.size(), kSeconds);
  }

  /// The size is a percentage of the rate that this subject sustains with the same tasks.
  static void at_load(Trial& trial) {
    constexpr double kSeconds = 0.02;
    PostLatency self;
    self.measure(trial, self.capacity_per_second() * trial.size() / 100, kSeconds);
    trial.counter("load_percent", trial.size());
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

  double capacity_per_second() {
    constexpr std::uint64_t kTasks = 100'000;
    OpenLoop flood(kTasks, 0);
    run(flood);
    const std::int64_t start = now_ns();
    run(flood);
    return 1e9 * kTasks / static_cast<double>(now_ns() - start);
  }

  void measure(Trial& trial, double per_second, double seconds) {
    OpenLoop messages(1 + static_cast<std::uint64_t>(per_second * seconds), 1e9 / per_second);
    label_threads<S>(trial, cores_, 2);
    time_with_cpu_use(trial, messages.count(), [&] { return run(messages); });
    messages.report(trial);
  }

  Cores cores_;
  OpenLoop* messages_ = nullptr;
  S subject_;
  alignas(64) RemoteOf<S> remote_ = subject_.remote();  // The sender's, on a line of its own.
};

}  // namespace tickbench
