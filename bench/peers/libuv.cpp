#include "peers/libuv.hpp"

#include "workloads/suite.hpp"

int main(int argc, char** argv) {
  using namespace tickbench;
  add_context("version_libuv", uv_version_string());
  add_peer<Libuv<true>>("libuv");
  add_core<Libuv<false>, Api::timers>("libuv.cached");
  add_workloads<Libuv<false>, workloads::Request, workloads::TimerLateness>("libuv.cached");
  add_replays<Libuv<false>>("libuv.cached");
  return run_benchmarks(argc, argv);
}
