// What keeps a loop busy while its latency is measured. Each goes on until `done` is set.
#pragma once

#include <concepts>
#include <cstdint>

#include "workloads/harness/clocks.hpp"
#include "workloads/harness/shared_constants.hpp"
#include "workloads/subject.hpp"

namespace tickbench::workloads {

struct Idle {
  static void start(Subject auto& /*subject*/, const bool& /*done*/) {}
};

/// One immediate a turn, which works for 1 µs.
struct BusyImmediates {
  template <Defers<Immediate> S>
  static void start(S& subject, const bool& done) {
    subject.set_immediate([&subject, &done] {
      spin_for(busy_task_work);
      if (!done) start(subject, done);
    });
  }
};

/// A hundred microtasks a turn, each of which works for 1 µs.
struct BusyMicrotasks {
  template <Defers<Immediate> S>
  requires Defers<S, Microtask>
  static void start(S& subject, const bool& done) {
    subject.set_immediate([&subject, &done] {
      for (std::uint32_t task = 0; task < busy_microtasks_per_turn; ++task) {
        subject.queue_microtask([] { spin_for(busy_task_work); });
      }
      if (!done) start(subject, done);
    });
  }
};

/// An animation that works for 4 ms in every frame.
struct BusyFrames {
  template <Subject S>
  requires requires(S subject) {
    subject.loop().request_animation_frame([](auto...) {});
  }
  static void start(S& subject, const bool& done) {
    subject.loop().request_animation_frame([&subject, &done](auto...) {
      spin_for(Milliseconds(4));
      if (!done) start(subject, done);
    });
  }
};

template <class Background, class S>
concept BackgroundFor = requires(S subject, bool done) {
  Background::start(subject, done);
};

/// The callbacks of a background that can be alive at once, and their size.
template <class Background, Subject S>
void reserve_background(S& subject) {
  constexpr std::uint32_t microtasks =
      std::same_as<Background, BusyMicrotasks> ? busy_microtasks_per_turn : 0;
  reserve_tasks(subject, 2 + microtasks, 2 * sizeof(void*));
}

}  // namespace tickbench::workloads
