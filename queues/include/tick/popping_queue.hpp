// Turns an ordinary container of tasks into a TaskQueue.
#pragma once

#include <concepts>
#include <cstddef>
#include <utility>

#include <tick/detail/support.hpp>
#include <tick/function.hpp>
#include <tick/task_queue.hpp>

namespace tick {

/// A first-in, first-out container. pop() is only called when it holds a task.
template <class S>
concept TaskStore = std::default_initializable<S> && requires(S& store, Task task) {
  store.push(std::move(task));
  { store.pop() } -> std::same_as<Task>;
};

/// Threads: one. Errors: as TaskQueue says, if a failed `Store::push` changes nothing.
template <TaskStore Store>
class PoppingQueue : detail::Pinned {
 public:
  PoppingQueue() = default;
  ~PoppingQueue() {
    while (!empty()) drop_front();
  }

  template <Callback F>
  void push(F&& task) {
    store_->push(Task(std::forward<F>(task)));
    if (++size_ > peak_) peak_ = size_;
  }

  std::size_t run(std::size_t limit) {
    std::size_t ran = 0;
    for (; ran < limit && !empty(); ++ran) pop()();
    return ran;
  }

  void drop_front() { pop(); }
  bool empty() const noexcept { return size_ == 0; }
  std::size_t size() const noexcept { return size_; }

  /// An estimate: many containers keep their peak.
  std::size_t spare_bytes() const noexcept { return empty() ? peak_ * sizeof(Task) : 0; }

  void trim() {
    if (spare_bytes() == 0) return;
    store_ = std::make_unique<Store>();
    peak_ = 0;
  }

 private:
  Task pop() {
    --size_;
    return store_->pop();
  }

  std::unique_ptr<Store> store_ = std::make_unique<Store>();
  std::size_t size_ = 0;
  std::size_t peak_ = 0;
};

}  // namespace tick
