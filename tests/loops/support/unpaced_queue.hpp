#pragma once

#include <utility>

#include <tick/ring_queue.hpp>

namespace tick::testing {

/// A user's queue that builds its tasks in place and has none of the optional members.
struct UnpacedQueue : RingQueue {
  template <Callback F>
  void push(F&& task) {
    RingQueue::push(std::forward<F>(task));
  }
};

}  // namespace tick::testing
