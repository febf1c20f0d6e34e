#include "support/every_loop.hpp"
#include "support/on_every_queue.hpp"

const std::vector<tick::testing::LoopMaker>& tick::testing::real_time_loops() {
  static const auto loops = on_every_queue<SteadyClock>();
  return loops;
}
