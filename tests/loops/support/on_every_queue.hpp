#pragma once

#include <vector>

#include <tick/deque_queue.hpp>
#include <tick/intrusive_queue.hpp>
#include <tick/lock_free_queue.hpp>
#include <tick/testing/loop_adapter.hpp>

namespace tick::testing {

template <LoopClock Clock>
std::vector<LoopMaker> on_every_queue() {
  std::vector<LoopMaker> all;
  for (const auto& some :
       {loops_on<RingQueue, Clock>("ring"), loops_on<IntrusiveQueue, Clock>("intrusive"),
        loops_on<LockFreeQueue, Clock>("lockfree"), loops_on<DequeQueue, Clock>("deque")}) {
    all.insert(all.end(), some.begin(), some.end());
  }
  return all;
}

}  // namespace tick::testing
