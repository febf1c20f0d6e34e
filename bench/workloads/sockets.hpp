// Workloads with descriptors watched.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "workloads/harness/background.hpp"
#include "workloads/harness/connections.hpp"
#include "workloads/harness/cores.hpp"
#include "workloads/harness/open_loop.hpp"
#include "workloads/harness/trial.hpp"
#include "workloads/latency.hpp"
#include "workloads/subject.hpp"
#include "workloads/timers.hpp"

namespace tickbench::workloads {

/// The clients share the server's thread, so the time is theirs too, and none of it is waiting.
struct Echo {
  static constexpr auto about =
      describe("echo", Api::none, WorkloadKind::throughput, Sizes::connections, rival::native,
               Tier::leading, "ns/request",
               "Echo 64 bytes over loopback TCP and refresh an idle timeout")
          .with_timeouts();

  template <ReadsSockets S>
  requires RestartsTimers<S>
  static void run(Trial& trial) {
    const std::uint32_t count = trial.size();
    const Connections connections(count);
    TimerRig<S> rig(count);
    expect_delay(rig.subject, long_delay);
    std::uint32_t waiting = 0;
    for (std::uint32_t number = 0; number < count; ++number) {
      rig.start(number, long_delay);
      const int socket = connections.server(number);
      rig.subject.on_data(socket, [&rig, &waiting, socket, number](std::string_view request) {
        send_bytes(socket, request);
        rig.subject.restart_timer(number, long_delay);
        if (--waiting == 0) rig.subject.stop();
      });
    }

    std::array<char, 64> buffer{};
    const auto request = [&buffer](std::uint64_t serial) {
      std::memcpy(buffer.data(), &serial, sizeof serial);
      return std::string_view(buffer.data(), buffer.size());
    };
    std::uint64_t first_serial = 0;
    trial.time(count, [&] {
      for (std::uint32_t number = 0; number < count; ++number) {
        send_bytes(connections.client(number), request(first_serial + number));
      }
      waiting = count;
      rig.subject.run();
      bool echoed = waiting == 0 && rig.check.finish(0);
      for (std::uint32_t number = 0; echoed && number < count; ++number) {
        echoed = receive_bytes(connections.client(number)) == request(first_serial++);
      }
      return echoed;
    });
  }
};

/// The wait of bytes that another thread writes to a socket, 10,000 times a second.
template <class Background>
struct InputLatency {
  template <ReadsSockets S>
  requires BackgroundFor<Background, S>
  static void run(Trial& trial) {
    OpenLoop inputs(1'100, 100'000);
    const Connections connection(1);
    const Cores cores(trial, 1);
    std::uint64_t received = 0;
    bool intact = true;
    const bool done = false;
    S subject;
    reserve_background<Background>(subject);
    Background::start(subject, done);
    subject.on_data(connection.server(0), [&](std::string_view bytes) {
      for (const char byte : bytes) {
        intact &= byte == static_cast<char>(received);
        if (inputs.receive(received++)) subject.stop();
      }
    });
    time_with_cpu_use(trial, inputs.count(), [&] {
      received = 0;
      const auto sender = cores.start(0, [&] {
        inputs.send([&connection](std::uint64_t id) {
          const auto byte = static_cast<char>(id);
          send_bytes(connection.client(0), {&byte, 1});
        });
      });
      subject.run();
      return inputs.finish() && intact;
    });
    inputs.report(trial);
  }
};

struct InputLatencyIdle : InputLatency<Idle> {
  static constexpr auto about =
      describe("input_latency_idle", Api::none, WorkloadKind::latency, Sizes::single, rival::native,
               Tier::extra, "ns", "The wait of a byte on a socket, on an idle loop");
};

struct InputLatencyMicrotasks : InputLatency<BusyMicrotasks> {
  static constexpr auto about = describe(
      "input_latency_microtasks", Api::none, WorkloadKind::latency, Sizes::single, rival::none,
      Tier::extra, "ns", "The wait of a byte on a socket, among 100 microtasks a turn");
};

struct InputLatencyImmediates : InputLatency<BusyImmediates> {
  static constexpr auto about = describe(
      "input_latency_immediates", Api::none, WorkloadKind::latency, Sizes::single, rival::native,
      Tier::extra, "ns", "The wait of a byte on a socket, with an immediate in each turn");
};

struct InputLatencyFrames : InputLatency<BusyFrames> {
  static constexpr auto about = describe(
      "input_latency_frames", Api::none, WorkloadKind::latency, Sizes::single, rival::none,
      Tier::extra, "ns", "The wait of a byte on a socket, with 4 ms of work in each frame");
};

}  // namespace tickbench::workloads
