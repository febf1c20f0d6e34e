#include "peers/libevent.hpp"

#include "workloads/suite.hpp"

int main(int argc, char** argv) {
  using namespace tickbench;
  add_context("version_libevent", event_get_version());
  add_if<Libevent<plain_base>>("libevent", [](const Descriptor& workload) {
    return workload.rivals.native && !workload.relies_on_clock();
  });
  add_if<Libevent<precise_base>>("libevent", [](const Descriptor& workload) {
    return workload.rivals.native && workload.relies_on_clock();
  });
  add_api<Libevent<locking_base>, Api::inbox>("libevent");
  add_core<Libevent<plain_base>, Api::timers>("libevent.cached");
  add_workloads<Libevent<plain_base>, workloads::Request, workloads::TimerLateness>(
      "libevent.cached");
  add_replays<Libevent<plain_base>>("libevent.cached");
  return run_benchmarks(argc, argv);
}
