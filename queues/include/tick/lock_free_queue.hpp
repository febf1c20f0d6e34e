// moodycamel's ConcurrentQueue as a same-thread FIFO. It shows what atomics cost where nothing
// needs them. Only this header needs moodycamel's.
#pragma once

#include <new>
#include <utility>

#include <concurrentqueue/concurrentqueue.h>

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
  Task pop() {
    Task task;
    tasks_.try_dequeue_from_producer(token_, task);
    return task;
  }

 private:
  moodycamel::ConcurrentQueue<Task> tasks_{0};
  moodycamel::ProducerToken token_{tasks_};
};
}  // namespace detail

using LockFreeQueue = PoppingQueue<detail::MoodycamelStore>;

}  // namespace tick
