#include "workloads/suite.hpp"
#include "workloads/tick/subjects.hpp"

int main(int argc, char** argv) {
  using namespace tickbench;
  add_default_loop();
  add_other_loops();
  add_queues_in_loops();
  add_job_policies();
  add_timer_orders();
  add_inboxes();
  add_options();
  add_bare_queues();
#if !TICK_HAS_MOODYCAMEL
  const auto skip = [](Trial&) { Trial::skip("install libconcurrentqueue-dev and build again"); };
  add_row(workloads::NextTickBurst::about, "tick.node.lockfree", skip);
  add_row(workloads::Post::about, "tick.inbox.moodycamel", skip);
#endif
  return run_benchmarks(argc, argv);
}
