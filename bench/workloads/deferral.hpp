// Throughput of deferred callbacks: ticks, microtasks, immediates and messages.
#pragma once

#include <cstdint>
#include <vector>

#include "workloads/harness/task_shapes.hpp"
#include "workloads/harness/trial.hpp"
#include "workloads/subject.hpp"

namespace tickbench::workloads {

/// The turn in which the task submitted at `place` must run.
template <Subject S>
constexpr std::uint64_t turn_of(std::uint32_t place, std::uint32_t count) {
  return traits_of<S>.newest_first ? count - 1 - place : place;
}

template <Subject S>
void label_order(Trial& trial) {
  if (traits_of<S>.newest_first) trial.label("runs newest first");
}

template <class Call, Defers<Call> S, class Shape>
void fill(S& subject, Shape& tasks, std::uint32_t count) {
  tasks.fill([&subject, count](std::uint32_t place,
                               auto make) { Call::defer(subject, make(turn_of<S>(place, count))); },
             count);
}

template <class Call, Defers<Call> S, class Shape>
bool run_burst(S& subject, Shape& tasks, std::uint32_t count) {
  run_script(subject, [&] { fill<Call>(subject, tasks, count); });
  return tasks.finish(count);
}

/// Queues every task, then runs them.
template <class Call, class Shape = PlainTasks>
struct Burst {
  template <Defers<Call> S>
  static void run(Trial& trial) {
    const std::uint32_t count = trial.size();
    Shape tasks;
    S subject;
    reserve_tasks(subject, count, Shape::task_bytes);
    label_order<S>(trial);
    trial.time(count, [&] { return run_burst<Call>(subject, tasks, count); });
  }
};

struct FirstUse {
  static constexpr auto about =
      describe("first_use", Api::queue, WorkloadKind::throughput, Sizes::few_batches, rival::native,
               Tier::extra, "ns/task",
               "A task of a burst, on a subject made for that burst and then destroyed");

  template <Defers<NextTick> S>
  static void run(Trial& trial) {
    const std::uint32_t count = trial.size();
    label_order<S>(trial);
    trial.time_cold(count, [count] {
      PlainTasks tasks;
      S subject;
      reserve_tasks(subject, count, PlainTasks::task_bytes);
      return run_burst<NextTick>(subject, tasks, count);
    });
  }
};

/// Each task queues the next.
template <class Call, Defers<Call> S>
struct ChainRig {
  struct Link {
    ChainRig* chain;
    std::uint64_t id;

    void operator()() const {
      chain->check.note(id);
      if (id + 1 < chain->length) Call::defer(chain->subject, Link{chain, id + 1});
    }
  };

  void measure(Trial& trial) {
    length = trial.size();
    reserve_tasks(subject, 2, sizeof(Link));
    trial.time(length, [this] {
      Call::defer(subject, Link{this, 0});
      subject.run();
      return check.finish(length);
    });
  }

  S subject;
  SequenceCheck check;
  std::uint64_t length = 0;
};

template <class Call>
struct Chain {
  template <Defers<Call> S>
  static void run(Trial& trial) {
    ChainRig<Call, S>().measure(trial);
  }
};

struct NextTickBurst : Burst<NextTick> {
  static constexpr auto about =
      describe("next_tick_burst", Api::queue, WorkloadKind::throughput, Sizes::batch,
               rival::native | rival::runtimes, Tier::leading, "ns/task",
               "Queue a tick of 16 bytes; when all are queued, run it");
};

struct NextTickRandom : Burst<NextTick, TypesAtRandom<types_at_random>> {
  static constexpr auto about =
      describe("next_tick_random", Api::queue, WorkloadKind::throughput, Sizes::batch,
               rival::native | rival::runtimes, Tier::core, "ns/task",
               "A tick of a burst, with eight closure types in random order");
};

struct NextTickChain : Chain<NextTick> {
  static constexpr auto about = describe("next_tick_chain", Api::queue, WorkloadKind::throughput,
                                         Sizes::batch, rival::native | rival::runtimes,
                                         Tier::leading, "ns/task", "A tick that queues the next");
};

struct MicrotaskBurst : Burst<Microtask> {
  static constexpr auto about =
      describe("microtask_burst", Api::queue, WorkloadKind::throughput, Sizes::batch,
               rival::native | rival::runtimes | rival::browser, Tier::leading, "ns/task",
               "Queue a microtask; when all are queued, run it");
};

struct MicrotaskChain : Chain<Microtask> {
  static constexpr auto about = describe("microtask_chain", Api::queue, WorkloadKind::throughput,
                                         Sizes::few_batches, rival::runtimes | rival::browser,
                                         Tier::core, "ns/task", "A microtask that queues the next");
};

struct ImmediateBurst : Burst<Immediate> {
  static constexpr auto about =
      describe("immediate_burst", Api::queue, WorkloadKind::throughput, Sizes::batch,
               rival::native | rival::runtimes, Tier::leading, "ns/task",
               "Set an immediate; when all are set, run it");
};

struct ImmediateChain : Chain<Immediate> {
  static constexpr auto about =
      describe("immediate_chain", Api::queue, WorkloadKind::throughput, Sizes::turns,
               rival::native | rival::runtimes, Tier::leading, "ns/turn",
               "An immediate that sets the next, which takes a turn of the loop");
};

struct MessageBurst : Burst<Message> {
  static constexpr auto about =
      describe("message_burst", Api::queue, WorkloadKind::throughput, Sizes::turns, rival::browser,
               Tier::core, "ns/task", "Post a message; when all are posted, run it");
};

struct MessageChain : Chain<Message> {
  static constexpr auto about =
      describe("message_chain", Api::queue, WorkloadKind::throughput, Sizes::turns, rival::browser,
               Tier::core, "ns/task", "A message that posts the next");
};

struct ImmediateClear {
  static constexpr auto about =
      describe("immediate_clear", Api::queue, WorkloadKind::throughput, Sizes::few_batches,
               rival::native | rival::runtimes, Tier::extra, "ns/task",
               "Set an immediate; every second one is cleared");

  template <ClearsImmediates S>
  static void run(Trial& trial) {
    const std::uint32_t count = trial.size();
    SequenceCheck check;
    S subject;
    reserve_tasks(subject, count, sizeof(NumberedTask<>));
    std::vector<decltype(subject.set_immediate(NumberedTask<>{}))> handles(count);
    label_order<S>(trial);
    trial.time(count, [&] {
      for (std::uint32_t place = 0; place < count; ++place) {
        const std::uint64_t turn = turn_of<S>(place, count);
        handles[turn] = subject.set_immediate(NumberedTask<>{&check, turn / 2});
      }
      for (std::uint32_t turn = 1; turn < count; turn += 2) subject.clear(handles[turn]);
      subject.run();
      return check.finish((count + 1) / 2);
    });
  }
};

}  // namespace tickbench::workloads
