// Turns a subject into rows, named `workload/name/size`.
#pragma once

#include <concepts>
#include <string_view>

#include "workloads/all_workloads.hpp"
#include "workloads/harness/descriptor.hpp"
#include "workloads/harness/trial.hpp"
#include "workloads/subject.hpp"

namespace tickbench {

template <class Workload, class S>
concept RunsOn = requires(Trial& trial) {
  { Workload::about } -> std::convertible_to<Descriptor>;
  Workload::template run<S>(trial);
};

/// Adds just these workloads. One whose calls the subject lacks does not compile.
template <Subject S, RunsOn<S>... Workloads>
void add_workloads(std::string_view name) {
  (add_row(Workloads::about, name, Workloads::template run<S>, traits_of<S>), ...);
}

/// Adds the workloads that S has the calls for and that a lambda without captures wants. The
/// others are not compiled.
template <Subject S, std::predicate<const Descriptor&> Wanted>
void add_if(std::string_view name, Wanted /*wanted*/) {
  const auto add = [name]<class Workload>() {
    if constexpr (RunsOn<Workload, S> && Wanted{}(Workload::about)) {
      add_workloads<S, Workload>(name);
    }
  };
  [&add]<class... Workloads>(workloads::List<Workloads...>) {
    (add.template operator()<Workloads>(), ...);
  }(workloads::All{});
}

/// Adds every workload that S has the calls for.
template <Subject S>
void add_subject(std::string_view name) {
  add_if<S>(name, [](const Descriptor&) { return true; });
}

/// Adds those that measure the choice made for one API.
template <Subject S, Api Measured>
void add_api(std::string_view name) {
  add_if<S>(name, [](const Descriptor& workload) { return workload.api == Measured; });
}

/// Adds the rows shaped like programs, and the main batches of callbacks, promises and timers.
template <Subject S>
void add_core(std::string_view name) {
  add_if<S>(name, [](const Descriptor& workload) { return workload.is_core(); });
}

/// Adds the core ones of one API.
template <Subject S, Api Measured>
void add_core(std::string_view name) {
  add_if<S>(name, [](const Descriptor& workload) {
    return workload.is_core() && workload.api == Measured;
  });
}

/// Adds the recorded programs, if S has the calls. They go through every API but the inbox.
template <Subject S>
void add_replays(std::string_view name) {
  add_if<S>(name, [](const Descriptor& workload) { return replay::is_replay(workload.name); });
}

/// Adds those in which native peers take part. The rest would time only a peer's adapter, or repeat
/// another of its rows.
template <Subject S>
void add_peer(std::string_view name) {
  add_if<S>(name, [](const Descriptor& workload) { return workload.rivals.native; });
}

}  // namespace tickbench
