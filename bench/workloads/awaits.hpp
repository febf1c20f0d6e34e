// Throughput of coroutines that await something already settled.
#pragma once

#include <cstdint>
#include <utility>

#include "workloads/harness/shared_constants.hpp"
#include "workloads/harness/trial.hpp"
#include "workloads/promises.hpp"
#include "workloads/subject.hpp"

namespace tickbench::workloads {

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
template <std::uint32_t Coroutines>
struct AwaitsInTurn {
  template <Awaits S>
  static void run(Trial& trial) {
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
};

struct Await : AwaitsInTurn<1> {
  static constexpr auto about = describe(
      "await", Api::jobs, WorkloadKind::throughput, Sizes::batch, rival::runtimes, Tier::core,
      "ns/await",
      "Await a settled promise with no other job waiting, so that a loop need not suspend");
};

struct AwaitInterleaved : AwaitsInTurn<interleaved_coroutines> {
  static constexpr auto about = describe(
      "await_interleaved", Api::jobs, WorkloadKind::throughput, Sizes::few_batches, rival::runtimes,
      Tier::leading, "ns/await", "An await that suspends, with four coroutines taking turns");
};

/// The type of a coroutine that returns a number: a promise, or else the subject's `NumberCall`.
template <HasPromises S>
auto number_call(S& subject) -> decltype(subject.loop().resolve(std::uint32_t{}));
template <Awaits S>
auto number_call(S& subject) -> typename S::NumberCall;

template <class S>
concept NestsCalls = Awaits<S> && requires(S subject) {
  number_call(subject);
};

template <NestsCalls S>
struct NestedCalls {
  using Loop = typename S::Loop;
  using Id = decltype(number_call(std::declval<S&>()));

  static Id inner(Loop& /*loop*/, std::uint32_t id) { co_return id; }
  static Id middle(Loop& loop, std::uint32_t id) { co_return co_await inner(loop, id); }
  static typename S::Coroutine outer(Loop& loop, SequenceCheck& check, std::uint32_t count) {
    for (std::uint32_t id = 0; id < count; ++id) check.note(co_await middle(loop, id));
  }
};

struct AwaitNested {
  static constexpr auto about =
      describe("await_nested", Api::jobs, WorkloadKind::throughput, Sizes::few_batches,
               rival::runtimes, Tier::extra, "ns/call", "Await a coroutine that awaits another");

  template <NestsCalls S>
  static void run(Trial& trial) {
    time_promises<S>(trial, [](S& subject, SequenceCheck& check, std::uint32_t count) {
      subject.spawn(NestedCalls<S>::outer(subject.loop(), check, count));
    });
  }
};

}  // namespace tickbench::workloads
