// Rows shaped like real programs: queues are one deep, timeouts are long and set far apart, and
// the loop always has timers and a socket.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "workloads/deferral.hpp"
#include "workloads/harness/clocks.hpp"
#include "workloads/harness/connections.hpp"
#include "workloads/harness/shared_constants.hpp"
#include "workloads/harness/trial.hpp"
#include "workloads/harness/work.hpp"
#include "workloads/subject.hpp"
#include "workloads/timers.hpp"

namespace tickbench::workloads {

/// The call that starts a callback of the loop's own, as I/O would.
template <Subject S>
using Carrier = std::conditional_t<Defers<S, Immediate>, Immediate,
                                   std::conditional_t<Defers<S, Message>, Message, NextTick>>;

template <class S>
concept Serves = HasTimers<S> && ReadsSockets<S> && Defers<S, Carrier<S>>;

/// A loop with the timeouts of 700 connections, and a silent socket.
template <Serves S>
class LiveLoop {
 public:
  LiveLoop() : timers_(live_timers) {
    reserve_tasks(subject(), 2 * program_batch + 1, sizeof(NumberedTask<>));
    if constexpr (RestartsTimers<S>) rehearse_restart(timers_);
    expect_delay(subject(), long_delay);
    for (std::uint32_t number = 0; number < live_timers; ++number)
      timers_.start(number, long_delay);
    subject().on_data(silent_.server(0), [](std::string_view) {});
  }

  S& subject() { return timers_.subject; }
  void carry(auto callback) { Carrier<S>::defer(subject(), callback); }

  /// Runs until a callback stops the loop, and says whether no timeout fired.
  bool run() {
    subject().run();
    return timers_.check.finish(0);
  }

  [[gnu::always_inline]] void replace_a_timeout() {
    const std::uint32_t number = next_timeout();
    subject().stop_timer(number);
    timers_.start(number, long_delay);
  }
  [[gnu::always_inline]] void refresh_a_timeout() requires RestartsTimers<S> {
    subject().restart_timer(next_timeout(), long_delay);
  }

 private:
  std::uint32_t next_timeout() {
    if (++place_ == live_timers) place_ = 0;
    return order_[place_];
  }

  Connections silent_{1};
  std::vector<std::uint32_t> order_ = random_order(live_timers);
  std::uint32_t place_ = 0;
  TimerRig<S> timers_;
};

constexpr Descriptor describe_program(std::string_view name, Api api, Sizes sizes, Rivals rivals,
                                      std::string_view unit, std::string_view what) {
  Descriptor about =
      describe(name, api, WorkloadKind::throughput, sizes, rivals, Tier::leading, unit, what);
  about.on_live_loop = true;
  return about;
}

struct Request {
  static constexpr auto about =
      describe_program("request", Api::queue, Sizes::work_between, rival::native | rival::runtimes,
                       "ns/request",
                       "Replace a timeout, run a tick and come back by an immediate; the size is "
                       "the nanoseconds of work between requests, which are not counted")
          .with_timeouts();

  template <Serves S>
  requires Defers<S, NextTick> && Defers<S, Immediate>
  struct Server {
    void accept(std::uint64_t id) {
      loop.subject().set_immediate([this, id] {
        work();
        loop.replace_a_timeout();
        loop.subject().next_tick([this, id] { reply(id); });
      });
    }
    void reply(std::uint64_t id) {
      check.note(id);
      id + 1 < work.pieces() ? accept(id + 1) : loop.subject().stop();
    }

    SpacedWork work;
    SequenceCheck check{};
    LiveLoop<S> loop{};
  };

  template <Serves S>
  requires Defers<S, NextTick> && Defers<S, Immediate>
  static void run(Trial& trial) {
    Server<S> server{SpacedWork(trial.size())};
    server.work.time(trial, [&server] {
      server.accept(0);
      return server.loop.run() && server.check.finish(server.work.pieces());
    });
  }
};

/// One callback makes a batch's calls, with work before each.
template <Serves S>
void time_spaced(Trial& trial, auto call) {
  struct {
    SpacedWork work;
    bool ran = false;
    LiveLoop<S> loop{};
  } all{SpacedWork(trial.size())};
  all.work.time(trial, [&] {
    all.loop.carry([&all, call] {
      for (std::uint32_t left = all.work.pieces(); left > 0; --left) {
        all.work();
        call(all.loop);
      }
      all.ran = true;
      all.loop.subject().stop();
    });
    return all.loop.run() && std::exchange(all.ran, false);
  });
}

struct TimerSpaced {
  static constexpr auto about = describe_program(
      "timer_spaced", Api::timers, Sizes::work_between, rival::native | rival::runtimes, "ns/timer",
      "Clear a timeout and set another; the size is the nanoseconds of work between them, which "
      "are not counted");

