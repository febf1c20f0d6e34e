// The baseline that everyone writes first: a std::deque of type-erased functions.
#pragma once

#include <deque>
#include <utility>

#include <tick/popping_queue.hpp>

namespace tick {

namespace detail {
class DequeStore {
 public:
  void push(Task&& task) { tasks_.push_back(std::move(task)); }
  Task pop() {
    Task task = std::move(tasks_.front());
    tasks_.pop_front();
    return task;
  }
  bool empty() const noexcept { return tasks_.empty(); }

 private:
  std::deque<Task> tasks_;
};
}  // namespace detail

using DequeQueue = PoppingQueue<detail::DequeStore>;

}  // namespace tick
