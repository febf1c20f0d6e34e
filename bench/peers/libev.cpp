#include "peers/libev.hpp"

#include "workloads/suite.hpp"

int main(int argc, char** argv) {
  using namespace tickbench;
  add_context("version_libev",
              std::to_string(ev_version_major()) + '.' + std::to_string(ev_version_minor()));
  add_peer<Libev<true>>("libev");
  add_core<Libev<false>, Api::timers>("libev.cached");
  add_workloads<Libev<false>, workloads::Request, workloads::TimerLateness>("libev.cached");
  add_replays<Libev<false>>("libev.cached");
  return run_benchmarks(argc, argv);
}
