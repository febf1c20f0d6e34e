// What keeps a loop busy while its latency is measured. Each goes on until `done` is set.
#pragma once

#include <chrono>

#include "workloads/machine.hpp"
#include "workloads/subject.hpp"

namespace tickbench {

inline constexpr std::chrono::microseconds kTaskWork{1};

struct Idle {
  static void start(Subject auto& /*subject*/, const bool& /*done*/) {}
};

/// One immediate a turn, which works for 1 µs.
struct BusyImmediates {
  template <Defers<Immediate> S>
  static void start(S& subject, const bool& done) {
    subject.set_immediate([&subject, &done] {
      spin_for(kTaskWork);
      if (!done) start(subject, done);
    });
  }
};

/// A hundred microtasks a turn, each of which works for 1 µs.
struct BusyMicrotasks {
  static constexpr int kPerTurn = 100;

  template <Defers<Immediate> S>
  requires HasPromises<S>
  static void start(S& subject, const bool& done) {
    subject.set_immediate([&subject, &done] {
      for (int i = 0; i < kPerTurn; ++i) subject.queue_microtask([] { spin_for(kTaskWork); });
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
template <Subject S>
void reserve_background(S& subject) {
  reserve_tasks(subject, 2, 2 * sizeof(void*));
}

}  // namespace tickbench
