// Throughput of deferred callbacks: ticks, microtasks, immediates and messages.
#pragma once

#include <cstdint>
#include <vector>

#include "workloads/subject.hpp"
#include "workloads/task_shapes.hpp"
#include "workloads/trial.hpp"

namespace tickbench {

/// The turn in which the task submitted at `place` must run.
template <Subject S>
constexpr std::uint64_t turn_of(std::uint32_t place, std::uint32_t count) {
  return kTraitsOf<S>.newest_first ? count - 1 - place : place;
}

template <Subject S>
void label_order(Trial& trial) {
  trial.weaker(kTraitsOf<S>.weaker_order);
  if (kTraitsOf<S>.newest_first) trial.label("runs newest first");
}

template <class Lane, Defers<Lane> S, class Shape>
void fill(S& subject, Shape& tasks, std::uint32_t count) {
  tasks.fill([&subject, count](std::uint32_t place,
                               auto make) { Lane::defer(subject, make(turn_of<S>(place, count))); },
             count);
}

template <class Lane, Defers<Lane> S, class Shape>
bool run_burst(S& subject, Shape& tasks, std::uint32_t count) {
  run_script(subject, [&] { fill<Lane>(subject, tasks, count); });
  return tasks.finish(count);
}

/// Queues every task, then runs them.
template <class Lane, Defers<Lane> S, class Shape = PlainTasks>
void burst(Trial& trial) {
  const std::uint32_t count = trial.size();
  Shape tasks;
  S subject;
  reserve_tasks(subject, count, Shape::kBytes);
  label_order<S>(trial);
  trial.time(count, [&] { return run_burst<Lane>(subject, tasks, count); });
}

/// A burst on a subject that is made for it and destroyed after it.
template <Defers<NextTick> S>
void first_use(Trial& trial) {
  const std::uint32_t count = trial.size();
  label_order<S>(trial);
  trial.time_cold(count, [count] {
    PlainTasks tasks;
    S subject;
    reserve_tasks(subject, count, PlainTasks::kBytes);
    return run_burst<NextTick>(subject, tasks, count);
  });
}

/// Each task queues the next. With Stops, the last one stops a loop that has other work.
template <class Lane, Defers<Lane> S, bool Stops = false>
struct Chain {
  struct Link {
    Chain* chain;
    std::uint64_t id;

    void operator()() const {
      chain->check.note(id);
      if (id + 1 < chain->length) {
        Lane::defer(chain->subject, Link{chain, id + 1});
      } else if constexpr (Stops) {
        chain->subject.stop();
      }
    }
  };

  void measure(Trial& trial) {
    length = trial.size();
    reserve_tasks(subject, 2, sizeof(Link));
    trial.time(length, [this] {
      Lane::defer(subject, Link{this, 0});
      subject.run();
      return check.finish(length);
    });
  }

  S subject;
  SequenceCheck check;
  std::uint64_t length = 0;
};

template <class Lane, Defers<Lane> S>
void chain(Trial& trial) {
  Chain<Lane, S>().measure(trial);
}

/// Sets immediates, clears every second one, and runs the rest.
template <ClearsImmediates S>
void immediate_clear(Trial& trial) {
  const std::uint32_t count = trial.size();
  SequenceCheck check;
  S subject;
  reserve_tasks(subject, count, sizeof(Step<>));
  std::vector<decltype(subject.set_immediate(Step<>{}))> handles(count);
  label_order<S>(trial);
  trial.time(count, [&] {
    for (std::uint32_t place = 0; place < count; ++place) {
      const std::uint64_t turn = turn_of<S>(place, count);
      handles[turn] = subject.set_immediate(Step<>{&check, turn / 2});
    }
    for (std::uint32_t turn = 1; turn < count; turn += 2) subject.clear(handles[turn]);
    subject.run();
    return check.finish((count + 1) / 2);
  });
}

}  // namespace tickbench
