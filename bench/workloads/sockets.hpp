// Workloads with descriptors watched.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "workloads/background.hpp"
#include "workloads/deferral.hpp"
#include "workloads/latency.hpp"
#include "workloads/machine.hpp"
#include "workloads/open_loop.hpp"
#include "workloads/subject.hpp"
#include "workloads/timers.hpp"
#include "workloads/trial.hpp"

namespace tickbench {

/// One whole turn of a loop that watches a silent socket.
template <ReadsSockets S>
requires Defers<S, Immediate>
void immediate_chain_io(Trial& trial) {
  const Connections silent(1);
  Chain<Immediate, S, true> turns;
  turns.subject.on_data(silent.server(0), [](std::string_view) {});
  turns.measure(trial);
}

/// One 64-byte request on each connection, echoed, with the connection's idle timeout refreshed.
/// The clients share the server's thread, so the time is theirs too, and none of it is waiting.
template <ReadsSockets S>
requires RestartsTimers<S>
void echo(Trial& trial) {
  const std::uint32_t count = trial.size();
  const Connections connections(count);
  TimerRig<S> rig(trial);
  expect_delay(rig.subject, kLongDelay);
  std::uint32_t waiting = 0;
  for (std::uint32_t number = 0; number < count; ++number) {
    rig.start(number, kLongDelay);
    const int socket = connections.server(number);
    rig.subject.on_data(socket, [&rig, &waiting, socket, number](std::string_view request) {
      send_bytes(socket, request);
      rig.subject.restart_timer(number, kLongDelay);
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

/// The wait of bytes that another thread writes to a socket, 10,000 times a second.
template <ReadsSockets S, BackgroundFor<S> Background>
void input_latency(Trial& trial) {
  OpenLoop inputs(1'100, 100'000);
  const Connections connection(1);
  const Cores cores;
  std::uint64_t received = 0;
  bool intact = true;
  const bool done = false;
  S subject;
  reserve_background(subject);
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

}  // namespace tickbench
