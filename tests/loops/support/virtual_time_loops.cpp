#include "support/every_loop.hpp"
#include "support/makers.hpp"
#include "support/unpaced_queue.hpp"

const std::vector<tick::testing::LoopMaker>& tick::testing::virtual_time_loops() {
  static const auto loops = [] {
    std::vector<LoopMaker> all = loops_on_other_policies();
    matrix::for_each(matrix::queues, [&]<class Queue>(std::string_view queue) {
      add_loops<VirtualClock, Queue>(all, queue);
    });
    add_loops<VirtualClock, UnpacedQueue>(all, "unpaced");
    return all;
  }();
  return loops;
}
