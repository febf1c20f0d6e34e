// Throughput of coroutines that await something already settled.
#pragma once

#include <cstdint>

#include "workloads/subject.hpp"
#include "workloads/trial.hpp"

namespace tickbench {

/// A Coroutine takes the subject's Loop as its first parameter, and spawn() sets it going.
/// Awaiting S::hop(settled) resumes it through the scheduler.
template <class S>
concept Awaits = Subject<S> && requires(S subject) {
  typename S::Loop;
  typename S::Coroutine;
  subject.loop();
  subject.settled();
};

template <Awaits S>
typename S::Coroutine await_in_a_loop(typename S::Loop& /*loop*/, S& subject, SequenceCheck& check,
                                      std::uint32_t first, std::uint32_t stride,
                                      std::uint32_t end) {
  auto settled = subject.settled();
  for (std::uint32_t id = first; id < end; id += stride) {
    co_await S::hop(settled);
    check.note(id);
  }
}

/// The coroutines take turns, which they can only do if every await really suspends.
template <Awaits S, std::uint32_t Coroutines>
void awaits(Trial& trial) {
  const std::uint32_t count = trial.size();
  SequenceCheck check;
  S subject;
  trial.time(count, [&] {
    for (std::uint32_t first = 0; first < Coroutines; ++first) {
      subject.spawn(await_in_a_loop<S>(subject.loop(), subject, check, first, Coroutines, count));
    }
    const bool none_resumed_inline = check.finish(0);
    subject.run();
    return check.finish(count) && none_resumed_inline;
  });
}

}  // namespace tickbench
