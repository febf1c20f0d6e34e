// Throughput of promises.
#pragma once

#include <cstdint>
#include <exception>
#include <stdexcept>
#include <utility>

#include "workloads/harness/trial.hpp"
#include "workloads/subject.hpp"

namespace tickbench::workloads {

/// Times `script(subject, check, count)` and the jobs that it queues, which report 0 to count - 1.
template <Subject S, class Script>
void time_promises(Trial& trial, Script script) {
  const std::uint32_t count = trial.size();
  SequenceCheck check;
  S subject;
  trial.time(count, [&] {
    script(subject, check, count);
    subject.run();
    return check.finish(count);
  });
}

template <Defers<Then> S>
void build_then_chain(S& subject, SequenceCheck& check, std::uint32_t count) {
  const auto link = [&check](std::uint32_t id) {
    check.note(id);
    return id + 1;
  };
  if constexpr (HasPromises<S>) {
    auto last = subject.loop().resolve(std::uint32_t{0});
    while (count-- > 0) last = last.then(link);
  } else {
    auto last = subject.resolved(0);
    while (count-- > 0) last = subject.then(std::move(last), link);
    subject.detach(std::move(last));
  }
}

struct ThenChain {
  static constexpr auto about =
      describe("then_chain", Api::jobs, WorkloadKind::throughput, Sizes::batch, rival::runtimes,
               Tier::leading, "ns/link", "One link of a chain, built and run");

  template <Defers<Then> S>
  static void run(Trial& trial) {
    time_promises<S>(trial, build_then_chain<S>);
  }
};

struct ThenFanout {
  static constexpr auto about =
      describe("then_fanout", Api::jobs, WorkloadKind::throughput, Sizes::batch, rival::runtimes,
               Tier::leading, "ns/promise", "resolve(i).then(f)");

  template <HasPromises S>
  static void run(Trial& trial) {
    time_promises<S>(trial, [](S& subject, SequenceCheck& check, std::uint32_t count) {
      for (std::uint32_t id = 0; id < count; ++id) {
        subject.loop().resolve(id).then([&check](std::uint32_t value) { check.note(value); });
      }
    });
  }
};

struct PromiseHandlers {
  static constexpr auto about =
      describe("promise_handlers", Api::jobs, WorkloadKind::throughput, Sizes::few_batches,
               rival::runtimes, Tier::extra, "ns/handler", "One of many handlers on one promise");

  template <HasPromises S>
  static void run(Trial& trial) {
    time_promises<S>(trial, [](S& subject, SequenceCheck& check, std::uint32_t count) {
      auto [promise, resolver] = subject.loop().template with_resolvers<std::uint32_t>();
      for (std::uint32_t id = 0; id < count; ++id) {
        promise.then([&check, id](std::uint32_t zero) { check.note(id + zero); });
      }
      resolver.resolve(std::uint32_t{0});
    });
  }
};

struct PromiseReject {
  static constexpr auto about = describe(
      "promise_reject", Api::jobs, WorkloadKind::throughput, Sizes::few_batches, rival::runtimes,
      Tier::extra, "ns/promise", "A rejection that passes one link and is caught");

  template <HasPromises S>
  static void run(Trial& trial) {
    const auto error = std::make_exception_ptr(std::runtime_error("rejected on purpose"));
    time_promises<S>(trial, [&error](S& subject, SequenceCheck& check, std::uint32_t count) {
      for (std::uint32_t id = 0; id < count; ++id) {
        subject.loop()
            .template reject<std::uint32_t>(error)
            .then([](std::uint32_t) {})
            .catch_error([&check, id](const std::exception_ptr&) { check.note(id); });
      }
    });
  }
};

}  // namespace tickbench::workloads
