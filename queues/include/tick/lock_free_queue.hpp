// moodycamel's ConcurrentQueue as a same-thread FIFO. It shows what atomics cost where nothing
// needs them. Only this header needs moodycamel's.
#pragma once

#include <array>
#include <cstddef>
#include <new>
#include <utility>

#if __has_include(<concurrentqueue/moodycamel/concurrentqueue.h>)  // Where 1.0.4 installs it.
#include <concurrentqueue/moodycamel/concurrentqueue.h>
#elif __has_include(<concurrentqueue/concurrentqueue.h>)
#include <concurrentqueue/concurrentqueue.h>
#elif __has_include(<concurrentqueue.h>)  // A checkout on the include path.
#include <concurrentqueue.h>
#else
#error \
    "LockFreeQueue and MoodycamelInbox need moodycamel's concurrentqueue (libconcurrentqueue-dev)"
#endif

#include <tick/popping_queue.hpp>

namespace tick {

namespace detail {
/// The library keeps order per producer only, so one token serves every push and pop.
/// One thread may push while another pops.
class MoodycamelStore {
 public:
  MoodycamelStore() {
    if (!token_.valid()) throw std::bad_alloc();
  }
  void push(Task&& task) {
    if (!tasks_.enqueue(token_, std::move(task))) throw std::bad_alloc();
  }
  /// Takes several at a time, since each visit to the queue costs three atomic operations.
  Task pop() {
    if (next_ == taken_count_) {
      next_ = 0;
      taken_count_ = tasks_.try_dequeue_bulk_from_producer(token_, taken_.begin(), taken_.size());
    }
    return std::move(taken_[next_++]);
  }

 private:
  moodycamel::ConcurrentQueue<Task> tasks_{0};
  moodycamel::ProducerToken token_{tasks_};
  // Only for the thread that pops.
  std::array<Task, 32> taken_;
  std::size_t taken_count_ = 0;
  std::size_t next_ = 0;
};
}  // namespace detail

using LockFreeQueue = PoppingQueue<detail::MoodycamelStore>;

}  // namespace tick
