// Turns a container that one thread may push to while another pops into a TaskInbox.
#pragma once

#include <cstddef>
#include <utility>

#include <tick/inbox.hpp>
#include <tick/popping_queue.hpp>

namespace tick {

/// Keeps whatever memory the container keeps, until its Remote is gone.
template <TaskStore Store>
class PoppingInbox {
 public:
  template <Callback F>
  void push(F&& task) {
    store_.push(Task(std::forward<F>(task)));
  }
  void run_front() { store_.pop()(); }
  void drop_front() { store_.pop(); }
  std::size_t spare_bytes() const noexcept { return 0; }
  void trim() noexcept {}

 private:
  Store store_;
};

}  // namespace tick
