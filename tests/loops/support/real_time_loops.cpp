#include "support/every_loop.hpp"
#include "support/makers.hpp"

const std::vector<tick::testing::LoopMaker>& tick::testing::real_time_loops() {
  static const auto loops = [] {
    std::vector<LoopMaker> all;
    add_loops<SteadyClock, RingQueue>(all, "ring");
    add_loops_on_other_policies<SteadyClock>(all);
    return all;
  }();
  return loops;
}