  template <Serves S>
  static void run(Trial& trial) {
    time_spaced<S>(trial, [](LiveLoop<S>& loop) { loop.replace_a_timeout(); });
  }
};

struct TimerSpacedRefresh {
  static constexpr auto about =
      describe_program("timer_spaced_refresh", Api::timers, Sizes::work_between,
                       rival::native | rival::runtimes, "ns/timer",
                       "Push back a timeout; the size is the nanoseconds of work between calls, "
                       "which are not counted");

  template <Serves S>
  requires RestartsTimers<S>
  static void run(Trial& trial) {
    time_spaced<S>(trial, [](LiveLoop<S>& loop) { loop.refresh_a_timeout(); });
  }
};

/// Callbacks that each queue one task, less the same callbacks doing the task's job themselves.
template <class Call>
struct Single {
  template <Serves S>
  requires Defers<S, Call>
  static void run(Trial& trial) {
    struct Callbacks {
      void finish_one(std::uint64_t id) {
        check.note(id);
        if (--left == 0) loop.subject().stop();
      }
      SequenceCheckUnless<traits_of<S>.newest_first> check;
      std::uint32_t left = 0;
      LiveLoop<S> loop;
    } all;
    const auto run_all = [&all](auto body) {
      all.left = program_batch;
      for (std::uint64_t id = 0; id < program_batch; ++id) {
        all.loop.carry([&all, id] { decltype(body){}(all, id); });
      }
      return all.loop.run() && all.check.finish(program_batch);
    };
    time_net(trial, program_batch, [&](std::int64_t& net_ns) {
      const std::int64_t start = now_ns();
      const bool alone = run_all([](Callbacks& self, std::uint64_t id) { self.finish_one(id); });
      const std::int64_t middle = now_ns();
      const bool with_task = run_all([](Callbacks& self, std::uint64_t id) {
        Call::defer(self.loop.subject(), [&self, id] { self.finish_one(id); });
      });
      net_ns = (now_ns() - middle) - (middle - start);
      return alone && with_task;
    });
  }
};

struct NextTickSingle : Single<NextTick> {
  static constexpr auto about = describe_program("next_tick_single", Api::queue, Sizes::single,
                                                 rival::native | rival::runtimes, "ns/task",
                                                 "One tick, queued by a callback");
};

struct ThenSingle : Single<Then> {
  static constexpr auto about =
      describe_program("then_single", Api::jobs, Sizes::single, rival::runtimes, "ns/promise",
                       "One then on a resolved promise, called by a callback");
};

struct ImmediateSingle {
  static constexpr auto about = describe_program(
      "immediate_single", Api::queue, Sizes::single, rival::native | rival::runtimes, "ns/turn",
      "One immediate, set by a callback, which takes a turn of the loop");

  template <Serves S>
  requires Defers<S, Immediate>
  static void run(Trial& trial) {
    struct Turns {
      void set(std::uint64_t id) {
        loop.subject().set_immediate([this, id] {
          check.note(id);
          id + 1 < program_batch ? set(id + 1) : loop.subject().stop();
        });
      }
      SequenceCheck check;
      LiveLoop<S> loop;
    } turns;
    trial.time(program_batch, [&turns] {
      turns.set(0);
      return turns.loop.run() && turns.check.finish(program_batch);
    });
  }
};

struct TaskWork {
  static constexpr auto about = describe_program(
      "task_work", Api::queue, Sizes::task_work, rival::native, "ns/task",
      "A tick of a burst with its work, whose size is in steps of about a nanosecond");

  template <Serves S>
  requires Defers<S, NextTick>
  static void run(Trial& trial) {
    struct Tasks {
      void queue_all() {
        for (std::uint32_t place = 0; place < program_batch; ++place) {
          loop.subject().next_tick([this, id = turn_of<S>(place, program_batch)] {
            compute(steps);
            check.note(id);
            if (id + 1 == program_batch) loop.subject().stop();
          });
        }
      }
      std::uint32_t steps;
      SequenceCheck check{};
      LiveLoop<S> loop{};
    } tasks{trial.size()};
    label_order<S>(trial);
    trial.time(program_batch, [&tasks] {
      tasks.loop.carry([&tasks] { tasks.queue_all(); });
      return tasks.loop.run() && tasks.check.finish(program_batch);
    });
  }
};

}  // namespace tickbench::workloads
