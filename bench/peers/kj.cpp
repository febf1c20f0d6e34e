#include "peers/kj.hpp"

#include <malloc.h>

#include <climits>
#include <string>

#include "workloads/suite.hpp"

int main(int argc, char** argv) {
  using namespace tickbench;
  using namespace workloads;
  // KJ allocates for each promise, and glibc would give that memory back after each batch.
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
  add_context("version_kj", std::to_string(CAPNP_VERSION_MAJOR) + '.' +
                                std::to_string(CAPNP_VERSION_MINOR) + '.' +
                                std::to_string(CAPNP_VERSION_MICRO));
  add_if<Kj<>>("kj", [](const Descriptor& workload) {
    return workload.rivals.native && workload.tier != Tier::extra;
  });
  add_workloads<Kj<>, ThenSingle, ThenChain, WithTimeout, SleepCancelled>("kj");
  add_workloads<Kj<false>, TimerSpaced, TimerCancel>("kj.cached");
  return run_benchmarks(argc, argv);
}
