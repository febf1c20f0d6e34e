#pragma once

#include <list>
#include <utility>

#include <tick/popping_queue.hpp>

/// Put your own container here. A queue that runs its tasks in place meets tick::TaskQueue instead.
class ListStore {
 public:
  void push(tick::Task&& task) { tasks_.push_back(std::move(task)); }
  tick::Task pop() {
    tick::Task task = std::move(tasks_.front());
    tasks_.pop_front();
    return task;
  }

 private:
  std::list<tick::Task> tasks_;
};

using ListQueue = tick::PoppingQueue<ListStore>;
