#include "support/every_loop.hpp"
#include "support/makers.hpp"

std::vector<tick::testing::LoopMaker> tick::testing::loops_on_other_policies() {
  std::vector<LoopMaker> all;
  add_loops_on_other_policies<VirtualClock>(all);
  matrix::for_each_other(matrix::queues, [&]<class Queue>(std::string_view queue) {
    add_loops<VirtualClock, Queue, Policies<QueuedJobs>>(all, "queued_" + std::string(queue));
  });
  return all;
}
