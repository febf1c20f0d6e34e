// Throughput of all, all_settled, race and any, for each of their inputs.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "workloads/harness/trial.hpp"
#include "workloads/subject.hpp"

namespace tickbench::workloads {

// combine() reports the value of every input or, if `first_wins`, of the first alone.

struct CombineAll {
  static constexpr bool first_wins = false;
  static void combine(auto& loop, const auto& inputs, SequenceCheck& check) {
    loop.all(inputs).then([&check](const auto& ids) {
      for (const std::uint32_t id : ids) check.note(id);
    });
  }
};

struct CombineAllSettled {
  static constexpr bool first_wins = false;
  static void combine(auto& loop, const auto& inputs, SequenceCheck& check) {
    loop.all_settled(inputs).then([&check](const auto& outcomes) {
      for (const auto& outcome : outcomes) check.note(outcome.value.value());
    });
  }
};

struct CombineRace {
  static constexpr bool first_wins = true;
  static void combine(auto& loop, const auto& inputs, SequenceCheck& check) {
    loop.race(inputs).then([&check](std::uint32_t id) { check.note(id); });
  }
};

struct CombineAny {
  static constexpr bool first_wins = true;
  static void combine(auto& loop, const auto& inputs, SequenceCheck& check) {
    loop.any(inputs).then([&check](std::uint32_t id) { check.note(id); });
  }
};

/// The inputs are resolved, in order, after the call. Each then takes a job.
template <class Combinator>
struct PendingInputs {
  template <HasPromises S>
  static void run(Trial& trial) {
    const std::uint32_t count = trial.size();
    SequenceCheck check;
    S subject;
    using Pair = decltype(subject.loop().template with_resolvers<std::uint32_t>());
    std::vector<decltype(Pair::promise)> inputs;
    std::vector<decltype(Pair::resolver)> resolvers;
    trial.time(count, [&] {
      for (std::uint32_t id = 0; id < count; ++id) {
        auto [promise, resolver] = subject.loop().template with_resolvers<std::uint32_t>();
        inputs.push_back(std::move(promise));
        resolvers.push_back(std::move(resolver));
      }
      Combinator::combine(subject.loop(), inputs, check);
      inputs.clear();
      for (std::uint32_t id = 0; id < count; ++id) resolvers[id].resolve(id);
      resolvers.clear();
      subject.run();
      return check.finish(Combinator::first_wins ? 1 : count);
    });
  }
};

/// Our loops take one job for all such inputs, so this row cannot tell job policies apart.
struct PromiseAll {
  static constexpr auto about =
      describe("promise_all", Api::none, WorkloadKind::throughput, Sizes::few_batches,
               rival::runtimes, Tier::core, "ns/input", "An input of all that is already resolved");

  template <HasPromises S>
  static void run(Trial& trial) {
    const std::uint32_t count = trial.size();
    SequenceCheck check;
    S subject;
    std::vector<decltype(subject.loop().resolve(count))> inputs;
    trial.time(count, [&] {
      for (std::uint32_t id = 0; id < count; ++id) inputs.push_back(subject.loop().resolve(id));
      CombineAll::combine(subject.loop(), inputs, check);
      inputs.clear();
      subject.run();
      return check.finish(count);
    });
  }
};

struct PromiseAllPending : PendingInputs<CombineAll> {
  static constexpr auto about = describe("promise_all_pending", Api::jobs, WorkloadKind::throughput,
                                         Sizes::batch, rival::runtimes, Tier::leading, "ns/input",
                                         "An input of all, made, combined and then resolved");
};

struct PromiseAllSettledPending : PendingInputs<CombineAllSettled> {
  static constexpr auto about =
      describe("promise_all_settled_pending", Api::jobs, WorkloadKind::throughput,
               Sizes::few_batches, rival::runtimes, Tier::extra, "ns/input",
               "An input of all_settled, made, combined and then resolved");
};

struct PromiseRacePending : PendingInputs<CombineRace> {
  static constexpr auto about =
      describe("promise_race_pending", Api::jobs, WorkloadKind::throughput, Sizes::few_batches,
               rival::runtimes, Tier::extra, "ns/input",
               "An input of race, made, combined and then resolved");
};

struct PromiseAnyPending : PendingInputs<CombineAny> {
  static constexpr auto about =
      describe("promise_any_pending", Api::jobs, WorkloadKind::throughput, Sizes::few_batches,
               rival::runtimes, Tier::extra, "ns/input",
               "An input of any, made, combined and then resolved");
};

}  // namespace tickbench::workloads
