// Tasks that run newest first, which no FIFO can do.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include <tick/detail/support.hpp>
#include <tick/function.hpp>

namespace tick::detail {

class TaskStack {
 public:
  void push(Task task) { tasks_.push_back(std::move(task)); }
  Task pop() {
    Task task = std::move(tasks_.back());
    tasks_.pop_back();
    return task;
  }
  [[gnu::noinline]] void swap(TaskStack& other) noexcept { tasks_.swap(other.tasks_); }

  bool empty() const noexcept { return usually(tasks_.empty()); }
  std::size_t size() const noexcept { return tasks_.size(); }

  bool drop_all() { return !std::exchange(tasks_, {}).empty(); }
  std::size_t spare_bytes() const noexcept {
    return empty() ? tasks_.capacity() * sizeof(Task) : 0;
  }
  void trim() {
    if (empty()) drop_all();
  }

 private:
  std::vector<Task> tasks_;
};

}  // namespace tick::detail
