// The baseline inbox: one mutex for all of a loop's producers. Behind it each remote has a deque,
// which the loop empties by swapping.
#pragma once

#include <mutex>
#include <utility>

#include <tick/deque_queue.hpp>
#include <tick/detail/io/fork.hpp>
#include <tick/popping_inbox.hpp>

namespace tick {

namespace detail {
class MutexStore : Pinned {
 public:
  struct Shared {
    std::mutex mutex;
    ForkHook unlocked_after_fork{{}, &mutex};
  };

  explicit MutexStore(Shared& shared) : mutex_(shared.mutex) {}

  void push(Task&& task) {
    const std::lock_guard lock(mutex_);
    filling_->push(std::move(task));
  }
  Task pop() {
    if (draining_->empty()) {
      const std::lock_guard lock(mutex_);
      std::swap(filling_, draining_);
    }
    return draining_->pop();
  }

 private:
  std::mutex& mutex_;
  DequeStore stores_[2];
  DequeStore* filling_ = &stores_[0];
  DequeStore* draining_ = &stores_[1];
};
}  // namespace detail

using MutexInbox = PoppingInbox<detail::MutexStore>;

}  // namespace tick
