#include "workloads/tick/subjects.hpp"
#include "workloads/trial.hpp"

int main(int argc, char** argv) {
  using namespace tickbench;
  add_default_loop();
  add_node_loops();
  add_legacy_loops();
  add_browser_loops();
  add_variants();
  add_queues();
  return run_benchmarks(argc, argv);
}
