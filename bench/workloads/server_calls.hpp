// What servers need besides callbacks: time limits, cancellation, signals and a host's loop.
#pragma once

#include <poll.h>

#include <csignal>
#include <cstdint>
#include <string_view>

#include "workloads/harness/connections.hpp"
#include "workloads/harness/shared_constants.hpp"
#include "workloads/harness/trial.hpp"
#include "workloads/programs.hpp"
#include "workloads/promises.hpp"
#include "workloads/subject.hpp"

namespace tickbench::workloads {

struct WithTimeout {
  static constexpr auto about =
      describe("with_timeout", Api::none, WorkloadKind::throughput, Sizes::few_batches, rival::none,
               Tier::extra, "ns/promise", "Put a time limit on a promise, and resolve it in time")
          .with_timeouts();

  template <LimitsTime S>
  static void run(Trial& trial) {
    time_promises<S>(trial, [](S& subject, SequenceCheck& check, std::uint32_t count) {
      for (std::uint32_t id = 0; id < count; ++id) {
        subject.within(long_delay, NumberedTask<>{&check, id});
      }
    });
  }
};

struct SleepCancelled {
  static constexpr auto about =
      describe("sleep_cancelled", Api::none, WorkloadKind::throughput, Sizes::few_batches,
               rival::none, Tier::extra, "ns/promise", "Start a sleep, cancel it, and catch that")
          .with_timeouts();

  template <CancelsSleeps S>
  static void run(Trial& trial) {
    time_promises<S>(trial, [](S& subject, SequenceCheck& check, std::uint32_t count) {
      for (std::uint32_t id = 0; id < count; ++id) {
        subject.sleep_and_cancel(long_delay, NumberedTask<>{&check, id});
      }
    });
  }
};

struct Signal {
  static constexpr auto about =
      describe("signal", Api::none, WorkloadKind::throughput, Sizes::round_trips, rival::native,
               Tier::extra, "ns/signal", "Raise a signal, and run its callback");

  template <Serves S>
  requires HandlesSignals<S>
  static void run(Trial& trial) {
    const std::uint32_t count = trial.size();
    std::uint32_t handled = 0;
    LiveLoop<S> loop;
    loop.subject().on_signal(SIGUSR2, [&] {
      if (++handled < count) {
        std::raise(SIGUSR2);
      } else {
        loop.subject().stop();
      }
    });
    trial.time(count, [&] {
      handled = 0;
      std::raise(SIGUSR2);
      return loop.run() && handled == count;
    });
  }
};

struct HostedTurn {
  static constexpr auto about = describe(
      "hosted_turn", Api::none, WorkloadKind::throughput, Sizes::round_trips, rival::native,
      Tier::extra, "ns/turn", "A byte arrives; a host's poll wakes, and gives the loop a turn");

  template <Serves S>
  requires CanBeHosted<S>
  static void run(Trial& trial) {
    const std::uint32_t count = trial.size();
    const Connections connection(1);
    std::uint32_t received = 0;
    LiveLoop<S> loop;
    S& subject = loop.subject();
    subject.on_data(connection.server(0),
                    [&](std::string_view bytes) { received += bytes.size(); });
    pollfd host{.fd = subject.poll_descriptor(), .events = POLLIN, .revents = 0};
    subject.turn();
    trial.time(count, [&] {
      received = 0;
      for (std::uint32_t sent = 1; sent <= count; ++sent) {
        send_bytes(connection.client(0), "x");
        // NOLINTNEXTLINE(bugprone-infinite-loop): the turn changes `received`.
        while (received < sent) {
          poll(&host, 1, subject.poll_timeout_ms());
          subject.turn();
        }
      }
      return received == count;
    });
  }
};

}  // namespace tickbench::workloads
