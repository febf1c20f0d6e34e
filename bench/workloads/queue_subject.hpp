#pragma once

#include <cstdint>
#include <utility>

#include <tick/task_queue.hpp>

namespace tickbench {

/// A queue, ours or a user's, with no loop around it.
template <tick::TaskQueue Queue>
class QueueSubject {
 public:
  template <tick::Callback F>
  [[gnu::always_inline]] void next_tick(F&& task) {
    queue_.push(std::forward<F>(task));
  }
  void run() { queue_.run(SIZE_MAX); }

 private:
  Queue queue_;
};

}  // namespace tickbench
